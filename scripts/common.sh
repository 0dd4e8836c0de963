# shellcheck shell=bash
# What scripts/demo and scripts/test share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

heading() {
    printf '\n== %s\n' "$*"
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages PURPOSE...: those of packages.txt that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get; it needs the equivalents of scripts/packages.txt."
        return
    fi
    local purpose package missing=()
    while read -r purpose package; do
        if [[ " $* " == *" $purpose "* ]] &&
            ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
            missing+=("$package")
        fi
    done <"$root/scripts/packages.txt"
    ((${#missing[@]})) || return 0

    heading "Installing Debian packages: ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure FOLDER [CMAKE_OPTION]...: a folder that exists keeps its generator.
configure() {
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$@" --log-level=WARNING
}

# compile FOLDER [CMAKE_OPTION]...
compile() {
    cmake --build "$@" --parallel "$(nproc)"
}

# Puts the libraries that run the networks in build/openvino, where a build looks for them. Of the
# makers' wheel it keeps what reads ONNX and OpenVINO's own format, and runs them on the processor.
install_openvino() {
    local requirements=$root/scripts/openvino.txt folder=$root/build/openvino
    cmp -s "$requirements" "$folder/requirements.txt" && return

    heading "Installing OpenVINO into $folder"
    rm -rf "$folder"
    python3 -m venv "$folder/venv"
    if "$folder/venv/bin/pip" install --quiet --disable-pip-version-check --no-deps --no-compile \
        --only-binary :all: --target "$folder/wheel" -r "$requirements"; then
        mv "$folder"/wheel/openvino/libs/lib{openvino{,_c,_ir_frontend,_onnx_frontend}.so*,openvino_*_cpu_plugin.so,tbb.so*} \
            "$folder"
        cp "$requirements" "$folder/requirements.txt"
    else
        echo "OpenVINO could not be installed, so faces are recognised without the networks."
    fi
    rm -rf "$folder/venv" "$folder/wheel"
}

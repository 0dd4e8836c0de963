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

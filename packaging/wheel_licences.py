"""Adds to an unpacked wheel the licences of the Debian libraries that auditwheel put in it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ALLOWED = Path(__file__).with_name("wheel_libraries.txt")
OUR_OWN = "libwithout_jbig.so"
PREFACE = """\
The folder facespace.libs holds Debian's builds of the libraries below. Only their names and search
paths were changed. You may replace any of them with a build of your own, under the same file name.
Each has its notice in this folder, and the licences that the notices cite are in common-licenses.

This software is based in part on the work of the Independent JPEG Group.
This product includes software developed by Computing Services at Carnegie Mellon University, by
the OpenSSL Project and by Eric Young.
The face cascade, facespace/haarcascade_frontalface_alt2.xml, begins with its own licence.
"""


def query(*arguments: str) -> str:
    return subprocess.check_output(["dpkg-query", *arguments], text=True)


def licences_of(libraries: list[str]) -> dict[str, str]:
    lines = ALLOWED.read_text().splitlines()
    allowed = dict(line.split(maxsplit=1) for line in lines if not line.startswith("#"))
    stems = {library: re.split(r"[-.]", library)[0] for library in libraries}
    if unknown := [library for library, stem in stems.items() if stem not in allowed]:
        sys.exit(f"The wheel would carry {', '.join(unknown)}, which {ALLOWED} does not allow.")
    return {library: allowed[stem] for library, stem in stems.items()}


def packages_of(libraries: list[str]) -> dict[str, str]:
    found = query("--search", *(f"*/lib/x86_64-linux-gnu/{library}" for library in libraries))
    return {Path(line.split()[-1]).name: line.split()[0][:-1] for line in found.splitlines()}


def sources_of(packages: list[str]) -> dict[str, str]:
    address = "https://snapshot.debian.org/package/${source:Package}/${source:Version}/"
    found = query("--show", "--showformat=${binary:Package} " + address + "\n", *packages)
    return dict(line.split() for line in found.splitlines())


def main(wheel: Path, openblas_notice: Path) -> None:
    # auditwheel adds a hash to each name.
    carried = (re.sub(r"-[0-9a-f]{8}", "", path.name) for path in wheel.glob("facespace.libs/*"))
    libraries = sorted(library for library in carried if library != OUR_OWN)
    licences = licences_of(libraries)
    packages = packages_of(libraries)
    sources = sources_of(list(packages.values()))

    (licences_folder,) = wheel.glob("*.dist-info/licenses")
    shutil.copy(openblas_notice, licences_folder / "packaging/notices/OpenBLAS.txt")
    folder = licences_folder / "libraries"
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    entries = [PREFACE]
    for library in libraries:
        package = packages[library].split(":")[0]
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
        entries.append(
            f"{library}\n  Licence: {licences[library]}\n  Notice: {package}.txt\n"
            f"  Source: {sources[packages[library]]}\n"
        )
    (folder / "README.txt").write_text("\n".join(entries))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

"""Runs the examples of the manual. docs/architecture.md says how to write one.

Usage: examples.py BUILD_FOLDER [PAGE]...   (all but the Python blocks)
"""

import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
OUTPUT = re.compile(r"\s*```text\n(.*?)^```$", re.M | re.S)
INSTALLS = re.compile(r"\b(sudo|apt|pip)\b|--install")
NUMBER = re.compile(r"(\d+\.\d+)")
TIME = re.compile(r"[\d.]+ ?(?:[mµu]?s|min)\b")
RUNNABLE = ("sh", "console", "c", "python")


class Block(NamedTuple):
    place: str
    language: str
    code: str
    output: str | None = None


class ExampleError(Exception):
    pass


def blocks(page):
    """The blocks to run. An example in a form that would escape the tests is an error."""
    text = page.read_text()
    if stray := re.search(r"^ {4}facespace .*", FENCE.sub("", text), re.M):
        raise ExampleError(f"{page.name}: put this in an sh block:\n{stray[0]}")
    found = []
    for match in FENCE.finditer(text):
        line = text.count("\n", 0, match.start()) + 1
        block = Block(f"{page.name}:{line}", *match.groups())
        if block.language not in (*RUNNABLE, "text", "json", "cmake", "h"):
            raise ExampleError(f"{block.place}: unknown language '{block.language}'")
        if block.language not in RUNNABLE or block.code.startswith("# Needs "):
            continue
        if INSTALLS.search(block.code):
            raise ExampleError(f"{block.place} installs something: begin it with '# Needs ...'")
        output = OUTPUT.match(text, match.end())
        found.append(block._replace(output=output[1]) if output else block)
    return found


def same_line(shown, printed):
    """Times and spacing are free, and decimals may differ a little between processors."""
    ours, theirs = (NUMBER.split(" ".join(TIME.sub("", x).split())) for x in (shown, printed))
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), rel_tol=0.01, abs_tol=1.5 / 10 ** len(a.split(".")[1]))
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def same_lines(shown, printed):
    if not shown:
        return not printed
    if shown[0] == "...":
        return any(same_lines(shown[1:], printed[i:]) for i in range(len(printed) + 1))
    return bool(printed) and same_line(shown[0], printed[0]) and same_lines(shown[1:], printed[1:])


def compare(place, shown, printed):
    if not same_lines(shown.strip().splitlines(), printed.strip().splitlines()):
        raise ExampleError(f"{place} shows\n{shown}\nbut it printed\n{printed}")


class Reader:
    """Follows one page, in a folder of its own."""

    def __init__(self, build, folder):
        self.build, self.folder = build, folder

    def run(self, place, *command):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={
                **os.environ,
                "PATH": f"{self.build}:{os.environ['PATH']}",
                "FACESPACE_MODELS": f"{self.folder}/.networks",
            },
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode:
            raise ExampleError(f"{place} ended with status {done.returncode}:\n{done.stdout}")
        return done.stdout

    def shell(self, place, code):
        return self.run(place, "bash", "-euo", "pipefail", "-c", code)

    def compile(self, block):
        (self.folder / "example.c").write_text(block.code)
        flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/include"]
        if "FACESPACE_SANITIZE:BOOL=ON" in (self.build / "CMakeCache.txt").read_text():
            flags.append("-fsanitize=address,undefined")
        library = [f"-L{self.build}", f"-Wl,-rpath,{self.build}", "-lfacespace"]
        self.run(block.place, "cc", *flags, "example.c", *library, "-o", "example")

    def follow(self, block):
        if block.language == "sh":
            self.shell(block.place, block.code)
        elif block.language == "console":
            for command, shown in COMMAND.findall(block.code):
                compare(block.place, shown, self.shell(block.place, command))
        elif block.language == "c":
            self.compile(block)


def begin(page, build, folder):
    """The README and the tutorials make their own files. Other pages are given the usual ones."""
    reader = Reader(build, folder)
    if not page.name.startswith(("README", "tutorial")):
        reader.run("files.sh", "bash", ROOT / "tests/docs/files.sh")
    return reader


def check(page, build):
    if found := [block for block in blocks(page) if block.language != "python"]:
        with tempfile.TemporaryDirectory() as folder:
            reader = begin(page, build, Path(folder))
            for block in found:
                reader.follow(block)
        print(f"{page.name}: passed")


def main(build, *pages):
    failures = 0
    for page in map(Path, pages or PAGES):
        try:
            check(page, Path(build).resolve())
        except ExampleError as error:
            print(error)
            failures += 1
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

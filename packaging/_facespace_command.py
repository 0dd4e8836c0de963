"""Starts the wheel's command. It stands outside the package, whose import would load NumPy."""

import os
import sys


def main() -> None:
    command = os.path.join(os.path.dirname(__file__), "facespace", "facespace-command")
    os.execv(command, ["facespace", *sys.argv[1:]])

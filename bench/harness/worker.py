"""The process of one PythonCall. calls.py describes the requests."""

import ctypes
import os
import sys
import time

import numpy as np

from .calls import PythonCall
from .case import family_cases


def serve(family: str, case_name: str, name: str) -> None:
    # Whatever a peer prints goes to standard error, clear of the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    case = family_cases(family)[case_name]
    contenders = (case.ours, case.tenth, *case.peers)
    contender = next(each for each in contenders if each and each.name == name)
    assert isinstance(contender, PythonCall)
    data = dict(np.load("data.npz"))

    for line in sys.stdin:
        seconds = 0.0
        match line.split():
            case ["prepare", tolerance]:
                task = contender.prepare(data | {"tolerance": np.array(float(tolerance))})
                # Freed memory that stayed resident would hide what the call needs.
                ctypes.CDLL(None).malloc_trim(0)
            case ["run"]:
                value = None  # frees the last result before the clock starts
                start = time.perf_counter()
                value = task.run()
                seconds = time.perf_counter() - start
            case ["save"]:
                np.savez("result.npz", allow_pickle=False, **task.read(value))
        print(seconds, file=answers, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])

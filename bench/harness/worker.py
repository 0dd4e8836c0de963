"""The fork server, which has the imports done, and the process that it starts for a PythonCall.

The server starts no work on threads, so each child has pools of its own. It reads one JSON list
a line, the arguments of `serve`, and answers with the child's id. calls.py describes the child's
requests.
"""

import ctypes
import importlib
import json
import os
import pickle
import signal
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse

from .calls import PythonCall
from .case import discover, family_cases


def serve(folder: str, family: str, case_name: str, name: str) -> None:
    os.chdir(folder)
    with open("requests") as requests, open("answers", "w") as answers:
        case = family_cases(family)[case_name]
        ours = case.ours
        contenders = (ours, *ours.interfaces, ours.one_thread, case.tenth, *case.peers)
        contender = next(each for each in contenders if each and each.name == name)
        assert isinstance(contender, PythonCall)
        data = {path.stem: np.load(path) for path in Path("..").glob("*.npy")}
        for path in Path("..").glob("*.sparse.npz"):
            data[path.name.partition(".")[0]] = sparse.load_npz(path)

        for line in requests:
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
                    result = {
                        key: each if sparse.issparse(each) else np.asarray(each)
                        for key, each in task.read(value).items()
                    }
                    Path("result").write_bytes(pickle.dumps(result))
            print(seconds, file=answers, flush=True)


def main() -> None:
    # Whatever a peer prints goes to standard error, clear of the answers.
    children = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    discover()
    for module in sys.argv[1:]:
        importlib.import_module(module)
    warnings.simplefilter("ignore")  # printing a peer's warnings would count towards its time
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # leaves no zombies
    for line in sys.stdin:
        if not (child := os.fork()):
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            serve(*json.loads(line))
            return
        print(child, file=children, flush=True)


if __name__ == "__main__":
    main()

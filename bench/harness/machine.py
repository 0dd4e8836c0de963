"""What a run was measured on: the machine's limits, and each contender's version and kernel."""

import functools
import os
import platform
import re
import subprocess
import sys
import timeit
from importlib.metadata import version
from pathlib import Path

import numpy as np

from .case import BUILD
from .library import library
from .results import Machine

PRODUCT_SIDE, MEMORY_BYTES, RUNS = 2000, 2**30, 5


def product_rate(dtype: str) -> float:
    """Operations a second in NumPy's product of two large matrices, on every core."""
    left, right, product = np.ones((3, PRODUCT_SIDE, PRODUCT_SIDE), dtype)
    seconds = timeit.repeat(lambda: np.matmul(left, right, out=product), number=1, repeat=RUNS)
    return 2 * PRODUCT_SIDE**3 / min(seconds)


def bandwidth() -> float:
    """Bytes a second that every core together reads from an array far larger than the caches."""
    values = np.ones(MEMORY_BYTES // 8)
    matrix = values.reshape(-1, 1024)
    readers = (lambda: values @ values, lambda: matrix @ matrix[0])
    return MEMORY_BYTES / min(min(timeit.repeat(read, number=1, repeat=RUNS)) for read in readers)


def openblas_kernel(*command: str) -> str:
    """OpenBLAS names its choice as it loads."""
    verbose = os.environ | {"OPENBLAS_VERBOSE": "2"}
    said = subprocess.run(command, env=verbose, capture_output=True, text=True, check=True).stderr
    return " and ".join(sorted(set(re.findall(r"Core: (\w+)", said)))) or "no OpenBLAS"


def kernels() -> dict[str, str]:
    ours = library().fsp_simd_level(), library().fsp_blas_description()
    found = {
        "facespace": b" with ".join(ours).decode(),
        "NumPy and SciPy": openblas_kernel(sys.executable, "-c", "import scipy.linalg"),
    }
    if rscript := os.environ.get("FACESPACE_PEER_RSCRIPT"):
        found["R"] = openblas_kernel(rscript, "-e", "0")
    if python := os.environ.get("FACESPACE_PEER_DLIB"):
        found["dlib"] = openblas_kernel(python, "-c", "import dlib")
    return found


def versions() -> dict[str, str]:
    packages = (BUILD.parent / "bench" / "requirements.txt").read_text().split()
    found = {"facespace": library().fsp_version().decode()}
    found |= {package: version(package) for package in ["numpy", *packages]}
    if rscript := os.environ.get("FACESPACE_PEER_RSCRIPT"):
        code = 'for (p in c("glmnet", "praznik")) writeLines(paste(p, packageVersion(p)))'
        lines = subprocess.check_output([rscript, "-e", code], text=True).splitlines()
        found |= dict(line.split() for line in lines)
    return found


@functools.cache
def this_machine() -> Machine:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return Machine(
        processor=(*models, platform.machine())[0],
        cores=len(os.sched_getaffinity(0)),
        double_flops=product_rate("float64"),
        float_flops=product_rate("float32"),
        bandwidth=bandwidth(),
        kernels=kernels(),
        versions=versions(),
    )

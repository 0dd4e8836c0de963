"""scikit-learn's estimators as contenders."""

import importlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import sklearn
from threadpoolctl import threadpool_limits

from .calls import PythonCall, Task
from .case import Arrays

# facespace looks for NaN when it is handed the data, before the clock starts.
sklearn.set_config(assume_finite=True, skip_parameter_validation=True)


def scikit_fit(
    name: str, make: Callable[[Arrays], Any], read: Callable[[Any], Arrays]
) -> PythonCall:
    """Times the fit of make(data) to data["x"] and data["y"]."""

    def prepare(data: Arrays) -> Task:
        estimator = make(data)
        return Task(lambda: estimator.fit(data["x"], data["y"]), read)

    return PythonCall(name, prepare)


def on_one_thread(peer: PythonCall) -> PythonCall:
    """Solvers that alternate sparse products with short BLAS calls lose time to BLAS's threads."""

    def prepare(data: Arrays) -> Task:
        threadpool_limits(1)  # for the life of the worker
        return peer.prepare(data)

    return replace(peer, name=f"{peer.name}, one thread", prepare=prepare)


def intelex(path: str, **settings: Any) -> Any:
    """Such as intelex("svm.SVC", C=1). Call it in the worker, which has it imported."""
    module, name = path.split(".")
    return getattr(importlib.import_module(f"sklearnex.{module}"), name)(**settings)


def scikit_predict(name: str, make: Callable[[], Any]) -> PythonCall:
    """Times the prediction of data["probes"]. The result is "labels"."""

    def prepare(data: Arrays) -> Task:
        estimator = make().fit(data["x"], data["y"])
        return Task(lambda: estimator.predict(data["probes"]), lambda labels: {"labels": labels})

    return PythonCall(name, prepare)

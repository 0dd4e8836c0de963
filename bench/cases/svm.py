"""Support vector machines with both kernels, at scikit-learn's default c, gamma and tolerance."""

from functools import partial

import numpy as np
from harness.case import Arrays, Case, Check, Group
from harness.classifiers import DATA, peer_fit, standardized
from harness.pipelines import facespace_fit, facespace_predict
from harness.scikit import intelex, scikit_predict
from sklearn.svm import SVC


def differing(_: Arrays, mine: Arrays, theirs: Arrays) -> float:
    return float(np.mean(mine["labels"] != theirs["labels"]))


# Two solutions within the tolerance can disagree about a probe that lies on a boundary.
SAME_MACHINE = Check("share of labels that differ", 0.005, differing)


def cases(kernel: str, name: str) -> list[Case]:
    pipeline, load = f"svm(kernel={kernel})", standardized(DATA[name])
    makers = {
        "scikit-learn": partial(SVC, kernel=kernel),
        "scikit-learn-intelex": partial(intelex, "svm.SVC", kernel=kernel),
    }
    return [
        Case(
            f"SVM {kernel} {step}, {name}",
            load,
            ours(pipeline),
            [theirs(peer, make) for peer, make in makers.items()],
            [SAME_MACHINE],
        )
        for step, ours, theirs in [
            ("fit", facespace_fit, peer_fit),
            ("predict", facespace_predict, scikit_predict),
        ]
    ]


GROUP = Group.CLASSIFYING
CASES = [case for kernel in ("linear", "rbf") for name in DATA for case in cases(kernel, name)]

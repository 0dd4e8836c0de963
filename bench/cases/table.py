"""One trial of the 30 cells of Nikolaou's table, with the paper's k = 7 and 20 bins. facespace's
time includes reading and resizing the images; the peers are given the arrays."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness.calls import PythonCall, Task, rscript
from harness.case import BUILD, Array, Arrays, Case, Check, Group
from harness.commands import facespace_command
from harness.datasets import cropped_yale, data_path
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

K, BINS = 7, 20
HERE = Path(__file__).resolve().parent


def table_data() -> Arrays:
    source = (HERE.parents[1] / "experiments" / "nikolaou.json").read_text()
    experiment = json.loads(source.replace("$k", str(K)).replace("$bins", str(BINS)))
    del experiment["searches"]
    experiment["rows"] = rows = [row for row in experiment["rows"] if "published" in row]
    path = BUILD / "nikolaou-fixed.json"
    path.write_text(json.dumps(experiment))
    return {
        **cropped_yale(),
        "experiment": np.array(str(path)),
        "path": np.array(str(data_path("CroppedYale"))),
        "published": np.array([figure[0] for row in rows for figure in row["published"]]),
    }


def praznik_halves(codes: Array, y: Array) -> Array:
    """The better half of the columns by MI, and by JMI."""
    with tempfile.NamedTemporaryFile() as file:
        np.column_stack([y, codes]).astype(np.uint8).tofile(file.name)
        script = [rscript(), str(HERE / "table_selection.R"), file.name, str(len(y))]
        command = ["setpriv", "--pdeathsig", "KILL", *script]  # R ends when this peer is stopped
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return np.array([int(word) for word in output.split()]).reshape(2, -1)


def feature_sets(data: Arrays) -> Iterator[tuple[Array, Array, Any]]:
    """Per row of the table: the training rows, the probes and the naive Bayes that suits them."""

    def through(step: Any, x: Array, probes: Array) -> tuple[Array, Array]:
        return step.fit_transform(x, data["y"]), step.transform(probes)

    scaled = through(StandardScaler(), data["x"], data["probes"])
    yield *scaled, GaussianNB()
    x, probes = through(KBinsDiscretizer(BINS, encode="ordinal"), data["x"], data["probes"])
    yield x, probes, CategoricalNB(min_categories=BINS)
    for kept in praznik_halves(x, data["y"]):
        yield x[:, kept], probes[:, kept], CategoricalNB(min_categories=BINS)
    components = through(PCA(0.95), *scaled)
    yield *components, GaussianNB()
    yield *through(LinearDiscriminantAnalysis(), *components), GaussianNB()


def peer_table(data: Arrays) -> Array:
    tree = DecisionTreeClassifier(min_samples_split=10, random_state=0)
    return np.array(
        [
            classifier.fit(x, data["y"]).score(probes, data["probe_labels"])
            for x, probes, bayes in feature_sets(data)
            for classifier in (
                KNeighborsClassifier(K),
                KNeighborsClassifier(K, weights="distance"),
                bayes,
                tree,
                AdaBoostClassifier(tree, n_estimators=20, random_state=0),
            )
        ]
    )


def accuracies(output: Any) -> Arrays:
    cells = sorted(output["cells"], key=lambda cell: (cell["row"], cell["column"]))
    return {"accuracy": np.array([cell["result"]["accuracy"]["mean"] for cell in cells])}


GROUP = Group.COMMANDS
CASES = [
    Case(
        "`reproduce`, one trial of Nikolaou's 30 cells",
        table_data,
        facespace_command(["reproduce", "{experiment}", "{path}", "--repeats", "1"], accuracies),
        [
            PythonCall(
                "scikit-learn and praznik",
                lambda data: Task(lambda: peer_table(data), lambda table: {"accuracy": table}),
            )
        ],
        # The two draw different splits, and one cell's standard error is up to 0.025.
        [
            Check(
                "worst shortfall from the published accuracy",
                0.08,
                lambda data, _, theirs: float(np.max(data["published"] - theirs["accuracy"])),
            )
        ],
        cap_in_our_times=5,
    )
]

"""A random forest of 100 trees. The draws differ, so accuracy is compared."""

from functools import partial

from harness.case import Case, Group
from harness.classifiers import AS_ACCURATE, DATA, peer_fit
from harness.pipelines import facespace_fit, facespace_predict
from harness.scikit import intelex, scikit_predict
from sklearn.ensemble import RandomForestClassifier

PEERS = {
    "scikit-learn-intelex": partial(
        intelex, "ensemble.RandomForestClassifier", n_jobs=-1, random_state=0
    ),
    "scikit-learn": partial(RandomForestClassifier, n_jobs=-1, random_state=0),
}
GROUP = Group.CLASSIFYING
CASES = [
    Case(
        f"Forest {task}, {name}",
        load,
        ours("forest"),
        [peer(library, make) for library, make in PEERS.items()],
        [AS_ACCURATE],
    )
    for task, ours, peer in [
        ("fit", facespace_fit, peer_fit),
        ("predict", facespace_predict, scikit_predict),
    ]
    for name, load in DATA.items()
]

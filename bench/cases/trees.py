"""A tree and 3 boosted trees. Ties between splits fall differently, so accuracy is compared."""

from harness.case import Case, Group
from harness.classifiers import AS_ACCURATE, DATA, peer_fit
from harness.pipelines import facespace_fit
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

TREE = DecisionTreeClassifier(min_samples_split=10, random_state=0)
METHODS = {
    "Tree": ("tree(min_split=10)", lambda: TREE),
    "AdaBoost": (
        "adaboost(rounds=3, min_split=10)",
        lambda: AdaBoostClassifier(TREE, n_estimators=3, random_state=0),
    ),
}
GROUP = Group.CLASSIFYING
CASES = [
    Case(
        f"{method}, {name}",
        load,
        facespace_fit(pipeline),
        [peer_fit("scikit-learn", make)],
        [AS_ACCURATE],
    )
    for method, (pipeline, make) in METHODS.items()
    for name, load in DATA.items()
    if method == "Tree" or "20000" not in name
]

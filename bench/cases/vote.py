"""A committee whose members have their own features, against scikit-learn's VotingClassifier."""

from typing import Any

from harness.case import Case, Group
from harness.classifiers import AS_ACCURATE, peer_fit, standardized
from harness.datasets import COMMON
from harness.pipelines import facespace_fit, facespace_predict
from harness.scikit import scikit_predict
from sklearn.decomposition import PCA
from sklearn.ensemble import VotingClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

PIPELINE = (
    "vote([pca(components=4) | naive_bayes], [fisher_score(k=4) | naive_bayes], [knn(k=5)], "
    "rule=confidence)"
)


def committee() -> Any:
    members = [
        ("components", make_pipeline(PCA(4), GaussianNB())),
        ("selected", make_pipeline(SelectKBest(k=4), GaussianNB())),
        ("neighbours", KNeighborsClassifier(5)),
    ]
    return VotingClassifier(members, voting="soft")


WORK = {
    "fit": (facespace_fit(PIPELINE), peer_fit("scikit-learn", committee)),
    "predict": (facespace_predict(PIPELINE), scikit_predict("scikit-learn", committee)),
}
GROUP = Group.CLASSIFYING
CASES = [
    Case(f"Vote {work}, {name}", standardized(load), ours, [peer], [AS_ACCURATE])
    for work, (ours, peer) in WORK.items()
    for name, load in COMMON.items()
]

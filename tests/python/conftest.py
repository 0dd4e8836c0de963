import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import facespace

BUILD = Path(os.environ.get("FACESPACE_BUILD", Path(__file__).parents[2] / "build")).resolve()

# Every test begins without the networks, also those in the user's own folder.
NETWORKS = os.environ.get("FACESPACE_MODELS")
os.environ["FACESPACE_MODELS"] = "/nonexistent"
# No address, so that a download fails unless the test names its own server.
os.environ["FACESPACE_MODELS_MIRROR"] = "none://none"


@pytest.fixture
def networks(monkeypatch):
    """Gives a test the networks of FACESPACE_MODELS, or skips it without them or OpenVINO."""
    if not NETWORKS:
        pytest.skip("FACESPACE_MODELS is not set")
    if problem := facespace.networks()["runtime"]["problem"]:
        pytest.skip(problem)
    monkeypatch.setenv("FACESPACE_MODELS", NETWORKS)
    return Path(NETWORKS)


@pytest.fixture
def blobs():
    y = np.arange(90) % 3
    return np.random.default_rng(0).normal(size=(90, 5)) + 8 * np.eye(5)[y], y


@pytest.fixture(scope="session")
def command():
    def run(*arguments, program="facespace"):
        words = [BUILD / program, *map(str, arguments)]
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


@pytest.fixture(scope="session")
def faces(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn") / "faces"
    command(folder, 6, 10, program="draw_faces")
    return folder

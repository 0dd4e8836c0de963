import json
import subprocess
import sys
from pathlib import Path

import pytest

import facespace


@pytest.fixture
def use_mirror(monkeypatch, tmp_path, request):
    """Empties the folder of networks, and has them come from a mirror of this manner."""

    def use(manner, source):
        words = [sys.executable, Path(__file__).parents[1] / "cli" / "mirror.py", source]
        server = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        request.addfinalizer(server.communicate)
        port = server.stdout.readline().split()[0]
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("FACESPACE_MODELS_MIRROR", f"http://127.0.0.1:{port}/{manner}")
        monkeypatch.setenv("FACESPACE_MODELS", str(tmp_path))

    return use


def states():
    return [network["state"] for network in facespace.networks()["networks"]]


def test_the_list_is_the_command_s(command):
    listed = json.loads(command("models", "--json"))
    assert facespace.networks()["networks"] == listed["networks"]
    assert states() == ["missing", "missing"]


def test_a_failed_download_raises(use_mirror, tmp_path):
    use_mirror("absent", tmp_path)
    with pytest.raises(OSError, match="404"):
        facespace.get_networks()
    assert not list(tmp_path.iterdir())


def test_a_download_fills_the_folder(networks, use_mirror):
    use_mirror("good", networks)
    assert states() == ["missing", "missing"]
    facespace.get_networks()
    assert states() == ["ready", "ready"]

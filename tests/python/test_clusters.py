import os
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import facespace


def numbers(faces):
    return [face.cluster for face in faces]


def test_vectors_in_memory_and_in_a_file(tmp_path):
    random = np.random.default_rng(0)
    truth = random.permutation(np.r_[np.zeros(300, int), np.arange(200) // 4, 50:100])
    vectors = random.normal(size=(100, 256))[truth] + 0.6 * random.normal(size=(len(truth), 256))
    faces = facespace.cluster(vectors)
    assert adjusted_rand_score(truth, numbers(faces)) == 1
    assert np.bincount(numbers(faces)).tolist() == [304] + [4] * 49 + [1] * 50
    assert faces[7].source == 7 and faces[7].box is None
    np.save(tmp_path / "faces.npy", vectors)
    assert facespace.cluster(tmp_path / "faces.npy") == faces
    assert len(set(numbers(facespace.cluster(vectors, threshold=5)))) == len(truth)


def test_photos_to_crops_and_a_sheet(networks, tmp_path):
    yale = Path(os.environ.get("FACESPACE_DATA", "")) / "yalefaces"
    if not yale.is_dir():
        pytest.skip("needs yalefaces")
    paths = [yale / name for name in ("subject01.sad", "subject02.sad", "subject02.happy")]
    faces = facespace.cluster(paths, crops=tmp_path / "people", report=tmp_path / "sheet.html")
    assert numbers(faces) == [1, 0, 0]
    assert len(list(tmp_path.glob("people/person_0/*.jpg"))) == 2
    assert (tmp_path / "sheet.html").read_text().count("<img") == 3

    in_memory = [path.read_bytes() for path in paths] + [np.zeros((99, 99), np.uint8)]
    assert numbers(facespace.cluster(in_memory)) == [1, 0, 0, None]
    with pytest.raises(ValueError, match="paths"):
        facespace.cluster(in_memory, crops=tmp_path / "more")
    with pytest.raises(FileExistsError):
        facespace.cluster(paths, crops=tmp_path / "people")
    with pytest.raises(ValueError, match="html"):
        facespace.cluster(paths, report=tmp_path / "photo.jpg")

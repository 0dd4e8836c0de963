import json

import numpy as np
import pytest

import facespace

pytestmark = pytest.mark.filterwarnings("ignore:without the networks")


def test_compare_agrees_with_the_command_for_files_and_memory(faces, command):
    first, second = sorted((faces / "synthetic01").iterdir())[:2]
    expected = json.loads(command("compare", first, second, "--json", "-q"))["pairs"][0]
    for photos in [(first, second), (first.read_bytes(), second.read_bytes())]:
        found = facespace.compare(*photos)
        assert found and found.same is True
        assert found.score == pytest.approx(expected["score"])
    assert [face.source for face in found.faces] == [0, 1]
    assert not facespace.compare(first, faces / "synthetic02" / "1.pgm")


def test_a_pair_with_a_problem_is_false_and_the_others_go_on(faces, tmp_path):
    photo, blank = faces / "synthetic01" / "1.pgm", np.zeros((90, 90), np.uint8)
    with pytest.warns(facespace.FacespaceWarning, match="gone.jpg"):
        found = facespace.compare_pairs([(photo, blank), ("gone.jpg", photo), (photo, photo)])
    assert [(pair.same, bool(pair)) for pair in found] == [(None, False)] * 2 + [(True, True)]
    assert found[0].faces[1].problem == "blank image"
    assert found[1].faces[0] == facespace.Face("gone.jpg", None, "unreadable image")

    (tmp_path / "pairs.csv").write_text(f"{photo},{photo}\n")
    assert facespace.compare_pairs(tmp_path / "pairs.csv") == found[2:]
    assert facespace.compare_pairs([]) == []


def test_embed_gives_rows_that_a_recogniser_takes(faces):
    found = facespace.embed(faces, one_face=True)
    recogniser = facespace.Recogniser.train(found.vectors[::2], found.labels[::2])
    assert np.mean(np.array(recogniser.predict(found.vectors[1::2])) == found.labels[1::2]) > 0.9

    with open(found.faces[0].source, "rb") as file:
        alone = facespace.embed(file.read())
    assert alone.faces == [facespace.Face(0, found.faces[0].box, None)]
    assert alone.labels is None
    np.testing.assert_array_equal(alone.vectors, found.vectors[:1])

import pickle

import numpy as np
import pytest

import facespace
from facespace import Recogniser


@pytest.fixture(scope="module")
def drawn(faces):
    return facespace.load(faces)


def test_people_come_and_go(drawn, command, tmp_path):
    known, newcomer = drawn.X[:50], drawn.X[50:60]
    recogniser = Recogniser.train(known, drawn.y[:50], detect="never")
    assert recogniser.predict(known[::-10]) == drawn.y[:50][::-10].tolist()
    assert recogniser.predict(newcomer[0]) == [None]
    recogniser.enroll("Zoë", newcomer)
    assert recogniser.verify("Zoë", newcomer[0]) and not recogniser.verify("Zoë", known[0])
    assert recogniser.predict(np.dstack([newcomer[0]] * 3)) == ["Zoë"]
    recogniser.save(tmp_path / "people.fsp")
    command("forget", tmp_path / "people.fsp", "Zoë")
    recogniser.forget("Zoë")
    for one in pickle.loads(pickle.dumps(recogniser)), Recogniser.load(tmp_path / "people.fsp"):
        assert one.people == drawn.class_names[:5]
        assert one.predict([newcomer[0], known[0]]) == [None, drawn.y[0]]
        assert one.model.predict(drawn.X[[50, 0]]).tolist() == [None, drawn.y[0]]


def test_paths_keep_their_order(faces):
    first, second = (sorted(person.iterdir()) for person in sorted(faces.glob("*/"))[:2])
    recogniser = Recogniser.train(first + second, ['A, "a"'] * 10 + ["B"] * 10, detect="never")
    assert recogniser.predict([second[0], first[0], second[0]]) == ["B", 'A, "a"', "B"]
    assert {face.source for face in recogniser.identify(first[0].parent)} == set(map(str, first))


def test_detection_finds_a_face_where_it_is(drawn):
    blank = np.full((300, 400), 128, np.uint8)
    photo = blank.copy()
    photo[100:212, 250:342] = drawn.X[0]
    found, absent = Recogniser.detect([photo, blank])
    x, y, width, height = found.box
    assert 250 < x + width / 2 < 342 and 100 < y + height / 2 < 212
    assert (absent.source, absent.box, absent.problem) == (1, None, "blank image")

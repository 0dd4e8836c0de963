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


@pytest.fixture
def vectors():
    """Twelve people with eight vectors each. Those of the first have little in common."""
    random, people = np.random.default_rng(0), np.arange(96) // 8
    noise = np.where(people == 0, 4, 0.2)[:, None] * random.normal(size=(96, 32))
    return random.normal(size=(12, 32))[people] + noise, people


def test_a_recogniser_takes_vectors(vectors):
    X, people = vectors
    recogniser = Recogniser.train(X[:88], people[:88])
    assert recogniser.poor == ["0"] and 0.8 < recogniser.expected_named < 0.95
    assert recogniser.predict(X[[8, 88]]) == ["1", None]
    known, stranger = recogniser.identify(X[[8, 88]])
    assert stranger.score < recogniser.threshold < known.score
    assert recogniser.predict(X[88], false_accept=1) != [None]
    recogniser.enroll("ada", X[89:])
    assert recogniser.verify("ada", X[88]) and not recogniser.verify("ada", X[8])
    recogniser.forget("ada")
    assert recogniser.predict(X[88]) == [None]


def test_a_face_model_takes_another_rate(vectors):
    X, people = vectors
    model = facespace.fit(None, X[:88], people[:88], false_accept=0.01)
    assert model.predict(X[[8, 88]]).tolist() == [1, None]
    assert None not in model.predict(X[88:], false_accept=1).tolist()
    named = model.match_scores(X) > model.describe()["gallery"]["threshold"]
    assert (named == (model.predict_codes(X) >= 0)).all()
    plain = facespace.fit("knn", X, people)
    for call in lambda: plain.predict(X, false_accept=0.1), lambda: plain.match_scores(X):
        with pytest.raises(ValueError, match="not a face model"):
            call()
    assert facespace.evaluate(None, X, people, strangers=2)["results"][0]["pipeline"] == "gallery"

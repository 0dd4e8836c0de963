"""What training and enrolment leave out or refuse, with and without the networks."""

import os
from pathlib import Path

import numpy as np
import pytest

import facespace
from facespace import Recogniser

pytestmark = pytest.mark.filterwarnings("ignore:.*faces")
ANN, BOB, CY, STRANGER, OTHER = 7, 13, 5, 21, 30


@pytest.fixture(params=["cascade", "networks"])
def face(request):
    """Gives an ORL photo of a person."""
    folder = Path(os.environ.get("FACESPACE_DATA", "/nonexistent")) / "att_faces"
    if not folder.is_dir():
        pytest.skip("FACESPACE_DATA has no att_faces")
    if request.param == "networks":
        request.getfixturevalue("networks")

    def read(person, number):
        pixels = (folder / f"s{person}" / f"{number}.pgm").read_bytes()[-92 * 112 :]
        return np.frombuffer(pixels, np.uint8).reshape(112, 92)

    return read


def scene(middle=None, left=None, right=None):
    """The face in the middle is twice as large."""
    photo = np.full((300, 480), 60, np.uint8)
    if middle is not None:
        photo[38:262, 148:332] = middle.repeat(2, 0).repeat(2, 1)
    for crop, x in (left, 24), (right, 364):
        if crop is not None:
            photo[94:206, x : x + 92] = crop
    return photo


def halved(photo):
    height, width = photo.shape
    return photo.reshape(height // 2, 2, width // 2, 2).mean((1, 3)).astype(np.uint8)


def train(people, **options):
    names = [name for name, photos in people.items() for _ in photos]
    return Recogniser.train([one for each in people.values() for one in each], names, **options)


def alone(face, person, count=3):
    return [scene(face(person, number)) for number in range(1, count + 1)]


def samples(recogniser):
    return recogniser.model.describe()["samples"]


def test_a_larger_bystander_is_passed_over(face):
    crowded = scene(face(STRANGER, 1), face(ANN, 4))
    with pytest.warns(match="2 faces found.*fits the other photos"):
        trained = train({"ann": [*alone(face, ANN), crowded], "bob": alone(face, BOB)})
    enrolled = train({"ann": alone(face, ANN), "bob": alone(face, BOB)})
    enrolled.enroll("ann", crowded)
    for recogniser in trained, enrolled:
        assert samples(recogniser) == 7
        assert [one.name for one in recogniser.identify(crowded)] == [None, "ann"]
        # Only the face that is in the model is refused under another name.
        recogniser.enroll("cy", scene(face(STRANGER, 1)))


def test_a_photo_without_the_person_is_left_out_but_still_tested(face, tmp_path):
    others = scene(face(STRANGER, 1), face(OTHER, 1))
    people = {"ann": [*alone(face, ANN), others], "bob": alone(face, BOB)}
    with pytest.warns(match=r"photos\[3\]: none of its 2 faces agrees"):
        recogniser = train(people)
    assert samples(recogniser) == 6
    with pytest.warns(match="left out"), pytest.raises(ValueError, match="nothing was enrolled"):
        recogniser.enroll("ann", others)

    for name, photos in people.items():
        (tmp_path / name).mkdir()
        for number, photo in enumerate(photos):
            (tmp_path / name / f"{number}.pgm").write_bytes(b"P5 480 300 255\n" + photo.tobytes())
    data = facespace.load(tmp_path, detect="always")
    with pytest.warns(match="several faces: 1.*none is left out"):
        result = facespace.evaluate(None, data, split="kfold:3")
    assert result["train_samples"] + result["test_samples"] == 7


def test_the_face_that_recurs_is_the_person(face):
    photos = [
        scene(face(who, 1), face(ANN, at + 1)) for at, who in enumerate([STRANGER, OTHER, CY])
    ]
    enrolled = train({"bob": alone(face, BOB)})
    enrolled.enroll("ann", photos)
    for recogniser in enrolled, train({"ann": photos, "bob": alone(face, BOB)}):
        assert [one.name for one in recogniser.identify(photos[0])] == [None, "ann"]


def test_of_a_couple_the_one_who_is_not_known_is_the_person(face):
    photos = [scene(face(BOB, number), face(ANN, number)) for number in (4, 5)]
    recogniser = train({"ann": photos, "bob": alone(face, BOB), "cy": alone(face, CY)})
    assert [one.name for one in recogniser.identify(photos[0])] == ["bob", "ann"]


@pytest.mark.parametrize("count", [1, 2])
def test_where_nothing_else_tells_prominence_does_aloud(face, count):
    clear = [scene(face(ANN, at + 1), face(STRANGER, at + 1)) for at in range(count)]
    with pytest.warns(match="as it is the most prominent" if count == 1 else "taken for 'ann'"):
        recogniser = train({"ann": clear, "bob": alone(face, BOB)})
    assert [one.name for one in recogniser.identify(clear[0])] == ["ann", None]
    equal = [scene(None, face(CY, 1), face(OTHER, 1)) // (at + 1) for at in range(count)]
    with pytest.warns(match="which is a guess"):
        recogniser.enroll("cy", equal)


@pytest.mark.parametrize("framed", [scene, np.asarray])
def test_one_photo_cannot_have_two_names(face, framed):
    people = {"ann": [framed(face(ANN, 1)), framed(face(ANN, 2))], "bob": [framed(face(BOB, 1))]}
    recogniser = train(people)
    photo = people["ann"][1]
    for copy in photo, halved(photo), photo // 4 * 4:
        with pytest.raises(ValueError, match="copy of a photo of 'ann'"):
            recogniser.enroll("cy", copy)
        with pytest.raises(ValueError, match=r"3\] \('cy'\) is a copy of photos\[1\] \('ann'\)"):
            train({**people, "cy": [copy]})
    with pytest.warns(UserWarning, match="has this photo already"):
        recogniser.enroll("ann", photo)
    assert recogniser.people == ["ann", "bob"]


def test_a_copy_of_a_crowded_photo_does_not_enrol_its_bystander(face):
    crowded = scene(face(ANN, 1), face(STRANGER, 1))
    with pytest.raises(ValueError, match="two names"):
        train({"ann": [crowded], "bob": alone(face, BOB)}).enroll("cy", crowded)


def test_a_picture_without_a_face_among_crops(face):
    people = {"ann": [face(ANN, n) for n in (1, 2, 3)], "bob": [face(BOB, n) for n in (1, 2, 3)]}
    noise = np.random.default_rng(0).integers(0, 256, (112, 92), np.uint8)
    stripes = np.tile(np.arange(92, dtype=np.uint8) % 16 * 16, (112, 1))
    recogniser = train(people)
    for picture in noise, stripes:
        with pytest.raises(ValueError, match="no face found; nothing was enrolled"):
            recogniser.enroll("cy", picture)
    with pytest.warns(match="no face found, so it is left out"):
        assert samples(train({**people, "bob": [*people["bob"], noise]})) == 6
    with pytest.warns(match="left out"), pytest.raises(ValueError, match="2 people: 'cy', 'di'"):
        train({**people, "cy": [noise], "di": [stripes]})
    recogniser.enroll("cy", noise, detect="never")
    assert samples(recogniser) == 7


def test_all_people_without_a_face_are_listed(face):
    people = {f"nobody{number}": [scene()[:60, :60]] for number in range(60)}
    with pytest.raises(ValueError, match=r"60 people: 'nobody0', 'nobody1', .* and \d+ more"):
        train({"ann": alone(face, ANN), **people}, detect="always")


def test_names_that_read_alike_are_one(faces):
    photos = sorted(faces.glob("*/*"))[::10]
    with pytest.warns(match="'ann' and 'ann ' are taken for one"):
        recogniser = Recogniser.train(photos[:3], ["ann", "ann ", "bob"])
    with pytest.warns(match="' ann' is taken for 'ann'"):
        recogniser.enroll(" ann", photos[3])
    recogniser.enroll("cy\n", photos[4])
    assert recogniser.people == ["ann", "bob", "cy"]
    with pytest.raises(ValueError, match="answer for strangers"):
        recogniser.enroll("Unknown ", photos[5])


@pytest.mark.parametrize("framed", [scene, np.asarray])
def test_a_pipeline_gets_the_size_that_it_asks_for(face, framed):
    people = {str(who): [framed(face(who, 1)), framed(face(who, 2))] for who in (ANN, BOB)}
    recogniser = train(people, pipeline="resize(width=92, height=112) | pca | knn")
    recogniser.enroll("cy", framed(face(CY, 1)))
    image = recogniser.model.describe()["image"]
    assert (image["width"], image["height"]) == (92, 112)

"""Photos in memory, frames, and a recogniser that threads share."""

import io
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import facespace
from facespace import FacespaceWarning, Recogniser


@pytest.fixture(scope="module")
def drawn(faces):
    return facespace.load(faces)


@pytest.fixture
def recogniser(drawn):
    return Recogniser.train(drawn.X[:50], drawn.y[:50], detect="never")


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def answers(faces):
    return [replace(face, source=0) for face in faces]


def test_every_form_is_one_photo_with_the_files_answer(recogniser, drawn, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/nonexistent")
    grey, path = drawn.X[0], drawn.row_names[0]
    image, exif = Image.fromarray(grey), Image.Exif()
    exif[0x0112] = 6
    on_its_side = encoded(image.rotate(90, expand=True), "PNG", exif=exif)
    forms = [
        grey,
        grey[..., None],
        np.asfortranarray(grey),
        np.dstack([grey] * 3),
        np.dstack([grey] * 3 + [grey[::-1]]),
        image,
        image.convert("P"),
        Image.fromarray(grey.astype(np.uint16) * 257),
        Image.open(io.BytesIO(on_its_side)),
        encoded(image, "PPM"),
        bytearray(encoded(image, "PPM")),
    ]
    expected = answers(recogniser.identify(path))
    assert expected[0].name == drawn.y[0]
    for form in forms:
        assert answers(recogniser.identify(form)) == expected
    mixed = recogniser.identify([grey, path, image])
    assert [face.source for face in mixed] == [0, path, 2]


def test_training_mixes_paths_and_memory(recogniser, drawn):
    photos = [drawn.row_names[row] if row % 2 else drawn.X[row] for row in range(50)]
    mixed = Recogniser.train(photos, drawn.y[:50], detect="never")
    assert mixed.threshold == pytest.approx(recogniser.threshold, abs=0.01)
    assert mixed.predict(drawn.X[:50:10]) == drawn.y[:50:10].tolist()


def test_what_is_no_photo_is_refused(recogniser, drawn):
    for photo, message in [
        (drawn.X[:3], "one photo or 3 grey ones"),
        (np.zeros((50, 50, 2), np.uint8), "one photo or 50"),
        (np.zeros((50, 50, 3)), "float64 of shape"),
        (np.zeros((0, 50), np.uint8), "a width and a height"),
        (b"", r"photos\[0\]: the file is empty"),
        (b"door.jpg", "not a PNM, PNG, JPEG"),
    ]:
        with pytest.raises(ValueError, match=message):
            recogniser.predict(photo)
    assert len(recogniser.predict(list(drawn.X[:3]))) == 3


def test_changes_from_threads_are_all_kept(recogniser, drawn):
    gone, kept = drawn.y[0], drawn.y[40]  # forgetting the first renumbers the others
    with ThreadPoolExecutor(8) as pool:
        changes = [pool.submit(recogniser.enroll, f"new {i}", drawn.X[50 + i]) for i in range(6)]
        changes.append(pool.submit(recogniser.forget, gone))
        while not all(change.done() for change in changes):
            assert recogniser.predict(drawn.X[40]) == [kept]
    assert [change.result() for change in changes] == [None] * 7
    assert set(recogniser.people) == {*drawn.y[10:50], *(f"new {i}" for i in range(6))}
    assert recogniser.predict(drawn.X[0]) != [gone]


def test_verify_takes_any_face_as_the_command_does(drawn, command, tmp_path):
    def scene(*rows):
        photo = np.full((200, 400), 128, np.uint8)
        for left, row in zip((150, 10), rows, strict=False):
            photo[40:152, left : left + 92] = drawn.X[row]
        return photo

    rows = [0, 1, 2, 10, 11, 12, 20, 21, 22]
    recogniser = Recogniser.train([scene(row) for row in rows], drawn.y[rows], detect="always")
    model, photo = tmp_path / "people.fsp", tmp_path / "two.pgm"
    recogniser.save(model)
    Image.fromarray(scene(0, 10)).save(photo)
    for name in drawn.y[[0, 10]]:
        assert recogniser.verify(name, photo)
        command("verify", model, name, photo)
    assert not recogniser.verify(drawn.y[20], photo)
    with pytest.raises(subprocess.CalledProcessError):
        command("verify", model, drawn.y[20], photo)


def test_a_frame_is_answered_before_the_next_arrives(recogniser, drawn):
    frame = encoded(Image.fromarray(drawn.X[0]), "PPM")
    reading, writing = os.pipe()
    with open(reading, "rb") as stream, open(writing, "wb", buffering=0) as camera:
        watched = recogniser.watch(stream)
        camera.write(frame)
        assert answers(next(watched)) == answers(recogniser.identify(frame))
        recogniser.forget(drawn.y[0])
        camera.write(frame[:999] + frame)
        with pytest.warns(FacespaceWarning, match="frame 2: the frame ends early"):
            assert next(watched)[0].problem == "unreadable image"
        assert [(face.source, face.name) for face in next(watched)] == [("frame 3", None)]
        camera.close()
        assert not list(watched)

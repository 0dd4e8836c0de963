from dataclasses import replace

import numpy as np
import pytest

import facespace
from facespace import Face, Recogniser


def test_a_photo_is_annotated_from_memory_as_from_its_file(tmp_path):
    photo = np.full((400, 600, 3), (20, 60, 200), np.uint8)
    (tmp_path / "photo.ppm").write_bytes(b"P6 600 400 255 " + photo.tobytes())
    face = Face(0, (200, 100, 90, 90), None, "José", 1.0, 1.0)

    def picture(source, faces, name="out.jpg"):
        facespace.annotate(source, faces, tmp_path / name)
        return (tmp_path / name).read_bytes()

    named = picture(photo, [face])
    assert named.startswith(b"\xff\xd8")
    assert (tmp_path / "out.jpg").stat().st_mode & 0o777 == 0o600
    assert picture(tmp_path / "photo.ppm", [face]) == named
    others = [replace(face, name="Jose")], [replace(face, name=None)], [Face(0, face.box, None)], []
    assert len({named, *(picture(photo, faces) for faces in others)}) == 5
    assert picture(photo, Recogniser.detect(photo), "out.png").startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="several photos"):
        picture(photo, [face, replace(face, source=1)])
    with pytest.raises(ValueError, match="the photo itself"):
        picture(tmp_path / "out.jpg", [face])


def test_a_pillow_image_of_16_bits_is_scaled_by_those_in_use(tmp_path):
    pillow = pytest.importorskip("PIL.Image")
    levels = np.arange(256, dtype=np.uint8).reshape(16, 16)
    ten_bits = pillow.fromarray(np.round(levels * (1023 / 255)).astype(np.uint16))
    facespace.annotate(levels, [], tmp_path / "8.png")
    facespace.annotate(ten_bits, [], tmp_path / "10.png")
    assert (tmp_path / "10.png").read_bytes() == (tmp_path / "8.png").read_bytes()

"""Records the answers of dlib and OpenCV that tests/face/test_embedder.c compares ours with.

Usage: python tools/record_peer_vectors.py DLIB_RESNET.dat | clang-format >tests/face/peer_vectors.h

It needs dlib, onnx and OpenCV. The pictures are generated, here and in the test alike.
"""

import sys
import tempfile
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import cv2
import dlib
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array: TypeAlias = NDArray[Any]

LANDMARKS = [(80, 78), (116, 85), (94, 103), (77, 120), (106, 126)]


def pattern(side: int, formula: Callable[[Array, Array, Array], Array]) -> Array:
    y, x, colour = np.indices((side, side, 3))
    return formula(x, y, colour).astype(np.uint8)


def mean_with_mirror(embed: Callable[[Array], Any], crop: Array) -> Array:
    answers = [np.ravel(embed(np.ascontiguousarray(view))) for view in (crop, crop[:, ::-1])]
    return np.array(np.mean(answers, axis=0))


def stand_in(mean: float = 0, divisor: float = 1) -> bytes:
    """Two mixtures of the colours, each averaged over squares of 28 pixels, for any input size.
    OpenCV does not scale its input, so a network for it may begin by doing so."""
    mixtures = np.array([[1, -0.5, 0.25], [0.125, 0.75, -1]]).reshape(2, 3, 1, 1)
    constants = {"mean": [mean], "divisor": [divisor], "mixtures": mixtures}
    graph = helper.make_graph(
        [
            helper.make_node("Sub", ["x", "mean"], ["a"]),
            helper.make_node("Div", ["a", "divisor"], ["b"]),
            helper.make_node("AveragePool", ["b"], ["c"], kernel_shape=[28, 28], strides=[28, 28]),
            helper.make_node("Conv", ["c", "mixtures"], ["d"], kernel_shape=[1, 1]),
            helper.make_node("Flatten", ["d"], ["y"]),
        ],
        "stand-in",
        [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1, 3, "h", "w"])],
        [helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [1, "n"])],
        [numpy_helper.from_array(np.array(v, np.float32), name) for name, v in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7)
    return bytes(model.SerializeToString())


def opencv_vector(network: bytes) -> Array:
    photo = pattern(
        200, lambda x, y, c: 128 + 100 * np.sin(x / (9 + 4 * c)) * np.cos(y / (17 - 3 * c))
    )
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        file.write(network)
        file.flush()
        recogniser = cv2.FaceRecognizerSF.create(file.name, "")
    face = np.array([0, 0, 200, 200, *np.ravel(LANDMARKS), 1], np.float32)
    crop = recogniser.alignCrop(np.ascontiguousarray(photo[:, :, ::-1]), face)
    return mean_with_mirror(lambda view: recogniser.feature(view).copy(), crop)


def dlib_vector(path: str) -> Array:
    crop = pattern(150, lambda x, y, c: (x * (3 + c) + y * (5 - c) + x * y // (40 + 9 * c)) % 256)
    return mean_with_mirror(dlib.face_recognition_model_v1(path).compute_face_descriptor, crop)


def print_array(declaration: str, values: Iterable[float]) -> None:
    listed = ", ".join(f"{round(value, 5):g}" for value in values)
    print(f"\nstatic const {declaration}[] = {{{listed}}};")


if __name__ == "__main__":
    versions = f"dlib {dlib.__version__} and OpenCV {cv2.__version__}"
    print(f"/* By tools/record_peer_vectors.py, with {versions}. */")
    print("#pragma once")
    print_array("unsigned char stand_in_onnx", stand_in())
    print_array("double photo_landmarks", np.ravel(LANDMARKS))
    print_array("double opencv_sface", opencv_vector(stand_in()))
    print_array("double opencv_arcface", opencv_vector(stand_in(127.5, 127.5)))
    print_array("double dlib_vector", dlib_vector(sys.argv[1]))

"""Reading images and tables, writing tables, and how the cost of reading grows."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness.calls import PythonCall, Task
from harness.case import BUILD, Array, Arrays, Case, Check, Group
from harness.checks import SAME_LABELS
from harness.datasets import data_path
from harness.library import Data, Loaded, call
from harness.opencv import NOT_FACES, photos, read

CLASSES = 10


def generated_input(name: str, write: Callable[[Path], None]) -> Array:
    """Its path. It is written once, and then kept with the build."""
    path = BUILD / "bench-inputs" / name
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        write(draft := path.with_suffix(".draft"))
        draft.rename(path)
    return np.array(str(path))


def table(rows: int, columns: int) -> Arrays:
    """Gaussian values with six decimals, as the nearest doubles."""
    x = np.rint(1e6 * np.random.default_rng(0).normal(size=(rows, columns))) / 1e6
    return {"x": x, "labels": np.arange(rows) % CLASSES}


def csv_file(rows: int, columns: int) -> Array:
    def write(path: Path) -> None:
        content, line = table(rows, columns), "%.6f," * columns + "class%d\n"
        with path.open("w") as file:
            print(*(f"f{j}" for j in range(columns)), "label", sep=",", file=file)
            for row, label in zip(content["x"], content["labels"], strict=True):
                file.write(line % (*row.tolist(), label))

    return generated_input(f"{rows}x{columns}.csv", write)


COLOURS = np.array(["amber", "blue", "crimson", "green", "ochre", "violet"])


def mixed_table(rows: int, columns: int) -> Arrays:
    """Every other column is a category, held as places among the colours."""
    content = table(rows, columns)
    codes = content["x"][:, 1::2]
    codes[:] = np.random.default_rng(1).integers(0, len(COLOURS), codes.shape)
    return content


def mixed_csv_file(rows: int, columns: int) -> Array:
    def write(path: Path) -> None:
        content, line = mixed_table(rows, columns), "%.6f,%s," * (columns // 2) + "class%d\n"
        cells = content["x"].astype(object)
        cells[:, 1::2] = COLOURS.astype(object)[content["x"][:, 1::2].astype(int)]
        with path.open("w") as file:
            print(*(f"f{j}" for j in range(columns)), "label", sep=",", file=file)
            for row, label in zip(cells, content["labels"], strict=True):
                file.write(line % (*row, label))

    return generated_input(f"{rows}x{columns}-mixed.csv", write)


def noise(count: int) -> Arrays:
    x = np.random.default_rng(0).integers(0, 256, (count, 112 * 92), np.uint8)
    return {"x": x, "labels": np.arange(count) // CLASSES}


def image_folder(count: int) -> Array:
    def write(folder: Path) -> None:
        content = noise(count)
        for i, (pixels, label) in enumerate(zip(content["x"], content["labels"], strict=True)):
            (person := folder / f"person{label}").mkdir(parents=True, exist_ok=True)
            (person / f"{i}.pgm").write_bytes(b"P5 92 112 255\n" + pixels.tobytes())

    return generated_input(f"{count}-images", write)


def facespace_load(key: str = "path", size: tuple[int, int] = (0, 0)) -> PythonCall:
    def prepare(data: Arrays) -> Task:
        path = str(data[key])
        excluded = NOT_FACES[1::2] if Path(path).is_dir() else []
        return Task(lambda: Loaded(path, size, excluded), Loaded.arrays)

    return PythonCall("facespace" if key == "path" else f"facespace on a {key}", prepare)


def equal_to(content: Callable[[], Arrays]) -> Check:
    def error(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
        return sum(not np.array_equal(theirs[key], array) for key, array in content().items())

    return Check("count of arrays that differ from what was written", 0, error)


def cropped_yale() -> Arrays:
    paths, labels = photos("CroppedYale")
    folder = np.array(str(data_path("CroppedYale")))
    return {"path": folder, "paths": np.array([str(path) for path in paths]), "labels": labels}


def opencv(size: tuple[int, int], side_by_side: bool) -> PythonCall:
    """By area, since its other ways of shrinking skip pixels."""

    def prepare(data: Arrays) -> Task:
        import cv2

        workers = len(os.sched_getaffinity(0)) if side_by_side else 1
        parts = [part.tolist() for part in np.array_split(data["paths"], workers)]

        def load(paths: list[str]) -> list[Array]:
            images: Any = (cv2.imread(path, cv2.IMREAD_GRAYSCALE) for path in paths)
            return [cv2.resize(image, size, interpolation=cv2.INTER_AREA) for image in images]

        def run() -> Array:
            with ThreadPoolExecutor(workers) as pool:
                return np.array([image for part in pool.map(load, parts) for image in part])

        return Task(run, lambda x: {"x": x.reshape(len(x), -1), "labels": data["labels"]})

    return PythonCall("OpenCV, a photo a thread" if side_by_side else "OpenCV", prepare)


def cubic_weights(source: int, size: int) -> Array:
    ratio = source / size
    d = np.abs(np.arange(source) + 0.5 - (np.arange(size)[:, None] + 0.5) * ratio) / max(1, ratio)
    near, far = 1.5 * d**3 - 2.5 * d**2 + 1, -0.5 * d**3 + 2.5 * d**2 - 4 * d + 2
    weights = np.select([d < 1, d < 2], [near, far])
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def images_case(width: int, height: int) -> Case:
    def from_definition(data: Arrays, ours: Arrays, _: Arrays) -> float:
        faces = read(data["paths"][::20].tolist())
        exact = cubic_weights(192, height) @ faces @ cubic_weights(168, width).T
        return float(np.abs(exact.clip(0, 255).reshape(len(faces), -1) - ours["x"][::20]).max())

    def from_peer(data: Arrays, ours: Arrays, theirs: Arrays) -> float:
        return float(np.abs(ours["x"].astype(np.int16) - theirs["x"]).mean())

    return Case(
        f"Load CroppedYale at {width}×{height}",
        cropped_yale,
        facespace_load(size=(width, height)),
        [opencv((width, height), False), opencv((width, height), True)],
        [
            SAME_LABELS,
            Check("a pixel's distance from the exact bicubic", 0.6, from_definition),
            Check("mean distance in grey levels", 1, from_peer),
        ],
    )


def pandas_load(categories: list[str]) -> PythonCall:
    def prepare(data: Arrays) -> Task:
        import pandas as pd

        def arrays(frame: Any) -> Arrays:
            codes = frame.assign(**{name: frame[name].cat.codes for name in categories})
            return {"labels": codes.pop("label").to_numpy(), "x": codes.to_numpy()}

        types = dict.fromkeys(categories, "category")
        return Task(lambda: pd.read_csv(str(data["path"]), dtype=types), arrays)

    return PythonCall("pandas", prepare)


def polars_load(categories: list[str], reader: str = "read_csv") -> PythonCall:
    """It leaves text as text, which is less work than finding the levels."""

    def prepare(data: Arrays) -> Task:
        import polars as pl

        def arrays(frame: Any) -> Arrays:
            codes = frame.with_columns(pl.col(categories).rank("dense") - 1)
            return {"labels": codes["label"].to_numpy(), "x": codes.drop("label").to_numpy()}

        return Task(lambda: getattr(pl, reader)(str(data["path"])), arrays)

    return PythonCall("polars", prepare)


def polars_matrix(categories: list[str]) -> PythonCall:
    """To the same result: one matrix, row by row, with levels numbered by name.

    Casting the text to an Enum is quicker than reading it as Categorical.
    """

    def prepare(data: Arrays) -> Task:
        import polars as pl

        def run() -> Arrays:
            frame = pl.read_csv(str(data["path"]))
            levels = frame.select(pl.col(categories).unique().sort().implode())
            codes = frame.with_columns(
                pl.col(name).cast(pl.Enum(levels[name][0])).to_physical() for name in categories
            )
            x = codes.drop("label").to_numpy(order="c")
            return {"labels": codes["label"].to_numpy(), "x": x}

        return Task(run, lambda arrays: arrays)

    return PythonCall("polars, to a matrix", prepare)


def csv_case(rows: int, columns: int) -> Case:
    return Case(
        f"Load a CSV of 200 MB, {rows}×{columns}",
        lambda: {"path": csv_file(rows, columns)},
        facespace_load(),
        [polars_load(["label"]), polars_matrix(["label"]), pandas_load(["label"])],
        [equal_to(partial(table, rows, columns))],
    )


def mixed_csv_case(rows: int, columns: int) -> Case:
    categories = [*(f"f{j}" for j in range(1, columns, 2)), "label"]
    return Case(
        f"Load a CSV with {columns // 2} categories, {rows}×{columns}",
        lambda: {"path": mixed_csv_file(rows, columns)},
        facespace_load(),
        [polars_load(categories), polars_matrix(categories), pandas_load(categories)],
        [equal_to(partial(mixed_table, rows, columns))],
    )


def workbook_case(rows: int, columns: int) -> Case:
    def write(path: Path) -> None:
        import polars as pl

        content = table(rows, columns)
        labels = pl.Series("label", [f"class{label}" for label in content["labels"]])
        with path.open("wb") as file:
            pl.DataFrame(content["x"]).with_columns(labels).write_excel(file)

    return Case(
        f"Load a workbook, {rows}×{columns}",
        lambda: {"path": generated_input(f"{rows}x{columns}.xlsx", write)},
        facespace_load(),
        [polars_load(["label"], "read_excel")],
        [equal_to(partial(table, rows, columns))],
    )


def full_precision() -> Arrays:
    return {"x": np.random.default_rng(0).normal(size=(2000, 1000))}


def read_back(_: None) -> Arrays:
    return {"x": np.loadtxt("saved.csv", delimiter=",", skiprows=1)}


def facespace_save(data: Arrays) -> Task:
    rows = Data(data["x"])
    return Task(lambda: call("fsp_data_save", rows, b"saved.csv"), read_back)


def pandas_save(data: Arrays) -> Task:
    import pandas as pd

    frame = pd.DataFrame(data["x"])
    return Task(lambda: frame.to_csv("saved.csv", index=False), read_back)


def growth_case(
    name: str, path: Callable[[int], Array], content: Callable[[int], Arrays], count: int
) -> Case:
    return Case(
        f"Load ten times the {name}",
        lambda: {"path": path(count), "tenth": path(count // 10)},
        facespace_load(),
        [],
        [equal_to(partial(content, count))],
        tenth=facespace_load("tenth"),
    )


GROUP = Group.FILES
CASES = [
    images_case(68, 77),
    images_case(84, 96),
    csv_case(2000, 10500),
    csv_case(2400000, 8),
    mixed_csv_case(2400000, 8),
    workbook_case(4000, 250),
    Case(
        "Save a CSV, 2000×1000",
        full_precision,
        PythonCall("facespace", facespace_save),
        [PythonCall("pandas", pandas_save)],
        [equal_to(full_precision)],
    ),
    growth_case("images, 10000 of 92×112", image_folder, noise, 10000),
    growth_case(
        "CSV rows, 2400000×8", partial(csv_file, columns=8), partial(table, columns=8), 2400000
    ),
    growth_case("CSV columns, 2000×10500", partial(csv_file, 2000), partial(table, 2000), 10500),
]

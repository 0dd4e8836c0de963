"""Messages name Python's arguments and the offending column, and leave users' text alone."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import facespace
from facespace._messages import in_pythons_words

FRAME = pd.DataFrame({"dose": np.arange(12.0) % 5, "age": np.arange(12.0) % 7})
Y = ["ill", "well"] * 6


def refusal(call, *arguments, **keywords):
    with pytest.raises((ValueError, OSError)) as caught:
        call(*arguments, **keywords)
    return str(caught.value)


def test_a_remedy_can_be_pasted_into_the_call():
    frame = FRAME.assign(age=[*map(str, range(11)), "old"], label=Y)
    assert "give ignore='age', or keep='age' for" in refusal(facespace.load, frame)
    assert "age" in facespace.load(frame, keep="age").categories


def test_warnings_are_translated_too():
    with pytest.warns(facespace.FacespaceWarning, match="give group='batch' to .* or keep= it"):
        facespace.load(FRAME.assign(batch=[1, 1, 2] * 4, label=Y))


@pytest.mark.parametrize("name", ["--label", "a --keep b", "it's --header yes", "x --id 1"])
def test_users_text_stays_as_it_is(name, tmp_path):
    message = refusal(facespace.load, FRAME, label=name)
    assert f"no column is called '{name}'; give label= a name" in message
    path = tmp_path / f"{name} .csv"
    assert str(path) in refusal(facespace.load, path)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("give --header yes or --header no", "give header=True or header=False"),
        ("give --keep 1 or --id 1", "give keep=1 or id=1"),
        ("with --labelled-only", "with labelled_only=True"),
        ("give --group 'a --id b' to keep", "give group='a --id b' to keep"),
        ("--label-pattern does not apply", "label_pattern= does not apply"),
        ("column 2 ('dogs' --keep x'): give --keep 2", "column 2 ('dogs' --keep x'): give keep=2"),
        ("as PLINK's --export A does", "as PLINK's --export A does"),
        ("a table's rows (--shape WxH)", "a table's rows (shape=(height, width))"),
    ],
)
def test_forms_of_options(message, expected):
    assert in_pythons_words(message) == expected


def test_every_option_that_the_library_names_is_known():
    not_for_python = {"--export", "--no-deps", "--target", "--test-labels"}
    sources = (Path(__file__).parents[2] / "src").rglob("*.[ch]")
    texts = (text for path in sources for text in re.findall(r'".*"', path.read_text()))
    options = {
        option for text in texts for option in re.findall(r"(?<=[ \"(])--[a-z][a-z-]+", text)
    }
    assert {one for one in options if in_pythons_words(one) == one} <= not_for_python
    assert "--label" in options


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_bad_value_s_column_is_named(value):
    bad = FRAME.copy()
    bad.loc[3, "age"] = value
    for call, *arguments in [
        (facespace.fit, "knn", bad, Y),
        (facespace.KNN().fit, bad, Y),
        (facespace.KNN().fit(FRAME, Y).predict, bad),
        (facespace.FisherScore().fit(FRAME, Y).transform, bad),
    ]:
        assert "row 4, column 2 ('age')" in refusal(call, *arguments)


def test_a_negative_count_s_column_is_named():
    assert "'age' has -1" in refusal(facespace.MultinomialBayes().fit, FRAME.assign(age=-1.0), Y)

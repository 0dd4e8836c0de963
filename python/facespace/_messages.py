"""The library's messages name the command's options. Here they get Python's names instead."""

import re

# Options whose keyword is their name, with underscores.
_KEYWORDS = (
    "detect encoding exclude false-accept group group-pattern header id ignore keep label "
    "label-pattern labels repeats samples shape size strangers test threads weight worksheet"
)
_SWITCHES = "exact-labels labelled-only one-face"

_PHRASES = {
    "--header yes": "header=True",
    "--header no": "header=False",
    "--samples rows": "samples='rows'",
    "--samples columns": "samples='columns'",
    "--detect never": "detect='never'",
    "--shape WxH": "shape=(height, width)",
    "--labels FILE": "labels=PATH",
    "--test-labels FILE. 'facespace predict' needs none": "labels=PATH. like=model needs none",
    "on images without -p": "by Recogniser.train",
    "run 'facespace models get'": "call facespace.get_networks()",
    "'facespace models get' fetches": "facespace.get_networks() fetches",
    "'facespace models' shows": "facespace.networks() shows",
    "'facespace inspect' lists": "Recogniser.people lists",
    "'facespace train' makes": "Model.save makes",
    # scikit-learn's checks look for these words.
    "it takes no negative values, but": "Negative values in data are refused, but",
}

_PHRASE = "|".join(map(re.escape, _PHRASES))
_OPTION = "|".join([*_KEYWORDS.split(), *_SWITCHES.split()])
_PATH = r"(?:/[^:]*|[^:;']*(?:/[^:;]*|\.\w+))"
# Users' text is matched too, so that nothing inside it is taken for an option.
_PART = re.compile(
    rf"""
    (?P<phrase>(?<![^\s(])(?:{_PHRASE})(?!\w))
    | \('.*?'\)  # a column's name
    | (?<!\w)'.*?'(?!\w)  # other quoted text
    | (?:^|(?<=:\ )){_PATH}(?=:\ )  # the file that a message is about
    | (?<![^\s(])--(?P<option>{_OPTION})(?![^\s,;)])
      (?:\ (?:(?P<word>\w[\w.-]*)|(?P<quoted>'.*?'(?!\w))))?
    """,
    re.VERBOSE,
)


def _translate(part: re.Match[str]) -> str:
    if part["phrase"]:
        return _PHRASES[part["phrase"]]
    if not (option := part["option"]):
        return part[0]
    keyword, rest = option.replace("-", "_") + "=", part[0].removeprefix(f"--{option}")
    word = part["word"] or ""
    if option in _SWITCHES.split():
        return f"{keyword}True{rest}"
    if part["quoted"] or word.isdigit():
        return keyword + rest.lstrip()
    # A word after an option is its value if the message has named such a column.
    return f"{keyword}'{word}'" if f"('{word}')" in part.string else keyword + rest


def in_pythons_words(message: str) -> str:
    """The extension passes every error and warning through this."""
    return _PART.sub(_translate, message)

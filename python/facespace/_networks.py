"""The pretrained networks that find faces and tell them apart."""

import json
from typing import Any

from . import _native


def networks() -> dict[str, Any]:
    """Their folder, the state of each and of the runtime, as `facespace models --json` has them."""
    return dict(json.loads(_native.networks()))


def get_networks() -> None:
    """Downloads those that are missing or damaged, as `facespace models get` does."""
    _native.get_networks()

"""A look as a small JSON file, to be used on another graph."""

import json
from dataclasses import asdict
from typing import Any

from nodelens.algorithms.errors import InputError
from nodelens.workspace.documents.look import SETTINGS, Look

SUFFIX = ".look.json"
_MARK = "nodelens look"


def write_look(look: Look) -> bytes:
    settings = {name: value for name, value in asdict(look).items() if not SETTINGS[name].is_of_one_graph}
    return json.dumps({_MARK: 1, **settings}, indent=2, ensure_ascii=False).encode()


def read_look(content: bytes) -> dict[str, Any]:
    """Return a saved look's settings, for ``Look.changed``."""
    try:
        settings = json.loads(content)
    except (ValueError, RecursionError):
        settings = None
    if not isinstance(settings, dict) or settings.pop(_MARK, None) != 1:
        raise InputError(f"This is no saved look. Those come from the Look tool, and end in {SUFFIX}.")
    return settings

"""What follows a vertex's label or an edge's weight."""

import re
from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.formats import looks
from nodelens.formats.documents import words
from nodelens.formats.documents.words import Quoted

_SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman", "circle")
NODE_KEYS, EDGE_KEYS = {"ic": "color", "x_fact": "size"}, {"c": "color", "l": "label"}


def unescaped(word: str) -> str:
    if "&#" not in word:
        return word
    return type(word)(re.sub(r"&#(\d{1,4});", lambda match: chr(int(match[1])), word))


def _colour(word: str, line: int) -> str | None:
    """RGBFF8000 and RGB(1,0.5,0) become #ff8000. A name stays as it is."""
    if re.fullmatch("RGB[0-9a-f]{6}", word, re.IGNORECASE):
        return f"#{word[3:].lower()}"
    if shares := re.fullmatch(r"RGB\((.+),(.+),(.+)\)", word, re.IGNORECASE):
        return looks.hex_of_channels(
            *(255 * words.number(share, "colour", line) for share in shares.groups())
        )
    return word


def parameters(rest: list[str], known: dict[str, str], line: int) -> dict[str, Any]:
    """Keys with their values, among which bare numbers are coordinates, as some programs write them."""
    values: dict[str, Any] = {}
    axes, remaining = iter("xyz" if known is NODE_KEYS else ""), iter(rest)
    for word in remaining:
        if words.is_number(word) and (axis := next(axes, None)):
            values[axis] = float(word)
        elif word.lower() in _SHAPES and not isinstance(word, Quoted) and known is NODE_KEYS:
            values["shape"] = word.lower()
        elif word.startswith("[") and not isinstance(word, Quoted):
            while not word.endswith("]") and (more := next(remaining, None)):
                word += more
            values["time"] = word
        elif (value := next(remaining, None)) is None or (
            re.fullmatch(r"[\d.,+-]+", word) and not isinstance(word, Quoted)
        ):
            raise InputError(f"Expected a key and its value, not {quote(word)}.", line)
        else:
            key = known.get(word.lower(), unescaped(str(word)))
            values[f"{key}_" if key in ("x", "y", "z") else key] = words.typed(unescaped(value))
    if "color" in values:
        values["color"] = _colour(str(values["color"]), line)
    if values.get("y_fact") == values.get("size"):
        values.pop("y_fact", None)
    return values

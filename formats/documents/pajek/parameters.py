"""What follows a vertex's label or an edge's weight."""

import re
from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.documents import words
from nodelens.formats.documents.words import Quoted
from nodelens.formats.values import looks

SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman", "circle")
NODE_KEYS = {"ic": "color", "x_fact": "size"}
EDGE_KEYS = {"c": "color", "l": "label"}
_COLOURS = ("ic", "bc", "lc", "c")
_HOOKS = ("cart", "polar", "circ")  # with two numbers, each says where edges meet a shape
DRAWING_KEYS = re.compile(
    "x_fact|y_fact|ic|bc|lc|lr|lphi|bw|fos|phi|r|q|la|font|url|h1|h2|w|c|p|a|s|a1|a2|k1|k2|ap|l|lp|size|id|x|y|z",
    re.IGNORECASE,
)


def _character(entity: re.Match[str]) -> str:
    return chr(code) if (code := int(entity[1])) < 0xD800 or 0xE000 <= code < 0x110000 else entity[0]


def unescaped(word: str) -> str:
    """Return a word with the characters for its escapes. A word with escapes is text, as one in quotes is."""
    return Quoted(re.sub(r"&#([0-9]{1,7});", _character, word)) if "&#" in word else word


def _colour(word: str, line: int) -> str | None:
    """Return a colour such as RGBFF8000 or RGB(1,0.5,0) as #ff8000. A name stays as it is."""
    if re.fullmatch("RGB[0-9a-f]{6}", word, re.IGNORECASE):
        return f"#{word[3:].lower()}"
    if shares := re.fullmatch(r"RGB\((.+),(.+),(.+)\)", word, re.IGNORECASE):
        return looks.hex_of_channels(
            *(255 * words.number(share, "colour", line) for share in shares.groups())
        )
    return word


def _in_pairs(rest: list[str]) -> list[str]:
    """Return the words without hooks, and with a colour that is given as three numbers in one word."""
    paired = list[str]()
    at = 0
    while at < len(rest):
        word = rest[at]
        after = rest[at + 1 : at + 4]
        key = "" if isinstance(word, Quoted) else word.lower()
        if key in _COLOURS and len(after) == 3 and all(map(words.is_number, after)):
            paired += word, f"RGB({','.join(after)})"
            at += 4
        elif key in _HOOKS and len(after) > 1 and all(map(words.is_number, after[:2])):
            at += 3
        elif key == "hooks" and after and after[0].lower() in _HOOKS:
            at += 1
        else:
            paired.append(word)
            at += 1
    return paired


def _is_shape(word: str, before: list[str], after: list[str]) -> bool:
    """Return True if a word names a vertex's shape.

    Users add shapes of their own, which are known by their place right after the coordinates.
    """
    if isinstance(word, Quoted) or word.lower() in SHAPES:
        return not isinstance(word, Quoted)
    is_placed = len(before) in (2, 3) and all(map(words.is_number, before))
    is_alone = not after or (len(after) > 1 and bool(DRAWING_KEYS.fullmatch(after[0])))
    return is_placed and is_alone and word[0].isalpha() and not DRAWING_KEYS.fullmatch(word)


def parameters(rest: list[str], known: dict[str, str], line: int) -> dict[str, Any]:
    """Return the values by their keys. Bare numbers among them are coordinates, as some programs write."""
    values: dict[str, Any] = {}
    rest = _in_pairs(rest)
    axis_names = "xyz" if known is NODE_KEYS else ""
    axes = iter(axis_names)
    remaining = iter(rest)
    for place, word in enumerate(remaining):
        if words.is_number(word) and (axis := next(axes, None)):
            values[axis] = float(word)
        elif known is NODE_KEYS and _is_shape(word, rest[: min(place, 4)], rest[place + 1 : place + 3]):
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
            key = known.get(word.lower(), str(unescaped(word)))
            if key in ("x", "y", "z"):
                key += "_"
            values[key] = words.typed(unescaped(value))
    if "color" in values:
        values["color"] = _colour(str(values["color"]), line)
    if values.get("y_fact") == values.get("size"):
        values.pop("y_fact", None)
    return values

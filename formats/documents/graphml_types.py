"""The real types of GraphML's attributes, in a file that declares them all as strings, as OSMnx does."""

import re

from nodelens.algorithms.meanings import column_names

_HEAD = 200_000  # bytes, within which the keys are declared
_NEVER_TEXT = rb'attr\.name="(x|y|lat|lon|latitude|longitude|length|weight)"'
_WHOLE = rb"-?(?:0|[1-9]\d{0,14})"  # a code such as 007 is none
_SPELLINGS = {
    "long": _WHOLE,
    "double": _WHOLE + rb"(?:\.\d+)?(?:[eE][+-]?\d+)?|nan",
    "boolean": rb"True|False",
}


def declares_numbers_as_strings(data: bytes) -> bool:
    """Return True if every key is a string, and among them is one that can only be a number."""
    types = set(re.findall(rb'attr\.type="(\w+)"', data[:_HEAD]))
    return types == {b"string"} and bool(re.search(_NEVER_TEXT, data[:_HEAD]))


def type_of_values(data: bytes, key: str, name: str) -> str:
    """Return the type that every value of a key has. Ids stay text, as all ids do."""
    words = column_names.words(name)
    if not words or words[-1] in ("id", "osmid", "ref", "name", "label") or words[0] == "osmid":
        return "string"
    start = rb"""key=["']%b["']\s*>""" % re.escape(key.encode())
    if not re.search(start, data):
        return "string"
    for kind, spelling in _SPELLINGS.items():
        if not re.search(rb"%b(?!(?:%b)?</)" % (start, spelling), data):
            return kind
    return "string"

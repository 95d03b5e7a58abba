"""Parsing JSON, and turning its objects into rows of plain values."""

import json
import re
from typing import Any

import pandas as pd

from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Rows
from nodelens.formats.tables.typed_rows import rows_from_frame
from nodelens.formats.values import looks

Item = dict[str, Any]
_WRAPPERS = ("data", "attributes", "metadata", "properties")
_CONTAINERS = {list, dict}


def _without_repeats(pairs: list[tuple[str, Any]]) -> Item:
    item = dict(pairs)
    if len(item) < len(pairs):
        for key, value in pairs:
            if value != item[key]:
                raise InputError(f"An object in the JSON has the key {quote(key)} twice.")
    return item


def parse(source: Source) -> Any:
    """Return the value in the JSON text, or a list where several follow one another, as in JSON Lines."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    text = source.text.rstrip()
    values = []
    if re.search(r"\\u[dD][89a-fA-F]", text) and re.search(
        r"\\u[dD][89a-fA-F]", re.sub(r"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..", "", text)
    ):
        raise InputError("The JSON has half of a character, as a lone \\uD800 to \\uDFFF.")
    try:
        at = 0
        while start := re.compile(r"\S").search(text, at):
            value, at = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        message = f"The JSON is broken ({error.msg})."
        if "\n" not in text[error.pos :] and not text.endswith(("}", "]")):
            message += " Is the file cut short?"
        raise InputError(message, error.lineno) from error
    except InputError:
        raise
    except (RecursionError, ValueError) as error:
        raise InputError("The JSON is nested too deeply, or has a number of thousands of digits.") from error
    return values[0] if len(values) == 1 else values


def as_object(item: object, what: str) -> Item:
    if not isinstance(item, dict):
        raise InputError(f"Expected {what} as an object, not {quote(json.dumps(item))}.")
    return item


def _is_nested(item: Item) -> bool:
    for value in item.values():  # noqa: SIM110, as any() takes twice as long, and each edge is asked
        if type(value) in _CONTAINERS:
            return True
    return False


def flattened(item: object, what: str) -> Item:
    """Return a copy of an object, with the values of wrappers such as "data" among its own."""
    item = as_object(item, what)
    if not _is_nested(item):
        return item.copy()
    values: Item = {}
    inner: Item = {}
    for name, value in item.items():
        if isinstance(value, dict) and name.lower() in _WRAPPERS:
            inner |= value
        else:
            values[name] = value
    if isinstance(values.get("position"), dict):
        place = values.pop("position")
        inner = looks.with_looks(inner, {axis: place.get(axis) for axis in "xy"})
    if isinstance(item.get("data"), dict) and "id" not in values and "source" not in values:
        return inner  # the rest of a Cytoscape element is the state of its view
    return values | {f"original {name}" if name in values else name: value for name, value in inner.items()}


def as_cells(values: Item) -> Item:
    """Return the values, with each list or object written as JSON text."""
    if not _is_nested(values):
        return values
    return {
        name: json.dumps(value, ensure_ascii=False) if type(value) in _CONTAINERS else value
        for name, value in values.items()
    }


def as_list(listed: object, what: str) -> list[Any]:
    if listed is not None and not isinstance(listed, list):
        raise InputError(f"Expected a list of {what}, not {quote(json.dumps(listed))}.")
    return listed or []


def is_list_of_records(data: bytes) -> bool:
    """Return True for objects of plain values, in a list or on a line each, which are a table."""
    # Brackets are ASCII in any encoding, so the text needn't be decoded yet.
    head = data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    if re.search(rb'"(CXVersion|numberVerification)"', head[:200]):  # Cytoscape Exchange starts alike
        return False
    return bool(re.match(rb"\s*(\[\s*\{[^{}\[]+\}|\{[^{}\[\n]+\}\s*\n\s*\{)", head))


def records_as_rows(source: Source) -> Rows:
    records = [as_cells(flattened(item, "a row")) for item in as_list(parse(source), "rows")]
    return rows_from_frame(pd.DataFrame(records, dtype=object))

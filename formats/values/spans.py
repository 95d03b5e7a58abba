"""Cells that list when an edge is there: Gephi's <[2001, 2003]; [2007, 2009]>, and Pajek's [5-10,12]."""

import re
from typing import NamedTuple

import pandas as pd

from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.tables.rows import Cells, matches

_GEPHI = r"^<?\s*[\[(].*[\])]\s*;?\s*>?$|^<empty>$"
_PAJEK = r"^\[\s*\d+\s*(-\s*(\d+|\*)\s*)?(,\s*\d+\s*(-\s*(\d+|\*)\s*)?)*\]$"
_BRACKETS = re.compile(r"[\[(]([^\[\]()]*)[\])]")


class Span(NamedTuple):
    """As text. None is open."""

    start: str | None
    end: str | None
    value: str | None = None  # where the cell gives one for the span


def holds_spans(cells: Cells) -> bool:
    return bool(len(cells) and matches(cells, _GEPHI).all() and matches(cells, r"\d").any())


def _bound(text: str) -> str | None:
    text = text.strip(" \"'")
    return None if re.fullmatch(r"[-+]?inf(inity)?|\*|", text, re.IGNORECASE) else text


def _groups(text: str) -> list[list[str]]:
    if not re.match(_GEPHI, text.strip()):
        raise InputError(f"{quote(text)} is no list of times, such as <[2001, 2003]; [2007, 2009]>.")
    return [group.split(",") for group in _BRACKETS.findall(text)]


def moments_in(text: str) -> list[Span]:
    """Return a span for each moment in a text such as <[2001, 2002, 2005]>."""
    return [Span(_bound(moment), _bound(moment)) for group in _groups(text) for moment in group]


def intervals_in(text: str) -> list[Span]:
    """Return the spans in a text such as <[2001, 2003]; [2007, 2009]>."""
    groups = _groups(text)
    if any(len(group) != 2 for group in groups):
        raise InputError(f"In {quote(text)}, each interval needs a start and an end.")
    return [Span(_bound(start), _bound(end)) for start, end in groups]


def _values_in(text: str) -> list[Span]:
    """Return the spans with their values, from a text such as <[2001, 2003, 1.5]; [2007, 2009, 2]>.

    It may also give moments, as <[2001, 1.5]; [2007, 2]> does.
    """
    groups = _groups(text)
    if any(len(group) not in (2, 3) for group in groups):
        raise InputError(f"In {quote(text)}, each bracket needs a time or an interval, and then a value.")
    return [Span(_bound(group[0]), _bound(group[-2]), group[-1].strip()) for group in groups]


def _pajek_spans(text: str) -> list[Span]:
    ranges = [part.split("-") for part in text.strip("[]").split(",")]
    return [Span(_bound(bounds[0]), _bound(bounds[-1])) for bounds in ranges]


def spans_in(column: pd.Series, has_values: bool) -> list[list[Span]]:
    """Return each row's spans. An edge with an empty cell is always there, as in Gephi."""
    texts = column.dropna().astype(str)
    name = str(column.name).lower()
    if has_values:
        parse = _values_in
    elif name == "time" and texts.str.match(_PAJEK).all():
        parse = _pajek_spans
    else:  # <[2001, 2003]> could also be two moments, which only the rest of the column can show
        are_moments = "stamp" in name or any(len(group) != 2 for text in texts for group in _groups(text))
        parse = moments_in if are_moments else intervals_in
    parsed = {text: parse(text) for text in texts.unique()}
    return [parsed.get(text) or [Span(None, None)] for text in column.astype(str)]

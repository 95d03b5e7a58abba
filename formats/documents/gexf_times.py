"""When a GEXF element is there, and when each of its values holds."""

import math
from typing import Any

from nodelens.formats.documents import words
from nodelens.formats.documents.markup import Element
from nodelens.formats.values.spans import Span, intervals_in, moments_in

ALWAYS = Span(None, None)
_TIMES = {"start", "end", "startopen", "endopen", "timestamp", "timestamps", "intervals"}


def bound(element: Element, side: str) -> str | None:
    """Return an element's "start" or its "end".

    Version 1.2 spells them otherwise where the moment itself is left out.
    """
    return element.get(side) or element.get(f"{side}open")


def since(element: Element) -> tuple[float, str]:
    """Return the key that sorts spells and values by their start. The format's dates sort as text."""
    start = bound(element, "start") or element.get("timestamp") or "-inf"
    if words.is_number(start):
        return float(start), ""
    return (-math.inf, "") if start.lower().startswith("-inf") else (0, start)


def _unless_open(moment: str | None) -> str | None:
    if not moment or moment.lower().lstrip("+-").startswith("inf"):
        return None
    return moment


def own_span(element: Element) -> Span:
    if _TIMES.isdisjoint(element.attributes):
        return ALWAYS
    moment = element.get("timestamp")
    return Span(
        _unless_open(bound(element, "start") or moment), _unless_open(bound(element, "end") or moment)
    )


def _order(moment: str | None, if_open: float) -> tuple[float, str]:
    if moment is None:
        return if_open, ""
    return (float(moment), "") if words.is_number(moment) else (0, moment)


def _overlap(one: Span, other: Span) -> Span | None:
    start = max(one.start, other.start, key=lambda moment: _order(moment, -math.inf))
    end = min(one.end, other.end, key=lambda moment: _order(moment, math.inf))
    if _order(start, -math.inf) > _order(end, math.inf):
        return None
    # A value that ends just as the next begins doesn't make an instant of its own.
    only_touches = start is not None and start == end and one.start != one.end and other.start != other.end
    return None if only_touches else Span(start, end)


def spells(edge: Element) -> list[Span]:
    """Return the spans of time in which an edge is there."""
    listed: list[Span] = []
    if edge.children:
        listed += map(own_span, (*edge.within("spell"), *edge.within("slice")))
    if moments := edge.attributes.get("timestamps"):
        listed += moments_in(moments)
    if intervals := edge.attributes.get("intervals"):
        listed += intervals_in(intervals)
    return listed or [own_span(edge)]


def _rest_of(spell: Span, values: list[Span]) -> list[Span]:
    """Return the stretches of a spell that none of the ``values`` covers.

    An open end is left to the values.
    """
    gaps = []
    reached = spell.start
    for value in sorted(values, key=lambda value: _order(value.start, -math.inf)):
        if reached is not None and _order(reached, 0) < _order(value.start, -math.inf):
            gaps.append(Span(reached, value.start))
        if value.end is None:
            return gaps
        reached = max(reached, value.end, key=lambda moment: _order(moment, -math.inf))
    if spell.end and _order(reached, 0) < _order(spell.end, 0):
        gaps.append(Span(reached, spell.end))
    return gaps


def divided(
    spell: Span, values: dict[str, Any], name: str, timed: list[tuple[Span, Any]]
) -> list[tuple[Span, dict[str, Any]]]:
    """Return the parts of a spell with their values, cut where the attribute ``name`` changes."""
    parts = [(common, values | {name: value}) for span, value in timed if (common := _overlap(spell, span))]
    if not parts:
        return [(spell, values)]
    if all(span.start == span.end for span, _ in parts):  # only moments
        return parts
    return parts + [(gap, values) for gap in _rest_of(spell, [span for span, _ in parts])]

"""The types of a network as boxes, and its kinds of tie as arrows, each with its count."""

import base64
from collections.abc import Mapping
from html import escape

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.core.arrays import Array

_INK = "#1c2430"
_LINE = "#6b7585"
_BOX = np.array([112.0, 36.0])
_CELL = np.array([168.0, 84.0])
_LONGEST = 16
_MOST_TYPES = 40
_SWEEPS = 4


def _cells(names: list[str], pairs: list[tuple[str, str]], across: int) -> dict[str, Array]:
    """Return a cell of a grid for each type. Two swap while that shortens arrows or frees them of boxes."""
    order = list(dict.fromkeys([*(name for pair in pairs for name in pair), *names]))
    rows = -(-len(order) // across) + (len(order) % across == 0 and len(order) > 2)
    grid = np.array([(column, row) for row in range(rows) for column in range(across)])
    ends = np.array([(order.index(one), order.index(other)) for one, other in pairs], int).reshape(-1, 2)

    def cost(places: Array) -> float:
        ways = np.abs(places[ends[:, 0]] - places[ends[:, 1]])
        return float((ways**2).sum() + 6 * (np.gcd(*ways.T) > 1).sum())

    for _ in range(_SWEEPS):
        for one in range(len(order)):
            for other in range(one + 1, len(grid)):
                swapped = grid.copy()
                swapped[[one, other]] = grid[[other, one]]
                if cost(swapped) < cost(grid):
                    grid = swapped
    used = grid[: len(order)]
    return dict(zip(order, (used - used.min(axis=0) + 0.5) * _CELL, strict=True))


def _text(at: Array, text: str, style: str = "") -> str:
    shown = text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
    printable = "".join(filter(str.isprintable, shown))
    return f'<text x="{at[0]:.0f}" y="{at[1]:.0f}" {style}>{escape(printable)}</text>'


def _arrow(start: Array, end: Array, count: int, directed: bool) -> str:
    head = 'marker-end="url(#head)"' if directed else ""
    if (start == end).all():
        x, y = start + _BOX * [0.2, -0.5]
        path = f"M{x:.0f} {y:.0f}c0 -22 26 -22 26 -2"
        middle = np.array([x + 46, y - 8])
    else:
        way = end - start
        to_the_rim = way / np.abs(way / (_BOX / 2 + 2)).max()
        path = "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*(start + to_the_rim), *(end - to_the_rim))
        middle = start + 0.48 * way + [0, -4 if way[1] == 0 else 4]
    label = _text(middle, f"{count:,}", 'font-size="11" stroke="white" stroke-width="4" paint-order="stroke"')
    return f'<path d="{path}" fill="none" stroke="{_LINE}" {head}/>{label}'


def schema_picture(schema: pd.DataFrame, counts: Mapping[str, int], across: int) -> html.Img | None:
    """Return a picture of ``Graph.schema``, with so many boxes in a row. ``counts`` are the types' nodes."""
    if not 1 < len(counts) <= _MOST_TYPES:
        return None
    ties = schema.groupby(["source_type", "target_type"]).agg({"records": "sum", "directed": "any"})
    places = _cells(list(counts), list(ties.index), across)
    parts = [_arrow(places[pair[0]], places[pair[1]], *row) for pair, *row in ties.itertuples()]
    for name, middle in places.items():
        x, y = middle - _BOX / 2
        parts.append(
            f'<rect x="{x}" y="{y}" width="{_BOX[0]}" height="{_BOX[1]}" rx="7" '
            f'fill="#eaf2fb" stroke="{_LINE}"/>'
        )
        parts.append(_text(middle + np.array([0, -2]), name, 'font-size="12" font-weight="600"'))
        parts.append(_text(middle + np.array([0, 12]), f"{counts[name]:,}", 'font-size="11"'))
    width, height = np.max(list(places.values()), axis=0) + _CELL / 2
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" '
        f'font-family="system-ui, sans-serif" text-anchor="middle" fill="{_INK}">'
        '<marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" '
        'markerHeight="8" orient="auto">'
        f'<path d="M0 0L8 4L0 8z" fill="{_LINE}"/></marker>{"".join(parts)}</svg>'
    )
    said = "; ".join(f"{one} to {other}: {count:,}" for (one, other), count in ties["records"].items())
    return html.Img(
        src="data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode(),
        alt=f"The types, and the records between them. {said}",
        className="schema",
    )

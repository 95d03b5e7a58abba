"""Writing Pajek's .net. Columns follow as keys and values, which NetworkX and igraph read."""

import math
import re
from collections.abc import Iterator

import pandas as pd

from nodelens.algorithms.core.conversions import present_values
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents.pajek.parameters import DRAWING_KEYS, SHAPES
from nodelens.formats.documents.pajek.sections import NO_WEIGHTS
from nodelens.formats.listing import listed, with_dates_as_text
from nodelens.formats.values import looks


def _literal(value: object) -> str:
    if isinstance(value, bool | int) or (isinstance(value, float) and math.isfinite(value)):
        return str(value).lower()
    return (
        '"'
        + re.sub(r'["\\\x00-\x1f\x85\u2028\u2029]|&(?=#)', lambda match: f"&#{ord(match[0])};", str(value))
        + '"'
    )


def _with_free_keys(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with distinct names for its columns, none of which is a key for drawing.

    Other readers refuse a file in which a key for drawing holds anything else.
    """
    keys: list[str] = []
    for name in table.columns:
        while DRAWING_KEYS.fullmatch(name) or name in keys or not name:
            name += "_"
        keys.append(name)
    return table.set_axis(keys, axis=1)


def _without_quotes(value: object) -> str:
    """Return a value as one word that needs no quotes.

    Gephi drops the position of a vertex whose line has any quotes but its label's.
    """
    if not (quoted := _literal(value)).startswith('"'):
        return quoted
    text = re.sub(r"[\s']", lambda match: f"&#{ord(match[0])};", quoted[1:-1])
    is_a_word = text[0].isalpha() and text.lower() not in ("true", "false", *SHAPES)
    return text if is_a_word or text.startswith("&#") else f"&#{ord(text[0])};{text[1:]}"


def _pairs(values: dict[str, object], is_placed: bool = False) -> str:
    if is_placed:
        return "".join(
            f" {_without_quotes(key)} {_without_quotes(one)}" for key, one in values.items() if one != ""
        )
    return "".join(f" {_literal(key)} {_literal(value)}" for key, value in values.items())


def _in_unit_square(places: pd.DataFrame) -> pd.DataFrame:
    if places.min().min() >= 0 and places.max().max() <= 1:
        return places
    centred = places / 2 - (places.min() / 4 + places.max() / 4)
    return 0.5 + 0.45 * centred / (centred.abs().max().max() or 1)


def lines(graph: Graph) -> Iterator[str]:
    drawn = looks.standard_looks(graph.nodes)
    if "x" in drawn and drawn["x"].hasnans:  # Pajek has no way to leave one out
        drawn = drawn.drop(columns=["x", "y"])
    whole = [
        name for name in drawn if name in graph.nodes and drawn[name].count() == graph.nodes[name].count()
    ]
    nodes = graph.nodes.drop(columns=whole)
    if "color" in drawn:  # the column is still there if it has names that can't be drawn
        nodes = nodes.rename(columns={"color": "color name"})
    nodes = _with_free_keys(with_dates_as_text(nodes))
    if "x" in drawn:
        drawn[["x", "y"]] = _in_unit_square(drawn[["x", "y"]])
    records = listed(graph)
    if "weight" not in records.data:
        yield NO_WEIGHTS
    yield (f"*Vertices {graph.n}")
    rows = zip(graph.ids, present_values(drawn), present_values(nodes), strict=True)
    for number, (node, look, values) in enumerate(rows, 1):
        line = f"{number} {_literal(node)}"
        if len(drawn.columns) or len(nodes.columns):  # NetworkX finds the keys by counting words
            line += f" {look.get('x', 0.0)} {look.get('y', 0.0)} ellipse"
        if "color" in look:
            line += f" ic RGB{str(look['color'])[1:].upper()}"
        if "size" in look:
            line += f" x_fact {look['size']} y_fact {look['size']}"
        yield (line + _pairs(values, is_placed="x" in look))
    yield "*Arcs" if graph.directed else "*Edges"
    attributes = present_values(
        _with_free_keys(with_dates_as_text(records.data.drop(columns="weight", errors="ignore")))
    )
    weights = map(float, records.data["weight"]) if "weight" in records.data else [1.0] * len(records.data)
    ends = map(int, records.sources), map(int, records.targets)
    for tail, head, weight, values in zip(*ends, weights, attributes, strict=True):
        yield (f"{tail + 1} {head + 1} {weight}{_pairs(values)}")

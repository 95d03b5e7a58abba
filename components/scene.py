"""What the canvas asks about a graph, as packets."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.filters import edge_column
from nodelens.algorithms.graph import Graph
from nodelens.components.numbers import cell_texts
from nodelens.workspace.views import appearance
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.packets import pack

_CARD_ROWS = 12


def _edge_order(graph: Graph) -> Array:
    """Edges come shuffled, so that any stretch of them is a fair sample to draw while the view moves."""
    order = np.arange(len(graph.sources), dtype=np.int32)[graph.sources != graph.targets]
    np.random.default_rng(0).shuffle(order)
    return order


def look_of(opened: OpenGraph) -> dict[str, Any]:
    return asdict(look_in_use(opened)) | {"key": opened.key, "placement": opened.positions.placement().job.id}


def topology(opened: OpenGraph) -> bytes:
    graph, order, look = opened.graph, _edge_order(opened.graph), look_of(opened)
    header = {
        "name": graph.name,
        "directed": graph.directed,
        "names": opened.names.tolist(),
        "ids": None if opened.names.equals(graph.ids.to_series()) else graph.ids.tolist(),
        "colour": look["colour"],
        "size": look["size"],
        "look": look,
        "hasPositions": opened.file_look.positions is not None,
    }
    weights = graph.weights[order] if graph.weighted else np.empty(0)
    ends = np.empty((len(order), 2), np.uint32)
    ends[:, 0], ends[:, 1] = graph.sources[order], graph.targets[order]
    return pack(header, ends=ends, strengths=appearance.sizes(pd.Series(weights))[0])


def colours(opened: OpenGraph, name: str) -> bytes:
    codes, legend = opened.colouring(name)
    return pack({"legend": {**legend, "title": opened.columns.title(name)}}, codes=codes)


def sizes(opened: OpenGraph, name: str) -> bytes:
    shares, extremes = opened.sizes(name)
    return pack({"legend": {**extremes, "title": opened.columns.title(name)}}, shares=shares)


def edge_colours(opened: OpenGraph, name: str) -> bytes:
    column = edge_column((opened.whole or opened).graph, name)
    is_categorical = name != "weight" and appearance.is_categorical(column)
    codes, legend = (
        appearance.by_category(column) if is_categorical else appearance.by_scale(column, opened.look.scale)
    )
    if opened.whole:
        codes, legend = appearance.among(codes[opened.kept_edges], legend)
    return pack({"legend": {**legend, "title": f"edges: {name}"}}, codes=codes[_edge_order(opened.graph)])


def card(row: pd.DataFrame, first: list[str]) -> dict[str, Any]:
    """A node's values, with those of the columns in ``first`` on top."""
    if not len(row):
        raise InputError("There is no such node.")
    pixels = appearance.pixel_columns(row)
    image, row = appearance.inks(row[pixels]) if pixels else None, row.drop(columns=pixels).dropna(axis=1)
    names = sorted(row.columns, key=lambda name: name not in first)
    return {"values": [(name, cell_texts(row[name])[0]) for name in names[:_CARD_ROWS]], "image": image}

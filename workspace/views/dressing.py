"""The colours and sizes that an open graph's columns give. Filtering leaves a node its own."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.columns import Column
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.filters import record_column
from nodelens.formats import looks
from nodelens.workspace.documents.look import BY_SOURCE, Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views import appearance
from nodelens.workspace.views.appearance import Colouring


def _whole_for(opened: OpenGraph, column: Column) -> OpenGraph | None:
    return None if column.follows_filters else opened.whole


def node_colours(opened: OpenGraph, column: Column) -> Colouring:
    if whole := _whole_for(opened, column):
        codes, legend = node_colours(whole, column)
        return appearance.among(codes[opened.kept_nodes], legend)
    values = opened.columns.values(column)
    return appearance.colouring(values, column.is_grouped, opened.graph.nodes, opened.look.scale)


def node_sizes(opened: OpenGraph, column: Column) -> tuple[Array, dict[str, Any]]:
    if column.is_grouped:
        raise InputError("Only a column of numbers can size the nodes.")
    if whole := _whole_for(opened, column):
        shares, extremes = node_sizes(whole, column)
        return shares[opened.kept_nodes], extremes
    return appearance.sizes(opened.columns.values(column), as_width=column.key == opened.file_look.size)


def edge_colours(opened: OpenGraph, key: str) -> Colouring:
    """A filter changes what an edge merges, so its value may change, but a category keeps its hue."""
    whole = opened.whole or opened
    key = opened.graph.roles.column_for(key, opened.graph.record_arrays.data)
    if not (column := opened.columns.of_edges.get(key)):
        raise InputError(f"The edges have no column {quote(key)}.")
    values = opened.columns.values(column)
    if not column.is_grouped:
        return appearance.by_scale(values, opened.look.scale)
    if column.recipe:
        return appearance.by_edge_sign(values)
    if key == looks.column_for(opened.graph.edge_data, "color"):
        return appearance.colouring(values, True, opened.graph.edge_data)
    possible = [whole.columns.values(column), record_column(whole.graph, key).drop_duplicates()]
    return appearance.by_known_category(values, pd.concat([one.astype(object) for one in possible]))


def look_in_use(opened: OpenGraph) -> Look:
    """With columns that this graph has. Without filters, a twin gives way to the whole graph's column."""
    columns, whole, look = opened.columns, opened.whole or opened, opened.look
    dormant = {column.key: whole.columns.key_of(column.name) for column in columns.stored}

    def key_in_use(chosen: str | None, usual: str) -> str:
        if not chosen:
            return usual if chosen is None else ""
        for key in (chosen, dormant.get(chosen, chosen), chosen.removesuffix(" (filtered)")):  # of format 1
            with suppress(InputError):
                return columns.find(key).key
        return usual

    return replace(
        look,
        colour=key_in_use(look.colour, opened.file_look.colour or whole.columns.key_of("community")),
        size=key_in_use(look.size, opened.file_look.size or whole.columns.key_of("degree")),
        edge_colour=look.edge_colour if look.edge_colour in (BY_SOURCE, *columns.of_edges) else "",
    )

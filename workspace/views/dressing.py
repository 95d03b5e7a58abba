"""The colours and sizes that an open graph's columns give. Filtering leaves a node its own."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.columns import Column
from nodelens.algorithms.communities.naming import name_groups
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.filters import record_column
from nodelens.algorithms.graph import Graph
from nodelens.formats import looks
from nodelens.workspace.documents.look import BY_SOURCE, Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views import appearance
from nodelens.workspace.views.appearance import HUES, Colouring

_LEAST_THINNED, _MOST_THINNED = 2_500, 500_000  # edges
_READABLE_EDGES = 11_000  # about what a page holds before they merge into grey


def _whole_for(opened: OpenGraph, column: Column) -> OpenGraph | None:
    return None if column.follows_filters else opened.whole


def node_colours(opened: OpenGraph, column: Column) -> Colouring:
    if whole := _whole_for(opened, column):
        codes, legend = node_colours(whole, column)
        return appearance.among(codes[opened.kept_nodes], legend)
    values = opened.columns.values(column)
    codes, legend = appearance.colouring(values, column.is_grouped, opened.graph.nodes, opened.look.scale)
    if not are_communities(column):
        return Colouring(codes, legend)
    names = named_groups(opened, codes)["name"]
    entries = [(code, names.get(code, name), count) for code, name, count in legend["entries"]]
    return Colouring(codes, legend | {"entries": entries, "groups": True})


def are_communities(column: Column) -> bool:
    return (
        column.is_grouped and column.recipe is not None and column.recipe.declaration.topic == "communities"
    )


def named_groups(opened: OpenGraph, codes: Array) -> pd.DataFrame:
    """As ``name_groups``, by colour code. A typed name follows the member that it is kept by."""

    def find() -> pd.DataFrame:
        return name_groups(
            opened.graph,
            opened.graph.series(codes, "group").where(codes < HUES).astype("Int64"),
            opened.names,
        )

    named = opened.remembered("group names", (codes.tobytes(), opened.look.label), find).copy()
    given = opened.look.group_names
    for node, name in zip(opened.graph.ids.get_indexer(list(given)), given.values(), strict=True):
        if node >= 0 and codes[node] < HUES:
            named.loc[codes[node], ["name", "by_value"]] = name, True
    return named


def coloured_groups(opened: OpenGraph, column: Column) -> pd.DataFrame:
    """Those of a column of communities, named in the graph in which they were found."""
    found_in = _whole_for(opened, column) or opened
    return named_groups(found_in, node_colours(found_in, column).codes)


def with_group_renamed(opened: OpenGraph, member: str, name: str) -> dict[str, str]:
    """The look's names, with a new one for the group on show that has this member. "" takes a name away."""
    column = opened.columns.find(look_in_use(opened).colour or "")
    groups = (_whole_for(opened, column) or opened).columns.values(column)
    others = {
        node: text for node, text in opened.look.group_names.items() if groups.get(node) != groups[member]
    }
    usual = coloured_groups(opened, column).set_index("leader")["name"].get(member)
    if name == usual:
        return opened.look.group_names
    return others | {member: name} if name else others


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


def _usual_backbone(graph: Graph) -> float:
    """The share of the edges to draw. A very large graph is shaded by its density, and needs no thinning."""
    readable = max(min(4 * graph.n, _READABLE_EDGES), 2 * graph.n, _LEAST_THINNED / 2)
    if not max(_LEAST_THINNED, 1.6 * readable) < graph.m <= _MOST_THINNED:
        return 1.0
    return max(round(readable / graph.m, 2), 0.01)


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
        backbone=_usual_backbone(opened.graph) if look.backbone is None else look.backbone,
        colour=key_in_use(look.colour, opened.file_look.colour or whole.columns.key_of("community")),
        size=key_in_use(look.size, opened.file_look.size or whole.columns.key_of("degree")),
        edge_colour=look.edge_colour if look.edge_colour in (BY_SOURCE, *columns.of_edges) else "",
    )

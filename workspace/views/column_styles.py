"""The colours and sizes that an open graph's columns give. Filtering leaves a node its own."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.communities.naming import name_groups
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.filters.record_columns import record_column
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.values import looks
from nodelens.workspace.documents.look import BY_SOURCE, Look, category_key, entries_of
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views import appearance
from nodelens.workspace.views.appearance import HUES, OTHER, Colouring
from nodelens.workspace.views.legends import Legend
from nodelens.workspace.views.style_constants import STYLE

OF_EDGES = "edges' "  # starts an edge column's name among the look's ``hues``
_COMMUNITY_NAMES = ("modularityclass", "community", "cluster")
_MOST_THINNED = 500_000  # edges
_READABLE_EDGES = 11_000  # about what a page holds before they merge into grey


def _whole_for(opened: OpenGraph, column: Column) -> OpenGraph | None:
    return None if column.follows_filters else opened.whole


def _plain_colours(opened: OpenGraph, column: Column) -> Colouring:
    """Return a column's colours in the graph that it is computed on, before any is picked or named."""
    look = opened.look
    return appearance.colouring(
        opened.columns.values(column),
        column.is_grouped,
        opened.graph.nodes,
        look.scale,
        look.ranges.get(column.name),
        entries_of(column.name, look.hues) if column.source == "file" else None,
    )


def node_colours(opened: OpenGraph, column: Column) -> Colouring:
    """Return each node's colour, with a legend that says nothing of the nodes that a filter hides."""
    if column.key in opened.caches.colourings:
        return opened.caches.colourings[column.key]
    whole = _whole_for(opened, column)
    found_in = whole or opened
    codes, legend = _plain_colours(found_in, column)
    if are_communities(column):
        by_member = _by_member(found_in, codes, opened.look.group_colours)
    else:
        by_member = {}
    legend = _with_picked(Colouring(codes, legend), column.name, opened.look, by_member).legend
    if whole:
        legend = _legend_of_part(opened, column, codes[opened.filtering.legend_nodes], legend)
    if are_communities(column):
        names = _named_groups(opened, column, codes)["name"].to_dict()
        names |= _lone_grey_group(opened, column, codes)
        entries = [(code, names.get(code, name), count) for code, name, count in legend["entries"]]
        legend = legend | {"entries": entries, "groups": True}
    else:
        legend = _with_leaders(opened, column, codes, legend)
    return Colouring(codes[opened.filtering.kept_nodes] if whole else codes, legend)


def _legend_of_part(opened: OpenGraph, column: Column, codes: Array, legend: Legend) -> Legend:
    """Return the whole graph's legend, cut down to the nodes that the filters leave."""
    assert opened.whole
    values = opened.whole.columns.values(column).iloc[opened.filtering.legend_nodes]
    if legend["kind"] == "scale":
        return appearance.scale_among(values, codes, legend, opened.look.ranges.get(column.name))
    legend = appearance.among(codes, legend).legend
    more = appearance.name_of_the_rest(pd.Index(values[codes == OTHER].unique()))
    entries = [(code, more if code == OTHER else name, count) for code, name, count in legend["entries"]]
    return legend | {"entries": entries}


def _with_leaders(opened: OpenGraph, column: Column, codes: Array, legend: Legend) -> Legend:
    """Return the legend with a leading member beside each of a file's own numbered communities."""
    entries = legend.get("entries", ())
    title = legend.get("of", column.name)
    is_numbered = entries and all(name.isdecimal() for _, name, _ in entries) and len(entries) <= HUES
    if (
        not is_numbered
        or column_names.plain(title) not in _COMMUNITY_NAMES
        or appearance.are_numbers(opened.names)
    ):
        return legend
    leaders = _named_groups(opened, column, codes)["leader"]
    names = (opened.whole or opened).names
    in_order = sorted(entries, key=lambda entry: int(entry[1]))
    return legend | {
        "entries": [
            (code, f"{name}: {names[leaders[code]]}" if code < HUES else name, count)
            for code, name, count in in_order
        ]
    }


def _by_member(opened: OpenGraph, codes: Array, given: dict[str, str]) -> dict[int, str]:
    """Return what was given for some members, by the colour code of the group that each is in now."""
    nodes = opened.graph.ids.get_indexer(list(given))
    return {
        int(codes[node]): value
        for node, value in zip(nodes, given.values(), strict=True)
        if node >= 0 and codes[node] < HUES
    }


def _with_picked(
    colouring: Colouring, name: str, look: Look, by_member: dict[int, str] | None = None
) -> Colouring:
    """Return the colouring, with the picked colours and the ``keys`` to pick them in its legend."""
    codes, legend = colouring
    keys = {code: category_key(name, text) for code, text, *_ in legend.get("entries", ())}
    picked = (by_member or {}) | {code: look.picked[key] for code, key in keys.items() if key in look.picked}
    if picked:
        colours = dict(enumerate(legend.get("colours", ()))) | picked
        legend = legend | {
            "colours": [colours.get(code) for code in range(max(colours) + 1)],
            "picked": picked,
        }
    return Colouring(codes, legend | {"keys": keys} if keys else legend)


def are_communities(column: Column) -> bool:
    return (
        column.is_grouped and column.recipe is not None and column.recipe.declaration.topic == "communities"
    )


def _named_groups(opened: OpenGraph, column: Column, codes: Array) -> pd.DataFrame:
    """Return the table of ``name_groups``, by colour code. No name comes from a node that a filter hides.

    ``codes`` are those of the graph that the column is computed on. A typed name follows its member.
    """
    whole = _whole_for(opened, column)
    found_in = whole or opened
    counts_for_name = codes < HUES
    if whole:
        is_shown = np.zeros(len(codes), bool)
        is_shown[opened.filtering.legend_nodes] = True
        counts_for_name &= is_shown

    def find() -> pd.DataFrame:
        groups = found_in.graph.series(codes, "group").where(counts_for_name).astype("Int64")
        return name_groups(found_in.graph, groups, found_in.names)

    named = opened.caches.remembered("group names", (codes.tobytes(), opened.look.label), find).copy()
    for code, name in _by_member(found_in, codes, opened.look.group_names).items():
        if code in named.index:
            named.loc[code, ["name", "by_value"]] = name, True
    return named


def _lone_grey_group(opened: OpenGraph, column: Column, codes: Array) -> dict[int, str]:
    """Return a name for the code OTHER if it stands for just one group on show, and else nothing."""
    whole = _whole_for(opened, column)
    found_in = whole or opened
    is_grey = codes == OTHER
    if whole:
        is_grey &= np.isin(np.arange(len(codes)), opened.filtering.legend_nodes)
    groups = found_in.columns.values(column).where(is_grey)
    if groups.nunique() != 1:
        return {}
    return {OTHER: name_groups(found_in.graph, groups, found_in.names)["name"].iloc[0]}


def colour_codes(opened: OpenGraph, column: Column) -> pd.Series:
    """Return each node's colour code by id, in the graph that the column is computed on."""
    found_in = _whole_for(opened, column) or opened
    return found_in.graph.series(_plain_colours(found_in, column).codes, "code")


def coloured_groups(opened: OpenGraph, column: Column) -> pd.DataFrame:
    """Return the name and the leader of each group on show that has a colour, by its code."""
    codes = _plain_colours(_whole_for(opened, column) or opened, column).codes
    return _named_groups(opened, column, codes)


def without_group_of(opened: OpenGraph, member: str, given: dict[str, str]) -> dict[str, str]:
    """Return the entries of ``given`` whose nodes aren't in this member's group, as it is coloured now."""
    column = opened.columns.find(look_in_use(opened).colour or "")
    groups = (_whole_for(opened, column) or opened).columns.values(column)
    return {node: value for node, value in given.items() if groups.get(node) != groups[member]}


def with_group_renamed(opened: OpenGraph, member: str, name: str) -> dict[str, str]:
    """Return the look's names, with a new one for the group on show that has this member.

    "" takes a name away.
    """
    column = opened.columns.find(look_in_use(opened).colour or "")
    usual = coloured_groups(opened, column).set_index("leader")["name"].get(member)
    if name == usual:
        return opened.look.group_names
    others = without_group_of(opened, member, opened.look.group_names)
    return others | {member: name} if name else others


def with_colours_by_member(look: Look, opened: OpenGraph) -> Look:
    """Return the look with each colour that was picked for a community's number tied to its leader.

    The numbers change when communities are found again. Scripts, saved looks and older files use them.
    """
    if not look.picked:
        return look
    in_use = look_in_use(opened).colour
    for column in sorted(opened.columns.listed().values(), key=lambda one: one.key != in_use):
        if not (are_communities(column) and entries_of(column.name, look.picked)):
            continue
        if not opened.columns.is_at_hand(column):
            continue
        legend = _plain_colours(_whole_for(opened, column) or opened, column).legend
        leaders = coloured_groups(opened, column)["leader"]
        picked = dict(look.picked)
        by_member = dict(look.group_colours)
        for code, number, _ in legend["entries"]:
            key = category_key(column.name, number)
            if key in picked and code in leaders:
                by_member.pop(leaders[code], None)  # the last entry wins, so it must go to the end
                by_member[leaders[code]] = picked.pop(key)
        look = replace(look, picked=picked, group_colours=by_member)
    return look


def node_sizes(opened: OpenGraph, column: Column) -> tuple[Array, Legend]:
    if column.is_grouped:
        raise InputError("Only a column of numbers can size the nodes.")
    span = opened.look.ranges.get(column.name)
    if whole := _whole_for(opened, column):
        shares, extremes = node_sizes(whole, column)
        values = whole.columns.values(column).iloc[opened.filtering.legend_nodes]
        return shares[opened.filtering.kept_nodes], appearance.ends_among(values, extremes, span)
    return appearance.sizes(opened.columns.values(column), column.key == opened.file_look.size, span)


def edge_column(opened: OpenGraph, key: str) -> Column:
    key = opened.graph.roles.column_for(key, opened.graph.record_arrays.data)
    if not (column := opened.columns.of_edges.get(key)):
        raise InputError(f"The edges have no column {quote(key)}.")
    return column


def possible_categories(whole: OpenGraph, column: Column) -> pd.Series:
    """Return every value that an edge column has, among the records or the edges that they merge into."""
    possible = [record_column(whole.graph, column.key).drop_duplicates(), whole.columns.values(column)]
    return pd.concat([one.astype(object) for one in possible])


def _by_known_category(opened: OpenGraph, column: Column, values: pd.Series) -> Colouring:
    """Return the edges' colours by category.

    A filter changes what an edge merges, so its value may change, but a category keeps its hue.
    """
    known = possible_categories(opened.whole or opened, column)
    earlier = entries_of(OF_EDGES + column.name, opened.look.hues)
    return appearance.by_known_category(values, known, earlier)


def edge_colours_from_nodes(opened: OpenGraph, look: Look, nodes: Colouring) -> Colouring | None:
    """Return the colours that edges take from their ends, or None if they take none."""
    tails = nodes.codes[opened.graph.sources]
    if look.edge_colour == BY_SOURCE:
        return Colouring(tails, nodes.legend)
    is_tinted = look.tinted and nodes.legend.get("groups") and opened.graph.m <= STYLE.MOST_VECTORS
    if look.edge_colour or not is_tinted:
        return None
    heads = nodes.codes[opened.graph.targets]
    return Colouring(np.where(tails == heads, tails, OTHER), nodes.legend)


def edge_colours(opened: OpenGraph, key: str) -> Colouring:
    column = edge_column(opened, key)
    look = opened.look
    values = opened.columns.values(column)
    if not column.is_grouped:
        return appearance.by_scale(values, look.scale, look.ranges.get(column.name))
    if column.recipe:
        colouring = appearance.by_edge_sign(values)
    elif column.key == looks.column_for(opened.graph.edge_data, "color"):
        colouring = appearance.colouring(values, True, opened.graph.edge_data)
    else:
        colouring = _by_known_category(opened, column, values)
    return _with_picked(colouring, column.name, look)


class Strands(NamedTuple):
    """A curve for each category among an edge's records."""

    edges: Array  # in order
    colouring: Colouring


def edge_strands(opened: OpenGraph, key: str) -> Strands | None:
    """Return a curve for each category among an edge's records.

    It is None unless edges are curved, few enough, and some merge records of several categories.
    """
    column = edge_column(opened, key)
    graph = opened.graph
    is_of_records = column.is_grouped and not column.recipe and column.key in graph.record_arrays.data
    is_own_colour = column.key == looks.column_for(graph.edge_data, "color")
    if (
        not (opened.look.curved and graph.repeated and is_of_records)
        or is_own_colour
        or graph.m > STYLE.MOST_STROKES
    ):
        return None
    codes, legend = _by_known_category(opened, column, record_column(graph, column.key))
    edges, codes = np.divmod(np.unique(graph.edge_of_record.astype(np.int64) * 256 + codes), 256)
    if len(edges) == len(graph.sources):
        return None
    return Strands(
        edges, _with_picked(appearance.among(codes.astype(np.uint8), legend), column.name, opened.look)
    )


def _usual_backbone(graph: Graph) -> float:
    """Return the share of the edges to draw.

    A very large graph is shaded by its density, and needs no thinning.
    """
    readable = max(min(4 * graph.n, _READABLE_EDGES), 2 * graph.n, STYLE.MOST_STROKES / 2)
    if not max(STYLE.MOST_STROKES, 1.6 * readable) < graph.m <= _MOST_THINNED:
        return 1.0
    return max(round(readable / graph.m, 2), 0.01)


def look_in_use(opened: OpenGraph) -> Look:
    """Return the look with only columns that this graph has.

    Without filters, a filtered graph's column gives way to the whole graph's.
    """
    columns = opened.columns
    whole = opened.whole or opened
    look = opened.look
    dormant = {column.key: whole.columns.key_of(column.name) for column in columns.stored}

    def key_in_use(chosen: str | None, usual: str) -> str:
        if not chosen:
            return usual if chosen is None else ""
        for key in (chosen, dormant.get(chosen, chosen)):
            with suppress(InputError):
                return columns.find(key).key
        return usual

    return replace(
        look,
        backbone=_usual_backbone(opened.graph) if look.backbone is None else look.backbone,
        colour=key_in_use(look.colour, opened.file_look.colour or whole.columns.key_of("community")),
        size=key_in_use(look.size, opened.file_look.size or whole.columns.key_of("degree")),
        shape=key_in_use(look.shape, ""),
        edge_size=look.edge_size if look.edge_size in columns.of_edges else "",
        edge_label=look.edge_label if look.edge_label in columns.of_edges else "",
        edge_colour=look.edge_colour if look.edge_colour in (BY_SOURCE, *columns.of_edges) else "",
    )


def missing_columns(opened: OpenGraph) -> list[str]:
    """Return the columns that the look names, and that this graph is drawn without."""
    look = opened.look
    in_use = look_in_use(opened)
    roles = ("colour", "size", "shape", "edge_colour", "edge_size", "edge_label")
    missing = [name for role in roles if (name := getattr(look, role)) and name != getattr(in_use, role)]
    if look.label and look.label not in opened.graph.nodes:
        missing.append(look.label)
    return list(dict.fromkeys(missing))

"""What the canvas asks about a graph, as packets."""

import json
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.filters.kinds import Dates, Time, Window
from nodelens.algorithms.graph import Graph
from nodelens.components.results.numbers import cell_texts
from nodelens.workspace.documents.columns import signature
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views import appearance, column_styles, remarks, scenery, timeline
from nodelens.workspace.views.appearance import are_numbers
from nodelens.workspace.views.column_styles import look_in_use
from nodelens.workspace.views.details import CORNERS, details_of
from nodelens.workspace.views.packets import pack
from nodelens.workspace.views.shown_look import named_on_show

_CARD_ROWS = 12


def _fingerprint(value: Hashable) -> int:
    return hash(value) % 2**32


def _edge_order(graph: Graph) -> Array:
    """Return the edges in random order, so that any stretch is a fair sample to draw while the view moves."""
    order = np.arange(len(graph.sources), dtype=np.int32)[graph.sources != graph.targets]
    np.random.default_rng(0).shuffle(order)
    return order


class LookExtras(TypedDict):
    """What the canvas is sent with the settings of the look."""

    key: str
    placement: str  # the id of the job that lays the graph out
    columns: dict[str, int]  # it changes with the stored results, so that the canvas asks for them again
    timing: list[Any]  # the timeline's step, and whether it is cumulative


def look_of(opened: OpenGraph) -> dict[str, Any]:
    """Return the look for the canvas. A saved page holds it too, so it names nothing that is hidden."""
    look = asdict(look_in_use(opened))
    for name, value in look.items():
        if isinstance(value, dict):  # the server applies these, so the canvas needs only to see them change
            look[name] = _fingerprint(json.dumps(value))
    extras: LookExtras = {
        "key": opened.key,
        "placement": opened.positions.placement().job.id,
        "columns": {column.key: _fingerprint(signature(column)) for column in opened.columns.stored},
        "timing": [opened.settings.get(name) for name in (timeline.EVERY, timeline.CUMULATIVE)],
    }
    return {**look, "always_named": named_on_show(opened), **extras}


def column_menu(opened: OpenGraph, previewed: list[str]) -> dict[str, Any]:
    """Return each column's key with whether it holds categories, and its title."""
    columns = opened.columns.listed() | opened.columns.offered()
    for key in filter(None, previewed):
        with suppress(InputError):
            columns.setdefault(key, opened.columns.find(key, previewed=True))
    return {
        "columns": [(key, column.is_grouped) for key, column in columns.items()],
        "titles": [opened.columns.title(column) for column in columns.values()],
    }


def topology(opened: OpenGraph, **overruled: Any) -> bytes:
    """Return the edges, and a header about the nodes, of which a saved page overrules some fields."""
    graph = opened.graph
    order = _edge_order(opened.graph)
    look = look_of(opened)
    header = {
        "name": graph.name,
        "directed": graph.directed,
        "names": opened.names.tolist(),
        "ids": None if opened.names.equals(graph.ids.to_series()) else graph.ids.tolist(),
        "colour": look["colour"],
        "size": look["size"],
        "look": look,
        "areNumbers": are_numbers(opened.names),
        "isMap": opened.file_look.is_map,
        "hasUnplaced": opened.file_look.unplaced > 0,
        "time": remarks.window_remark(opened),
        "filterNote": remarks.filter_remark(opened),
        "crowd": opened.node_count_for_sizing,
        "hasTimes": graph.roles.time is not None,
        # The camera fits the graph anew when this changes. Filters by time are played, and must hold still.
        "fitsTo": str(
            hash(
                repr([one for one in opened.filtering.filters if not isinstance(one, Time | Dates | Window)])
            )
        ),
        "isFiltered": opened.whole is not None,
        "hasPositions": opened.file_look.positions is not None,
    }
    weights = graph.weights[order] if graph.weighted else np.empty(0)
    ends = np.empty((len(order), 2), np.uint32)
    ends[:, 0], ends[:, 1] = graph.sources[order], graph.targets[order]
    return pack(header | overruled, ends=ends, strengths=appearance.sizes(pd.Series(weights))[0])


def colours(opened: OpenGraph, key: str, previewed: bool = False) -> bytes:
    column = opened.columns.find(key, previewed)
    codes, legend = column_styles.node_colours(opened, column)
    return pack({"legend": {**legend, "title": opened.columns.title(column)}}, codes=codes)


def sizes(opened: OpenGraph, key: str, previewed: bool = False) -> bytes:
    column = opened.columns.find(key, previewed)
    shares, extremes = column_styles.node_sizes(opened, column)
    return pack({"legend": {**extremes, "title": opened.columns.title(column)}}, shares=shares)


def edge_colours(opened: OpenGraph, key: str) -> bytes:
    """Return the packet of the edges' colours. ``strands`` has the colour codes of each edge's curves."""
    codes, legend = column_styles.edge_colours(opened, key)
    order = _edge_order(opened.graph)
    header: dict[str, Any] = {}
    if strands := column_styles.edge_strands(opened, key):
        legend = strands.colouring.legend
        by_edge = np.split(strands.colouring.codes, np.flatnonzero(np.diff(strands.edges)) + 1)
        header["strands"] = [by_edge[edge].tolist() for edge in order]
    return pack(header | {"legend": {**legend, "title": f"edges: {key}"}}, codes=codes[order])


def details(opened: OpenGraph) -> bytes:
    found = details_of(opened, look_in_use(opened))
    order = _edge_order(opened.graph)
    arrays = {"shapes": found.shapes, "widths": None if found.widths is None else found.widths[order]}
    labels = None if found.labels is None else found.labels[order].tolist()
    header = {"notes": found.notes, "labels": labels, "corners": CORNERS}
    return pack(header, **{name: one for name, one in arrays.items() if one is not None})


def activity(opened: OpenGraph) -> bytes:
    """Return the packet that says in which steps of time each edge is there.

    Edges are numbered as the canvas has those of the whole graph.
    """
    found = timeline.activity_of(opened, timeline.axis_of(opened))
    whole = (opened.whole or opened).graph
    places = np.zeros(len(whole.sources), np.uint32)
    order = _edge_order(whole)
    places[order] = np.arange(len(order))
    links = whole.sources[found.edges] != whole.targets[found.edges]
    return pack(
        {},
        edges=places[found.edges[links]],
        firsts=found.firsts[links],
        lasts=found.lasts[links],
        births=found.births.astype(np.uint16),
    )


def backbone(opened: OpenGraph) -> bytes:
    flags = scenery.drawn_edges(opened)
    if flags is None:
        return pack({})
    return pack({}, edges=np.flatnonzero(flags[_edge_order(opened.graph)]).astype(np.uint32))


def groups(opened: OpenGraph, key: str, previewed: bool = False) -> bytes:
    return pack(
        {
            "groups": [
                one._asdict() for one in scenery.groups_to_draw(opened, opened.columns.find(key, previewed))
            ]
        }
    )


def map_packet(opened: OpenGraph) -> bytes:
    found = scenery.map_of(opened)
    if found.routes is None:
        routes = {}
    else:
        routes = {"routes": found.routes[_edge_order(opened.graph)]}
    outlines = np.concatenate([np.empty((0, 2), np.float32), *found.outlines])
    header = {"corners": list(map(len, found.outlines)), "unplaced": remarks.unplaced_remark(opened)}
    return pack(header, outlines=outlines, **routes)


def card(opened: OpenGraph, node: int, first: list[str], previews: list[str]) -> dict[str, Any]:
    """Return a node's values and what the page is showing, with the columns in ``first`` on top."""
    columns = opened.columns
    own = opened.graph.nodes
    row = columns.table(slice(node, node + 1))
    if not len(row):
        raise InputError("There is no such node.")
    for key in filter(None, previews):
        with suppress(InputError):
            if columns.is_at_hand(column := columns.find(key, previewed=True)):
                row = row.assign(**{columns.title(column): columns.values(column).iloc[node : node + 1]})
    pixels = appearance.pixel_columns(row)
    image = appearance.inks(row[pixels]) if pixels else None
    row = row.drop(columns=pixels).dropna(axis=1)
    lists = [name for name, cell in row.items() if "\n" in str(cell.iloc[0])]  # Inspect has room for those
    row = row.drop(columns=lists)
    names = sorted(row.columns, key=lambda name: name not in first)[:_CARD_ROWS]
    values = [(name, cell_texts(row[name], name in own and row[name].dtype.kind != "O")[0]) for name in names]
    return {"values": values, "image": image, "results": [name for name in names if name not in own]}


def hidden_nodes(opened: OpenGraph, text: str) -> list[str]:
    """Return the first few names that hold ``text``, among the nodes that the filters hide."""
    if not opened.whole:
        return []
    names = opened.whole.names.drop(opened.graph.ids)
    holds = [texts.str.contains(text, case=False, regex=False) for texts in (names, names.index)]
    return names[holds[0] | holds[1]][:3].tolist()

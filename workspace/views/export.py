"""An open graph as a file, with its computed columns and the look that it has on screen."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.measures import PIXELS_A_UNIT
from nodelens.algorithms.runtime import progress
from nodelens.formats.listing import merged
from nodelens.formats.storage.drafts import Content
from nodelens.formats.values import looks
from nodelens.formats.writing import one_file_of, with_columns, writer_for
from nodelens.workspace.documents.look import BY_SOURCE
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.appearance import Colouring
from nodelens.workspace.views.column_styles import (
    edge_colours,
    edge_colours_from_nodes,
    look_in_use,
    node_colours,
    node_sizes,
)
from nodelens.workspace.views.palettes import colours_by_code

_SMALLEST, _LARGEST = 8, 36  # a node's size, in the units of its position


class View(NamedTuple):
    colour: str  # a column, or "" for none
    size: str
    palette: dict[str, str]


def _positions(opened: OpenGraph, y_up: bool) -> dict[str, object]:
    placement = opened.positions.placement()
    look = opened.file_look
    while not placement.job.wait(0.1):
        progress.report()
    positions = placement.positions()
    if positions is None:
        return {}
    if look.axes == ("x", "y") and np.array_equal(positions, look.positions):  # type: ignore[arg-type]
        return {}
    x, y = np.round(PIXELS_A_UNIT * positions.astype(np.float64), 3).T
    return {"x": x, "y": -y if y_up else y}


def _as_hex(colouring: Colouring, view: View) -> list[str | None]:
    table = colours_by_code(colouring.legend, view.palette)
    return [table[code] for code in colouring.codes.tolist()]


def _node_colouring(opened: OpenGraph, view: View) -> Colouring:
    if not view.colour:
        return Colouring(np.zeros(opened.graph.n, np.uint8), {"kind": "none"})
    return wait_for_jobs(lambda: node_colours(opened, opened.columns.find(view.colour)))


def _edge_colouring(opened: OpenGraph, view: View) -> Colouring | None:
    """Return the colours that the edges have on screen, or None if they are grey or the file's own."""
    look = look_in_use(opened)
    if look.edge_colour in ("", BY_SOURCE):
        return edge_colours_from_nodes(opened, look, _node_colouring(opened, view))
    if look.edge_colour == looks.column_for(opened.graph.record_arrays.data, "color"):
        return None
    return wait_for_jobs(lambda: edge_colours(opened, look.edge_colour))


def _with_edge_colours(graph: Graph, opened: OpenGraph, view: View) -> Graph:
    """Return ``graph``, which has the edges of ``opened``, with each record in the colour of its edge."""
    colouring = _edge_colouring(opened, view)
    if colouring is None:
        return graph
    colours = np.array(_as_hex(colouring, view), object)
    records = graph.record_arrays
    data = records.data.rename(columns={"color": "original color"})
    data = data.assign(color=pd.array(colours[graph.edge_of_record], "str"))
    return graph.with_records(graph.nodes, records._replace(data=data))


def _drawn(opened: OpenGraph, view: View, y_up: bool) -> pd.DataFrame:
    """Return the nodes' positions, colours and sizes as columns.

    What the file already has, and the view shows as it is, stays as it is.
    """
    columns = _positions(opened, y_up)
    if view.colour and view.colour != looks.column_for(opened.graph.nodes, "color"):
        columns["color"] = _as_hex(_node_colouring(opened, view), view)
    if view.size and view.size != opened.file_look.size:
        shares = wait_for_jobs(lambda: node_sizes(opened, opened.columns.find(view.size)))[0].astype(
            np.float64
        )
        columns["size"] = np.round(_SMALLEST + (_LARGEST - _SMALLEST) * shares, 2)
    return pd.DataFrame(columns, opened.graph.ids)


def exported(
    opened: OpenGraph, suffix: str, view: View | None, as_edges: bool = False
) -> tuple[str, Content]:
    """Return the file's name and its content.

    It lists the records, or with ``as_edges`` what they merge into.
    """
    name = opened.file_stem + suffix
    y_up = writer_for(name).y_up
    drawn = _drawn(opened, view, y_up) if view else None
    wait_for_jobs(opened.columns.refresh)
    nodes = opened.columns.table()
    for column in nodes.select_dtypes("category"):
        nodes[column] = nodes[column].astype(object).convert_dtypes()
    graph = (merged(opened.graph) if as_edges else opened.graph).with_nodes(nodes)
    graph = _with_edge_colours(graph, opened, view) if view else graph
    graph = looks.turned(graph.with_y_up(opened.y_up), y_up)
    return one_file_of(graph if drawn is None else with_columns(graph, drawn), name)

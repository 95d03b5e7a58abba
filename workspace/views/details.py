"""The nodes' shapes and the edges' widths and labels, for the canvas and for ``nodelens.draw``."""

from typing import NamedTuple

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.times.dates import date_texts
from nodelens.workspace.documents.look import HUES, SHAPES, Look, entries_of
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views import appearance
from nodelens.workspace.views.column_styles import edge_column, node_colours

CORNERS = ((0, 0), (4, 0.5), (3, 0), (4, 0), (3, 0.5), (6, 0))  # of each, and its turn in steps between them
_MOST_LABELLED = 100_000  # edges
_LONGEST_LABEL = 28


class Details(NamedTuple):
    shapes: Array | None  # for each node, its place in SHAPES
    widths: Array | None  # for each edge, from 0 to 1
    labels: Array | None  # for each edge
    notes: list[str]  # for the legend


def _names_in_colour_legend(opened: OpenGraph, column: Column) -> dict[str, str]:
    """Return the names of the numbered groups, by their numbers."""
    legend = node_colours(opened, column).legend
    keys = legend.get("keys", {})
    names = {keys[code]: name for code, name, _ in legend["entries"] if code in keys and code < HUES}
    return {number: name for number, name in entries_of(column.name, names).items() if name != number}


def _shapes(opened: OpenGraph, key: str) -> tuple[Array, str]:
    """Return each node's shape, and the legend's note.

    The commonest categories get a shape each, and the rest share the last. A filter changes none.
    """
    column = opened.columns.find(key)
    if not column.is_grouped:
        raise InputError(f"Only categories can have shapes, and {quote(column.name)} holds numbers.")
    found_in = opened if column.follows_filters else opened.whole or opened
    if column.source == "file":
        earlier = entries_of(column.name, opened.look.shapes)
    else:
        earlier = None
    values = found_in.columns.values(column)
    shapes, titles = appearance.by_shape(values, earlier)
    in_legend = shapes
    if found_in is not opened:
        in_legend = shapes[opened.filtering.legend_nodes]
        shapes = shapes[opened.filtering.kept_nodes]
    names = _names_in_colour_legend(opened, column)
    listed = [f"{SHAPES[shape]} {names.get(titles[shape], titles[shape])}" for shape in np.unique(in_legend)]
    return shapes, f"{opened.columns.title(column)}: {' · '.join(listed) if names else ', '.join(listed)}"


def _labels(opened: OpenGraph, key: str) -> Array:
    values = opened.columns.values(edge_column(opened, key))
    if values.dtype.kind == "M":
        return np.where(values.isna(), "", np.asarray(date_texts(values), object))
    if values.dtype.kind == "f":
        texts = values.map("{:.6g}".format)
    else:
        texts = values.astype(str)
    texts = texts.where(values.notna(), "").astype(str)
    shortened = texts.str[: _LONGEST_LABEL - 1] + "…"
    return texts.where(texts.str.len() <= _LONGEST_LABEL, shortened).to_numpy(object)


def details_of(opened: OpenGraph, look: Look) -> Details:
    """Return the shapes, the edges' widths and their labels. ``look`` names columns that the graph has."""
    shapes = None
    widths = None
    labels = None
    notes = []
    if look.shape:
        shapes, note = _shapes(opened, look.shape)
        notes.append(note)
    if look.edge_size:
        column = edge_column(opened, look.edge_size)
        if column.is_grouped:
            raise InputError("Only a column of numbers can set the edges' widths.")
        widths, extremes = appearance.sizes(opened.columns.values(column), True, look.ranges.get(column.name))
        notes.append(appearance.size_note("width", column.name, extremes))
    if look.edge_label and opened.graph.m <= _MOST_LABELLED:
        labels = _labels(opened, look.edge_label)
    return Details(shapes, widths, labels, notes)

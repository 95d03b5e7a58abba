"""A look as a script gives it: with the names of columns and measures, or with values."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from nodelens.algorithms.attributes.kinds import is_categorical
from nodelens.algorithms.core.given_labels import labels_by_id
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.declarations.columns import Column, Kind, result_key
from nodelens.algorithms.errors import InputError, quote
from nodelens.workspace.documents.document import Document
from nodelens.workspace.views.column_styles import missing_columns


def restyle_by_names(document: Document, settings: Mapping[str, Any]) -> None:
    """Change the look, given columns by their names.

    The dashboard does without a column that has gone, but a script is told.
    """
    opened = document.shown
    settings = dict(settings)
    gone = missing_columns(opened)
    for role in ("colour", "size", "shape"):
        if settings.get(role):
            settings[role] = opened.columns.find(settings[role]).key
    for role in ("edge_colour", "edge_size", "edge_label"):
        if settings.get(role):
            settings[role] = opened.graph.roles.column_for(settings[role], opened.graph.edge_data)
    is_changed = document.restyle(settings)
    if missing := [name for name in missing_columns(opened) if name not in gone]:
        if is_changed:
            document.undo()
        raise InputError(f"There is no column {quote(missing[0])}.")


def values_by_id(document: Document, given: Any) -> pd.Series:
    """Return a Series by id, from a Series, a dict by id, or a value for each node in turn."""
    graph = document.whole.graph
    values = by_id(labels_by_id(graph, given), graph.ids)
    if graph.n and not values.count():
        raise InputError("None of these values is for a node of the graph.")
    return values


def stored_values(document: Document, role: str, given: Any) -> str:
    """Store the values as a column, and return its key."""
    values = values_by_id(document, given)
    name = str(role if values.name is None else values.name)
    is_grouped = is_categorical(values, document.whole.graph) and (
        role != "size" or values.dtype.kind not in "iuf"
    )
    kind: Kind = "category" if is_grouped else "time" if values.dtype.kind == "M" else "number"
    key = result_key(name, False, document.whole.graph.nodes.columns)
    document.store("add a column", [Column(key, name, kind, "nodes", "measure", values=values)])
    return key

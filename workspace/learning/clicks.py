"""Labels that the user has clicked onto nodes. They are columns of the document, so they are saved."""

from typing import Any

import pandas as pd

from nodelens.algorithms.declarations.columns import Column, result_key
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph


def _name(labels: str) -> str:
    return f"clicked {labels}"


def _stored(opened: OpenGraph, labels: str) -> Column | None:
    found = (one for one in opened.columns.stored if one.source == "clicks" and one.name == _name(labels))
    return next(found, None)


def _all_clicks(opened: OpenGraph, labels: str) -> dict[str, Any]:
    column = _stored(opened, labels)
    if column is None or column.values is None:
        return {}
    return {node: None if pd.isna(label) else label for node, label in column.values.items()}


def clicked_labels(opened: OpenGraph, labels: str) -> dict[str, Any]:
    """Return the clicked labels by id, for the nodes on show.

    None takes a node's label away. ``labels`` says what they are for.
    """
    return {node: label for node, label in _all_clicks(opened, labels).items() if node in opened.graph.ids}


def hidden_clicks(opened: OpenGraph, labels: str) -> int:
    """Return how many clicked labels are on nodes that the filters hide."""
    ids = (opened.whole or opened).graph.ids
    return sum(node in ids and node not in opened.graph.ids for node in _all_clicks(opened, labels))


def click_label(document: Document, labels: str, node: str, label: str | float | None) -> bool:
    clicks = _all_clicks(document.shown, labels) | {node: label}
    name = _name(labels)
    is_numeric = not any(isinstance(one, str) for one in clicks.values())
    values = pd.Series(clicks, dtype=float if is_numeric else "str").rename_axis("id")
    key = result_key(name, False, document.whole.graph.nodes.columns)
    column = Column(key, name, "number" if is_numeric else "category", source="clicks", values=values)
    return document.store("take a label away" if label is None else "label a node", [column])


def forget_clicks(document: Document, labels: str) -> bool:
    column = _stored(document.shown, labels)
    return column is not None and document.remove_columns("forget the clicked labels", [column.key])

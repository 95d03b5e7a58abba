"""Giving a column another meaning or name, or deleting it. The look and the filters follow a new name."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from nodelens.algorithms.columns import result_key
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.filters.kinds import (
    Filter,
    OfEdgeColumn,
    OfNodeColumn,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.rules import MEANINGS, Meaning
from nodelens.algorithms.records import Roles
from nodelens.algorithms.tables import column_of
from nodelens.formats.meanings import OF_A_WEIGHT, treat_as
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.history import State
from nodelens.workspace.documents.look import category_key, entries_of

_NODE_LOOKS = ("colour", "size", "label", "shape")
_EDGE_LOOKS = ("edge_colour", "edge_size", "edge_label")


class OwnColumn(NamedTuple):
    """One of the graph's own columns, and not a computed one."""

    name: str
    of_edges: bool

    @property
    def is_the_weight(self) -> bool:
        return self.of_edges and self.name == "weight"

    def values(self, graph: Graph) -> pd.Series:
        return column_of(graph.record_arrays.data if self.of_edges else graph.nodes, self.name)

    def meaning(self, graph: Graph) -> Meaning | None:
        """Return None if the graph has no such column, as one without weights has no "weight"."""
        return (graph.record_meanings if self.of_edges else graph.node_meanings).get(self.name)

    def possible_meanings(self) -> list[Meaning]:
        if self.is_the_weight:
            return list(OF_A_WEIGHT)
        return [meaning for meaning in MEANINGS if self.of_edges or meaning not in ("length", "sign")]


def _roles_with(roles: Roles, old: str, new: str | None) -> Roles:
    changed: dict[str, Any] = {
        role: new for role in ("time", "end", "kind", "row") if getattr(roles, role) == old
    }
    roles = replace(roles, **changed)
    return roles if roles.time else replace(roles, end=None)


def _renamed(graph: Graph, column: OwnColumn, name: str) -> Graph:
    taken = [*graph.edge_data, "source", "target", "weight"] if column.of_edges else [*graph.nodes, "id"]
    if not name or name in taken:
        raise InputError("The column needs a name that no other has.")
    meaning = {name: column.meaning(graph) or "category"}
    records = graph.record_arrays
    if not column.of_edges:
        return graph.with_nodes(graph.nodes.rename(columns={column.name: name})).with_meanings(meaning, {})
    records = records._replace(data=records.data.rename(columns={column.name: name}))
    roles = _roles_with(graph.roles, column.name, name)
    return graph.with_records(graph.nodes, records, roles=roles).with_meanings({}, meaning)


def _following(state: State, column: OwnColumn, name: str) -> State:
    """Return the state in which all that used the column uses its new name."""

    def followed(step: Filter) -> Filter:
        if isinstance(step, OfNodeColumn | OfEdgeColumn) and step.column == column.name:
            return replace(step, column=name) if isinstance(step, OfEdgeColumn) == column.of_edges else step
        return step

    look = state.look
    roles = _EDGE_LOOKS if column.of_edges else _NODE_LOOKS
    changes: dict[str, Any] = {role: name for role in roles if getattr(look, role) == column.name}
    for setting in ("picked", "hues", "shapes"):
        old = getattr(look, setting)
        changes[setting] = old | {
            category_key(name, key): one for key, one in entries_of(column.name, old).items()
        }
    if column.name in look.ranges:
        changes["ranges"] = look.ranges | {name: look.ranges[column.name]}
    filters = tuple(map(followed, state.filters))
    return replace(state, look=replace(look, **changes), filters=filters)


def change_column(document: Document, column: OwnColumn, meaning: str, name: str) -> None:
    """Give the column this meaning and this name, in one step that can be undone."""
    graph, name = document.whole.graph, name.strip()
    column.values(graph)  # another tab may have deleted it
    is_renamed = name != column.name and not column.is_the_weight
    is_treated = meaning != column.meaning(graph)

    def change(graph: Graph) -> Graph:
        graph = treat_as(graph, column.name, meaning, column.of_edges) if is_treated else graph
        return _renamed(graph, column, name) if is_renamed else graph

    def follow(state: State) -> State:
        edited = state.whole.graph
        if edited.signed and not graph.signed:
            state = replace(
                state, look=replace(state.look, edge_colour=result_key("sign", False, edited.edge_data))
            )
        return _following(state, column, name) if is_renamed else state

    if is_renamed:
        document.edit(f"rename {quote(column.name)}", change, then=follow)
    elif is_treated:
        document.edit(f"treat {quote(column.name)} as {meaning}", change, then=follow)


def _without(graph: Graph, column: OwnColumn) -> Graph:
    column.values(graph)
    if not column.of_edges:
        return graph.with_nodes(graph.nodes.drop(columns=column.name))
    records = graph.record_arrays
    records = records._replace(data=records.data.drop(columns=column.name))
    roles = _roles_with(graph.roles, column.name, None)
    if column.is_the_weight:
        return graph.rebuilt(graph.nodes, records, [], replace(roles, weight=None))
    return graph.with_records(graph.nodes, records, roles=roles)


def delete_column(document: Document, column: OwnColumn) -> None:
    document.edit(f"delete {quote(column.name)}", lambda graph: _without(graph, column))

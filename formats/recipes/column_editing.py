"""Renaming and deleting a graph's own columns."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from nodelens.algorithms.core.records import Roles
from nodelens.algorithms.core.tables import column_of
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.rules import MEANINGS, Meaning
from nodelens.formats.values.meanings import OF_A_WEIGHT


class OwnColumn(NamedTuple):
    """One of the graph's own columns, and not a computed one."""

    name: str
    of_edges: bool

    @property
    def is_the_weight(self) -> bool:
        return self.of_edges and self.name == "weight"

    def values(self, graph: Graph) -> pd.Series:
        table = graph.record_arrays.data if self.of_edges else graph.nodes
        return column_of(table, self.name)

    def meaning(self, graph: Graph) -> Meaning | None:
        """Return None if the graph has no such column, as one without weights has no "weight"."""
        meanings = graph.record_meanings if self.of_edges else graph.node_meanings
        return meanings.get(self.name)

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


def rename_column(graph: Graph, column: str, name: str, of_edges: bool = False) -> Graph:
    """Return the graph in which a column has another name."""
    own = OwnColumn(column, of_edges)
    own.values(graph)
    taken = [*graph.edge_data, "source", "target", "weight"] if of_edges else [*graph.nodes, "id"]
    if not name or name in taken:
        raise InputError("The column needs a name that no other has.")
    meaning = {name: own.meaning(graph) or "category"}
    if not of_edges:
        return graph.with_nodes(graph.nodes.rename(columns={column: name})).with_meanings(meaning, {})
    records = graph.record_arrays
    records = records._replace(data=records.data.rename(columns={column: name}))
    roles = _roles_with(graph.roles, column, name)
    return graph.with_records(graph.nodes, records, roles=roles).with_meanings({}, meaning)


def delete_column(graph: Graph, column: str, of_edges: bool = False) -> Graph:
    """Return the graph without one of its columns."""
    own = OwnColumn(column, of_edges)
    own.values(graph)
    if not of_edges:
        return graph.with_nodes(graph.nodes.drop(columns=column))
    records = graph.record_arrays
    records = records._replace(data=records.data.drop(columns=column))
    roles = _roles_with(graph.roles, column, None)
    if own.is_the_weight:
        return graph.rebuilt(graph.nodes, records, [], replace(roles, weight=None))
    return graph.with_records(graph.nodes, records, roles=roles)

"""Collects nodes and edges one at a time, for the formats that list them so."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.merging import Edges
from nodelens.formats.column_names import find
from nodelens.formats.direction import resolve_mixed
from nodelens.formats.source import Source
from nodelens.formats.values import compact

_TYPES = {"integer": "Int64", "boolean": "boolean", "floating": "float64", "mixed-integer-float": "float64"}


class _Columns:
    """Sparse columns: each keeps only the rows that have a value."""

    def __init__(self) -> None:
        self.values: dict[str, dict[int, Any]] = {}

    def set(self, row: int, attributes: Mapping[str, Any]) -> None:
        for name, value in attributes.items():
            if value is not None:
                self.values.setdefault(str(name), {})[row] = value
        limits.check("columns", len(self.values), limits.COLUMNS)

    def table(self, length: int) -> pd.DataFrame:
        columns = {}
        for name, values in self.values.items():
            column = pd.Series(list(values.values()), list(values), object)
            try:
                column = column.astype(_TYPES[pd.api.types.infer_dtype(column)])
            except (KeyError, OverflowError, TypeError):  # text, mixed values, or integers beyond 64 bits
                column = column.map(str).astype(str)
            columns[name] = compact(column.reindex(range(length)))
        return pd.DataFrame(columns, index=range(length))


class Records:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._positions: dict[str, int] = {}
        self._declared: set[str] = set()
        self._ends: list[int] = []
        self._arcs: list[bool | None] = []
        self._lines: list[int | None] = []
        self._nodes, self._edges = _Columns(), _Columns()

    def _position(self, node: str) -> int:
        return self._positions.setdefault(node, len(self._positions))

    def add_node(self, node: str | None, attributes: Mapping[str, Any], line: int | None = None) -> None:
        if node is None:
            raise InputError("A node has no id.", line)
        if node in self._declared:
            raise InputError(f"Two nodes have the id {quote(node)}.", line)
        self._declared.add(node)
        self._nodes.set(self._position(node), attributes)

    def add_edge(
        self,
        source: str | None,
        target: str | None,
        attributes: Mapping[str, Any],
        directed: bool | None = None,
        line: int | None = None,
    ) -> None:
        """``directed`` is None where the edge follows the graph's default."""
        if source is None or target is None:
            raise InputError("An edge lacks its source or its target.", line)
        self._edges.set(len(self._arcs), attributes)
        self._ends += (self._position(source), self._position(target))
        self._arcs.append(directed)
        self._lines.append(line)

    def _pick_weight(self) -> None:
        columns, chosen = self._edges.values, self._source.options.weight
        if chosen is None:
            index = find(list(columns), ("weight", "value"))
            chosen = "" if index is None else list(columns)[index]
            if chosen.lower() == "value":
                numeric = all(isinstance(value, int | float) for value in columns[chosen].values())
                self._source.notes += [f"Took {quote(chosen)} as the weight."] * numeric
                chosen = chosen if numeric else ""
        elif chosen and chosen not in columns:
            raise InputError(f"The edges have no attribute {quote(chosen)} for the weight.")
        if chosen != "weight" and "weight" in columns:
            columns["original weight"] = columns.pop("weight")
        if chosen:
            columns["weight"] = {row: self._weight(value, row) for row, value in columns.pop(chosen).items()}

    def _weight(self, value: Any, row: int) -> float:
        try:
            if math.isfinite(weight := float(value)):
                return weight
        except (TypeError, ValueError, OverflowError):
            pass
        raise InputError(f"The weight {quote(value)} is not a number.", self._lines[row])

    def graph(self, directed: bool, id_column: str | None = None) -> Graph:
        """``id_column`` replaces the ids, if every node has a value of its own in it."""
        undeclared = [node for node in self._positions if node not in self._declared]
        if self._declared and undeclared:
            self._source.notes.append(
                f"Added {counted(len(undeclared), 'node')} that only edges mention, "
                f"such as {quote(undeclared[0])}."
            )
        self._pick_weight()
        nodes = self._nodes.table(len(self._positions)).set_axis(pd.Index(list(self._positions), dtype=str))
        if id_column in nodes and nodes[id_column].is_unique and not nodes[id_column].hasnans:
            nodes = nodes.set_index(id_column)
        ends = np.array(self._ends, np.int32)
        edges = Edges(ends[::2], ends[1::2], self._edges.table(len(self._arcs)))
        if self._arcs:
            is_arc = np.array([directed if arc is None else arc for arc in self._arcs])
            edges, directed = resolve_mixed(edges, is_arc, self._source)
        return self._source.graph(nodes, *edges, directed)

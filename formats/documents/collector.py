"""Collects nodes and edges one at a time, for the formats that list them so."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms import column_names, limits, progress
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.records import Records, Roles
from nodelens.formats.documents import words
from nodelens.formats.options import ReadReport
from nodelens.formats.roles.choosing import choose_columns, reserve_asked
from nodelens.formats.roles.direction import resolve_mixed
from nodelens.formats.roles.evidence import Evidence
from nodelens.formats.source import Source
from nodelens.formats.spans import holds_spans
from nodelens.formats.tables.typed_rows import plainly_typed
from nodelens.formats.tables.values import typed_cells, with_dates
from nodelens.formats.timing import Timed, repeats_after_splitting, with_times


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
        limits.check("cells (rows × columns)", length * len(self.values), limits.TABLE_CELLS)
        columns = {}
        for name, values in self.values.items():
            column = pd.Series(list(values.values()), list(values), object).reindex(range(length))
            columns[name] = plainly_typed(column)
        return pd.DataFrame(columns, index=range(length))


class Collector:
    """With ``untyped``, all values come as text, and a column's type is told from how they look."""

    def __init__(self, source: Source, untyped: bool = False) -> None:
        self._source, self._untyped = source, untyped
        self._positions: dict[str, int] = {}
        self._declared: set[str] = set()
        self._ends: list[int] = []
        self._arcs: list[bool | None] = []
        self._lines: list[int | None] = []
        self._nodes, self._edges = _Columns(), _Columns()
        self.further_spells = 0  # of the edges that were added, those that only continue another in time
        self.has_spells = False  # whether the format itself says that the columns start and end are times

    @property
    def keeps_arcs(self) -> bool:
        """False if the user asks for an undirected graph, in which two opposite arcs would add up."""
        return self._source.options.directed is not False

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
        if len(self._arcs) % 10_000 == 0:
            limits.check("edges", len(self._arcs), limits.EDGES)
            progress.report()
        self._edges.set(len(self._arcs), attributes)
        self._ends += (self._position(source), self._position(target))
        self._arcs.append(directed)
        self._lines.append(line)

    def _pick_weight(self) -> None:
        columns, chosen = self._edges.values, self._source.options.weight
        names = list(columns)
        self._source.report.record("weight", None, ["", *names])
        if chosen is None:
            index = column_names.find(names, ("weight", "value"))
            chosen = "" if index is None else names[index]
            if column_names.plain(chosen) == "value":
                numeric = all(words.is_number(str(value)) for value in columns[chosen].values())
                self._source.notes += [f"Took {quote(chosen)} as the weight."] * numeric
                chosen = chosen if numeric else ""
        elif chosen:
            chosen = names[column_names.choose(names, chosen, "edge attribute")]
        self._source.report.record("weight", chosen)
        if chosen != "weight" and "weight" in columns:
            columns["original weight"] = columns.pop("weight")
        if chosen:
            columns["weight"] = {row: self._weight(value, row) for row, value in columns.pop(chosen).items()}
            if missing := len(self._arcs) - len(columns["weight"]):
                self._source.notes.append(f"Gave the weight 1 to {counted(missing, 'edge')} without one.")

    def _weight(self, value: Any, row: int) -> float:
        try:
            if math.isfinite(weight := float(value)):
                return weight
        except (TypeError, ValueError, OverflowError):
            pass
        raise InputError(f"The weight {quote(value)} is not a number.", self._lines[row])

    def _table(self, columns: _Columns, length: int) -> pd.DataFrame:
        table = columns.table(length)
        for name in table.columns if self._untyped else ():
            if table[name].dtype == "str":
                cells = pa.array(table[name].fillna("").tolist(), pa.string())
                table[name] = typed_cells(
                    cells,
                    np.zeros(length, int),
                    name,
                    replace(self._source, notes=[], report=ReadReport()),
                    "",
                )
        return table

    def _dated(self, table: pd.DataFrame, skipped: Collection[str] = ()) -> pd.DataFrame:
        dated = {
            name: with_dates(column, name, self._source, lambda _: None)
            for name, column in table.items()
            if name not in skipped
        }
        return table.assign(**dated)

    def _with_roles(self, records: Records) -> Timed:
        source, data = self._source, records.data
        if self.has_spells:
            data = data.assign(**{side: np.nan for side in ("start", "end") if side not in data})
            if data["start"].equals(data["end"]) and not data["end"].hasnans:
                data = data.drop(columns="end")
        evidence = Evidence.of_table(data.drop(columns="weight", errors="ignore"))
        reserve_asked(evidence, ("time", "end", "kind"), source)
        if self.has_spells and source.options.time is None:
            evidence.taken["time"] = evidence.asked_for("start")
        choose_columns(evidence, ("time", "end", "kind"), source)
        roles = Roles(**{role: column.name for role, column in evidence.taken.items()})
        lists_spans = "time" in evidence.taken and holds_spans(evidence.taken["time"].filled)
        records = records._replace(data=self._dated(data, roles.columns().values()))
        return with_times(records, roles, lists_spans, source, self._lines.__getitem__)

    def graph(self, directed: bool, id_column: str | None = None) -> Graph:
        """``id_column`` replaces the ids, if every node has a value of its own in it."""
        undeclared = [node for node in self._positions if node not in self._declared]
        if self._declared and undeclared:
            self._source.notes.append(
                f"Added {counted(len(undeclared), 'node')} that only edges mention, such as "
                f"{quote(undeclared[0])}."
            )
        self._pick_weight()
        nodes = self._table(self._nodes, len(self._positions)).set_axis(
            pd.Index(list(self._positions), dtype=str)
        )
        if id_column in nodes and nodes[id_column].is_unique and not nodes[id_column].hasnans:
            only_ids = "label" in nodes and nodes["label"].equals(nodes[id_column])
            nodes = nodes.set_index(id_column).drop(columns=["label"] * only_ids)
        ends = np.array(self._ends, np.int32)
        records, roles, rows = self._with_roles(
            Records(ends[::2], ends[1::2], self._table(self._edges, len(self._arcs)))
        )
        is_split = self.further_spells or rows is not None
        if self._arcs:
            is_arc = np.array([directed if arc is None else arc for arc in self._arcs])
            records, directed = resolve_mixed(records, is_arc if rows is None else is_arc[rows], self._source)
        edges_in_file = len(self._arcs) - self.further_spells
        repeats = repeats_after_splitting(records, edges_in_file, directed) if is_split else "sum"
        return self._source.graph(self._dated(nodes), *records, directed, roles, repeats)

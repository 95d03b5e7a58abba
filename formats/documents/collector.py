"""Collects nodes and edges one at a time, for the formats that list them so."""

import math
from array import array
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records, Roles
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.ratings import weight_for_a_gap
from nodelens.algorithms.runtime import progress
from nodelens.formats.documents import words
from nodelens.formats.options import ReadReport
from nodelens.formats.roles.choosing import choose_columns, reserve_asked
from nodelens.formats.roles.direction import resolve_mixed
from nodelens.formats.roles.evidence import Evidence
from nodelens.formats.source import Source
from nodelens.formats.tables.typed_rows import plainly_typed
from nodelens.formats.tables.values import typed_cells, with_dates
from nodelens.formats.values.spans import holds_spans
from nodelens.formats.values.timing import Timed, repeats_after_splitting, with_times


class _Columns:
    """Sparse columns: each keeps only the rows that have a value."""

    def __init__(self) -> None:
        self._columns: dict[str, tuple[array[int], list[object]]] = {}  # the rows, and their values

    def add_row(self, row: int, attributes: Mapping[str, object]) -> None:
        columns = self._columns
        for name, value in attributes.items():
            if value is None:
                continue
            try:
                rows, values = columns[name]
            except KeyError:
                rows, values = columns[name] = array("i"), []
            rows.append(row)
            values.append(value)
        if len(columns) > limits.COLUMNS:
            limits.check("columns", len(columns), limits.COLUMNS)

    def extend(self, name: str, new_rows: range, new_values: list[object]) -> None:
        rows, values = self._columns.setdefault(name, (array("i"), []))
        rows.extend(new_rows)
        values.extend(new_values)
        limits.check("columns", len(self._columns), limits.COLUMNS)

    def by_name(self) -> dict[str, pd.Series]:
        return {
            name: pd.Series(values, np.array(rows, np.int64), object)
            for name, (rows, values) in self._columns.items()
        }


def _as_table(columns: Mapping[str, pd.Series], length: int) -> pd.DataFrame:
    limits.check("cells (rows × columns)", length * len(columns), limits.TABLE_CELLS)
    whole = {name: plainly_typed(column.reindex(range(length))) for name, column in columns.items()}
    return pd.DataFrame(whole, index=range(length))


def _holds_only_numbers(column: pd.Series) -> bool:
    return all(map(words.is_number, set(map(str, column))))


class Collector:
    """With ``untyped``, all values come as text, and a column's type is told from how they look."""

    def __init__(self, source: Source, untyped: bool = False) -> None:
        self._source = source
        self._untyped = untyped
        self._positions: dict[str, int] = {}
        self._declared: set[str] = set()
        self._ends: list[int] = []  # each edge's source and then its target, by position
        self._lines = array("q")  # line 0 is an unknown one
        self._arcs: list[bool | None] = []  # None where an edge follows the graph's default
        self._nodes = _Columns()
        self._edges = _Columns()
        self.further_spells = 0  # of the edges that were added, those that only continue another in time
        self.has_spells = False  # whether the format itself says that the columns start and end are times

    @property
    def keeps_arcs(self) -> bool:
        """Return False if the user asks for an undirected graph, in which two opposite arcs would add up."""
        return self._source.options.directed is not False

    def add_node(self, node: str | None, attributes: Mapping[str, object], line: int | None = None) -> None:
        if node is None:
            raise InputError("A node has no id.", line)
        if node in self._declared:
            raise InputError(f"Two nodes have the id {quote(node)}.", line)
        self._declared.add(node)
        row = self._positions.setdefault(node, len(self._positions))
        if attributes:
            self._nodes.add_row(row, attributes)

    def add_edge(
        self,
        source: str | None,
        target: str | None,
        attributes: Mapping[str, object],
        directed: bool | None = None,
        line: int | None = None,
    ) -> None:
        """Add an edge, and any of its ends that is new.

        ``directed`` is None where the edge follows the graph's default.
        """
        if source is None or target is None:
            raise InputError("An edge lacks its source or its target.", line)
        row = len(self._arcs)
        if row % 10_000 == 0:
            limits.check("edges", row, limits.EDGES)
            progress.report()
        if attributes:
            self._edges.add_row(row, attributes)
        positions = self._positions
        self._ends.append(positions.setdefault(source, len(positions)))
        self._ends.append(positions.setdefault(target, len(positions)))
        self._arcs.append(directed)
        self._lines.append(line or 0)

    def add_edges(
        self, ends: Array, columns: Mapping[str, list[object]], directed: bool | None, lines: list[int]
    ) -> None:
        """Add many edges at once. A row of ``ends`` has two places among the nodes that were added."""
        rows = range(len(self._arcs), len(self._arcs) + len(ends))
        limits.check("edges", rows.stop, limits.EDGES)
        progress.report()
        for name, values in columns.items():
            self._edges.extend(name, rows, values)
        self._ends += ends.ravel().tolist()
        self._arcs += [directed] * len(ends)
        self._lines.extend(lines)

    def add_table_of_edges(self, ends: list[str | None], columns: Mapping[str, list[object]]) -> None:
        """Add edges that follow the graph's default. ``ends`` has each one's source and then its target."""
        codes, nodes = pd.factorize(np.array(ends, object))
        if (codes < 0).any():
            raise InputError("An edge lacks its source or its target.")
        places = np.array([self._positions.setdefault(node, len(self._positions)) for node in nodes])
        self.add_edges(places[codes].reshape(-1, 2), columns, None, [0] * (len(ends) // 2))

    def _line_of(self, row: int) -> int | None:
        return self._lines[row] or None

    def _with_weight(self) -> dict[str, pd.Series]:
        """Return the edges' columns, with the one that holds the weights as numbers, and named "weight"."""
        columns = self._edges.by_name()
        chosen = self._source.options.weight
        names = list(columns)
        self._source.report.record("weight", None, ["", *names])
        if chosen is None:
            index = column_names.find(names, ("weight", "value"))
            chosen = "" if index is None else names[index]
            if column_names.plain(chosen) == "value":
                if _holds_only_numbers(columns[chosen]):
                    self._source.notes.append(f"Took {quote(chosen)} as the weight.")
                else:
                    chosen = ""
        elif chosen:
            chosen = names[column_names.choose(names, chosen, "edge attribute")]
        self._source.report.record("weight", chosen)
        if chosen != "weight" and "weight" in columns:
            columns["original weight"] = columns.pop("weight")
        if chosen:
            columns["weight"] = self._weights(columns.pop(chosen))
            if missing := len(self._arcs) - len(columns["weight"]):
                filling = weight_for_a_gap(columns["weight"], None if chosen == "weight" else chosen)
                columns["weight"] = columns["weight"].reindex(range(len(self._arcs)), fill_value=filling)
                self._source.notes.append(
                    f"Gave the weight {filling:g} to {counted(missing, 'edge')} without one."
                )
        return columns

    def _weights(self, column: pd.Series) -> pd.Series:
        with suppress(TypeError, ValueError, OverflowError):
            if np.isfinite(weights := column.astype(np.float64)).all():
                return weights
        return pd.Series(
            [self._weight(value, row) for row, value in column.items()], column.index, np.float64
        )

    def _weight(self, value: Any, row: int) -> float:
        try:
            if math.isfinite(weight := float(value)):
                return weight
        except (TypeError, ValueError, OverflowError):
            pass
        raise InputError(f"The weight {quote(value)} is not a number.", self._line_of(row))

    def _table(self, columns: Mapping[str, pd.Series], length: int) -> pd.DataFrame:
        table = _as_table(columns, length)
        if not self._untyped:
            return table
        for name in table.columns:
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
        source = self._source
        data = records.data
        if self.has_spells:
            data = data.assign(**{side: np.nan for side in ("start", "end") if side not in data})
            if data["start"].equals(data["end"]) and not data["end"].hasnans:
                data = data.drop(columns="end")
        evidence = Evidence.of_table(data.drop(columns="weight", errors="ignore"))
        reserve_asked(evidence, ("time", "end", "kind"), source)
        if self.has_spells and source.options.time is None:
            evidence.taken["time"] = evidence.asked_for("start")
        choose_columns(evidence, ("time", "end", "kind"), source)
        roles = Roles().with_columns({role: column.name for role, column in evidence.taken.items()})
        lists_spans = "time" in evidence.taken and holds_spans(evidence.taken["time"].filled)
        records = records._replace(data=self._dated(data, roles.columns().values()))
        return with_times(records, roles, lists_spans, source, self._line_of)

    def graph(self, directed: bool, id_column: str | None = None) -> Graph:
        """Return the graph of all that was added.

        ``id_column`` replaces the ids, if every node has a value of its own in it.
        """
        undeclared = [node for node in self._positions if node not in self._declared]
        if self._declared and undeclared:
            self._source.notes.append(
                f"Added {counted(len(undeclared), 'node')} that only edges mention, such as "
                f"{quote(undeclared[0])}."
            )
        edge_columns = self._with_weight()
        nodes = self._table(self._nodes.by_name(), len(self._positions)).set_axis(
            pd.Index(list(self._positions), dtype=str)
        )
        if id_column in nodes and nodes[id_column].is_unique and not nodes[id_column].hasnans:
            labels_are_ids = "label" in nodes and nodes["label"].equals(nodes[id_column])
            nodes = nodes.set_index(id_column)
            if labels_are_ids:
                nodes = nodes.drop(columns="label")
        ends = np.array(self._ends, np.int32)
        records, roles, rows = self._with_roles(
            Records(ends[::2], ends[1::2], self._table(edge_columns, len(self._arcs)))
        )
        is_split = self.further_spells or rows is not None
        if self._arcs:
            is_arc = np.array([directed if said is None else said for said in self._arcs], bool)
            if rows is not None:
                is_arc = is_arc[rows]
            records, directed = resolve_mixed(records, is_arc, self._source)
        edges_in_file = len(self._arcs) - self.further_spells
        repeats = repeats_after_splitting(records, edges_in_file, directed) if is_split else "sum"
        return self._source.graph(self._dated(nodes), *records, directed, roles, repeats)

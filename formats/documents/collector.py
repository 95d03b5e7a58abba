"""Collects nodes and edges one at a time, for the formats that list them so."""

import math
from array import array
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records, Roles
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.runtime import progress
from nodelens.formats.documents import words
from nodelens.formats.documents.runs import Run, Syntax, Unfit, cut_runs
from nodelens.formats.options import ReadReport
from nodelens.formats.roles.choosing import choose_columns, reserve_asked
from nodelens.formats.roles.direction import resolve_mixed
from nodelens.formats.roles.evidence import Evidence
from nodelens.formats.source import Source
from nodelens.formats.tables.typed_rows import plainly_typed
from nodelens.formats.tables.values import typed_cells, with_dates
from nodelens.formats.values.spans import holds_spans
from nodelens.formats.values.timing import Timed, repeats_after_splitting, with_times

_Reader = Callable[[Source], Graph]


def in_runs(syntax: Syntax | Callable[[str], Syntax]) -> Callable[[_Reader], _Reader]:
    """Lets a reader take long runs of edges by their samples. The syntax may depend on the text."""

    def decorate(read: _Reader) -> _Reader:
        @wraps(read)
        def read_in_runs(source: Source) -> Graph:
            text, runs = cut_runs(source.as_utf8(), syntax(source.text) if callable(syntax) else syntax)
            if not runs:
                return read(source)
            shortened = replace(source, notes=list(source.notes), runs=runs)
            vars(shortened)["text"] = text.decode()
            try:
                graph = read(shortened)
            except Unfit:
                return read(source)
            except InputError:
                if not all(run.is_read for run in runs):  # the message might quote a mark
                    return read(source)
                source.notes[:] = shortened.notes
                raise
            if not all(run.is_read for run in runs):  # they lay in a comment, or were no edges
                return read(source)
            source.notes[:] = shortened.notes
            return graph

        return read_in_runs

    return decorate


class _Columns:
    """Sparse columns: each keeps only the rows that have a value."""

    def __init__(self) -> None:
        self._values: dict[str, dict[int, Any]] = {}
        self._blocks: dict[str, list[pd.Series]] = {}  # from runs, by row

    def set(self, row: int, attributes: Mapping[str, Any]) -> None:
        for name, value in attributes.items():
            if value is not None:
                self._values.setdefault(str(name), {})[row] = value
        limits.check("columns", len(self._values), limits.COLUMNS)

    def set_many(self, rows: Array, attributes: Mapping[str, Any]) -> None:
        for name, value in attributes.items():
            if value is not None:
                block = value.set_axis(rows) if isinstance(value, pd.Series) else pd.Series(value, rows)
                self._values.setdefault(str(name), {})
                self._blocks.setdefault(str(name), []).append(block)
        limits.check("columns", len(self._values), limits.COLUMNS)

    def _column(self, name: str) -> pd.Series:
        single = pd.Series(list(self._values[name].values()), list(self._values[name]), object)
        if not (blocks := self._blocks.get(name)):
            return single
        typed = [*blocks, single.infer_objects()] if len(single) else blocks
        kinds = {block.dtype.name for block in typed}
        if any(block.hasnans for block in typed) or (len(kinds) > 1 and kinds != {"int64", "float64"}):
            typed = [block.astype(object) for block in (*blocks, single)]
        return pd.concat(typed).sort_index()

    def by_name(self) -> dict[str, pd.Series]:
        return {name: self._column(name) for name in self._values}


def _as_table(columns: Mapping[str, pd.Series], length: int) -> pd.DataFrame:
    limits.check("cells (rows × columns)", length * len(columns), limits.TABLE_CELLS)
    with_gaps = {"int64": "Int64", "bool": "boolean"}
    whole = {
        name: plainly_typed(
            column.astype(with_gaps.get(column.dtype.name, column.dtype)).reindex(range(length))
        )
        for name, column in columns.items()
    }
    return pd.DataFrame(whole, index=range(length))


def _distinct(column: pd.Series) -> Iterable[Any]:
    """Of numbers, only those that could be none."""
    if column.dtype.kind in "if":
        return column[~np.isfinite(column)]
    return column if column.dtype == object else column.unique()


class Collector:
    """With ``untyped``, all values come as text, and a column's type is told from how they look."""

    def __init__(self, source: Source, untyped: bool = False) -> None:
        self._source = source
        self._untyped = untyped
        self._positions: dict[str, int] = {}
        self._declared: set[str] = set()
        self._ends, self._lines = array("i"), array("q")  # line 0 is an unknown one
        self._arcs = array("b")  # −1 where an edge follows the graph's default
        self.id_of: Callable[[str], str] = str  # what the reader makes of an end, for those of a run
        self._nodes = _Columns()
        self._edges = _Columns()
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
        row = self._position(node)
        if attributes:
            self._nodes.set(row, attributes)

    def add_first_nodes(self, nodes: Collection[str]) -> None:
        """Distinct ones without attributes, before any other."""
        self._positions, self._declared = dict(zip(nodes, range(len(nodes)), strict=True)), set(nodes)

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
        if self._source.runs and (run := self._source.runs.of(source)):
            run.take_sample(source, target, attributes, directed, line)
            if run.is_read:
                self._add_run(run)
            return
        if len(self._arcs) % 10_000 == 0:
            limits.check("edges", len(self._arcs), limits.EDGES)
            progress.report()
        self._edges.set(len(self._arcs), attributes)
        self._ends.extend((self._position(source), self._position(target)))
        self._arcs.append(-1 if directed is None else directed)
        self._lines.append(line or 0)

    def _add_run(self, run: Run) -> None:
        first = len(self._arcs)
        count = len(run.form_of_edge)
        ends = [chunk for part in run.parts for chunk in (*part.sources.chunks, *part.targets.chunks)]
        coded = pa.chunked_array(ends).dictionary_encode().combine_chunks()
        done = 0
        codes = np.empty(2 * count, np.int32)
        arcs = np.empty(count, np.int8)
        for part in run.parts:
            for side in (0, 1):
                codes[side::2][part.rows] = coded.indices.slice(done, len(part.rows))
                done += len(part.rows)
            arcs[part.rows] = -1 if part.directed is None else part.directed
            self._edges.set_many(first + part.rows, part.values)
        try:
            ids = pa.array(list(map(self.id_of, coded.dictionary.to_pylist())), pa.string())
        except InputError as error:  # which needs the edge's line
            raise Unfit from error
        positions = (
            pc.index_in(ids, pa.array(list(self._positions), pa.string())).fill_null(-1).to_numpy().copy()
        )
        if (positions < 0).any():
            new = pd.unique(codes[positions[codes] < 0])  # in the order in which edges mention them
            positions[new] = list(map(self._position, ids.take(new).to_pylist()))
        for kept, added in ((self._ends, positions[codes]), (self._arcs, arcs), (self._lines, run.lines())):
            kept.frombytes(added.view(np.uint8).data)

    def _line_of(self, row: int) -> int | None:
        return self._lines[row] or None

    def _with_weight(self) -> dict[str, pd.Series]:
        """The edges' columns."""
        columns = self._edges.by_name()
        chosen = self._source.options.weight
        names = list(columns)
        self._source.report.record("weight", None, ["", *names])
        if chosen is None:
            index = column_names.find(names, ("weight", "value"))
            chosen = "" if index is None else names[index]
            if column_names.plain(chosen) == "value":
                numeric = all(words.is_number(str(value)) for value in _distinct(columns[chosen]))
                self._source.notes += [f"Took {quote(chosen)} as the weight."] * numeric
                chosen = chosen if numeric else ""
        elif chosen:
            chosen = names[column_names.choose(names, chosen, "edge attribute")]
        self._source.report.record("weight", chosen)
        if chosen != "weight" and "weight" in columns:
            columns["original weight"] = columns.pop("weight")
        if chosen:
            columns["weight"] = self._weights(columns.pop(chosen))
            if missing := len(self._arcs) - len(columns["weight"]):
                self._source.notes.append(f"Gave the weight 1 to {counted(missing, 'edge')} without one.")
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
        roles = Roles(**{role: column.name for role, column in evidence.taken.items()})
        lists_spans = "time" in evidence.taken and holds_spans(evidence.taken["time"].filled)
        records = records._replace(data=self._dated(data, roles.columns().values()))
        return with_times(records, roles, lists_spans, source, self._line_of)

    def graph(self, directed: bool, id_column: str | None = None) -> Graph:
        """``id_column`` replaces the ids, if every node has a value of its own in it."""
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
            only_ids = "label" in nodes and nodes["label"].equals(nodes[id_column])
            nodes = nodes.set_index(id_column).drop(columns=["label"] * only_ids)
        ends = np.array(self._ends, np.int32)
        records, roles, rows = self._with_roles(
            Records(ends[::2], ends[1::2], self._table(edge_columns, len(self._arcs)))
        )
        is_split = self.further_spells or rows is not None
        if self._arcs:
            is_arc = np.where(np.array(self._arcs) < 0, directed, np.array(self._arcs) > 0)
            records, directed = resolve_mixed(records, is_arc if rows is None else is_arc[rows], self._source)
        edges_in_file = len(self._arcs) - self.further_spells
        repeats = repeats_after_splitting(records, edges_in_file, directed) if is_split else "sum"
        return self._source.graph(self._dated(nodes), *records, directed, roles, repeats)

"""All nodes, edges or records as the Table page has them: sorted, filtered and partly editable."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.windows import as_date
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.times.dates import in_utc
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.tables import Sorting, Table

_COMPARISONS = {
    "greaterThanOrEqual": operator.ge,
    "lessThanOrEqual": operator.le,
    "equals": operator.eq,
    "notEqual": operator.ne,
}


def _passing_days(column: pd.Series, test: Mapping[str, Any]) -> Array:
    """Return which rows pass a test of dates.

    The grid asks for whole days, so a time of day never keeps a row out.
    """
    if column.dtype.kind != "M":
        return np.ones(len(column), bool)
    days = in_utc(column).dt.floor("D")
    wanted = as_date(str(test["dateFrom"])[:10])
    if test["type"] == "inRange":
        return days.between(wanted, as_date(str(test["dateTo"])[:10])).to_numpy(bool)
    return _COMPARISONS[test["type"]](days, wanted).to_numpy(bool)


def _passing(column: pd.Series, test: Mapping[str, Any]) -> Array:
    """Return which rows pass a test. ``test`` is one of AG Grid's. Text matches in any letter case."""
    kind = test["type"]
    wanted = test.get("filter", "")
    if kind in ("blank", "notBlank"):
        return column.isna().to_numpy() == (kind == "blank")
    if test["filterType"] == "date":
        return _passing_days(column, test)
    if test["filterType"] == "number":
        if column.dtype.kind not in "iuf":
            return np.ones(len(column), bool)
        if kind == "inRange":
            found = column.between(wanted, test["filterTo"])
        else:
            found = _COMPARISONS[kind](column, wanted)
        return found.to_numpy(bool, na_value=False)
    if column.dtype == "category":
        codes, texts = (column.cat.codes.to_numpy(), column.cat.categories)
    else:
        codes, texts = pd.factorize(column)
    texts = texts.astype(str).str.lower()
    wanted = str(wanted).lower()
    if "ontains" in kind:
        found = texts.str.contains(wanted, regex=False)
    elif kind == "startsWith":
        found = texts.str.startswith(wanted)
    else:
        found = texts == wanted
    return np.append(found, False)[codes] != kind.startswith("not")


@dataclass
class Sheet:
    graph: Graph
    ends: tuple[Array, Array] | None  # of each row, unless the rows are nodes
    table: Table
    titles: list[str]
    editable: dict[int, str | None]  # each such column's place and name; None is the id
    made_of: Any  # when this changes, so must the sheet
    records: Array | None = None  # if the rows are records, their positions in the whole graph
    key: str = ""  # and that of the graph on show, since another tab may change those positions
    _latest: tuple[Any, Array] | None = None  # a question, and its rows

    def rows(
        self, sorting: Sorting, tests: Mapping[str, Mapping[str, Any]], among: list[int] | None
    ) -> Array:
        """Return the rows that pass the tests, sorted.

        Of edges, ``among`` keeps those that touch one of these nodes.
        """
        frame = self.table.frame
        asked = (sorting, tests, among)
        if (latest := self._latest) and latest[0] == asked:
            return latest[1]
        passing = np.ones(len(frame), bool)
        for field, test in tests.items():
            if int(field[1:]) < len(frame.columns):
                passing &= _passing(frame.iloc[:, int(field[1:])], test)
        if among is not None:
            chosen = np.isin(np.arange(self.graph.n), among)
            passing &= chosen[self.ends[0]] | chosen[self.ends[1]] if self.ends else chosen
        order = self.table.order(sorting if sorting and sorting[0] < len(frame.columns) else None)
        self._latest = asked, (rows := order[passing[order]])
        return rows

    def nodes_of(self, rows: Array) -> Array:
        if self.ends:
            return np.union1d(self.ends[0][rows], self.ends[1][rows])
        return np.sort(rows)

    def identities(self, rows: Array) -> list[dict[str, Any]]:
        """Return each row's nodes, by position and by id."""
        if self.ends:
            nodes = np.c_[self.ends[0][rows], self.ends[1][rows]]
        else:
            nodes = rows[:, None]
        found = [{"nodes": listed.tolist(), "ids": self.graph.ids[listed].tolist()} for listed in nodes]
        if self.records is not None:
            for identity, record in zip(found, self.records[rows].tolist(), strict=True):
                identity |= {"record": record, "graph": self.key}
        return found


def _of_nodes(opened: OpenGraph, made_of: Any) -> Sheet:
    frame = opened.columns.table().reset_index(allow_duplicates=True)
    editable = {0: None} | {1 + place: name for place, name in enumerate(opened.graph.nodes)}
    return Sheet(opened.graph, None, Table(frame, np.arange(len(frame))), list(frame), editable, made_of)


def _of_pairs(opened: OpenGraph, sources: Array, targets: Array, data: pd.DataFrame, made_of: Any) -> Sheet:
    """Return the sheet of edges or records.

    As categories, the ends of a million rows sort and match by their nodes.
    """
    graph = opened.graph
    ends = {"source": sources, "target": targets}
    columns = {
        name: pd.Categorical.from_codes(nodes, graph.ids, validate=False) for name, nodes in ends.items()
    }
    if not opened.names.equals(graph.ids.to_series()):
        codes, names = pd.factorize(opened.names)
        columns |= {
            f"{name} name": pd.Categorical.from_codes(codes[nodes], names) for name, nodes in ends.items()
        }
    first = [name for name in ("weight", *graph.roles.columns().values()) if name in data]
    frame = pd.concat([pd.DataFrame(columns), data[[*first, *data.columns.drop(first)]]], axis=1)
    editable: dict[int, str | None] = {
        place: name
        for place, name in enumerate(frame.columns)
        if place >= len(columns) and name != graph.merge_rule.count
    }
    unnamed = {name: role for role, name in graph.roles.columns().items() if name.startswith("column ")}
    frame = frame.rename(columns=unnamed)  # in a file without a header, the role says more
    table = Table(frame, np.arange(len(frame)))
    return Sheet(graph, (sources, targets), table, list(frame.columns), editable, made_of)


def _of_edges(opened: OpenGraph, made_of: Any) -> Sheet:
    graph = opened.graph
    results = opened.columns.edge_results()
    data = graph.edge_data.assign(weight=graph.weights, **results)
    sheet = _of_pairs(opened, graph.sources, graph.targets, data, made_of)
    sheet.editable = {place: name for place, name in sheet.editable.items() if name not in results}
    return sheet


def _of_records(opened: OpenGraph, made_of: Any) -> Sheet:
    records = opened.graph.record_arrays
    sheet = _of_pairs(opened, *records, made_of)
    if opened.whole:
        sheet.records = opened.filtering.kept_records
    else:
        sheet.records = np.arange(len(records.sources))
    sheet.key = opened.key
    return sheet


def sheet_of(opened: OpenGraph, kind: str) -> Sheet:
    made_of = (
        kind,
        opened.look.label,
        opened.columns.revision() if kind == "nodes" else list(opened.columns.edge_results()),
    )
    if not (sheet := opened.caches.sheet) or sheet.made_of != made_of:
        make = {"nodes": _of_nodes, "edges": _of_edges, "records": _of_records}[kind]
        sheet = make(opened, made_of)
        sheet.table.as_given = {sheet.titles[place] for place in sheet.editable}
        opened.caches.sheet = sheet
    return sheet


def records_between(graph: Graph, one: int, other: int) -> pd.DataFrame:
    """Return the records that join two nodes, either way, with the earliest first."""
    sources, targets, _ = graph.record_arrays
    joins = ((sources == one) & (targets == other)) | ((sources == other) & (targets == one))
    records = graph.subgraph(records=joins).records
    if "weight" not in graph.record_arrays.data:
        records = records.drop(columns="weight")
    if graph.roles.time:
        return records.sort_values("time", kind="stable")
    return records

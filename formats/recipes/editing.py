"""Edits of nodes, edges and cells. Each returns a new graph, and names its nodes by id."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.merging import MergeRule
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.core.tables import compact, with_gaps_allowed
from nodelens.algorithms.errors import InputError, MissingColumn, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.recipes.record_keys import find_record
from nodelens.formats.source import Source
from nodelens.formats.tables.values import numbers

_LARGEST_EXACT = 2**53 - 1  # of the whole numbers that a float tells from their neighbours
_EXACT_DIGITS = 15


def _with_nodes(graph: Graph, nodes: pd.DataFrame) -> Graph:
    return graph.with_records(nodes, graph.record_arrays)


def _with_data(graph: Graph, data: pd.DataFrame, rule: MergeRule | None = None) -> Graph:
    return graph.with_records(graph.nodes, graph.record_arrays._replace(data=data), rule)


def _checked_id(graph: Graph, name: str) -> str:
    if not (name := name.strip()):
        raise InputError("A node needs an id.")
    if name in graph.ids:
        raise InputError(f"There is a node {quote(name)} already.")
    return name


def free_id(graph: Graph) -> str:
    """Return a number that no node has as its id."""
    return next(str(number) for number in count(graph.n + 1) if str(number) not in graph.ids)


def add_node(graph: Graph, node: str) -> Graph:
    """Return the graph with one more node, which has this id."""
    ids = graph.ids.append(pd.Index([_checked_id(graph, node)]))
    return graph.with_nodes(with_gaps_allowed(graph.nodes).reindex(ids))


def rename_node(graph: Graph, node: str, name: str) -> Graph:
    """Return the graph in which a node has another id."""
    graph.positions([node])
    return _with_nodes(
        graph, graph.nodes.set_axis(graph.ids.where(graph.ids != node, _checked_id(graph, name)))
    )


def edge_row(graph: Graph, source: str, target: str) -> int | None:
    one, other = graph.positions([source, target])
    found = (graph.sources == one) & (graph.targets == other)
    if not graph.directed:
        found |= (graph.sources == other) & (graph.targets == one)
    return int(found.argmax()) if found.any() else None


def _known_row(graph: Graph, source: str, target: str) -> int:
    if (row := edge_row(graph, source, target)) is None:
        raise InputError(f"There is no edge from {quote(source)} to {quote(target)}.")
    return row


def add_edge(graph: Graph, source: str, target: str) -> Graph:
    """Return the graph with an edge between two of its nodes."""
    if edge_row(graph, source, target) is not None:
        raise InputError(f"There is an edge from {quote(source)} to {quote(target)} already.")
    one, other = graph.positions([source, target])
    sources, targets, data = graph.record_arrays
    data = with_gaps_allowed(data).reindex(range(len(sources) + 1))
    return graph.with_records(graph.nodes, Records(np.append(sources, one), np.append(targets, other), data))


def remove_nodes(graph: Graph, nodes: Sequence[str]) -> Graph:
    """Return the graph without these nodes and their edges. It must have at least one of them."""
    is_named = graph.ids.isin(list(map(str, nodes)))
    if not is_named.any():
        graph.positions(nodes)
    return graph.subgraph(~is_named)


def remove_edge(graph: Graph, source: str, target: str) -> Graph:
    """Return the graph without this edge and its records."""
    return graph.subgraph(edges=np.arange(len(graph.sources)) != _known_row(graph, source, target))


def _typed(column: pd.Series, text: str) -> Any:
    """Return a text as a value of the column's type, or None if it is empty."""
    if not text:
        return None
    if column.dtype.kind == "b":
        if text.lower() not in ("true", "false"):
            raise InputError(f"The column {quote(column.name)} holds true or false, not {quote(text)}.")
        return text.lower() == "true"
    if column.dtype.kind == "M":
        moment = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        if moment is pd.NaT:
            raise InputError(f"{quote(text)} is no date. Write it as year-month-day.")
        return moment.tz_convert(column.dt.tz)
    if column.dtype.kind not in "iuf":
        return text
    if text.removeprefix("-").isdecimal() and len(text) < 19:
        return int(text)
    try:
        return numbers(pa.array([text]), np.ones(1), "value", Source(""), "")[0]
    except AmbiguousInput as error:
        raise InputError(
            f"The comma in {quote(text)} could group thousands or not. Use a point, or no mark."
        ) from error
    except InputError as error:
        raise InputError(
            f"The column {quote(column.name)} holds numbers, and {quote(text)} is none."
        ) from error


def _check_digits(column: pd.Series, value: Any, text: str) -> None:
    """Refuse a number that would lose digits, or would cost the column's other numbers some."""
    if column.dtype.kind not in "iuf" or value is None or pd.isna(value):
        return
    if column.dtype.kind != "f" and isinstance(value, int):
        return
    digits = re.sub(r"\D", "", re.split("[eE]", text)[0]).strip("0")
    if abs(value) > _LARGEST_EXACT and len(digits) > _EXACT_DIGITS:
        raise InputError(
            f"The column {quote(column.name)} holds numbers, and would lose digits of {quote(text)}. "
            "Codes belong in a column of text."
        )
    if column.dtype.kind != "f" and (column.abs() > _LARGEST_EXACT).any():
        raise InputError(
            f"The column {quote(column.name)} has whole numbers that would lose digits beside {quote(text)}."
        )


def _with_cell(table: pd.DataFrame, name: str, row: int | Array, text: str) -> pd.DataFrame:
    if name not in table:
        raise MissingColumn(f"There is no column {quote(name)} that can be edited.")
    column = table[name]
    if column.dtype == "category":
        plain_type = object if column.hasnans else column.cat.categories.dtype
        column = column.astype(plain_type)
    value = _typed(column, text.strip())
    _check_digits(column, value, text.strip())
    wider = {"i": "Int64", "u": "Int64", "f": "float64", "b": "boolean"}.get(column.dtype.kind, column.dtype)
    if isinstance(value, float):
        wider = "float64"
    column = column.astype(wider).copy()
    column.iloc[row] = value
    return table.assign(**{name: compact(column)})


def set_node_cell(graph: Graph, node: str, column: str, text: str) -> Graph:
    """Return the graph with one cell of a node changed. The text is read as the column's values are."""
    return graph.with_nodes(_with_cell(graph.nodes, column, graph.positions([node])[0], text))


def _with_record_cells(graph: Graph, rows: Array, column: str, text: str) -> Graph:
    data = graph.record_arrays.data
    rule = graph.merge_rule
    if column == "weight" and "weight" not in data:
        data = data.assign(weight=1.0)
        if graph.repeated and not rule.mirrored:  # or the weight of every other edge would become its count
            rule = replace(rule, repeats="first")
    return _with_data(graph, _with_cell(data, column, rows, text), rule)


def set_record_cell(
    graph: Graph, source: str, target: str, known_by: Mapping[str, str], nth: int, column: str, text: str
) -> Graph:
    """Return the graph with one cell of a record changed.

    Among the records from ``source`` to ``target`` that have the values ``known_by``, it is number ``nth``
    from 0. Each of those values is given as text.
    """
    return _with_record_cells(
        graph, np.array([find_record(graph, source, target, known_by, nth)]), column, text
    )


def set_edge_cell(graph: Graph, source: str, target: str, column: str, text: str) -> Graph:
    """Return the graph with this cell set in all the edge's records, unless they differ in it."""
    row = _known_row(graph, source, target)
    data = graph.record_arrays.data
    rows = np.flatnonzero(graph.edge_of_record == row)
    if column in data and len(rows) > 1:
        values = data[column].iloc[rows]
        is_a_sum = column == "weight" and values.iloc[0] != graph.weights[row]
        if is_a_sum or values.nunique(dropna=False) > 1:
            raise InputError(
                f"This edge's {column} comes from {len(rows):,} records. Change those, under Records."
            )
    return _with_record_cells(graph, rows, column, text)


def add_column(graph: Graph, name: str, of_edges: bool = False, numeric: bool = False) -> Graph:
    """Return the graph with an empty column, for numbers or for text."""
    name = name.strip()
    table = graph.edge_data if of_edges else graph.nodes
    reserved = ("source", "target", "weight") if of_edges else ("id",)
    if not name or name in (*table, *reserved):
        raise InputError("The column needs a name that no other has.")
    limits.check("columns", len(table.columns) + 1, limits.COLUMNS)
    if of_edges:
        table = graph.record_arrays.data
    kind = float if numeric else "str"
    table = table.assign(**{name: pd.Series(None, table.index, kind)})
    return _with_data(graph, table) if of_edges else _with_nodes(graph, table)


def weigh_by_count(graph: Graph) -> Graph:
    """Return the graph in which each row weighs 1, so that an edge weighs as much as it has rows."""
    rule = replace(graph.merge_rule, repeats="sum", count=None)
    data = graph.record_arrays.data
    counts = graph.roles.counts_in(data)
    return _with_data(graph, data.assign(weight=1.0 if counts is None else counts), rule)


def with_direction(graph: Graph, directed: bool) -> Graph:
    """Return the graph as directed or not. Each record keeps the order of its ends, so nothing is lost."""
    direction = "directed" if directed else "undirected"
    turned = Graph(
        graph.nodes,
        *graph.record_arrays,
        directed=directed,
        name=graph.name,
        notes=[f"Made {direction}, as asked."],
        repeats=graph.merge_rule.repeats,
        roles=graph.roles,
    ).with_meanings_of(graph)
    return turned if graph.y_up is None else turned.with_y_up(graph.y_up)

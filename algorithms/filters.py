"""Filters choose nodes and records, each among what the ones before it left. Those records then merge.

A filter is a plain dict, so that it can be saved: its "kind", and the fields that ``FIELDS`` lists for it.
"""

import datetime
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.dates import as_times, in_utc
from nodelens.algorithms.errors import InputError, one_of, quote, real_number, whole_number
from nodelens.algorithms.graph import Graph, ends_among
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.cores import core_number
from nodelens.algorithms.tables import category_texts, column_of
from nodelens.algorithms.windows import as_date, close_of

Filter = dict[str, Any]
Columns = Callable[[str], pd.Series]
FIELDS: dict[str, dict[str, Any]] = {  # with their defaults
    "range": {"column": "", "low": None, "high": None},
    "categories": {"column": "", "values": []},
    "edge_range": {"column": "weight", "low": None, "high": None},
    "edge_categories": {"column": "", "values": []},
    "record_range": {"column": "weight", "low": None, "high": None},
    "time": {"low": None, "high": None},
    "window": {"start": None, "end": None},  # the timeline's, which leaves its end out
    "kinds": {"values": []},
    "dates": {"column": "", "low": None, "high": None},
    "largest_component": {},
    "linked": {},
    "k_core": {"k": 2},
    "ego": {"node": "", "hops": 1},
    "selection": {"nodes": [], "invert": False},
}
OF_NODE_COLUMNS = ("range", "categories")
OF_RECORDS = ("edge_range", "edge_categories", "record_range", "time", "window", "kinds", "dates")


class Step(NamedTuple):
    nodes: int  # left after it
    edges: int
    records: int
    problem: str = ""  # why it was passed over


class Kept(NamedTuple):
    graph: Graph
    nodes: Array  # their positions in the whole graph
    records: Array
    steps: list[Step]


def checked_filter(given: Any) -> Filter:
    """With every field, and "off"."""
    if not isinstance(given, Mapping):
        raise InputError(f"A filter is a dict, not {quote(given)}.")
    kind = one_of("A filter's kind", given.get("kind"), FIELDS)
    made: Filter = {"kind": kind, "off": False, **FIELDS[kind]}
    for name, value in given.items():
        usual = made[one_of(f"A field of the filter {kind}", name, made)]
        if isinstance(usual, bool | str):
            value = type(usual)(value)
        elif isinstance(usual, int):
            value = whole_number(name, value)
        elif isinstance(usual, list):
            if isinstance(value, str) or not isinstance(value, Iterable):
                raise InputError(f"{name} must be a list, not {quote(value)}.")
            value = list(map(str, value))
        elif isinstance(value, str):
            as_date(value)
        elif isinstance(value, datetime.date):
            value = value.isoformat()
        elif value is not None:
            value = real_number(name, value, -np.inf)
        made[name] = value
    return made


def record_column(graph: Graph, name: str) -> pd.Series:
    """A column of the records, by its own name or by its role."""
    records = graph.record_arrays
    name = graph.roles.column_for(name, records.data)
    if name == "weight":
        return pd.Series(records.weights, name=name)
    return column_of(records.data, name, "The edges have no")


def record_times(graph: Graph, name: str) -> pd.Series:
    """A column of the records as dates in UTC, or as numbers such as years. Gaps stay gaps."""
    column = record_column(graph, name)
    return in_utc(column if column.dtype.kind in "iufM" else as_times(column, name).values)


def date_columns(graph: Graph) -> list[str]:
    """Return the columns of the records that mean dates."""
    data = graph.record_arrays.data
    return [
        name for name, meaning in graph.record_meanings.items() if meaning == "date" and data[name].count()
    ]


def _within(values: pd.Series, low: Any, high: Any) -> Array:
    """Ends are included. A gap passes only a range without ends."""
    inside = np.ones(len(values), bool)
    for bound, is_end in ((low, False), (high, True)):
        if bound is None:
            continue
        if isinstance(bound, float) and values.dtype.kind == "M":  # a Unix time, as the file had it
            bound = as_date(bound).isoformat()
        if values.dtype.kind not in ("M" if isinstance(bound, str) else "iufb"):
            raise InputError(f"The column's values can't be compared with {quote(bound)}.")
        if isinstance(bound, str):
            values, bound = in_utc(values), close_of(bound) if is_end else as_date(bound)
        inside &= (values <= bound if is_end else values >= bound).to_numpy(bool, na_value=False)
    return inside


def _passing(values: pd.Series, step: Filter) -> Array:
    if "values" not in step:
        return _within(values, step["low"], step["high"])
    codes, texts = category_texts(values)
    return (
        pd.Index(texts, dtype=str).isin(step["values"])[codes]
        if step["values"]
        else np.ones(len(codes), bool)
    )


def within_hops(graph: Graph, nodes: Array, hops: int) -> Array:
    """A flag for each node: whether it is at most so many edges from one of ``nodes``, either way."""
    reached = np.zeros(graph.n, bool)
    reached[nodes] = True
    for _ in range(hops):
        leaving = reached[graph.sources] != reached[graph.targets]
        if not leaving.any():
            break
        reached[graph.sources[leaving]] = reached[graph.targets[leaving]] = True
    return reached


def _nodes_passing(kept: Kept, step: Filter, columns: Columns) -> Array:
    graph = kept.graph
    match step["kind"]:
        case "largest_component":
            return components(graph).to_numpy() == 0
        case "linked":
            return graph.adjacency().degrees() > 0
        case "k_core":
            return core_number(graph).to_numpy() >= step["k"]
        case "ego":
            if step["node"] not in graph.ids:
                raise InputError(f"The node {quote(step['node'])} isn't there at this step.")
            return within_hops(graph, graph.positions([step["node"]]), step["hops"])
        case "selection":
            return graph.ids.isin(step["nodes"]) != step["invert"]
    return _passing(columns(step["column"]).iloc[kept.nodes], step)


def is_merged_column(graph: Graph, name: str) -> bool:
    """Whether merging makes this column: the edges' weight, or their count of records."""
    return graph.roles.column_for(name, graph.record_arrays.data) in ("weight", graph.merge_rule.count)


def edge_column(graph: Graph, name: str) -> pd.Series:
    """A column of the merged edges, by its own name or by its role."""
    name = graph.roles.column_for(name, graph.record_arrays.data)
    if name == "weight":
        return pd.Series(graph.weights, name=name)
    return column_of(graph.edge_data, name, "The edges have no")


def _records_passing(graph: Graph, step: Filter) -> Array:
    count = len(graph.record_arrays.sources)
    match step["kind"]:
        case "time":
            flags = np.zeros(count, bool)
            flags[graph.timeline.alive(step["low"], step["high"], includes_end=True)] = True
            return flags
        case "window":
            flags = np.zeros(count, bool)
            flags[graph.timeline.alive(step["start"], step["end"])] = True
            return flags
        case "kinds":
            return graph.of_kind(step["values"] or graph.kinds)
        case "dates":
            return _passing(record_times(graph, step["column"]), step)
    if step["kind"] != "record_range" and is_merged_column(graph, step["column"]):
        return _passing(edge_column(graph, step["column"]), step)[graph.edge_of_record]
    return _passing(record_column(graph, step["column"]), step)


def _after(kept: Kept, step: Filter, columns: Columns) -> Kept:
    graph, given = kept.graph, kept.graph.record_arrays
    if step["kind"] not in OF_RECORDS:
        nodes = _nodes_passing(kept, step, columns)
        records = nodes[given.sources] & nodes[given.targets]
    else:
        nodes, records = np.ones(graph.n, bool), _records_passing(graph, step)
        is_set = step.get("values") or any(
            step.get(end) is not None for end in ("low", "high", "start", "end")
        )
        if step["kind"] in ("time", "window", "kinds") and is_set:  # as Graph.between and Graph.only do
            nodes = ends_among(given._replace(data=given.data[[]]).take(records), graph.n)
    if nodes.all() and records.all():
        return kept
    return Kept(graph.subgraph(nodes, records=records), kept.nodes[nodes], kept.records[records], kept.steps)


def apply_filters(graph: Graph, filters: Iterable[Filter], columns: Columns) -> Kept:
    """A filter that can't be applied is passed over, and its step says why."""
    kept = Kept(graph, np.arange(graph.n), np.arange(len(graph.record_arrays.sources), dtype=np.int32), [])
    for step in filters:
        problem = ""
        try:
            kept = kept if step["off"] else _after(kept, step, columns)
        except InputError as error:
            problem = str(error)
        kept.steps.append(Step(kept.graph.n, kept.graph.m, len(kept.records), problem))
    return kept


def without_window(filters: Iterable[Filter]) -> list[Filter]:
    return [step for step in filters if step["kind"] != "window"]


def columns_in(table: pd.DataFrame) -> Columns:
    return lambda name: column_of(table, name)


def filter_graph(graph: Graph, filters: Iterable[Mapping[str, Any]]) -> Graph:
    """What is left after each of ``filters`` in turn. docs/python.md lists their kinds.

    Parameters
    ----------
    graph : Graph
        The network.
    filters : Iterable[Mapping[str, object]]
        Each is a dict with its "kind".

    Returns
    -------
    Graph
        What is left.

    Examples
    --------
    >>> filter_graph(Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3]), [{"kind": "k_core", "k": 2}]).ids.tolist()
    ['a', 'b', 'c']
    """
    kept = apply_filters(graph, map(checked_filter, filters), columns_in(graph.nodes))
    for step in kept.steps:
        if step.problem:
            raise InputError(step.problem)
    return kept.graph

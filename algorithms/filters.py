"""Filters, each of which works on what the ones before it left.

A filter is a plain dict, so that it can be saved: its "kind", and the fields that ``FIELDS`` lists for it.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.dates import edge_dates
from nodelens.algorithms.errors import InputError, one_of, quote, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.cores import core_number
from nodelens.algorithms.tables import column_of

Filter = dict[str, Any]
Columns = Callable[[str], pd.Series]
FIELDS: dict[str, dict[str, Any]] = {  # with their defaults
    "range": {"column": "", "low": None, "high": None},
    "categories": {"column": "", "values": []},
    "edge_range": {"column": "weight", "low": None, "high": None},
    "edge_categories": {"column": "", "values": []},
    "dates": {"column": "", "low": None, "high": None},
    "largest_component": {},
    "linked": {},
    "k_core": {"k": 2},
    "ego": {"node": "", "hops": 1},
    "selection": {"nodes": [], "invert": False},
}


class Step(NamedTuple):
    nodes: int  # left after it
    edges: int
    problem: str = ""  # why it was passed over


class Kept(NamedTuple):
    graph: Graph
    nodes: Array  # their positions in the whole graph
    edges: Array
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
        elif isinstance(value, str) and kind == "dates":
            _moment(value)
        elif value is not None:
            value = real_number(name, value, -np.inf)
        made[name] = value
    return made


def _moment(text: str, end: bool = False) -> pd.Timestamp:
    """As an ``end``, a day or a month without a time lasts to its close."""
    try:
        moment = pd.to_datetime(text, format="ISO8601", utc=True)
        if moment is pd.NaT:
            raise ValueError(text)
        return pd.Period(text).end_time.tz_localize("UTC") if end and len(text) <= 10 else moment
    except ValueError as error:
        raise InputError(f"{quote(text)} is no date. Write it as year-month-day.") from error


def moments(graph: Graph, column: str) -> pd.Series:
    """An edge column as dates in UTC, or as numbers such as years."""
    dates = edge_dates(graph, column)
    return pd.to_datetime(dates, utc=True) if dates.dtype.kind == "M" else dates


def _within(values: pd.Series, low: Any, high: Any) -> Array:
    """Ends are included. A gap passes only a range without ends."""
    inside = np.ones(len(values), bool)
    for bound, is_end in ((low, False), (high, True)):
        if bound is None:
            continue
        if values.dtype.kind not in ("M" if isinstance(bound, str) else "iufb"):
            raise InputError(f"The column's values can't be compared with {quote(bound)}.")
        bound = _moment(bound, is_end) if isinstance(bound, str) else bound
        inside &= (values <= bound if is_end else values >= bound).to_numpy(bool, na_value=False)
    return inside


def category_texts(values: pd.Series) -> tuple[Array, list[str]]:
    """A code for each value, and each code's text. A gap is the empty text."""
    codes, found = pd.factorize(values, use_na_sentinel=False)
    return codes, ["" if pd.isna(value) is True else str(value) for value in found]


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


def edge_column(graph: Graph, name: str) -> pd.Series:
    if name == "weight":
        return pd.Series(graph.weights, name=name)
    return column_of(graph.edge_data, name, "The edges have no")


def _after(whole: Graph, kept: Kept, step: Filter, columns: Columns) -> Kept:
    graph = kept.graph
    nodes, edges = np.ones(graph.n, bool), np.ones(len(kept.edges), bool)
    if step["kind"] == "dates" or step["kind"].startswith("edge_"):
        values = (moments if step["kind"] == "dates" else edge_column)(whole, step["column"])
        edges = _passing(values.iloc[kept.edges], step)
    else:
        nodes = _nodes_passing(kept, step, columns)
        edges = nodes[graph.sources] & nodes[graph.targets]
    if nodes.all() and edges.all():
        return kept
    return Kept(graph.subgraph(nodes, edges), kept.nodes[nodes], kept.edges[edges], kept.steps)


def apply_filters(graph: Graph, filters: Iterable[Filter], columns: Columns) -> Kept:
    """A filter that can't be applied is passed over, and its step says why."""
    kept = Kept(graph, np.arange(graph.n), np.arange(len(graph.sources), dtype=np.int32), [])
    for step in filters:
        problem = ""
        try:
            kept = kept if step["off"] else _after(graph, kept, step, columns)
        except InputError as error:
            problem = str(error)
        kept.steps.append(Step(kept.graph.n, kept.graph.m, problem))
    return kept


def columns_in(table: pd.DataFrame) -> Columns:
    return lambda name: column_of(table, name)


def filter_graph(graph: Graph, filters: Iterable[Mapping[str, Any]]) -> Graph:
    """What is left after each of ``filters`` in turn. docs/python.md lists their kinds.

    >>> filter_graph(Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3]), [{"kind": "k_core", "k": 2}]).ids.tolist()
    ['a', 'b', 'c']
    """
    kept = apply_filters(graph, map(checked_filter, filters), columns_in(graph.nodes))
    for step in kept.steps:
        if step.problem:
            raise InputError(step.problem)
    return kept.graph

"""Applying filters in turn."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import by_id, column_of
from nodelens.algorithms.declarations.expressions import Expression, call
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.filters.kinds import (
    Columns,
    Filter,
    Kinds,
    NodeFilter,
    RecordFilter,
    Window,
    checked_filter,
)
from nodelens.algorithms.graph import Graph, ends_among


class Outcome(NamedTuple):
    """What a filter leaves."""

    nodes: int
    edges: int
    records: int
    problem: str = ""  # why it was passed over


class Kept(NamedTuple):
    graph: Graph
    nodes: Array  # their positions in the whole graph
    records: Array
    outcomes: list[Outcome]


def _apply_filter(kept: Kept, step: Filter, columns: Columns) -> Kept:
    graph = kept.graph
    given = graph.record_arrays
    if isinstance(step, NodeFilter):
        nodes = step.nodes_passing(graph, lambda key: columns(key).iloc[kept.nodes])
        records = nodes[given.sources] & nodes[given.targets]
    else:
        assert isinstance(step, RecordFilter)
        records = step.records_passing(graph)
        nodes = np.ones(graph.n, bool)
        if step.keeps_only_ends:
            nodes = ends_among(given._replace(data=given.data[[]]).take(records), graph.n)
    if nodes.all() and records.all():
        return kept
    part = graph.subgraph(nodes, records=records)
    if isinstance(step, Kinds):
        part = part.with_its_kinds_direction()
    return Kept(part, kept.nodes[nodes], kept.records[records], kept.outcomes)


def apply_filters(graph: Graph, filters: Iterable[Filter], columns: Columns) -> Kept:
    """Apply the filters in turn, and return what is kept.

    A filter that can't be applied is passed over, and its outcome says why.
    """
    kept = Kept(graph, np.arange(graph.n), np.arange(len(graph.record_arrays.sources), dtype=np.int32), [])
    for step in filters:
        problem = ""
        try:
            if not step.off:
                kept = _apply_filter(kept, step, columns)
        except InputError as error:
            problem = error.message
        kept.outcomes.append(Outcome(kept.graph.n, kept.graph.m, len(kept.records), problem))
    return kept


def without_window(filters: Iterable[Filter]) -> list[Filter]:
    return [step for step in filters if not isinstance(step, Window)]


def columns_in(table: pd.DataFrame) -> Columns:
    return lambda name: column_of(table, name)


def filter_graph(
    graph: Graph, filters: Iterable[Mapping[str, object]], columns: Mapping[str, pd.Series] | None = None
) -> Graph:
    """Return the graph that is left after each of ``filters`` in turn. docs/python.md lists their kinds.

    Parameters
    ----------
    graph : Graph
        The network.
    filters : Iterable[Mapping[str, object]]
        Each is a dict with its "kind".
    columns : Mapping[str, Series], optional
        Values by id that a filter may name besides the graph's own columns, such as a measure's.

    Returns
    -------
    Graph
        What is left.

    Examples
    --------
    >>> filter_graph(Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3]), [{"kind": "k_core", "k": 2}]).ids.tolist()
    ['a', 'b', 'c']
    """
    more = {name: by_id(values, graph.ids) for name, values in (columns or {}).items()}
    kept = apply_filters(graph, map(checked_filter, filters), columns_in(graph.nodes.assign(**more)))
    for outcome in kept.outcomes:
        if outcome.problem:
            raise InputError(outcome.problem)
    return kept.graph


def filtering(graph: Expression, filters: Sequence[Filter], computed: Mapping[str, Expression]) -> Expression:
    """Return the call of ``filter_graph``. ``computed`` has the columns that the filters name, by key."""
    if not filters:
        return graph
    columns = {"columns": call(dict, **computed)} if computed else {}
    return call(filter_graph, graph, [one.for_a_script() for one in filters], **columns)

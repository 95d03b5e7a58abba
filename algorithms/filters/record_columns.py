"""The columns of a graph's records and of its merged edges, by their names or by their roles."""

import pandas as pd

from nodelens.algorithms.core.tables import column_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.times.dates import as_times, in_utc


def record_column(graph: Graph, name: str) -> pd.Series:
    """Return a column of the records, by its own name or by its role."""
    records = graph.record_arrays
    name = graph.roles.column_for(name, records.data)
    if name == "weight":
        return pd.Series(records.weights, name=name)
    return column_of(records.data, name, "The edges have no")


def record_times(graph: Graph, name: str) -> pd.Series:
    """Return a column of the records as dates in UTC, or as numbers such as years. Gaps stay gaps."""
    column = record_column(graph, name)
    if column.dtype.kind not in "iufM":
        column = as_times(column, name).values
    return in_utc(column)


def date_columns(graph: Graph) -> list[str]:
    """Return the columns of the records that mean dates."""
    data = graph.record_arrays.data
    return [
        name for name, meaning in graph.record_meanings.items() if meaning == "date" and data[name].count()
    ]


def is_merged_column(graph: Graph, name: str) -> bool:
    """Return whether merging makes this column: the edges' weight, or their count of records."""
    merged = "weight", graph.merge_rule.count, graph.roles.count
    return graph.roles.column_for(name, graph.record_arrays.data) in merged


def edge_column(graph: Graph, name: str) -> pd.Series:
    """Return a column of the merged edges, by its own name or by its role."""
    name = graph.roles.column_for(name, graph.record_arrays.data)
    if name == "weight":
        return pd.Series(graph.weights, name=name)
    return column_of(graph.edge_data, name, "The edges have no")

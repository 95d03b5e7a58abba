"""A column: values for the nodes or the edges, with what they are and how they were made."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from nodelens.algorithms.declarations.expressions import Expression, Variable
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.filters.kinds import (
    Filter,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Measure, Output, Settings

Kind = Literal["number", "category", "time", "text", "list"]
_UNKNOWN_RESULT = Variable("result")


@dataclass(frozen=True)
class ColumnRecipe:
    """A measure with its settings, which are plain JSON, and the place of one of its columns."""

    measure: str
    settings: Settings = field(default_factory=dict)
    place: int = 0

    @property
    def declaration(self) -> Measure:
        return measures()[self.measure]

    @cached_property
    def key(self) -> str:
        """The same for recipes that give the same values on one graph."""
        settings = self.declaration.with_defaults(self.settings)
        return json.dumps([self.measure, settings, self.place], sort_keys=True)

    @cached_property
    def output(self) -> Output:
        return self.declaration.columns(_UNKNOWN_RESULT, self.settings)[self.place]

    def expression(self, graph: Variable) -> Expression:
        result = self.declaration.call(self.settings, graph)
        return self.declaration.columns(result, self.settings)[self.place].values


def recipes_of(measure: Measure, settings: Settings | None = None) -> list[ColumnRecipe]:
    """One for each of the measure's columns."""
    settings = dict(settings or {})
    count = len(measure.columns(_UNKNOWN_RESULT, settings))
    return [ColumnRecipe(measure.name, settings, place) for place in range(count)]


@dataclass(frozen=True, eq=False)
class Column:
    """A file's attribute, a measure's result, or labels that the user clicked.

    A result with a recipe is computed whenever its graph has changed. One from an older file has none, and
    keeps its values by id.
    """

    key: str  # by which a look, a filter or a request names it. Nothing is read from its spelling
    name: str
    kind: Kind
    of: Literal["nodes", "edges"] = "nodes"
    source: Literal["file", "measure", "clicks"] = "file"
    recipe: ColumnRecipe | None = None
    follows_filters: bool = False  # it is computed on what the filters leave, and not on the whole graph
    filters: tuple[Filter, ...] = ()  # those under which its values were computed
    values: pd.Series | None = None  # the last that are known: by id, or in the order of the edges
    exact: bool = True
    signed: bool = False
    outdated: bool = False  # the graph has changed since its values were computed

    @property
    def is_grouped(self) -> bool:
        """Whether its values are told apart, and not placed on a scale."""
        return self.kind not in ("number", "time")


def as_input(column: Column) -> str | list[Any]:
    """A column as another measure's setting: its name in the file, or its recipe."""
    if column.source == "file":
        return column.key
    if not column.recipe:
        raise InputError(
            f"{quote(column.name)} has no recipe by which to compute it again, so it can't be used here."
        )
    return [column.recipe.measure, dict(column.recipe.settings), column.recipe.place]


def input_expression(given: str | list[Any], graph: Variable) -> Expression:
    """The values of what ``as_input`` gave."""
    return (
        graph.attribute("nodes").item(given)
        if isinstance(given, str)
        else ColumnRecipe(*given).expression(graph)
    )


def result_key(name: str, follows_filters: bool, taken: Collection[str]) -> str:
    """A result never takes the key of one of the file's columns, or of its twin on the whole graph."""
    key = f"{name}@filters" if follows_filters else name
    while key in taken:
        key += " (computed)"
    return key


def result_column(recipe: ColumnRecipe, follows_filters: bool, taken: Collection[str]) -> Column:
    """An edge's result always follows the filters, since they decide which records it merges."""
    name, _, kind, of, signed = recipe.output
    key = result_key(name, follows_filters and of == "nodes", taken)
    return Column(key, name, kind, of, "measure", recipe, follows_filters or of == "edges", signed=signed)


def addable(graph: Graph, of: Literal["nodes", "edges"]) -> dict[str, Measure]:
    """Return the measures that give columns of this graph's nodes or edges, and need no choice."""
    met = (None, "signs" if graph.signed else None, "times" if graph.roles.time else None)
    return {
        name: one
        for name, one in measures().items()
        if one.needs in met and any(recipe.output.of == of for recipe in recipes_of(one))
    }


def computed_columns(graph: Graph, names: Iterable[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the node columns and the edge columns of these measures, exact and with default settings."""
    offered = addable(graph, "nodes") | addable(graph, "edges")
    columns: dict[str, dict[str, pd.Series]] = {"nodes": {}, "edges": {}}
    for name in dict.fromkeys(names):
        measure = offered[one_of("A column to add", name.lower(), offered)]
        settings = {"exact": True} if measure.can_sample else {}
        result = Variable("result", measure.call(settings, Variable("g", value=graph)))
        for output in measure.columns(result, settings):
            columns[output.of][output.name] = output.values.evaluate()
    return pd.DataFrame(columns["nodes"], graph.ids), pd.DataFrame(columns["edges"])


def with_edge_columns(graph: Graph, columns: pd.DataFrame) -> Graph:
    """Return the graph in which each record has its edge's values. A column of the file keeps its name."""
    if not len(columns.columns):
        return graph
    records = graph.record_arrays
    added = {
        result_key(name, False, records.data.columns): values.array.take(graph.edge_of_record)
        for name, values in columns.items()
    }
    return graph.with_records(graph.nodes, records._replace(data=records.data.assign(**added)))

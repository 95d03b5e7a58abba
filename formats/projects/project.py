"""What a .nodelens file holds: a graph with all that was done to it. file.py reads and writes it."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.declarations.expressions import Variable
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.filters.applying import Kept, apply_filters, columns_in, without_window
from nodelens.algorithms.filters.kinds import (
    Filter,
)
from nodelens.algorithms.graph import Graph
from nodelens.formats.recipes.building import Built, Problem, Recipe


def heading_in_files(column: Column, graph: Graph) -> str:
    """A result's name in ``Project.columns``. Programs rely on these, so they stay as they were released."""
    name = column.name
    while name in graph.nodes:
        name += " (computed)"
    return f"{name} (filtered)" if column.follows_filters else name


@dataclass(frozen=True, kw_only=True)
class SavedState:
    """One state of the work on a graph."""

    recipe: Recipe
    stored: tuple[Column, ...] = ()  # results and clicked labels; the graph has the file's own columns
    positions: Array | None = None  # y grows downward
    filters: tuple[Filter, ...] = ()
    look: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)  # of the pages, where they aren't the defaults
    what: str = ""  # the act that led here
    layout: int = 0  # changes when the nodes are laid out anew


@dataclass(frozen=True, kw_only=True)
class Project(SavedState):
    """The present state with its graph. ``past`` and ``future`` are those that undo and redo lead to."""

    graph: Graph
    problems: tuple[Problem | None, ...] = ()  # for each step, why it doesn't apply
    changes: tuple[str, ...] = ()  # after ``run``, how the new data differ, and the steps that don't apply
    origin: str = ""  # tells the file that the server was started with
    past: tuple[SavedState, ...] = ()
    future: tuple[SavedState, ...] = ()

    @classmethod
    def of_graph(cls, graph: Graph) -> "Project":
        """Return the work of a graph whose y grows downward, as the format's own does."""
        graph = graph.with_y_up(False)
        return cls(graph=graph, recipe=Recipe.of_graph(graph, y_up=False))

    @property
    def built(self) -> Built:
        return Built(self.recipe, self.graph, self.problems)

    @property
    def has_more_than_a_graph(self) -> bool:
        return bool(self.stored or self.look or self.filters or self.settings or self.positions is not None)

    @property
    def y_up(self) -> bool:
        """Whether y grows upward in the graph's own columns."""
        return self.recipe.y_up(self.graph)

    def _values(self, column: Column) -> pd.Series | None:
        """The server saves a result as soon as it is chosen, which may be before it has been computed."""
        graph = self.filtered if column.follows_filters else self.graph
        if column.recipe and (column.values is None or column.outdated):
            with suppress(InputError, KeyError):
                return column.recipe.expression(Variable("g", value=graph)).evaluate()
        return None if column.values is None else column.values.reindex(graph.ids)

    def _results(self, follows_filters: bool) -> dict[str, pd.Series]:
        results = {}
        for column in self.stored:
            is_wanted = column.of == "nodes" and column.follows_filters == follows_filters
            if is_wanted and (values := self._values(column)) is not None:
                name = heading_in_files(column, self.graph)
                results[name] = (values.astype("category") if column.is_grouped else values).rename(name)
                results[name].attrs = {"signed": column.signed, "exact": column.exact}
        return results

    @cached_property
    def results(self) -> dict[str, pd.Series]:
        """Those of the whole graph."""
        return self._results(follows_filters=False)

    @cached_property
    def filtered_results(self) -> dict[str, pd.Series]:
        return {} if self.filtered is self.graph else self._results(follows_filters=True)

    @cached_property
    def _whole_columns(self) -> pd.DataFrame:
        return self.graph.nodes.assign(**self.results)

    @cached_property
    def _kept(self) -> Kept:
        return apply_filters(self.graph, self.filters, columns_in(self._whole_columns))

    @property
    def filtered(self) -> Graph:
        """What the filters leave."""
        return self._kept.graph

    @cached_property
    def unwindowed(self) -> Graph:
        """What the filters leave, but for the timeline's window."""
        return apply_filters(self.graph, without_window(self.filters), columns_in(self._whole_columns)).graph

    @property
    def columns(self) -> pd.DataFrame:
        """The filtered nodes' own columns, and the computed ones."""
        return self._whole_columns.iloc[self._kept.nodes].assign(**self.filtered_results)


def fingerprint(graph: Graph) -> str:
    """The same for the same content, so that a file opened again finds the work that was done on it."""
    sources, targets, data = graph.record_arrays
    digest = hashlib.sha256(json.dumps([graph.name, graph.directed, *graph.nodes, *data]).encode())
    if graph.roles.count and "weight" in data:  # the last digits of a log's sums vary with their order
        digest.update(f"{data.pop('weight').abs().sum():.9g}".encode())
    for table in (graph.nodes.reset_index(allow_duplicates=True), data):
        for _, column in table.items():
            values = column.astype(str) if column.dtype == object else column
            digest.update(pd.util.hash_pandas_object(values, index=False).to_numpy().tobytes())
    digest.update(sources.tobytes() + targets.tobytes())
    return digest.hexdigest()[:16]

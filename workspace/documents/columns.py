"""An open graph's columns: the file's own, the stored results and clicks, and measures yet to be computed.

The document's state says which results are stored and how each is made. Their values are computed here on
first use, and remembered.
"""

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.columns import (
    Column,
    ColumnRecipe,
    Kind,
    addable,
    recipes_of,
    result_column,
    result_key,
)
from nodelens.algorithms.declarations.expressions import Expression, Variable
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.filters.record_columns import edge_column
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.rules import Meaning, is_on_a_scale
from nodelens.algorithms.measure import Measure, Settings
from nodelens.formats.projects.project import heading_in_files
from nodelens.workspace.documents import scripts
from nodelens.workspace.tabs import ByTab

if TYPE_CHECKING:
    from nodelens.workspace.documents.open_graph import OpenGraph

_ALL = slice(None)
_SPARE_RESULTS = 24  # remembered besides the stored ones: the eigenmaps alone may have twenty


def first_columns(graph: Graph) -> tuple[Column, ...]:
    """Return the columns that a new document stores: enough to colour and size its nodes."""
    taken = graph.nodes.columns
    return (
        result_column(ColumnRecipe("degree"), False, taken),
        result_column(ColumnRecipe("community"), False, taken),
        result_column(ColumnRecipe("degree"), True, taken),
    )


def _kind_of(values: pd.Series, meaning: Meaning) -> Kind:
    if not is_on_a_scale(values, meaning):
        return "category"
    return "time" if values.dtype.kind == "M" else "number"


def _as_shown(values: pd.Series, column: Column) -> pd.Series:
    shown = (values.astype("category") if column.is_grouped else values).rename(column.name)
    shown.attrs = {"exact": values.attrs.get("exact", column.exact), "signed": column.signed}
    return shown


class Columns:
    """Under a filter, a measure has two columns: that of the whole graph, and its twin for what is left."""

    def __init__(self, opened: "OpenGraph") -> None:
        self._opened = opened
        self._graph = opened.graph
        self._whole = opened.whole.columns if opened.whole else None
        self._computed: dict[str, pd.Series] = {}  # by the key of their recipe
        self._previews: ByTab[Column] = ByTab()
        self._lock = threading.Lock()
        self.stored = first_columns(opened.graph)

    def adopt(self, stored: tuple[Column, ...]) -> None:
        """Take the columns of the document's present state, with the values that were saved in them."""
        self.stored = stored
        for column in filter(self._is_computed_here, stored):
            is_known = column.values is not None and not column.outdated
            if is_known and column.recipe and column.recipe.key not in self._computed:
                self._remember(column, self._by_id(column))

    # Which columns there are

    @cached_property
    def of_file(self) -> dict[str, Column]:
        if self._whole:
            return self._whole.of_file
        size = self._opened.file_look.size
        return {
            name: Column(
                name, name, "number" if name == size else _kind_of(values, self._graph.node_meanings[name])
            )
            for name, values in self._graph.nodes.items()
        }

    @cached_property
    def of_edges(self) -> dict[str, Column]:
        if self._whole:
            return self._whole.of_edges
        data = self._graph.edge_data.drop(columns="weight", errors="ignore")
        columns = [Column("weight", "weight", "number", "edges")]
        for name, values in data.items():
            meaning = self._graph.record_meanings.get(
                name, "quantity"
            )  # the count is no column of the records
            columns.append(Column(name, name, _kind_of(values, meaning), "edges"))
        for measure in addable(self._graph, "edges").values():
            recipes = [recipe for recipe in recipes_of(measure) if recipe.output.of == "edges"]
            columns += [result_column(recipe, True, data.columns) for recipe in recipes]
        return {column.key: column for column in columns}

    def of_edges_by(self, recipe: ColumnRecipe) -> Column:
        return next(one for one in self.of_edges.values() if one.recipe and one.recipe.key == recipe.key)

    def of_edges_known(self, recipe: ColumnRecipe, values: pd.Series) -> None:
        """Take the values that a page has computed, so that the table can list them."""
        self._remember(self.of_edges_by(recipe), values)

    def edge_results(self) -> dict[str, pd.Series]:
        """Return the edges' results that have been computed. This starts no job."""
        slow = (one for one in self.of_edges.values() if one.recipe and not one.recipe.declaration.is_quick)
        return {column.key: self.values(column) for column in slow if self.is_at_hand(column)}

    def results(self) -> dict[str, Column]:
        """Return the stored results. Those that follow the filters lie dormant while there is none."""
        return {one.key: one for one in self.stored if self._whole or not one.follows_filters}

    def listed(self) -> dict[str, Column]:
        """Return the stored results and the file's columns.

        Under a filter, the communities are always there.
        """
        community = self.key_of("community")
        return {community: self.offered()[community]} | self.results() | self.of_file

    def offered(self) -> dict[str, Column]:
        """Return the listed columns, and the measures that nobody has asked for yet.

        Under filters, a measure takes the settings that it has on the whole graph.
        """
        usual = [
            recipe
            for measure in measures().values()
            if measure.in_menus and not measure.needs
            for recipe in recipes_of(measure)
        ]
        results = self.results()
        chosen = [one.recipe for one in results.values() if one.recipe and not one.follows_filters]
        twins = [self.column_of(recipe) for recipe in (*chosen, *usual) if self._whole]
        wholes = [result_column(recipe, False, self.of_file) for recipe in usual]
        offered = results | self.of_file
        for column in (*twins, *wholes):
            offered.setdefault(column.key, column)
        return offered

    def key_of(self, name: str) -> str:
        """Return the key of the result of this name, for the graph as it is shown."""
        return result_key(name, bool(self._whole), self.of_file)

    def community_settings(self) -> dict[str, Any]:
        """Return the settings of the communities that the picture shows, so that pages speak of the same."""
        recipe = self.find(self.key_of("community")).recipe
        is_found_here = recipe is not None and recipe.measure == "community"
        return measures()["community"].with_defaults(recipe.settings if recipe and is_found_here else {})

    def column_of(self, recipe: ColumnRecipe) -> Column:
        return result_column(recipe, bool(self._whole), self.of_file)

    def find(self, key: str, previewed: bool = False) -> Column:
        """Return the column with this key.

        With ``previewed``, what a page is showing under this key comes before what is stored.
        """
        preview = self._previews.get(key)
        if preview and previewed:
            return preview
        if (
            column := self.of_file.get(key)
            or self.offered().get(key)
            or preview
            or self._by_measure_name(key)
        ):
            return column
        raise InputError(f"There is no column {quote(key)}.")

    def _by_measure_name(self, name: str) -> Column | None:
        """Return a centrality's first column. ``nl.draw`` and ``nl.view`` take a measure for a column."""
        measure = measures("centrality").get(name)
        if measure:
            return result_column(recipes_of(measure)[0], False, self.of_file)
        return None

    def title(self, column: Column | str) -> str:
        """Return a column's name, with what tells it from others of that name."""
        column = self.find(column) if isinstance(column, str) else column
        remarks = []
        if column.source == "measure" and column.of == "nodes":
            if column.name in self.of_file:
                remarks.append("computed")
            if self._whole and not column.follows_filters:
                remarks.append("whole graph")
            if column.outdated and column.values is not None and self._fresh(column) is None:
                remarks.append("outdated")
        if remarks:
            return f"{column.name} ({', '.join(remarks)})"
        return column.name

    # Their values

    def _is_computed_here(self, column: Column) -> bool:
        return column.of == "edges" or column.follows_filters == bool(self._whole)

    def _by_id(self, column: Column) -> pd.Series:
        assert column.values is not None
        return _as_shown(column.values, column).reindex(self._graph.ids)

    def _remember(self, column: Column, values: pd.Series) -> pd.Series:
        assert column.recipe
        shown = self._computed.get(column.recipe.key)
        shown = _as_shown(values, column) if shown is None else shown
        stored = {one.recipe.key for one in self.stored if one.recipe}
        with self._lock:
            known = {key: one for key, one in self._computed.items() if key != column.recipe.key}
            spare = [key for key in known if key not in stored][-_SPARE_RESULTS:]
            kept = {key: one for key, one in known.items() if key in stored or key in spare}
            self._computed = kept | {column.recipe.key: shown}
        return shown

    def _fresh(self, column: Column) -> pd.Series | None:
        """Return a result's values on the graph that it is for, if they have been computed."""
        owner = self if self._is_computed_here(column) else self._whole
        if owner and column.recipe:
            return owner._computed.get(column.recipe.key)
        return None

    def _compute(self, column: Column, recipe: ColumnRecipe) -> pd.Series:
        measure = recipe.declaration
        jobs = self._opened.results.jobs

        def work() -> pd.Series:
            try:
                result = measure.call(recipe.settings, self._opened.variable)
                done = jobs.done(result.key)  # by a page, or for another of the measure's columns
                known = Variable("result", value=result.evaluate() if done is None else done.result)
                return measure.columns(known, recipe.settings)[recipe.place].values.evaluate()
            except KeyError as error:  # the settings name a node or a column that has gone
                raise InputError(f"{quote(column.name)} can't be computed on this graph.") from error

        if measure.is_quick:
            return self._remember(column, work())
        return self._remember(column, jobs.result(f"column {column.key}", recipe.key, measure.title, work))

    def values(self, column: Column | str) -> pd.Series:
        """Return a column's values, or raise Pending while they are computed.

        A result that can't be computed keeps its last values.
        """
        column = self.find(column) if isinstance(column, str) else column
        if column.source == "file":
            is_of_nodes = column.of == "nodes"
            if is_of_nodes:
                return self._graph.nodes[column.key]
            return edge_column(self._graph, column.key)
        if self._whole and not self._is_computed_here(column):
            return self._whole.values(column).iloc[self._opened.filtering.kept_nodes]
        if (fresh := self._fresh(column)) is not None:
            return fresh
        if column.recipe:
            try:
                return self._compute(column, column.recipe)
            except InputError:
                if column.values is None:
                    raise
        return self._by_id(column)

    def is_at_hand(self, column: Column) -> bool:
        """Return whether ``values`` needs no job."""
        return not column.recipe or column.recipe.declaration.is_quick or self._fresh(column) is not None

    def refresh(self) -> None:
        """Compute again what an edit or a filter has outdated. Raises Pending until that is done."""
        for column in self.results().values():
            if column.outdated:
                with suppress(InputError):
                    self.values(column)

    def table(self, rows: slice | Array = _ALL) -> pd.DataFrame:
        """Return the file's columns and the stored results, under their titles. This starts no job."""
        results = {}
        for column in sorted(self.results().values(), key=lambda one: one.follows_filters):
            if self.is_at_hand(column):
                results[self.title(column)] = self.values(column).iloc[rows]
            elif column.values is not None:
                results[self.title(column)] = self._by_id(column).iloc[rows]
        return pd.concat([self._graph.nodes.iloc[rows], pd.DataFrame(results, copy=False)], axis=1)

    def snapshot(self) -> tuple[Column, ...]:
        """Return the stored columns with all the values that are known by now, for the history or a file."""
        columns = []
        for column in self.stored:
            if (values := self._fresh(column)) is not None:
                column = replace(column, values=values, exact=values.attrs["exact"], outdated=False)
            columns.append(column)
        return tuple(columns)

    def revision(self) -> tuple[object, ...]:
        """Return a value that changes whenever ``table`` does."""
        return tuple((signature(one), self.is_at_hand(one)) for one in self.results().values())

    # What pages show

    def preview(self, measure: Measure, settings: Settings, result: Expression) -> list[str]:
        """Offer the columns of a page's result to the canvas without storing them, and return their keys."""
        columns = zip(recipes_of(measure, settings), measure.columns(result, settings), strict=True)
        return [self.preview_known(recipe, output.values.evaluate()) for recipe, output in columns]

    def preview_known(self, recipe: ColumnRecipe, values: pd.Series) -> str:
        """Offer one column whose values the page has, and return its key."""
        self._remember(column := self.column_of(recipe), values)
        return self.showing(column)

    def preview_values(self, values: pd.Series, kind: Kind = "number") -> str:
        """Offer values that no measure of the registry gives, and return their key."""
        name = str(values.name)
        key = self.key_of(name)
        follows_filters = bool(self._whole)
        self._previews[key] = Column(
            key, name, kind, "nodes", "measure", None, follows_filters, values=values
        )
        return key

    def showing(self, column: Column | str) -> str:
        """Return the key with which a page shows a stored column, in the place of any earlier preview."""
        column = self.find(column) if isinstance(column, str) else column
        self._previews[column.key] = column
        return column.key

    def are_stored(self, keys: Iterable[str]) -> bool:
        """Return whether the document holds these previews as they are."""
        stored = set(map(signature, self.stored))
        return all(signature(self.find(key, previewed=True)) in stored for key in keys)

    def variable(self, column: Column | str) -> Expression:
        """Return the column for use in an expression, so that a script can make it too."""
        column = self.find(column) if isinstance(column, str) else column
        graph = self._opened.variable
        work = Variable("work")
        if column.source == "file":
            return graph.attribute("nodes").item(column.key)
        values = self.values(column)
        if column.source == "clicks":
            made = scripts.typed_in(column, graph)
        elif not column.recipe or self._fresh(column) is None:
            made = work.attribute("columns").item(heading_in_files(column, self._graph))
        elif self._is_computed_here(column):
            made = column.recipe.expression(graph)
        else:
            assert self._whole
            whole = Variable("whole", value=self._whole._graph)
            made = column.recipe.expression(whole).method("reindex", graph.attribute("ids"))
        if column.is_grouped:
            made = made.method("astype", "category")
        return Variable(scripts.identifier(f"{self.title(column)} column"), made, values)


def signature(column: Column) -> tuple[str, object]:
    """Return a value that is equal for two columns which say the same, computed yet or not."""
    return column.key, column.recipe.key if column.recipe else id(column.values)

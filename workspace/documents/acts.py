"""Edits that take more than naming one step."""

from dataclasses import replace
from typing import Any

from nodelens.algorithms.cleaning.collapsing import collapse
from nodelens.algorithms.declarations.columns import Column, as_input
from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.filters.kinds import OfNodeColumn
from nodelens.formats.recipes import record_keys
from nodelens.formats.recipes.building import Recipe
from nodelens.formats.recipes.column_editing import OwnColumn
from nodelens.formats.recipes.steps import Collapse, RenameColumn, SetRecordCell, Step, TreatColumn
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.history import filters_in_force
from nodelens.workspace.jobs import wait_for_jobs

STALE = "The graph was changed in another tab, so nothing was done. Reload the page."


def change_column(document: Document, column: OwnColumn, meaning: str, name: str) -> None:
    """Give the column this meaning and this name, in one act that can be undone."""
    graph = document.whole.graph
    name = name.strip()
    column.values(graph)  # another tab may have deleted it
    steps: list[Step] = []
    if meaning != column.meaning(graph):
        steps.append(TreatColumn(column.name, meaning, column.of_edges))
    if name != column.name and not column.is_the_weight:
        steps.append(RenameColumn(column.name, name, column.of_edges))
    if steps:
        document.edit(*steps)


def set_record_cell(document: Document, seen_in: str, record: Any, column: str, text: str) -> None:
    """Change one cell of a record.

    ``record`` is a position among the records of the whole graph that the user saw, by its key.
    """
    with document.lock:
        if not (seen := document.find(seen_in)):
            raise InputError(STALE)
        graph = (seen.whole or seen).graph
        place = whole_number("record", record, 0, len(graph.record_arrays.sources) - 1)
        key = record_keys.key_of(graph, place, column)
        alike = [len(record_keys.records_like(one, *key[:3])) for one in (graph, document.whole.graph)]
        if alike[0] != alike[1]:  # another of them could be taken for it
            raise InputError(STALE)
        document.edit(SetRecordCell(*key, column, text))


def with_step(recipe: Recipe, place: int, step: Step) -> Recipe:
    return replace(recipe, steps=(*recipe.steps[:place], step, *recipe.steps[place + 1 :]))


def with_step_switched(recipe: Recipe, place: int, off: bool) -> Recipe:
    return with_step(recipe, place, replace(recipe.steps[place], off=off))


def without_step(recipe: Recipe, place: int) -> Recipe:
    return replace(recipe, steps=(*recipe.steps[:place], *recipe.steps[place + 1 :]))


def recipe_of_groups(document: Document, key: str) -> Recipe:
    """Return the recipe for the graph of the groups that a column makes among the nodes on show."""
    with document.lock:
        whole = document.whole
        shown = document.shown
        filters = filters_in_force(document.state.filters, document.outcomes)
    column = shown.columns.find(key)
    title = shown.columns.title(column)
    tested = [whole.columns.find(one.column) for one in filters if isinstance(one, OfNodeColumn)]
    computed = [one for one in tested if one.source != "file"]
    if not all(
        one.recipe for one in (*computed, column) if one.source != "file"
    ):  # no step could make it again
        values = wait_for_jobs(lambda: shown.columns.values(column))
        by = key if column.source == "file" else values.rename(title)
        return Recipe.of_graph(collapse(shown.graph, by))
    inputs = {one.key: _computed_input(one) for one in computed}
    return whole.recipe.then(Collapse(as_input(column), title, filters, inputs, column.follows_filters))


def _computed_input(column: Column) -> list[Any]:
    given = as_input(column)
    assert isinstance(given, list)
    return given

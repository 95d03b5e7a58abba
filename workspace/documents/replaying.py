"""Doing all the work on one graph again on other files, and saying what differs."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from nodelens.algorithms.core.records import Records
from nodelens.algorithms.core.same_nodes import ids_as_in, respellings
from nodelens.algorithms.core.tables import is_among
from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.filters.kinds import Ego, Filter
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.messages import Message
from nodelens.formats.projects.file import is_project, read_project
from nodelens.formats.projects.project import Project, SavedState
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.other_data import build_on_other_files, tables_left_out, with_other_files
from nodelens.formats.recipes.revising import with_options
from nodelens.formats.recipes.steps import DeleteColumn, Withheld
from nodelens.workspace.documents.document import Document, Replayed
from nodelens.workspace.documents.look import Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.recipe_file import is_recipe, read_recipe
from nodelens.workspace.documents.saved_views import without_story
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.column_styles import missing_columns
from nodelens.workspace.views.lasting import with_lasting_codes
from nodelens.workspace.views.lasting_groups import with_lasting_groups


class Trouble(NamedTuple):
    """A part of the recipe that doesn't apply to the new data."""

    sentence: str
    stops_a_program: bool  # since the result would be wrong, and not only different


def work_in(file: SourceFile) -> Document | SavedState:
    """Return the work in a .nodelens file, or the recipe in a file of its own."""
    if is_project(file.start()):
        return Document(OpenGraph.of_work(read_project(file.load())))
    if is_recipe(file):
        return read_recipe(file)
    raise InputError(f"{quote(file.name)} is neither a .nodelens file nor a saved recipe.")


def _to_compute_again(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """Return the results without their values, which were those of other data, and the clicked labels."""
    return tuple(
        replace(one, values=None, filters=(), exact=True, outdated=False) if one.recipe else one
        for one in columns
        if one.recipe or one.source == "clicks"
    )


def _turnover(noun: str, before: int, now: int, stayed: int) -> str:
    how = f"{stayed:,} stayed, {now - stayed:,} came and {before - stayed:,} went"
    return f"{counted(now, noun)}, where there were {before:,}: {how}."


def _respelled(one: Filter, graph: Graph) -> Filter:
    if not isinstance(one, Ego):
        return one
    return replace(one, node=respellings([one.node], graph).get(one.node, one.node))


def _turnovers(old: Graph, new: Graph) -> list[str]:
    place = ids_as_in(new, old).get_indexer(new.ids)
    tails = place[new.sources]
    heads = place[new.targets]
    is_known = (tails >= 0) & (heads >= 0) & (tails != heads)
    known = Records(tails[is_known], heads[is_known], new.edge_data).pair_keys(old.directed)
    stayed = np.intersect1d(known, Records(old.sources, old.targets, old.edge_data).pair_keys(old.directed))
    return [
        _turnover("node", old.n, new.n, int((place >= 0).sum())),
        _turnover("edge", old.m, new.m, len(stayed)),
    ]


def _changes(before: Document, after: Document) -> list[str]:
    """Return what differs between the graphs on show, which Compare counts too."""
    said = _turnovers(before.shown.graph, after.shown.graph)
    if before.shown.whole or after.shown.whole:
        said = [f"After the filters: {sentence}" for sentence in said]
    old = before.whole.graph
    new = after.whole.graph
    if old.n and new.n and not is_among(ids_as_in(new, old), new.ids).any():
        said.append(
            f"No id is in both. These are like {quote(new.ids[0])}, and those like {quote(old.ids[0])}."
        )
    for graph, other, verb in ((new, old, "New"), (old, new, "Gone")):
        others = [*other.nodes, *other.record_arrays.data, "file"]
        if names := [name for name in (*graph.nodes, *graph.record_arrays.data) if name not in others]:
            said.append(f"{verb} among the columns: {column_names.listed(names)}.")
    return said


def troubles_of(document: Document) -> Iterator[Trouble]:
    whole = document.whole
    for step, problem in zip(whole.recipe.steps, whole.problems, strict=True):
        if problem:
            lacks_a_column = problem.lacks_a_column and not isinstance(step, DeleteColumn)
            is_needed = lacks_a_column or isinstance(step, Withheld)
            yield Trouble(
                Message(f"The step “{step.in_words()}” doesn't apply. ", problem.message), is_needed
            )
    for one, outcome in zip(document.state.filters, document.outcomes, strict=True):
        if outcome.problem:
            yield Trouble(Message("A filter doesn't apply. ", outcome.problem), not isinstance(one, Ego))
    for column in document.shown.columns.results().values():
        if column.recipe and column.recipe.declaration.reads_columns:
            try:
                wait_for_jobs(lambda column=column: document.shown.columns.values(column))  # type: ignore[misc]
            except InputError as error:
                yield Trouble(
                    Message(f"The column {quote(column.name)} can't be computed. ", error.message), True
                )
    for name in missing_columns(document.shown):
        yield Trouble(f"The look needs the column {quote(name)}, which is missing.", True)
    if whole.graph.n and not document.shown.graph.n:
        yield Trouble("The filters leave no node. Is one of them for a span of time that has passed?", False)


def replay(
    earlier: Document | SavedState, files: tuple[SourceFile, ...], options: dict[str, Any] | None = None
) -> tuple[Document, list[Trouble]]:
    """Return a new document with the work done on ``files``, and the troubles that are new in it.

    ``options`` overrule those by which the first files were read. The earlier work stays as it is.
    """
    before = earlier if isinstance(earlier, Document) else None
    work = earlier.project() if isinstance(earlier, Document) else earlier
    for file in files:
        if is_project(file.start()):
            raise InputError(f"{quote(file.name)} is saved work. Give the files that hold the data.")
    built = build_on_other_files(with_options(with_other_files(work.recipe, files), options or {}))
    opened = OpenGraph.of_built(built)
    look = Look().changed(work.look)
    if before:
        look = with_lasting_codes(look, before.whole, opened)
        if work.positions is not None and not opened.positions.come_from_the_file(before.whole):
            opened.positions.carry(before.whole.graph, work.positions)
    done_again = Project(
        recipe=built.recipe,
        graph=built.graph,
        stored=_to_compute_again(work.stored),
        filters=tuple(_respelled(one, built.graph) for one in work.filters),
        look=asdict(look),
        settings=without_story(work.settings),
    )
    document = Document(opened, work=done_again)
    known = set(troubles_of(before)) if before else set()
    troubles = [one for one in troubles_of(document) if one not in known]
    for name in tables_left_out(work.recipe, files):
        is_needed = any(one.stops_a_program for one in troubles)
        said = f"The recipe joins the node table {quote(name)}. Give that too, or a newer version."
        troubles.insert(0, Trouble(said, is_needed))
    changes = [f"{built.graph.size_in_words()}."]
    if before:
        look, lost = with_lasting_groups(before.shown, document.shown)
        document.begin_with(look)
        changes = _changes(before, document)
        changes += [f"No group is like the one that you named {quote(name)}." for name in lost]
    if built.recipe.reading.summed:  # they say which rows were kept, and by what step they were summed
        changes += built.graph.notes
    if before:
        title = f"Compared with {quote(before.whole.graph.name)}"
    else:
        title = "The recipe was applied"
    document.replayed = Replayed(
        title, changes, [one.sentence for one in troubles], before.id if before else ""
    )
    return document, troubles

"""What the import preview tries out for each kind of request, before anything is opened or changed."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.limits import OverLimit
from nodelens.formats.logs.opening import Summed
from nodelens.formats.logs.planning import read_first_rows
from nodelens.formats.logs.steps import offered_steps
from nodelens.formats.options import ReadOptions, ReadReport, options_as_dict
from nodelens.formats.recipes.building import Recipe
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.joining import join_file
from nodelens.formats.recipes.other_data import with_other_files
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.recipes.revising import options_for_more_rows, spelled_out, without_missing_columns
from nodelens.formats.recipes.steps import JoinTable
from nodelens.pages import requests
from nodelens.pages.requests import Request
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.recipe_file import is_recipe
from nodelens.workspace.views.sketch import Sketch, sketch_of
from nodelens.workspace.visitors.space import Workspace


class Preview(NamedTuple):
    """What a reading would give, without the graph itself."""

    read_report: ReadReport
    size: str = ""
    notes: tuple[str, ...] = ()
    error: InputError | None = None
    sketch: Sketch | None = None


class Trial(NamedTuple):
    title: str
    options: ReadOptions  # those that the menus start with
    read: Callable[[ReadOptions, ReadReport], Graph]
    notice: str = ""
    action: str = "Open"

    def preview(self, options: ReadOptions) -> Preview:
        report = ReadReport()
        try:
            graph = self.read(options, report)
        except InputError as error:
            return Preview(report, error=error.detached())
        return Preview(report, graph.size_in_words(), tuple(graph.notes), sketch=sketch_of(graph))


def _of_reading(reading: Reading, notice: str = "", action: str = "Open") -> Trial:
    def read(options: ReadOptions, report: ReadReport) -> Graph:
        tried = replace(reading, options=options)
        try:
            return tried.read(report)
        except OverLimit:
            if not (found := tried.log_of_its_files()):
                raise
            log, _ = found
            return read_first_rows(log, options, report)

    return Trial(f"How to read {reading.name}", reading.options, read, notice, action)


def _of_a_log(summed: Summed, options: ReadOptions) -> Trial:
    """Return the trial of a log's first rows, since summing it all would take too long for each change."""

    def read(options: ReadOptions, report: ReadReport) -> Graph:
        graph = read_first_rows(summed.log, options, report)
        if time := graph.roles.time:
            has_dates = graph.record_arrays.data[time].dtype.kind not in "iuf"
            report.record("step", summed.choices.get("step"), offered_steps(has_dates))
        return graph

    notice = "The figures here are of the log's first rows. Open sums all of it again."
    return Trial(f"How to read {summed.log.name}", options, read, notice)


def _of_later_files(reading: Reading, action: str) -> Trial:
    """Return the trial reading of files that follow earlier ones.

    Where a column that the first files had is missing, the menus offer a guess for the user to check.
    """
    options, missing = without_missing_columns(spelled_out(reading), reading.network_files)
    notice = ""
    if missing:
        notice = f"The first files had {missing}, but this has no such column. Check the menus below."
    return _of_reading(replace(reading, options=options), notice, action)


def _of_a_join(document: Document, steps: int, file: SourceFile, options: ReadOptions) -> Trial:
    recipe = document.state.recipe

    def read(options: ReadOptions, report: ReadReport) -> Graph:
        graph = document.builder.build(Recipe(recipe.reading, recipe.steps[:steps])).graph
        return join_file(graph.with_notes([]), file, options, report)

    return Trial(f"How to join {file.name}", options, read, action="Join")


def _trial(space: Workspace, request: Request) -> Trial:
    files = requests.files_of(space, request)
    kind = request["kind"]
    if kind == "other data" or (kind == "file" and any(map(is_recipe, files))):
        work, data = requests.work_to_replay(space, request)
        recipe = work.state.recipe if isinstance(work, Document) else work.recipe
        return _of_later_files(with_other_files(recipe, data).reading, "Open")
    if kind == "file":
        return _of_reading(Reading(files))
    document = requests.document_of(space, request)
    recipe = document.state.recipe
    if kind == "more rows":
        return _of_later_files(Reading(files, options=options_for_more_rows(recipe.reading)), "Add the rows")
    if kind == "node table":
        return _of_a_join(document, len(recipe.steps), files[0], ReadOptions())
    if kind == "join again":
        step = recipe.steps[place := requests.step_in(document, request)]
        assert isinstance(step, JoinTable)
        return _of_a_join(document, place, step.file, ReadOptions(**step.options))
    if recipe.reading.summed:
        return _of_a_log(recipe.reading.summed, recipe.reading.options)
    notice = f"The figures here are before your {counted(len(recipe.steps), 'step')}, which will be kept."
    return _of_reading(recipe.reading, notice if recipe.steps else "")


def trial_for(space: Workspace, request: Request) -> Trial:
    trial = _trial(space, request)
    options = options_as_dict(trial.options) | request.get("options", {})
    return trial._replace(options=ReadOptions(**options))

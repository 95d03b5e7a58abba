"""A copy of the work for other people. Its sources hold what the user removed, so they go only if asked."""

from dataclasses import replace

from nodelens.formats.projects.project import Project
from nodelens.formats.recipes.building import Recipe
from nodelens.formats.recipes.withholding import for_a_copy
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.traces import without_traces
from nodelens.workspace.views.disclosure import harmless_notes


def copy_to_share(document: Document, with_sources: bool = False, replayable: bool = True) -> Project:
    """Return the work without its undo history.

    Without its sources, it starts from the present graph. If it is ``replayable``, it still holds its recipe,
    but for the steps that name what the graph no longer has.
    """
    with document.lock:
        work = replace(document.project(), origin="", what="")  # the last act may name what it removed
        whole = document.whole
    if with_sources:
        return work
    graph = work.graph
    if work.recipe.steps or work.recipe.reading.options.where:  # a note may name what those removed
        graph = graph.with_notes(harmless_notes(whole, *(file.name for file in work.recipe.files)))
    if replayable:
        recipe = for_a_copy(work.recipe, graph)
    else:
        recipe = Recipe.of_graph(graph, work.y_up)
    return replace(without_traces(work, whole), graph=graph, recipe=recipe, problems=())

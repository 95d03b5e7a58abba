"""What each request to open or to change a graph does. They run as jobs, since they may read files.

A request's "kind" says what else it holds. Its "options" overrule those of the reading.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from nodelens.algorithms.cleaning.thesaurus import entries_of
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.components.forms.controls import settings
from nodelens.formats.options import ReadOptions, options_as_dict
from nodelens.formats.projects.file import is_project
from nodelens.formats.projects.project import SavedState
from nodelens.formats.reading import read_thesaurus
from nodelens.formats.recipes import revising
from nodelens.formats.recipes.building import Recipe
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.joining import nodes_described
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.recipes.steps import Along, JoinTable, MergeNames, ProjectOnto
from nodelens.workspace.documents import acts
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.recipe_file import is_recipe, read_recipe
from nodelens.workspace.documents.replaying import replay
from nodelens.workspace.learning.point_sets import FROM_A_TABLE, graph_of_table
from nodelens.workspace.visitors.space import Workspace

Request = dict[str, Any]


def files_of(space: Workspace, request: Request) -> tuple[SourceFile, ...]:
    return tuple(space.upload(key).as_source() for key in request.get("uploads", ()))


def document_of(space: Workspace, request: Request) -> Document:
    """Return the one that the asking tab shows, which another tab may have switched from."""
    return space.document(request.get("graph") or space.current)


def options_of(request: Request) -> ReadOptions:
    return ReadOptions(**request.get("options", {}))


class LooksLikeANodeTable(InputError):
    """The user should say whether to join the file or to open it. The message gives the evidence."""


def _offer_as_a_node_table(space: Workspace, request: Request, files: tuple[SourceFile, ...]) -> None:
    """Raise if the one file that was dropped describes the nodes of the graph on show."""
    if len(files) != 1 or not space.has(request.get("graph")) or is_project(files[0].start()):
        return
    whole = document_of(space, request).whole
    if whole.recipe.reading.made_by or not (matched := nodes_described(whole.graph, files[0])):
        return
    said = (
        f"It has a row for {matched:,} of the {counted(whole.graph.n, 'node')} of {quote(whole.graph.name)}."
    )
    if older := revising.older_version(whole.recipe, whole.graph, files[0]):
        said += f" It would take the place of {quote(older.name)}."
    raise LooksLikeANodeTable(said)


def work_to_replay(
    space: Workspace, request: Request
) -> tuple[Document | SavedState, tuple[SourceFile, ...]]:
    """Return the work and the files to do it on. A recipe that comes alone is for the open graph's files."""
    files = files_of(space, request)
    recipes = [file for file in files if is_recipe(file)]
    if not recipes:
        return document_of(space, request), files
    if len(recipes) > 1:
        raise InputError("These are several recipes. Open one at a time, together with its data.")
    data = [file for file in files if file not in recipes]
    data = data or [file for file in document_of(space, request).state.recipe.files if file.is_present]
    if not data:
        raise InputError("This is a recipe. Open it together with the files to use it on.")
    return read_recipe(recipes[0]), tuple(data)


def _replay(space: Workspace, request: Request) -> str:
    space.check_room()
    return space.add(replay(*work_to_replay(space, request), request.get("options"))[0])


def _open_files(space: Workspace, request: Request) -> str:
    files = files_of(space, request)
    if any(map(is_recipe, files)):
        return _replay(space, request)
    if "options" not in request and not request.get("on_its_own"):
        _offer_as_a_node_table(space, request, files)
    return space.open(Reading(files, options=options_of(request)))


def _open_features(space: Workspace, request: Request) -> str:
    return space.open(
        Reading(graph_of_table(files_of(space, request))), request.get("settings", {FROM_A_TABLE: True})
    )


def _open_generated(space: Workspace, request: Request) -> str:
    if request["kind"] == "model":
        model = measures("models")[request["model"]]
        chosen = settings(model.parameters, request["values"], f"{model.name}.")
        reading = Reading.generated(model=model.name, settings=chosen)
    elif request["kind"] == "example":
        reading = Reading.generated(example=request["example"])
    else:
        reading = Reading.generated(drawing="Drawing")
    return space.open(reading, request.get("settings"))


def _open_stand_in(space: Workspace, request: Request) -> str:
    return space.open(Reading(space.get(request["graph"]).graph), request["settings"])


def _open_beside(space: Workspace, request: Request) -> str:
    document = document_of(space, request)
    if request["kind"] == "groups":
        return space.open_beside(document, acts.recipe_of_groups(document, request["column"]))
    if request["kind"] == "along":
        return space.open_beside(document, document.state.recipe.then(Along(request["types"])))
    return space.open_beside(document, document.state.recipe.then(ProjectOnto(request["side"])))


def step_in(document: Document, request: Request) -> int:
    """Return the place of the step that the request is about, unless the list has changed since."""
    if request["steps of"] != document.whole.key:
        raise InputError(acts.STALE)
    return int(request["step"])


def _with_tables(
    recipe: Recipe, document: Document, files: tuple[SourceFile, ...], options: ReadOptions
) -> Recipe:
    for file in files:
        recipe = revising.with_node_table(recipe, document.whole.graph, file, options_as_dict(options))
    return recipe


def _with_join_adjusted(recipe: Recipe, place: int, options: ReadOptions) -> Recipe:
    step = recipe.steps[place]
    assert isinstance(step, JoinTable)
    return acts.with_step(recipe, place, replace(step, options=options_as_dict(options)))


def _revision(space: Workspace, request: Request) -> tuple[str, Callable[[Recipe], Recipe]]:
    """Return what Undo calls the change, and the change."""
    document = document_of(space, request)
    files = files_of(space, request)
    match request["kind"]:
        case "again":
            return "read the graph again", partial(revising.with_options, changes=request.get("options", {}))
        case "log tests":
            return "filter the log's rows", partial(revising.with_options, changes=request["options"])
        case "more rows":
            options = options_of(request) if "options" in request else None
            return "add rows", partial(revising.with_more_rows, files=files, options=options)
        case "remove file":
            return "remove a file", partial(revising.without_file, name=request["file"])
        case "node table":
            return "join a table", partial(
                _with_tables, document=document, files=files, options=options_of(request)
            )
        case "join again":
            return "join a table again", lambda recipe: _with_join_adjusted(
                recipe, step_in(document, request), options_of(request)
            )
        case "merge":
            return "merge names", lambda recipe: recipe.then(MergeNames(request["names"]))
        case "thesaurus":
            entries = entries_of([entry for file in files for entry in read_thesaurus(file.load())])
            return "apply a thesaurus", lambda recipe: recipe.then(MergeNames(entries))
        case "switch step":
            off = bool(request["off"])
            what = f"switch a step {'off' if off else 'on'}"
            return what, lambda recipe: acts.with_step_switched(recipe, step_in(document, request), off)
        case "remove step":
            return "remove a step", lambda recipe: acts.without_step(recipe, step_in(document, request))
    raise InputError(request["error"])


def _revise(space: Workspace, request: Request) -> str:
    document = document_of(space, request)
    document.revise(*_revision(space, request), keeps_places=request["kind"] != "again")
    space.current = document.id
    return space.current


_OPENERS: dict[str, Callable[[Workspace, Request], str]] = {
    "file": _open_files,
    "other data": _replay,
    "on show": _open_stand_in,
    "features": _open_features,
    **dict.fromkeys(("example", "model", "blank"), _open_generated),
    **dict.fromkeys(("groups", "along", "beside"), _open_beside),
}


def carry_out(space: Workspace, request: Request) -> str:
    """Return the key of the graph that is then on show. If anything fails, nothing changes."""
    return _OPENERS.get(request["kind"], _revise)(space, request)

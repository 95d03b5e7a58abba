"""Opening a graph, from whichever page a file is dropped on. A failure leaves the open graph as it is."""

import secrets
from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, set_props

from nodelens.algorithms import limits
from nodelens.algorithms.cleaning.collapsing import collapse
from nodelens.algorithms.cleaning.thesaurus import entries_of
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.expressions import call
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.examples import example
from nodelens.algorithms.registry import measures
from nodelens.components.attributes import marked
from nodelens.components.controls import settings
from nodelens.components.page import or_feedback, slot
from nodelens.components.scripts import effect, script
from nodelens.components.text import problem
from nodelens.components.visitor import workspace
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.reading import read_thesaurus
from nodelens.formats.source import Source
from nodelens.workspace.documents.cleaning import with_more_rows, with_names_merged
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.reading import Reading
from nodelens.workspace.jobs import waited
from nodelens.workspace.learning.point_sets import FROM_A_TABLE, graph_of_table
from nodelens.workspace.visitors.space import Workspace

# Its "kind" says what else it holds: see reading_for. "options" overrule those of the reading.
Request = dict[str, Any]
_NEW = ("file", "example")  # a model stays beside its controls, to be generated again
_STEPS = {
    "node table": "join a table",
    "more rows": "add rows",
    "thesaurus": "apply a thesaurus",
    "merge": "merge names",
}


def status() -> html.Div:
    stores = [dcc.Store("to-open"), dcc.Store("to-preview"), dcc.Store("opened")]
    most = {"bytes": limits.FILE_BYTES, "files": limits.DROPPED_FILES}
    words = {f"{what}-refusal": limits.in_words(limit) for what, limit in most.items()}
    return html.Div([*stores, html.Div(id="uploading", **marked(**most, **words)), slot("opening")])


def ask_to_open(kind: str, name: str, **details: Any) -> None:
    """Call this in a callback. assets/uploads.mjs makes the same requests."""
    set_props("to-open", {"data": {**details, "kind": kind, "name": name, "stamp": secrets.token_hex(4)}})


def ask_to_preview(request: Request) -> None:
    set_props("to-preview", {"data": {**request, "stamp": secrets.token_hex(4)}})


def _cleaned(space: Workspace, whole: OpenGraph, request: Request) -> Reading:
    if request["kind"] == "merge":
        return with_names_merged(whole, entries_of(request["names"]))
    files = tuple(map(space.upload, request["uploads"]))
    if request["kind"] == "more rows":
        return with_more_rows(whole, files)
    entries = [entry for file in files for entry in read_thesaurus(Source.load(file.path, file.name))]
    return with_names_merged(whole, entries_of(entries))


def reading_for(space: Workspace, request: Request) -> tuple[Reading, str | None]:
    """What to read, and the open graph whose place it takes."""
    replacing = None
    match request["kind"]:
        case "file":
            reading = Reading(tuple(map(space.upload, request["uploads"])))
        case "features":
            reading = Reading(graph_of_table([space.upload(key) for key in request["uploads"]]))
        case "example":
            reading = Reading.generated(call(example, request["example"]))
        case "blank":
            reading = Reading(Graph([], [], [], name="Drawing"))
        case "model":
            model = measures("models")[request["model"]]
            reading = Reading.generated(
                model.call(settings(model.parameters, request["values"], f"{model.name}."))
            )
        case "node table":
            replacing = request.get("graph") or space.current  # another tab may have switched
            reading = space.document(replacing).whole.reading
            reading = replace(
                reading, node_tables=(*reading.node_tables, *map(space.upload, request["uploads"]))
            )
        case "more rows" | "thesaurus" | "merge":
            replacing = request.get("graph") or space.current
            reading = _cleaned(space, space.document(replacing).whole, request)
        case "groups":
            shown = space.get(request["graph"])
            values = waited(lambda: shown.columns.values(request["column"]))
            is_own = request["column"] in shown.graph.nodes
            reading = Reading(
                collapse(
                    shown.graph,
                    request["column"] if is_own else values.rename(shown.columns.title(request["column"])),
                )
            )
        case "again":
            reading, replacing = space.document(request["graph"]).whole.reading, request["graph"]
            reading = reading.of_files or reading
        case "beside":
            shown = space.get(request["graph"])
            reading = (shown.whole or shown).reading
        case _:
            raise InputError(request["error"])
    return replace(reading, options=replace(reading.options, **request.get("options", {}))), replacing


def _first_settings(request: Request) -> dict[str, Any]:
    return request.get("settings", {FROM_A_TABLE: True} if request["kind"] == "features" else {})


def _open(request: Request | None, _wake: Any) -> Any:
    if not request:
        return None
    failure = "Can't merge the names" if request["kind"] == "merge" else f"Can't open {request['name']}"

    def attempt() -> Any:
        space = workspace()
        try:
            key = space.jobs.result(
                "opening",
                request["stamp"],
                f"Opening {request['name']}",
                lambda: space.open(
                    *reading_for(space, request),
                    _first_settings(request),
                    _STEPS.get(request["kind"], "read the graph again"),
                ),
            )
        except InputError as error:
            if isinstance(error, AmbiguousInput) and request["kind"] != "features":
                ask_to_preview(request)
            elif request["kind"] not in ("file", "again", "more rows", "node table"):
                raise
            button = html.Button("Adjust how it is read…", id="adjust-refused", className="tool")
            return problem(getattr(error, "doubt", str(error)), failure, button)
        set_props("opened", {"data": {"stamp": key, "opens": True, "is_new": request["kind"] in _NEW}})
        is_unasked = request["kind"] == "file" and "options" not in request
        if is_unasked and space.get(key).read_report.questions:
            ask_to_preview({"kind": "again", "name": request["name"], "graph": key})
        return None

    return or_feedback(attempt, failure)


def register(app: Dash) -> None:
    app.clientside_callback(script("uploads", "listen"), Input("uploading", "id"))
    app.clientside_callback(script("findings", "follow"), effect("new-graph"), Input("opened", "data"))
    app.clientside_callback(script("exports", "listen"), Input("to-open", "id"))
    app.callback(Output("opening", "children"), Input("to-open", "data"), Input("opening-wake", "data"))(
        _open
    )
    app.callback(Input("adjust-refused", "n_clicks"), State("to-open", "data"), prevent_initial_call=True)(
        lambda clicks, request: ask_to_preview(request) if clicks and request else None
    )
    app.callback(
        Output("to-open", "data"),
        Input("url", "pathname"),
        Input("graph", "value"),
        prevent_initial_call=True,
    )(lambda *_: None)

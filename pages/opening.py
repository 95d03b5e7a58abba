"""Opening a graph, from whichever page a file is dropped on. A failure leaves the open graph as it is."""

import secrets
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, set_props

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, MissingColumn
from nodelens.components.attributes import marked
from nodelens.components.frame.page import or_feedback, slot
from nodelens.components.frame.scripts import effect, script
from nodelens.components.frame.visitor import workspace
from nodelens.components.text import problem
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.storage.unpacking import PAPERWORK
from nodelens.pages.requests import LooksLikeANodeTable, Request, carry_out
from nodelens.workspace.views.overview import is_too_large_to_draw

_NEW = ("file", "example")  # a model stays beside its controls, to be generated again
_ADJUSTABLE = ("file", "again", "more rows", "node table", "join again", "other data")
_FAILURES = {
    "log tests": "Can't filter the log's rows",
    "merge": "Can't merge the names",
    "switch step": "Can't switch the step",
    "remove step": "Can't remove the step",
    "remove file": "Can't remove the file",
}


def status() -> html.Div:
    stores = [dcc.Store("to-open"), dcc.Store("to-preview"), dcc.Store("opened")]
    most = {"bytes": limits.FILE_BYTES, "files": limits.DROPPED_FILES}
    words = {f"{what}-refusal": limits.in_words(limit) for what, limit in most.items()}
    return html.Div(
        [
            *stores,
            html.Div(id="uploading", **marked(**most, **words, paperwork=PAPERWORK.pattern)),
            slot("opening"),
        ]
    )


def ask_to_open(kind: str, name: str, **details: Any) -> None:
    """Call this in a callback. assets/uploads.mjs makes the same requests."""
    set_props("to-open", {"data": {**details, "kind": kind, "name": name, "stamp": secrets.token_hex(4)}})


def ask_to_preview(request: Request) -> None:
    set_props("to-preview", {"data": {**request, "stamp": secrets.token_hex(4)}})


def _needs_an_answer(request: Request, error: InputError) -> bool:
    """Return True if the import preview should open at once."""
    is_of_later_files = request["kind"] in ("file", "more rows", "other data") and "options" not in request
    return isinstance(error, AmbiguousInput) or (is_of_later_files and isinstance(error, MissingColumn))


def _open(request: Request | None, _wake: object) -> Any:
    if not request:
        return None
    failure = _FAILURES.get(request["kind"], f"Can't open {request['name']}")

    def attempt() -> Any:
        space = workspace()
        try:
            key = space.jobs.result(
                "opening", request["stamp"], f"Opening {request['name']}", lambda: carry_out(space, request)
            )
        except LooksLikeANodeTable as reason:
            set_props("offered", {"data": {"request": request, "reason": str(reason)}})
            return None
        except InputError as error:
            if request["kind"] not in _ADJUSTABLE:
                raise
            if _needs_an_answer(request, error):
                ask_to_preview(request)
            button = html.Button("Adjust how it is read…", id="adjust-refused", className="tool")
            return problem(error.without_advice, failure, button)
        document = space.document(key)
        is_new = request["kind"] in _NEW and not document.replayed
        is_replayed = request["kind"] in ("file", "other data") and bool(document.replayed)
        opened = {"stamp": key, "opens": True, "is_new": is_new, "is_replayed": is_replayed}
        opened["is_large"] = is_too_large_to_draw(document.shown.graph)
        set_props("opened", {"data": opened})
        is_unasked = request["kind"] == "file" and "options" not in request and not document.replayed
        if is_unasked and document.state.recipe.reading.schema.has_questions:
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
    app.clientside_callback(script("uploads", "showStatus"), Input("opening", "children"))
    app.callback(Input("adjust-refused", "n_clicks"), State("to-open", "data"), prevent_initial_call=True)(
        lambda clicks, request: ask_to_preview(request) if clicks and request else None
    )
    app.clientside_callback(
        script("uploads", "forgetRequest"),
        Output("to-open", "data"),
        Input("url", "pathname"),
        Input("graph", "value"),
        State("to-open", "data"),
        prevent_initial_call=True,
    )

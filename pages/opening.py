"""Opening a graph, from whichever page a file is dropped on. A failure leaves the open graph as it is."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, dcc, html, set_props

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.models.catalogue import MODELS
from nodelens.algorithms.models.examples import example
from nodelens.components.controls import settings
from nodelens.components.page import or_feedback, slot
from nodelens.components.scripts import script
from nodelens.components.visitor import workspace
from nodelens.workspace.reading import Reading
from nodelens.workspace.visitors import Workspace


def status() -> html.Div:
    limit: dict[str, Any] = {"data-limit": limits.FILE_BYTES}
    return html.Div(
        [dcc.Store("to-open"), dcc.Store("opened"), html.Div(id="uploading", **limit), slot("opening")]
    )


def ask_to_open(kind: str, name: str, **details: Any) -> None:
    """Call this in a callback. assets/uploads.mjs makes the same requests."""
    set_props("to-open", {"data": {"kind": kind, "name": name, "stamp": secrets.token_hex(4), **details}})


def _work(space: Workspace, request: dict[str, Any]) -> Callable[[], str]:
    match request["kind"]:
        case "file":
            return lambda: space.open(Reading(space.upload(request["upload"])))
        case "example":
            return lambda: space.open(Reading(example(request["example"])))
        case "model":
            model = MODELS[request["model"]]
            chosen = settings(model.parameters, request["values"], f"{model.name}.")
            return lambda: space.open(Reading(model.function(**chosen)))
        case "node table":
            return lambda: _add_node_table(space, space.current, request["upload"])
        case "direction":
            return lambda: _redirect(space, request["graph"], request["directed"])
    raise InputError(request["error"])


def _add_node_table(space: Workspace, key: str, upload: str) -> str:
    reading = space.get(key).reading
    return space.open(replace(reading, node_tables=(*reading.node_tables, space.upload(upload))), key)


def _redirect(space: Workspace, key: str, directed: bool) -> str:
    reading = space.get(key).reading
    return space.open(replace(reading, options=replace(reading.options, directed=directed)), key)


def _open(request: dict[str, Any] | None, _wake: Any) -> Any:
    if not request:
        return None

    def attempt() -> None:
        space = workspace()
        key = space.jobs.result(
            "opening", request["stamp"], f"Opening {request['name']}", _work(space, request)
        )
        set_props("opened", {"data": key})

    return or_feedback(attempt, f"Can't open {request['name']}")


def register(app: Dash) -> None:
    app.clientside_callback(script("uploads", "listen"), Input("uploading", "id"))
    app.callback(Output("opening", "children"), Input("to-open", "data"), Input("opening-wake", "data"))(
        _open
    )
    app.callback(
        Output("to-open", "data"),
        Input("url", "pathname"),
        Input("graph", "value"),
        prevent_initial_call=True,
    )(lambda *_: None)

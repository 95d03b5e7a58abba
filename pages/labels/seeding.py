"""Which nodes start with a label on the Spread tab: a random sample, and the user's clicks."""

import json
import secrets
from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, Output, State, ctx, dcc, html, no_update, set_props

from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.controls import control, options, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, Panels, slot
from nodelens.components.frame.visitor import workspace
from nodelens.components.text import reading
from nodelens.pages.labels.forms import OWN, menu, truth_of, truths
from nodelens.workspace.documents.document import document_id
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning import labelling
from nodelens.workspace.learning.clicks import click_label, clicked_labels, forget_clicks

panels = Panels()
_TRUE_LABEL = ":true"
_PER_CLASS = Parameter(
    "per_class", "Seeds per class", 2, "Drawn at random from the nodes that have a link.", (0, 50, 1)
)
_IN_ALL = replace(_PER_CLASS, name="in_all", label="Seeds", span=(0, 200, 1))
DRAW = Parameter("seed", "Random draw", 0, "Another number draws other seeds.")


def layout(opened: OpenGraph) -> Children:
    saved = opened.settings
    if opened.graph.n < 200:
        usual = 2
    elif opened.graph.n < 1000:
        usual = 5
    else:
        usual = 10
    own = dmc.TagsInput(
        id="own-classes", value=saved.get("own-classes", ["A", "B", "C"]), placeholder="Add", size="xs"
    )
    return [
        menu("truth", "Labels", truths(opened) | {OWN: "My own classes"}, opened),
        html.Div(control("labels", replace(_PER_CLASS, default=usual), saved), id="sampling"),
        html.Div(
            control("labels", replace(_IN_ALL, default=4 * usual), saved), id="sampling-numbers", hidden=True
        ),
        html.Div(
            html.Label([html.Span("Their names"), own], className="control choice"), id="naming", hidden=True
        ),
        slot("brushes"),
        dcc.Store("node-clicked"),
        dcc.Store("seeds-changed"),
    ]


def seeds_name(opened: OpenGraph, choice: str) -> str:
    """Return the name under which the clicks for this choice of labels are stored."""
    if choice == OWN:
        return "seeds"
    return f"{opened.columns.find(choice.partition(':')[2]).name} seeds"


def seeds_of(
    opened: OpenGraph, values: Settings, choice: str, own: list[str]
) -> tuple[labelling.Seeds, pd.Series | None, pd.Series | None]:
    """Return the seeds, any true labels, and the sizes of the classes unless the labels are numbers."""
    truth, sizes = (None, pd.Series(1, own)) if choice == OWN else truth_of(opened, choice)
    valid = {
        opened.graph.ids.get_loc(node): label
        for node, label in clicked_labels(opened, seeds_name(opened, choice)).items()
        if label is None or (isinstance(label, float) if sizes is None else label in sizes.index)
    }
    count, seed = settings([_IN_ALL if sizes is None else _PER_CLASS, DRAW], values).values()
    return labelling.choose_seeds(opened.graph, truth, count, seed, valid), truth, sizes


def suggestion(opened: OpenGraph, node: int, *actions: Any) -> html.P:
    return reading(
        "Label next: ",
        html.Button(opened.names.iloc[node], id="show-next", className="link", title="Show it"),
        ", around whom the labels are least certain. ",
        *actions,
        dcc.Store("next-node", data=node),
    )


@panels.callback(Input("show-next", "n_clicks"), State("next-node", "data"))
def show_next(clicks: int | None, node: int) -> None:
    if clicks:
        set_props("selection", {"data": {"kind": "node", "key": node, "row": True}})


@panels.callback(Input("seed-next", "n_clicks"), State("next-node", "data"))
def seed_next(clicks: int | None, node: int) -> None:
    if clicks:
        set_props("node-clicked", {"data": {"node": node, "ringed": False, "at": secrets.token_hex(4)}})


@panels.callback(
    *(Output(name, "hidden") for name in ("sampling", "sampling-numbers", "naming")),
    Input("truth", "value"),
    on_load=True,
)
def show_what_applies(choice: str) -> list[bool]:
    return [not choice.startswith(kind) for kind in ("column:", "number:", OWN)]


@panels.panel("brushes", Input("truth", "value"), Input("own-classes", "value"))
def brushes(opened: OpenGraph, choice: str, own: list[str]) -> Any:
    sizes = pd.Series(1, own) if choice == OWN else truth_of(opened, choice)[1]
    if choice == OWN:
        offered = {}
    else:
        offered = {_TRUE_LABEL: "its true value" if sizes is None else "its true class"}
    offered |= {f"class:{name}": name for name in ([] if sizes is None else sizes.index)}
    brush = dmc.Select(
        id="brush",
        data=options(offered),
        value=next(iter(offered), None),
        allowDeselect=False,
        size="xs",
        # Like a pen in the hand, it is no part of the document, and outlasts the redrawing after an undo.
        persistence=json.dumps([document_id(opened.key), *offered]),
        persistence_type="session",
    )
    undo = html.Button("Undo clicks", id="undo-clicks", className="tool")
    return html.Div(
        [html.Label("Clicking a node labels it as", htmlFor="brush"), brush, undo],
        className="control with-button",
    )


@panels.callback(
    Output("seeds-changed", "data"),
    Input("node-clicked", "data"),
    Input("undo-clicks", "n_clicks"),
    State("brush", "value"),
    State("truth", "value"),
    PAGE_GRAPH,
)
def seed_by_click(
    click: dict[str, Any] | None, undone: int | None, brush: str | None, choice: str, key: str
) -> Any:
    """Give the clicked node a label, or take away the one that it has."""
    opened = workspace().shown(key)
    if not opened or not ctx.triggered[0]["value"]:
        return no_update
    name = seeds_name(opened, choice)
    if ctx.triggered_id == "undo-clicks":
        change(key, lambda document: forget_clicks(document, name))
    elif click and brush:
        node = opened.graph.ids[click["node"]]
        label = brush.removeprefix("class:")
        if brush == _TRUE_LABEL:
            label = truth_of(opened, choice)[0][node]
        given = None if click["ringed"] or pd.isna(label) else label
        change(key, lambda document: click_label(document, name, node, given))
    return [click, undone]

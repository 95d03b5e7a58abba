"""Filter: a stack of filters, each of which can be changed, switched off or removed."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, ctx, html, set_props

from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.filters import Filter, checked_filter
from nodelens.components.attributes import labelled
from nodelens.components.changes import change
from nodelens.components.controls import as_typed
from nodelens.components.groups import selected_nodes
from nodelens.components.page import PAGE_GRAPH, Page, slot
from nodelens.components.text import hint, icon
from nodelens.components.visitor import workspace
from nodelens.pages.explore import filter_forms as forms
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.document import Document, document_id

page = Page("/filter", "Filter", "Explore", stays=True)


@page.layout
def layout(opened: OpenGraph) -> list[Any]:
    menu = dmc.Select(
        id="add-filter",
        data=forms.menu(opened.whole or opened),
        placeholder="Add a filter",
        searchable=True,
        limit=150,
        maxDropdownHeight=380,
        **labelled("Add a filter"),
    )
    about = hint(
        "Each filter works on what the ones above it leave, and every page then measures the rest. Nothing "
        "is deleted."
    )
    return [about, slot("filters"), menu]


def _card(number: int, step: Filter, whole: OpenGraph) -> html.Section:
    try:
        form = forms.form(number, step, whole)
    except InputError:
        form = []  # the count below says why
    switch = dmc.Switch(
        id={"switches": number}, checked=not step["off"], label=forms.title(step, whole), size="sm", fw=600
    )
    remove = html.Button(icon("close"), id={"removes": number}, className="tool", title="Remove this filter")
    return html.Section(
        [
            html.Div([switch, remove], className="row unbroken"),
            *form,
            html.P(id={"leaves": number}, className="hint"),
        ],
        className="card",
    )


@page.panel("filters")
def cards(opened: OpenGraph) -> list[Any]:
    document = workspace().document(opened.key)
    return [_card(number, step, document.whole) for number, step in enumerate(document.state.filters)]


@page.callback(Output({"leaves": ALL}, "children"), Input("look", "data"), on_load=True)
def count(look: dict[str, Any]) -> list[str]:
    document = workspace().documents.get(document_id(look["key"]))
    said = [
        f"Passed over: {step.problem}"
        if step.problem
        else f"Leaves {counted(step.nodes, 'node')} and {counted(step.edges, 'edge')}."
        for step in (document.steps if document else ())
    ]
    return (said + [""] * len(ctx.outputs_list))[: len(ctx.outputs_list)]


@page.callback(Input("add-filter", "value"), State("selection", "data"), PAGE_GRAPH)
def add(choice: str | None, selection: dict[str, Any] | None, key: str) -> None:
    def make(document: Document) -> bool:
        shown = workspace().get(key)
        return document.filter(
            [
                *document.state.filters,
                forms.first_settings(choice or "", shown, selected_nodes(selection, shown.graph.n)),
            ],
            "add a filter",
        )

    if choice and not change(key, make, anew=True):
        set_props("add-filter", {"value": None})


@page.callback(Input({"removes": ALL}, "n_clicks"), PAGE_GRAPH)
def remove(clicks: list[int | None], key: str) -> None:
    if any(clicks):
        gone = ctx.triggered_id["removes"]
        change(
            key,
            lambda document: document.filter(
                [step for at, step in enumerate(document.state.filters) if at != gone], "remove a filter"
            ),
            anew=True,
        )


def _adjusted(number: int, step: Filter, name: str, value: Any, whole: OpenGraph) -> Filter:
    """The slider and the boxes follow each other."""
    if name == "places":
        stops = forms.Stops.of(step, whole)
        if value == stops.places(step):
            return step
        before, bounds = stops.places(step), stops.bounds(value)
        moved = {end: bounds[end] for end, old, new in zip(bounds, before, value, strict=True) if old != new}
        for end, bound in moved.items():
            set_props(forms.field(number, end), {"value": "" if bound is None else bound})
        return step | moved
    if name in ("low", "high"):
        changed = checked_filter(
            step | {name: None if value == "" else value if "-" in str(value)[1:] else as_typed(value)}
        )
        stops = forms.Stops.of(step, whole)
        if isinstance(stops.values[0], str) and value != "":
            changed = checked_filter(step | {name: value})
        if changed != step:
            set_props(forms.field(number, "places"), {"value": stops.places(changed)})
        return changed
    if name == "values":
        return step | {name: [one[1:] for one in value]}
    return step if value == "" else step | {name: value == "hide" if name == "invert" else value}


@page.callback(Input({"filter": ALL, "field": ALL}, "value"), Input({"switches": ALL}, "checked"), PAGE_GRAPH)
def adjust(_values: list[Any], _on: list[bool], key: str) -> None:
    def make(document: Document) -> bool:
        filters, number = list(document.state.filters), 0
        for given in (*ctx.inputs_list[0], *ctx.inputs_list[1]):
            source, value = given["id"], given.get("value")
            if source in ctx.triggered_prop_ids.values() and (
                number := source.get("filter", source.get("switches"))
            ) < len(filters):
                step = filters[number]
                filters[number] = (
                    _adjusted(number, step, source["field"], value, document.whole)
                    if "field" in source
                    else step | {"off": not value}
                )
        return document.filter(filters, "change a filter", merges=ctx.triggered_id.get("field") == "places")

    if ctx.triggered_id:
        change(key, make)

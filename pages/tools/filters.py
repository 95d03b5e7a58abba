"""Filter: a stack of filters, each of which can be changed, switched off or removed."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, ctx, dcc, html, no_update, set_props

from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.filters.applying import Outcome
from nodelens.algorithms.filters.kinds import (
    Bounded,
    Filter,
    Listed,
    OfNodeColumn,
    Selection,
    checked_filter,
)
from nodelens.components.attributes import labelled
from nodelens.components.forms.controls import as_typed
from nodelens.components.forms.formula_box import formula_box
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, TOOLS, Page, slot
from nodelens.components.frame.page_words import in_page_words
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.groups import selected_nodes
from nodelens.components.text import hint, icon, row
from nodelens.pages.tools import filter_forms as forms
from nodelens.pages.tools import log_rows
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.formulas import filter_by_formula
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.filter_suggestions import Suggestion, suggestions_for

page = Page(
    "/filter",
    "Filter",
    TOOLS,
    stays=True,
    words=(
        "Hide weak ties, or keep only some nodes",
        "Ego network (ego_graph)",
        "Giant or largest connected component",
        "Degree range",
        "Edge weight threshold",
        "Subgraph",
        "Hide nodes",
        "Keep a time span",
    ),
)
page.parts.append(log_rows.part)
_FIELDS = {"filter": ALL, "field": ALL}


@page.layout
def layout(opened: OpenGraph) -> Children:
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
    formula = formula_box("test", "Filter by a formula", "degree > 5 and clustering < 0.3", "Keep")
    of_a_log = log_rows.card(opened.whole or opened)
    return [about, of_a_log, slot("filters"), menu, formula, slot("filter-ideas"), dcc.Store("dragged-range")]


def _leaves(step: Outcome, whole: OpenGraph) -> str:
    if step.problem:
        return f"Passed over: {in_page_words(step.problem)}"
    said = f"Leaves {counted(step.nodes, 'node')} and {counted(step.edges, 'edge')}"
    if whole.graph.repeated:
        return f"{said}, from {counted(step.records, 'record')}."
    return f"{said}."


def _card(number: int, step: Filter, outcome: Outcome, whole: OpenGraph) -> html.Section:
    try:
        form = forms.form(number, step, whole)
    except InputError:
        form = []  # the count below says why
    switch = dmc.Switch(
        id={"switches": number}, checked=not step.off, label=forms.title(step, whole), size="sm", fw=600
    )
    remove = html.Button(icon("close"), id={"removes": number}, className="tool", title="Remove this filter")
    return html.Section(
        [
            html.Div([switch, remove], className="row unbroken"),
            *form,
            hint("Sorts of node that don't have this column all stay.")
            if isinstance(step, OfNodeColumn) and step.keeps_other_sorts
            else None,
            html.P(_leaves(outcome, whole), id={"leaves": number}, className="hint"),
        ],
        className="card",
    )


def _cards(document: Document) -> Children:
    """Return a card for each filter.

    The key makes React start afresh, since a card's controls are named by its place.
    """
    steps = enumerate(zip(document.state.filters, document.outcomes, strict=True))
    cards = [_card(number, step, outcome, document.whole) for number, (step, outcome) in steps]
    if cards:
        return [html.Div(cards, className="stack", key=secrets.token_hex(4))]
    return []


@page.panel("filters", Input("window-moved", "data"))
def cards(opened: OpenGraph, _moved: object) -> Children:
    return _cards(workspace().document(opened.key))


def _change_stack(key: str, make: Callable[[Document], bool]) -> Any:
    if change(key, make, stays=True):
        return _cards(workspace().document(key))
    return no_update


_CARDS = Output("filters", "children", allow_duplicate=True)


@page.callback(
    _CARDS,
    Output("add-filter", "value"),
    Input("add-filter", "value"),
    State("selection", "data"),
    PAGE_GRAPH,
)
def add(choice: str | None, selection: Selected | None, key: str) -> Any:
    def make(document: Document) -> bool:
        shown = workspace().get(key)
        return document.filter(
            [
                *document.state.filters,
                forms.first_settings(choice or "", shown, selected_nodes(selection, shown.graph.n)),
            ],
            "add a filter",
        )

    if choice:
        return (_change_stack(key, make), None)
    return no_update


@page.callback(
    _CARDS, Input("test-use", "n_clicks"), Input("test", "n_submit"), State("test", "value"), PAGE_GRAPH
)
def add_by_formula(clicks: int | None, enters: int | None, text: str | None, key: str) -> Any:
    if clicks or enters:
        return _change_stack(key, lambda document: filter_by_formula(document, text or ""))
    return no_update


def _histograms(opened: OpenGraph) -> list[html.Div]:
    graph = opened.graph
    degree = opened.columns.key_of("degree")
    offered = {f"range:{degree}": "Nodes by degree"}
    if graph.weighted:
        offered["edge_range:weight"] = "Edges by weight"
    drawn = []
    for choice, title in offered.items():
        stops = forms.Stops.of(forms.first_settings(choice, opened, []), opened)
        if len(stops.values) > 1:
            ends = [hint(str(stops.values[end]).removesuffix(".0")) for end in (0, -1)]
            drawn.append(
                html.Div(
                    [html.H3(title), forms.histogram(stops, adds=choice), row(*ends)], className="exhibit"
                )
            )
    return drawn


def _suggestions(opened: OpenGraph) -> list[Suggestion]:
    return opened.results.jobs.result(
        "suggestions", "", "Looking for useful filters", lambda: suggestions_for(opened)
    )


@page.panel("filter-ideas", Input("filters", "children"), scripted=False)
def ideas(opened: OpenGraph, _cards: object) -> Children:
    """Return suggested filters and histograms, while there is no filter."""
    if workspace().document(opened.key).state.filters or not opened.graph.m:
        return []
    buttons = [
        html.Button(
            [html.Strong(one.title), hint(_leaves(one.leaves, opened))],
            id={"suggests": number},
            className="example",
        )
        for number, one in enumerate(_suggestions(opened))
    ]
    if buttons:
        suggested = [html.H2("Suggestions for this graph"), html.Div(buttons, className="examples")]
    else:
        suggested = []
    histograms = _histograms(opened)
    return [*suggested, html.H2("Drag over what to keep") if histograms else None, *histograms]


@page.callback(_CARDS, Input({"suggests": ALL}, "n_clicks"), PAGE_GRAPH)
def take_suggestion(clicks: list[int | None], key: str) -> Any:
    def make(document: Document) -> bool:
        chosen = _suggestions(document.whole)[ctx.triggered_id["suggests"]]
        return document.filter([*document.state.filters, chosen.filter], "add a filter")

    return _change_stack(key, make) if any(clicks) else no_update


@page.callback(_CARDS, Input("dragged-range", "data"), PAGE_GRAPH)
def take_range(dragged: dict[str, Any] | None, key: str) -> Any:
    def make(document: Document) -> bool:
        assert dragged
        step = forms.first_settings(dragged["choice"], document.whole, [])
        bounds = forms.Stops.of(step, document.whole).bounds(dragged["places"])
        return document.filter([*document.state.filters, replace(step, **bounds)], "add a filter")

    return _change_stack(key, make) if dragged else no_update


@page.callback(_CARDS, Input({"removes": ALL}, "n_clicks"), PAGE_GRAPH)
def remove(clicks: list[int | None], key: str) -> Any:
    def make(document: Document) -> bool:
        kept = [step for at, step in enumerate(document.state.filters) if at != ctx.triggered_id["removes"]]
        return document.filter(kept, "remove a filter")

    return _change_stack(key, make) if any(clicks) else no_update


def _adjusted(step: Filter, name: str, value: Any, whole: OpenGraph) -> tuple[Filter, dict[str, Any]]:
    """Return the filter, and new values for its other controls, as slider and boxes follow each other."""
    if isinstance(step, Bounded) and name == "places":
        stops = forms.Stops.of(step, whole)
        before = stops.places(step)
        bounds = stops.bounds(value)
        moved = {end: bounds[end] for end, old, new in zip(bounds, before, value, strict=True) if old != new}
        return replace(step, **moved), {end: "" if bound is None else bound for end, bound in moved.items()}
    if isinstance(step, Bounded):
        stops = forms.Stops.of(step, whole)
        bound: Any = None if value == "" else value if stops.are_dates else as_typed(value)
        changed = replace(step, **{name: bound})
        return changed, {} if changed == step else {"places": stops.places(changed)}
    if isinstance(step, Listed):
        return replace(step, values=tuple(one[1:] for one in value)), {}
    if isinstance(step, Selection):
        return replace(step, invert=value == "hide"), {}
    return step if value == "" else checked_filter(step.as_dict() | {name: value}), {}


@page.callback(
    Output(_FIELDS, "value"), Input(_FIELDS, "value"), Input({"switches": ALL}, "checked"), PAGE_GRAPH
)
def adjust(_values: object, _on: list[bool], key: str) -> Children:
    """Change the filter whose control was used.

    The controls that follow are outputs, since Dash would call this again for those that are set.
    """
    following: dict[int, dict[str, Any]] = {}

    def make(document: Document) -> bool:
        filters = list(document.state.filters)
        for given in (*ctx.inputs_list[0], *ctx.inputs_list[1]):
            source = given["id"]
            value = given.get("value")
            number = source.get("filter", source.get("switches"))
            if source not in ctx.triggered_prop_ids.values() or number >= len(filters):
                continue
            if "field" in source:
                filters[number], following[number] = _adjusted(
                    filters[number], source["field"], value, document.whole
                )
            else:
                filters[number] = replace(filters[number], off=not value)
        return document.filter(filters, "change a filter", merges=ctx.triggered_id.get("field") == "places")

    if ctx.triggered_id and change(key, make, stays=True):
        document = workspace().document(key)
        for number, outcome in enumerate(document.outcomes):
            set_props({"leaves": number}, {"children": _leaves(outcome, document.whole)})
            if number in following and isinstance(step := document.state.filters[number], Bounded):
                stops = forms.Stops.of(step, document.whole)
                set_props(
                    {"bars": number}, {"children": forms.histogram(stops, stops.places(step), slider=number)}
                )
    fields = [given["id"] for given in ctx.inputs_list[0]]
    return [following.get(one["filter"], {}).get(one["field"], no_update) for one in fields]

"""The files that a graph is read from and the steps that follow, as a card on the Data page."""

import json
from collections import Counter
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, State, ctx, dcc, html

from nodelens.algorithms.errors import counted
from nodelens.components.attributes import labelled
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import PAGE_GRAPH, Panels, slot
from nodelens.components.frame.page_words import in_page_words
from nodelens.components.frame.visitor import workspace
from nodelens.components.text import fold, hint, icon, link_to, listed_notes, picker, row
from nodelens.formats.recipes.building import Problem
from nodelens.formats.recipes.steps import JoinTable, Step
from nodelens.formats.recipes.withholding import from_the_start
from nodelens.pages.opening import ask_to_open, ask_to_preview
from nodelens.pages.structure import turnover
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph

part = Panels()
_STEPS_A_PAGE = 25
_STEPS_OF = State("steps-of", "data")  # the key of the graph whose steps are listed


def what_changed(document: Document) -> html.Section | None:
    """Return the card that a graph has when it was just made by another's recipe."""
    if not (replayed := document.replayed):
        return None
    sides = {"Before": json.dumps(["graph", replayed.earlier]), "After": json.dumps(["graph", document.id])}
    compare = link_to(turnover.tab.place, "Compare the two", sides, "tool")
    parts = [
        html.H2(replayed.title),
        listed_notes(replayed.changes),
        *(
            html.P(in_page_words(said), className="step-problem")
            for said in replayed.problems[:_STEPS_A_PAGE]
        ),
        html.Div(compare) if workspace().has(replayed.earlier) else None,
    ]
    return html.Section(parts, id="what-changed", className="card notice", role="status")


def _remove(kind: str, place: int, title: str) -> html.Button:
    return html.Button(icon("close"), id={kind: place}, className="tool quiet", title=title)


def _files(whole: OpenGraph) -> list[html.Li]:
    reading = whole.recipe.reading
    tables = {*reading.schema.node_files, *(file.name for file in reading.node_tables)}
    with_edges = [file for file in reading.network_files if file.name not in tables]
    items = []
    if reading.summed:
        kept = html.Span("is a log, of which only the sums are kept", className="hint")
        items.append(html.Li(html.Span([reading.summed.log.name, " ", kept])))
    for place, file in enumerate(reading.files):
        link = html.A(
            file.name, href=f"api/graphs/{whole.key}/sources/{place}", download="", title="Download it"
        )
        role = "describes the nodes" if file.name in tables else ""
        is_needed = with_edges == [file]
        if is_needed:
            remove = None
        else:
            remove = _remove("removes-file", place, "Remove this file")
        items.append(html.Li([html.Span([link, " ", html.Span(role, className="hint")]), remove]))
    return items


def _step(place: int, step: Step, problem: Problem | None) -> html.Li:
    why = problem and html.Span(
        f"It doesn't apply. {in_page_words(problem.message)}", className="step-problem"
    )
    switch = dmc.Switch(
        id={"switches-step": place},
        checked=not step.off,
        label=html.Bdi(f"{place + 1}. {step.in_words()}"),
        description=why,
        size="xs",
    )
    adjust = html.Button("Adjust…", id={"adjusts-step": place}, className="tool quiet")
    can_adjust = isinstance(step, JoinTable) and step.file.is_present
    return html.Li(
        [switch, adjust if can_adjust else None, _remove("removes-step", place, "Remove this step")]
    )


def _earlier_steps(whole: OpenGraph) -> html.Details | None:
    if not whole.recipe.earlier:
        return None
    steps = [step.in_words() for step in from_the_start(whole.recipe.earlier).steps if not step.off]
    about = hint(
        "This copy was saved without its files, so the steps can't be changed. "
        "Other data get them too, but for those that were left out because they name something removed."
    )
    if steps:
        return fold(f"{counted(len(steps), 'step')} from before it was saved", about, listed_notes(steps))
    return None


def card(whole: OpenGraph) -> html.Section:
    recipe = whole.recipe
    pages = -(-len(recipe.steps) // _STEPS_A_PAGE)
    broken = [place for place, problem in enumerate(whole.problems) if problem]
    first = 1 + broken[0] // _STEPS_A_PAGE if broken else max(pages, 1)
    turner = dmc.Pagination(id="steps-page", total=pages, value=first, size="xs", withControls=False)
    tools = [
        picker("other data", "tool primary", "Use other data"),
        None if recipe.reading.summed else picker("more rows", "tool", icon("upload"), "More rows"),
        picker("node table", "tool", icon("upload"), "Node table"),
    ]
    parts: Children = [
        html.H2("Files and steps"),
        html.Ul(_files(whole), className="recipe-list", **labelled("Files"))
        if recipe.reading.files or recipe.reading.summed
        else None,
        _earlier_steps(whole),
        slot("steps") if recipe.steps else None,
        html.Div(turner, hidden=pages < 2),
        None
        if recipe.steps
        else hint(
            "What you do under ", link_to(["Clean"], "Clean"), ", Edit and Table is listed here as steps."
        ),
        row(*tools),
        hint("Use other data opens a second graph, with these steps, filters, columns and look."),
        dcc.Store("steps-of", data=whole.key),
    ]
    return html.Section(parts, id="recipe", className="card")


@part.panel("steps", Input("steps-page", "value"), scripted=False)
def steps(opened: OpenGraph, page: int) -> html.Ul:
    places = range(len(opened.recipe.steps))[(page - 1) * _STEPS_A_PAGE :][:_STEPS_A_PAGE]
    items = [_step(place, opened.recipe.steps[place], opened.problems[place]) for place in places]
    return html.Ul(items, className="recipe-list", key=f"{opened.key} {page}", **labelled("Steps"))


def _about_step(place: int, steps_of: str) -> dict[str, Any]:
    return {"graph": steps_of, "step": place, "steps of": steps_of}


@part.callback(Input({"switches-step": ALL}, "checked"), _STEPS_OF, PAGE_GRAPH)
def switch_step(_checked: list[bool], steps_of: str, key: str) -> None:
    listed = workspace().get(key).recipe.steps
    for given in ctx.inputs_list[0]:
        place = given["id"]["switches-step"]
        if given["id"] == ctx.triggered_id and place < len(listed) and listed[place].off == given["value"]:
            ask_to_open(
                "switch step", "the changed graph", off=not given["value"], **_about_step(place, steps_of)
            )


@part.callback(Input({"removes-step": ALL}, "n_clicks"), _STEPS_OF)
def remove_step(clicks: list[int | None], steps_of: str) -> None:
    if any(clicks):
        ask_to_open(
            "remove step", "the changed graph", **_about_step(ctx.triggered_id["removes-step"], steps_of)
        )


@part.callback(Input({"adjusts-step": ALL}, "n_clicks"), _STEPS_OF)
def adjust_step(clicks: list[int | None], steps_of: str) -> None:
    if any(clicks):
        about = _about_step(ctx.triggered_id["adjusts-step"], steps_of)
        ask_to_preview({"kind": "join again", "name": "the node table", **about})


@part.callback(Input({"removes-file": ALL}, "n_clicks"), _STEPS_OF)
def remove_file(clicks: list[int | None], steps_of: str) -> None:
    if any(clicks):
        file = workspace().get(steps_of).recipe.reading.files[ctx.triggered_id["removes-file"]]
        ask_to_open("remove file", "the changed graph", graph=steps_of, file=file.name)


def steps_in_words(whole: OpenGraph) -> list[str]:
    """Return how often each kind of step was taken. Their own words would name what was removed."""
    applied = [step for step, problem in zip(whole.recipe.steps, whole.problems, strict=True) if not problem]
    counts = Counter(step.kind.replace("_", " ").capitalize() for step in applied if not step.off)
    return [f"{kind}: {counted(count, 'step')}" for kind, count in counts.items()]

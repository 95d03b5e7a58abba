"""Data: open, paste or generate a graph, and see what was read."""

import io
from contextlib import suppress
from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import ALL, Input, State, ctx, html

from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.examples import EXAMPLES
from nodelens.components.attributes import labelled, marked
from nodelens.components.forms.controls import Controls, controls, options
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, Page, slot
from nodelens.components.frame.page_words import in_page_words
from nodelens.components.frame.tabs import tabs
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.table import table
from nodelens.components.text import (
    download,
    formula,
    hint,
    icon,
    link_to,
    listed_notes,
    picker,
    reading,
    row,
)
from nodelens.formats.listing import not_kept
from nodelens.formats.recipes.files import PASTED
from nodelens.formats.recipes.steps import SetDirection, WeighByCount
from nodelens.formats.registry import FORMATS
from nodelens.formats.writing import WRITERS
from nodelens.pages import overview, recipe_panel, types_panel
from nodelens.pages.explore import expanding
from nodelens.pages.opening import ask_to_open, ask_to_preview
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

page = Page(
    "/",
    "Data",
    "",
    words=(
        "Open or import a file",
        "Export to Gephi, GEXF or GraphML",
        "Linked tables, SQLite, types and their schema",
        "Replay the steps on next month's data",
        "Generate a random graph",
        "Project a bipartite (two-mode) graph",
    ),
)
page.parts.extend([recipe_panel.part, types_panel.panels])


def _from_file() -> Children:
    formats = hint(
        "Any table: a log, a survey, a matrix. Exports of papers. GEXF, GraphML, Pajek, JSON and a dozen "
        "more. Several files can come together."
    )
    return [
        picker(
            "file", "drop-zone", icon("upload"), html.Strong("Drop files anywhere, or choose them"), formats
        ),
        row(
            hint("No edges, only rows of features?"),
            picker("features", "tool", icon("upload"), "Link similar rows"),
        ),
    ]


def _from_text() -> Children:
    example = "source,target\nAda,Ben\nBen,Cleo"
    text = dmc.Textarea(
        id="pasted", placeholder=example, autosize=True, minRows=5, maxRows=9, **labelled("Text to open")
    )
    return [text, dmc.Button("Open this text", id="open-pasted", size="xs")]


def _from_model() -> Children:
    forms = {
        name: (
            model.title,
            [
                hint(model.meaning),
                *controls("model", model.parameters, None, {}, f"{name}."),
                formula(model.formula),
            ],
        )
        for name, model in measures("models").items()
    }
    return [
        tabs("model", forms, "model", pills=True, across=3),
        dmc.Button("Generate", id="generate", size="xs"),
    ]


def _from_example() -> Children:
    buttons = [
        html.Button(
            [html.Strong(example.title), hint(example.about)], id={"example": name}, className="example"
        )
        for name, example in EXAMPLES.items()
    ]
    return [html.Div(buttons, className="examples")]


def _projections(opened: OpenGraph) -> html.Div | None:
    sides = opened.recipe.reading.schema.sides
    if not sides or opened.recipe.reading.options.project or not opened.recipe.has_its_first_nodes:
        return None
    buttons = [html.Button(side, id={"project": place}, className="tool") for place, side in enumerate(sides)]
    why = "Opens the nodes of one side, linked where they share neighbours."
    return html.Div([html.Span("Two modes. Project onto"), *buttons], className="row packed", title=why)


def _offer_of_counts(graph: Graph) -> html.Div | None:
    if not (graph.merge_rule.count or graph.roles.count) or graph.weighted:
        return None
    why = "Pairs with many records then count as stronger ties."
    return html.Div(
        html.Button("Use the counts as weights", id="weigh-by-count", className="tool", title=why)
    )


def _about_records(graph: Graph) -> html.P | None:
    said = []
    if graph.roles.time:
        with suppress(InputError):  # the notes say why the times can't be read
            said.append(graph.timeline.span_in_words())
    if kinds := [kind or "none" for kind in graph.kinds]:
        said.append(
            f"of {counted(len(kinds), 'kind')}" + (f": {', '.join(kinds)}" if len(kinds) <= 6 else "")
        )
    if not said and not graph.repeated:
        return None
    count = counted(len(graph.record_arrays.sources), "record")
    is_summed = graph.roles.count and (graph.roles.step or not graph.roles.time)
    meaning = "sums some rows of the log" if is_summed else "is one row of the data"
    return reading(
        ", ".join(filter(None, [count, *said])), f". A record {meaning}. The Table page lists them."
    )


def _how_it_was_read(opened: OpenGraph) -> html.Section:
    graph = opened.graph
    choices = options({"undirected": "Undirected", "directed": "Directed"})
    value = "directed" if graph.directed else "undirected"
    direction = dmc.SegmentedControl(id="direction", data=choices, value=value, size="xs")
    read = opened.recipe.reading
    direction.disabled = bool(read.options.project or read.schema.counts)
    adjust = html.Button("Adjust…", id="adjust", className="tool")
    tools = [direction, adjust if read.network_files or read.summed else None]
    title: list[Any] = [html.H2(graph.name)]
    notes = graph.notes + opened.file_look.notes()
    if kind := FORMATS.get(read.schema.format):
        title.append(html.Span(kind.title, className="hint"))
    if graph.self_loops:
        loops = counted(graph.self_loops, "self-loop")
        notes.append(f"{loops}: kept in the edge table, but no measure uses them.")
    parts = [row(*title), _about_records(graph), listed_notes(notes, id="notes"), row(*tools)]
    return html.Section([*parts, _offer_of_counts(graph), _projections(opened)], className="card")


def _saving(opened: OpenGraph) -> html.Div:
    """Return the controls for saving the graph.

    assets/exports.mjs acts on these, as only the browser knows what the view shows.
    """
    formats = [html.Option(writer.title, value=suffix) for suffix, writer in WRITERS.items()]
    looks = dmc.Checkbox(
        id="export-view", label="With positions, colours and sizes as shown", checked=True, size="xs"
    )
    choice = [
        html.H3("Save the filtered graph" if opened.whole else "Save the graph"),
        html.Select(formats, id="export-format", **labelled("Format to save in")),
        html.Button(
            [icon("download"), "Download"], id="export", className="tool", **marked(graph=opened.key)
        ),
    ]
    merges = dmc.Checkbox(
        id="export-edges", label="A row for each edge, not each record", checked=False, size="xs"
    )
    # exports.mjs shows the remarks of the format that is chosen.
    remarks = [
        html.P(
            in_page_words(said),
            className="hint",
            hidden=suffix != next(iter(WRITERS)),
            **marked(suffix=suffix),
        )
        for suffix in WRITERS
        for said in not_kept(opened.graph, suffix)
    ]
    parts = [html.Header(choice), looks, merges if opened.graph.repeated else None, *remarks]
    return html.Div([*parts, html.Div(id="exporting")], className="exhibit stack saving")


@page.layout
def layout(opened: OpenGraph) -> Children:
    sources = {
        "file": ("File", _from_file()),
        "paste": ("Paste", _from_text()),
        "generate": ("Generate", _from_model()),
        "examples": ("Examples", _from_example()),
    }
    return [
        recipe_panel.what_changed(workspace().document(opened.key)),
        *overview.layout(opened, "data-overview"),
        tabs("source", sources, "source"),
        _how_it_was_read(opened.whole or opened),
        types_panel.layout(opened),
        recipe_panel.card(opened.whole or opened),
        _saving(opened),
        slot("data-nodes"),
    ]


@page.panel("data-overview", scripted=False)
def largest_groups(opened: OpenGraph) -> Children:
    return [*overview.shown(opened), html.Div(link_to(expanding.tab.place, "Search it", class_name="tool"))]


@page.panel("data-nodes")
def nodes(opened: OpenGraph) -> Children:
    opened.columns.refresh()
    if opened.recipe.reading.made_by or opened.recipe.reading.summed or opened.recipe.files:
        scripts.show("edges", opened.variable.attribute("edges"))
    frame = opened.columns.table().reset_index(allow_duplicates=True)
    edges = download("Edges", f"api/graphs/{opened.key}/tables/edges.csv", "the edge table")
    return [
        table(
            opened,
            "nodes",
            "Filtered nodes" if opened.whole else "Nodes",
            frame,
            "node",
            np.arange(len(frame)),
            rows=6,
            also=edges,
        )
    ]


@page.callback(Input("open-pasted", "n_clicks"), State("pasted", "value"))
def open_pasted(clicks: int | None, text: str | None) -> None:
    if clicks:
        upload = workspace().receive(PASTED, io.BytesIO((text or "").encode(errors="replace")))
        ask_to_open("file", "the pasted text", uploads=[upload])


@page.callback(
    Input("generate", "n_clicks"), State("model", "value"), State(Controls("model").component_id, "value")
)
def generate(clicks: int | None, model: str, _values: object) -> None:
    if clicks:
        ask_to_open(
            "model", measures("models")[model].title, model=model, values=Controls.by_name(ctx.states_list[1])
        )


@page.callback(Input({"example": ALL}, "n_clicks"))
def open_example(clicks: list[int | None]) -> None:
    if any(clicks):
        name = ctx.triggered_id["example"]
        ask_to_open("example", EXAMPLES[name].title, example=name)


@page.callback(Input("direction", "value"), PAGE_GRAPH)
def change_direction(direction: str, key: str) -> None:
    opened = workspace().shown(key)
    if not opened or opened.graph.directed == (directed := direction == "directed"):
        return
    recipe = opened.recipe
    is_set_by_a_step = any(isinstance(step, SetDirection) and not step.off for step in recipe.steps)
    if recipe.reading.network_files and recipe.has_its_first_nodes and not is_set_by_a_step:
        ask_to_open("again", opened.graph.name, graph=key, options={"directed": directed})
    else:
        change(key, lambda document: document.edit(SetDirection(directed)))


@page.callback(Input("adjust", "n_clicks"), PAGE_GRAPH)
def adjust(clicks: int | None, key: str) -> None:
    if clicks and workspace().shown(key):
        ask_to_preview({"kind": "again", "name": workspace().document(key).whole.graph.name, "graph": key})


@page.callback(Input({"project": ALL}, "n_clicks"), PAGE_GRAPH)
def project(clicks: list[int | None], key: str) -> None:
    opened = workspace().shown(key)
    if opened and any(clicks):
        side = opened.recipe.reading.schema.sides[ctx.triggered_id["project"]]
        ask_to_open("beside", f"the projection onto {side}", graph=key, side=side)


@page.callback(Input("weigh-by-count", "n_clicks"), PAGE_GRAPH)
def weigh_by_count(clicks: int | None, key: str) -> None:
    if clicks:
        change(key, lambda document: document.edit(WeighByCount()))

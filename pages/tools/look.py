"""Look: how nodes, edges and names are drawn, and the saved picture."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, ctx, html

from nodelens.algorithms.measure import Parameter
from nodelens.components.attributes import marked
from nodelens.components.forms.column_menus import column_menu, with_columns
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, TOOLS, Page, slot
from nodelens.components.frame.tabs import tabs
from nodelens.components.text import hint, icon
from nodelens.pages.tools import look_colours, look_layouts
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.look import BY_SOURCE, CHOICES, SPANS
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.column_styles import (
    look_in_use,
)

page = Page(
    "/look",
    "Look",
    TOOLS,
    stays=True,
    parts=[look_colours.tab, look_layouts.tab],
    words=(
        "Appearance",
        "Layout: ForceAtlas2, spring, circular",
        "Node labels and names",
        "Preview and export a picture",
        "Legend, title and caption",
        "Name a community",
        "Colours and palettes",
    ),
)
_COLUMN_MENUS = ("label", "shape", "edge_colour", "edge_size", "edge_label")
_STROKES_ONLY = "Above 2,500 edges, lines are straight and one pixel wide."


def _styles(opened: OpenGraph) -> dict[str, list[Parameter]]:
    look, graph, of_edges = opened.look, opened.graph, opened.columns.of_edges

    def choice(name: str, label: str, why: str = "") -> Parameter:
        return Parameter(name, label, getattr(look, name), why, choices=CHOICES[name])

    def factor(name: str, label: str, why: str = "", advanced: bool = False) -> Parameter:
        return Parameter(name, label, getattr(look, name), why, (*SPANS[name], 0.1), advanced=advanced)

    def menu(
        name: str, label: str, titles: dict[Any, str], why: str = "", advanced: bool = False
    ) -> Parameter:
        return column_menu(name, label, getattr(look, name), titles, why, advanced)

    def switch(name: str, label: str, why: str = "", **more: Any) -> Parameter:
        return Parameter(name, label, getattr(look, name), why, **more)

    names = {None: "Automatic", "": "id", **{name: name for name in graph.nodes.columns[:200]}}
    categories = {
        key: opened.columns.title(one) for key, one in opened.columns.listed().items() if one.is_grouped
    }
    edge_columns = {key: key for key in of_edges}
    edge_numbers = {key: key for key, column in of_edges.items() if not column.is_grouped}
    backbone = "The backbone: those that matter most to their ends. The measures still use all."
    return {
        "Nodes": [
            choice("palette", "Category colours"),
            choice("ramp", "Number colours"),
            choice(
                "scale",
                "Scale of the colours",
                "Where a value is 0 or less, a square root stands in for the logarithm.",
            ),
            factor("node_size", "Size"),
            menu("label", "Names from", names),
            menu("shape", "Shape by", {"": "None", **categories}, advanced=True),
            factor("size_range", "Range of sizes", "How much larger the largest nodes are.", advanced=True),
            factor("name_count", "How many names", "The largest nodes are named first.", advanced=True),
            factor("name_size", "Size of the names", advanced=True),
            Parameter("always_named", "Always name", look.always_named, "Names or ids.", advanced=True),
            switch("hulls", "A hull behind each community", advanced=True),
        ],
        "Edges": [
            Parameter(
                "backbone",
                "Share of edges drawn",
                look_in_use(opened).backbone,
                backbone,
                (*SPANS["backbone"], 0.01),
            ),
            menu(
                "edge_colour",
                "Edge colour",
                {"": "Automatic", BY_SOURCE: "As its source node", **edge_columns},
            ),
            factor("edge_width", "Width", _STROKES_ONLY),
            factor("edge_opacity", "Opacity"),
            switch("by_weight", "Heavier edges are wider", needs="weighted"),
            switch("curved", "Curved, so that directions and kinds part"),
            switch("bundled", "Bundled, where they run the same way"),
            menu("edge_size", "Width by", {"": "Automatic", **edge_numbers}, _STROKES_ONLY, advanced=True),
            menu(
                "edge_label",
                "Labels from",
                {"": "None", **edge_columns},
                "Where there is room.",
                advanced=True,
            ),
            switch("tinted", "Edges inside a community take its colour", advanced=True),
        ],
        "Picture": [Parameter("pixels", "PNG width", int(look.pixels), "In pixels.", (400, 6000, 100))],
    }


def _button(label: str, does: str, symbol: str = "download") -> html.Button:
    return html.Button([icon(symbol), label], className="tool", **marked(does=does))


@page.layout
def layout(opened: OpenGraph) -> list[Any]:
    styles = {title: controls("look", listed, opened.graph, {}) for title, listed in _styles(opened).items()}
    style = [
        hint("The menus above the picture choose the columns for colour and size."),
        *(part for title in ("Nodes", "Edges") for part in (html.H2(title), *styles[title])),
    ]
    picture = [
        hint("A saved picture is white, and has its title, legend and notes beneath it."),
        *(
            box(
                id={"caption": name},
                label=name.title(),
                value=getattr(opened.look, name),
                debounce=500,
                size="xs",
            )
            for name, box in (("title", dmc.TextInput), ("notes", dmc.Textarea))
        ),
        *styles["Picture"],
        html.Div([_button(kind.upper(), kind) for kind in ("svg", "pdf", "png")], className="row start"),
        html.H2("The same look for another graph"),
        hint("A saved look holds this picture's columns, colours, sizes and scales."),
        html.Div(
            [_button("Save this look", "save-look"), _button("Use a saved look", "use-look", "upload")],
            className="row start",
        ),
    ]
    contents = {
        "style": ("Style", style),
        "colours": ("Legend", [slot("legend-settings")]),
        "layout": ("Layout", look_layouts.layout(opened)),
        "picture": ("Picture", picture),
    }
    return [tabs("look-view", contents, "look", pills=True)]


@page.callback(Input({"caption": ALL}, "value"), PAGE_GRAPH)
def change_caption(_texts: list[str], key: str) -> None:
    texts = {box["id"]["caption"]: box.get("value") for box in ctx.inputs_list[0]}
    change(key, lambda document: document.restyle(texts), stays=True)


@page.callback(Controls("look"), PAGE_GRAPH)
def restyle(_values: list[Any], key: str) -> None:
    def make(document: Document) -> bool:
        touched = {source["name"] for source in ctx.triggered_prop_ids.values()}
        parameters = [
            one for listed in _styles(document.shown).values() for one in listed if one.name in touched
        ]
        return document.restyle(
            with_columns(settings(parameters, Controls.by_name(ctx.inputs_list[0])), *_COLUMN_MENUS)
        )

    change(key, make, stays=True)

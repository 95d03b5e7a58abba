"""Look: palettes, sizes, edges and names, and the layouts."""

from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, ctx, html

from nodelens.algorithms.layout.force_layout import STYLES
from nodelens.algorithms.measure import SEED, WEIGHTS_AS_STRENGTHS, Parameter
from nodelens.components.attributes import labelled, marked
from nodelens.components.changes import change
from nodelens.components.columns import partition_columns
from nodelens.components.controls import Controls, control, controls, settings
from nodelens.components.groups import selected_nodes
from nodelens.components.page import PAGE_GRAPH, Page, slot
from nodelens.components.tabs import tabs
from nodelens.components.text import hint, icon, row
from nodelens.components.visitor import workspace
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.look import BY_SOURCE, CHOICES, SPANS
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.dressing import (
    are_communities,
    coloured_groups,
    look_in_use,
    with_group_renamed,
)
from nodelens.workspace.views.layouts import LAYOUTS, frames_of

page = Page("/look", "Look", "Explore", stays=True)
_ABOUT = {
    "force": "Edges pull and nodes push, so groups gather.",
    "groups": "Each group fills a disc of its own.",
    "layers": "Every arc leads downward. It needs a directed graph without cycles.",
    "two_rows": "Each side of a two-mode graph in a row.",
    "circular": "Each group gets an arc, from its highest degree down.",
    "radial": "Rings of hops around the selected node, or else the one with the most neighbours.",
    "spectral": "The two smoothest eigenvectors of the Laplacian.",
    "columns": "Such as longitude and latitude, or two measures.",
}


def _as_choice(column: str | None) -> str:
    """A menu's value can't be empty."""
    return "auto" if column is None else f"={column}"


def _menu(name: str, label: str, chosen: str | None, titles: dict[str | None, str]) -> Parameter:
    choices = {_as_choice(column): title for column, title in titles.items()}
    return Parameter(
        name, label, _as_choice(chosen) if chosen in titles else next(iter(choices)), choices=choices
    )


def _read(chosen: dict[str, Any], *columns: str) -> dict[str, Any]:
    return chosen | {
        name: None if chosen[name] == "auto" else chosen[name][1:] for name in columns if name in chosen
    }


def _styles(opened: OpenGraph) -> dict[str, list[Parameter]]:
    look, graph = opened.look, opened.graph

    def choice(name: str, label: str, why: str = "") -> Parameter:
        return Parameter(name, label, getattr(look, name), why, choices=CHOICES[name])

    def factor(name: str, label: str, why: str = "", advanced: bool = False) -> Parameter:
        return Parameter(name, label, getattr(look, name), why, (*SPANS[name], 0.1), advanced=advanced)

    of_edges = {
        "": "Grey",
        BY_SOURCE: "As its source node",
    } | {key: key for key in opened.columns.of_edges}
    return {
        "Nodes": [
            choice("palette", "Categories"),
            choice("ramp", "Numbers"),
            choice(
                "scale",
                "Their scale",
                "Where a value is 0 or less, a square root stands in for the logarithm.",
            ),
            factor("node_size", "Size"),
            _menu(
                "label",
                "Names from",
                look.label,
                {None: "Automatic", "": "id", **{name: name for name in graph.nodes.columns[:200]}},
            ),
            factor("name_count", "How many names", advanced=True),
            factor("name_size", "Their size", advanced=True),
        ],
        "Edges": [
            _menu("edge_colour", "Edge colour", look.edge_colour, dict(of_edges.items())),
            factor(
                "edge_width", "Width", "Above 2,500 edges, lines are one pixel wide and get darker instead."
            ),
            factor("edge_opacity", "Opacity"),
            Parameter(
                "backbone",
                "Share drawn",
                look_in_use(opened).backbone,
                "The backbone: those that matter most to their ends. The measures still use all.",
                (*SPANS["backbone"], 0.01),
            ),
            Parameter("by_weight", "Heavier edges are wider", look.by_weight, needs="weighted"),
            Parameter("curved", "Curved", look.curved, "Opposite arcs then part. Up to 2,500 edges."),
        ],
        "Groups": [
            Parameter("hulls", "A hull behind each community", look.hulls),
            Parameter("tinted", "Its edges take its colour", look.tinted),
        ],
        "Caption": [Parameter("pixels", "PNG width", int(look.pixels), "In pixels.", (400, 6000, 100))],
    }


def _layouts(opened: OpenGraph) -> dict[str, list[Parameter]]:
    numbers: dict[str | None, str] = {
        key: opened.columns.title(column)
        for key, column in opened.columns.offered().items()
        if column.kind == "number"
    }
    partitions: dict[str | None, str] = {
        choice.removeprefix("column:"): title for choice, title in partition_columns(opened).items()
    }
    x, y = opened.file_look.axes or list(numbers)[:2]
    axes = {"square": "Stretched to a square", "equal": "In the same unit", "map": "Longitude and latitude"}
    usual = (
        "map" if str(x).lower().startswith(("lon", "lng")) else "equal" if opened.file_look.axes else "square"
    )
    return {
        "force": [
            Parameter("style", "Style", "readable", choices=STYLES),
            Parameter(
                "gravity",
                "Gravity",
                1.0,
                "More of it gives a rounder, more even picture.",
                (0.1, 30, 0.1),
                True,
            ),
            WEIGHTS_AS_STRENGTHS,
            replace(SEED, help="Another number gives another picture."),
        ],
        "circular": [_menu("groups", "Groups", None, partitions | {"": "None"})],
        "groups": [_menu("by", "Groups", None, partitions)],
        "layers": [],
        "two_rows": [],
        "radial": [],
        "spectral": [],
        "columns": [
            _menu("x", "Across", x, numbers),
            _menu("y", "Up", y, numbers),
            Parameter("axes", "Axes", usual, choices=axes),
        ],
    }


@page.layout
def layout(opened: OpenGraph) -> list[Any]:
    styles = {title: controls("look", listed, opened.graph, {}) for title, listed in _styles(opened).items()}
    of_elements = [part for title in ("Nodes", "Edges") for part in (html.H2(title), *styles[title])]
    texts = [
        box(
            id={"caption": name},
            label=name.title(),
            value=getattr(opened.look, name),
            debounce=500,
            size="xs",
        )
        for name, box in (("title", dmc.TextInput), ("notes", dmc.Textarea))
    ]
    saving = [
        html.Button([icon("download"), kind.upper()], className="tool", **marked(does=kind))
        for kind in ("svg", "pdf", "png")
    ]
    forms = [
        html.Div(
            [hint(_ABOUT[kind]), *controls("layout", listed, opened.graph, opened.settings)],
            id=f"layout-{kind}",
            className="stack",
            hidden=True,
        )
        for kind, listed in _layouts(opened).items()
    ]
    buttons = row(
        html.Button("Lay out", id="lay-out", className="tool primary"),
        html.Button("Remove overlap", className="tool", **marked(does="move-apart")),
    )
    kinds = control("layout-kind", Parameter("kind", "Layout", "force", choices=LAYOUTS), {})
    return [
        tabs(
            "look-view",
            {
                "style": (
                    "Style",
                    [
                        hint("The menus above the picture choose the columns for colour and size."),
                        *of_elements,
                    ],
                ),
                "groups": ("Groups", [*styles["Groups"], slot("group-names")]),
                "layout": ("Layout", [kinds, *forms, buttons]),
                "picture": (
                    "Picture",
                    [
                        hint("A saved picture is white, with these beneath it."),
                        *texts,
                        *styles["Caption"],
                        row(*saving),
                    ],
                ),
            },
            "look",
            pills=True,
        )
    ]


@page.panel("group-names", Input("look-view", "value"), Input("columns-changed", "data"), scripted=False)
def group_names(opened: OpenGraph, tab: str, _changed: Any) -> list[Any]:
    key = look_in_use(opened).colour
    if tab != "groups":
        return []
    if not key or not are_communities(column := opened.columns.find(key)):
        return [hint("Colour the nodes by community, and each can be given a name here.")]
    named = coloured_groups(opened, column)
    boxes = [
        dmc.TextInput(
            id={"group-of": leader.encode().hex()},
            value=name,
            leftSection=html.Span(className="swatch", style={"background": f"var(--hue-{code})"}),
            debounce=True,
            size="xs",
            **labelled(f"Name of community {code}"),
        )
        for code, name, leader, _ in named.itertuples()
    ]
    return [
        hint(
            "Each is named for a value that its members share, or for those who lead it. "
            "Type another, or nothing to go back."
        ),
        *boxes,
    ]


@page.callback(Input({"group-of": ALL}, "value"), PAGE_GRAPH)
def rename_group(_names: list[str], key: str) -> None:
    def make(document: Document) -> bool:
        shown, leader = document.shown, bytes.fromhex(ctx.triggered_id["group-of"]).decode()
        return document.restyle(
            {"group_names": with_group_renamed(shown, leader, (ctx.triggered[0]["value"] or "").strip())}
        )

    if len(ctx.triggered) == 1 and ctx.triggered_id:
        change(key, make, stays=True)


@page.callback(Input({"caption": ALL}, "value"), PAGE_GRAPH)
def change_caption(_texts: list[str], key: str) -> None:
    texts = {box["id"]["caption"]: box.get("value") for box in ctx.inputs_list[0]}
    change(key, lambda document: document.restyle(texts), stays=True)


_KIND = {"controls": "layout-kind", "name": "kind", "slides": False}


@page.callback(*(Output(f"layout-{kind}", "hidden") for kind in LAYOUTS), Input(_KIND, "value"), on_load=True)
def show_its_form(chosen: str) -> list[bool]:
    return [kind != chosen for kind in LAYOUTS]


@page.callback(Controls("look"), PAGE_GRAPH)
def restyle(_values: list[Any], key: str) -> None:
    def make(document: Document) -> bool:
        touched = {source["name"] for source in ctx.triggered_prop_ids.values()}
        parameters = [
            one for listed in _styles(document.shown).values() for one in listed if one.name in touched
        ]
        return document.restyle(
            _read(settings(parameters, Controls.by_name(ctx.inputs_list[0])), "label", "edge_colour")
        )

    change(key, make, stays=True)


@page.callback(
    Input("lay-out", "n_clicks"),
    State(Controls("layout").component_id, "value"),
    State(_KIND, "value"),
    State("selection", "data"),
    PAGE_GRAPH,
)
def lay_out(
    clicks: int | None, _values: list[Any], kind: str, selection: dict[str, Any] | None, key: str
) -> None:
    def make(document: Document) -> None:
        opened = workspace().get(key)
        chosen = _read(
            settings(_layouts(opened)[kind], Controls.by_name(ctx.states_list[0])), "groups", "by", "x", "y"
        )
        if kind == "radial" and (nodes := selected_nodes(selection, opened.graph.n)):
            chosen["centre"] = opened.graph.ids[nodes[0]]
        document.lay_out(frames_of(document.shown, kind, **chosen))

    if clicks:
        change(key, make, stays=True)

"""Look's tab of layouts."""

from dataclasses import replace

from dash import Input, Output, State, ctx, html

from nodelens.algorithms.layout.force_layout import STYLES
from nodelens.algorithms.measure import SEED, WEIGHTS_AS_STRENGTHS, Parameter
from nodelens.components.attributes import marked
from nodelens.components.forms.column_menus import column_menu, with_columns
from nodelens.components.forms.columns import partition_columns
from nodelens.components.forms.controls import Controls, control, controls, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.groups import selected_nodes
from nodelens.components.text import hint, row
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.layouts import LAYOUTS, frames_of

tab = Panels()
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
    if str(x).lower().startswith(("lon", "lng")):
        usual = "map"
    elif opened.file_look.axes:
        usual = "equal"
    else:
        usual = "square"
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
        "circular": [column_menu("groups", "Groups", None, partitions | {"": "None"})],
        "groups": [column_menu("by", "Groups", None, partitions)],
        "layers": [],
        "two_rows": [],
        "radial": [],
        "spectral": [],
        "columns": [
            column_menu("x", "Horizontal axis", x, numbers),
            column_menu("y", "Vertical axis", y, numbers),
            Parameter("axes", "Axes", usual, choices=axes),
        ],
    }


@tab.layout
def layout(opened: OpenGraph) -> Children:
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
    return [kinds, *forms, buttons]


_KIND = {"controls": "layout-kind", "name": "kind", "slides": False}


@tab.callback(*(Output(f"layout-{kind}", "hidden") for kind in LAYOUTS), Input(_KIND, "value"), on_load=True)
def show_its_form(chosen: str) -> list[bool]:
    return [kind != chosen for kind in LAYOUTS]


@tab.callback(
    Input("lay-out", "n_clicks"),
    State(Controls("layout").component_id, "value"),
    State(_KIND, "value"),
    State("selection", "data"),
    PAGE_GRAPH,
)
def lay_out(clicks: int | None, _values: object, kind: str, selection: Selected | None, key: str) -> None:
    def make(document: Document) -> None:
        opened = workspace().get(key)
        chosen = with_columns(
            settings(_layouts(opened)[kind], Controls.by_name(ctx.states_list[0])), "groups", "by", "x", "y"
        )
        if kind == "radial" and (nodes := selected_nodes(selection, opened.graph.n)):
            chosen["centre"] = opened.graph.ids[nodes[0]]
        document.lay_out(frames_of(document.shown, kind, **chosen))

    if clicks:
        change(key, make, stays=True)

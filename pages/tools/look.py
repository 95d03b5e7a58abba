"""Look: how nodes, edges and names are drawn, and the saved picture."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, ctx, html

from nodelens.algorithms.measure import Parameter
from nodelens.components.attributes import marked
from nodelens.components.forms.column_menus import column_menu, with_columns
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, TOOLS, Page, slot
from nodelens.components.frame.tabs import tabs
from nodelens.components.text import hint, icon
from nodelens.pages.tools import look_colours, look_layouts
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.look import BY_SOURCE, SETTINGS, Setting, roles_of_columns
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
        "Save a picture or figure for a paper, poster or slide",
        "Export an image (PNG, SVG, PDF)",
        "Appearance",
        "Layout: ForceAtlas2, spring, circular",
        "Node labels and names",
        "Preview and export a picture",
        "Legend, title and caption",
        "Name a community",
        "Colours and palettes",
    ),
)
_COLUMN_MENUS = (*roles_of_columns("nodes"), *roles_of_columns("edges"))


def _columns_for(name: str, opened: OpenGraph) -> dict[Any, str]:
    """Return the entries of a setting's menu of columns."""
    columns = opened.columns
    if name == "label":
        return {None: "Automatic", "": "id", **{one: one for one in opened.graph.nodes.columns[:200]}}
    if name == "shape":
        return {"": "None"} | {
            key: columns.title(one) for key, one in columns.listed().items() if one.is_grouped
        }
    if name == "edge_size":
        return {"": "Automatic"} | {key: key for key, one in columns.of_edges.items() if not one.is_grouped}
    if name == "edge_colour":
        first = {"": "Automatic", BY_SOURCE: "As its source node"}
    else:
        first = {"": "None"}
    return first | {key: key for key in columns.of_edges}


def _parameter(name: str, setting: Setting, opened: OpenGraph) -> Parameter:
    if setting.column_of:
        titles = _columns_for(name, opened)
        return column_menu(
            name, setting.label, getattr(opened.look, name), titles, setting.help, setting.advanced
        )
    value = getattr(look_in_use(opened), name)
    if setting.span and isinstance(setting.span[2], int):
        value = int(value)
    return Parameter(
        name,
        setting.label,
        value,
        setting.help,
        setting.span,
        choices=setting.choices,
        needs=setting.needs,
        advanced=setting.advanced,
    )


def _styles(opened: OpenGraph) -> dict[str, list[Parameter]]:
    """Return the parameters of the controls, by the heading that they stand under."""
    styles: dict[str, list[Parameter]] = {}
    for name, setting in SETTINGS.items():
        if setting.label:
            styles.setdefault(setting.group, []).append(_parameter(name, setting, opened))
    return styles


def _button(label: str, does: str, symbol: str = "download") -> html.Button:
    return html.Button([icon(symbol), label], className="tool", **marked(does=does))


@page.layout
def layout(opened: OpenGraph) -> Children:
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
def restyle(_values: object, key: str) -> None:
    def make(document: Document) -> bool:
        touched = {source["name"] for source in ctx.triggered_prop_ids.values()}
        parameters = [
            one for listed in _styles(document.shown).values() for one in listed if one.name in touched
        ]
        return document.restyle(
            with_columns(settings(parameters, Controls.by_name(ctx.inputs_list[0])), *_COLUMN_MENUS)
        )

    change(key, make, stays=True)

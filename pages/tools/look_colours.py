"""Look's tab for what the legend shows: a colour and a name for each category, and the ends of each scale."""

import re
import secrets
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, ctx, html, set_props

from nodelens.algorithms.declarations.columns import Column
from nodelens.components.attributes import labelled
from nodelens.components.forms.controls import as_typed
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.text import hint, row
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.look import BY_SOURCE, Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.column_styles import (
    are_communities,
    coloured_groups,
    edge_colours,
    edge_column,
    edge_strands,
    look_in_use,
    node_colours,
    with_group_renamed,
    without_group_of,
)
from nodelens.workspace.views.legends import Legend
from nodelens.workspace.views.palettes import colours_by_code, palette

tab = Panels()


def _as_id(text: str) -> str:
    """Return a text as an id. Dash can't tell apart ids that hold a dot."""
    return text.encode().hex()


def _triggering(part: str) -> tuple[str, Any] | None:
    """Return the text in the id of the one box that has changed, and its value."""
    if len(ctx.triggered) != 1 or not ctx.triggered_id:
        return None
    return bytes.fromhex(ctx.triggered_id[part]).decode(), ctx.triggered[0]["value"]


def _categories(legend: Legend, look: Look, leaders: dict[int, str]) -> list[html.Div]:
    hues = colours_by_code(legend, palette(look.palette, look.ramp))
    rows = []
    for code, name, *_ in legend.get("entries", ()):
        box_id = {"colour-of": _as_id(legend["keys"][code])}
        if code in leaders:
            box_id = {"colour-of-group": _as_id(leaders[code])}
        colour = dmc.ColorInput(
            id=box_id,
            value=hues[code],
            swatches=[palette(look.palette)[f"hue-{hue}"] for hue in range(14)],
            withEyeDropper=False,
            size="xs",
            **labelled(f"Colour of {name}"),
        )
        title: Any = html.Span(name)
        if code in leaders:
            title = dmc.TextInput(
                id={"group-of": _as_id(leaders[code])},
                value=name,
                debounce=True,
                size="xs",
                **labelled(f"Name of community {code}"),
            )
        rows.append(html.Div([colour, title], className="tool-and-hint"))
    return rows


def _range(column: Column, look: Look) -> html.Div:
    boxes = [
        dmc.NumberInput(
            id={"range-of": _as_id(column.name), "end": end},
            value="" if value is None else value,
            placeholder=word,
            debounce=700,
            hideControls=True,
            allowedDecimalSeparators=[".", ","],
            size="xs",
            w=92,
            **labelled(f"{word.title()} {column.name}"),
        )
        for end, (word, value) in enumerate(
            zip(("lowest", "highest"), look.ranges.get(column.name, (None, None)), strict=True)
        )
    ]
    return html.Div([html.Span(column.name), *boxes], className="control choice")


@tab.panel("legend-settings", Input("look-view", "value"), Input("columns-changed", "data"), scripted=False)
def legend_settings(opened: OpenGraph, open_tab: str, _changed: object) -> Any:
    if open_tab != "colours":
        return []
    look = look_in_use(opened)
    parts = list[Any]()
    of_nodes = [opened.columns.find(key) for key in (look.colour, look.size) if key]
    of_edges = [
        edge_column(opened, key) for key in (look.edge_colour, look.edge_size) if key not in ("", BY_SOURCE)
    ]
    if look.colour and (column := of_nodes[0]).is_grouped:
        if are_communities(column):
            leaders = coloured_groups(opened, column)["leader"].to_dict()
        else:
            leaders = {}
        about = (
            "Each is named for a value that its members share, or for those who lead it. "
            "Type another name, or nothing to go back."
        )
        parts += html.H2(opened.columns.title(column)), hint(about) if leaders else None
        parts += _categories(node_colours(opened, column).legend, look, leaders)
    if look.edge_colour not in ("", BY_SOURCE) and of_edges[0].is_grouped:
        strands = edge_strands(opened, look.edge_colour)
        legend = (strands.colouring if strands else edge_colours(opened, look.edge_colour)).legend
        parts += html.H2(f"Edges by {look.edge_colour}"), *_categories(legend, look, {})
    if numbers := {column.name: column for column in (*of_nodes, *of_edges) if column.kind == "number"}:
        parts += (
            html.H2("Ends of the scales"),
            hint("Values beyond an end look like it. Fixed ends let two pictures be compared."),
        )
        parts += [_range(column, look) for column in numbers.values()]
    reset = html.Button("Back to the palette's colours", id="forget-picked", className="link")
    return html.Div([*parts, row(reset)], className="stack", key=secrets.token_hex(4))


@tab.callback(Input({"group-of": ALL}, "value"), PAGE_GRAPH)
def rename_group(_names: list[str], key: str) -> None:
    if changed := _triggering("group-of"):
        leader = changed[0]
        name = (changed[1] or "").strip()
        change(
            key,
            lambda document: document.restyle(
                {"group_names": with_group_renamed(document.shown, leader, name)}
            ),
            stays=True,
        )


def _is_complete(colour: str | None) -> bool:
    """Return False while a colour is still being typed."""
    return bool(re.fullmatch("#[0-9a-fA-F]{6}", colour or ""))


@tab.callback(Input({"colour-of": ALL}, "value"), PAGE_GRAPH)
def pick_colour(_colours: list[str], key: str) -> None:
    if (changed := _triggering("colour-of")) and _is_complete(changed[1]):
        change(
            key,
            lambda document: document.restyle({"picked": document.state.look.picked | dict([changed])}),
            stays=True,
        )


@tab.callback(Input({"colour-of-group": ALL}, "value"), PAGE_GRAPH)
def pick_group_colour(_colours: list[str], key: str) -> None:
    changed = _triggering("colour-of-group")
    if not changed or not _is_complete(changed[1]):
        return
    leader, colour = changed

    def make(document: Document) -> bool:
        others = without_group_of(document.shown, leader, document.state.look.group_colours)
        return document.restyle({"group_colours": others | {leader: colour}})

    change(key, make, stays=True)


@tab.callback(Input("forget-picked", "n_clicks"), PAGE_GRAPH)
def forget_picked(clicks: int | None, key: str) -> None:
    if clicks and change(
        key, lambda document: document.restyle({"picked": {}, "group_colours": {}}), stays=True
    ):
        set_props("columns-changed", {"data": secrets.token_hex(4)})


@tab.callback(Input({"range-of": ALL, "end": ALL}, "value"), PAGE_GRAPH)
def set_range(_ends: object, key: str) -> None:
    def make(document: Document) -> bool:
        ranges: dict[str, list[Any]] = {}
        for box in ctx.inputs_list[0]:
            value = None if box.get("value") in ("", None) else as_typed(box["value"])
            ranges.setdefault(bytes.fromhex(box["id"]["range-of"]).decode(), []).append(value)
        ranges = document.state.look.ranges | ranges
        return document.restyle(
            {"ranges": {name: ends for name, ends in ranges.items() if ends != [None, None]}}
        )

    change(key, make, stays=True)

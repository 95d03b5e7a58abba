"""One HTML file with the network view in it. It needs no server, and loads nothing."""

import base64
import json
import posixpath
import re
from html import escape
from importlib import resources
from typing import Any

from nodelens.components import scene
from nodelens.components.numbers import cell_texts
from nodelens.workspace.documents.look import BY_SOURCE
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import waited
from nodelens.workspace.views.dressing import are_communities, look_in_use
from nodelens.workspace.views.packets import pack

_MOST_COLUMNS = 30
_CARD_CELLS = 200_000
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data: blob:"
)


def asset(name: str) -> str:
    return resources.files("nodelens.assets").joinpath(name).read_text("utf-8")


def _modules(name: str, link: str, found: dict[str, str]) -> dict[str, str]:
    """A module and all that it imports, as addresses that hold their code. ``link`` plays the server."""

    def imported(match: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[1]))
        other = link if other == "server.mjs" else other
        if other not in found:
            _modules(other, link, found)
        return f'from "{other}"'

    found[name] = ""
    code = re.sub(r'from "(\.[^"]+)"', imported, asset(name))
    found[name] = "data:text/javascript;base64," + base64.b64encode(code.encode()).decode()
    return found


def json_script(value: Any, attributes: str) -> str:
    """Without a "<", no text in it can end the element."""
    return f"<script {attributes}>" + json.dumps(value).replace("<", "\\u003c") + "</script>"


def _answers(opened: OpenGraph) -> dict[str, Any]:
    look, positions = look_in_use(opened), waited(opened.positions.placement().settled)
    chosen = [name for name in (look.colour, look.size) if name]
    for name in chosen:
        waited(lambda name=name: opened.columns.values(name))  # type: ignore[misc]
    waited(opened.columns.refresh)
    table, columns = (
        opened.columns.table(),
        opened.columns.listed() | {key: opened.columns.find(key) for key in chosen},
    )
    known = [key for key, column in columns.items() if opened.columns.is_at_hand(column)]
    names = list(dict.fromkeys([*chosen, *known]))[:_MOST_COLUMNS]
    titles = [opened.columns.title(columns[name]) for name in names]
    on_cards = [title for title in titles if title in table][: min(_CARD_CELLS // max(len(table), 1), 12)]
    packets = {
        "topology": scene.topology(opened),
        "positions": pack({"frame": 0, "settled": True, "job": {}}, positions=positions),
        **{f"colours {name}": scene.colours(opened, name) for name in names},
        **{f"sizes {name}": scene.sizes(opened, name) for name in names if not columns[name].is_grouped},
        **{f"groups {name}": scene.groups(opened, name) for name in names if are_communities(columns[name])},
        "backbone": waited(lambda: scene.backbone(opened)),
        "map": waited(lambda: scene.map_packet(opened)),
        "details": waited(lambda: scene.details(opened)),
    }
    if look.edge_colour not in ("", BY_SOURCE):
        packets[f"edge-colours {look.edge_colour}"] = scene.edge_colours(opened, look.edge_colour)
    return {
        "packets": {path: base64.b64encode(packet).decode() for path, packet in packets.items()},
        "columns": [(name, columns[name].is_grouped) for name in names],
        "titles": titles,
        "cells": [
            (title, cell_texts(table[title], title in opened.graph.nodes and table[title].dtype.kind != "O"))
            for title in on_cards
        ],
    }


def standalone(opened: OpenGraph, before: str = "", after: str = "", in_notebook: bool = False) -> str:
    """``before`` and ``after`` are markup that goes around the picture."""
    start, link = (
        ("standalone/in_notebook.mjs", "standalone/kernel.mjs")
        if in_notebook
        else ("standalone/start.mjs", "standalone/offline.mjs")
    )
    styles = "".join(
        asset(f"{name}.css")
        for name in ("colours", "palettes", "icons", "canvas", "panel", "standalone/page")
    )
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(opened.graph.name or 'Network')}</title>"
        f"<style>{styles}</style>"
        + json_script({"imports": _modules(start, link, {})}, 'type="importmap"')
        + json_script(_answers(opened), 'type="application/json" id="answers"')
        + f'<main class="{"report" if before else "alone"}">{before}<div id="canvas"></div>{after}</main>'
        f'<script type="module">import "{start}";</script></html>'
    )

"""A panel's components as plain HTML, for the report."""

import json
from html import escape
from typing import Any

from dash import dcc, html
from plotly.io.json import to_json_plotly

from nodelens.components.frame.callback_types import Children
from nodelens.components.network_view.standalone import json_script
from nodelens.components.results.numbers import cell_texts
from nodelens.components.results.results_table import results_table
from nodelens.components.text import hint
from nodelens.workspace.documents.open_graph import OpenGraph

_ROWS = 10


def _grid(opened: OpenGraph, grid: Any) -> Children:
    frame = opened.caches.tables[grid.id["table"]].frame
    columns = [cell_texts(frame.iloc[:_ROWS, int(column["field"][1:])]) for column in grid.columnDefs]
    shown = results_table([column["headerName"] for column in grid.columnDefs], zip(*columns, strict=True))
    return [shown, hint(f"The first {_ROWS} of {len(frame):,} rows.") if len(frame) > _ROWS else None]


def as_html(opened: OpenGraph, part: Any) -> str:
    """Return a panel's components as HTML.

    Controls, stores and what only tells how to use them are left out.
    """
    if (
        part is None
        or isinstance(part, html.Button | html.A)
        or "interactive" in getattr(part, "className", "")
    ):
        return ""
    if isinstance(part, list | tuple):
        return "".join(as_html(opened, one) for one in part)
    if isinstance(part, str | int | float):
        return escape(str(part))
    if isinstance(part, dcc.Graph):
        as_dash_sends_it = json.loads(to_json_plotly(vars(part)["figure"]))  # with null for a gap
        figure = json_script(as_dash_sends_it, 'type="application/json"')
        return f'<div class="chart" style="height: {int(vars(part)["style"]["height"])}px">{figure}</div>'
    if type(part).__name__ == "AgGrid":
        return as_html(opened, _grid(opened, part))
    if part._namespace != "dash_html_components":
        return ""
    tag = type(part).__name__.lower()
    style = "; ".join(f"{name}: {value}" for name, value in getattr(part, "style", {}).items())
    classes = escape(getattr(part, "className", ""))
    return f'<{tag} class="{classes}" style="{escape(style)}">{as_html(opened, part.children)}</{tag}>'

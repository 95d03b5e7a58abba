"""The bar above every page: the open graphs, undo, and the ways to keep and show the work."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, dcc, html

from nodelens.components.attributes import labelled, marked
from nodelens.components.frame.scripts import effect, script
from nodelens.components.text import icon
from nodelens.pages import personal_link, report_columns

_EXPORTS = {  # assets/commands.mjs acts on these
    "work": ("All the work", "a .nodelens file, without its sources or what you removed"),
    "work-with-sources": ("All the work, with its sources", "every row, column and step, to do it again"),
    "recipe": ("The recipe alone", "as text, to use on other data"),
    "report": ("A report", "one HTML file, with the columns on show"),
    "svg": ("The picture as SVG", "with its legend"),
    "pdf": ("The picture as PDF", "for print"),
    "png": ("The picture as PNG", "Look sets its width"),
    "share": ("A link for the class", "each gets a copy of the work, in this view"),
}


def _tool(name: str, title: str, **more: Any) -> html.Button:
    return html.Button(icon(name), className="tool", title=title, **more)


def _closing() -> html.Details:
    asks = html.Summary(icon("close"), className="tool", title="Close this graph")
    how = html.Small("The list of graphs can reopen the last ten.")
    closes = html.Button(["Yes, close this graph", how], id="close-graph", **marked(answers=""))
    return html.Details([asks, html.Div(closes)], id="closing", className="menu")


def layout() -> html.Header:
    exports = [
        html.Button([title, html.Small(about)], **marked(does=name))
        for name, (title, about) in _EXPORTS.items()
    ]
    choosing: list[Any] = ["A report with more columns…", html.Small("choose what its readers may see")]
    exports.insert(4, html.Button(choosing, id="choose-report-columns", **marked(answers="")))
    return html.Header(
        [
            html.Div([html.Img(src="assets/logo.svg", alt=""), html.Span("nodelens")], className="brand"),
            # Without a value, it reports a change once it has its list, and the picture waits for the answer.
            dmc.Select(
                id="graph", value=None, allowDeselect=False, size="sm", w=280, **labelled("Open graphs")
            ),
            _closing(),
            html.Span(id="graph-size"),
            html.Span(id="saving", className="hint"),
            personal_link.layout(),
            _tool("undo", "Undo", id="undo"),
            _tool("redo", "Redo", id="redo"),
            html.Details(
                [
                    html.Summary([icon("download"), html.Span("Export")], className="tool", title="Export"),
                    html.Div(exports),
                ],
                id="exports",
                className="menu",
            ),
            html.Button(
                [icon("lessons"), html.Span("Present")],
                className="tool",
                title="Large type, and no controls",
                **marked(does="present"),
            ),
            dmc.ColorSchemeToggle(
                lightIcon=icon("sun"),
                darkIcon=icon("moon"),
                color="gray",
                id="theme",
                **labelled("Light or dark"),
            ),
            report_columns.dialog(),
            *(dcc.Store(name) for name in ("look", "columns-changed", "window-moved", "laid-out")),
        ],
        className="top-bar",
    )


def register(app: Dash) -> None:
    personal_link.register(app)
    report_columns.register(app)
    app.clientside_callback(script("commands", "listen"), effect("commands"), Input("undo", "id"))
    app.clientside_callback(
        script("saving", "watch"),
        effect("saving"),
        Input("look", "data"),
        Input({"canvas-request": ALL}, "data"),
    )

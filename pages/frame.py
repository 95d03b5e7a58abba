"""What every page shares: navigation, the graph switcher, and the canvas."""

from itertools import groupby
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, ctx, dcc, html, no_update, set_props

from nodelens.algorithms.errors import InputError
from nodelens.components.canvas import canvas
from nodelens.components.controls import options
from nodelens.components.page import Page
from nodelens.components.scripts import script
from nodelens.components.text import icon, problem
from nodelens.components.visitor import workspace
from nodelens.pages import import_preview, opening

_THEME: Any = {"fontFamily": "Inter, system-ui, sans-serif", "primaryColor": "blue", "primaryShade": 8}


def _navigation(pages: list[Page]) -> html.Nav:
    items: list[Any] = []
    for section, members in groupby(pages, lambda page: page.section):
        items.append(html.Div(section, className="nav-section"))
        for page in members:
            label = [icon(page.title.lower()), page.title]
            items.append(
                dmc.NavLink(label=label, href=page.path, active="exact", id=f"to-{page.title.lower()}")
            )
    return html.Nav(items)


def _top_bar() -> html.Header:
    def named(label: str) -> dict[str, Any]:
        return {"aria-label": label}

    return html.Header(
        [
            html.Div([html.Img(src="/assets/logo.svg", alt=""), "nodelens"], className="brand"),
            dmc.Select(id="graph", allowDeselect=False, size="sm", w=320, **named("Open graphs")),
            html.Button(
                icon("close"),
                id="close-graph",
                className="tool",
                title="Close this graph",
                **named("Close this graph"),
            ),
            html.Span(id="graph-size"),
            dmc.ColorSchemeToggle(
                lightIcon=icon("sun"),
                darkIcon=icon("moon"),
                color="gray",
                id="theme",
                **named("Light or dark"),
            ),
        ],
        className="top-bar",
    )


def _switch_graph(chosen: str | None, _closed: int | None, _opened: str | None) -> tuple[Any, ...]:
    try:
        space = workspace()
    except InputError as error:
        return [], None, str(error), True
    if ctx.triggered_id == "close-graph" and chosen:
        space.close(chosen)
    elif ctx.triggered_id == "graph" and chosen in space.graphs:
        space.current = chosen
    names = {key: opened.graph.name or "Untitled" for key, opened in space.graphs.items()}
    return options(names), space.current, space.graphs[space.current].graph.size_in_words(), len(names) == 1


def register(app: Dash, pages: list[Page]) -> None:
    panel = html.Aside([opening.status(), html.Div(id="page", className="stack")], className="side-panel")
    stores = [dcc.Location("url"), dcc.Store("page-graph"), import_preview.dialog()]
    frame = html.Div([_top_bar(), _navigation(pages), canvas(), panel, *stores], id="frame")
    app.layout = dmc.MantineProvider(frame, theme=_THEME, defaultColorScheme="auto")
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace(
        "{%favicon%}", '<link rel="icon" href="/assets/logo.svg"><!-- {%favicon%} -->'
    )
    app.clientside_callback(script("jobs", "watch"), Input("frame", "id"))
    app.callback(
        Output("graph", "data"),
        Output("graph", "value"),
        Output("graph-size", "children"),
        Output("close-graph", "disabled"),
        Input("graph", "value"),
        Input("close-graph", "n_clicks"),
        Input("opened", "data"),
    )(_switch_graph)

    @app.callback(
        Output("page", "children"),
        Output("page-graph", "data"),
        Input("url", "pathname"),
        Input("graph", "value"),
        State("page-graph", "data"),
        State("selection", "data"),
    )
    def lay_out_page(path: str, key: str, key_before: str | None, selection: dict[str, Any] | None) -> Any:
        page = next((page for page in pages if page.path == path), pages[0])
        if selection and (key != key_before or selection["kind"] not in ("node", "nodes")):
            set_props("selection", {"data": None})
        try:
            children = [html.H1(page.title), *page.lay_out(workspace().get(key))]
        except InputError as error:
            return problem(str(error)), no_update
        # The key makes React start afresh, and not reuse the last page's controls.
        return html.Div(
            children, className="stack", key=page.path + key
        ), key if key != key_before else no_update

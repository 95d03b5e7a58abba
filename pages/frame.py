"""What every page shares: navigation, the graph switcher, and the canvas."""

import secrets
from itertools import groupby
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, ctx, dcc, html, no_update, set_props

from nodelens.algorithms.errors import InputError
from nodelens.components.canvas import canvas
from nodelens.components.page import Page
from nodelens.components.scripts import effect, script
from nodelens.components.text import icon, problem
from nodelens.components.visitor import workspace
from nodelens.pages import import_preview, opening, top_bar
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.document import document_id

_THEME: Any = {"fontFamily": "Inter, system-ui, sans-serif", "primaryColor": "blue", "primaryShade": 8}


def _navigation(pages: list[Page], app: Dash) -> html.Nav:
    items: list[Any] = []
    for section, members in groupby(pages, lambda page: page.section):
        items.append(html.Div(section, className="nav-section"))
        for page in members:
            label = [icon(page.title.lower()), page.title]
            items.append(
                dmc.NavLink(
                    label=label,
                    href=app.get_relative_path(page.path),
                    active="exact",
                    id=f"to-{page.title.lower()}",
                )
            )
    return html.Nav(items)


def _scope(page: Page, opened: OpenGraph) -> html.P | None:
    if not opened.whole or page.stays or page.section in ("", "Teach"):
        return None
    return html.P(
        f"For the filtered graph: {opened.graph.n:,} of {opened.whole.graph.n:,} nodes", className="filtered"
    )


def register(app: Dash, pages: list[Page]) -> None:
    panel = html.Aside(
        [
            html.P(id="compiling", className="hint", role="status", hidden=True),
            opening.status(),
            html.Div(id="refusal", className="stack"),
            html.Div(id="page", className="stack"),
        ],
        className="side-panel",
    )
    stores = [dcc.Location("url"), dcc.Store("page-graph"), import_preview.dialog()]
    frame = html.Div([top_bar.layout(), _navigation(pages, app), canvas(), panel, *stores], id="frame")
    app.layout = dmc.MantineProvider(frame, theme=_THEME, defaultColorScheme="auto")
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace(
        "{%favicon%}", '<link rel="icon" href="assets/logo.svg"><!-- {%favicon%} -->'
    )
    app.clientside_callback(script("jobs", "watch"), Input("frame", "id"))
    app.clientside_callback(script("compiling", "watch"), effect("compiling"), Input("compiling", "id"))
    top_bar.register(app)

    @app.callback(
        Output("page", "children"),
        Output("page-graph", "data"),
        Input("url", "pathname"),
        Input("graph", "value"),
        State("page-graph", "data"),
        State("selection", "data"),
        State("look", "data"),
    )
    def lay_out_page(
        path: str,
        key: str,
        key_before: str | None,
        selection: dict[str, Any] | None,
        look: dict[str, Any] | None,
    ) -> Any:
        page, new_key = (
            next((page for page in pages if app.get_relative_path(page.path) == path), pages[0]),
            key if key != key_before else no_update,
        )
        if selection and (key != key_before or selection["kind"] not in ("node", "nodes")):
            set_props("selection", {"data": None})
        is_same_work = key and key_before and document_id(key) == document_id(key_before)
        goes_on = not (look or {}).get("anew") if page.stays else key == key_before
        if is_same_work and goes_on and "url.pathname" not in ctx.triggered_prop_ids:
            return no_update, new_key
        try:
            opened = workspace().get(key)
            children = [html.H1(page.title), _scope(page, opened), *page.lay_out(opened)]
        except InputError as error:
            return problem(str(error)), no_update
        # The key makes React start afresh, and not reuse the last page's controls.
        return html.Div(children, className="stack", key=secrets.token_hex(4)), new_key

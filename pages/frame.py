"""What every page shares: navigation, the graph switcher, and the canvas."""

import secrets
from itertools import groupby
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, ctx, dcc, html, no_update, set_props

from nodelens.algorithms.errors import InputError
from nodelens.components.forms.controls import options
from nodelens.components.frame.changes import show_state
from nodelens.components.frame.page import Page, or_feedback
from nodelens.components.frame.scope import scope_note
from nodelens.components.frame.scripts import effect, script
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import canvas
from nodelens.components.text import icon, problem
from nodelens.pages import import_preview, node_table_offer, opening, top_bar
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.visitors.space import Workspace

_FOLDED = "Teach"
_THEME: Any = {
    "fontFamily": "Inter, system-ui, sans-serif",
    "primaryColor": "blue",
    "primaryShade": 8,
    # A dialog that fades in is mounted late, and Dash loses what a callback has put into it meanwhile.
    "components": {"Modal": {"defaultProps": {"transitionProps": {"duration": 0}}}},
}


def _navigation(pages: list[Page], app: Dash) -> html.Nav:
    items: list[Any] = []
    for section, members in groupby(pages, lambda page: page.section):
        links = [
            dmc.NavLink(
                label=[icon(page.title.lower()), page.title],
                href=app.get_relative_path(page.path),
                active="exact",
                id=f"to-{page.title.lower()}",
            )
            for page in members
        ]
        if section == _FOLDED:
            heading = html.Summary(section, title="Lessons, and demonstrations on made-up data")
            items.append(html.Details([heading, html.Div(links)], id="teach"))
        else:
            items += html.Div(section, className="nav-section"), *links
    return html.Nav(items)


def _obey(space: Workspace, chosen: str | None, is_opening: bool) -> None:
    """Does what the top bar was asked. Each tab goes on with its own graph, whichever another has chosen."""
    pressed = set(ctx.triggered_prop_ids.values())
    if chosen and "graph" in pressed and chosen in space.closed():
        space.reopen(chosen)
    if not chosen or not space.has(chosen) or (is_opening and "graph" not in pressed):
        return
    space.current = chosen
    if "close-graph" in pressed:
        space.close(chosen)
    elif "undo" in pressed:
        space.document(chosen).undo()
    elif "redo" in pressed:
        space.document(chosen).redo()


def _show_graphs(space: Workspace, refusals_shown: int) -> None:
    titles = space.titles()
    closed = [{"group": "Closed: choose one to reopen it", "items": options(space.closed())}]
    set_props("graph", {"data": [*options(titles), *(closed if space.closed() else [])]})
    set_props("closing", {"hidden": len(titles) == 1})
    if refused := space.refused[refusals_shown:]:  # a large file is found damaged only once it is chosen
        problems = [problem(message, "Some saved work can't be opened") for message in refused]
        set_props("refusal", {"children": problems})


def _contents(page: Page, opened: OpenGraph) -> html.Div:
    try:
        children = [
            html.H1(page.title),
            scope_note(opened) if page.measures_the_graph else None,
            *page.lay_out(opened),
        ]
    except InputError as error:
        children = [problem(str(error))]
    # The key makes React start afresh, and not reuse the last page's controls.
    return html.Div(children, className="stack", key=secrets.token_hex(4))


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
    stores = [
        dcc.Location("url"),
        dcc.Store("page-graph"),
        import_preview.dialog(),
        *node_table_offer.dialog(),
    ]
    frame = html.Div([top_bar.layout(), _navigation(pages, app), canvas(), panel, *stores], id="frame")
    app.layout = dmc.MantineProvider(frame, theme=_THEME, defaultColorScheme="auto")
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace(
        "{%favicon%}", '<link rel="icon" href="assets/logo.svg"><!-- {%favicon%} -->'
    )
    app.clientside_callback(script("jobs", "watch"), Input("frame", "id"))
    app.clientside_callback(script("compiling", "watch"), effect("compiling"), Input("compiling", "id"))
    app.clientside_callback(script("tables", "fillTheHeight"), Input("page", "id"))
    top_bar.register(app)

    @app.callback(
        Output("page", "children"),
        Output("page-graph", "data"),
        Output("graph", "value"),
        Output("laid-out", "data"),
        Input("url", "pathname"),
        Input("graph", "value"),
        Input("opened", "data"),
        *(Input(button, "n_clicks") for button in ("close-graph", "undo", "redo")),
        State("page-graph", "data"),
        State("laid-out", "data"),
        State("selection", "data"),
    )
    def follow(path: str, chosen: str | None, opened: dict[str, Any] | None, *others: Any) -> Any:
        """Dash drops an answer when a newer one is due, so this compares states, not events."""
        key_before, before, selection = others[-3], others[-2] or {}, others[-1]
        try:
            space = workspace()
        except InputError as error:
            return problem(str(error)), no_update, no_update, no_update
        opening = opened["stamp"] if opened and opened.get("opens") else before.get("opening")
        refusal = or_feedback(lambda: _obey(space, chosen, is_opening=opening != before.get("opening")))
        document = space.current_document
        show_state(document)
        if refusal is not None:
            set_props("refusal", {"children": refusal})
        is_loading = not ctx.triggered_prop_ids.keys() - {"url.pathname"}
        _show_graphs(space, 0 if is_loading else before.get("refusals", 0))

        shown = document.shown
        page = next((page for page in pages if app.get_relative_path(page.path) == path), pages[0])
        if page.section == _FOLDED and path != before.get("path"):
            set_props("teach", {"open": True})
        now = {"path": path, "document": document.id, "jumps": document.jumps, "opening": opening}
        now["refusals"] = len(space.refused)
        is_same_graph = shown.key == key_before
        goes_on = now == before and (is_same_graph or page.stays)
        if selection and not (is_same_graph and (goes_on or selection["kind"] in ("node", "nodes"))):
            set_props("selection", {"data": None})
        return (
            no_update if goes_on else _contents(page, shown),
            no_update if is_same_graph else shown.key,
            no_update if document.id == chosen else document.id,
            now,
        )

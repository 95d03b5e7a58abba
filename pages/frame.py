"""What every page shares: navigation, the graph switcher, and the canvas."""

import json
import secrets
from itertools import groupby
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, ctx, dcc, html, no_update, set_props

from nodelens.algorithms.errors import InputError
from nodelens.components.attributes import labelled, marked
from nodelens.components.forms.controls import options
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import show_state
from nodelens.components.frame.page import Page, or_feedback
from nodelens.components.frame.scope import scope_note
from nodelens.components.frame.scripts import effect, script
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import canvas
from nodelens.components.text import hint, icon, problem
from nodelens.pages import import_preview, node_table_offer, opening, top_bar
from nodelens.workspace.documents.document import Document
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


def _entry(page: Page, app: Dash) -> Any:
    name = page.title.lower()
    label = [icon(name), html.Span(page.title)]
    if page.is_a_tool:
        about = f"{page.title}: opens beside the page"
        return html.Button(label, id=f"to-{name}", title=about, **marked(does="tool", tool=page.title))
    return dmc.NavLink(
        label=html.Span(label, title=": ".join(filter(None, [page.title, page.question]))),
        href=app.get_relative_path(page.path),
        active="exact",
        id=f"to-{name}",
    )


def _navigation(pages: list[Page], app: Dash) -> html.Nav:
    items: Children = []
    for section, members in groupby(pages, lambda page: page.section):
        links = [_entry(page, app) for page in members]
        if section == _FOLDED:
            heading = html.Summary(section, title="Lessons and demonstrations")
            items.append(html.Details([heading, html.Div(links)], id="teach"))
        else:
            items += html.Div(section, className="nav-section"), *links
    return html.Nav(items)


def _obey(space: Workspace, chosen: str | None, is_opening: bool) -> None:
    """Do what the top bar was asked. Each tab goes on with its own graph, whichever another has chosen."""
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


def _heading(page: Page) -> html.Header:
    if page.is_a_tool:
        beside = html.Button(icon("close"), className="tool quiet", title="Close", **marked(does="tool"))
        return html.Header([html.H1(page.title), beside], className="page-heading")
    return html.Header([html.H1(page.title), hint(page.question)], className="page-heading")


def _contents(page: Page, opened: OpenGraph) -> html.Div:
    try:
        children = [scope_note(opened) if page.measures_the_graph else None, *page.lay_out(opened)]
    except InputError as error:
        children = [problem(error.message)]
    # The key makes React start afresh, and not reuse the last page's controls.
    return html.Div([_heading(page), *children], className="stack", key=secrets.token_hex(4))


def _goes_on(page: Page | None, now: dict[str, Any], before: dict[str, Any], *own: str) -> bool:
    """Return True if a page or a tool can stay as it is. ``own`` names what else it depends on."""
    names = ["document", "jumps", "opening", *own, *([] if page and page.stays else ["graph"])]
    return all(now[name] == before.get(name) for name in names)


def _show_tool(tool: Page | None, pages: list[Page], opened: OpenGraph) -> html.Aside | None:
    for one in (page for page in pages if page.is_a_tool):
        set_props(f"to-{one.title.lower()}", {"aria-pressed": json.dumps(one is tool)})
    if not tool:
        return None
    return html.Aside(_contents(tool, opened), className="side-panel", **labelled(tool.title))


def _opening_stamp(opened: dict[str, Any] | None, before: dict[str, Any]) -> str | None:
    """Return what tells the last opening of a graph from those before it."""
    if opened and opened.get("opens"):
        return opened["stamp"]
    return before.get("opening")


def _follow_the_top_bar(
    space: Workspace, chosen: str | None, opening: str | None, before: dict[str, Any]
) -> Document:
    """Do what the top bar was asked, bring it up to date, and return the document that it then shows."""
    refusal = or_feedback(lambda: _obey(space, chosen, is_opening=opening != before.get("opening")))
    document = space.current_document
    show_state(document)
    if refusal is not None:
        set_props("refusal", {"children": refusal})
    is_loading = not ctx.triggered_prop_ids.keys() - {"url.pathname", "tool.data"}
    _show_graphs(space, 0 if is_loading else before.get("refusals", 0))
    return document


def _page_and_tool(
    app: Dash, pages: list[Page], path: str, tool_title: str | None, is_new_path: bool
) -> tuple[Page, Page | None]:
    """Return the page at an address, and the tool beside it."""
    page = next((one for one in pages if app.get_relative_path(one.path) == path), pages[0])
    if page.is_a_tool:  # its address opens it beside the first page
        if is_new_path:
            tool_title = page.title
            set_props("tool", {"data": tool_title})
        page = pages[0]
    if page.section == _FOLDED and is_new_path:
        set_props("teach", {"open": True})
    return page, next((one for one in pages if one.is_a_tool and one.title == tool_title), None)


def _state_of(
    space: Workspace, document: Document, path: str, page: Page, tool: Page | None, opening: str | None
) -> dict[str, Any]:
    """Return what the layout depends on. States are compared, since Dash may drop the answer to an event."""
    return {
        "path": path,
        "document": document.id,
        "jumps": document.jumps,
        "opening": opening,
        "refusals": len(space.refused),
        "tool": tool.title if tool else None,
        "whole": None if tool and tool.edits else document.whole.key,
        "stays": page.stays and (not tool or tool.stays),
    }


def register(app: Dash, pages: list[Page]) -> None:
    panel = html.Aside(
        [
            html.P(id="compiling", className="hint", role="status", hidden=True),
            opening.status(),
            html.Div(id="refusal", className="stack"),
            html.Div(id="page", className="stack"),
        ],
        id="page-panel",
        className="side-panel",
    )
    stores = [
        dcc.Location("url"),
        dcc.Store("page-graph"),
        dcc.Store("tool", storage_type="session"),
        html.Div(id="ahead", hidden=True),
        import_preview.dialog(),
        *node_table_offer.dialog(),
    ]
    parts = [top_bar.layout(), _navigation(pages, app), html.Div(id="tool-panel"), canvas(), panel]
    frame = html.Div([*parts, *stores], id="frame")
    app.layout = dmc.MantineProvider(frame, theme=_THEME, defaultColorScheme="auto")
    app.clientside_callback(script("jobs", "watch"), Input("frame", "id"))
    app.clientside_callback(script("tabs", "watch"), effect("tabs"), Input("frame", "id"))
    app.clientside_callback(script("compiling", "watch"), effect("compiling"), Input("compiling", "id"))
    app.clientside_callback(script("ahead", "prepare"), effect("ahead"), Input("ahead", "id"))
    app.clientside_callback(script("tables", "fillTheHeight"), Input("page", "id"))
    app.clientside_callback(
        script("changes", "catchUp"),
        effect("catch-up"),
        Input("page-graph", "data"),
        State("laid-out", "data"),
    )
    top_bar.register(app)

    @app.callback(
        Output("page", "children"),
        Output("tool-panel", "children"),
        Output("page-graph", "data"),
        Output("graph", "value"),
        Output("laid-out", "data"),
        Input("url", "pathname"),
        Input("graph", "value"),
        Input("opened", "data"),
        Input("tool", "data"),
        *(Input(button, "n_clicks") for button in ("close-graph", "undo", "redo")),
        State("page-graph", "data"),
        State("laid-out", "data"),
        State("selection", "data"),
    )
    def follow(
        path: str, chosen: str | None, opened: dict[str, Any] | None, tool_title: str | None, *others: Any
    ) -> Any:
        try:
            space = workspace()
        except InputError as error:
            return problem(error.message), None, no_update, no_update, no_update
        key_before, before, selection = others[-3:]
        before = before or {}
        opening = _opening_stamp(opened, before)
        document = _follow_the_top_bar(space, chosen, opening, before)
        page, tool = _page_and_tool(app, pages, path, tool_title, is_new_path=path != before.get("path"))
        shown = document.shown
        now = _state_of(space, document, path, page, tool, opening) | {"graph": shown.key}
        # A page may change the filters while the tool that lists them is open.
        now["changed"] = (opened or {}).get("refiltered") or before.get("changed")
        is_same_graph = shown.key == key_before
        goes_on = _goes_on(page, now, before, "path", "refusals")
        if selection and not (is_same_graph and (goes_on or selection["kind"] in ("node", "nodes"))):
            set_props("selection", {"data": None})
        return (
            no_update if goes_on else _contents(page, shown),
            no_update
            if _goes_on(tool, now, before, "tool", "whole", "changed")
            else _show_tool(tool, pages, shown),
            no_update if is_same_graph else shown.key,
            no_update if now["document"] == chosen else now["document"],
            now,
        )

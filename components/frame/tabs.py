"""Tabs that remember which one was open."""

from typing import Any

import dash_mantine_components as dmc
from dash import html

from nodelens.algorithms.discovery.finding import listed
from nodelens.components.forms.controls import remembered
from nodelens.components.text import hint

_MOST_IN_A_ROW = 3


def _folded(titles: dict[str, dmc.TabsTab], lacks: dict[str, str]) -> html.Details | None:
    """Return a fold with the tabs that don't apply to this graph, each beside what it needs."""
    if not lacks:
        return None
    rows = [
        html.Div([dmc.TabsList(titles[value]), hint(lack)], className="row packed")
        for value, lack in lacks.items()
    ]
    names = listed(titles[value].children for value in lacks)
    return html.Details([html.Summary(f"Not for this graph: {names}"), *rows], className="fold lacking")


def tabs(
    name: str,
    contents: dict[str, tuple[str, list[Any]]],
    key: str | None,
    pills: bool = False,
    first: str | None = None,
    across: int | None = None,
    lacks: dict[str, str] | None = None,
) -> dmc.Tabs:
    """Return the tabs. ``contents`` gives each one's title and children.

    Callbacks see the controls of hidden tabs too.
    The browser remembers the open one under ``key``, if there is one, for graphs that lack the same.
    ``lacks`` says what a tab needs
    that this graph doesn't have. Such a tab is folded away.
    """
    lacks = lacks or {}
    titles = {
        value: dmc.TabsTab(title, value=value, id=f"{name}-tab-{value}")
        for value, (title, _) in contents.items()
    }
    in_the_row = [tab for value, tab in titles.items() if value not in lacks]
    # A tab with tabs of its own has a form for each, which take longer to draw than all the rest of its page.
    # assets/tabs.mjs has them drawn when they are wanted.
    drawn_late = [
        value
        for value, (_, children) in contents.items()
        if any(isinstance(one, dmc.Tabs) for one in children)
    ]
    panels = [
        dmc.TabsPanel(
            html.Div(children, className="stack"), value=value, pt="sm", keepMounted=value not in drawn_late
        )
        for value, (_, children) in contents.items()
    ]
    grid = None
    if across:
        columns = len(in_the_row) if len(in_the_row) <= _MOST_IN_A_ROW else across
        grid = {"display": "grid", "gridTemplateColumns": f"repeat({columns}, 1fr)"}
    return dmc.Tabs(
        [dmc.TabsList(in_the_row, grow=True, style=grid), _folded(titles, lacks), *panels],
        id=name,
        value=first or next(value for value in contents if value not in lacks),
        variant="pills" if pills else "default",
        keepMounted=not drawn_late,
        keepMountedMode="display-none",
        className="pills" if pills else "",
        **({"data-draws-late": ""} if drawn_late else {}),
        **(remembered(" ".join([key, *lacks])) if key else {}),
    )

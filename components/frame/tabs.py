"""Tabs that remember which one was open."""

from typing import Any

import dash_mantine_components as dmc
from dash import html

from nodelens.components.forms.controls import remembered


def tabs(
    name: str,
    contents: dict[str, tuple[str, list[Any]]],
    key: str | None,
    pills: bool = False,
    first: str | None = None,
    across: int | None = None,
    lacks: dict[str, str] | None = None,
) -> dmc.Tabs:
    """``contents`` gives each tab's title and children. Callbacks see the controls of hidden tabs too.

    The browser remembers the open one under ``key``, if there is one. ``lacks`` says what a tab needs
    that this graph doesn't have. Such a tab is drawn faintly.
    """
    lacks = lacks or {}
    titles = [
        dmc.TabsTab(
            title,
            value=value,
            id=f"{name}-tab-{value}",
            className="lacking" if value in lacks else "",
            attributes={"tab": {"title": lacks.get(value)}},
        )
        for value, (title, _) in contents.items()
    ]
    panels = [
        dmc.TabsPanel(html.Div(children, className="stack"), value=value, pt="sm")
        for value, (_, children) in contents.items()
    ]
    grid = {"display": "grid", "gridTemplateColumns": f"repeat({across}, 1fr)"} if across else None
    return dmc.Tabs(
        [dmc.TabsList(titles, grow=True, style=grid), *panels],
        id=name,
        value=first or next(iter(contents)),
        variant="pills" if pills else "default",
        keepMountedMode="display-none",
        className="pills" if pills else "",
        **(remembered(key) if key else {}),
    )

"""What the search box finds besides nodes: every page, tab, control and measure.

They are read off the pages' own layouts, so that the list can't fall behind.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import dash_mantine_components as dmc
from dash import html

from nodelens.algorithms.errors import InputError, one_of
from nodelens.components.frame.page import Page
from nodelens.pages import PAGES
from nodelens.pages.moved import refuse_old_names
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import Pending


class Place(NamedTuple):
    text: str
    page: str
    tabs: tuple[str, ...] = ()
    is_control: bool = False


def _label(part: Any) -> str | None:
    if isinstance(part, dmc.Checkbox | dmc.TextInput | dmc.Textarea) and getattr(part, "label", None):
        return str(part.label)
    if isinstance(part, html.Button | html.H2):
        children = getattr(part, "children", None)
        return next(
            (one for one in (children if isinstance(children, list) else [children]) if isinstance(one, str)),
            None,
        )
    if getattr(part, "className", "") == "views":
        return None
    return getattr(part, "aria-label", None)


def _tabs_in(part: object) -> Iterator[dmc.TabsTab]:
    """Yield the tabs of one row and of its fold, but none that their panels hold."""
    if isinstance(part, list):
        for child in part:
            yield from _tabs_in(child)
    elif isinstance(part, dmc.TabsTab):
        yield part
    elif isinstance(part, dmc.TabsList | html.Details | html.Div):
        yield from _tabs_in(part.children)


def _within(part: Any, page: str, tabs: tuple[str, ...]) -> Iterator[Place]:
    if isinstance(part, list | tuple):
        for child in part:
            yield from _within(child, page, tabs)
    elif isinstance(part, dmc.Tabs):
        titles = {one.value: one.children for one in _tabs_in(part.children)}
        for panel in (one for one in part.children if isinstance(one, dmc.TabsPanel)):
            yield Place(titles[panel.value], page, (*tabs, titles[panel.value]))
            yield from _within(panel.children, page, (*tabs, titles[panel.value]))
    elif part is not None and not getattr(part, "hidden", False):
        if label := _label(part):
            yield Place(label, page, tabs, is_control=True)
        yield from _within(getattr(part, "children", None), page, tabs)


def _on(page: Page, opened: OpenGraph) -> Iterator[Place]:
    for part in page.with_all_parts():
        if not part.place:
            continue
        tabs = part.place[1:]
        measures = [one.measure.title for one in part.reported if one.measure]
        for text in (part.place[-1], *part.words, *measures):
            yield Place(text, page.title, tabs)
        with suppress(InputError, Pending):  # it doesn't apply to this graph, or isn't ready
            yield from _within(part.lay_out(opened), page.title, tabs)


def check_view(view: dict[str, Any]) -> None:
    """Raise InputError if a lesson's view names a page that isn't there, or anything that has moved."""
    refuse_old_names(view)
    one_of("page", view["page"], [page.title for page in PAGES])


def places_in(opened: OpenGraph) -> list[Place]:
    return list(dict.fromkeys(place for page in PAGES for place in _on(page, opened)))

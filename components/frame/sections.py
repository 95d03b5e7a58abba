"""A page in tabs, of which only the open one is laid out and computed."""

import pkgutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, NamedTuple

import dash_mantine_components as dmc
from dash import Input, html

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.recommending.purchases import has_two_sides
from nodelens.components.attributes import labelled
from nodelens.components.forms.controls import options, remembered
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import Page, Panels, slot
from nodelens.components.frame.tabs import tabs
from nodelens.workspace.documents.open_graph import OpenGraph

_NEEDS = {
    "signs": "It needs negative weights.",
    "times": "It needs a time for each record.",
    "two sides": "It needs two sorts of node, such as customers and products.",
}


@dataclass
class Section(Panels):
    """A tab, or one of the views of a joined tab."""

    name: str
    title: str
    wide: bool = False  # takes room from the canvas
    full: bool = False  # takes all of it
    needs: Literal["signs", "times", "two sides"] | None = None

    def lack_in(self, graph: Graph) -> str | None:
        """Return what the section needs that the graph doesn't have, in words."""
        if self.needs == "two sides":
            is_met = has_two_sides(graph)
        else:
            is_met = {None: True, "signs": graph.signed, "times": graph.roles.time is not None}[self.needs]
        return None if is_met else _NEEDS[str(self.needs)]


class JoinedTab(NamedTuple):
    """Several views that answer one question."""

    name: str
    title: str
    views: list[Section]


def laid_out(parts: Iterable[Any], opened: OpenGraph) -> Children:
    """Return the components. A part is a component, or a function that lays some out for the graph."""
    return [one for part in parts for one in (part(opened) if callable(part) else [part])]


def _body(section: Section, opened: OpenGraph) -> html.Div:
    classes = "stack" + " wide" * section.wide + " full" * section.full
    return html.Div(section.lay_out(opened), className=classes, key=section.name)


def _as_one_section(page: Page, tabs_id: str, tab: JoinedTab) -> Section:
    section = Section(tab.name, tab.title, parts=list(tab.views))
    switch_id = f"{tabs_id}-{tab.name}-view"
    by_name = {view.name: view for view in tab.views}
    for view in tab.views:
        view.place = (page.title, tab.title, view.title)

    @section.layout
    def layout(_opened: OpenGraph) -> Children:
        switch = dmc.SegmentedControl(
            id=switch_id,
            data=options({view.name: view.title for view in tab.views}),
            value=tab.views[0].name,
            size="xs",
            fullWidth=True,
            className="views",
            **labelled(f"View of {tab.title}"),
            **remembered(switch_id),
        )
        return [switch, slot(f"{switch_id}-body")]

    @section.panel(f"{switch_id}-body", Input(switch_id, "value"))
    def body(opened: OpenGraph, chosen: str) -> html.Div:
        return _body(by_name[chosen], opened)

    return section


def with_other_tabs(folder: str, listed: Sequence[Section | JoinedTab]) -> list[Section | JoinedTab]:
    """Return the listed tabs, and after them the ``tab`` of each other module in a page's folder."""
    known = [view for one in listed for view in (one.views if isinstance(one, JoinedTab) else [one])]
    names = [found.name for found in pkgutil.iter_modules(import_module(folder).__path__)]
    found = [getattr(import_module(f"{folder}.{name}"), "tab", None) for name in names]
    return [*listed, *(tab for tab in found if tab and not any(tab is one for one in known))]


def add_tabs(
    page: Page,
    name: str,
    listed: Sequence[Section | JoinedTab],
    *shared: Any,
    across: int | None = None,
    pills: bool = True,
) -> None:
    """Give the page its tabs, with ``across`` of them in a row.

    ``shared`` (components, or functions that lay some out) stays while the tabs change.
    """
    sections = [_as_one_section(page, name, one) if isinstance(one, JoinedTab) else one for one in listed]
    by_name = {section.name: section for section in sections}
    page.parts += sections
    for section in sections:
        section.place = (page.title, section.title)

    @page.layout
    def layout(opened: OpenGraph) -> Children:
        titles: dict[str, Any] = {section.name: (section.title, []) for section in sections}
        lacks = {one.name: lack for one in sections if (lack := one.lack_in(opened.graph))}
        row = tabs(name, titles, name, pills=pills, across=across, lacks=lacks)
        return [row, *laid_out(shared, opened), slot(f"{name}-body")]

    @page.panel(f"{name}-body", Input(name, "value"))
    def body(opened: OpenGraph, chosen: str) -> html.Div:
        return _body(by_name[chosen], opened)

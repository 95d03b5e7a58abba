"""A page in tabs, of which only the open one is laid out and computed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from dash import Input, html

from nodelens.components.frame.page import Page, Panels, slot
from nodelens.components.frame.tabs import tabs
from nodelens.workspace.documents.open_graph import OpenGraph


@dataclass
class Section(Panels):
    name: str
    title: str
    wide: bool = False  # takes room from the canvas
    full: bool = False  # takes all of it
    words: tuple[str, ...] = ()  # the measures that it shows, for the search box


def laid_out(parts: Iterable[Any], opened: OpenGraph) -> list[Any]:
    """A part is a component, or a function that lays some out for the graph."""
    return [one for part in parts for one in (part(opened) if callable(part) else [part])]


def add_tabs(
    page: Page,
    name: str,
    sections: list[Section],
    *shared: Any,
    across: int | None = None,
    pills: bool = True,
) -> None:
    """``shared`` (components, or functions that lay some out) stays while the tabs change.

    ``across`` is the number of tabs in a row.
    """
    by_name = {section.name: section for section in sections}
    page.parts += sections

    @page.layout
    def layout(opened: OpenGraph) -> list[Any]:
        titles: dict[str, Any] = {section.name: (section.title, []) for section in sections}
        staying = laid_out(shared, opened)
        return [tabs(name, titles, name, pills=pills, across=across), *staying, slot(f"{name}-body")]

    @page.panel(f"{name}-body", Input(name, "value"))
    def body(opened: OpenGraph, chosen: str) -> html.Div:
        section = by_name[chosen]
        return html.Div(
            section.lay_out(opened),
            className="stack" + " wide" * section.wide + " full" * section.full,
            key=chosen,
        )

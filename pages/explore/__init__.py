"""Explore: one node, and the ways from it to others."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs, with_other_tabs
from nodelens.components.network_view.clicked_nodes import stores_for
from nodelens.pages import path_parts
from nodelens.pages.explore import cut, distance, expanding, inspector, route, story

page = Page(
    "/explore",
    "Explore",
    "",
    "What lies around a node?",
    measures_the_graph=True,
)
add_tabs(
    page,
    "journey",
    with_other_tabs(__name__, [expanding.tab, inspector.tab, route.tab, distance.tab, cut.tab, story.tab]),
    *stores_for("route-ends"),
    *stores_for("path-source"),
    across=3,
)
page.parts.append(path_parts.panels)

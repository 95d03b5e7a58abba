"""Explore: one node, and the ways from it to others."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import JoinedTab, add_tabs, with_other_tabs
from nodelens.components.network_view.clicked_nodes import stores_for
from nodelens.pages import leads, path_parts
from nodelens.pages.explore import cut, distance, expanding, inspector, route, story
from nodelens.pages.leads import lead_parts

page = Page(
    "/explore",
    "Explore",
    "",
    "What lies around a node?",
    measures_the_graph=True,
)
_WAYS = JoinedTab("ways", "Ways between", [route.tab, distance.tab, cut.tab])
add_tabs(
    page,
    "journey",
    with_other_tabs(__name__, [expanding.tab, inspector.tab, _WAYS, leads.tab, story.tab]),
    *stores_for("route-ends"),
    *stores_for("path-source"),
    across=3,
)
page.parts += path_parts.panels, lead_parts.panels

"""Paths: routes, distances, searches and tours, and the graph as a program holds it."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs
from nodelens.components.network_view.clicked_nodes import stores_for
from nodelens.pages.paths import (
    components,
    cut,
    diameter,
    distance,
    epidemic,
    removal,
    representations,
    route,
    search,
    shared,
    tour,
)

page = Page("/paths", "Paths", "Measure", measures_the_graph=True)
_TOPICS = (route, distance, diameter, components, search, tour, cut, removal, epidemic, representations)
page.parts.append(shared.panels)
add_tabs(
    page,
    "journey",
    [topic.tab for topic in _TOPICS],
    *stores_for("route-ends"),
    *stores_for("path-source"),
    across=4,
)

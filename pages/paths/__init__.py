"""Paths: routes, distances, searches and tours, and the graph as a program holds it."""

from dash import dcc

from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.paths import components, diameter, distance, representations, route, search, tour

page = Page("/paths", "Paths", "Measure")
_TOPICS = (route, distance, diameter, components, search, tour, representations)
divide(
    page,
    "journey",
    [topic.tab for topic in _TOPICS],
    dcc.Store("route-ends"),
    dcc.Store("path-source"),
    across=4,
)

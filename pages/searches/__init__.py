"""Searches: algorithms that walk a graph, and the graph as a program holds it."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs
from nodelens.components.network_view.clicked_nodes import stores_for
from nodelens.pages.searches import representations, search, tour

page = Page("/searches", "Searches", "Teach", "How is a graph searched?", measures_the_graph=True)
add_tabs(page, "walk", [search.tab, tour.tab, representations.tab], *stores_for("path-source"), across=3)

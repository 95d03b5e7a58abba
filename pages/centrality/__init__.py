"""Centrality: which nodes matter, and how far the measures agree."""

from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.centrality import ranking, scatter

page = Page("/centrality", "Centrality", "Measure", measures_the_graph=True)
divide(page, "centrality-view", [ranking.tab, scatter.tab], pills=False)

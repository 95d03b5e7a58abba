"""Centrality: which nodes matter, and how far the measures agree."""

from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.centrality import bridges, brokers, ranking, scatter

page = Page("/centrality", "Centrality", "Measure", measures_the_graph=True)
divide(page, "centrality-view", [ranking.tab, brokers.tab, bridges.tab, scatter.tab], pills=False)

"""Positions: where nodes stand in the whole. They are a tab of Centrality."""

from nodelens.components.frame.sections import JoinedTab
from nodelens.pages.positions import centralisation, core, egos, roles

tab = JoinedTab("positions", "Positions", [core.tab, roles.tab, egos.tab, centralisation.tab])

"""Leads: rings, bursts, shared addresses and trails. They are a tab of Explore."""

from nodelens.components.frame.sections import JoinedTab
from nodelens.pages.leads import fans, rings, shared, trail

tab = JoinedTab("leads", "Leads", [rings.tab, fans.tab, shared.tab, trail.tab])

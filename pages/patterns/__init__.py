"""Patterns: who ties with whom, the small shapes that ties form, and the leads among them."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import JoinedTab, add_tabs, with_other_tabs
from nodelens.pages.patterns import fans, lead_parts, mixing, rings, shared, signs, trail, triads

page = Page("/patterns", "Patterns", "Measure", "Who ties with whom, and why?", measures_the_graph=True)
_LEADS = JoinedTab("leads", "Leads", [rings.tab, fans.tab, shared.tab, trail.tab])
add_tabs(page, "pattern", with_other_tabs(__name__, [mixing.tab, triads.tab, _LEADS, signs.tab]), across=2)
page.parts.append(lead_parts.panels)

"""Patterns: who ties with whom, and the small shapes that ties form."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs, with_other_tabs
from nodelens.pages.patterns import mixing, signs, triads

page = Page("/patterns", "Patterns", "Measure", "Who ties with whom, and why?", measures_the_graph=True)
add_tabs(page, "pattern", with_other_tabs(__name__, [mixing.tab, triads.tab, signs.tab]), across=3)

"""Communities: finding them, watching them form, and judging them."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs
from nodelens.pages.communities import blocks, compare, criteria, find, hierarchy, profiles, robustness, steps

page = Page("/communities", "Communities", "Measure", measures_the_graph=True)
_TOPICS = (find, blocks, profiles, steps, robustness, hierarchy, criteria, compare)
add_tabs(page, "grouping", [topic.tab for topic in _TOPICS], across=4)

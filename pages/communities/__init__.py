"""Communities: finding them, watching them form, and judging them."""

from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.communities import blocks, compare, criteria, find, hierarchy, profiles, robustness, steps

page = Page("/communities", "Communities", "Measure", measures_the_graph=True)
_TOPICS = (find, blocks, profiles, steps, robustness, hierarchy, criteria, compare)
divide(page, "grouping", [topic.tab for topic in _TOPICS], across=4)

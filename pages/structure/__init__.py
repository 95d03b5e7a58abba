"""Structure: what kind of network this is, with each figure beside chance."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs
from nodelens.pages.structure import (
    chance,
    cliques,
    clustering,
    compare,
    cores,
    degrees,
    mixing,
    paths,
    power_law,
    signs,
    size,
    triads,
)

page = Page("/structure", "Structure", "Measure", measures_the_graph=True)
_TOPICS = (
    size,
    degrees,
    power_law,
    clustering,
    paths,
    cores,
    cliques,
    triads,
    mixing,
    signs,
    chance,
    compare,
)
add_tabs(page, "topic", [topic.tab for topic in _TOPICS], across=4)

"""Time: how a log changes, window by window."""

from nodelens.components.clicked_nodes import stores_for
from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.temporal import compare, groups, growth, news, ranks, rhythm, trends

page = Page("/time", "Time", "Measure", stays=True)
_TOPICS = (trends, rhythm, ranks, groups, compare, news, growth)
divide(page, "time-view", [topic.tab for topic in _TOPICS], *stores_for("news-source"), across=4)

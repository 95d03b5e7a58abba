"""Time: how a log changes, window by window."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs, with_other_tabs
from nodelens.components.network_view.clicked_nodes import stores_for
from nodelens.pages.temporal import groups, growth, news, ranks, rhythm, trends

page = Page("/time", "Time", "Measure", "How does the network change?", stays=True)
_TOPICS = (trends, rhythm, ranks, groups, news, growth)
add_tabs(
    page,
    "time-view",
    with_other_tabs(__name__, [topic.tab for topic in _TOPICS]),
    *stores_for("news-source"),
    across=3,
)

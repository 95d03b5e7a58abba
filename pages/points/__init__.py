"""Points: from rows of features to a graph, and classifiers that learn from its shape."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs
from nodelens.components.network_view.canvas import show
from nodelens.pages.points import boundary, linking

page = Page("/points", "Points", "Teach")
add_tabs(page, "point-view", [linking.tab, boundary.tab], show("points", holds=True), across=2)

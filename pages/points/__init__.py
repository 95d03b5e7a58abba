"""Points: from rows of features to a graph, and classifiers that learn from its shape."""

from nodelens.components.canvas import show
from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.points import boundary, linking

page = Page("/points", "Points", "Teach")
divide(page, "point-view", [linking.tab, boundary.tab], show("points", holds=True), across=2)

"""Models: random graphs as they grow, beside theory. They only stand in for the open graph."""

from nodelens.components.canvas import show
from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.models import giant, growth, scaling, showing

page = Page("/models", "Models", "Teach")
divide(page, "experiment", [growth.tab, giant.tab, scaling.tab], show("models", holds=True), across=3)
page.parts.append(showing.panels)

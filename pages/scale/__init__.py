"""Scale: labels for more points than a graph could hold."""

from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.scale import choosing, functions, limit, race

page = Page("/scale", "Scale", "Teach")
divide(page, "scale-view", [functions.tab, limit.tab, race.tab], choosing.layout, across=3)

"""Scale: labels for more points than a graph could hold."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs
from nodelens.pages.scale import choosing, functions, limit, race

page = Page("/scale", "Scale", "Teach")
add_tabs(page, "scale-view", [functions.tab, limit.tab, race.tab], choosing.layout, across=3)

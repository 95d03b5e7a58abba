"""Labels: watch a few spread, fill the gaps of a column, and set the methods side by side."""

from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.labels import compare, fill, forms, seeding, spread

page = Page("/labels", "Labels", "Predict", measures_the_graph=True)
divide(page, "label-view", [spread.tab, fill.tab, compare.tab], across=3)
page.parts += [forms.panels, seeding.panels]

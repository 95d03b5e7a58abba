"""Labels: watch a few spread, fill the gaps of a column, and set the methods side by side."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs, with_other_tabs
from nodelens.pages.labels import compare, fill, forms, seeding, spread

page = Page("/labels", "Labels", "Predict", "Which class is each node in?", measures_the_graph=True)
add_tabs(page, "label-view", with_other_tabs(__name__, [spread.tab, fill.tab, compare.tab]), across=3)
page.parts += [forms.panels, seeding.panels]

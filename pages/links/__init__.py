"""Links: the likeliest missing ones with their reasons, and how well each score finds hidden edges."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs, with_other_tabs
from nodelens.pages.links import forecast, predictions, scoring, signs, trial

page = Page("/links", "Links", "Predict", "Which links are missing?", measures_the_graph=True)
add_tabs(
    page,
    "link-view",
    with_other_tabs(__name__, [predictions.tab, trial.tab, forecast.tab, signs.tab]),
    scoring.layout,
    across=2,
)
page.parts.append(scoring.panels)

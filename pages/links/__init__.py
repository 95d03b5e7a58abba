"""Links: the likeliest missing ones with their reasons, and how well each score finds hidden edges."""

from nodelens.algorithms.links.known import mixes_types
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs, with_other_tabs
from nodelens.pages.links import (
    alike,
    choosing_types,
    forecast,
    predictions,
    recommending,
    scoring,
    signs,
    trial,
)
from nodelens.workspace.documents.open_graph import OpenGraph

page = Page("/links", "Links", "Predict", "Which links are missing?", measures_the_graph=True)
add_tabs(
    page,
    "link-view",
    with_other_tabs(
        __name__, [recommending.tab, predictions.tab, trial.tab, alike.tab, forecast.tab, signs.tab]
    ),
    scoring.layout,
    across=3,
)
page.parts += scoring.panels, choosing_types.panels
_with_tabs = page.lay_out


@page.layout
def layout(opened: OpenGraph) -> Children:
    return choosing_types.layout(opened) if mixes_types(opened.graph) else _with_tabs(opened)

"""The dashboard's pages, and the frame around them."""

from dash import Dash

from nodelens import components
from nodelens.pages import (
    centrality,
    communities,
    curve,
    data,
    explore,
    faces,
    findings,
    frame,
    import_preview,
    labels,
    lessons,
    links,
    models,
    node_table_offer,
    opening,
    points,
    scale,
    searches,
    spectrum,
    spreading,
    stream,
    structure,
    temporal,
    ties,
)
from nodelens.pages.table import sheet
from nodelens.pages.tools import clean, edit, filters, look

_FIRST = data, findings, sheet, explore
_MEASURE = structure, ties, communities, centrality, temporal
_PREDICT = links, labels, spreading
_TOOLS = filters, look, edit, clean
_TEACH = lessons, searches, models, spectrum, points, stream, faces, curve, scale
PAGES = [module.page for module in (*_FIRST, *_MEASURE, *_PREDICT, *_TOOLS, *_TEACH)]


def register(app: Dash) -> None:
    components.register(app)
    frame.register(app, PAGES)
    opening.register(app)
    import_preview.register(app)
    node_table_offer.register(app)
    for page in PAGES:
        page.register(app)

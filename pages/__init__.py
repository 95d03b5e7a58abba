"""The dashboard's pages, and the frame around them."""

from dash import Dash

from nodelens import components
from nodelens.pages import (
    centrality,
    communities,
    curve,
    data,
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
    paths,
    points,
    scale,
    spectrum,
    stream,
    structure,
    temporal,
)
from nodelens.pages.explore import clean, drawing, filters, inspector, look, sheet

_EXPLORE = sheet, inspector, filters, drawing, clean, look
_MEASURE = structure, communities, centrality, paths, temporal, spectrum
_TEACH = lessons, models, points, stream, faces, curve, scale
PAGES = [module.page for module in (data, findings, *_EXPLORE, *_MEASURE, links, labels, *_TEACH)]


def register(app: Dash) -> None:
    components.register(app)
    frame.register(app, PAGES)
    opening.register(app)
    import_preview.register(app)
    node_table_offer.register(app)
    for page in PAGES:
        page.register(app)

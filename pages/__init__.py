"""The dashboard's pages, and the frame around them."""

from dash import Dash

from nodelens import components
from nodelens.pages import (
    centrality,
    communities,
    curve,
    data,
    faces,
    frame,
    import_preview,
    labels,
    links,
    models,
    opening,
    paths,
    points,
    scale,
    spectrum,
    stream,
    structure,
)

PAGES = [
    module.page
    for module in (
        data,
        models,
        structure,
        communities,
        centrality,
        paths,
        spectrum,
        links,
        labels,
        points,
        stream,
        faces,
        curve,
        scale,
    )
]


def register(app: Dash) -> None:
    components.register(app)
    frame.register(app, PAGES)
    opening.register(app)
    import_preview.register(app)
    for page in PAGES:
        page.register(app)

"""A story as one HTML file, which needs no server and loads nothing."""

from html import escape

from nodelens.components.network_view.standalone import asset, json_script
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.drawing.slides import HEIGHT, WIDTH, slides_of
from nodelens.workspace.views.details import CORNERS

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"


def story_page(whole: OpenGraph) -> bytes:
    title = escape(whole.look.title or whole.graph.name or "A story")
    content = {"slides": slides_of(whole), "corners": CORNERS}
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{asset('standalone/story.css')}</style>"
        f'<main><header><h1>{title}</h1><button id="back">Back</button><span id="place"></span>'
        '<button id="next">Next</button></header><p id="caption" aria-live="polite"></p>'
        f'<svg id="picture" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-labelledby="caption"></svg>'
        '<p id="legend"></p></main>'
        + json_script(content, 'type="application/json" id="story"')
        + f'<script type="module">{asset("standalone/story.mjs")}</script></html>'
    )
    return page.encode(errors="replace")

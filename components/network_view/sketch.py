"""A sketch of a graph as an image. It holds no text of the user's."""

import base64

import numpy as np
from dash import html

from nodelens.components.results.palette import hue
from nodelens.workspace.views.sketch import Sketch

_SIDE = 1000
_MARGIN = 30
_GREY = "#8a93a3"  # legible on light and on dark
_COLOURED = 7


def sketch_image(sketch: Sketch) -> html.Img:
    places = (_MARGIN + sketch.places * (_SIDE - 2 * _MARGIN)).round().astype(int).tolist()
    lines = "".join(
        "M{} {}L{} {}".format(*places[tail], *places[head]) for tail, head in sketch.ends.tolist()
    )
    radius = np.clip(170 / len(places) ** 0.5, 6, 26)
    faintness = np.clip(12 / (1 + len(sketch.ends)) ** 0.5, 0.2, 0.9)
    dots = "".join(
        f'<circle cx="{x}" cy="{y}" r="{radius:.0f}" fill="{hue(group) if group < _COLOURED else _GREY}"/>'
        for (x, y), group in zip(places, sketch.groups.tolist(), strict=True)
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_SIDE} {_SIDE}">'
        f'<path d="{lines}" stroke="{_GREY}" stroke-width="{radius / 3:.0f}" '
        f'opacity="{faintness:.2f}"/>{dots}</svg>'
    )
    return html.Img(
        src="data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode(),
        alt="A sketch of the network",
    )

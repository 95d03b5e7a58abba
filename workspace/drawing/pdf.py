"""The dashboard's SVG as a PDF, so that the two can't differ.

It reads only what assets/canvas/svg_pen.mjs writes: rectangles, lines and circles, texts and bitmaps. A
library for all of SVG would need Cairo, or would not find the machine's fonts.
"""

import base64
import io
import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path as FilePath
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import ElementTree
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from PIL import Image

from nodelens.algorithms.errors import InputError, real_number
from nodelens.algorithms.runtime import progress
from nodelens.workspace.drawing.paper import Paper, Picture, drawing, text_width

_CIRCLE = Path.unit_circle()
_PIECE = re.compile(
    "M([^Ma]*)(?:a([^ ]*) [^M]*)?"
)  # the points of a line, or a circle's start and its radius
_BITMAP = "data:image/png;base64,"
_LARGEST_PAGE = 100_000  # points


def _numbers(element: Element, *names: str) -> list[float]:
    return [real_number(name, float(element.attrib[name]), -1e30, 1e30) for name in names]


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _outline(element: Element) -> Path:
    if _tag(element) == "rect":
        x, y, width, height = _numbers(element, "x", "y", "width", "height")
        return Path([(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)], closed=True)
    pieces = []
    for points, radius in _PIECE.findall(element.attrib["d"]):
        corners = np.array(points.replace("L", " ").split(), float).reshape(-1, 2)
        if radius:
            middle = corners[0] - [float(radius), 0]
            pieces.append(Path(middle + float(radius) * np.asarray(_CIRCLE.vertices), _CIRCLE.codes))
        else:
            pieces.append(Path(corners))
    if len(pieces) == 1:
        return pieces[0]
    return Path.make_compound_path(*pieces)


def _paint(element: Element, role: str) -> tuple[float, float, float, float]:
    """Return the colour of the "fill" or the "stroke"."""
    return to_rgba(element.get(role, "none"), float(element.get(f"{role}-opacity", 1)))


def _draw_shapes(axes: Axes, elements: list[Element], layer: int) -> None:
    """Draw rectangles and paths that share their dashes."""
    widths = [float(element.get("stroke-width", 0)) for element in elements]
    shapes = PathCollection(
        list(map(_outline, elements)),
        facecolors=[_paint(element, "fill") for element in elements],
        edgecolors=[_paint(element, "stroke") for element in elements],
        linewidths=widths,
        joinstyle="round",
        zorder=layer,
    )
    if dashes := elements[0].get("stroke-dasharray"):  # Matplotlib counts them in widths of the line
        shapes.set_linestyle((0, [float(length) / widths[0] for length in dashes.split(",")]))
    axes.add_collection(shapes, autolim=False)


def _draw_bitmap(paper: Paper, axes: Axes, element: Element, layer: int) -> None:
    x, y, width, height, opacity = _numbers(element, "x", "y", "width", "height", "opacity")
    content = base64.b64decode(element.attrib["href"].removeprefix(_BITMAP))
    image = Image.open(io.BytesIO(content), formats=["PNG"]).convert("RGBA")
    image.putalpha(image.getchannel("A").point(lambda alpha: round(alpha * opacity)))
    paper.paste(axes, image, (x, x + width, y + height, y), layer)


def _type(element: Element) -> tuple[float, bool]:
    """Return the size of a text, and whether it is bold."""
    size, weight = _numbers(element, "font-size", "font-weight")
    return real_number("font-size", size, 1, 500), weight > 500


def _fit(texts: Iterable[Element]) -> float:
    """Return the factor by which our font must shrink, to need no more room than the browser's."""
    room = 0.0
    needed = 0.0
    for element in texts:
        room += _numbers(element, "data-width")[0]
        needed += text_width(element.text or "", *_type(element))
    return min(room / needed, 1) if room > 0 and needed > 0 else 1


def _draw_text(paper: Paper, axes: Axes, element: Element, usual_fit: float, layer: int) -> None:
    x, y = _numbers(element, "x", "y")
    size, is_bold = _type(element)
    size *= min(usual_fit, _fit([element]))
    halo = float(element.get("stroke-width", 0))
    colour = element.attrib["stroke" if halo else "fill"]
    paper.write(axes, element.text or "", (x, y), size, is_bold, colour, halo=halo, layer=layer)


def _batch(element: Element) -> tuple[str, str | None]:
    """Return a key that is the same for elements that are drawn in one go."""
    return _tag(element).replace("rect", "path"), element.get("stroke-dasharray")


def _drawn(root: Element) -> Picture:
    width, height = (
        real_number(f"The picture's {side}", float(root.attrib[side]), 1, _LARGEST_PAGE)
        for side in ("width", "height")
    )
    paper = Paper(".pdf", width, height, "white")
    axes = paper.area(height)
    usual_fit = _fit(element for element in root if _tag(element) == "text")
    for layer, ((tag, _), elements) in enumerate(groupby(root, _batch)):
        progress.report()
        if tag == "path":
            _draw_shapes(axes, list(elements), layer)
            continue
        for element in elements:
            if tag == "text":
                _draw_text(paper, axes, element, usual_fit, layer)
            else:
                _draw_bitmap(paper, axes, element, layer)
    return paper.finished(round(width))


def pdf_of(svg: FilePath) -> Picture:
    """Return the picture that the canvas has written to this file, as a PDF."""
    try:
        root = ElementTree.parse(svg).getroot()
        with drawing():
            return _drawn(root)
    except InputError:
        raise
    except (
        ParseError,
        ValueError,
        LookupError,
        ArithmeticError,
        OSError,
        Image.DecompressionBombError,
    ) as error:
        raise InputError("This is no picture that the dashboard has drawn.") from error

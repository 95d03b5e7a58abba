"""The texts of a bitmap, drawn from outlines that are kept.

Matplotlib lays out a text anew each time that it draws it, which is most of the work in a frame of a GIF.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from nodelens.workspace.drawing.fonts import Font

HALO_OPACITY = 0.9


class Writing(NamedTuple):
    text: str
    font: Font
    start: tuple[float, float]  # the left end of the baseline
    size: float
    colour: Any
    halo: float  # the width of the outline, or 0 for filled letters


@lru_cache(1024)
def _outline(text: str, font: Font) -> Path:
    """Return the outline of a text at the size ``text_to_path.FONT_SCALE``."""
    corners, codes = text_to_path.get_text_path(FontProperties(fname=font.path), text)
    return Path(corners, codes)


class Lettering(Artist):
    """Texts, which are drawn in their order."""

    def __init__(self, layer: float) -> None:
        super().__init__()
        self.set_zorder(layer)
        self.writings: list[Writing] = []

    def draw(self, renderer: RendererBase) -> None:
        pen = renderer.new_gc()
        pen.set_joinstyle("round")
        pen.set_snap(False)  # or a text of straight letters alone would be moved to whole pixels
        pixels_a_point = float(np.asarray(renderer.points_to_pixels(1)))
        for writing in self.writings:
            if not writing.text.strip():
                continue
            scale = pixels_a_point * writing.size / text_to_path.FONT_SCALE
            x, y = self.get_transform().transform(writing.start)
            placing = Affine2D.from_values(scale, 0, 0, scale, x, y)
            outline = _outline(writing.text, writing.font)
            pen.set_linewidth(writing.halo)
            if writing.halo:
                pen.set_foreground(to_rgba(writing.colour, HALO_OPACITY), isRGBA=True)
                renderer.draw_path(pen, outline, placing, to_rgba(writing.colour, HALO_OPACITY))
            else:
                renderer.draw_path(pen, outline, placing, to_rgba(writing.colour))
        pen.restore()

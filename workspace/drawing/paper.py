"""A page of Matplotlib on which a pixel of the canvas is a point, y runs downward, and text stays text."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patheffects import Stroke
from PIL import Image, ImageDraw, ImageFont

from nodelens.algorithms.core.arrays import Array
from nodelens.workspace.drawing.fonts import Font, Run, runs_of, usual_font
from nodelens.workspace.drawing.lettering import HALO_OPACITY, Lettering, Writing

_SETTINGS: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "nodelens",
    "pdf.fonttype": 42,
    "image.composite_image": False,
    "text.parse_math": False,
    "text.usetex": False,
    "text.hinting": "no_hinting",  # which would change the widths
}
_UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}
_BOX = "□"
_one_at_a_time = threading.Lock()  # Matplotlib's settings and fonts belong to the whole process


class Picture(NamedTuple):
    content: bytes
    unwritten: frozenset[str]  # the characters that no font has


def _printable(text: str) -> str:
    return re.sub("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", text)


def _with_boxes(run: Run) -> tuple[str, Font]:
    if run.font is None:
        return _BOX * len(run.text), usual_font(is_bold=False)
    return run.text, run.font


@lru_cache(32)
def _face(font: Font) -> ImageFont.FreeTypeFont:
    """Return the font for measuring, so large that rounding to pixels doesn't matter."""
    return ImageFont.truetype(font.path, font.bitmap_size or 512)


@lru_cache(256)
def _bitmap(text: str, font: Font) -> tuple[Image.Image, int]:
    """Return emoji as a picture, which Matplotlib can't make, and the height of its part above the line."""
    face = _face(font)
    ascent, descent = face.getmetrics()
    image = Image.new("RGBA", (max(round(face.getlength(text)), 1), ascent + descent), (255, 255, 255, 0))
    ImageDraw.Draw(image).text((0, 0), text, "black", face, embedded_color=True)
    return image, ascent


@lru_cache(4096)
def _run_width(text: str, font: Font, size: float) -> float:
    face = _face(font)
    return face.getlength(text) * size / face.size


@lru_cache(4096)
def text_width(text: str, size: float, is_bold: bool) -> float:
    """Return the width in points."""
    return sum(_run_width(*_with_boxes(run), size) for run in runs_of(_printable(text), is_bold))


@contextmanager
def drawing() -> Iterator[None]:
    """Keep Matplotlib for this thread, with the settings for a picture."""
    with _one_at_a_time, mpl.rc_context(_SETTINGS):
        yield


class Paper:
    def __init__(self, suffix: str, width: float, height: float, colour: str) -> None:
        self._suffix = suffix
        self._width = width
        self._height = height
        self._figure = Figure((width / 72, height / 72), facecolor=colour)
        self._areas: dict[float, Axes] = {}
        self._letterings: dict[tuple[Axes, float], Lettering] = {}
        self.unwritten: set[str] = set()  # the characters that no font has
        self._has_postscript_font = False

    def area(self, height: float) -> Axes:
        """Return the layer that reaches from the top down to ``height``. Shapes are cut off there."""
        if height in self._areas:
            return self._areas[height]
        share = height / self._height
        axes = self._figure.add_axes((0, 1 - share, 1, share))
        axes.set(xlim=(0, self._width), ylim=(height, 0))
        axes.set_axis_off()
        self._areas[height] = axes
        return axes

    def wipe(self) -> None:
        """Remove all that was drawn. That is much quicker than making a new page with its areas."""
        for axes in self._areas.values():
            for artist in [*axes.collections, *axes.patches, *axes.images, *axes.texts, *axes.artists]:
                artist.remove()
        self._letterings = {}

    def _lettering(self, axes: Axes, layer: float) -> Lettering:
        if (axes, layer) not in self._letterings:
            self._letterings[axes, layer] = Lettering(layer)
            axes.add_artist(self._letterings[axes, layer])
        return self._letterings[axes, layer]

    def write(
        self,
        axes: Axes,
        text: str,
        start: tuple[float, float],
        size: float,
        is_bold: bool,
        colour: Any,
        *,
        halo: float = 0,
        layer: float = 5,
    ) -> None:
        """Write a text from the left end of its baseline, or only its outline, ``halo`` wide."""
        x, y = start
        style: dict[str, Any] = {"color": colour, "zorder": layer}
        if halo:
            stroke = Stroke(linewidth=halo, foreground=colour, alpha=HALO_OPACITY, joinstyle="round")
            style["path_effects"] = [stroke]
        if self._suffix == ".svg" and not halo:  # whatever shows the file finds the fonts
            weight = "bold" if is_bold else "normal"
            properties = FontProperties(family=["DejaVu Sans", "sans-serif"], size=size, weight=weight)
            axes.text(x, y, _printable(text), fontproperties=properties, **style)
            return
        for run in runs_of(_printable(text), is_bold):
            if run.font is None and self._suffix != ".svg":
                self.unwritten.update(run.text)
            written, font = _with_boxes(run)
            self._has_postscript_font |= font.is_postscript
            width = _run_width(written, font, size)
            if not font.bitmap_size and self._suffix == ".png":
                self._lettering(axes, layer).writings.append(
                    Writing(written, font, (x, y), size, colour, halo)
                )
            elif not font.bitmap_size:
                axes.text(x, y, written, fontproperties=FontProperties(fname=font.path, size=size), **style)
            elif not halo:
                image, ascent = _bitmap(written, font)
                top = y - ascent * size / font.bitmap_size
                bottom = top + image.height * size / font.bitmap_size
                self.paste(axes, image, (x, x + width, bottom, top), layer)
            x += width

    def paste(
        self, axes: Axes, image: Image.Image, sides: tuple[float, float, float, float], layer: float
    ) -> None:
        """Draw an image between its left, right, bottom and top."""
        interpolation = "antialiased" if self._suffix == ".png" else "none"
        axes.imshow(image, extent=sides, aspect="auto", interpolation=interpolation, zorder=layer)

    def _dots_per_inch(self, pixels: int) -> float:
        return 72 * (pixels + 1e-6) / self._width

    def bitmap(self, pixels: int) -> Array:
        """Return the rows of RGBA pixels, ``pixels`` wide."""
        self._figure.set_dpi(self._dots_per_inch(pixels))
        canvas = FigureCanvasAgg(self._figure)
        canvas.draw()
        return np.asarray(canvas.buffer_rgba())

    def finished(self, pixels: int) -> Picture:
        """Return the file. ``pixels`` is the width of a PNG, and of any bitmap in the other formats."""
        # Matplotlib would embed such a font as if it were TrueType, which makes no valid PDF.
        if self._has_postscript_font:
            mpl.rcParams["pdf.fonttype"] = 3
        with io.BytesIO() as file, warnings.catch_warnings():
            if (
                self._suffix == ".svg"
            ):  # Matplotlib measures its texts in the first font, though it draws none
                warnings.filterwarnings(
                    "ignore", "Glyph .* missing from|Matplotlib currently does not support"
                )
            self._figure.savefig(
                file,
                format=self._suffix[1:],
                dpi=self._dots_per_inch(pixels),
                metadata=_UNDATED[self._suffix],
            )
            return Picture(file.getvalue(), frozenset(self.unwritten))

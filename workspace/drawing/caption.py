"""What stands beneath a picture: its title, its legend and its notes, flowed into lines."""

import re
from typing import NamedTuple

import numpy as np

from nodelens.workspace.drawing.names import Ruler
from nodelens.workspace.drawing.scene import Scene
from nodelens.workspace.views.appearance import MISSING, TOP_OF_SCALE, ends_in_words
from nodelens.workspace.views.legends import Legend
from nodelens.workspace.views.palettes import colours_by_code

MARGIN, LINE, RAMP, SWATCH = 14, 20, 127, 14  # pixels


class Part(NamedTuple):
    text: str
    colours: tuple[str, ...] = ()  # before the text: one is a swatch, and more are a ramp
    size: float = 12
    is_bold: bool = False
    is_muted: bool = False
    x: float = 0
    y: float = 0

    @property
    def lead(self) -> int:
        if not self.colours:
            return 0
        if len(self.colours) == 1:
            return SWATCH
        return RAMP + 8


def _legend(legend: Legend, colours: dict[str, str]) -> list[Part]:
    hues = [one or "" for one in colours_by_code(legend, colours)]
    parts = [Part(legend["title"], is_bold=True)]
    if legend["kind"] == "scale":
        low, high = ends_in_words(legend)
        scale = "" if legend["scale"] == "linear" else f" ({legend['scale']} scale)"
        scale += ", clipped" if legend.get("clipped") else ""
        first, last = legend.get("stretch", (0, TOP_OF_SCALE))
        ramp = tuple(hues[round(code)] for code in np.linspace(first, last, RAMP))
        parts += Part(low), Part(high + scale, ramp)
        if legend["missing"]:
            parts.append(Part("no value", (hues[MISSING],)))
    parts += [Part(name, (hues[code],)) for code, name, *_ in legend.get("entries", ())]
    if legend.get("note"):
        return [*parts, Part(legend["note"], is_muted=True)]
    return parts


def _lines(part: Part, room: float, width_of: Ruler) -> list[str]:
    """Return the text broken at its spaces, or within a word that is too long for a line."""

    def fits(text: str) -> bool:
        return width_of(text, part.size, part.is_bold) <= room

    lines = [""]
    for word in re.findall(r"\S+\s*", part.text):
        for piece in [word] if fits(word) else word:
            if lines[-1] and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
    return lines


def caption_of(scene: Scene, width_of: Ruler) -> tuple[list[Part], float]:
    """Return the parts in their places, and the height of the whole picture."""
    paragraphs = [
        [Part(scene.look.title, size=15, is_bold=True)] if scene.look.title else [],
        [Part(scene.time, is_bold=True)] if scene.time else [],
        *(_legend(legend, scene.palette) for legend in scene.legends),
        [Part(" · ".join(scene.notes), is_muted=True)] if scene.notes else [],
        *([Part(line)] for line in scene.look.notes.splitlines()),
    ]
    placed = []
    right = scene.window.width - MARGIN
    y = scene.window.height - LINE / 2 + 4
    for paragraph in paragraphs:
        x = right  # so that it starts a line
        for part in paragraph:
            lines = _lines(part, right - MARGIN - part.lead, width_of)
            for number, line in enumerate(lines):
                across = part.lead + width_of(line, part.size, part.is_bold)
                if x + across > right or len(lines) > 1:
                    x = MARGIN
                    y = y + LINE
                placed.append(
                    part._replace(
                        text=line, x=x + part.lead * (number > 0), y=y, colours=() if number else part.colours
                    )
                )
                x += across + 12
    return placed, y + LINE if placed else scene.window.height

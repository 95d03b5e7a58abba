"""Which font writes which part of a text.

DejaVu Sans comes with Matplotlib, so a picture is the same on every machine. It lacks Chinese, Japanese,
Korean, most emoji and more, and those are looked for in the machine's own fonts.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from fontTools.ttLib import TTFont
from matplotlib.font_manager import findSystemFonts

from nodelens.algorithms.core.arrays import Array

_JOINER = "\u200d"  # makes one emoji of its two neighbours
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_STYLED = re.compile("serif|mono|bold|black|light|thin|italic|oblique|condensed|unifont")
_MOST_LISTED = 10


class Font(NamedTuple):
    path: Path
    bitmap_size: int | None = None  # in pixels, if its characters are coloured pictures
    is_postscript: bool = False  # its outlines are not TrueType


class Run(NamedTuple):
    """A stretch of a text that one font writes."""

    text: str
    font: Font | None  # None if no font has it


@cache
def usual_font(is_bold: bool) -> Font:
    name = "DejaVuSans-Bold.ttf" if is_bold else "DejaVuSans.ttf"
    return Font(Path(mpl.get_data_path(), "fonts", "ttf", name))


def _bitmap_size(file: TTFont) -> int | None:
    if "CBLC" in file:
        return max(strike.bitmapSizeTable.ppemY for strike in file["CBLC"].strikes)
    if "sbix" in file:
        return max(file["sbix"].strikes)
    return None


@cache
def _contents(path: Path) -> tuple[Font, Array]:
    """Return a file's font, and the sorted numbers of the characters that can be drawn with it."""
    try:
        with path.open("rb") as stream:
            file = TTFont(stream, fontNumber=0, lazy=True)
            font = Font(path, _bitmap_size(file), "CFF " in file)
            glyphs = file.getBestCmap() or {}
            if not (font.bitmap_size or "glyf" in file or font.is_postscript):
                glyphs = {}
            elif "COLR" in file and "glyf" in file:  # Matplotlib draws only a plain outline, if there is one
                glyphs = {code: name for code, name in glyphs.items() if file["glyf"][name].numberOfContours}
            return font, np.array(sorted(glyphs), np.int32)
    except Exception:  # fontTools raises all sorts for a damaged font, which is then of no use
        return Font(path), np.empty(0, np.int32)


def _has(path: Path, characters: str) -> bool:
    return bool(np.isin(list(map(ord, characters)), _contents(path)[1]).all())


def _preference(path: Path) -> tuple[bool, int, bool, str]:
    """Return a key that sorts emoji and plain fonts without serifs first."""
    name = path.stem.lower()
    return "emoji" not in name, len(_STYLED.findall(name)), "cjk" not in name, name


@cache
def machine_fonts() -> list[Path]:
    """Return the machine's font files, the most fitting first. A "last resort" font has only boxes."""
    paths = [Path(path) for path in findSystemFonts()]
    return sorted((path for path in paths if "lastresort" not in path.stem.lower()), key=_preference)


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"


def _symbols(text: str) -> Iterator[str]:
    """Yield what a reader takes for one character: a letter with its accents, or the parts of an emoji."""
    symbol = ""
    for character in text:
        is_mark = unicodedata.category(character)[0] == "M" or ord(character) in _SKIN_TONES
        if symbol and not (is_mark or _is_invisible(character) or symbol.endswith(_JOINER)):
            yield symbol
            symbol = ""
        symbol += character
    if symbol:
        yield symbol


@lru_cache(20_000)
def _run_for(symbol: str, is_bold: bool) -> Run:
    visible = "".join(character for character in symbol if not _is_invisible(character))
    usual = usual_font(is_bold).path
    path: Path | None
    if _has(usual, visible):
        path = usual
    else:
        path = next((one for one in machine_fonts() if _has(one, visible)), None)
    if path is None:
        return Run(symbol, None)
    font = _contents(path)[0]
    written = "".join(character for character in symbol if _has(path, character))
    # The character that asks for an emoji in colour would take up room in a PDF.
    return Run(written if font.bitmap_size else written.replace("\ufe0f", ""), font)


def runs_of(text: str, is_bold: bool) -> list[Run]:
    """Return a text in stretches, each with its font."""
    if text.isascii():
        return [Run(text, usual_font(is_bold))]
    runs: list[Run] = []
    for symbol in _symbols(text):
        run = _run_for(symbol, is_bold)
        if runs and runs[-1].font == run.font:
            run = Run(runs.pop().text + run.text, run.font)
        runs.append(run)
    return runs


def missing_font_message(characters: Collection[str]) -> str:
    """Return what to tell the user about characters that no font has, or "" if there are none."""
    visible = sorted(character for character in characters if not _is_invisible(character))
    if not visible:
        return ""
    listed = " ".join(visible[:_MOST_LISTED])
    if len(visible) > _MOST_LISTED:
        listed += f" and {len(visible) - _MOST_LISTED:,} more"
    return (
        f"No font on the machine that runs nodelens has {listed}, so the picture has boxes there. "
        "Install one, such as Noto, and start nodelens again. An SVG keeps the text as it is."
    )

"""Characters that Matplotlib's own font lacks. The fonts are built here, so that any machine will do."""

import io
import warnings

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image
from pypdf import PdfReader

import nodelens as nl
from nodelens.workspace.drawing import fonts, paper

PAIR = nl.Graph("ab", [0], [1])


def build_font(path, characters):
    """Each character is a filled square, which no real font would give."""
    is_true_type = path.suffix == ".ttf"
    names = [".notdef", *(f"u{ord(one):x}" for one in characters)]
    builder = FontBuilder(1000, isTTF=is_true_type)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict(zip(map(ord, characters), names[1:], strict=True)))
    pen = TTGlyphPen(None) if is_true_type else T2CharStringPen(1000, None)
    pen.moveTo((0, 0))
    for corner in [(0, 800), (1000, 800), (1000, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    if is_true_type:
        builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    else:
        builder.setupCFF("Squares", {}, dict.fromkeys(names, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular", "psName": "Squares"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The machine's only fonts are those in the folder that this gives."""
    folder = tmp_path / "fonts"
    folder.mkdir()
    (folder / "damaged.ttf").write_bytes(b"no font")
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: list(map(str, folder.iterdir())))
    caches = (fonts.machine_fonts, fonts._run_for, paper.text_width)
    for cache in caches:
        cache.cache_clear()
    yield folder
    for cache in caches:
        cache.cache_clear()


@pytest.mark.parametrize("suffix", [".ttf", ".otf"])
def test_the_machines_font_writes_what_the_usual_one_lacks(installed, tmp_path, suffix):
    build_font(installed / f"squares{suffix}", "北京の🎉")
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        for name in ("a.png", "a.pdf"):
            nl.draw(PAIR, tmp_path / name, "", "", False, title="北京の🎉 trade", width=400, pixels=800)
    with Image.open(tmp_path / "a.png") as picture:
        is_dark = np.asarray(picture.convert("L")) < 80
    # Four squares of 15 points, less a twelfth, stand side by side from the margin of 14.
    assert (is_dark[:, 30:136].mean(axis=1) > 0.95).sum() == pytest.approx(22, abs=2)
    [page] = PdfReader(tmp_path / "a.pdf").pages
    assert "trade" in page.extract_text()
    kinds = {
        font["/Subtype"] for font in page["/Resources"]["/Font"].values() for font in [font.get_object()]
    }
    assert kinds == {"/Type0" if suffix == ".ttf" else "/Type3"}


@pytest.mark.parametrize("suffix", [".png", ".pdf"])
def test_characters_that_no_font_has_are_named(installed, tmp_path, suffix):
    build_font(installed / "squares.ttf", "北")
    with pytest.warns(UserWarning, match="No font .* has 京, so") as caught:
        nl.draw(PAIR, tmp_path / f"a{suffix}", labels={"a": "北京", "b": "Łódź"})
    # The garbage collector may warn at any moment of a file that another test left open.
    said = [str(one.message) for one in caught if one.category is not ResourceWarning]
    assert len(said) == 1, said


@pytest.mark.filterwarnings("error::UserWarning")
def test_an_svg_keeps_any_text_without_a_font(installed, tmp_path):
    assert ">北京 🎉<" in nl.draw(PAIR, tmp_path / "a.svg", title="北京 🎉").read_text("utf-8")


def test_a_long_text_without_spaces_stays_within_a_narrow_picture(installed, tmp_path):
    build_font(installed / "squares.ttf", "北")
    path = nl.draw(PAIR, tmp_path / "a.png", "", "", False, notes="北" * 100, width=200, pixels=400)
    is_dark = np.asarray(Image.open(io.BytesIO(path.read_bytes())).convert("L")) < 128
    assert not is_dark[:, -20:].any()
    assert is_dark.sum() > 100 * 0.9 * 22 * 17

"""A GIF's frames, beside the pictures that are painted one by one."""

import io

import numpy as np
import pytest
from PIL import Image

from nodelens import algorithms as alg
from nodelens.workspace.documents.from_files import document_of
from nodelens.workspace.drawing.painting import bitmaps_of, picture_of
from nodelens.workspace.drawing.paper import Paper, drawing
from nodelens.workspace.drawing.quantising import in_a_palette
from nodelens.workspace.drawing.scene import scene_of
from nodelens.workspace.views.column_styles import look_in_use


@pytest.fixture(scope="module")
def scenes():
    documents = [document_of(alg.school_day(2, 8, seed=seed)) for seed in range(2)]
    yield [scene_of(one.shown, look_in_use(one.shown), (400, 300)) for one in documents]
    for one in documents:
        one.close()


def test_a_frame_holds_nothing_of_the_one_before(scenes):
    frames = [bitmap for bitmap, _ in bitmaps_of(scenes, 400)]
    for scene, frame in zip(scenes, frames, strict=True):
        np.testing.assert_array_equal(frame, Image.open(io.BytesIO(picture_of(scene, ".png", 400).content)))


def test_the_palette_keeps_the_colours_of_areas_and_is_near_the_others(scenes):
    bitmap, _ = next(bitmaps_of(scenes, 400))
    errors = abs(np.asarray(in_a_palette(bitmap).convert("RGB"), int) - bitmap[..., :3]).max(axis=2)
    x, y = scenes[0].points.astype(int).T
    assert np.median(errors[y, x]) == errors[0, 0] == 0
    assert np.percentile(errors[(bitmap < 255).any(axis=2)], 99) < 20


def test_lettering_stands_where_matplotlibs_own_text_does():
    def ink(suffix):
        with drawing():
            paper = Paper(suffix, 200, 40, "white")
            paper.write(paper.area(40), "Valjean 24601", (10.3, 25.6), 14, False, "black")
            return 255 - paper.bitmap(800)[..., 0].astype(float)

    assert np.corrcoef(ink(".png").ravel(), ink(".pdf").ravel())[0, 1] > 0.95

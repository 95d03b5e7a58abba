"""The timeline's play as a GIF."""

import io
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from nodelens.algorithms import limits, progress
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.filters import Kept, apply_filters, columns_in
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.drawing.painting import painted
from nodelens.workspace.drawing.scene import Window, scene_of
from nodelens.workspace.jobs import waited
from nodelens.workspace.views.dressing import look_in_use
from nodelens.workspace.views.timeline import Axis, activity_of, arrivals

_MILLISECONDS = 400  # a frame


def _in_window(opened: OpenGraph, axis: Axis, first: int, last: int) -> OpenGraph:
    whole = opened.whole or opened
    everything = Kept(
        whole.graph, np.arange(whole.graph.n), np.arange(len(whole.graph.record_arrays.sources)), []
    )
    log = opened.unwindowed or (
        Kept(opened.graph, opened.kept_nodes, opened.kept_records, []) if opened.whole else everything
    )
    kept = apply_filters(log.graph, [axis.window(first, last)], columns_in(log.graph.nodes))
    part = OpenGraph.part_of(whole, Kept(kept.graph, log.nodes[kept.nodes], log.records[kept.records], []))
    part.unwindowed, part.look = log, opened.look
    part.columns.adopt(opened.columns.stored)
    return part


def _frames(
    opened: OpenGraph, axis: Axis, steps: int | None, window: Window, pixels: int
) -> Iterator[Image.Image]:
    """Steps without a record are left out."""
    ends, texts = 1 + np.flatnonzero(activity_of(opened, axis).counts), axis.texts
    if len(ends) > limits.FRAMES:
        raise InputError(
            f"That would be {len(ends):,} pictures, and {limits.in_words(limits.FRAMES)}. Take a longer step."
        )
    for done, last in enumerate(ends.tolist()):
        first = 0 if steps is None else max(last - steps, 0)
        part = _in_window(opened, axis, first, last)
        try:
            with progress.part(done, len(ends)):
                title = ", ".join(filter(None, [opened.look.title, f"{texts[first]} until {texts[last]}"]))
                scene = scene_of(part, replace(look_in_use(part), title=title), window)
                scene.rings = arrivals(part, axis, last)
                scene.notes.append("ring: new")
                yield (
                    Image.open(io.BytesIO(painted(scene, ".png", pixels)))
                    .convert("RGB")
                    .quantize(dither=Image.Dither.NONE)
                )
        finally:
            part.close()


def animated(
    opened: OpenGraph, axis: Axis, steps: int | None, size: tuple[int, int | None], pixels: int
) -> bytes:
    """The window is so many ``steps`` wide, or with None it grows from the start."""
    positions = waited((opened.whole or opened).positions.placement().settled)
    frames = list(_frames(opened, axis, steps, Window.around(positions, *size), pixels))
    height = max(frame.height for frame in frames)  # the legends differ
    first, *others = (
        ImageOps.expand(frame.convert("RGB"), (0, 0, 0, height - frame.height), "white").quantize(
            dither=Image.Dither.NONE
        )
        for frame in frames
    )
    with io.BytesIO() as file:
        first.save(file, "GIF", save_all=True, append_images=others, duration=_MILLISECONDS, loop=0)
        return file.getvalue()

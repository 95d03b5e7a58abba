"""The timeline's play as a GIF."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.filters.applying import Kept, apply_filters, columns_in
from nodelens.algorithms.runtime import progress
from nodelens.workspace.documents.filtering import Filtering
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.drawing.painting import bitmaps_of
from nodelens.workspace.drawing.paper import Picture
from nodelens.workspace.drawing.quantising import in_a_palette
from nodelens.workspace.drawing.scene import Scene, Window, scene_of
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.appearance import MISSING, Colouring
from nodelens.workspace.views.column_styles import look_in_use
from nodelens.workspace.views.timeline import Axis, activity_of

_MILLISECONDS = 400  # a frame


class Play(NamedTuple):
    """How the window moves, and what is seen of it."""

    axis: Axis
    steps: int | None  # the window's width; with None it grows from the start
    camera: Window | tuple[int, int | None]  # only a size, to hold the whole graph
    colours: dict[str, Any] | None = None  # a page's for each step, as assets/canvas/windows.mjs reads them


def _in_window(opened: OpenGraph, axis: Axis, first: int, last: int) -> OpenGraph:
    whole = opened.whole or opened
    everything = Kept(
        whole.graph, np.arange(whole.graph.n), np.arange(len(whole.graph.record_arrays.sources)), []
    )
    log = opened.filtering.unwindowed or (
        Kept(opened.graph, opened.filtering.kept_nodes, opened.filtering.kept_records, [])
        if opened.whole
        else everything
    )
    window = axis.window(first, last)
    kept = apply_filters(log.graph, [window], columns_in(log.graph.nodes))
    filtering = Filtering(
        kept_nodes=log.nodes[kept.nodes],
        kept_records=log.records[kept.records],
        legend_nodes=log.nodes,  # so that one legend serves all frames
        window=window,
        unwindowed=log,
    )
    part = OpenGraph.part_of(whole, kept.graph, filtering)
    part.follow(opened.look, {})
    part.columns.adopt(opened.columns.stored)
    return part


def _colours_in_window(part: OpenGraph, colours: dict[str, Any], first: int, last: int) -> Colouring:
    """Return the colour that each node had last, from one step up to another."""
    assert part.whole
    codes = np.full(part.whole.graph.n, MISSING, np.uint8)
    for step in range(first, last):
        rows = slice(colours["starts"][step], colours["starts"][step + 1])
        codes[colours["nodes"][rows]] = colours["codes"][rows]
    return Colouring(codes[part.filtering.kept_nodes], colours["legend"])


def _scenes(opened: OpenGraph, play: Play, camera: Window) -> Iterator[Scene]:
    """Yield a scene for each step that has a record."""
    ends = 1 + np.flatnonzero(activity_of(opened, play.axis).counts)
    if len(ends) > limits.FRAMES:
        raise InputError(
            f"That would be {len(ends):,} pictures, and {limits.in_words(limits.FRAMES)}. Take a longer step."
        )
    for done, last in enumerate(ends.tolist()):
        first = 0 if play.steps is None else max(last - play.steps, 0)
        part = _in_window(opened, play.axis, first, last)
        try:
            with progress.part(done, len(ends)):
                if play.colours:
                    colouring = _colours_in_window(part, play.colours, first, last)
                else:
                    colouring = None
                scene = scene_of(part, look_in_use(part), camera, play.axis, colouring)
        finally:
            part.close()
        yield scene


def animated(opened: OpenGraph, play: Play, pixels: int) -> Picture:
    """Return the GIF, which is ``pixels`` wide."""
    camera = play.camera
    if not isinstance(camera, Window):
        camera = Window.around(wait_for_jobs((opened.whole or opened).positions.placement().settled), *camera)
    frames = []
    unwritten: set[str] = set()
    for bitmap, lacking in bitmaps_of(_scenes(opened, play, camera), pixels):
        frames.append(in_a_palette(bitmap))
        unwritten |= lacking
    if not frames:
        raise InputError("No record is on the timeline, so there is nothing to play.")
    height = max(frame.height for frame in frames)  # their notes differ
    first, *others = (frame.crop((0, 0, frame.width, height)) for frame in frames)  # which adds white
    with io.BytesIO() as file:
        first.save(file, "GIF", save_all=True, append_images=others, duration=_MILLISECONDS, loop=0)
        return Picture(file.getvalue(), frozenset(unwritten))

"""What a picture must say so that it isn't misread, on the canvas and from ``nodelens.draw``."""

import numpy as np

from nodelens.algorithms.errors import counted
from nodelens.algorithms.times.dates import time_text
from nodelens.workspace.documents.open_graph import OpenGraph


def window_remark(opened: OpenGraph) -> str:
    """Return which span of time is on show, or "" if all of it is."""
    if not opened.filtering.window:
        return ""
    ends = {
        side: time_text(bound)
        for side, bound in (("start", opened.filtering.window.start), ("end", opened.filtering.window.end))
        if bound is not None
    }
    if all(text.count(":") == 2 and text.endswith(":00") for text in ends.values()):
        ends = {side: text.removesuffix(":00") for side, text in ends.items()}
    words = {"start": "from", "end": "until"}
    span = " ".join(f"{words[side]} {text}" for side, text in ends.items())
    return span and f"time: {span}"


def filter_remark(opened: OpenGraph) -> str:
    """Return how much of the graph the filters leave, or "" if there is none but the window of time."""
    if not opened.whole:
        return ""
    whole = opened.whole.graph
    # The window has its own remark, and this one must stay the same through a GIF.
    if opened.filtering.unwindowed:
        part = opened.filtering.unwindowed.graph
    else:
        part = opened.graph
    said = f"filtered: {part.n:,} of {whole.n:,} nodes, {part.m:,} of {whole.m:,} edges"
    if not opened.filtering.unwindowed:
        return said
    keeps_all = part.n == whole.n and len(part.record_arrays.sources) == len(whole.record_arrays.sources)
    return "" if keeps_all else f"{said}, over all time"


def unplaced_remark(opened: OpenGraph) -> str:
    """Return how many nodes stand in the row for those without a place, or "" if none does.

    Raises Pending until the layout has settled.
    """
    look = opened.file_look
    if not look.unplaced or not look.axes or look.positions is None:
        return ""
    lacks_place = opened.graph.nodes[list(look.axes)].isna().any(axis=1).to_numpy()
    positions = opened.positions.placement().settled()
    is_unmoved = abs(positions - look.positions).max(axis=1, initial=0) <= 1e-3
    count = int(np.count_nonzero(lacks_place & is_unmoved))
    if not count:
        return ""
    remark = f"bottom row: {counted(count, 'node')} without a place"
    if look.is_map:
        return f"{remark}, and without their edges"
    return remark

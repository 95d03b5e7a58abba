"""The timeline under the canvas: its steps, the records alive in each, and the window, which is a filter."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, counted, one_of, whole_number
from nodelens.algorithms.filters.applying import without_window
from nodelens.algorithms.filters.kinds import (
    Window,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.temporal.steps import DATE_STEPS, main_span, offered_steps, usual_step, window_bounds
from nodelens.algorithms.times.dates import date_texts, time_text
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.history import window_in_force
from nodelens.workspace.documents.open_graph import OpenGraph

_MOST_STEPS = 2000
EVERY, CUMULATIVE = "timeline.every", "timeline.cumulative"  # among the document's settings


class Axis(NamedTuple):
    graph: Graph  # through all of its time
    every: str
    bounds: Array  # ticks

    @property
    def length(self) -> int:
        return len(self.bounds) - 1

    @property
    def values(self) -> list[Any]:
        """The bounds, as a filter or a script gives them."""
        moments = self.graph.timeline.moments(self.bounds)
        return (date_texts(moments) if self.graph.timeline.has_dates else moments).tolist()

    @property
    def texts(self) -> list[str]:
        texts = list(map(time_text, self.values))
        if all(text.endswith(":00") for text in texts):
            return [text[:-3] for text in texts]
        return texts

    @property
    def keywords(self) -> dict[str, Any]:
        """With which a function of ``nodelens.algorithms`` takes these same windows."""
        every = self.every if self.graph.timeline.has_dates else float(self.every)
        if main_span(self.graph).strays:
            ends = {"start": self.values[0], "end": self.values[-1]}
        else:
            ends = {}
        return {"every": every, **ends}

    def window(self, first: int, last: int) -> Window:
        """Return the window from one step up to another, which it leaves out."""
        values = self.values
        return Window(start=values[first], end=values[last])

    def steps_of(self, window: Window) -> tuple[int, int]:
        """Return the steps that a window touches. It may have been set with another step."""
        start, end = (
            self.bounds[at] if bound is None else self.graph.timeline.tick(bound)
            for bound, at in ((window.start, 0), (window.end, -1))
        )
        first = int(np.clip(np.searchsorted(self.bounds, start, "right") - 1, 0, self.length - 1))
        return first, int(np.clip(np.searchsorted(self.bounds, end), first + 1, self.length))

    def lives(self) -> tuple[Array, Array, Array]:
        """Return the rows of the records that are in any step, with the first and the last of their steps."""
        rows, starts, ends = self.graph.timeline.chronology
        firsts = np.searchsorted(self.bounds, starts, "right") - 1
        if ends is starts:
            lasts = firsts
        else:
            lasts = np.searchsorted(self.bounds, ends, "right") - 1
        inside = (firsts < self.length) & (lasts >= np.maximum(firsts, 0))
        return rows[inside], np.maximum(firsts[inside], 0), np.minimum(lasts[inside], self.length - 1)


def steps_for(graph: Graph) -> dict[str, str]:
    usual = usual_step(graph)
    steps = offered_steps(graph, _MOST_STEPS)
    if usual in steps:
        return steps
    return {usual: DATE_STEPS.get(usual, usual)}


def axis_of(opened: OpenGraph) -> Axis:
    """Return the timeline's steps. Raises InputError if the graph has no times."""
    graph = opened.without_time_window.value
    if opened.settings.get(EVERY) in steps_for(graph):
        every = opened.settings[EVERY]
    else:
        every = usual_step(graph)
    return Axis(graph, every, window_bounds(graph, every, strays=False))


def window_of(document: Document) -> Window | None:
    return window_in_force(document.state.filters, document.outcomes)


class Activity(NamedTuple):
    """In terms of the whole graph."""

    counts: Array  # of the records alive in each step, or in a summed log of their rows
    births: Array  # each node's first step
    edges: Array  # with ``firsts`` and ``lasts``, the spans of steps in which an edge is there
    firsts: Array
    lasts: Array


def activity_of(opened: OpenGraph, axis: Axis) -> Activity:
    whole = (opened.whole or opened).graph

    def find() -> tuple[Graph, Activity]:
        rows, firsts, lasts = axis.lives()
        sizes = axis.graph.roles.counts_in(axis.graph.record_arrays.data)
        weights = None if sizes is None else sizes[rows]
        come, gone = (np.bincount(steps, weights, axis.length + 1) for steps in (firsts, lasts + 1))
        counts = np.cumsum(come - gone).astype(np.int64)
        undated = axis.graph.timeline.undated  # they are in every window, and count for none
        rows = np.r_[rows, undated]
        firsts = np.r_[firsts, np.zeros(len(undated), int)]
        lasts = np.r_[lasts, np.full(len(undated), axis.length - 1)]
        if opened.whole:
            rows = (
                opened.filtering.unwindowed.records
                if opened.filtering.unwindowed
                else opened.filtering.kept_records
            )[rows]
        edges = whole.edge_of_record[rows]
        distinct = ~pd.Index(edges.astype(np.int64) << 32 | firsts << 16 | lasts).duplicated()
        edges = edges[distinct]
        firsts = firsts[distinct]
        lasts = lasts[distinct]
        births = np.full(whole.n, axis.length)
        for end in (whole.sources, whole.targets):
            np.minimum.at(births, end[edges], firsts)
        return axis.graph, Activity(
            counts[:-1], births, edges, firsts.astype(np.uint16), lasts.astype(np.uint16)
        )

    return (opened.whole or opened).caches.remembered("activity", (id(axis.graph), axis.every), find)[1]


def arrivals(opened: OpenGraph, axis: Axis, last: int) -> Array:
    """Return the nodes on show that first appear in a window's last step.

    At the very start, none stands out.
    """
    births = activity_of(opened, axis).births
    return np.flatnonzero(
        ((births[opened.filtering.kept_nodes] if opened.whole else births) == last - 1) & (last > 1)
    )


def state_of(document: Document) -> dict[str, Any] | None:
    """Return the timeline's state for assets/canvas/timeline.mjs, or None without times."""
    opened = document.shown
    window = window_of(document)
    with suppress(InputError):
        axis = axis_of(opened)
        steps = axis.steps_of(window) if window else None
        is_on_steps = not window or (steps and axis.window(*steps) == window)
        return {
            "whole": document.whole.key,
            "revision": f"{document.whole.key} {id(axis.graph)} {axis.every}",
            "every": axis.every,
            "steps": list(steps_for(axis.graph).items()),
            "cumulative": bool(opened.settings.get(CUMULATIVE)),
            "texts": axis.texts,
            "counts": activity_of(opened, axis).counts.tolist(),
            "window": steps,
            "caption": None
            if is_on_steps or not window
            else f"{time_text(window.start)} until {time_text(window.end)}",
            "arrivals": arrivals(opened, axis, steps[1]).tolist() if steps else [],
            "note": _left_out(axis.graph),
        }
    return None


def _left_out(graph: Graph) -> str:
    untimed = len(graph.record_arrays.sources) - len(graph.timeline.chronology.rows)
    notes = [
        f"{counted(untimed, 'record')} without a time" if untimed else "",
        f"{counted(strays, 'time')} far from the rest" if (strays := main_span(graph).strays) else "",
    ]
    if any(notes):
        return f"Not on the timeline: {' and '.join(filter(None, notes))}"
    return ""


def move_window(document: Document, steps: Sequence[Any] | None) -> bool:
    """Move the window to these steps, or with None take it away. It keeps its place among the filters."""
    filters = without_window(document.state.filters)
    if steps:
        axis = axis_of(document.shown)
        first = whole_number("A window's first step", steps[0], 0, axis.length - 1)
        window = axis.window(first, whole_number("A window's end", steps[1], first + 1, axis.length))
        kinds = [step.kind for step in document.state.filters]
        filters.insert(kinds.index("window") if "window" in kinds else len(filters), window)
    return document.filter(filters, "move the window", merges=True)


def change_timeline(document: Document, asked: dict[str, Any]) -> None:
    """Change the timeline's window, its step, or whether it is cumulative.

    A window is counted in the steps from before any change of those.
    """
    if "window" in asked:
        if asked["window"] is not None and not (
            isinstance(asked["window"], list) and len(asked["window"]) == 2
        ):
            raise InputError("A window is its first step and its end.")
        move_window(document, asked["window"])
    if "every" in asked:
        document.set_settings(
            {EVERY: one_of("A step", asked["every"], steps_for(document.shown.without_time_window.value))}
        )
    if "cumulative" in asked:
        document.set_settings({CUMULATIVE: bool(asked["cumulative"])})

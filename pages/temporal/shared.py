"""What the tabs share: the need for times, the timeline's steps, and charts along them."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from dash import Input, dcc, html

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.temporal.steps import stray_note
from nodelens.algorithms.times.dates import date_texts
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.scope import scope_note
from nodelens.components.frame.sections import laid_out
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.chart import axis
from nodelens.components.text import hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.timeline import Axis, steps_for, window_of

MOVED = Input("window-moved", "data")  # the timeline's window or its step has changed
FOLLOWS = Input("page-graph", "data")


def with_times(*parts: Any) -> Callable[[OpenGraph], list[Any]]:
    """Return a tab's layout, or what the graph lacks for it. A part may be a function that lays some out."""

    def lay_out(opened: OpenGraph) -> Children:
        if opened.graph.roles.time is None:
            return [
                reading("This needs a time for each record, as a log has. These records have none."),
                hint(
                    "If the file has a column of times, press Adjust on the ",
                    dcc.Link("Data", href="./"),
                    " page and choose it under Time. That page also generates a school day to try this on.",
                ),
            ]
        return laid_out(parts, opened)

    return lay_out


def over_all_time(opened: OpenGraph, steps: Axis | None = None) -> html.P:
    """Return the hint for a tab that doesn't follow the window."""
    said = "Over all the time" + (", and not only the window." if opened.filtering.unwindowed else ".")
    if opened.whole and opened.without_time_window.value is not opened.whole.graph:
        said += " The other filters apply."
    if steps:
        said += f" Each step of the timeline is a window: {steps_for(steps.graph)[steps.every]}."
        said += f" {note} Those are left out." if (note := stray_note(steps.graph)) else ""
    return hint(said)


def in_the_window(opened: OpenGraph) -> html.P | None:
    if not len(opened.graph.timeline.chronology.rows):
        raise InputError("No record with a time is left. Move the window, or change the filters.")
    return scope_note(opened)


def positions_of(moments: pd.Series) -> list[Any]:
    """Return the moments as a chart's axis takes them. Dates become text."""
    return (date_texts(moments) if moments.dtype.kind == "M" else moments).tolist()


def time_axis(steps: Axis) -> dict[str, Any]:
    return axis("", type="date" if steps.graph.timeline.has_dates else "linear", exponentformat="none")


def shaded_window(opened: OpenGraph) -> list[dict[str, Any]]:
    """Return the shapes that shade the timeline's window in a chart."""
    if not opened.filtering.unwindowed or not (window := window_of(workspace().document(opened.key))):
        return []
    band = {"yref": "paper", "y0": 0, "y1": 1, "fillcolor": "rgba(224, 138, 30, 0.18)", "line": {"width": 0}}
    return [{"type": "rect", "x0": window.start, "x1": window.end, **band}]


def affordable_shuffles(records: int) -> int:
    if records <= 200_000:
        return 20
    if records <= 2_000_000:
        return 8
    return 4

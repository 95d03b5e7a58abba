"""The figures of each window, beside those under shuffled times, and the moments of change."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input, Output, dcc, html

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.temporal.measures import CHANGES, SNAPSHOTS
from nodelens.components.forms.controls import Controls, control
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import (
    EXPECTED,
    FOURTH,
    OBSERVED,
    axis,
    chart,
    line,
    rule,
)
from nodelens.components.results.palette import translucent
from nodelens.components.results.results_table import csv_link
from nodelens.components.results.table import table
from nodelens.components.text import formula, reading
from nodelens.components.verdicts.timing import read_changes, read_trend
from nodelens.pages.temporal.shared import (
    FOLLOWS,
    MOVED,
    affordable_shuffles,
    over_all_time,
    positions_of,
    shaded_window,
    time_axis,
    with_times,
)
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.timeline import Axis, axis_of, move_window

_TITLES = {
    "edges": "Edges",
    "nodes": "Nodes",
    "density": "Density",
    "components": "Components",
    "clustering": "Clustering",
    "reciprocity": "Reciprocity",
    "modularity": "Modularity",
}


def _figure(graph: Graph) -> Parameter:
    choices = {name: title for name, title in _TITLES.items() if graph.directed or name != "reciprocity"}
    return Parameter("figure", "Figure", "edges", choices=choices)


tab = Section(
    "trends",
    "Trends",
    words=(
        "How it changed by day, week, month or year",
        "Evolution of the network",
        "Snapshots",
        "Change points",
        "Timeline",
        "Dynamic network",
        "Animate over time",
    ),
    lay_out=with_times(
        lambda opened: [control("trends", _figure(opened.graph), opened.settings)],
        slot("trends"),
        dcc.Store("chosen-window"),
    ),
)


def _chart(name: str, found: pd.DataFrame, steps: Axis, shapes: list[dict[str, Any]]) -> html.Div:
    x = positions_of(found["start"])
    has_any = found["records"] > 0
    own, mean, spread = (found[column].where(has_any) for column in (name, f"{name} shuffled", f"{name} sd"))
    traces = [
        line("shuffled times", x, mean),
        line("this graph", x, own, OBSERVED)
        | {"mode": "lines+markers", "marker": {"size": 4}, "customdata": list(range(len(x)))},
    ]
    traces[0]["error_y"] = {
        "array": (2 * spread).tolist(),
        "width": 0,
        "thickness": 3,
        "color": translucent(EXPECTED, 0.35),
    }
    return chart(
        "trend",
        f"{_TITLES[name]} by window",
        traces,
        time_axis(steps),
        axis(name, rangemode="tozero"),
        shapes=shapes,
    )


def _results(opened: OpenGraph, names: list[str]) -> Children:
    steps = axis_of(opened)
    shuffles = affordable_shuffles(len(steps.graph.record_arrays.sources))
    if steps.length == 1:
        return [
            reading(
                f"All the records fall in one window, {steps.graph.timeline.span_in_words()}, "
                "so nothing can change."
            )
        ]
    found = opened.results.over_time(
        "windows",
        SNAPSHOTS.title,
        lambda log: call(SNAPSHOTS.function, log, **steps.keywords, shuffles=shuffles),
    ).value
    changes = opened.results.over_time(
        "changes", CHANGES.title, lambda log: call(CHANGES.function, log, **steps.keywords)
    ).value
    shapes = shaded_window(opened) + [
        rule(x, colour=FOURTH) for x in positions_of(changes["time"][changes["is_change"]])
    ]
    parts: Children = []
    for name in names:
        parts += _chart(name, found, steps, shapes), reading(read_trend(_TITLES[name], found, name, shuffles))
    own = [
        name
        for name in found
        if not name.endswith((" shuffled", " sd")) and (name != "reciprocity" or opened.graph.directed)
    ]
    in_order = found[[*own, *found.columns.drop(own)]]
    unlisted = list(found.columns.drop(["start", "records", *names]))
    if steps.graph.roles.step:  # elsewhere on screen, a record is one of the sums
        in_order = in_order.rename(columns={"records": "rows"})
    return [
        *parts,
        reading(read_changes(changes)),
        table(
            opened,
            "windows",
            "Click one to show it",
            in_order,
            "window",
            np.arange(len(found)),
            rows=4,
            download_only=unlisted,
            also=csv_link(opened, "changes", changes, "Changes"),
        ),
        over_all_time(opened, steps),
        formula(
            SNAPSHOTS.formula,
            f"The times were dealt out to the records anew {shuffles} times, "
            "which keeps the merged graph and the activity. A bar is two standard deviations.",
            SNAPSHOTS.meaning,
            CHANGES.meaning,
        ),
    ]


@tab.panel("trends", Controls("trends"), MOVED, FOLLOWS)
def results(opened: OpenGraph, values: Settings, *_changed: object) -> Children:
    return _results(opened, [values.get("figure", "edges")])


def for_a_report(opened: OpenGraph) -> Children:
    return _results(opened, list(_figure(opened.graph).choices))


@tab.callback(Input("trend-chart", "clickData"), PAGE_GRAPH)
def show_clicked_window(click: dict[str, Any] | None, key: str) -> None:
    if steps := [point["customdata"] for point in (click or {}).get("points", ()) if "customdata" in point]:
        change(key, lambda document: move_window(document, (steps[0], steps[0] + 1)), stays=True)


@tab.callback(Output("chosen-window", "data"), Input("selection", "data"), PAGE_GRAPH)
def show_chosen_window(selection: Selected | None, key: str) -> None:
    """Move the timeline to the selected window.

    Without an output on this tab, it would be called on every page.
    """
    if selection and selection["kind"] == "window":
        change(
            key, lambda document: move_window(document, (selection["key"], selection["key"] + 1)), stays=True
        )


tab.reports_over_time(1, "Trends", for_a_report)

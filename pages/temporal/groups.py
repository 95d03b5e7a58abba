"""Communities through time, which keep their colours and names."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input, Output, dcc, html, no_update

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.errors import counted
from nodelens.algorithms.measure import Settings
from nodelens.algorithms.temporal.measures import GROUPS
from nodelens.algorithms.temporal.tracking import Tracked
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import Request, show
from nodelens.components.results.chart import (
    clicked,
)
from nodelens.components.results.results_table import csv_link
from nodelens.components.results.table import table
from nodelens.components.text import formula, hint, reading
from nodelens.pages.temporal.alluvial import MOST_COLUMNS, alluvial
from nodelens.pages.temporal.shared import (
    FOLLOWS,
    MOVED,
    over_all_time,
    with_times,
)
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import HUES, MISSING, OTHER, among
from nodelens.workspace.views.legends import Legend
from nodelens.workspace.views.packets import pack
from nodelens.workspace.views.timeline import axis_of, move_window, window_of

tab = Section(
    "groups",
    "Groups",
    wide=True,
    words=("Communities through time", "Alluvial chart"),
    lay_out=with_times(slot("tracked"), dcc.Store("tracked-group")),
)
_TITLE = "group in time"


def _legend(tracked: Tracked) -> Legend:
    named = [(group, name, 0) for group, name in tracked.groups["name"][:HUES].items()]
    return {
        "kind": "categories",
        "title": _TITLE,
        "entries": [*named, (OTHER, "others", 0), (MISSING, "in none", 0)],
    }


def _codes(groups: Array) -> Array:
    return np.select([groups < 0, groups < HUES], [MISSING, groups], OTHER).astype(np.uint8)


def _on_the_canvas(opened: OpenGraph, tracked: Tracked, lit: range, chosen: int | None) -> dcc.Store:
    """Return the request that colours the nodes by group.

    A node has the colour of the group that it is most often in, among the windows that are ``lit``.
    """
    labels = tracked.labels
    counts = (
        labels[labels["window"].isin(lit)]
        .groupby(["node", "group"])
        .size()
        .sort_values(kind="stable")
        .reset_index()
    )
    groups = counts.groupby("node")["group"].last().reindex(opened.graph.ids, fill_value=-1).to_numpy()
    names = opened.graph.series(tracked.groups["name"].reindex(groups).array, _TITLE)
    key = opened.columns.preview_values(names, "category")
    opened.caches.colourings[key] = among(_codes(groups), _legend(tracked))
    opened.caches.attachments["tracked"] = pack(
        {"legend": _legend(tracked)},
        starts=np.searchsorted(labels["window"], np.arange(len(tracked.windows) + 1)).astype(np.uint32),
        nodes=(opened.whole or opened).graph.ids.get_indexer(labels["node"]).astype(np.uint32),
        codes=_codes(labels["group"].to_numpy()),
    )
    request: Request = {"colour": key, "through_time": "tracked"}
    if chosen is not None and len(members := np.flatnonzero(np.minimum(groups, HUES) == chosen)):
        request["focus"] = members.tolist()
    return show("tracked", **request)


@tab.panel("tracked", Input("tracked-group", "data"), MOVED, FOLLOWS)
def results(opened: OpenGraph, chosen: Settings | None = None, *_changed: object) -> Children:
    steps = axis_of(opened)
    tracked = opened.results.over_time(
        "tracked", GROUPS.title, lambda log: call(GROUPS.function, log, **steps.keywords)
    ).value
    if opened.filtering.unwindowed:
        window = window_of(workspace().document(opened.key))
    else:
        window = None
    lit = range(*steps.steps_of(window)) if window else range(0)
    texts = steps.texts
    windows = pd.Index(tracked.labels["window"].unique())
    first = int(
        np.clip(windows.searchsorted(lit.start) - MOST_COLUMNS // 2, 0, max(len(windows) - MOST_COLUMNS, 0))
    )
    events = tracked.events
    counts = tracked.events["event"].value_counts()
    listed = pd.DataFrame(
        {
            "window": np.array(texts)[events["window"]],
            "event": events["event"],
            "group": tracked.groups["name"][events["group"]].array,
        }
    )
    lasting = int((tracked.groups["windows"] > len(windows) / 2).sum())
    members = tracked.labels.join(tracked.windows, "window").join(tracked.groups["name"], "group")
    if chosen and lit == range(chosen["window"], chosen["window"] + 1):
        group = chosen["group"]
    else:
        group = None
    return [
        alluvial(tracked, texts, windows[first : first + MOST_COLUMNS], lit),
        hint(f"The {MOST_COLUMNS} windows around the timeline's are shown.")
        if len(windows) > MOST_COLUMNS
        else None,
        reading(
            f"Of {counted(len(tracked.groups), 'group')}, {lasting or 'none'} "
            f"{'is' if lasting <= 1 else 'are'} there in most of the "
            f"{counted(len(windows), 'window')} that have any. "
            + ", ".join(counted(counts.get(event, 0), event) for event in ("birth", "split", "merge", "end"))
            + ". ",
            html.Button("Show all groups", id="all-groups", className="link") if group is not None else None,
        ),
        table(
            opened,
            "events",
            "What happened",
            listed,
            "window",
            events["window"].to_numpy(),
            rows=3,
            also=csv_link(opened, "members", members, "Members"),
        ),
        over_all_time(opened, steps),
        formula(
            GROUPS.formula,
            GROUPS.meaning,
            "A split or a merge needs two flows of a quarter each. Communities are found even in "
            "random contacts: Trends sets their modularity beside that under shuffled times.",
        ),
        _on_the_canvas(opened, tracked, lit or range(steps.length), group),
    ]


@tab.callback(Output("tracked-group", "data"), Input("alluvial-chart", "clickData"), PAGE_GRAPH)
def show_block(click: dict[str, Any] | None, key: str) -> Any:
    if not (block := clicked(click)):
        return no_update
    window, group = block
    change(key, lambda document: move_window(document, (window, window + 1)), stays=True)
    return {"window": window, "group": group}


@tab.callback(Output("tracked-group", "data", allow_duplicate=True), Input("all-groups", "n_clicks"))
def show_all(clicks: int | None) -> Any:
    return None if clicks else no_update


tab.reports_over_time(4, "Communities through time", results)

"""Who could have heard from one node, and when, beside what the merged graph would claim."""

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import counted
from nodelens.algorithms.paths.routes import distances
from nodelens.algorithms.temporal.arrival import arrival_tree, earliest_arrival
from nodelens.algorithms.temporal.measures import ARRIVAL
from nodelens.algorithms.temporal.steps import main_span
from nodelens.algorithms.times.dates import time_text
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.network_view.clicked_nodes import clicked_nodes, keep_clicks, lost_nodes_note
from nodelens.components.results.chart import (
    OBSERVED,
    axis,
    chart,
    line,
    rule,
)
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import card, figure, formula, reading
from nodelens.pages.temporal.shared import (
    FOLLOWS,
    in_the_window,
    positions_of,
    with_times,
)
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import MISSING
from nodelens.workspace.views.film import Film, Shot, most_shots

tab = Section(
    "news",
    "Who heard",
    words=("Who could have heard the news", "Earliest arrival", "Paths that respect time"),
    lay_out=with_times(html.P("Click a node to start from it.", className="hint interactive"), slot("news")),
)
SOURCE = keep_clicks(tab, "news-source")
_HEARD = 0
_NEVER = 5
_MOST_SHOTS = 60


def _source(opened: OpenGraph) -> int:
    """Return the node that was clicked.

    At first it is the one that starts the log, unless its news dies at once.
    """
    if clicked := clicked_nodes(opened, "news-source"):
        return clicked[0]
    graph = opened.graph
    sources = graph.record_arrays.sources
    first = int(sources[graph.timeline.chronology.rows[0]])
    goes_far = earliest_arrival(graph, graph.ids[first]).count() > graph.n / 20
    if goes_far:
        return first
    return int(np.bincount(sources).argmax())


def _film(opened: OpenGraph, tree: pd.DataFrame, claimed: Array) -> Film:
    graph = opened.graph
    times = tree["arrival"]
    nodes, tellers = (graph.ids.get_indexer(ids) for ids in (tree.index, tree["from"][1:]))
    picks = np.linspace(0, len(nodes) - 1, min(len(nodes), _MOST_SHOTS, most_shots(graph.n))).astype(int)
    counts = np.unique(np.r_[1, times.searchsorted(times.iloc[picks], "right")])
    codes = np.full((len(counts), graph.n), MISSING, np.uint8)
    codes[-1, claimed] = _NEVER
    shots: list[Shot] = []
    for row, (before, count) in enumerate(zip(np.r_[1, counts[:-1]].tolist(), counts.tolist(), strict=True)):
        codes[row, nodes[:count]], moment = _HEARD, time_text(times.iloc[count - 1])
        shots.append(
            {
                "caption": moment,
                "wait": 250,
                "says": f"By {moment}, {counted(count - 1, 'other')} could have heard.",
                "marks": (before - 1, count - 1),
                "rings": [int(nodes[0])],
                "at": positions_of(times.iloc[count - 1 : count])[0],
            }
        )
    entries = [
        (_HEARD, "could have heard", 0),
        (_NEVER, "only in the merged graph", 0),
        (MISSING, "not reached", 0),
    ]
    return Film(
        shots,
        {"kind": "categories", "title": "news", "entries": entries},
        codes,
        ends=np.c_[tellers, nodes[1:]],
        chart="news",
    )


@tab.panel("news", SOURCE, FOLLOWS)
def results(opened: OpenGraph, *_changed: object) -> Children:
    scope = in_the_window(opened)
    graph = opened.graph
    source = _source(opened)
    asked = {"source": graph.ids[source]}
    name = opened.names.iloc[source]
    [column] = opened.columns.preview(ARRIVAL, asked, opened.results.measure(ARRIVAL, asked))
    tree = opened.results.run("tree", "Following the records", arrival_tree, **asked)
    claimed = np.isfinite(
        opened.results.run("merged", "Searching the merged graph", distances, **asked).to_numpy()
    )
    heard = len(tree) - 1
    merged = int(claimed.sum()) - 1
    said = f"The merged graph has paths from {name} to {counted(merged, 'other')}. "
    if heard < merged:
        said += f"For {merged - heard:,} of them, the steps of every path come in the wrong order."
    elif heard:
        said += "Each of them could have heard, too."
    if heard:
        said += (
            " Half of those who could have heard, "
            f"could by {time_text(tree['arrival'].iloc[(heard + 1) // 2])}."
        )
    opened.caches.attachments["news"] = _film(opened, tree, claimed).packet()
    picks = np.unique(np.linspace(0, heard, 300).astype(int))
    x = positions_of(tree["arrival"].iloc[picks])
    last = main_span(graph).last
    traces = [
        line("in time", x, picks, OBSERVED) | {"line": {"color": OBSERVED, "shape": "hv"}},
        line(
            "merged graph",
            [x[0], *positions_of(graph.timeline.moments(np.array([last])))],
            [merged] * 2,
            dash="dash",
        ),
    ]
    nodes = graph.ids.get_indexer(tree.index)
    frame = pd.DataFrame(
        {
            **node_columns(opened, nodes),
            "arrival": tree["arrival"].array,
            "from": opened.names.reindex(tree["from"]).array,
        }
    )
    return [
        scope,
        lost_nodes_note(opened, "news-source"),
        card(
            [figure("Could have heard", heard), figure("By the merged graph", merged)],
            reading(said),
            formula(ARRIVAL.formula, ARRIVAL.meaning, "To start later, move the timeline's window."),
        ),
        chart(
            "news",
            f"Those whom {name} could have reached",
            traces,
            axis("", type="date" if graph.timeline.has_dates else "linear", exponentformat="none"),
            axis("nodes", rangemode="tozero"),
            190,
            shapes=[rule(x[-1])],
        ),
        table(opened, "news", "In order", frame, "node", nodes, rows=4, download_only=["node id"]),
        keep_button(opened, column),
        show(
            "news",
            recording="news",
            rings_are="start",
            marks_are="passed on just now",
            clicks="news-source",
            finds=True,
        ),
    ]


tab.reports_over_time(6, "Paths that respect time", results)

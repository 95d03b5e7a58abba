"""The top of a dendrogram as a chart, in the colours that its cut has on the canvas."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.communities.agglomerative import Dendrogram
from nodelens.algorithms.core.arrays import Array
from nodelens.components.results.chart import NEUTRAL, axis, chart, dots, line, plain, rule
from nodelens.components.results.palette import hue
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import by_category
from nodelens.workspace.views.palettes import palette

MOST_LEAVES = 80
_NAMED_UP_TO = 36


def _tips(merges: Array, shown: int) -> list[int]:
    """Return the tree's tips from left to right, where only the last merges are drawn."""
    count = len(merges) + 1
    tips = []
    stack = [2 * count - 2]
    while stack:
        top = stack.pop()
        if top < 2 * count - shown:
            tips.append(top)
        else:
            stack += merges[top - count, 1::-1].astype(int).tolist()
    return tips


def _members(opened: OpenGraph, tree: Dendrogram, shown: int) -> pd.DataFrame:
    """Return each tip's best-linked node, and its number of nodes."""
    leaves = tree.leaves.to_numpy()
    order = np.argsort(-opened.graph.adjacency().degrees(), kind="stable")
    order = order[leaves[order] <= len(tree.merges)]
    return pd.Series(order).groupby(tree.tops(shown)[leaves[order]]).agg(["first", "size"])


def dendrogram_chart(opened: OpenGraph, tree: Dendrogram, labels: pd.Series, clusters: int) -> html.Div:
    count = len(tree.merges) + 1
    shown = min(count, MOST_LEAVES)
    hues = by_category(labels).codes
    tips = _tips(tree.merges, shown)
    members = _members(opened, tree, shown).loc[tips]
    colours = [hue(code) if clusters <= shown else NEUTRAL for code in hues[members["first"]]]
    names = [
        plain(opened.names.iloc[node], 14) + f" + {size - 1:,}" * (size > 1)
        for node, size in members.to_numpy().tolist()
    ]
    places = {tip: (float(x), 0.0, colour) for x, (tip, colour) in enumerate(zip(tips, colours, strict=True))}
    forks: dict[str, list[Any]] = defaultdict(list)
    steps = list(range(count - shown, count - 1))
    for step, (one, other, height, _) in zip(steps, tree.merges[steps], strict=True):
        left, left_foot, colour = places[int(one)]
        right, right_foot, _ = places[int(other)]
        colour = colour if step < count - clusters else NEUTRAL
        places[count + step] = ((left + right) / 2, height, colour)
        forks[colour] += [
            (left, left_foot),
            (left, height),
            (right, height),
            (right, right_foot),
            (None, None),
        ]
    traces = []
    for colour, points in forks.items():
        across, up = np.array(points, object).T
        traces.append(line("", across, up) | {"line": {"color": colour, "width": 1.4}, "hoverinfo": "skip"})
    heights = tree.merges[:, 2]
    traces.append(
        dots("forks", [places[count + step][0] for step in steps], heights[steps], "rgba(0,0,0,0)")
        | {
            "customdata": [count - step for step in steps],
            "hovertemplate": "Cut into %{customdata}<extra></extra>",
        }
    )
    traces.append(
        dots("leaves", range(shown), np.zeros(shown))
        | {"marker": {"color": colours, "size": 5}, "text": names, "hoverinfo": "text"}
    )
    around = np.r_[0, heights, 1.1 * heights.max(initial=1)][count - clusters :][:2]
    ticks: dict[str, Any] = {
        "tickvals": list(range(shown)),
        "ticktext": names,
        "tickangle": -90,
        "tickfont": {"size": 9},
    }
    x = axis("", showgrid=False, showticklabels=shown <= _NAMED_UP_TO, range=[-1, shown], **ticks)
    if shown == count:
        title = "Dendrogram"
    else:
        title = f"The last {shown - 1} of {count - 1:,} merges"
    layout = {
        "showlegend": False,
        "hovermode": "closest",
        "hoverdistance": -1,
        "shapes": [rule(y=around.mean(), colour=palette()["link"])],
    }
    return chart("dendrogram", title, traces, x, axis("distance", showgrid=False), 230, **layout)

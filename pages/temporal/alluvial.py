"""Groups through time: a block for each in each window, and ribbons for the nodes between them."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.temporal.tracking import Tracked
from nodelens.components.results.chart import Trace, axis, chart, dots, line, plain
from nodelens.components.results.palette import hue, translucent
from nodelens.workspace.views.appearance import HUES

MOST_COLUMNS = 80
_HALF = 0.22  # of a block's width, in columns
_EASED = np.array([0, 0.1, 0.35, 0.65, 0.9, 1])


def _blocks(labels: pd.DataFrame) -> pd.DataFrame:
    """Return each group's block, stacked in each window. The groups without a hue of their own make one."""
    blocks = labels.groupby(["window", labels["group"].clip(upper=HUES)]).size().to_frame("nodes")
    gap = 0.015 * blocks.groupby("window")["nodes"].sum().max()
    blocks["top"] = (blocks["nodes"] + gap).groupby("window").cumsum() - blocks["nodes"] - gap
    return blocks.assign(column=pd.factorize(blocks.index.get_level_values("window"))[0])


def _shapes(xs: Any, ys: Any, colour: str) -> Trace:
    """Return a trace with a polygon for each row."""
    xs, ys = (np.c_[np.round(one, 2), np.full(len(one), np.nan)].ravel() for one in (xs, ys))
    return line("", xs, ys) | {
        "fill": "toself",
        "fillcolor": colour,
        "line": {"width": 0},
        "hoverinfo": "skip",
    }


def _flows_between(flows: pd.DataFrame, blocks: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each ribbon."""
    flows = flows[flows["window"].isin(blocks.index.unique("window")[1:])]
    sides = [flows[side].clip(upper=HUES) for side in ("group before", "group")]
    return flows.groupby(["window", *sides])["nodes"].sum().reset_index()


def _numbers(tracked: Tracked, texts: list[str], blocks: pd.DataFrame, flows: pd.DataFrame) -> pd.DataFrame:
    """Return the nodes in each block, and in each ribbon that leads to one."""
    rows = pd.concat([blocks.assign(part="block"), flows.assign(part="ribbon")], ignore_index=True)
    rows = rows.sort_values("window", kind="stable")
    names = tracked.groups["name"][:HUES].to_dict() | {HUES: "others"}
    return pd.DataFrame(
        {
            "window": [texts[window] for window in rows["window"]],
            "part": rows["part"],
            "group before": rows["group before"].map(names),
            "group": rows["group"].map(names),
            "nodes": rows["nodes"],
        }
    )


def _ribbons(flows: pd.DataFrame, blocks: pd.DataFrame) -> list[Trace]:
    windows = blocks.index.unique("window")
    column = windows.get_indexer(flows["window"])
    nodes = flows["nodes"].to_numpy()[:, None]
    tops = [
        blocks["top"].reindex(pd.MultiIndex.from_arrays([windows[column - back], flows[side]])).to_numpy()
        + (flows.groupby(["window", side])["nodes"].cumsum() - flows["nodes"]).to_numpy()
        for side, back in (("group before", 1), ("group", 0))
    ]
    xs = column[:, None] - 1 + np.linspace(_HALF, 1 - _HALF, len(_EASED))
    upper = tops[0][:, None] + (tops[1] - tops[0])[:, None] * _EASED
    xs = np.c_[xs, xs[:, ::-1]]
    ys = np.c_[upper, (upper + nodes)[:, ::-1]]
    return [
        _shapes(xs[rows], ys[rows], translucent(hue(group), 0.4))
        for group, rows in flows.groupby("group before").indices.items()
    ]


def alluvial(tracked: Tracked, texts: list[str], windows: pd.Index, lit: range) -> html.Div:
    """Return the chart of these ``windows``, with the ``lit`` ones framed.

    A click gives a window and a group.
    """
    blocks = _blocks(tracked.labels[tracked.labels["window"].isin(windows)])
    flows = _flows_between(tracked.flows, blocks)
    traces = _ribbons(flows, blocks)
    rows = blocks.reset_index()
    for group, own in rows.groupby("group"):
        xs = own["column"].to_numpy()[:, None] + _HALF * np.array([-1, 1, 1, -1])
        traces.append(
            _shapes(xs, own[["top"]].to_numpy() + own[["nodes"]].to_numpy() * [0, 0, 1, 1], hue(group))
        )
    names = [plain(tracked.groups["name"][group]) if group < HUES else "others" for group in rows["group"]]
    handles = {
        "marker": {"opacity": 0, "color": list(map(hue, rows["group"]))},
        "customdata": rows[["window", "group"]].to_numpy().tolist(),
        "hovertext": [
            f"{name}: {count:,} nodes<br>{texts[window]}"
            for name, count, window in zip(names, rows["nodes"], rows["window"], strict=True)
        ],
        "hoverinfo": "text",
    }
    traces.append(dots("", rows["column"], rows["top"] + rows["nodes"] / 2) | handles)
    ticks = list(range(0, len(windows), -(-len(windows) // 5)))
    shaded = np.flatnonzero(windows.isin(lit))
    frame = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": "#8a93a2", "width": 2}}
    return chart(
        "alluvial",
        "Click a block to show it",
        traces,
        axis(
            "",
            tickvals=ticks,
            ticktext=[texts[windows[at]] for at in ticks],
            showgrid=False,
            range=[-0.6, len(windows) - 0.4],
        ),
        axis("nodes", autorange="reversed", showgrid=False, showticklabels=False),
        270,
        _numbers(tracked, texts, rows, flows),
        showlegend=False,
        hovermode="closest",
        shapes=[frame | {"x0": shaded[0] - 0.5, "x1": shaded[-1] + 0.5}] if len(shaded) else [],
    )

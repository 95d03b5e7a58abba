"""A centrality window by window, and who rose or fell most."""

import pandas as pd
from dash import Input

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.temporal.measures import RANKS
from nodelens.algorithms.temporal.ranks import rise_and_fall
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import (
    axis,
    chart,
    line,
)
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.numbers import number
from nodelens.components.results.palette import hue
from nodelens.components.results.table import table
from nodelens.components.text import hint, reading
from nodelens.pages.temporal.shared import (
    FOLLOWS,
    MOVED,
    over_all_time,
    positions_of,
    shaded_window,
    time_axis,
    with_times,
)
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.timeline import Axis, axis_of

_MOST_LINES = 8


def _parameters() -> list[Parameter]:
    return [
        Parameter(
            "measure",
            "Centrality",
            "degree",
            choices={name: one.title for name, one in measures("centrality").items()},
        ),
        Parameter("nodes", "Follow", [], "Names or ids. Or click nodes, in the picture or the table."),
    ]


tab = Section(
    "ranks",
    "Ranks",
    words=("Centrality over time", "Who rose or fell"),
    lay_out=with_times(
        lambda opened: controls("ranks", _parameters(), None, opened.settings),
        slot("followed"),
        slot("risers"),
    ),
)


def _measured(opened: OpenGraph, values: Settings) -> tuple[Axis, str, pd.DataFrame, pd.DataFrame]:
    steps = axis_of(opened)
    measure = settings(_parameters(), values)["measure"]
    found = opened.results.over_time(
        "ranks", RANKS.title, lambda log: call(RANKS.function, log, measure, **steps.keywords)
    )
    return steps, measure, found.value, scripts.show("changes", call(rise_and_fall, found)).value


def _chosen(opened: OpenGraph, typed: list[str], selection: Selected | None) -> list[str]:
    whole = opened.whole or opened
    ids = [whole.id_of(text) for text in typed]
    whole.graph.positions(ids)  # it refuses a name that is none
    ids += opened.graph.ids[selected_nodes(selection, opened.graph.n)[:_MOST_LINES]].tolist()
    return list(dict.fromkeys([*ids, selection["key"]] if selection and selection["kind"] == "id" else ids))


@tab.panel("followed", Controls("ranks"), Input("selection", "data"), MOVED, FOLLOWS, scripted=False)
def followed(opened: OpenGraph, values: Settings, selection: Selected | None, *_changed: object) -> Children:
    steps, measure, found, changes = _measured(opened, values)
    names = (opened.whole or opened).names
    starts = pd.Series(found["start"].unique())
    chosen = _chosen(opened, values.get("nodes") or [], selection)[-_MOST_LINES:]
    ids = chosen or list(dict.fromkeys([*changes.index[:2], *changes.index[-2:]]))
    own = found[found["node"].isin(ids)].pivot(index="start", columns="node", values="value")
    own = own.reindex(index=starts, columns=ids).fillna(0)
    traces = [
        line(names[node], positions_of(starts), own[node], hue(place)) for place, node in enumerate(ids)
    ]
    title = "The chosen nodes" if chosen else "Those who rose and fell most"
    rings = [int(place) for place in opened.graph.ids.get_indexer(ids) if place >= 0]
    return [
        chart(
            "ranks",
            title,
            traces,
            time_axis(steps),
            axis(measure, rangemode="tozero"),
            showlegend=True,
            shapes=shaded_window(opened),
        ),
        show("ranks", rings=rings, rings_are="in the chart"),
    ]


@tab.panel("risers", Controls("ranks"), MOVED, FOLLOWS)
def results(opened: OpenGraph, values: Settings, *_changed: object) -> Children:
    steps, measure, _, changes = _measured(opened, values)
    names = (opened.whole or opened).names[changes.index]
    moves = [
        f"{names.iloc[at]} {verb} most, "
        f"from {number(changes['earlier'].iloc[at])} to {number(changes['later'].iloc[at])}."
        for at, verb, sign in ((0, "rose", 1), (-1, "fell", -1))
        if sign * changes["change"].iloc[at] > 0
    ]
    frame = changes.reset_index(names="node id").assign(node=names.array)[["node", "node id", *changes]]
    return [
        reading(" ".join(moves) or "Nobody rose or fell."),
        table(
            opened,
            "risers",
            f"Mean {measure}, in each half of the windows",
            frame,
            "id",
            changes.index.tolist(),
            rows=4,
            download_only=["node id"],
        ),
        hint("A node counts as 0 in a window that it isn't in."),
        over_all_time(opened, steps),
    ]


def for_a_report(opened: OpenGraph, values: Settings) -> Children:
    return [followed(opened, values, None), results(opened, values)]


tab.reports_over_time(3, "Who rose and fell", for_a_report, "ranks")

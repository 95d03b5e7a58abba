"""How are these connected? Every shortest path among some nodes, each step with its kind, amount and date."""

import pandas as pd
from dash import ALL, Input, html

from nodelens.algorithms.errors import counted
from nodelens.algorithms.filters.kinds import Explored
from nodelens.algorithms.paths.all_shortest import STOPPED
from nodelens.algorithms.paths.neighbourhoods import Connections, hub_threshold, steps_along
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.changes import change
from nodelens.components.frame.coded_ids import coded, pressed
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.numbers import cell_texts
from nodelens.components.results.results_table import csv_link
from nodelens.components.text import fold, hint, reading
from nodelens.workspace.documents import exploring
from nodelens.workspace.documents.open_graph import OpenGraph

panels = Panels()
_MOST_SPELLED = 20  # paths; the download has all


def _button(label: str, ids: list[str], avoids_hubs: bool, class_name: str = "tool") -> html.Div:
    return html.Div(html.Button(label, id=coded("connects", [ids, avoids_hubs]), className=class_name))


def _steps(whole: OpenGraph, found: Connections) -> pd.DataFrame:
    steps = steps_along(whole.graph, found.paths)
    names = {end: whole.names.iloc[steps[end]].to_numpy() for end in ("from", "to")}
    return steps.assign(**names, **{f"{end} id": whole.graph.ids[steps[end]] for end in ("from", "to")})


def _in_words(steps: pd.DataFrame) -> html.Ol:
    """Return one path as a list, in which each item is a tie and the node that it leads to."""
    amounts = cell_texts(steps["amount"].round(6), True)  # a sum has noise in its last digits
    dates = cell_texts(steps["date"], True)
    items = [html.Li(html.Strong(steps["from"].iloc[0]))]
    for place, row in enumerate(steps.itertuples()):
        records = counted(row.records, "record") if row.records > 1 else ""
        date = dates[place] and (f"from {dates[place]}" if records else dates[place])
        about = " · ".join(filter(None, [row.kind, records, amounts[place], date]))
        items.append(html.Li(hint(f"{row.arrow} {about}".replace("→", "↓").replace("←", "↑"))))
        if place + 1 == len(steps) or steps["step"].iloc[place + 1] != row.step:
            items.append(html.Li(html.Strong(row.to)))
    return html.Ol(items, className="path")


def _summary(whole: OpenGraph, found: Connections, explored: Explored) -> str:
    said = []
    if found.paths:
        lengths = [len(path) - 1 for path in found.paths]
        steps = counted(max(lengths), "step")
        steps = steps if min(lengths) == max(lengths) else f"{min(lengths)} to {steps}"
        said.append(
            f"{counted(len(found.paths), 'shortest path')} of {steps} in the whole graph, "
            "whichever way the arrows point."
        )
    said += [
        f"No path joins {whole.names.iloc[one]} and {whole.names.iloc[other]}." for one, other in found.apart
    ]
    if explored.avoids_hubs:
        said.append(f"Nodes with more than {hub_threshold(whole.graph):,} neighbours are avoided.")
    return " ".join(said if found.is_complete else [*said, STOPPED])


def _answer(opened: OpenGraph, explored: Explored) -> Children:
    whole = opened.whole or opened
    ids = list(explored.connected)
    found = exploring.connections_of(whole, explored)
    parts: Children = [reading(_summary(whole, found, explored))]
    if found.paths:
        steps = _steps(whole, found)
        first, *others = [_in_words(one) for _, one in steps[steps["path"] <= _MOST_SPELLED].groupby("path")]
        title = counted(len(others), "more path")
        if len(found.paths) > _MOST_SPELLED:
            title += f"; the CSV has all {len(found.paths):,}"
        parts += first, fold(title, *others) if others else None
        parts.insert(
            0,
            html.Header(
                [html.H3("How they are connected"), csv_link(opened, "paths", steps)], className="row"
            ),
        )
    parts.append(
        _button("Allow hubs" if explored.avoids_hubs else "Avoid hubs", ids, not explored.avoids_hubs)
    )
    on_show = [list(pair) for pair in exploring.steps_on_show(opened, found.paths)]
    return [
        html.Section(parts, className="card"),
        show("connected", marks=on_show, marks_are="shortest paths" if on_show else ""),
    ]


@panels.panel("connections", Input("selection", "data"), scripted=False)
def connected(opened: OpenGraph, selection: Selected | None) -> Children:
    explored = exploring.present(workspace().document(opened.key)) or Explored()
    ids = opened.graph.ids[selected_nodes(selection, opened.graph.n)].tolist()
    which = "selected"
    if len(ids) < 2:
        ids = list(explored.pinned)
        which = "pinned"
    parts: Children = []
    if 2 <= len(ids) <= exploring.MOST_CONNECTED and set(ids) != set(explored.connected):
        parts.append(_button(f"How are the {len(ids)} {which} nodes connected?", ids, False, "tool primary"))
    return [*parts, *(_answer(opened, explored) if explored.connected else [])]


@panels.callback(Input({"connects": ALL}, "n_clicks"), PAGE_GRAPH)
def connect(_clicks: object, key: str) -> None:
    if asked := pressed("connects"):
        change(key, lambda document: exploring.connect(document, *asked))

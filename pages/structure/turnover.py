"""Two windows, two kinds or two open graphs: what came, went and stayed."""

import json
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from dash import dcc

from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.temporal.turnover import CHANGES, compare_graphs
from nodelens.components.forms.controls import Controls, controls
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.numbers import number, percent
from nodelens.components.results.results_table import csv_link, results_table, swatched
from nodelens.components.results.table import table
from nodelens.components.text import hint, reading
from nodelens.formats.projects.file import SUFFIX
from nodelens.formats.reading import read_work
from nodelens.pages.temporal.shared import (
    FOLLOWS,
    MOVED,
)
from nodelens.workspace.documents.document import document_id
from nodelens.workspace.documents.look import category_key
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.script_start import one_expression
from nodelens.workspace.views.appearance import OTHER
from nodelens.workspace.views.palettes import palette
from nodelens.workspace.views.timeline import axis_of

tab = Section(
    "turnover",
    "What came and went",
    words=(
        "Compare two windows, kinds or graphs",
        "Compare two relations or networks",
        "Difference between before and after",
        "Overlap of ties",
    ),
)
_MOST_LISTED = 200
_HUES = {"stayed": OTHER, "came": 0, "went": 5}


def _parts(opened: OpenGraph) -> dict[str, str]:
    """Return the parts of this graph that can be compared. Each is JSON: a method, and its arguments."""
    parts: dict[str, str] = {}
    with suppress(InputError):  # it has no times
        steps = axis_of(opened)
        values = steps.values
        texts = steps.texts
        middle = steps.length // 2
        if middle:
            spans = {"The first half": (0, middle), "The second half": (middle, steps.length)}
        else:
            spans = {}
        spans |= {
            f"{texts[at]} until {texts[at + 1]}": (at, at + 1)
            for at in range(steps.length if steps.length <= _MOST_LISTED else 0)
        }
        for title, (first, last) in spans.items():
            parts.setdefault(json.dumps(["between", values[first], values[last]]), title)
    return parts | {
        json.dumps(["only", kind]): f"Kind: {kind or 'none'}"
        for kind in opened.without_time_window.value.kinds[:_MOST_LISTED]
    }


def _parameters(choices: dict[str, str]) -> list[Parameter]:
    first, second, *_ = choices
    return [
        Parameter("before", "Before", first, choices=choices),
        Parameter("after", "After", second, choices=choices),
    ]


def _choices(opened: OpenGraph) -> dict[str, str]:
    titles = workspace().titles()
    own = document_id(opened.key)
    return _parts(opened) | {
        json.dumps(["graph", key]): titles[key] for key in sorted(titles, key=lambda key: key == own)
    }


@tab.panel("compared-parts", MOVED, scripted=False)
def menus(opened: OpenGraph, _moved: object) -> Children:
    if len(choices := _choices(opened)) < 2:
        return [
            reading(
                "This compares two spans of time, two kinds of tie, or two open graphs. "
                "This graph has no times or kinds, so open another on the Data page."
            )
        ]
    return [*controls("changes", _parameters(choices), None, opened.settings), slot("turnover")]


@tab.layout
def layout(_opened: OpenGraph) -> Children:
    return [slot("compared-parts")]


def _others(opened: OpenGraph, choices: list[str]) -> dict[str, OpenGraph]:
    keys = [key for method, key, *_ in map(json.loads, choices) if method == "graph"]
    return {key: workspace().get(key) for key in keys if key != document_id(opened.key)}


def _side(log: Variable, choice: str, others: dict[str, OpenGraph]) -> Expression:
    method, *arguments = json.loads(choice)
    if method != "graph":
        return log.method(method, *arguments)
    if not (other := others.get(arguments[0])):
        return log
    made = one_expression(other)
    saved = call(read_work, other.file_stem + SUFFIX).attribute("filtered")
    return Variable("", made or saved, other.graph)


def _shown(opened: OpenGraph, union: Graph) -> dcc.Store:
    whole = opened.whole or opened
    named = opened.caches.remembered(
        "compared",
        id(union),
        lambda: (
            union,
            union.with_nodes(
                union.nodes.assign(name=whole.names.reindex(union.ids).fillna(union.ids.to_series()))
            ),
        ),
    )[1]
    colours = palette(opened.look.palette)
    picked = {category_key("change", change): colours[f"hue-{code}"] for change, code in _HUES.items()}
    shown = opened.stand_in(named, label="name", edge_colour="change", picked=picked, title=opened.look.title)
    rows = whole.graph.ids.get_indexer(union.ids)
    positions = whole.positions.at_rest()
    if (rows >= 0).all() and positions is not None and shown.positions.job is None:
        shown.positions.place(positions[rows])
    return show("turnover", graph=shown.key, colour="change")


def _compared(opened: OpenGraph, choices: dict[str, str], values: Settings) -> tuple[list[Any], Graph]:
    chosen = [
        values[one.name] if values.get(one.name) in choices else one.default for one in _parameters(choices)
    ]
    others = _others(opened, chosen)
    union = opened.results.over_time(
        "changes",
        "Comparing",
        lambda log: call(compare_graphs, *(_side(log, choice, others) for choice in chosen)),
        *(other.key for other in others.values()),
    ).value
    edges = union.edges.drop(columns="weight")
    names = (opened.whole or opened).names
    edges = edges[union.sources != union.targets]
    counts = pd.DataFrame(
        {"Nodes": union.nodes["change"].value_counts(), "Edges": edges["change"].value_counts()}
    )
    counts = counts.reindex(CHANGES).fillna(0).astype(int)
    rows = [
        (swatched(change, f"var(--hue-{_HUES[change]})"), *map(number, row))
        for change, row in counts.iterrows()
    ]
    stayed, came, went = counts["Edges"]
    said = f"From “{choices[chosen[0]]}” to “{choices[chosen[1]]}”"
    said += (
        f", {percent(stayed / (stayed + went))} of the edges stayed"
        if stayed + went
        else ", there was no edge to keep"
    )
    said += (
        f", and {percent(came / (stayed + came))} of the later ones are new."
        if stayed + came
        else ", and none is left."
    )
    listed = edges.assign(
        **{end: edges[end].map(names).fillna(edges[end]) for end in ("source", "target")},
        **{f"{end} id": edges[end] for end in ("source", "target")},
    )
    hidden = ["source id", "target id", *([] if opened.graph.weighted else ["weight before", "weight after"])]
    return [
        reading(said),
        results_table(["", *counts], rows),
        table(
            opened,
            "turnover",
            "Every edge",
            listed,
            "",
            np.arange(len(listed)),
            rows=4,
            download_only=hidden,
            also=csv_link(opened, "turnover-nodes", union.nodes.reset_index(), "Nodes"),
            label="Edges",
        ),
        hint(
            "Nodes are matched by their ids."
            + " Arrows are ignored, as one graph has none."
            * (union.directed != any(one.graph.directed for one in (opened, *others.values())))
        ),
    ], union


@tab.panel("turnover", Controls("changes"), FOLLOWS)
def results(opened: OpenGraph, values: Settings, _key: object) -> Children:
    parts, union = _compared(opened, _choices(opened), values)
    return [*parts, _shown(opened, union)]


def for_a_report(opened: OpenGraph, values: Settings) -> Children:
    if len(choices := _parts(opened)) < 2:
        return [reading("There are no two spans of time to compare.")]
    return _compared(opened, choices, values)[0]


tab.reports_over_time(5, "What came and went", for_a_report, "changes")

"""What if nodes failed: by a ranking, beside chance."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.structure.components import component_numbers
from nodelens.algorithms.what_if.measures import REMOVAL
from nodelens.algorithms.what_if.rankings import RANKINGS
from nodelens.algorithms.what_if.removal import random_failures
from nodelens.components.forms.columns import number_column, number_menu
from nodelens.components.forms.controls import Controls, control
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import EXPECTED, OBSERVED, axis, band, chart, line, rule
from nodelens.components.results.numbers import percent
from nodelens.components.results.results_table import csv_link
from nodelens.components.text import card, figure, formula, hint, reading, row
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.film import Film, Shot, most_shots
from nodelens.workspace.views.legends import Legend

tab = Section(
    "removal",
    "Removing nodes",
    words=(
        "What happens if the hubs fail or leave",
        "Vulnerability",
        "What if nodes fail",
        "Attack and robustness",
        "Percolation",
        "Resilience",
    ),
)
_JOINED = 0
_CUT_OFF = 5
_MOST_SHOTS = 40


def _menu(opened: OpenGraph) -> Parameter:
    menu = number_menu(opened, "by", "Remove", "degree")
    choices = {"random": RANKINGS["random"]} | {
        key: f"By {title[0].lower()}{title[1:]}" if title.istitle() else f"By {title}"
        for key, title in menu.choices.items()
    }
    return Parameter("by", "Remove", menu.default, choices=choices)


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, there is nothing to fall apart.")]
    return [control("removal", _menu(opened), opened.settings), slot("removal")]


def _film(graph: Graph, found: pd.DataFrame) -> Film:
    """Return a film of the removals, which ends once next to nothing is left in one piece."""
    order = graph.positions(found["node"][1:])
    largest = found["largest"].to_numpy()
    last = int((largest > max(0.03 * largest[0], 2)).sum())
    counts = np.unique(
        np.linspace(0, min(last, graph.n - 1), min(_MOST_SHOTS, most_shots(graph.n + graph.m))).astype(int)
    )
    codes = np.full((len(counts), graph.n), _CUT_OFF, np.uint8)
    sizes = np.zeros((len(counts), graph.n), np.uint8)
    degrees = graph.adjacency().degrees()
    shots = list[Shot]()
    for shot, count in enumerate(counts.tolist()):
        left = order[count:]
        codes[shot, left[component_numbers(graph.adjacency().among(left)) == 0]] = _JOINED
        sizes[shot, left] = 1 + 254 * np.sqrt(degrees[left] / degrees.max())
        says = (
            f"Without {counted(count, 'node')}, the largest piece "
            f"has {largest[count]:,} of the other {len(left):,}."
        )
        shots.append({"caption": f"{count:,} gone", "wait": 250, "says": says, "at": count / graph.n})
    legend: Legend = {
        "kind": "categories",
        "title": "what is left",
        "entries": [(_JOINED, "the largest piece", 0), (_CUT_OFF, "cut off", 0)],
    }
    return Film(shots, legend, codes, sizes=sizes, chart="removal")


def _to_halve(largest: Array) -> int:
    return int((largest > largest[0] / 2).sum())


@tab.panel("removal", Controls("removal"))
def results(opened: OpenGraph, values: Settings) -> Children:
    graph = opened.graph
    menu = _menu(opened)
    choice = values["by"] if values.get("by") in menu.choices else menu.default
    if choice == "random":
        by = choice
    else:
        by = opened.columns.variable(number_column(opened, choice))
    ranks = opened.results.measure(REMOVAL, {"by": by})
    found = ranks.value
    chance = opened.results.run("random", "Removing at random", random_failures)
    own = _to_halve(found["largest"].to_numpy())
    low, usual, high = map(_to_halve, chance.to_numpy().T)
    said = f"Its largest piece is halved once {percent(own / graph.n)} of the nodes are gone. "
    if choice != "random":
        said += (
            "That is sooner than by random failure, so it depends on these nodes."
            if own < 0.9 * low
            else "That is later than by random failure."
            if own > 1.1 * high
            else "Random failure does about the same."
        )
    picks = np.unique(np.r_[np.linspace(0, graph.n, 200), np.geomspace(1, graph.n, 50)].astype(int))
    x = picks / graph.n
    shares = chance.iloc[picks] / graph.n
    traces = [
        *band(x, shares["low"], shares["high"], EXPECTED),
        line("random, 9 runs in 10", x, shares["median"]),
        line(menu.choices[choice].lower(), x, found["largest"].iloc[picks] / graph.n, OBSERVED),
    ]
    opened.caches.attachments["removal"] = opened.results.jobs.result(
        "removal film", ranks.key, "Filming", lambda: _film(graph, found).packet()
    )
    return [
        card(
            [
                figure("Removals that halve it", own, f"at random: {usual:,}"),
                figure("As a share", percent(own / graph.n)),
            ],
            reading(said),
            formula(REMOVAL.formula, REMOVAL.meaning),
        ),
        chart(
            "removal",
            "The largest piece",
            traces,
            axis("nodes removed", tickformat=".0%"),
            axis("share of all nodes", tickformat=".0%", rangemode="tozero"),
            shapes=[rule(0)],
        ),
        row(
            hint("Nothing is removed from your graph."),
            csv_link(opened, "removal", found.reset_index(), "The order"),
        ),
        show("removal", recording="removal"),
    ]


tab.reports(REMOVAL, "removal", results, "removal")

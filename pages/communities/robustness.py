"""Whether the communities beat rewired graphs, and survive another seed or resolution."""

from typing import Any

import pandas as pd
from dash import Input

from nodelens.algorithms.communities.measures import COMMUNITY, LOUVAIN, STABILITY
from nodelens.algorithms.communities.robustness import (
    modularity_against_null,
    resolution_sweep,
)
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.measure import Settings
from nodelens.algorithms.models.nulls import NullModel
from nodelens.algorithms.structure.chance import affordable_draws
from nodelens.components.forms.controls import Controls, controls, set_control, settings
from nodelens.components.forms.estimates import measure_settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import (
    EXPECTED,
    OBSERVED,
    THIRD,
    axis,
    chart,
    clicked,
    line,
    log_axis,
    rule,
)
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.numbers import number, signed
from nodelens.components.results.signs import signs_note
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.components.verdicts.columns import read_modularity
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "robustness",
    "Robustness",
    words=(
        "Are the groups real?",
        "Stability",
    ),
)
_SAME = 0.95  # the NMI from which two partitions count as much the same


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, there are no communities to test.")]
    form = controls("louvain", COMMUNITY.parameters, opened.graph, opened.settings)
    return [*form, slot("rewired-null"), slot("stability"), slot("sweep")]


def _span(counts: pd.Series) -> str:
    return " to ".join(f"{count:,}" for count in sorted({counts.min(), counts.max()}))


def rewired_null(opened: OpenGraph, values: Settings) -> pd.Series:
    """Find asks for the same graphs, so that the two tabs can't disagree."""
    chosen = settings(COMMUNITY.parameters, values) | {"repeats": affordable_draws(opened.graph)}
    return opened.results.run(
        "rewired null", "Comparing with rewired graphs", modularity_against_null, **chosen
    )


def read_communities(opened: OpenGraph, null: pd.Series) -> str:
    return read_modularity(Comparison.of_row(null), NullModel(opened.graph, "returned").name)


@tab.panel("rewired-null", Controls("louvain"))
def against_rewired(opened: OpenGraph, values: Settings) -> Any:
    null = rewired_null(opened, values)
    return card(
        [
            figure(
                "Modularity, Q", null["observed"], f"rewired: {number(null['low'])} to {number(null['high'])}"
            ),
            figure("z-score", signed(null["z"]), f"against {null['graphs']:.0f} graphs"),
        ],
        reading(read_communities(opened, null)),
        signs_note(opened.graph, measure_settings(COMMUNITY, values)["weighted"]),
        formula(
            "z = (Q − the rewired graphs' mean) / their standard deviation",
            what_chance_keeps(opened.graph, "returned"),
            "Communities are found afresh in each graph. The band holds 95% of them.",
        ),
    )


@tab.panel("stability", Controls("louvain"))
def across_seeds(opened: OpenGraph, values: Settings) -> Children:
    chosen = measure_settings(STABILITY, values)
    result = opened.results.measure(STABILITY, chosen)
    found = result.value
    [column] = opened.columns.preview(STABILITY, chosen, result)
    counts = _span(found.runs["communities"])
    if found.nmi >= _SAME:
        said = "The seed hardly matters."
    elif found.nmi >= 0.7:
        said = "The main groups return with every seed, but their borders shift."
    else:
        said = "Each seed finds other communities, so don't lean on any one result."
    return [
        card(
            [
                figure("Agreement of seeds", found.nmi, f"NMI; lowest: {number(found.lowest_nmi)}"),
                figure("Communities", counts, f"over {len(found.runs)} seeds"),
            ],
            reading(said, " The picture shows how firmly each node keeps its company."),
            formula(
                STABILITY.formula,
                "Cᵢ is i's community with the first seed, and C′ᵢ with another. NMI is 1 for equal "
                "partitions.",
            ),
        ),
        keep_button(opened, column),
        show("stability", colour=column),
    ]


def _read_sweep(sweep: pd.DataFrame) -> str:
    stretch = (~(sweep["nmi"] >= _SAME) | (sweep["communities"] == 1)).cumsum()
    longest = sweep[stretch == stretch.value_counts().idxmax()]
    if len(longest) < 3:
        return "The partition changes at nearly every step: no scale stands out."
    counts = _span(longest["communities"])
    return (
        f"From γ = {longest.index[0]:.2g} to {longest.index[-1]:.2g} the partition changes least, with "
        f"{counts} communities."
    )


@tab.panel("sweep", Controls("louvain"))
def across_resolutions(opened: OpenGraph, values: Settings) -> Children:
    chosen = settings(COMMUNITY.parameters, values)
    here = [rule(x=chosen.pop("resolution"))]
    sweep = opened.results.run("sweep", "Trying other resolutions", resolution_sweep, **chosen)
    steps = sweep.index
    x = log_axis("resolution γ", sweep.index) | {"hoverformat": ".2~f"}
    counts = line("communities", steps, sweep["communities"], OBSERVED) | {
        "mode": "lines+markers",
        "customdata": steps.round(2).tolist(),
    }
    scores = [
        line("modularity at γ = 1", steps, sweep["modularity"], EXPECTED),
        line("NMI with the step before", steps[1:], sweep["nmi"].iloc[1:], THIRD),
    ]
    return [
        chart(
            "sweep",
            "Across resolutions",
            [counts],
            x,
            log_axis("communities", sweep["communities"]),
            170,
            shapes=here,
        ),
        reading(_read_sweep(sweep)),
        hint("Click a point to use its resolution."),
        chart(
            "sweep-scores",
            "Quality and change at each resolution",
            scores,
            x,
            axis("", rangemode="tozero"),
            170,
            shapes=here,
        ),
    ]


@tab.callback(Input("sweep-chart", "clickData"))
def use_resolution(click: dict[str, Any] | None) -> None:
    if clicked(click):
        set_control("louvain", LOUVAIN[0], clicked(click))

"""Whether the degrees follow a power law."""

from typing import Any

from nodelens.algorithms.measure import Settings
from nodelens.algorithms.structure.measures import POWER_LAW
from nodelens.algorithms.structure.power_law import (
    LEAST_SPAN,
    LEAST_TAIL,
    SIGNIFICANT,
    PowerLawFit,
)
from nodelens.components.forms.controls import Controls, controls
from nodelens.components.forms.estimates import measure_settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import EXPECTED, NEUTRAL, THIRD, chart, dots, line, log_axis
from nodelens.components.results.numbers import number
from nodelens.components.results.results_table import results_table
from nodelens.components.text import card, figure, formula, verdict
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("power-law", "Power law", words=("Scale-free", "Heavy tail"))
_OUTCOMES = {"better": "fits better", "worse": "fits worse", "undecided": "no clear winner"}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return [slot("power-law"), *controls("power-law", POWER_LAW.parameters, opened.graph, opened.settings)]


def _read_fit(fit: PowerLawFit) -> str:
    if fit.objection:
        return fit.objection[1]
    said = f"From degree {fit.k_min:,} up it fits as a true power law would, and better than an exponential."
    return said + " A log-normal can't be ruled out." * (fit.rivals["log-normal"].outcome == "undecided")


def _fits(fit: PowerLawFit) -> Any:
    seen = fit.curves["observed"]
    tail = fit.curves.dropna()
    styles = {
        "power law": (EXPECTED, "solid"),
        "log-normal": (THIRD, "dash"),
        "exponential": (NEUTRAL, "dot"),
    }
    traces = [dots("this graph", seen.index, seen)]
    traces += [line(name, tail.index, tail[name].clip(lower=1e-30), *style) for name, style in styles.items()]
    x = log_axis("degree k", seen.index)
    y = log_axis("share with degree ≥ k", seen)
    return chart("power-law", "The tail and its fits", traces, x, y, 260)


@tab.panel("power-law", Controls("power-law"))
def results(opened: OpenGraph, values: Settings) -> Children:
    fit = opened.results.measure(POWER_LAW, measure_settings(POWER_LAW, values)).value
    rivals = [
        (name.capitalize(), number(rival.ratio), _p(rival.p_value), _OUTCOMES[rival.outcome])
        for name, rival in fit.rivals.items()
    ]
    return [
        card(
            [
                figure("Exponent, α", fit.alpha, f"± {fit.alpha_error:.2g}"),
                figure("Tail from, k_min", fit.k_min, f"{fit.tail:,} in the tail"),
                figure("p-value", _p(fit.p_value), f"a poor fit if below {SIGNIFICANT}"),
            ],
            verdict(fit.verdict.capitalize(), _read_fit(fit)),
            formula(
                POWER_LAW.formula,
                POWER_LAW.meaning,
                "The p-value is the share of 1,000 true power laws that fit no better. A log ratio above 0 "
                "favours the power law over its rival.",
                f"A verdict in favour also needs {LEAST_TAIL} nodes in the tail, spanning a factor of "
                f"{LEAST_SPAN}.",
            ),
        ),
        _fits(fit),
        results_table(["Against", "Log ratio", "p", "The other fit"], rivals),
    ]


def _p(value: float) -> str:
    if value < 0.001:
        return "< 0.001"
    return f"{value:.{2 if value >= 0.11 else 3}f}"


tab.reports(POWER_LAW, "power_law", results, "power-law")

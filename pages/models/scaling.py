"""Largest degree and clustering against size, beside theory."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.models.experiments import scaling
from nodelens.algorithms.models.measures import MIXING, NEW_LINKS
from nodelens.algorithms.models.preferential import barabasi_albert
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import EXPECTED, OBSERVED, chart, dots, line, log_axis
from nodelens.components.results.numbers import number
from nodelens.components.results.results_table import csv_link
from nodelens.components.text import formula, hint, reading, row
from nodelens.pages.models.showing import show_model
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("scaling", "Scaling")
_PARAMETERS = (
    NEW_LINKS,
    MIXING,
    Parameter(
        "n", "Largest number of nodes", 30_000, span=(1000, 500_000, 1), logarithmic=True, advanced=True
    ),
    Parameter("repeats", "Graphs at each size", 5, span=(1, 30, 1), advanced=True),
    replace(SEED, advanced=True),
)
_MODELS = {"ba": ("Barabási–Albert", OBSERVED), "er": ("Erdős–Rényi", EXPECTED)}
_SAMPLE = 500


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return [*controls("scaling", _PARAMETERS, None, opened.settings), slot("scaling")]


def _measure(**chosen: Any) -> tuple[pd.DataFrame, Graph]:
    return scaling(**chosen), barabasi_albert(_SAMPLE, chosen["m"], chosen["uniform"], chosen["seed"])


def _against_size(table: pd.DataFrame, statistic: str, title: str) -> html.Div:
    traces = []
    heights = []
    for model, (name, colour) in _MODELS.items():
        seen, theory = (
            column[column > 0]
            for column in (table[f"{model}_{statistic}"], table[f"{model}_{statistic}_theory"])
        )
        traces += [
            dots(name, seen.index, seen, colour),
            line("theory", theory.index, theory, colour, "dash") | {"showlegend": False},
        ]
        heights += [*seen, *theory]
    return chart(
        f"scaling-{statistic}", title, traces, log_axis("nodes n", table.index), log_axis("", heights), 175
    )


@tab.panel("scaling", Controls("scaling"))
def results(opened: OpenGraph, values: Settings) -> Children:
    chosen = settings(_PARAMETERS, values)
    table, sample = opened.results.jobs.result(
        "scaling", tuple(chosen.items()), "Generating graphs", lambda: _measure(**chosen)
    )
    scripts.show("table", call(scaling, **chosen), value=table)
    if chosen["uniform"]:
        table = table.assign(ba_clustering_theory=np.nan)
    grown = table.iloc[-1] / table.iloc[0]
    return [
        _against_size(table, "degree", "Largest degree (dashed: theory)"),
        reading(
            f"With {table.index[-1] / table.index[0]:,.0f} times the nodes, the Barabási–Albert hub is "
            f"{grown['ba_degree']:.1f} times as large (theory: {grown['ba_degree_theory']:.1f}). By coin "
            f"tosses it is {grown['er_degree']:.1f} times."
        ),
        _against_size(table, "clustering", "Clustering (dashed: theory)"),
        reading(
            f"Clustering fades in both, to {number(table['ba_clustering'].iloc[-1])} and "
            f"{number(table['er_clustering'].iloc[-1])}. Neither model explains why large real networks "
            "keep theirs."
        ),
        row(
            hint(f"Each point is the mean of {chosen['repeats']} graphs of mean degree {2 * chosen['m']}."),
            csv_link(opened, "scaling", table.reset_index()),
        ),
        formula(
            "Barabási–Albert:  k_max ∝ n^(1 / (α − 1)),  C ≈ (m − 1)(ln n)² / "
            "8n\nErdős–Rényi:  P(k ≥ k_max) = 1 / n,  C = p",
            "C is transitivity. The Barabási–Albert formula for it holds without mixing, and only as n "
            "grows: it is low for small graphs. The line for k_max starts at the first point.",
        ),
        *show_model(opened, sample, colour="degree"),
    ]

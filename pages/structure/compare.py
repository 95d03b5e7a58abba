"""Open graphs and null models side by side."""

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import Input, html

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.models.nulls import null_graph
from nodelens.algorithms.paths.sampling import affordable_samples
from nodelens.algorithms.structure.profile import STATISTICS, Profile, graph_profile
from nodelens.components.forms.controls import Controls, control, options
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.remembering import remember, saved_choices
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.chart import axis, chart, dots, line, log_axis
from nodelens.components.results.numbers import number
from nodelens.components.results.palette import hue
from nodelens.components.results.results_table import results_table, swatched, with_download
from nodelens.components.text import formula, hint, reading
from nodelens.workspace.documents.document import document_id
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "compare", "Figures side by side", wide=True, words=("Compare the statistics of several graphs",)
)
_NULL_MODELS = ("random", "rewired")
_CURVES = {
    "degrees": ("Degrees", "degree k", "share with degree ≥ k"),
    "clustering": ("Clustering by degree", "degree k", "mean clustering"),
    "paths": ("Path lengths", "steps apart", "share of pairs"),
    "cores": ("Cores", "k", "share of nodes in the k-core"),
}
_CURVE = Parameter(
    "curve", "Chart to compare", "degrees", choices={name: texts[0] for name, texts in _CURVES.items()}
)
_TITLES = {"nodes": "Nodes", "edges": "Edges", "mean_degree": "Mean degree", "density": "Density"} | {
    name: statistic.title for name, statistic in STATISTICS.items()
}


def _others(opened: OpenGraph) -> dict[str, str]:
    graphs = {key: title for key, title in workspace().titles().items() if key != document_id(opened.key)}
    return graphs | {name: f"This one, {name}" for name in _NULL_MODELS}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    others = _others(opened)
    first = [key for key in others if key not in _NULL_MODELS][-3:] or list(_NULL_MODELS)
    menu = dmc.MultiSelect(
        id="compared",
        data=options(others),
        value=saved_choices(opened, "compared", others, first),
        size="xs",
    )
    return [
        html.Label([html.Span("Compare with"), menu], className="control choice"),
        control("overlay", _CURVE, opened.settings),
        slot("comparison"),
    ]


def _profile(opened: OpenGraph, key: str) -> Profile:
    owner = opened if key in _NULL_MODELS else workspace().get(key)
    if key in _NULL_MODELS:
        graph = call(null_graph, owner.variable, key)
    else:
        graph = owner.variable
    measuring = call(graph_profile, graph, affordable_samples(owner.graph))
    name = f"{key} profile" if key in _NULL_MODELS else "profile"
    return owner.results.compute(name, f"Measuring {owner.graph.name}", measuring).value


def _overlay(names: list[str], profiles: list[Profile], colours: list[str], kind: str) -> html.Div:
    title, x, y = _CURVES[kind]
    curves = [one.curves[kind] for one in profiles]
    logarithmic = kind in ("degrees", "clustering")
    curves = [curve[(curve > 0) & (curve.index > 0)] if logarithmic else curve for curve in curves]
    draw = dots if kind == "clustering" else line
    traces = [
        draw(name, curve.index, curve, colour)
        for name, curve, colour in zip(names, curves, colours, strict=True)
    ]
    for trace in traces[1:] if draw is line else ():
        trace["line"]["dash"] = "dash"  # a rewired graph's degrees lie right over this one's
    if not logarithmic:
        return chart("overlay", title, traces, axis(x), axis(y))
    spans = np.concatenate([curve.index for curve in curves]), np.concatenate(curves)
    return chart("overlay", title, traces, log_axis(x, spans[0]), log_axis(y, spans[1]))


def _read_comparison(names: list[str], figures: pd.DataFrame) -> str:
    if len(names) < 2:
        return "Choose a graph to compare with. Others can be opened on the Data page."
    tops = {
        "mean_clustering": "the most clustered",
        "mean_path_length": "the one with the longest paths",
        "degree_spread": "the most uneven in degree",
    }
    won: dict[str, list[str]] = {}
    for statistic, praise in tops.items():
        values = figures.loc[statistic].to_numpy()
        if np.isclose(values, values.max()).sum() == 1:
            won.setdefault(names[values.argmax()], []).append(praise)
    return (
        " ".join(f"“{name}” is {' and '.join(praises)}." for name, praises in won.items())
        or "No graph stands out."
    )


@tab.panel("comparison", Input("compared", "value"), Controls("overlay"))
def results(opened: OpenGraph, keys: list[str], values: Settings) -> Children:
    titles = {opened.key: opened.graph.name or "Untitled"} | _others(opened)
    keys = [opened.key, *(key for key in keys if key in titles)]
    names = [titles[key] for key in keys]
    profiles = [_profile(opened, key) for key in keys]
    colours = [hue(place) for place in range(len(keys))]
    figures = pd.DataFrame([one.figures for one in profiles], dtype=float).T.dropna(how="all")
    rows = [
        (_TITLES[str(name)], *("–" if pd.isna(value) else number(value) for value in row))
        for name, row in figures.iterrows()
    ]
    shown = results_table(["", *map(swatched, names, colours)], rows)
    frame = figures.set_axis(names, axis=1).reset_index(names="statistic", allow_duplicates=True)
    sampled = [name for name, one in zip(names, profiles, strict=True) if not one.exact]
    return [
        _overlay(names, profiles, colours, values.get("curve", "degrees")),
        reading(_read_comparison(names, figures)),
        with_download(opened, "comparison", "Side by side", shown, frame),
        hint(f"Paths are estimated, and the diameter is a lower bound, for: {'; '.join(sampled)}.")
        if sampled
        else None,
        formula("Weights are ignored", *(f"{one.title}: {one.definition}." for one in STATISTICS.values())),
    ]


remember(tab, "compared")

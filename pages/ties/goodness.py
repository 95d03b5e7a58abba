"""Goodness of fit: the real network beside those that the model makes."""

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.discovery.finding import listed
from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.clustering import clustering
from nodelens.algorithms.ties.ergm import TieModel
from nodelens.algorithms.ties.goodness import DISTANCE
from nodelens.algorithms.ties.statistics import SAME
from nodelens.components.forms.controls import saved_values
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.sketch import sketch_image
from nodelens.components.results.chart import EXPECTED, axis, band, chart, dots, line
from nodelens.components.results.numbers import percent
from nodelens.components.text import hint, reading
from nodelens.components.verdicts.ties import read_fit
from nodelens.pages.ties.chosen_models import GROUP, fitted, present_model, with_the_kept
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.sketch import sketch_of

tab = Section(
    "goodness", "Goodness of fit", wide=True, words=("Does the model fit?", "Simulate a network from an ERGM")
)
_COUNTED = {"shared partners": "ties", DISTANCE: "pairs"}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return [slot("goodness") if opened.graph.m else reading("Without edges, there is no model to check.")]


def _picture(title: str, graph: Graph, groups: np.ndarray | None) -> html.Figure:
    sketch = sketch_of(graph)
    assert sketch
    is_coloured = groups is not None and sketch.is_whole
    sketch = sketch._replace(
        groups=groups if groups is not None and is_coloured else np.zeros_like(sketch.groups)
    )
    alone = counted(int((graph.adjacency().degrees() == 0).sum()), "node")
    said = (
        f": {counted(graph.m, 'tie')}, {alone} alone, transitivity "
        f"{percent(clustering(graph).transitivity or 0)}."
    )
    part = "" if sketch.is_whole else " The best-linked nodes are drawn."
    return html.Figure(
        [sketch_image(sketch), html.Figcaption([html.Strong(title), said + part], className="hint")]
    )


def _pictures(fit: TieModel) -> Children:
    """Return the real network and a simulated one, coloured by the likeness that matters most."""
    population = fit.model.population
    real = Graph(population.graph.ids, population.tails, population.heads, directed=population.directed)
    made = fit.simulate(fit.seed)
    made = made.subgraph(edges=population.is_known(made.sources, made.targets))
    terms = fit.model.pair_terms
    groups = None
    about = None
    if len(alike := np.flatnonzero(terms.forms == SAME)):
        strongest = alike[fit.table["estimate"].abs().to_numpy()[alike].argmax()]
        codes = pd.Series(terms.first[:, strongest]).fillna(-1)
        groups = codes.value_counts().index.get_indexer(codes)
        about = hint(
            f"A colour stands for “{fit.model.labels[strongest]}”. Beyond seven values, nodes are grey."
        )
    pictures = [_picture("Real", real, groups), _picture("Simulated", made, groups)]
    return [html.Div(pictures, className="two-columns"), about]


def _chart(name: str, table: pd.DataFrame) -> html.Div:
    traces = [
        *band(table.index, table["low"], table["high"], EXPECTED),
        line("simulated", table.index, table["median"]),
        dots("real", table.index, table["observed"]),
    ]
    x = axis(name, dtick=1 if len(table) < 12 else None)
    title = f"{name.capitalize()}: {read_fit(table)[1]}"
    return chart(
        f"fit-{name.replace(' ', '-')}",
        title,
        traces,
        x,
        axis(_COUNTED.get(name, "nodes")),
        190,
        table.reset_index(),
    )


@tab.panel("goodness")
def results(opened: OpenGraph) -> Children:
    present = present_model(opened)
    number = with_the_kept(opened, present).index(present) + 1
    fit = fitted(opened, present, number, saved_values(GROUP, opened.settings))
    seed = fit.value.seed
    found = opened.results.compute(
        "goodness", "Simulating networks", fit.method("goodness_of_fit", seed=seed)
    ).value
    pictures = opened.results.jobs.result(
        "simulated", fit.key, "Drawing a simulated network", lambda: _pictures(fit.value)
    )
    tables = {name: table.droplevel(0) for name, table in found.groupby(level=0, sort=False)}
    missed = [name for name, table in tables.items() if not read_fit(table)[0]]
    said = (
        "Few of the real counts lie outside the simulated band, as one in twenty would under the right model."
    )
    if missed:
        said = (
            f"The model's networks differ from the real one in {listed(missed)}. Some cause of "
            "ties is missing from it."
        )
    sampled = "" if found.attrs["exact"] else f" Distances are from {found.attrs['sources']:,} of the nodes."
    population = fit.value.model.population
    fewest, most = found.attrs["ties"]
    said += (
        f" Of its networks, 95% have {fewest:,} to {most:,} ties, beside the real {len(population.tails):,}."
    )
    if population.known_pairs < population.pairs:
        said += " Pairs that nobody reported on are left out of all of them."
    return [
        hint(f"Model {number}: {present.formula}"),
        reading(said),
        *pictures,
        html.Div([_chart(name, table) for name, table in tables.items()], className="two-columns"),
        hint(
            f"A band holds 95% of {found.attrs['networks']} simulated networks, and its line is their "
            f"median.{sampled}"
        ),
    ]

"""The lowest eigenvalues, and any of their eigenvectors as colour."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input, State, dcc, html

from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.spectrum.eigenvalues import Spectrum
from nodelens.algorithms.spectrum.measures import SPECTRUM
from nodelens.algorithms.structure.components import components
from nodelens.components.forms.controls import Controls, control, prefix_of, set_control, settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import EXPECTED, OBSERVED, axis, chart, clicked, dots
from nodelens.components.results.numbers import number
from nodelens.components.text import card, figure, formula, reading
from nodelens.pages.spectrum.solving import caveats, solver_layout, solver_settings
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.palettes import palette

tab = Section("eigenvalues", "Eigenvalues", words=("Laplacian", "Eigengap"))


def _number(first: int = 1, last: int = 2, default: int = 1) -> Parameter:
    return Parameter("number", "Colour by eigenvector", default, span=(first, max(last, first + 1), 1))


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return solver_layout(opened, "spectrum", *SPECTRUM.parameters)


def _read_gap(spectrum: Spectrum, normalized: bool) -> str:
    if spectrum.zeros == 1:
        pieces = "One zero: the graph is in one piece."
    else:
        pieces = "There is a zero for each component."
    if spectrum.zeros + 1 not in spectrum.values:
        return pieces
    gap = spectrum.values[spectrum.zeros + 1]
    where = "a component" if spectrum.zeros > 1 else "the graph"
    if not normalized:
        return (
            f"{pieces} Cutting off up to half of {where} severs at least {number(gap / 2)} in edge weight "
            "for each node cut off."
        )
    if gap < 0.1:
        kind = "there is a bottleneck"
    elif gap > 0.4:
        kind = "no part comes away easily"
    else:
        kind = "the bottlenecks are mild"
    return (
        f"{pieces} The best cut within {where} has a conductance between {number(gap / 2)} and "
        f"{number(min(np.sqrt(2 * gap), 1))}: {kind}."
    )


@tab.panel("spectrum", Controls("solver"))
def results(opened: OpenGraph, values: Settings) -> Children:
    chosen = solver_settings(opened, values, *SPECTRUM.parameters)
    spectrum = opened.results.measure(SPECTRUM, chosen).value
    graph = opened.graph
    numbers = spectrum.values.index
    lowest = min(spectrum.zeros + 1, int(numbers[-1]))
    first = 1 if len(numbers) == numbers[-1] else lowest
    return [
        card(
            [
                figure("Zero eigenvalues", spectrum.zeros, f"components: {components(graph).nunique():,}"),
                figure(f"Lowest above 0, no. {lowest:,}", spectrum.values[lowest]),
            ],
            reading(_read_gap(spectrum, chosen["laplacian"] == "normalized")),
            *caveats(opened, spectrum.error, chosen["weighted"]),
            formula(
                SPECTRUM.formula,
                SPECTRUM.meaning,
                "The bounds on a cut are Cheeger's: λ / 2 ≤ conductance ≤ √(2λ) for L_sym. An edge of "
                "weight 0 joins nothing.",
            ),
        ),
        control("eigenvector", _number(first, int(numbers[-1]), lowest), opened.settings, prefix_of(chosen)),
        dcc.Store("spectrum-settings", data=chosen),
        slot("eigenvector"),
    ]


def eigenvalue_chart(name: str, title: str, values: pd.Series, marked: int, **more: Any) -> html.Div:
    """Return a chart of eigenvalues. A point's ``customdata`` is its number."""
    colours = [
        palette()["link"] if at == marked else OBSERVED if value else EXPECTED for at, value in values.items()
    ]
    trace = dots("eigenvalue", range(len(values)), values) | {
        "marker": {"color": colours, "size": 9 if len(values) < 40 else 5},
        "customdata": values.index.tolist(),
        "hovertemplate": "no. %{customdata}: %{y:.4~g}<extra></extra>",
    }
    stride = 1 + len(values) * len(str(values.index[-1])) // 36
    x = axis(
        "number",
        tickvals=list(range(len(values)))[::stride],
        ticktext=values.index.tolist()[::stride],
        showgrid=False,
    )
    return chart(
        name,
        title,
        [trace],
        x,
        axis("eigenvalue λ"),
        180,
        pd.DataFrame({"number": values.index, "eigenvalue": values.to_numpy()}),
        showlegend=False,
        **more,
    )


@tab.panel("eigenvector", Controls("eigenvector"), Input("spectrum-settings", "data"), scripted=False)
def eigenvector(opened: OpenGraph, values: Settings, chosen: Settings) -> Children:
    found = opened.results.measure(SPECTRUM, chosen)
    spectrum = found.value
    wanted = min(settings([_number()], values, prefix_of(chosen))["number"], opened.graph.n)
    shown = int(spectrum.values.index[np.abs(spectrum.values.index - wanted).argmin()])
    vector = spectrum.vectors[shown]
    [column] = opened.columns.preview(SPECTRUM, {**chosen, "number": shown}, found)
    squares = np.sort(vector.to_numpy() ** 2)[::-1]
    carriers = int(np.searchsorted(np.cumsum(squares), 0.9)) + 1
    said = (
        f"Eigenvector {shown} changes sign between the two colours. {carriers:,} of the nodes carry 90% of "
        "it."
    )
    if shown <= spectrum.zeros:
        said = f"Eigenvector {shown} belongs to 0: it has one sign on one component, and is 0 elsewhere."
    return [
        eigenvalue_chart("eigenvalues", "Click one to see its eigenvector", spectrum.values, shown),
        reading(said),
        keep_button(opened, column),
        show("eigenvector", colour=column),
    ]


@tab.callback(Input("eigenvalues-chart", "clickData"), State("spectrum-settings", "data"))
def choose_eigenvector(click: dict[str, Any] | None, chosen: Settings) -> None:
    if clicked(click):
        set_control("eigenvector", _number(), clicked(click), prefix_of(chosen))

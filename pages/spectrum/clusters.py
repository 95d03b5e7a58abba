"""Spectral clustering, with the eigengap."""

from functools import partial
from typing import Any

from dash import Input, State, dcc

from nodelens.algorithms.communities.agreement import compare_partitions
from nodelens.algorithms.communities.quality import modularity
from nodelens.algorithms.declarations.columns import ColumnRecipe
from nodelens.algorithms.declarations.expressions import Variable
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.spectrum.clustering import SpectralBasis
from nodelens.algorithms.spectrum.embedding import MAIN_SHARE
from nodelens.algorithms.spectrum.measures import SPECTRAL_CLUSTER
from nodelens.components.forms.controls import Controls, control, prefix_of, set_control, settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.first_answers import rough_first
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import clicked, rule
from nodelens.components.results.groups import group_table, isolation
from nodelens.components.results.numbers import number, percent
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.spectrum.eigenvalues import eigenvalue_chart
from nodelens.pages.spectrum.solving import caveats, solver_layout, solver_settings
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("clusters", "Clusters", words=("Spectral clustering",))
_UNIT_ROWS = Parameter(
    "unit_rows", "Scale each point to length 1", True, "A few remote nodes then weigh less."
)
_COLUMN = "spectral_cluster"
_ROUGH = 0.1


def _k(default: int = 2, least: int = 1, most: int = 2) -> Parameter:
    return Parameter("k", "Clusters, k", default, span=(least, max(most, least + 1), 1))


def _basis(opened: OpenGraph, chosen: Settings) -> Variable:
    return opened.results.compute(
        "first basis" if chosen["tolerance"] == _ROUGH else "basis",
        "Finding eigenvectors",
        SPECTRAL_CLUSTER.call(chosen, opened.variable),
        printed=False,
    )


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return solver_layout(opened, "spectral-basis", *SPECTRAL_CLUSTER.parameters)


@tab.panel("spectral-basis", Controls("solver"), scripted=False)
def chooser(opened: OpenGraph, values: Settings) -> Children:
    chosen = solver_settings(opened, values, *SPECTRAL_CLUSTER.parameters)
    rough, full = (partial(_choice_of_k, opened, one) for one in (chosen | {"tolerance": _ROUGH}, chosen))
    return rough_first(opened.graph, rough, full, "from rough eigenvectors")


def _choice_of_k(opened: OpenGraph, chosen: Settings) -> Children:
    basis = _basis(opened, chosen).value
    first = basis.eigengap
    most = len(basis.eigenvalues)
    if not basis.gap_is_clear:
        communities = opened.columns.values(opened.columns.key_of("community"))[basis.component < basis.main]
        first = min(max(communities.nunique(), basis.least), most)
    slider = control("spectral-k", _k(first, basis.least, most), opened.settings, prefix_of(chosen))
    return [
        slider,
        control("spectral-k", _UNIT_ROWS, opened.settings),
        dcc.Store("basis-settings", data=dict(chosen)),
        slot("spectral-clusters"),
        slot("spectral-cluster"),
    ]


def _read_gap(basis: SpectralBasis) -> str:
    said = f"The eigenvalues jump most after number {basis.eigengap}"
    if basis.gap_is_clear:
        return f"{said}, which suggests as many clusters."
    return (
        f"{said}, but not by much. With so weak a hint, k starts as near as it can to the number of "
        "communities."
    )


@tab.panel("spectral-clusters", Controls("spectral-k"), Input("basis-settings", "data"))
def results(opened: OpenGraph, values: Settings, chosen: Settings) -> Children:
    solved = _basis(opened, chosen)
    communities = opened.columns.values(opened.columns.key_of("community"))
    basis = solved.value
    asked = settings([_k(basis.eigengap)], values, prefix_of(chosen)) | settings([_UNIT_ROWS], values)
    [output] = SPECTRAL_CLUSTER.columns(solved, {**chosen, **asked})
    main = basis.component < basis.main
    labels = opened.results.compute("clusters", "Running k-means", output.values).value
    column = opened.columns.preview_known(ColumnRecipe(SPECTRAL_CLUSTER.name, {**chosen, **asked}), labels)
    lopsided = (
        " One cluster has nearly every node: the lowest eigenvectors only cut off loose ends. Try a larger k."
    )
    own, rival = (modularity(opened.graph, one, weighted=chosen["weighted"]) for one in (labels, communities))
    aside = basis.component.nunique() - basis.main
    return [
        eigenvalue_chart(
            "eigengap",
            "The eigengap (click to set k)",
            basis.eigenvalues,
            asked["k"],
            shapes=[rule(x=basis.eigengap - 0.5)],
        ),
        card(
            [
                figure("Modularity, Q", own, f"communities: {number(rival)}"),
                figure(
                    "NMI with communities",
                    compare_partitions(labels[main], communities[main]).nmi,
                    "equal: 1",
                ),
            ],
            reading(
                _read_gap(basis), lopsided if labels[main].value_counts(normalize=True).max() > 0.95 else ""
            ),
            hint(f"Components under {percent(MAIN_SHARE)} of the graph are set aside, as {aside:,} more.")
            if aside
            else None,
            *caveats(opened, basis.error, chosen["weighted"]),
            formula(
                SPECTRAL_CLUSTER.formula,
                SPECTRAL_CLUSTER.meaning,
                "Scaling the points to length 1 follows Ng, Jordan and Weiss.",
            ),
        ),
        group_table(opened, "spectral-clusters", "cluster", labels, rows=5),
        keep_button(opened, column),
        show("spectral-clusters", colour=column),
    ]


@tab.panel("spectral-cluster", Input("selection", "data"))
def isolated(opened: OpenGraph, selection: Selected | None) -> Children:
    if not selection or selection["kind"] != "cluster":
        return []
    column = opened.columns.find(opened.columns.key_of(_COLUMN), previewed=True)
    return isolation(selection, "cluster", opened.columns.values(column))


@tab.callback(Input("eigengap-chart", "clickData"), State("basis-settings", "data"))
def choose_k(click: dict[str, Any] | None, chosen: Settings) -> None:
    if clicked(click):
        set_control("spectral-k", _k(), clicked(click), prefix_of(chosen))

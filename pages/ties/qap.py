"""QAP: whether one kind of tie follows another, or the nodes' columns."""

from itertools import combinations

import dash_mantine_components as dmc
from dash import ALL, Input, html, set_props

from nodelens.algorithms.attributes.kinds import is_categorical, telling_columns
from nodelens.algorithms.declarations.expressions import Variable, call
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.ties.qap import Qap, qap
from nodelens.algorithms.ties.qap_variables import TIE, WEIGHT
from nodelens.components.attributes import labelled
from nodelens.components.forms.controls import Controls, control, options, saved_values, set_control, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.coded_ids import coded, pressed
from nodelens.components.frame.page import slot
from nodelens.components.frame.remembering import remember, saved_choices
from nodelens.components.frame.sections import Section
from nodelens.components.results.kinds import kinds_in_a_steady_order
from nodelens.components.results.numbers import number
from nodelens.components.results.results_table import noted, results_table, with_download
from nodelens.components.text import card, figure, fold, formula, hint, listed_notes, reading
from nodelens.components.verdicts.ties import p_text, read_qap
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "qap",
    "QAP",
    wide=True,
    words=(
        "Does one kind of tie follow another?",
        "Correlate two networks",
        "MRQAP",
        "Network regression (netlm, netlogit)",
        "Mantel test",
    ),
)
_PREDICTORS = "qap-predictors"
_LOGISTIC = Parameter(
    "logistic", "Logistic regression", False, "Explain the odds of a tie, and not its value."
)
_MOST_QUESTIONS = 4
_LARGE = 50_000  # edges


def _of_ties(opened: OpenGraph) -> dict[str, str]:
    graph = opened.graph
    found = {kind: kind for kind in kinds_in_a_steady_order(opened) if kind} or {TIE: "Any tie"}
    if graph.weighted and TIE in found:
        found[WEIGHT] = "Weight"
    return {name: title for name, title in found.items() if name in graph.kinds or name not in graph.nodes}


def _variables(opened: OpenGraph) -> dict[str, str]:
    graph = opened.graph
    numbers = graph.edge_data.select_dtypes("number")
    of_edges = {
        name: name
        for name in numbers
        if graph.record_meanings.get(name) in ("quantity", "length")
        and name != WEIGHT
        and not numbers[name].hasnans
    }
    of_nodes = {
        name: f"Same {name}" if is_categorical(graph.nodes[name], graph) else f"Difference in {name}"
        for name in telling_columns(graph)
        if name not in graph.kinds
    }
    return _of_ties(opened) | of_edges | of_nodes


def _questions(opened: OpenGraph) -> list[tuple[str, str]]:
    """Return pairs of an outcome and a predictor. That a tie has a weight is no news."""
    graph = opened.graph
    pairs = combinations(_variables(opened), 2)
    asked = [
        pair
        for pair in pairs
        if pair[0] in _of_ties(opened) and not (pair[0] == TIE and pair[1] not in graph.nodes)
    ]
    return sorted(asked, key=lambda pair: pair[1] not in graph.kinds)[:_MOST_QUESTIONS]


def has_questions(opened: OpenGraph) -> bool:
    return bool(opened.graph.m and _questions(opened))


def _outcome(opened: OpenGraph) -> Parameter:
    return Parameter("outcome", "Explain", _questions(opened)[0][0], choices=_variables(opened))


def _more(graph: Graph) -> list[Parameter]:
    return [_LOGISTIC, Parameter("permutations", "Permutations", 1000 if graph.m < _LARGE else 100), SEED]


def _saved_predictors(opened: OpenGraph) -> list[str]:
    return saved_choices(opened, _PREDICTORS, _variables(opened), [_questions(opened)[0][1]])


def _question(outcome: str, predictor: str) -> html.Button:
    subject = {TIE: "Do ties", WEIGHT: "Do weights"}.get(outcome, f"Does {outcome}")
    return html.Button(
        f"{subject} follow {predictor}?", id=coded("asks-qap", [outcome, predictor]), className="tool"
    )


@tab.layout
def layout(opened: OpenGraph) -> Children:
    graph = opened.graph
    if not has_questions(opened):
        return [reading("This needs two kinds of tie, or ties and a column of the nodes, to compare.")]
    menu = dmc.MultiSelect(
        id=_PREDICTORS,
        data=options(_variables(opened)),
        value=_saved_predictors(opened),
        size="xs",
        **labelled("By"),
    )
    return [
        html.Div([_question(*pair) for pair in _questions(opened)], className="row start interactive"),
        control("qap", _outcome(opened), opened.settings),
        html.Div([html.Span("By"), menu], className="control choice"),
        fold("More settings", *(control("qap", one, opened.settings) for one in _more(graph))),
        slot("qap"),
    ]


def _regression(opened: OpenGraph, values: Settings, predictors: list[str]) -> Variable[Qap] | None:
    menu = _outcome(opened)
    outcome = values["outcome"] if values.get("outcome") in menu.choices else menu.default
    if not (predictors := [one for one in predictors if one != outcome]):
        return None
    running = call(qap, opened.variable, outcome, predictors, **settings(_more(opened.graph), values))
    return opened.results.compute("qap", "Permuting the nodes", running)


def as_saved(opened: OpenGraph) -> Variable[Qap] | None:
    return _regression(opened, saved_values("qap", opened.settings), _saved_predictors(opened))


@tab.panel("qap", Controls("qap"), Input(_PREDICTORS, "value"))
def results(opened: OpenGraph, values: Settings, predictors: list[str]) -> Children:
    if (regression := _regression(opened, values, predictors)) is None:
        return [reading("Choose what might explain it.")]
    found = regression.value
    scripts.show("table", regression.attribute("table"))
    rows = [
        (
            label,
            noted(number(row.estimate), p_text(row.p_value)),
            noted(f"{row.correlation:z.3f}", p_text(row.correlation_p)),
        )
        for label, row in zip(found.labels[2:], found.table[1:].itertuples(), strict=True)
    ]
    estimate = "Log-odds" if found.logistic else "Coefficient"
    shown = results_table(
        ["", estimate, "Correlation, alone"],
        [*rows, ("Intercept", number(found.table["estimate"].iloc[0]), "")],
    )
    figures = [
        figure("McFadden's R²" if found.logistic else "R²", f"{found.r_squared:z.3f}", "of 1"),
        figure("Pairs", found.pairs, f"of {found.nodes:,} nodes"),
    ]
    if len(rows) == 1:
        figures.insert(0, figure("Correlation", f"{found.table['correlation'].iloc[1]:z.3f}", "unrelated: 0"))
    return [
        card(figures, *map(reading, read_qap(found)), listed_notes(found.notes)),
        with_download(opened, "qap", "Regression", shown, found.table.reset_index()),
        hint(
            "Pairs that share a node aren't independent. So a p-value is the share of "
            f"{found.permutations:,} permutations of the nodes, and the real order, that give an "
            "effect as strong."
        ),
        formula(
            "yᵢⱼ = b₀ + b₁ x₁ᵢⱼ + b₂ x₂ᵢⱼ + …,  over all pairs i ≠ j",
            "A kind of tie has its weight, or 1, and 0 where there is none.",
            "What is permuted is the part of a predictor that the others don't explain (double "
            "semi-partialling).",
        ),
    ]


@tab.callback(Input({"asks-qap": ALL}, "n_clicks"))
def ask(_clicks: object) -> None:
    if asked := pressed("asks-qap"):
        set_control("qap", Parameter("outcome", "", ""), asked[0])
        set_props(_PREDICTORS, {"value": asked[1:]})


remember(tab, _PREDICTORS)

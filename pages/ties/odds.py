"""The user ticks terms, and each gets an odds ratio in a forest plot and a sentence."""

import secrets
from dataclasses import replace

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, ctx, dcc, html, no_update

from nodelens.algorithms.errors import counted, one_of
from nodelens.algorithms.measure import SEED, Settings
from nodelens.algorithms.ties.ergm import TieModel
from nodelens.algorithms.ties.formula import parse
from nodelens.algorithms.ties.population import spelled_as
from nodelens.algorithms.ties.suggestions import Offer, formula_of, offered_terms
from nodelens.components.attributes import labelled
from nodelens.components.forms.controls import (
    Controls,
    control,
    controls,
    saved_values,
    set_control,
    setting_name,
)
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import change
from nodelens.components.frame.coded_ids import coded, pressed
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.forest import forest_plot, odds_table
from nodelens.components.text import fold, formula, hint, listed_notes, problem, reading
from nodelens.components.verdicts.ties import read_terms
from nodelens.pages.ties.chosen_models import (
    GROUP,
    KEPT,
    MOST_KEPT,
    Chosen,
    all_fitted,
    kept_models,
    kind_in,
    kind_menu,
    terms_of,
    terms_setting,
    with_the_kept,
)
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "odds",
    "Odds of a tie",
    wide=True,
    words=(
        "ERGM",
        "Exponential random graph model (p*)",
        "statnet formula",
        "Odds ratios",
        "Explain ties, holding the rest equal",
    ),
)


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, there are no ties to explain.")]
    menu = kind_menu(opened)
    return [
        control(GROUP, menu, opened.settings) if menu else None,
        dcc.Store("ergm-typed"),
        dcc.Store("ergm-kept"),
        slot("ergm-form"),
        *controls(GROUP, [replace(SEED, advanced=True)], opened.graph, opened.settings),
    ]


def _boxes(offers: list[Offer]) -> html.Div:
    return html.Div(
        [dmc.Checkbox(value=one.term, label=one.label, size="xs") for one in offers], className="terms"
    )


@tab.panel("ergm-form", Controls(GROUP), Input("ergm-typed", "data"), scripted=False)
def form(opened: OpenGraph, values: Settings, _typed: object) -> Children:
    kind = kind_in(opened, values)
    terms = terms_of(opened, kind)
    offers = offered_terms(opened.graph, kind)
    offers += [Offer(term, term) for term in terms if term not in [one.term for one in offers]]
    at_hand = [one for one in offers if one.is_common or one.term in terms]
    ticks = dmc.CheckboxGroup(
        [_boxes(at_hand), fold("More terms", _boxes([one for one in offers if one not in at_hand]))],
        id="ergm-terms",
        value=terms,
        **labelled("Terms"),
    )
    box = dmc.TextInput(
        id="ergm-formula",
        placeholder='edges + nodematch("office") + gwesp(0.25, fixed=TRUE)',
        size="xs",
        flex=1,
        debounce=True,  # or Enter could arrive before the last letters
        **labelled("Formula"),
    )
    typing = html.Div([box, html.Button("Fit it", id="ergm-fit", className="tool")], className="row unbroken")
    pasting = fold(
        "Paste a formula", typing, hint("Terms have statnet's names, and edges is always among them.")
    )
    return [html.Div([ticks, pasting], className="stack interactive", key=str(terms)), slot("ergm")]


def _about(fit: TieModel) -> Children:
    population = fit.model.population
    size = f"{counted(len(population.tails), 'tie')} among {counted(population.n, 'node')}"
    if not (sentences := read_terms(fit)):
        return [reading(f"There are {size}. Tick what might explain them."), listed_notes(fit.notes)]
    return [
        reading(f"For {size}, holding the rest equal:"),
        html.Ul([html.Li(reading(one)) for one in sentences], className="effects"),
        hint("Ranges are 95% intervals. An effect is an association, and no proof of a cause."),
        listed_notes(fit.notes),
    ]


def _buttons(opened: OpenGraph, present: Chosen, has_estimates: bool) -> html.Div:
    kept = kept_models(opened.settings)
    buttons = [
        html.Button(f"Drop model {number}", id=coded("keeps-model", [list(one), False]), className="tool")
        for number, one in enumerate(kept, 1)
    ]
    if has_estimates and present not in kept and len(kept) < MOST_KEPT:
        keep = html.Button(
            "Keep this model to compare", id=coded("keeps-model", [list(present), True]), className="tool"
        )
        buttons.insert(0, keep)
    return html.Div(buttons, className="row start interactive")


@tab.panel("ergm", Input("ergm-terms", "value"), Controls(GROUP), Input("ergm-kept", "data"))
def results(opened: OpenGraph, terms: list[str], values: Settings, _kept: object) -> Children:
    present = Chosen(kind_in(opened, values), formula_of(terms))
    models = with_the_kept(opened, present)
    own = models.index(present) + 1
    found, faults = all_fitted(opened, models, values)
    fits = {number: one.value for number, one in found.items()}
    has_terms = any(len(fit.table) > 1 for fit in fits.values())
    return [
        *(problem(message, f"Model {number}" * (len(models) > 1)) for number, message in faults.items()),
        forest_plot(fits) if has_terms else None,
        html.H3(f"Model {own}, as it is ticked") if len(models) > 1 and own in fits else None,
        *(_about(fits[own]) if own in fits else []),
        _buttons(opened, present, own in fits),
        odds_table(opened, fits) if fits else None,
        hint("For the paper has their AIC and BIC.") if len(fits) > 1 else None,
        formula(
            "P(network) ∝ exp(θ · statistics),  and an odds ratio is exp(θ)",
            *(f"Model {number}: {one.formula}" for number, one in enumerate(models, 1)),
            "This is an exponential random graph model. Where ties depend on each other, it is fitted by "
            "simulation, so another seed moves the estimates a little.",
            "Friends of friends (gwesp) counts the ties that have a shared partner, and further "
            "partners less and less.",
        ),
    ]


def _kind(document: Document) -> str | None:
    return kind_in(document.shown, saved_values(GROUP, document.state.settings))


@tab.callback(Input("ergm-terms", "value"), PAGE_GRAPH)
def remember_terms(terms: list[str], key: str) -> None:
    if ctx.triggered_id:
        change(key, lambda document: document.set_settings({terms_setting(_kind(document)): terms}))


def _take_formula(document: Document, text: str) -> None:
    left, calls = parse(text)
    kind = _kind(document)
    changes: dict[str, object] = {}
    if (menu := kind_menu(document.shown)) and left is not None:
        kinds = [choice[1:] for choice in menu.choices]
        kind = one_of("The name before the ~", spelled_as(left, kinds) or left, kinds)
        changes[setting_name(GROUP, menu.name)] = f"={kind}"
        set_control(GROUP, menu, f"={kind}")
    offered = {
        str(parse(one.term).calls[0][:3]): one.term for one in offered_terms(document.shown.graph, kind)
    }
    terms = [offered.get(str(call[:3]), call.text) for call in calls if call.text != "edges"]
    document.set_settings({**changes, terms_setting(kind): list(dict.fromkeys(terms))})


@tab.callback(
    Output("ergm-typed", "data"),
    Input("ergm-fit", "n_clicks"),
    Input("ergm-formula", "n_submit"),
    State("ergm-formula", "value"),
    PAGE_GRAPH,
)
def take_formula(clicks: int | None, enters: int | None, text: str | None, key: str) -> object:
    if (clicks or enters) and change(key, lambda document: _take_formula(document, text or "")):
        return secrets.token_hex(4)
    return no_update


def _keep(document: Document, chosen: list[str], is_kept: bool) -> bool:
    others = [list(one) for one in kept_models(document.state.settings) if list(one) != chosen]
    return document.set_settings({KEPT: others + [chosen] * is_kept}, what="keep or drop a model")


@tab.callback(Output("ergm-kept", "data"), Input({"keeps-model": ALL}, "n_clicks"), PAGE_GRAPH)
def keep(_clicks: object, key: str) -> object:
    if (asked := pressed("keeps-model")) and change(key, lambda document: _keep(document, *asked)):
        return secrets.token_hex(4)
    return no_update

"""Every score against hidden edges."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input, State, dcc, html, set_props

from nodelens.algorithms.declarations.expressions import Expression, call
from nodelens.algorithms.errors import counted
from nodelens.algorithms.filters.record_columns import date_columns
from nodelens.algorithms.links.evaluate import LinkTrial, link_trial
from nodelens.algorithms.links.known import Known
from nodelens.algorithms.links.recommend import affordable_lists, evaluate_recommendations
from nodelens.algorithms.links.scores import SCORES
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.components.forms.controls import Controls, control, set_control, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import EXPECTED, NEUTRAL, OBSERVED, axis, chart, line
from nodelens.components.results.numbers import chance, percent
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.text import fold, formula, hint, reading, verdict
from nodelens.components.verdicts.predictions import read_link_trial
from nodelens.pages.links.scoring import INPUTS, SCORE, TRIAL_SLOT, chosen_score
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "test",
    "Test the scores",
    words=(
        "Can the predictions be trusted?",
        "Accuracy (AUC) of link prediction",
    ),
)
_MISSES_DRAWN = 300
_FEWEST_LISTS = 30


def _parameters(opened: OpenGraph) -> list[Parameter]:
    m = opened.graph.m
    dated = {f"column:{name}": f"The latest, by {name}" for name in date_columns(opened.graph)}
    usual = f"column:{opened.graph.roles.time}"  # a log is tested on its future, unless it has none
    is_log = usual in dated and len(set(opened.graph.timeline.span or ())) > 1
    return [
        Parameter(
            "which",
            "Edges to hide",
            usual if is_log else "random",
            choices={"random": "At random", **dated},
            advanced=not dated,
        ),
        Parameter("hide", "Share hidden", 0.1, span=(0.05, 0.5, 0.05)),
        Parameter(
            "repeats",
            "Repeats",
            10 if m < 1_000 else 5 if m < 20_000 else 3 if m < 200_000 else 2,
            span=(1, 20, 1),
        ),
        Parameter("k", "Best k", int(np.clip(round(m / 10), 1, 100)), span=(1, 1000, 1), logarithmic=True),
        SEED,
    ]


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if opened.graph.m < 2 or not Known.of(opened.graph, [], None).absent():
        return [reading("A test needs two edges, and a pair of nodes that could be linked and is not.")]
    which, *others = _parameters(opened)
    dated = [] if which.advanced else [control("trial", which, opened.settings)]
    return [
        *dated,
        fold("More settings", *(control("trial", one, opened.settings) for one in others)),
        slot("trial"),
    ]


def _verdict(trial: LinkTrial) -> html.P:
    if not trial.recommended:
        return verdict(*read_link_trial(trial))
    use = html.Button("Predict with it", id="use-score", className="link")
    return verdict(*read_link_trial(trial), use, dcc.Store("recommended-score", data=trial.recommended))


def _ranking(opened: OpenGraph, trial: LinkTrial, score: str) -> html.Div:
    rows: list[Any] = [
        (
            (html.Strong if name == score else str)(SCORES[name].title),
            f"{row['auc']:.3f}" + f" ± {row['auc_sd']:.3f}" * (trial.repeats > 1),
            percent(row["precision"]),
            f"{row['average_precision']:.3f}",
        )
        for name, row in trial.table.iterrows()
    ]
    rows.append((html.Em("Chance"), "0.500", chance(trial.table["chance_precision"].iloc[0]), "0.500"))
    how = counted(trial.repeats, "time")
    if trial.hidden_from is not None:
        how = (
            "from "
            + str(trial.hidden_from).removesuffix("+00:00").removesuffix(" 00:00:00").removesuffix(".0")
            + " on"
        )
    shown = results_table(["Score", "AUC", f"Precision at {trial.k:,}", "Average precision"], rows)
    return with_download(
        opened,
        "link-scores",
        f"{counted(len(trial.hidden), 'edge')} hidden, {how}",
        shown,
        trial.table.reset_index(),
    )


def _own_lists(opened: OpenGraph, hidden: Expression, score: str, chosen: Settings) -> Children:
    """Return the test of each node's own top ten.

    The best pairs overall lie where the graph is dense. A typical node's own list is much less sure.
    """
    if (samples := affordable_lists(opened.graph, score)) < _FEWEST_LISTS:
        return [hint("Each node's own top ten is not tested, as nearly all nodes are candidates for it.")]
    shared = {name: chosen[name] for name in ("features", "mix", "seed")}
    testing = call(evaluate_recommendations, opened.variable, hidden, score=score, samples=samples, **shared)
    found = opened.results.compute("own lists", "Testing each node's own list", testing).value
    means = found.mean()
    rows = [
        ("Share of its ten that were right", percent(means["precision"])),
        ("Share of its hidden edges found", percent(means["recall"])),
        ("Mean reciprocal rank", f"{means['reciprocal_rank']:.3f}"),
    ]
    title = f"Each node's own top ten, for {len(found):,} nodes"
    return [with_download(opened, "own-lists", title, results_table([], rows), found.reset_index())]


def _curves(
    name: str, title: str, curves: pd.DataFrame, lit: dict[str, str], guess: list[float], x: str, y: str
) -> html.Div:
    traces = [
        line(SCORES[score].title, curves.index, curves[score], "rgba(138, 147, 162, 0.4)")
        | {"showlegend": False}
        for score in curves
        if score not in lit
    ]
    traces += [
        line(SCORES[score].title, curves.index, curves[score], colour) for score, colour in lit.items()
    ]
    traces.append(line("chance", [0, 1], guess, NEUTRAL, "dash") | {"showlegend": False, "hoverinfo": "skip"})
    shares: dict[str, Any] = {"tickformat": ".0%", "hoverformat": ".0%"}
    return chart(
        name, title, traces, axis(x, range=[0, 1], **shares), axis(y, **shares), 220, hovermode="closest"
    )


@tab.panel("trial", *INPUTS, Controls("trial"))
def results(opened: OpenGraph, scoring: Settings, features: list[str], values: Settings) -> Children:
    chosen = chosen_score(scoring, features) | settings(_parameters(opened), values)
    score = chosen.pop("score")
    latest_by = chosen.pop("which").partition(":")[2] or None
    testing = call(link_trial, opened.variable, latest_by=latest_by, **chosen)
    asked = (*chosen.items(), ("latest_by", latest_by))  # the Predict tab reads the settings from this
    trial = opened.results.jobs.result(
        TRIAL_SLOT, asked, "Hiding edges and looking for them", testing.evaluate
    )
    hidden = scripts.show("trial", testing, value=trial).attribute("hidden")
    tested = score in trial.table.index
    score = score if tested else trial.table.index[0]
    lit = ({trial.recommended: EXPECTED} if trial.recommended else {}) | {score: OBSERVED}
    ends = np.c_[tuple(opened.graph.ids.get_indexer(trial.hidden[end]) for end in ("source", "target"))]
    found = ends[trial.hidden[score]]
    missed = ends[~trial.hidden[score]]
    missed = np.random.default_rng(0).permutation(missed)[:_MISSES_DRAWN]
    said = (
        "The chosen score was left out: it needs features, or would take minutes here. " * (not tested)
        + f"In the picture{', from the first try' * (trial.repeats > 1)}: the best {trial.k:,} "
        + f"by {SCORES[score].title} hold {len(found):,} of the {len(ends):,} hidden edges."
        + f" {_MISSES_DRAWN} of the others are drawn." * (len(found) + len(missed) < len(ends))
        + " An edge has the date of its earliest record." * bool(latest_by and opened.graph.repeated)
    )
    return [
        _verdict(trial),
        _ranking(opened, trial, score),
        hint(said),
        *_own_lists(opened, hidden, score, chosen),
        _curves("roc", "ROC", trial.roc, lit, [0, 1], "absent pairs taken for edges", "hidden edges found"),
        _curves(
            "recall",
            "Precision against recall",
            trial.precision_recall,
            lit,
            [0.5, 0.5],
            "recall",
            "precision",
        ),
        formula(
            "AUC = P(a hidden edge scores above an absent pair), with a tie as half",
            "± is the standard deviation over the repeats. Nothing that a score uses has seen a hidden edge.",
            "Precision at k ranks all absent pairs. Average precision and its curve weigh hidden edges and "
            "absent pairs equally, as papers do, so they flatter every score.",
            "Of the scores with about the best AUC, the one with the best precision at k is recommended.",
        ),
        show(
            "trial",
            marks=found.tolist(),
            marks_are="hidden and found",
            links=missed.tolist(),
            links_are="hidden and missed",
        ),
    ]


@tab.callback(Input("use-score", "n_clicks"), State("recommended-score", "data"))
def use_score(clicks: int | None, score: str) -> None:
    if clicks:
        set_control("scoring", SCORE, score)
        set_props("link-view", {"value": "predict"})

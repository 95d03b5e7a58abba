"""The best-scoring absent pairs, and the reasons for each."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import Input, Output, dcc, html, no_update, set_props

from nodelens.algorithms.declarations.expressions import Variable
from nodelens.algorithms.errors import counted
from nodelens.algorithms.links.learned import ALL_PAIRS
from nodelens.algorithms.links.measures import LINKS
from nodelens.algorithms.links.predict import USE_FEATURES
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.controls import Controls, controls, saved_values, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.remembering import remember, saved_choice, saved_choices
from nodelens.components.frame.sections import Section
from nodelens.components.frame.tabs import tabs
from nodelens.components.network_view.canvas import show
from nodelens.components.results.numbers import chance, number, percent
from nodelens.components.results.results_table import results_table
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import clear_button, hint, reading
from nodelens.pages.links.scoring import INPUTS, TRIAL_SLOT, chosen_score, explanation
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "predict",
    "Predict",
    words=(
        "Link prediction",
        "Missing links",
        "Recommend friends",
        "Who should meet",
        "Adamic–Adar, Jaccard, common neighbours",
    ),
)
_CUTS = {
    "top": Parameter("top", "How many links", 20, span=(1, 1000, 1), logarithmic=True),
    "threshold": Parameter("threshold", "Lowest score", 2.0),
}
_DRAWN = 2_000

remember(tab, "cut")


@tab.layout
def layout(opened: OpenGraph) -> Children:
    def form(parameter: Parameter) -> Children:
        return controls("links", [parameter], opened.graph, opened.settings)

    cuts = {
        "top": ("The best few", form(_CUTS["top"])),
        "threshold": ("All above a score", form(_CUTS["threshold"])),
    }
    return [
        slot("link-score"),
        tabs("cut", cuts, None, pills=True, first=saved_choice(opened, "cut", cuts, "top")),
        dcc.Store("links-node"),
        slot("links"),
        slot("link"),
    ]


@tab.callback(Output("links-node", "data"), Input("selection", "data"), Input("cut", "id"), on_load=True)
def follow_selected_node(selection: Selected | None, _loaded: str) -> Any:
    """Return the selected node, whose links are then ranked.

    Looking into one link leaves the ranking as it is.
    """
    if selection and selection["kind"] != "node":
        return no_update
    return selection["key"] if selection else None


@tab.panel("link-score", *INPUTS)
def track_record(opened: OpenGraph, values: Settings, features: list[str]) -> Children:
    chosen = chosen_score(values, features)
    score = chosen["score"]
    asked, trial = opened.results.jobs.latest(TRIAL_SLOT)
    same = trial and (
        score not in USE_FEATURES or all(dict(asked)[one] == chosen[one] for one in ("mix", "features"))
    )
    if not same or score not in trial.table.index:
        return [
            *explanation(opened, score),
            dmc.Button("Hide edges, and test every score", id="test-scores", size="xs", variant="light"),
        ]
    row = trial.table.loc[score]
    said = (
        f"On hidden edges its AUC was {row['auc']:.3f}, and {percent(row['precision'])} of its best "
        f"{trial.k:,} were right, where a guess gets {chance(row['chance_precision'])}."
    )
    return [*explanation(opened, score), reading(said)]


@tab.callback(Input("test-scores", "n_clicks"))
def test_scores(clicks: int | None) -> None:
    if clicks:
        set_props("link-view", {"value": "test"})


def _predictor(opened: OpenGraph, chosen: Settings) -> Variable:
    if chosen["score"] == "learned":
        title = "Learning from the graph"
    else:
        title = "Preparing the score"
    return opened.results.compute(LINKS.name, title, LINKS.call(chosen, opened.variable), printed=False)


@tab.panel("links", *INPUTS, Controls("links"), Input("cut", "value"), Input("links-node", "data"))
def ranking(
    opened: OpenGraph,
    scoring: Settings,
    features: list[str],
    values: Settings,
    cut: str,
    node: int | None,
) -> Children:
    graph = opened.graph
    chosen = chosen_score(scoring, features)
    predictor = _predictor(opened, chosen)
    asked = {"top": None, **settings([_CUTS[cut]], values), "node": None if node is None else graph.ids[node]}
    found = opened.results.compute("links", "Scoring pairs", predictor.method("predict", **asked)).value
    from_candidates = chosen["score"] == "learned" and predictor.value.known.absent() > ALL_PAIRS
    scope = hint(
        "Ranked among the best pairs of simpler scores. " * from_candidates,
        html.Span("Click a node for its own links, or a link for its reasons.", className="interactive"),
    )
    if node is not None:
        scope = reading(f"Only the missing links of {opened.names.iloc[node]}. ", clear_button("Show all"))
    if found.empty:
        return [scope, reading("No unlinked pair scores " + ("above 0." if cut == "top" else "so much."))]
    sources, targets = (graph.ids.get_indexer(found[end]) for end in ("source", "target"))
    frame = pd.DataFrame(
        {
            **node_columns(opened, sources, "source"),
            **node_columns(opened, targets, "target"),
            "score": found["score"],
        }
    )
    keys = pd.Series(sources).astype(str) + "-" + pd.Series(targets).astype(str)
    title = counted(len(found), "predicted link") + f", the best {_DRAWN:,} drawn" * (len(found) > _DRAWN)
    return [
        scope,
        table(opened, "links", title, frame, "link", keys, rows=5, download_only=["source id", "target id"]),
        show("links", links=np.c_[sources, targets][:_DRAWN].tolist()),
    ]


def as_saved(opened: OpenGraph) -> Children:
    scoring, values = (saved_values(group, opened.settings) for group in ("scoring", "links"))
    features = saved_choices(opened, "link-features", opened.usable_columns, [])
    return ranking(opened, scoring, features, values, saved_choice(opened, "cut", _CUTS, "top"), None)


def _odds(reasons: pd.DataFrame, names: str) -> Children:
    start, end = (1 / (1 + np.exp(-odds)) for odds in (reasons["adds"].iloc[0], reasons["adds"].sum()))
    factors = [
        (reason.capitalize(), f"{'×' if adds >= 0 else '÷'} {number(round(np.exp(abs(adds)), 2))}")
        for reason, adds in zip(reasons["reason"][1:], reasons["adds"][1:], strict=True)
    ]
    said = f"{names} get a chance of {chance(end)}. An ordinary pair gets {chance(start)}. "
    return [reading(said, clear_button("Show all")), results_table(["Because of", "the odds go"], factors)]


def _sum(opened: OpenGraph, reasons: pd.DataFrame, names: str) -> Children:
    graph = opened.graph
    steps = set(reasons["through"].map(len))
    total = number(reasons["adds"].sum())
    if steps == {1}:
        nodes = graph.positions(through[0] for through in reasons["through"])
        frame = pd.DataFrame({**node_columns(opened, nodes), "degree": graph.adjacency().degrees()[nodes]})
        said = f"{names} share {counted(len(nodes), 'neighbour')}, for a score of {total}. "
        title = "Common neighbours"
    else:
        texts = [
            "through " + " and ".join(opened.names[list(through)]) if through else reason
            for reason, through in zip(reasons["reason"], reasons["through"], strict=True)
        ]
        frame = pd.DataFrame({"reason": texts})
        said = f"{names} score {total}. "
        title = "Reasons"
    frame["adds"] = reasons["adds"]
    listing = table(
        opened, "common", title, frame, "", np.arange(len(frame)), rows=4, download_only=["node id"]
    )
    return [reading(said, clear_button("Show all")), listing if len(frame) else None]


@tab.panel("link", Input("selection", "data"), *INPUTS)
def evidence(
    opened: OpenGraph, selection: Selected | None, values: Settings, features: list[str]
) -> Children:
    if not selection or selection["kind"] != "link":
        return []
    pair = [int(end) for end in selection["key"].split("-")]
    graph = opened.graph
    chosen = chosen_score(values, features)
    names = "{} and {}".format(*opened.names.iloc[pair])
    predictor = _predictor(opened, chosen)
    if not predictor.value.known.are_absent(*np.array(pair)[:, None])[0]:
        return []  # a hidden edge, chosen on the other tab
    reasons = scripts.show("reasons", predictor.method("reasons", *graph.ids[pair])).value
    between = graph.positions({node for through in reasons["through"] for node in through})
    if not len(between):
        between = np.intersect1d(graph.adjacency().around(pair[0]), graph.adjacency().around(pair[1]))
    if chosen["score"] == "learned":
        shown = _odds(reasons, names)
    else:
        shown = _sum(opened, reasons, names)
    return [html.Div(shown, className="stack"), show("link", focus=[*pair, *between.tolist()], pair=pair)]


tab.reports(LINKS, "links", as_saved)

"""The choice of a score and of its features, which both tabs share."""

from typing import Any

from dash import Input, Output, State, html, set_props

from nodelens.algorithms.links.evaluate import applicable_scores
from nodelens.algorithms.links.known import Known, feature_columns, link_sides
from nodelens.algorithms.links.learned import ALL_PAIRS, CANDIDATES
from nodelens.algorithms.links.predict import USE_FEATURES
from nodelens.algorithms.links.scores import SCORES
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.columns import column_chooser
from nodelens.components.forms.controls import Controls, control, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import Panels
from nodelens.components.frame.remembering import remember
from nodelens.components.text import formula, hint
from nodelens.workspace.documents.open_graph import OpenGraph

panels = Panels()
SCORE = Parameter(
    "score", "Score", "adamic_adar", choices={name: score.title for name, score in SCORES.items()}
)
_MIX = Parameter("mix", "Share of the features, w", 0.5, "The rest is Adamic–Adar's.", (0, 1, 0.05))
INPUTS = (Controls("scoring"), Input("link-features", "value"))
TRIAL_SLOT = "link trial"

remember(panels, "link-features")


def layout(opened: OpenGraph) -> Children:
    graph = opened.graph
    saved = opened.settings
    columns = opened.usable_columns
    fitting = applicable_scores(Known.of(graph, [], None))
    offered = {
        name: score.title
        for name, score in SCORES.items()
        if name in fitting or (columns and score.needs == "features")
    }
    parts = [
        control("scoring", Parameter("score", "Score", SCORE.default, choices=offered), saved),
        html.Div(
            column_chooser("link-features", "Features", columns, feature_columns(graph), opened),
            id="link-features-row",
            hidden=True,
            style=None if columns else {"display": "none"},
        ),
        html.Div(control("scoring", _MIX, saved), id="link-mix-row", hidden=True),
    ]
    return [html.Div(parts, id="link-scoring", className="stack")]


@panels.callback(Output("link-scoring", "hidden"), Input("link-view", "value"), on_load=True)
def hide_where_it_has_no_say(tab: str) -> bool:
    return tab not in ("predict", "test")


@panels.callback(
    Output("link-features-row", "hidden"),
    Output("link-mix-row", "hidden"),
    Input({"controls": "scoring", "name": "score", "slides": False}, "value"),
    on_load=True,
)
def show_what_applies(score: str) -> tuple[bool, bool]:
    return score not in USE_FEATURES, score != "mixed"


def chosen_score(values: Settings, features: list[str] | None) -> dict[str, Any]:
    """Return the score, mix and features, as keywords."""
    return settings([SCORE, _MIX], values) | {"features": tuple(features) if features else None}


def explanation(opened: OpenGraph, name: str) -> Children:
    score = SCORES[name]
    two_mode = link_sides(opened.graph) is not None
    said = score.meaning
    remarks = ["N(i) is the set of i's neighbours. Arrows and weights are ignored."]
    if two_mode:
        said += " This graph has two modes, so links go only across them"
        said += ", and paths of three steps stand in for shared neighbours." if score.across else "."
    if opened.graph.signed:
        said += " Signs are ignored: a negative edge counts as a link."
    if name == "learned":
        remarks.append(
            f"With over {ALL_PAIRS:,} absent pairs, the trees rank candidates: at least the best "
            f"{CANDIDATES:,} by each of resource allocation, Jaccard and preferential attachment, and by "
            "three steps and feature cosine where those are quick. For one node's links, they rank all "
            "other nodes."
        )
    if name in USE_FEATURES and opened.usable_columns:
        remarks.append(
            "Columns named like a position or a measure are left out unless you choose them: they were "
            "computed from the edges, and would give hidden ones away."
        )
    return [hint(said), formula(score.across if two_mode and score.across else score.formula, *remarks)]


@panels.callback(Input("link-view", "value"), State("selection", "data"))
def let_go_of_link(_tab: str, selection: Selected | None) -> None:
    if selection and selection["kind"] == "link":
        set_props("selection", {"data": None})

"""Friends and foes: balance, camps, and who is trusted by those who rate fairly."""

from dash import Input

from nodelens.algorithms.discovery.finding import ties_of
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.signs.measures import BALANCE, CAMPS, FAIRNESS
from nodelens.components.forms.controls import Controls, control
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import EXPECTED, axis, bars, chart
from nodelens.components.results.groups import group_table, isolation
from nodelens.components.results.numbers import percent
from nodelens.components.results.ranking import ranking
from nodelens.components.results.signs import with_signs
from nodelens.components.text import card, figure, formula, reading
from nodelens.components.verdicts.inference import read_balance
from nodelens.workspace.documents.open_graph import OpenGraph

_VIEW = Parameter(
    "view", "Show", "balance", choices={"balance": "Balance", "camps": "Camps", "goodness": "Goodness"}
)
tab = Section(
    "signs",
    "Signs",
    words=("Structural balance", "Camps", "Fairness and goodness", "Friends and enemies"),
    lay_out=with_signs(
        lambda opened: [control("signs", _VIEW, opened.settings)], slot("signs"), slot("camp")
    ),
    needs="signs",
)


def balance(opened: OpenGraph) -> Children:
    found = opened.results.measure(BALANCE).value
    counts = found.triangles
    traces = [
        bars("this graph", counts.index, counts["observed"]),
        bars("shuffled signs", counts.index, counts["shuffled"], EXPECTED),
    ]
    return [
        card(
            [
                figure("Balanced", percent(found.share), f"shuffled signs: {percent(found.chance.expected)}"),
                figure("Triangles", counts["observed"].sum()),
            ],
            reading(read_balance(found.chance)),
            formula(BALANCE.formula, BALANCE.meaning, "A pair has the sign of its two arcs' sum."),
        ),
        chart(
            "balance",
            "Triangles by their signs",
            traces,
            axis("the first and the third are balanced", type="category"),
            axis("triangles", exponentformat="none"),
        ),
    ]


def camps(opened: OpenGraph) -> Children:
    found = opened.results.measure(CAMPS)
    graph = opened.graph
    own = found.value
    [column] = opened.columns.preview(CAMPS, {}, found)
    tails = graph.sources[graph.weights < 0]
    heads = graph.targets[graph.weights < 0]
    labels = own.labels.to_numpy()
    between = (labels[tails] != labels[heads]).mean()
    friends = graph.weights > 0
    inside = (labels[graph.sources[friends]] == labels[graph.targets[friends]]).sum() / max(friends.sum(), 1)
    return [
        card(
            [
                figure("Camps", own.labels.nunique()),
                figure("Signed Q", own.modularity),
                figure("Frustration", own.frustration, f"of {graph.m:,} edges"),
            ],
            reading(
                f"{percent(between)} of the hostile {ties_of(graph)} run between camps, "
                f"and {percent(inside)} of the friendly ones stay inside."
            ),
            formula(
                CAMPS.formula,
                CAMPS.meaning,
                "Camps are found under random signs too. Balance says whether the signs have a pattern.",
            ),
        ),
        group_table(opened, "camps", "camp", own.labels),
        keep_button(opened, column),
        show("structure", colour=column),
    ]


def goodness(opened: OpenGraph) -> Children:
    found = opened.results.measure(FAIRNESS)
    keys = opened.columns.preview(FAIRNESS, {}, found)
    graph = opened.graph
    columns = found.value[["goodness", "fairness"]].assign(ratings=graph.adjacency("in").degrees())
    return [
        reading(FAIRNESS.meaning, " Trust a score only as far as it has ratings."),
        ranking(opened, "goodness", "The best rated first", columns),
        formula(FAIRNESS.formula, "Weights are divided by the largest, so goodness runs from −1 to 1."),
        keep_button(opened, *keys),
        show("structure", colour=keys[0]),
    ]


@tab.panel("signs", Controls("signs"))
def results(opened: OpenGraph, values: Settings) -> Children:
    return {"camps": camps, "goodness": goodness}.get(values.get("view", ""), balance)(opened)


@tab.panel("camp", Input("selection", "data"), scripted=False)
def isolated(opened: OpenGraph, selection: Selected | None) -> Children:
    if not selection or selection["kind"] != "camp":
        return []
    return isolation(selection, "camp", opened.results.measure(CAMPS).value.labels)


tab.reports(BALANCE, "signs", balance)
tab.reports(CAMPS, "signs", camps)
tab.reports(FAIRNESS, "signs", goodness)

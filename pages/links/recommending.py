"""Which things go together, and who will want them."""

from typing import Any

from dash import Input, Output, dcc, html, no_update

from nodelens.algorithms.declarations.expressions import Variable, call
from nodelens.algorithms.errors import counted
from nodelens.algorithms.meanings.node_names import with_names_of_ends
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.recommending.purchases import has_two_sides, market_of
from nodelens.algorithms.recommending.ranking import METHODS
from nodelens.algorithms.recommending.recommender import Recommender
from nodelens.algorithms.structure.kinds import main_kinds
from nodelens.components.forms.controls import Controls, control, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.numbers import percent
from nodelens.components.results.results_table import csv_link, noted, results_table, with_download
from nodelens.components.text import fold, formula, hint, reading, row
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "recommend",
    "Recommend",
    needs="two sides",
    words=(
        "Recommend products to customers",
        "Which things go together",
        "Collaborative filtering",
        "Market basket",
    ),
)
_TOP = Parameter("top", "Length of a list", 20, span=(1, 50, 1))
_AGAIN = Parameter(
    "again", "What they have had", "auto", choices={"auto": "Automatic", "yes": "Include", "no": "Leave out"}
)
_AT_ONCE = 2_000  # people, whose lists are made unasked


def _menus(opened: OpenGraph) -> list[Parameter]:
    """Return the menus of the kind of tie, if there are several, and of the side that gets the lists."""
    market = opened.caches.remembered("market", None, lambda: market_of(opened.graph))
    examples = (opened.names.iloc[side[0]][:20] for side in (market.people, market.things))
    sides = {
        name: f"{example} and the like" if name in ("source", "target") else name
        for name, example in zip(market.names, examples, strict=True)
    }
    menus = [Parameter("people", "Recommend to", market.names[0], choices=sides)]
    if kinds := main_kinds(opened.graph):
        choices = {"all": "All kinds", **{f"={kind}": kind or "no kind" for kind in kinds}}
        menus.append(Parameter("kind", "Kind of tie", "all", choices=choices))
    return menus


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not has_two_sides(opened.graph):
        return [
            reading(
                "This needs two sorts of node, such as customers and products, with every tie between them."
            )
        ]
    return [
        *(control("recommend", one, opened.settings) for one in _menus(opened)),
        fold("More settings", *(control("recommend", one, opened.settings) for one in (_TOP, _AGAIN, SEED))),
        dcc.Store("all-lists-asked"),
        slot("recommended"),
    ]


def _recommender(opened: OpenGraph, values: Settings) -> Variable[Recommender]:
    chosen: dict[str, Any] = settings([SEED], values)
    for menu in _menus(opened):
        if values.get(menu.name) in menu.choices and values[menu.name] != menu.default:
            chosen[menu.name] = values[menu.name].removeprefix("=" * (menu.name == "kind"))
    if values.get("again") in ("yes", "no"):
        chosen["again"] = values["again"] == "yes"
    learning = call(Recommender, opened.variable, **chosen)
    return opened.results.compute(
        "recommender", "Choosing a method on hidden records", learning, printed=False
    )


def _unfiltered(opened: OpenGraph) -> dict[str, Variable]:
    """Return the argument that keeps off the lists what people have in the records that filters hide."""
    return {"unfiltered": Variable("whole", value=opened.whole.graph)} if opened.whole else {}


@tab.panel("recommended", Controls("recommend"))
def track_record(opened: OpenGraph, values: Settings) -> Children:
    found = _recommender(opened, values)
    recommender = found.value
    record = scripts.show("track record", found.attribute("track_record")).value
    parts: Children = [reading(html.Strong(recommender.verdict))]
    if record is not None:
        rows = [
            (METHODS[one.Index], percent(one.recall), f"{one.ndcg:.3f}", percent(one.coverage))
            for one in record.itertuples()
        ]
        shown = results_table(["Method", "Recall", "NDCG", "Things ever listed"], rows)
        parts += [
            with_download(
                opened,
                "track-record",
                f"Track record, for lists of {record.attrs['top']}",
                shown,
                record.reset_index(),
            ),
            hint(
                f"The test hid {record.attrs['hidden']}, for {record.attrs['people']:,} people who played no "
                "part in the choice. "
                + ("Buying again counts." if recommender.again else "Only what was new to each counts.")
            ),
        ]
    return [
        *parts,
        hint(f"Left out {counted(returns, 'record')}: returns, and what was all sent back.")
        if (returns := recommender.market.returns)
        else None,
        hint(
            f"Ratings below {recommender.market.liked_from:g} don't count as liking, which leaves out "
            f"{counted(len(disliked.people), 'record')}. Nobody is recommended what they rated so low."
        )
        if (disliked := recommender.market.purchases.disliked)
        else None,
        slot("own-list"),
        slot("all-lists"),
        formula(
            "recall = hidden things in the list / hidden things",
            "NDCG counts a hidden thing more, the higher it stands. Both are means over people.",
            "The evidence is which things go together, what similar people have, broad tastes, and sales.",
            "A rating below the middle of its scale is no liking. A negative weight or quantity is a return.",
        ),
    ]


@tab.panel("own-list", Controls("recommend"), Input("selection", "data"))
def own_list(opened: OpenGraph, values: Settings, selection: Selected | None) -> Children:
    found = _recommender(opened, values)
    recommender = found.value
    clicked = opened.graph.ids[selected_nodes(selection, opened.graph.n)[:1]]
    node = next(
        (one for one in clicked if one in recommender.people or one in recommender.things),
        recommender.people[0],
    )
    top = settings([_TOP], values)["top"]
    if node in recommender.people:
        title = f"For {opened.names[node]}"
        listed = scripts.show("own list", found.method("recommend", [node], top, **_unfiltered(opened))).value
    else:
        title = f"What goes with {opened.names[node]}"
        listed = scripts.show("similar", found.method("similar", node, top)).value
    (own,) = opened.graph.positions([node]).tolist()
    nodes = opened.graph.positions(listed["target"])
    rows = [
        [noted(name, reason)] for name, reason in zip(opened.names.iloc[nodes], listed["reason"], strict=True)
    ]
    named = with_names_of_ends(listed, opened.names)
    return [
        with_download(opened, "own-list", title, results_table([], rows), named),
        hint("Click a person for their list, or a thing for what goes with it."),
        show(
            "own-list",
            links=[[own, other] for other in nodes.tolist()],
            focus=[own, *nodes.tolist()],
            links_are="recommended",
            rings=[own],
            rings_are="chosen",
        ),
    ]


@tab.panel("all-lists", Controls("recommend"), Input("all-lists-asked", "data"))
def all_lists(opened: OpenGraph, values: Settings, is_asked: bool | None) -> Children:
    found = _recommender(opened, values)
    title = html.Strong(counted(len(found.value.people), "list"))
    if len(found.value.people) > _AT_ONCE and not is_asked:
        return [row(title, html.Button("Make them all", id="make-lists", className="tool"))]
    making = found.method("recommend", top=settings([_TOP], values)["top"], **_unfiltered(opened))
    lists = opened.results.compute("lists", "Making every list", making).value
    return [row(title, csv_link(opened, "lists", with_names_of_ends(lists, opened.names)))]


@tab.callback(Output("all-lists-asked", "data"), Input("make-lists", "n_clicks"))
def ask_for_all(clicks: int | None) -> Any:
    return True if clicks else no_update

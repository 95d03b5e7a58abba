"""The trail of an amount, forward or back from one record, in the player."""

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.errors import counted
from nodelens.algorithms.leads.flows import Flows
from nodelens.algorithms.leads.trails import STOPPED, USUAL_SHARE, goes_on, trail, usual_delay
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.controls import Controls, control, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.network_view.clicked_nodes import clicked_nodes, keep_clicks, stores_for
from nodelens.components.results.numbers import cell_texts, percent
from nodelens.components.text import hint, reading
from nodelens.pages.leads.lead_parts import NO_PROOF, explore_button, if_directed, records_table
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import MISSING
from nodelens.workspace.views.film import Film, Shot, most_shots
from nodelens.workspace.views.legends import legend_of

tab = Section("trail", "Trail", words=("Follow the money", "Where an amount went or came from"), wide=True)
_START = keep_clicks(tab, "trail-start")
_WAY = Parameter("way", "Follow it", "forward", choices={"forward": "Forward", "back": "Back"})
_SHARE = Parameter("share", "Least share passed on", USUAL_SHARE, span=(0.05, 1, 0.05))
_MOST_OFFERED = 100
_ON_THE_TRAIL = 5


def _delay(opened: OpenGraph) -> Parameter:
    label = "Longest wait, in days" if opened.graph.timeline.has_dates else "Longest wait"
    return Parameter("delay", label, usual_delay(opened.graph))


@tab.layout
@if_directed
def layout(opened: OpenGraph) -> Children:
    flows = Flows.of(opened.graph)
    if flows.amounts is None or flows.times is None or not len(flows):
        return [reading("This needs an amount and a time for each record, as a log of payments has.")]
    return [
        hint("Click a node, or find it by name above the picture. Then choose one of its records."),
        *stores_for("trail-start"),
        *(control("trail", one, opened.settings) for one in (_WAY, _SHARE, _delay(opened))),
        slot("trail-records"),
    ]


def _records(opened: OpenGraph) -> Parameter:
    """Return a menu of the clicked node's largest records, or of the graph's before any click.

    Those from which a trail leads on come first.
    """
    flows = Flows.of(opened.graph)
    assert flows.amounts is not None
    places = np.arange(len(flows))
    for node in clicked_nodes(opened, "trail-start"):
        places = np.flatnonzero((flows.sources == node) | (flows.targets == node))
    places = places[np.argsort(-flows.amounts[places], kind="stable")[:_MOST_OFFERED]]
    places = places[np.argsort(~goes_on(opened.graph, flows, places), kind="stable")]
    amounts = cell_texts(pd.Series(flows.amounts[places]), True)
    times = cell_texts(opened.graph.timeline.times.iloc[flows.rows[places]], True)
    names = opened.names
    choices = {
        str(
            flows.rows[place]
        ): f"{names.iloc[flows.sources[place]]} → {names.iloc[flows.targets[place]]}: {amount}, at {time}"
        for place, amount, time in zip(places, amounts, times, strict=True)
    }
    return Parameter("record", "Record", next(iter(choices), ""), choices=choices)


@tab.panel("trail-records", _START, scripted=False)
def choose_a_record(opened: OpenGraph, _clicked: object) -> Children:
    menu = _records(opened)
    clicks = show("trail-clicks", clicks="trail-start", finds=True)
    if not menu.choices:
        return [reading("This node has no record with an amount and a time."), clicks]
    return [html.Div(control("trail-record", menu, opened.settings), key=menu.default), slot("trail"), clicks]


def _film(opened: OpenGraph, found: pd.DataFrame) -> Film:
    ends = np.c_[opened.graph.positions(found["source"]), opened.graph.positions(found["target"])]
    amounts = cell_texts(found["amount"], True)
    times = cell_texts(found["time"], True)
    counts = np.unique(np.linspace(1, len(found), min(len(found), most_shots(opened.graph.n))).astype(int))
    codes = np.full((len(counts), opened.graph.n), MISSING, np.uint8)
    shots: list[Shot] = []
    for row, count in zip(codes, counts.tolist(), strict=True):
        row[ends[:count]] = _ON_THE_TRAIL
        source, target = opened.names.iloc[ends[count - 1]]
        says = f"{source} passes {amounts[count - 1]} to {target}, at {times[count - 1]}."
        shots.append({"caption": f"record {count}", "says": says, "marks": (0, count), "wait": 900})
    return Film(shots, legend_of("Trail", {_ON_THE_TRAIL: "on it", MISSING: "other node"}), codes, ends=ends)


@tab.panel("trail", Controls("trail"), Controls("trail-record"))
def results(opened: OpenGraph, values: Settings, record: Settings) -> Children:
    way, share, delay = settings([_WAY, _SHARE, _delay(opened)], values).values()
    menu = _records(opened)
    start = record.get("record") if record.get("record") in menu.choices else menu.default
    found = opened.results.run(
        "trail",
        "Following it",
        trail,
        record=int(str(start)),
        forward=way == "forward",
        delay=delay,
        share=share,
    )
    verb = "have carried it on" if way == "forward" else "have brought it"
    rule = f"each later than the one before, and with {percent(share)} to 100% of its amount"
    if len(found) == 1:
        said = f"No record could {verb}. Allow a longer wait or a smaller share."
    else:
        steps = counted(int(found["step"].max()), "step")
        said = f"{counted(len(found) - 1, 'record')} in up to {steps} could {verb}, {rule}. {NO_PROOF}"
    opened.caches.attachments["trail"] = _film(opened, found).packet()
    ids = list(dict.fromkeys(found[["source", "target"]].to_numpy().ravel()))
    return [
        reading(said),
        None if found.attrs["is_complete"] else html.P(STOPPED, className="notice"),
        records_table(opened, "trail", "The nearest first", found.index.tolist()),
        explore_button("Explore this trail", ids),
        show("trail", recording="trail", focus=opened.graph.positions(ids).tolist(), marks_are="the trail"),
    ]

"""Seed a few nodes, and watch their labels spread."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from dash import Input, dcc, html

from nodelens.algorithms.declarations.expressions import Variable
from nodelens.algorithms.errors import counted
from nodelens.algorithms.labels.choosing import favourite_for
from nodelens.algorithms.labels.evaluate import TrackRecord
from nodelens.algorithms.labels.measures import SPREAD
from nodelens.algorithms.labels.next_label import next_to_label
from nodelens.algorithms.labels.propagate import Solution
from nodelens.algorithms.labels.recording import affordable_steps, record
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.measure import Settings
from nodelens.components.forms.controls import Controls, control
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.first_answers import rough_first
from nodelens.components.frame.page import slot
from nodelens.components.frame.scope import hidden_clicks_note
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import EXPECTED, OBSERVED, THIRD, axis, chart, line, log_axis
from nodelens.components.results.numbers import percent
from nodelens.components.results.signs import signs_note
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import card, figure, hint, reading
from nodelens.components.verdicts.predictions import against_guessing
from nodelens.pages.labels import seeding
from nodelens.pages.labels.forms import OWN, chosen_method, method_form
from nodelens.pages.labels.record import chosen_by_auto, headline, mistakes
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning import labelling
from nodelens.workspace.learning.clicks import clicked_labels

tab = Section("spread", "Spread", words=("Label propagation",))
_FILMED_AT_ONCE = (
    5_000  # scores of nodes × classes; with more, the answer shows before its steps are recorded
)


@dataclass(frozen=True)
class _Run:
    question: Any
    solution: Solution
    columns: list[str]  # the keys of its previews
    truth: pd.Series | None
    sizes: pd.Series | None
    rests: bool  # after a click, the user wants the new answer and not the way there


@tab.layout
def layout(opened: OpenGraph) -> Children:
    draw = control("labels", seeding.DRAW, opened.settings)
    return [*seeding.layout(opened), *method_form(opened, "labels", "spreading", draw), slot("labels")]


def _run(
    opened: OpenGraph, values: Settings, choice: str, own: list[str], is_first: bool = False
) -> _Run | None:
    seeds, truth, sizes = seeding.seeds_of(opened, values, choice, own)
    if not seeds:
        return None
    graph = opened.graph
    method, weighted = chosen_method(values)
    by_id = {graph.ids[node]: label for node, label in seeds}
    given = Seeds.of(graph, by_id, numeric=sizes is None)
    method = favourite_for(given) if is_first else method
    question = seeds, method.method, *method.parameters.items(), weighted
    solution = opened.results.jobs.result(
        "first labels" if is_first else "labels",
        question,
        "Spreading labels",
        lambda: Solution.of(graph, given, method, weighted).lightened(),
    )
    chosen = {"seeds": by_id, "method": method.method, "weighted": weighted, "numeric": sizes is None}
    chosen |= method.parameters
    found = Variable("spread", SPREAD.call(chosen, opened.variable), solution.result)
    if not is_first:
        scripts.show("labels", found.attribute("labels"))
    has_clicks = bool(clicked_labels(opened, seeding.seeds_name(opened, choice)))
    return _Run(question, solution, opened.columns.preview(SPREAD, chosen, found), truth, sizes, has_clicks)


def _curves(curves: pd.DataFrame) -> Children:
    steps = curves.index
    share = axis("share of nodes", range=[0, 1.03], tickformat=".0%", hoverformat=".1%")
    progress = [line("reached", steps, curves["reached"], THIRD, "dot")]
    if curves["accuracy"].notna().any():
        progress.insert(0, line("accuracy", steps, curves["accuracy"], OBSERVED))
    distance = [line("relative distance from the limit", steps, curves["distance"], EXPECTED)]
    gap = log_axis("distance", curves["distance"])
    return [
        chart("accuracy", "Step by step", progress, axis("step"), share, 170),
        chart("convergence", "Convergence", distance, axis("step"), gap, 170, showlegend=True),
    ]


def _film(opened: OpenGraph, run: _Run, with_steps: bool = True, name: str = "") -> Children:
    if with_steps:
        if run.truth is None:
            truth = None
        else:
            truth = int(pd.util.hash_pandas_object(run.truth).sum())
        recording = opened.results.jobs.result(
            "label steps",
            (run.question, truth),
            "Recording the steps",
            lambda: record(run.solution, run.truth, affordable_steps(run.solution)),
        )
    else:
        recording = record(run.solution, most_steps=0)
    name = name or ("spreading" if with_steps else "spread")
    opened.caches.attachments[name] = labelling.player_packet(recording, run.sizes, run.columns[0], run.rests)
    return [*(_curves(recording.curves) if len(recording.curves) else []), show(name, recording=name)]


def _verdict(run: _Run, tested: TrackRecord | None, chosen: str) -> html.Section:
    reached = run.solution.result.labels.notna()
    figures = [figure("Seeds", len(run.solution.seeds.nodes)), figure("Reached", percent(reached.mean()))]
    said = chosen
    if not reached.all():
        said += f"No seed reaches {counted((~reached).sum(), 'node')}: left unlabelled. "
    if tested and (missed := int(tested.predicted.isna().sum())):
        outcome = "scored as the mean" if tested.numeric else "counted as wrong"
        said += f"A true label is known for {missed:,} of those, {outcome}. "
    if tested:
        figures.append(headline(tested))
        said += (
            f"On {counted(len(tested.truth), 'node')} whose label was hidden, it {against_guessing(tested)}."
        )
    return card(figures, reading(said) if said else None)


@tab.panel(
    "labels",
    Controls("labels"),
    Input("truth", "value"),
    Input("own-classes", "value"),
    Input("seeds-changed", "data"),
)
def results(opened: OpenGraph, values: Settings, choice: str, own: list[str], _changed: object) -> Children:
    full = partial(_answer, opened, values, choice, own)
    if chosen_method(values)[0].method != "auto":
        return full()
    rough = partial(_first_answer, opened, values, choice, own)
    return rough_first(
        opened.graph, rough, full, "by the method that usually wins, while the others are tried"
    )


def _first_answer(opened: OpenGraph, values: Settings, choice: str, own: list[str]) -> Children:
    if not (run := _run(opened, values, choice, own, is_first=True)):
        return []
    seeds = run.solution.seeds
    labels = run.solution.result.labels
    if run.truth is None:
        tested = None
    else:
        tested = TrackRecord.beyond(seeds, run.truth, labels)
    return [_verdict(run, tested, ""), *_film(opened, run, with_steps=False, name="first-spread")]


def _answer(opened: OpenGraph, values: Settings, choice: str, own: list[str]) -> Children:
    graph = opened.graph
    run = _run(opened, values, choice, own)
    if not run:
        return [reading("Click a node to give it a label."), show("labels", clicks="node-clicked", colour="")]
    result = run.solution.result
    seeds = run.solution.seeds
    everyone = np.arange(graph.n)
    columns = {"predicted": result.labels} | ({} if run.sizes is None else {"confidence": result.confidence})
    if run.truth is None:
        tested = None
    else:
        tested = TrackRecord.beyond(seeds, run.truth, result.labels)
    columns |= {} if run.truth is None else {"truth": run.truth}
    frame = pd.DataFrame(node_columns(opened, everyone) | {name: one.array for name, one in columns.items()})
    doubted = next_to_label(
        graph, result, graph.ids[seeds.nodes], 1, None if run.truth is None else run.truth.dropna().index
    )
    seed_it = html.Button("Label it", id="seed-next", className="link")
    has_gaps = choice != OWN and run.truth is not None and run.truth.hasnans
    steps = [dcc.Store("spread-asked", data=[values, choice, own]), slot("label-steps")]
    return [
        _verdict(run, tested, chosen_by_auto(chosen_method(values)[0], result)),
        hidden_clicks_note(opened, seeding.seeds_name(opened, choice)),
        signs_note(graph, chosen_method(values)[1]),
        hint("Some nodes lack this label. Fill gaps predicts them from all the known ones.")
        if has_gaps
        else None,
        *(seeding.suggestion(opened, int(node), seed_it) for node in graph.positions(doubted.index)),
        mistakes(tested) if tested else None,
        *(
            _film(opened, run)
            if result.scores.size <= _FILMED_AT_ONCE
            else [*_film(opened, run, False), *steps]
        ),
        table(opened, "labels", "Predictions", frame, "node", everyone, rows=6, download_only=["node id"]),
        keep_button(opened, *run.columns),
        show("labels", rings=seeds.nodes.tolist(), rings_are="seed", clicks="node-clicked"),
    ]


@tab.panel("label-steps", Input("spread-asked", "data"))
def late_steps(opened: OpenGraph, asked: list[Any]) -> Children:
    run = _run(opened, *asked)
    return _film(opened, run) if run else []

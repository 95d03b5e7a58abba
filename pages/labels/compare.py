"""The methods side by side, as the labels grow in number."""

from functools import partial
from typing import Any

import pandas as pd
from dash import Input, html

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.labels.comparison import compare_methods, standard_errors
from nodelens.algorithms.labels.evaluate import label_curve
from nodelens.algorithms.labels.methods import METHODS
from nodelens.algorithms.labels.tidying import tidy_labels
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Settings
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.first_answers import rough_first
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import NEUTRAL, axis, chart, line
from nodelens.components.results.numbers import number, percent
from nodelens.components.results.palette import hue
from nodelens.components.results.results_table import results_table, swatched, with_download
from nodelens.components.results.signs import signs_note
from nodelens.components.text import hint, reading
from nodelens.components.verdicts.predictions import read_leader
from nodelens.pages.labels.forms import menu, truth_of, truths
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("compare", "Compare methods")
_FIRST_COUNT = 5
_FIRST_METHODS = ["spreading", "poisson"]


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if opened.graph.m < 3:
        return [reading("There are too few edges to compare methods on.")]
    weights = controls("methods", [WEIGHTS_AS_STRENGTHS], opened.graph, opened.settings)
    return [menu("compared-truth", "Labels", truths(opened), opened), *weights, slot("methods")]


def _leader(scores: pd.Series, errors: pd.Series, guessing: float, numeric: bool) -> str:
    titles = {name: method.title for name, method in METHODS.items()}
    return read_leader(
        scores.drop("auto", errors="ignore").rename(titles), errors.rename(titles), guessing, numeric
    )


@tab.panel("methods", Input("compared-truth", "value"), Controls("methods"))
def results(opened: OpenGraph, choice: str, values: Settings) -> Children:
    truth, sizes = truth_of(opened, choice)
    weighted = settings([WEIGHTS_AS_STRENGTHS], values)["weighted"]
    return rough_first(
        opened.graph,
        lambda: _first_answer(opened, truth, sizes is None, weighted),
        lambda: _answer(opened, choice, truth, sizes, weighted),
        f"from one draw of {_FIRST_COUNT} labels" + " a class" * (sizes is not None),
    )


def _first_answer(opened: OpenGraph, truth: pd.Series, numeric: bool, weighted: bool) -> Children:
    question = int(pd.util.hash_pandas_object(truth).sum()), weighted
    trying = partial(
        label_curve, opened.graph, truth, [_FIRST_COUNT], _FIRST_METHODS, 1, weighted, numeric=numeric
    )
    try:
        found = opened.results.jobs.result("first methods", question, "Trying two methods", trying).loc[
            _FIRST_COUNT
        ]
    except InputError:  # with so many shown, no label is left to test on
        return []
    scores = {
        **found.iloc[:, 0].rename(lambda name: METHODS[name].title),
        "Guessing": found["baseline"].iloc[0],
    }
    rows = [(title, (number if numeric else percent)(score)) for title, score in scores.items()]
    return [results_table(["", "Error (RMSE)" if numeric else "Accuracy"], rows)]


def _answer(
    opened: OpenGraph, choice: str, truth: pd.Series, sizes: pd.Series | None, weighted: bool
) -> Children:
    question = int(pd.util.hash_pandas_object(truth).sum()), weighted
    found, draws = opened.results.jobs.result(
        "methods",
        question,
        "Trying each method",
        lambda: compare_methods(opened.graph, truth, sizes, weighted),
    )
    methods, counts = (found.index.unique(level) for level in (1, 0))
    known = opened.columns.variable(choice.partition(":")[2])
    if sizes is not None:
        known = call(tidy_labels, known).item(0).method("astype", str)
    trying = call(
        label_curve, opened.variable, known, counts.drop(0), methods, draws, weighted, numeric=sizes is None
    )
    scripts.show("curve", trying, value=found.drop(0, level=0))
    numeric = sizes is None
    scores = found.iloc[:, 0].unstack(sort=False)
    curve = scores.drop(0)
    as_text = number if numeric else lambda share: f"{100 * share:.1f}"
    best = scores.min(axis=1) if numeric else scores.max(axis=1)
    colours = {name: hue(place) for place, name in zip((7, 1, 2, 3, 0, 5), METHODS, strict=True)}
    traces = [
        line(
            METHODS[name].title, curve.index, curve[name], colours[name], "dot" if name == "auto" else "solid"
        )
        for name in reversed(curve.columns)
    ]
    guessing = found["baseline"].groupby("labels").first()
    traces.append(line("guessing", curve.index, guessing[curve.index], NEUTRAL, "dash"))
    rows: list[Any] = [
        (
            swatched(METHODS[name].title, colours[name]),
            *(
                (html.Strong if as_text(value) == as_text(best[count]) else str)(as_text(value))
                for count, value in column.items()
            ),
        )
        for name, column in scores.items()
    ]
    rows.append((html.Em("Guessing"), *map(as_text, guessing[scores.index])))
    shown = "labels" if numeric else "labels per class"
    if numeric:
        y = axis("error (RMSE)", rangemode="tozero")
    else:
        y = axis("accuracy", tickformat=".0%", hoverformat=".1%")
    frame = found.reset_index()
    frame["labels"] = frame["labels"].astype(str).replace("0", "80%")
    errors = standard_errors(found, draws, int(truth.count()))
    first, last = (
        _leader(scores.loc[count], errors.loc[count], guessing[count], numeric) for count in (counts[0], 0)
    )
    said = f"With the fewest labels, {first}. With four fifths of them known, {last}."
    column = choice.partition(":")[2]
    remarks = f"Each method has its usual settings and the same seeds, in {counted(draws, 'random draw')}."
    remarks += " Automatic and spectral would take minutes here." * ("auto" not in scores)
    remarks += " The communities come from this same graph, which flatters every method." * (
        column not in opened.graph.nodes
    )
    return [
        reading(said),
        chart(
            "label-curve",
            f"By the number of {shown}",
            traces,
            axis(shown, log=True, tickvals=curve.index.tolist()),
            y,
            showlegend=False,
        ),
        with_download(
            opened,
            "label-methods",
            "Error (RMSE)" if numeric else "Accuracy in %",
            results_table([shown.capitalize(), *curve.index, "80%"], rows),
            frame,
        ),
        hint(remarks),
        signs_note(opened.graph, weighted),
        show("methods", colour=opened.columns.showing(column)),
    ]

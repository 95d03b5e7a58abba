"""A track record as figures and a chart, and the node to label next."""

from typing import Any

import numpy as np
from dash import html

from nodelens.algorithms.labels.evaluate import TrackRecord
from nodelens.algorithms.labels.methods import Choice
from nodelens.algorithms.labels.propagate import Propagation
from nodelens.components.chart import NEUTRAL, axis, chart, count_chart, dots, line
from nodelens.components.numbers import number, percent
from nodelens.components.text import figure

_MOST_CLASSES, _MOST_DOTS = 12, 1_500


def headline(record: TrackRecord) -> html.Div:
    if record.numeric:
        return figure("Error (RMSE)", record.score, f"guessing: {number(record.baseline)}")
    return figure("Accuracy", percent(record.score), f"guessing: {percent(record.baseline)}")


def against_guessing(record: TrackRecord) -> str:
    better = record.score < record.baseline if record.numeric else record.score > record.baseline
    guess = "the mean" if record.numeric else "the commonest class"
    return f"{'beats' if better else 'does not beat'} always guessing {guess}"


def chosen_by_auto(asked: Choice, result: Propagation) -> str:
    return f"Chosen: {Choice(result.method, result.parameters).title}. " * (asked.method == "auto")


def mistakes(record: TrackRecord) -> Any:
    """A confusion matrix, or for numbers a scatter."""
    if record.numeric:
        some = np.random.default_rng(0).permutation(np.flatnonzero(record.predicted.notna()))[:_MOST_DOTS]
        ends = [record.truth.min(), record.truth.max()]
        traces = [
            dots("", record.truth.iloc[some], record.predicted.iloc[some]),
            line("exact", ends, ends, NEUTRAL, "dash"),
        ]
        return chart(
            "confusion",
            "Predicted against true",
            traces,
            axis("true"),
            axis("predicted"),
            showlegend=False,
            hovermode="closest",
        )
    table = record.confusion()
    kept = np.sort(np.argsort(-table.sum(axis=1).to_numpy(), kind="stable")[:_MOST_CLASSES])
    title = "Confusion matrix" + f", the {_MOST_CLASSES} largest classes" * (len(kept) < len(table))
    shown = table.iloc[kept, np.r_[kept, len(table) : table.shape[1]]]
    return count_chart(
        "confusion", title, shown.set_axis(shown.columns.fillna("unreached"), axis=1), "true", "predicted"
    )

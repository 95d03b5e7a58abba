"""A track record as figures and a chart, and the node to label next."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.labels.evaluate import TrackRecord
from nodelens.algorithms.labels.methods import Choice
from nodelens.algorithms.labels.propagate import Propagation
from nodelens.components.results.chart import NEUTRAL, axis, chart, count_chart, dots, line
from nodelens.components.results.numbers import number, percent
from nodelens.components.text import figure

_MOST_CLASSES = 12
_MOST_DOTS = 1_500


def headline(record: TrackRecord) -> html.Div:
    if record.numeric:
        return figure("Error (RMSE)", record.score, f"guessing: {number(record.baseline)}")
    return figure("Accuracy", percent(record.score), f"guessing: {percent(record.baseline)}")


def chosen_by_auto(asked: Choice, result: Propagation) -> str:
    return f"Chosen: {Choice(result.method, result.parameters).title}. " * (asked.method == "auto")


def mistakes(record: TrackRecord, unit: str = "") -> Any:
    """Return a confusion matrix, or for numbers a scatter."""
    if record.numeric:
        some = np.random.default_rng(0).permutation(np.flatnonzero(record.predicted.notna()))[:_MOST_DOTS]
        ends = [record.truth.min(), record.truth.max()]
        traces = [
            dots("", record.truth.iloc[some], record.predicted.iloc[some]),
            line("exact", ends, ends, NEUTRAL, "dash"),
        ]
        return chart(
            "confusion",
            f"Predicted against true{unit}",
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


def reliability_chart(bins: pd.DataFrame) -> html.Div:
    """Return a chart of the share that was right against the confidence.

    A bar spans two standard errors either way.
    """
    errors = 2 * np.sqrt(bins["confidence"] * (1 - bins["confidence"]) / bins["labels"])
    found = dots("hidden labels", bins["confidence"], bins["accuracy"])
    found["error_y"] = {"array": errors.tolist(), "color": NEUTRAL, "thickness": 1}
    across, up = (
        axis(title, range=[0, 1.03], tickformat=".0%", hoverformat=".1%")
        for title in ("confidence", "share right")
    )
    traces = [line("as promised", [0, 1], [0, 1], NEUTRAL, "dash"), found]
    return chart(
        "reliability", "Reliability of the confidences", traces, across, up, 200, hovermode="closest"
    )

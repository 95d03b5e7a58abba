"""How well a stream was labelled, beside the nearest label."""

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import counted
from nodelens.algorithms.streams.run import Run, running_accuracy
from nodelens.components.frame.callback_types import Children
from nodelens.components.results.chart import OBSERVED, THIRD, axis, chart, line, rule
from nodelens.components.results.numbers import percent
from nodelens.components.text import card, figure, formula, listed_notes, reading
from nodelens.components.verdicts.predictions import read_stream
from nodelens.workspace.learning.classed_rows import ClassedRows


def account(rows: ClassedRows, given: Array, run: Run) -> Children:
    scored = (given < 0) & (rows.classes >= 0)
    seen = np.arange(1, len(given) + 1)
    online, nearest = (running_accuracy(one, rows.classes, scored) for one in (run.answers, run.nearest))
    drawn = np.unique(np.linspace(0, len(given) - 1, 400).astype(int))
    unknown = run.answers < 0
    classless = rows.classes < 0
    said = "No row is left to score."
    if scored.any():
        truth = rows.classes[scored]
        guessing = np.bincount(truth).max() / len(truth)
        said = read_stream(run.answers[scored] == truth, run.nearest[scored] == truth, guessing)
    if classless.any():
        said += f" Of {counted(classless.sum(), 'point')} without a class, "
        said += f"it called {(unknown & classless).sum():,} unknown."
    figures = [
        figure("Online", percent(online[-1]) if scored.any() else "–", f"{percent(unknown.mean())} unknown"),
        figure("Nearest label", percent(nearest[-1]) if scored.any() else "–", "same labels"),
        figure("Memory", len(run.moments[-1].centres), f"of {len(given):,} points"),
    ]
    explained = formula(
        "(C V + L(V W V) + γ_g V) ℓ = C y",
        "V holds the centres' counts, and W their Gaussian weights, which end at a distance ε.",
        "Every point lies within R m / (m − 1) of its centre. Accuracy is on the whole stream's unlabelled "
        "points, and unknown counts as wrong.",
    )
    traces = [
        line("online", seen[drawn], 100 * online[drawn], OBSERVED),
        line("nearest label", seen[drawn], 100 * nearest[drawn]),
    ]
    radius = line("R", seen[drawn], run.radii[drawn], THIRD)
    marker = [rule(x=0)]
    return [
        card(figures, reading(said), listed_notes(rows.notes), explained),
        chart(
            "stream-accuracy",
            "Accuracy so far",
            traces,
            axis("points seen"),
            axis("%", range=[0, 103]),
            160,
            shapes=marker,
        ),
        chart(
            "stream-radius",
            "The radius grows",
            [radius],
            axis("points seen"),
            axis("R", rangemode="tozero"),
            120,
            shapes=marker,
        ),
    ]

"""The methods side by side, with as many draws and counts of labels as the graph's size affords."""

import numpy as np
import pandas as pd

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.evaluate import evaluate_labels, label_curve
from nodelens.algorithms.labels.methods import METHODS
from nodelens.algorithms.runtime import progress

# Edges × classes.
_TINY_EFFORT = 10_000
_SMALL_EFFORT = 500_000
_LARGE_EFFORT = 5_000_000
_MANY_NODES = 200_000  # each run of the spectral method would take seconds, or be refused


def compare_methods(
    graph: Graph, truth: pd.Series, sizes: pd.Series | None, weighted: bool
) -> tuple[pd.DataFrame, int]:
    """Return a table of scores with a row for each count and method, and the number of draws.

    Count 0 stands for 80% of the labels. ``sizes`` are those of the classes, or None if the labels are
    numbers.
    """
    numeric = sizes is None
    steps: tuple[int, ...]
    if sizes is None:
        effort = graph.m * 2
        most = truth.count() / 2
        steps = (2, 5, 10, 30, 100)
    else:
        effort = graph.m * len(sizes)
        most = sizes.median() / 2
        steps = (1, 2, 5, 10, 20)
    is_large = effort >= _LARGE_EFFORT or graph.n >= _MANY_NODES
    if is_large:
        steps = steps[::2]
    counts = [count for count in steps if count <= most] or [1]
    methods = [name for name in METHODS if not (is_large and name in ("auto", "spectral"))]
    if is_large or effort >= _SMALL_EFFORT:
        draws = 1
    elif effort < _TINY_EFFORT:
        draws = 10
    else:
        draws = 5
    with progress.stage(0, 0.7):
        curve = label_curve(graph, truth, counts, methods, draws, weighted, numeric=numeric)
    with progress.stage(0.7, 1):
        with_most = evaluate_labels(graph, truth, methods, weighted, numeric=numeric).drop(columns="tested")
    return pd.concat([curve, pd.concat({0: with_most}, names=["labels"])]), draws


def standard_errors(found: pd.DataFrame, draws: int, labels: int) -> pd.Series:
    """Return the standard errors of the scores of ``compare_methods``.

    They are over the draws, or for count 0 over the hidden labels.
    """
    scores = found.iloc[:, 0]
    spread = scores / np.sqrt(2) if scores.name == "rmse" else np.sqrt(scores * (1 - scores))
    return (found["sd"] / np.sqrt(draws)).where(
        found.index.get_level_values(0) > 0, spread / np.sqrt(min(labels, 2000))
    )

"""The solvers of a labelling, timed on ever more points."""

import time

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.labels.propagate import propagate
from nodelens.algorithms.points.similarity import Points
from nodelens.algorithms.runtime import progress

SOLVERS = {
    "exact": "Exact",
    "eigenvectors": "Eigenvectors",
    "eigenfunctions": "Eigenfunctions",
    "landmarks": "Landmarks",
}
_RACED_SIZES = (1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000)
_PATIENCE = 1.5  # seconds: a solver that took longer sits out the next size


def solve(solver: str, points: Array, given: Array) -> Array:
    """Return a class for each point, or −1.

    The first two solvers build the graph of ten nearest neighbours.
    """
    from nodelens.algorithms.scale.classifier import METHODS, EigenfunctionClassifier  # slow to import

    if one_of("solver", solver, SOLVERS) in METHODS:
        return EigenfunctionClassifier(method=solver).fit(points, given).predict(points)
    graph = Points(points).graph("knn", min(10, len(points) - 1))
    method = "harmonic" if solver == "exact" else "spectral"
    found = propagate(graph, pd.Series(given, graph.ids)[given >= 0], method)
    return found.labels.astype(float).fillna(-1).to_numpy(int)


def race_solvers(points: Array, classes: Array, given: Array) -> pd.DataFrame:
    """Time each solver on the labelled points and ever more of the others.

    Parameters
    ----------
    points : Array
        A row for each point.
    classes : Array
        The true class of each.
    given : Array
        A class from 0 for each point, or −1 if it has no label.

    Returns
    -------
    DataFrame
        The seconds and the accuracy, a row for each solver and size.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> points, classes = alg.point_cloud("bars", 300)
    >>> table = alg.race_solvers(points, classes, alg.first_labels_per_class(classes, 2))
    """
    order = np.argsort(given < 0, kind="stable")
    least = 2 * int((given >= 0).sum())
    rows = []
    running = list(SOLVERS)
    sizes = [*(n for n in _RACED_SIZES if least <= n < 0.7 * len(points)), len(points)]
    for solver in running:  # so that no time includes compiling
        with progress.aside():
            solve(solver, points[order[: least + 300]], given[order[: least + 300]])
    for done, n in enumerate(sizes):
        part = points[order[:n]]
        shown = given[order[:n]]
        truth = classes[order[:n]]
        progress.report(done / len(sizes))
        for solver in list(running):
            start = time.perf_counter()
            with progress.aside():
                right = (solve(solver, part, shown) == truth)[(shown < 0) & (truth >= 0)]
            seconds = time.perf_counter() - start
            accuracy = right.mean() if len(right) else np.nan
            rows.append((solver, n, seconds, accuracy))
            if seconds > _PATIENCE or (solver in list(SOLVERS)[:2] and 4 * n > limits.COMPARED_POINTS):
                running.remove(solver)
    return pd.DataFrame(rows, columns=["solver", "points", "seconds", "accuracy"])

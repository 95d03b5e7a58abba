"""Eigenfunctions beside what they approximate, and beside the solvers that they outrun."""

import time
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg
from scipy.spatial.distance import cdist

from nodelens.algorithms import limits, progress
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import one_of, whole_number
from nodelens.algorithms.labels.propagate import propagate
from nodelens.algorithms.models.points import SHAPES, point_set
from nodelens.algorithms.points.similarity import Points
from nodelens.algorithms.scale.eigenfunctions import Eigenfunctions

CLOUDS = {"bars": "Two bars", "wide": "Eight blobs, 16 columns"} | {
    name: SHAPES[name] for name in ("moons", "circles")
}
SOLVERS = {
    "exact": "Exact",
    "eigenvectors": "Eigenvectors",
    "eigenfunctions": "Eigenfunctions",
    "landmarks": "Landmarks",
}
COMPARED_SIZES = (30, 100, 300, 1000, 2000)
_RACED_SIZES = (1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000)
_PATIENCE = 1.5  # seconds: a solver that took longer sits out the next size


def cloud(shape: str, n: int, seed: int = 0) -> tuple[Array, Array]:
    """Points in random order, and their classes from 0."""
    n, random = whole_number("n", n, 30, limits.NODES), np.random.default_rng(whole_number("seed", seed))
    if one_of("shape", shape, CLOUDS) == "bars":
        classes = random.integers(2, size=n)
        return np.c_[random.uniform(-2, 2, n), random.normal(0.9 * classes - 0.45, 0.14)], classes
    if shape == "wide":
        limits.check("features (rows × columns)", 16 * n, limits.FEATURE_CELLS)
        middles, classes = random.uniform(-4, 4, (8, 16)).astype(np.float32), random.integers(8, size=n)
        points = random.standard_normal((n, 16), np.float32)
        points += middles[classes]
        return points, classes
    table = point_set(shape, n, seed=seed)
    return table[["x", "y"]].to_numpy(), table["class"].to_numpy(int)


def flattened(points: Array) -> Array:
    """For a picture: two columns as they are, more by two principal coordinates, and one against its row."""
    if points.shape[1] <= 2:
        return points if points.shape[1] == 2 else np.c_[points, np.linspace(0, np.ptp(points), len(points))]
    sample = points[:: max(len(points) // 5000, 1)]
    axes = linalg.eigh(np.cov(sample.T), subset_by_index=[points.shape[1] - 2, points.shape[1] - 1])[1]
    return points @ axes[:, ::-1].astype(points.dtype)


class Density(NamedTuple):
    x: Array  # the cells' centres
    y: Array
    counts: Array  # a row for each y
    classes: Array  # the commonest in each cell


def density(places: Array, classes: Array, cells: int) -> Density:
    low, high = np.quantile(places[:: max(len(places) // 50_000, 1)], [0.0002, 0.9998], axis=0)
    step = np.where(high > low, high - low, 1) * 1.1 / cells
    low = low - step * cells * 0.05 / 1.1
    across, up = np.floor((places - low) / step).astype(np.int32).T
    inside, kinds = (across >= 0) & (across < cells) & (up >= 0) & (up < cells), classes.max() + 1
    counts = np.bincount(
        ((up * cells + across) * kinds + classes)[inside], minlength=cells**2 * kinds
    ).reshape(cells, cells, kinds)
    x, y = (low + step * (np.arange(cells)[:, None] + 0.5)).T
    return Density(x, y, counts.sum(axis=2), counts.argmax(axis=2))


class Likeness(NamedTuple):
    functions: Array  # a column each, at the points
    vectors: Array  # for each, the true eigenvector most like it
    correlations: Array


def beside_eigenvectors(points: Array, count: int = 3, width: float = 0.25) -> dict[int, Likeness]:
    """For the first n points at each size: the solutions of Lv = λDv on their full Gaussian graph.

    The eigenfunctions come from all the points, and stand for the limit.
    """
    basis, found = Eigenfunctions.of(points, count, 80, width), {}
    for n in sorted({min(size, len(points)) for size in COMPARED_SIZES}):
        progress.report(n / COMPARED_SIZES[-1])
        weights = np.exp(cdist(points[:n], points[:n], "sqeuclidean") / (-2 * basis.width**2))
        root = np.sqrt(weights.sum(axis=1))
        vectors = (
            linalg.eigh(weights / root / root[:, None], subset_by_index=[max(n - 12, 0), n - 1])[1][:, :-1]
            / root[:, None]
        )
        functions = basis.look_up(points[:n], basis.tables(np.eye(count)))
        with np.errstate(all="ignore"):
            alike = np.nan_to_num(np.corrcoef(functions.T, vectors.T)[:count, count:])
        best = abs(alike).argmax(axis=1)
        signed = alike[range(count), best]
        found[n] = Likeness(
            functions, vectors[:, best] * np.sign(signed) / vectors[:, best].std(axis=0), abs(signed)
        )
    return found


def solve(solver: str, points: Array, given: Array) -> Array:
    """A class for each point, or −1. The first two solvers build the graph of ten nearest neighbours."""
    from nodelens.algorithms.scale.classifier import METHODS, EigenfunctionClassifier  # slow to import

    if one_of("solver", solver, SOLVERS) in METHODS:
        return EigenfunctionClassifier(method=solver).fit(points, given).predict(points)
    graph = Points(points).graph("knn", min(10, len(points) - 1))
    found = propagate(
        graph, pd.Series(given, graph.ids)[given >= 0], "harmonic" if solver == "exact" else "spectral"
    )
    return found.labels.astype(float).fillna(-1).to_numpy(int)


def race(points: Array, classes: Array, given: Array) -> pd.DataFrame:
    """Seconds and accuracy of each solver, on the labelled points and ever more of the others."""
    order = np.argsort(given < 0, kind="stable")
    least, rows, running = 2 * int((given >= 0).sum()), [], list(SOLVERS)
    sizes = [*(n for n in _RACED_SIZES if least <= n < 0.7 * len(points)), len(points)]
    for solver in running:  # so that no time includes compiling
        with progress.aside():
            solve(solver, points[order[: least + 300]], given[order[: least + 300]])
    for done, n in enumerate(sizes):
        part, shown, truth = points[order[:n]], given[order[:n]], classes[order[:n]]
        progress.report(done / len(sizes))
        for solver in list(running):
            start = time.perf_counter()
            with progress.aside():
                right = (solve(solver, part, shown) == truth)[(shown < 0) & (truth >= 0)]
            rows.append((solver, n, time.perf_counter() - start, right.mean() if len(right) else np.nan))
            if rows[-1][2] > _PATIENCE or (solver in list(SOLVERS)[:2] and 4 * n > limits.COMPARED_POINTS):
                running.remove(solver)
    return pd.DataFrame(rows, columns=["solver", "points", "seconds", "accuracy"])

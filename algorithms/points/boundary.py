"""A manifold-regularised machine beside its plain twin, on points in the plane."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.seeds import sample_labels
from nodelens.algorithms.points.similarity import Points

MACHINES = {"svm": "Laplacian SVM", "rls": "Laplacian RLS"}
MOST_POINTS = 2_000
MOST_CLASSES = 10
_GRID = 70


class Fit(NamedTuple):
    margins: Array  # class × y × x: above 0 where that class wins
    accuracy: float  # on the unseen points
    classes: Array  # of the graph's nodes


@dataclass(frozen=True)
class Boundaries:
    graph: Graph  # of the points that both machines saw
    labelled: Array
    codes: Array  # each node's true class
    classes: pd.Index
    grid: tuple[Array, Array]
    units: Array  # by which x and y were divided
    unseen: int
    plain: Fit
    with_graph: Fit


def decision_boundaries(
    table: pd.DataFrame, machine: str, per_class: int, intrinsic: float, width: float, k: int, seed: int
) -> Boundaries:
    """Fit a classifier with and without the graph's term, and return both boundaries.

    A quarter of the rows stay unseen, to test on. Axes of very different spread are scaled alike.

    Parameters
    ----------
    table : DataFrame
        The columns x, y and class.
    machine : str
        "svm" or "rls".
    per_class : int
        How many points of each class are labelled.
    intrinsic : float
        The weight of the graph's term, γ_I.
    width : float
        The kernel's width, as a share of the points' spread.
    k : int
        Each point's number of neighbours.
    seed : int
        Chooses the labelled points.

    Returns
    -------
    Boundaries
        Each classifier's scores on a grid, and its accuracy.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> found = alg.decision_boundaries(alg.point_set("moons", 80), "rls", 1, 1000, 0.3, 6, 0)
    """
    from nodelens.algorithms.points import manifold  # slow to import

    make = manifold.LaplacianSVM if one_of("machine", machine, MACHINES) == "svm" else manifold.LaplacianRLS
    table = table.replace([np.inf, -np.inf], np.nan).dropna()
    table = table.sample(min(len(table), 4 * MOST_POINTS // 3), random_state=seed % 2**32)
    codes, classes = pd.factorize(table.iloc[:, 2].astype(object), sort=True)
    if len(table) < 8 or not 2 <= len(classes) <= MOST_CLASSES:
        raise InputError(f"A boundary needs 8 complete rows, in 2 to {MOST_CLASSES} classes.")
    places = table.iloc[:, :2].to_numpy(np.float64)
    seen = 3 * len(table) // 4
    spreads = np.where(places.std(axis=0) > 0, places.std(axis=0), 1)
    units = spreads if spreads.max() > 2 * spreads.min() else np.full(2, spreads.max())
    labelled = sample_labels(pd.Series(codes[:seen]), per_class, seed).index.to_numpy()
    shown = np.where(np.isin(np.arange(seen), labelled), codes[:seen], -1)
    x, y = np.linspace(places.min(axis=0) - 0.3 * spreads, places.max(axis=0) + 0.3 * spreads, _GRID).T
    mesh = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2) / units
    points = places / units
    gamma = 1 / (max(width, 1e-3) ** 2 * (points.var(axis=0).sum() or 1))

    def fit(weight: float) -> Fit:
        model = make(weight, gamma=gamma, n_neighbors=k, max_centres=300).fit(points[:seen], shown)
        values = model.decision_function(mesh)
        if values.ndim == 1:
            values = np.c_[-values, values]
        second, best = np.sort(values, axis=1)[:, -2:].T
        margins = np.full((len(classes), len(mesh)), -1.0)
        margins[model.classes_] = (
            values - np.where(values == best[:, None], second[:, None], best[:, None])
        ).T
        predicted = model.predict(points)
        return Fit(
            margins.reshape(-1, _GRID, _GRID), float((predicted == codes)[seen:].mean()), predicted[:seen]
        )

    linked = Points(points[:seen]).graph("knn", min(k, seen - 1))
    graph = Graph(table[:seen], linked.sources, linked.targets, name=f"{seen:,} points (k={k})")
    return Boundaries(
        graph, labelled, codes[:seen], classes, (x, y), units, len(table) - seen, fit(0), fit(intrinsic)
    )

"""A graph's statistics against ensembles of random graphs."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.nulls import NullModel, keeping_returned
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_jobs
from nodelens.algorithms.structure.degrees import reciprocity
from nodelens.algorithms.structure.profile import STATISTICS, graph_profile

NOTABLE_Z = 3  # not 2, since a dozen statistics are tested at once, against small ensembles
CLUSTERED = 2.0  # a small world's least clustering, as a multiple of chance
SHORT = 2.5  # a small world's longest paths, as a multiple of chance

Figures = Mapping[str, float | None]
_SIDE_BY_SIDE = 20_000, 2_000_000  # edges
_COLUMNS = ["observed", "mean", "sd", "low", "high", "z", "graphs"]


def affordable_repeats(graph: Graph) -> int:
    """Return the size of an ensemble that keeps the wait short.

    A large graph's random twins hardly differ.
    """
    if graph.n + graph.m > 500_000:
        return 5
    return int(np.clip(2_000_000 // (graph.n + graph.m + 1) // 10 * 10, 10, 100))


def _row_against_ensemble(observed: float, drawn: pd.Series) -> list[float]:
    """Return a statistic's row of the table, from its observed value and its values in the ensemble.

    A statistic that no member varies in has z = 0 if the graph shares it, and otherwise ±∞.
    """
    mean = drawn.mean()
    spread = drawn.std()
    if spread > 1e-9 * abs(mean):
        z = (observed - mean) / spread
    else:
        spread = 0.0
        z = 0.0 if np.isclose(observed, mean, 1e-9, 1e-12) else np.copysign(np.inf, observed - mean)
    return [observed, mean, spread, *drawn.quantile([0.025, 0.975]), z, len(drawn)]


def _structure(graph: Graph, samples: int | None, seed: int) -> Figures:
    figures = graph_profile(graph, samples, seed).figures
    return {name: figures[name] for name in STATISTICS}


def returned_arcs(graph: Graph) -> Figures:
    share = reciprocity(graph)
    return {"reciprocity": share, "returned_arcs": None if share is None else round(share * graph.m / 2)}


def against_null_models(
    graph: Graph,
    repeats: int = 100,
    samples: int | None = None,
    seed: int = 0,
    models: Sequence[str] = ("random", "rewired"),
    measure: Callable[[Graph], Figures] | None = None,
) -> pd.DataFrame:
    """Return each statistic beside ``repeats`` graphs of each null model, a row a statistic and model.

    The models are those of ``null_graph``: for a plain graph, "random" is G(n, m), and "rewired" keeps every
    degree. Returned ties are kept too, except for reciprocity and for a ``measure`` of your own.
    The columns are the observed value, the ensemble's mean and sd, the band from low to high that
    holds 95% of it, the z-score, and the number of graphs in which the statistic is defined. A row is left
    out if it is undefined in the graph or in half the ensemble.
    ``measure`` may give other statistics, by name; ``samples`` is as for ``path_lengths``.

    Parameters
    ----------
    graph : Graph
        The network.
    repeats : int, default 100
        How many random graphs to draw.
    samples : int, optional
        Estimate from so many nodes, and not from all.
    seed : int, default 0
        The same seed gives the same result.
    models : Sequence[str], default ("random", "rewired")
        Any of "random", "rewired", "dyads" and "returned".
    measure : Callable[[Graph], Figures], optional
        A function of a graph, that gives other statistics by name.

    Returns
    -------
    DataFrame
        A row for each statistic and model.

    Examples
    --------
    >>> against_null_models(Graph("abc", [0, 1], [1, 2]), 5).loc[("max_degree", "rewired"), "z"].item()
    0.0
    """
    repeats = whole_number("repeats", repeats, 3, 100_000)
    seed = whole_number("seed", seed)
    if measure:
        return _table(_rows(graph, repeats, seed, {name: name for name in models}, measure))
    return against_fitting_models(
        graph, repeats, seed, models, partial(_structure, samples=samples, seed=seed)
    )


def against_fitting_models(
    graph: Graph, repeats: int, seed: int, models: Sequence[str], measure: Callable[[Graph], Figures]
) -> pd.DataFrame:
    """Return the table of ``against_null_models``, where chance keeps returned ties unless it tests them."""
    fitting = {name: keeping_returned(graph, name) for name in models}
    rows = _rows(graph, repeats, seed, fitting, measure)
    if any(statistic == "reciprocity" for statistic, _ in rows) and list(fitting.values()) != list(models):
        with progress.aside():
            plain = _rows(graph, repeats, seed, {name: name for name in models}, returned_arcs)
        rows = {key: plain.get(key, row) for key, row in rows.items()}
    return _table(rows)


def _table(rows: dict[tuple[str, str], list[float]]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(list(rows), names=["statistic", "model"])
    return pd.DataFrame(list(rows.values()), index, _COLUMNS)


def _rows(
    graph: Graph, repeats: int, seed: int, models: Mapping[str, str], measure: Callable[[Graph], Figures]
) -> dict[tuple[str, str], list[float]]:
    """Return a row for each statistic and model. ``models`` gives the model to draw for each name."""
    makers = {name: NullModel(graph, model) for name, model in models.items()}
    drawn: dict[str, list[Figures]] = {name: [] for name in makers}
    with progress.aside():
        observed = measure(graph)
    draws = [
        (name, int(draw)) for draw in np.random.SeedSequence(seed).generate_state(repeats) for name in makers
    ]

    def measure_one(draw: tuple[str, int]) -> Figures:
        return measure(makers[draw[0]].draw(draw[1]))

    # Several large graphs at once would fill the memory, and small ones only wait for the interpreter.
    at_once = 2 if _SIDE_BY_SIDE[0] <= graph.m <= _SIDE_BY_SIDE[1] else 1
    for (name, _), figures in zip(draws, map_jobs(measure_one, draws, at_once), strict=True):
        drawn[name].append(figures)
    ensembles = {name: pd.DataFrame(members, dtype=float) for name, members in drawn.items()}
    return {
        (statistic, name): _row_against_ensemble(value, ensemble[statistic].dropna())
        for statistic, value in observed.items()
        for name, ensemble in ensembles.items()
        if value is not None and 2 * ensemble[statistic].count() > repeats
    }


class SmallWorld(NamedTuple):
    clustering: float  # mean clustering over that of random graphs
    length: float  # mean path length over theirs
    clustered: bool
    short: bool
    beyond_degrees: bool  # the clustering is also more than rewiring leaves

    @property
    def holds(self) -> bool:
        return self.clustered and self.short


def small_world(nulls: pd.DataFrame) -> SmallWorld:
    """Judge from ``against_null_models`` whether the graph is far more clustered, yet hardly longer.

    That means at least twice the clustering of random graphs with z ≥ 3, and at most 2.5 times their paths.

    Parameters
    ----------
    nulls : DataFrame
        The table of ``against_null_models``.

    Returns
    -------
    SmallWorld
        Both ratios, and whether it ``holds``.

    References
    ----------
    Watts and Strogatz (1998). Collective dynamics of 'small-world' networks.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.small_world(alg.against_null_models(alg.watts_strogatz(100, 6, 0.1), 5)).holds
    True
    """

    def ratio(row: pd.Series) -> float:
        if row["mean"]:
            return float(row["observed"] / row["mean"])
        return np.inf if row["observed"] else 1.0

    triangles = nulls.loc["mean_clustering", "random"]
    paths = nulls.loc["mean_path_length", "random"]
    return SmallWorld(
        clustering=ratio(triangles),
        length=ratio(paths),
        clustered=bool(ratio(triangles) >= CLUSTERED and triangles["z"] >= NOTABLE_Z),
        short=ratio(paths) <= SHORT,
        beyond_degrees=bool(nulls.loc["mean_clustering", "rewired"]["z"] >= NOTABLE_Z),
    )

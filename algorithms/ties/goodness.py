"""Goodness of fit: whether a model's networks are like the real one in what it was not asked to match."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, map_jobs
from nodelens.algorithms.ties import failures
from nodelens.algorithms.ties.chain import Chain, Exploded, proposal_for
from nodelens.algorithms.ties.estimation import CHAINS, FILLS_UP
from nodelens.algorithms.ties.model import Model
from nodelens.algorithms.ties.population import Population
from nodelens.algorithms.ties.pseudolikelihood import shared_neighbours

DISTANCE = "distance"
_SEARCH_WORK = 3_000_000  # nodes and arcs visited in one network. Beyond that, distances are from a sample


def drawn_networks(
    model: Model, coefficients: Array, memory: float, count: int, rng: np.random.Generator
) -> list[tuple[Array, Array]]:
    """Return the ties of ``count`` networks, which lie ``memory`` sweeps apart in their chain."""
    proposal = proposal_for(model, coefficients)
    sweeps = int(np.ceil(memory))

    def draw(own: np.random.Generator) -> list[tuple[Array, Array]]:
        chain = Chain(model, proposal, own)
        chain.run(coefficients, 10 * sweeps)
        drawn = []
        for _ in range(-(-count // CHAINS)):
            chain.run(coefficients, sweeps)
            drawn.append(chain.ties())
        return drawn

    try:
        with progress.stage(0, 0.6):
            return [one for drawn in map_jobs(draw, rng.spawn(min(CHAINS, count))) for one in drawn][:count]
    except Exploded:
        raise failures.degenerate(model.statistics, FILLS_UP) from None


@kernel
def _distance_counts(starts: Array, neighbours: Array, sources: Array) -> Array:
    """Return how many nodes lie at each distance from the sources, in any component."""
    n = len(starts) - 1
    counts = np.zeros(n, np.int64)
    distances = np.full(n, -1, np.int32)
    queue = np.empty(n, np.int32)
    for source in sources:
        queue[0] = source
        distances[source] = 0
        reached = 1
        done = 0
        while done < reached:
            node = queue[done]
            done += 1
            for other in neighbours[starts[node] : starts[node + 1]]:
                if distances[other] < 0:
                    distances[other] = distances[node] + 1
                    counts[distances[other]] += 1
                    queue[reached] = other
                    reached += 1
        for node in queue[:reached]:
            distances[node] = -1
    return counts


def _counts(population: Population, tails: Array, heads: Array, sources: Array) -> dict[str, Array]:
    """Return a network's counts by value. Pairs that are unknown in the real one are left out of each."""
    n = population.n
    is_known = population.is_known(tails, heads)
    tails = tails[is_known].astype(np.int64)
    heads = heads[is_known].astype(np.int64)
    out = Adjacency.from_distinct(n, tails, heads, None, not population.directed)
    into = Adjacency.from_distinct(n, heads, tails, None, False) if population.directed else out
    degrees = {
        "in-degree": into.degrees()[~population.is_unnamed],
        "out-degree": out.degrees()[~population.is_silent],
    }
    if not population.directed:
        degrees = {"degree": degrees["out-degree"]}
    distances = _distance_counts(*out[:2], sources) * n / len(sources) / (1 if population.directed else 2)
    return {
        **{name: np.bincount(values) for name, values in degrees.items()},
        "shared partners": np.bincount(shared_neighbours(*out[:2], *into[:2], tails, heads)),
        DISTANCE: np.trim_zeros(distances, "b"),
    }


def beside_simulated(population: Population, drawn: list[tuple[Array, Array]], seed: int) -> pd.DataFrame:
    searches = max(_SEARCH_WORK // (population.n + 2 * len(population.tails)), 30)
    sources = np.random.default_rng(seed).permutation(population.n)[:searches]
    networks = [(population.tails, population.heads), *drawn]
    with progress.stage(0.6, 1):
        counted = list(map_chunks(lambda ties: _counts(population, *ties, sources), networks))
    tables = {}
    for name in counted[0]:
        counts = pd.DataFrame([pd.Series(one[name], dtype=float) for one in counted]).fillna(0)
        low, median, high = np.quantile(counts[1:], [0.025, 0.5, 0.975], axis=0, method="nearest")
        table = pd.DataFrame({"observed": counts.iloc[0], "low": low, "median": median, "high": high})
        last = np.flatnonzero(table.any(axis=1)).max(initial=0)
        tables[name] = table[int(name == DISTANCE) : last + 1]
    found = pd.concat(tables, names=["statistic", "value"])
    sizes = [population.is_known(*ties).sum() for ties in drawn]
    found.attrs = {
        "ties": np.quantile(sizes, [0.025, 0.975], method="nearest").tolist(),
        "networks": len(drawn),
        "sources": len(sources),
        "exact": len(sources) == population.n,
    }
    return found

"""One component, laid out from coarse to fine. Louvain's levels are the coarse graphs."""

from collections.abc import Iterator

import numpy as np

from nodelens.algorithms.communities.louvain import merge_levels
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.layout.forces import settle
from nodelens.algorithms.runtime import progress

_COARSEN_FROM = 30


def _heats(n: int) -> Array:
    """Return a step size for each iteration.

    Large graphs get fewer: their coarse levels have done the most.
    """
    if n <= 1000:
        steps = min(30 + 10 * n, 350)
    elif n < 50_000:
        steps = 126
    else:
        steps = 84
    return np.minimum(0.9, np.linspace(3, 0.05, steps))


def _unit_disc(rng: np.random.Generator, n: int) -> Array:
    angle = rng.uniform(0, 2 * np.pi, n)
    return np.sqrt(rng.random((n, 1))) * np.c_[np.cos(angle), np.sin(angle)]


def lay_out_component(
    adjacency: Adjacency, rng: np.random.Generator, frames: int, pull: float = 1.0
) -> Iterator[tuple[float, Array]]:
    """Yield (share done, positions) ``frames`` times as the finest level settles, and then at the end."""
    masses: list[Array] = [adjacency.degrees() + 1.0]
    graphs = [adjacency]
    groups = []
    if adjacency.n >= _COARSEN_FROM:
        for group, coarse in merge_levels(adjacency, 1.0, rng):
            if coarse.n < 3:
                break
            graphs.append(coarse)
            masses.append(np.bincount(group, masses[-1]))
            groups.append(group)

    # Dense communities push each other far apart and end as specks, unless gravity grows with the degree.
    gravity = pull * float(np.clip(0.004 * masses[0].mean(), 0.02, 0.15))
    # A mass M at rest under these forces covers a disc whose radius is of the order of √M.
    positions = np.sqrt(masses[0].sum()) * _unit_disc(rng, graphs[-1].n)
    work = np.array([graph.n * len(_heats(graph.n)) for graph in graphs], float)
    done = 0.0
    for level in range(len(graphs) - 1, -1, -1):
        graph = graphs[level]
        mass = masses[level]
        if level < len(groups):
            spread = 0.7 * np.sqrt(masses[level + 1])[groups[level], None]
            positions = positions[groups[level]] + spread * _unit_disc(rng, graph.n)
        velocity = np.zeros_like(positions)
        pieces = frames if level == 0 else 1
        for heats in np.array_split(_heats(graph.n), pieces):
            if level == 0 and frames > 1:
                yield done, positions
            with progress.aside():
                settle(graph, mass, gravity, positions, velocity, heats)
            done += work[level] / pieces / work.sum()
    yield 1.0, positions

"""ForceAtlas2's forces (Jacomy, Venturini, Heymann and Bastian 2014) on one connected graph.

Edges pull in proportion to their length, and nodes push each other with m_i m_j / d, where a node's mass is
its degree plus one. A node steps by its force over its stiffness, so hubs and leaves settle at the same pace.
"""

from typing import Any

import numpy as np

from nodelens.algorithms import progress
from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array, kernel
from nodelens.algorithms.layout.barnes_hut import build_tree, repel
from nodelens.algorithms.pool import map_chunks, spans

_MOMENTUM = 0.85
_PARALLEL_FROM = 8_000


@kernel
def attract(
    starts: Array,
    neighbours: Array,
    weights: Array,
    mass: Array,
    gravity: float,
    positions: Array,
    first: int,
    last: int,
    forces: Array,
) -> None:
    """Set ``forces`` for nodes first..last to the pull of edges and the centre, and its stiffness."""
    for node in range(first, last):
        x, y = positions[node, 0], positions[node, 1]
        stiffness = gravity * mass[node]
        pull_x, pull_y = -stiffness * x, -stiffness * y
        for edge in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
            other = np.uint32(neighbours[edge])
            pull_x += weights[edge] * (positions[other, 0] - x)
            pull_y += weights[edge] * (positions[other, 1] - y)
            stiffness += weights[edge]
        forces[node, 0], forces[node, 1], forces[node, 2] = pull_x, pull_y, stiffness


@kernel
def advance(positions: Array, velocity: Array, pull: Array, push: Array, heat: float) -> None:
    """Nodes gather speed while their force keeps its direction, and lose it when they swing."""
    for node in range(len(positions)):
        step = heat / (pull[node, 2] + 0.5 * push[node, 2])
        dx, dy = step * (pull[node, 0] + push[node, 0]), step * (pull[node, 1] + push[node, 1])
        kept = _MOMENTUM if dx * velocity[node, 0] + dy * velocity[node, 1] > 0 else 0.3
        velocity[node, 0] = kept * velocity[node, 0] + dx
        velocity[node, 1] = kept * velocity[node, 1] + dy
        positions[node, 0] += velocity[node, 0]
        positions[node, 1] += velocity[node, 1]


@kernel
def relax(
    starts: Array,
    neighbours: Array,
    weights: Array,
    mass: Array,
    gravity: float,
    positions: Array,
    velocity: Array,
    heats: Array,
) -> None:
    """One step for each of ``heats``, on a single thread."""
    pull, push = np.empty((len(mass), 3)), np.empty((len(mass), 3))
    start: Any = np.int64(0)  # typed, so that the kernels called are not compiled again for a literal
    for heat in heats:
        bodies, nodes, cells, extents = build_tree(positions, mass)
        repel(bodies, nodes, cells, extents, start, len(cells), push)
        attract(starts, neighbours, weights, mass, gravity, positions, start, len(mass), pull)
        advance(positions, velocity, pull, push, heat)


def _repel_on_pool(bodies: Array, nodes: Array, cells: Array, extents: Array, push: Array) -> None:
    chunks = spans(len(cells), len(cells) // 8 + 1)
    list(map_chunks(lambda span: repel(bodies, nodes, cells, extents, span[0], span[1], push), chunks))


def settle(
    adjacency: Adjacency, mass: Array, gravity: float, positions: Array, velocity: Array, heats: Array
) -> None:
    """The same as ``relax``, on the thread pool where that pays."""
    if adjacency.n < _PARALLEL_FROM:
        relax(*adjacency, mass, gravity, positions, velocity, heats)
        return
    pull, push = np.empty((adjacency.n, 3)), np.empty((adjacency.n, 3))
    for heat in heats:
        tree, _ = map_chunks(
            lambda work: work(),
            [
                lambda: build_tree(positions, mass),
                lambda: attract(*adjacency, mass, gravity, positions, 0, adjacency.n, pull),
            ],
        )
        assert tree is not None
        _repel_on_pool(*tree, push)
        advance(positions, velocity, pull, push, heat)
        progress.report()

"""ForceAtlas2's forces (Jacomy, Venturini, Heymann and Bastian 2014) on one connected graph.

Edges pull in proportion to their length, and nodes push each other with m_i m_j / d, where a node's mass is
its degree plus one. A node steps by its force over its stiffness, so hubs and leaves settle at the same pace.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, first_kernel, kernel
from nodelens.algorithms.layout.barnes_hut import build_tree, repel
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import THREADS, side_by_side, spans

_MOMENTUM = 0.85
_POOL_FROM = 1_001
_STEPS_PER_REPULSION = 3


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
        x = positions[node, 0]
        y = positions[node, 1]
        stiffness = gravity * mass[node]
        pull_x = -stiffness * x
        pull_y = -stiffness * y
        for edge in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
            other = np.uint32(neighbours[edge])
            weight = weights[edge] if len(weights) else 1.0
            pull_x += weight * (positions[other, 0] - x)
            pull_y += weight * (positions[other, 1] - y)
            stiffness += weight
        forces[node, 0], forces[node, 1], forces[node, 2] = pull_x, pull_y, stiffness


@kernel
def advance(positions: Array, velocity: Array, pull: Array, push: Array, heat: float) -> None:
    """Move each node by one step.

    Nodes gather speed while their force keeps its direction, and lose it when they swing.
    """
    for node in range(len(positions)):
        step = heat / (pull[node, 2] + 0.5 * push[node, 2])
        dx = step * (pull[node, 0] + push[node, 0])
        dy = step * (pull[node, 1] + push[node, 1])
        kept = _MOMENTUM if dx * velocity[node, 0] + dy * velocity[node, 1] > 0 else 0.3
        velocity[node, 0] = kept * velocity[node, 0] + dx
        velocity[node, 1] = kept * velocity[node, 1] + dy
        positions[node, 0] += velocity[node, 0]
        positions[node, 1] += velocity[node, 1]


@first_kernel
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
    """Take one step of the forces for each of ``heats``, on a single thread."""
    pull = np.empty((len(mass), 3))
    push = np.empty((len(mass), 3))
    start: Any = np.int64(0)  # typed, so that the kernels called are not compiled again for a literal
    for heat in heats:
        bodies, nodes, cells, extents = build_tree(positions, mass)
        repel(bodies, nodes, cells, extents, start, len(cells), push)
        attract(starts, neighbours, weights, mass, gravity, positions, start, len(mass), pull)
        advance(positions, velocity, pull, push, heat)


def settle(
    adjacency: Adjacency, mass: Array, gravity: float, positions: Array, velocity: Array, heats: Array
) -> None:
    """Take the steps that ``relax`` does.

    A large graph uses the pool, and each reckoning of the repulsion serves several steps.
    """
    if adjacency.n < _POOL_FROM:
        relax(*adjacency, mass, gravity, positions, velocity, heats)
        return
    pull = np.empty((adjacency.n, 3))
    push = np.empty((adjacency.n, 3))
    arrays = (*adjacency[:2], adjacency.weights_unless_ones(), mass, gravity, positions)
    pulls = [partial(attract, *arrays, *part, pull) for part in adjacency.row_spans(150_000)]
    for step, heat in enumerate(heats):
        if step % _STEPS_PER_REPULSION:
            side_by_side(pulls)
        else:
            works: list[Callable[[], Any]] = [partial(build_tree, positions, mass), *pulls]
            bodies, nodes, cells, extents = side_by_side(works)[0]
            parts = spans(len(cells), len(cells) // min(THREADS, adjacency.n // 1000) + 1)
            side_by_side([partial(repel, bodies, nodes, cells, extents, *part, push) for part in parts])
        advance(positions, velocity, pull, push, heat)
        progress.report()

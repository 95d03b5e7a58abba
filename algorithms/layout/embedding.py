"""Neighbour embedding: t-SNE's forces (van der Maaten and Hinton 2008), with edges as the affinities.

An edge's pull fades with its length, so a node goes with one group of its neighbours, where springs would
leave it between them all. It only improves a layout: the forces of forces.py find the large shape.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel, vector_kernel
from nodelens.algorithms.layout.barnes_hut import FIRST, LAST, SKIP, X, Y, build_tree, gather_sources
from nodelens.algorithms.runtime import progress

_START_SPREAD = 3.0  # in widths of the kernel
_WORK_A_CALL = 3_000_000  # edges and nodes × steps, between looks at whether the job was cancelled


@vector_kernel
def _crowding(
    x: np.float32, y: np.float32, xs: Array, ys: Array, masses: Array
) -> tuple[float, float, float]:
    push_x = push_y = total = np.float32(0)
    for source in range(len(masses)):
        dx = x - xs[source]
        dy = y - ys[source]
        near = np.float32(1) / (np.float32(1) + dx * dx + dy * dy)
        weight = masses[source] * near
        push_x += weight * near * dx
        push_y += weight * near * dy
        total += weight
    return float(push_x), float(push_y), float(total)


@kernel
def _pushes(positions: Array, pushes: Array) -> float:
    """Fill in each node's push, and return the sum of the kernel over all pairs, which divides the push."""
    bodies, nodes, cells, spans = build_tree(positions, np.ones(len(positions)))
    sources = np.empty((3, len(nodes)), np.float32)
    total = 0.0
    leaf: Any
    for leaf in range(len(cells)):
        if spans[leaf, SKIP] != leaf + 1:
            continue
        count = gather_sources(bodies, cells, spans, leaf, sources)
        xs = sources[0, :count]
        ys = sources[1, :count]
        masses = sources[2, :count]
        for body in range(spans[leaf, FIRST], spans[leaf, LAST]):
            pushes[nodes[body], 0], pushes[nodes[body], 1], near = _crowding(
                bodies[body, X], bodies[body, Y], xs, ys, masses
            )
            total += near - 1
    return max(total, 1e-9)


@kernel
def _descend(
    starts: Array,
    neighbours: Array,
    affinities: Array,
    exaggerations: Array,
    positions: Array,
    velocity: Array,
    gains: Array,
) -> None:
    """Take a step for each exaggeration of the pull. A hub's steps are shorter, or it would be flung out."""
    n = len(positions)
    forces = np.empty((n, 2))
    for exaggeration in exaggerations:
        push = n / _pushes(positions, forces)
        for node in range(n):
            pull_x = pull_y = held = 0.0
            for edge in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
                other = np.uint32(neighbours[edge])
                dx = positions[other, 0] - positions[node, 0]
                dy = positions[other, 1] - positions[node, 1]
                pull = affinities[edge] / (1 + dx * dx + dy * dy)
                pull_x = pull_x + pull * dx
                pull_y = pull_y + pull * dy
                held = held + affinities[edge]
            step = 1 / (max(exaggeration, 1.0) * max(held, 1.0))
            forces[node, 0] = step * (exaggeration * pull_x + push * forces[node, 0])
            forces[node, 1] = step * (exaggeration * pull_y + push * forces[node, 1])
        for node in range(n):
            for axis in range(2):
                goes_on = forces[node, axis] * velocity[node, axis] > 0
                gains[node, axis] = gains[node, axis] + 0.2 if goes_on else max(0.8 * gains[node, axis], 0.01)
                velocity[node, axis] = 0.88 * velocity[node, axis] + gains[node, axis] * forces[node, axis]
                positions[node, axis] += velocity[node, axis]


def embed(adjacency: Adjacency, start: Array, exaggerations: Array, frames: int) -> Iterator[Array]:
    """Yield the positions of one component, ``frames`` times on the way."""
    strengths = adjacency.strengths()
    affinities = (
        adjacency.weights
        * (1 / np.repeat(strengths, adjacency.degrees()) + 1 / strengths[adjacency.neighbours])
        / 2
    )
    positions = (start - start.mean(axis=0)) * _START_SPREAD / (start.std(axis=0).mean() or 1)
    velocity = np.zeros_like(positions)
    gains = np.ones_like(positions)
    at_once = max(_WORK_A_CALL // (len(affinities) + 30 * adjacency.n), 1)
    for stage in np.array_split(exaggerations, frames):
        for first in range(0, len(stage), at_once):
            _descend(
                adjacency.starts,
                adjacency.neighbours,
                affinities,
                stage[first : first + at_once],
                positions,
                velocity,
                gains,
            )
            progress.report()
        yield positions

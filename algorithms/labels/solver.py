"""Conjugate gradients for (M − W) F = B with a diagonal M, which is what labelling comes down to.

All classes go side by side, so that each pass over the edges serves them all.
"""

import numpy as np
from scipy import sparse

from nodelens.algorithms import progress
from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array, vector_kernel
from nodelens.algorithms.spectrum.multigrid import Multigrid

TOLERANCE = 1e-12
_PLAIN_STEPS = 400  # a graph that needs more is long and thin, and multigrid pays
_MULTIGRID_STEPS = 300
_TINY = 1e-290


@vector_kernel
def conjugate_steps(
    starts: Array, neighbours: Array, weights: Array, state: Array, size: Array, goal: Array, steps: int
) -> None:
    """For I − S. ``size`` is each residual's squared length. It and ``state`` change in place."""
    solution, residual, direction, image = state[0], state[1], state[2], state[3]
    n, width = solution.shape
    for _ in range(steps):
        if (size <= goal).all():
            break
        curvature, following = np.zeros(width), np.zeros(width)
        for node in range(n):
            for code in range(width):
                image[node, code] = direction[node, code]
            for edge in range(starts[node], starts[node + 1]):
                other, weight = np.uint32(neighbours[edge]), weights[edge]
                for code in range(width):
                    image[node, code] -= weight * direction[other, code]
            for code in range(width):
                curvature[code] += image[node, code] * direction[node, code]
        stride = np.where((size > goal) & (curvature > 0), size / np.maximum(curvature, _TINY), 0.0)
        for node in range(n):
            for code in range(width):
                solution[node, code] += stride[code] * direction[node, code]
                residual[node, code] -= stride[code] * image[node, code]
                following[code] += residual[node, code] ** 2
        carried = np.where(stride > 0, following / np.maximum(size, _TINY), 0.0)
        for node in range(n):
            for code in range(width):
                direction[node, code] = residual[node, code] + carried[code] * direction[node, code]
        size[:] = following


def _products(first: Array, second: Array) -> Array:
    return np.einsum("ij,ij->j", first, second)


def _finish_by_multigrid(
    adjacency: Adjacency, scale: Array, solution: Array, residual: Array, goal: Array
) -> None:
    free = np.flatnonzero(scale)
    roots = 1 / scale[free, None]
    matrix = (sparse.diags_array(roots[:, 0] ** 2) - adjacency.among(free).matrix()).tocsr()
    inverse, left = Multigrid(matrix), roots * residual[free]
    change, direction, previous = np.zeros_like(left), np.zeros_like(left), np.ones(len(goal))
    best, least = change.copy(), _products(residual, residual)
    for _ in range(_MULTIGRID_STEPS):
        progress.report()
        solved = inverse(left)
        size = _products(left, solved)
        direction = solved + direction * np.divide(
            size, previous, out=np.zeros_like(size), where=previous > 0
        )
        image, previous = matrix @ direction, size
        curvature = _products(direction, image)
        stride = np.divide(size, curvature, out=np.zeros_like(size), where=(least > goal) & (curvature > 0))
        change += stride * direction
        left -= stride * image
        errors = _products(left / roots, left / roots)
        # Rounding may set a floor above the goal, and a singular system then drifts away again.
        best[:, errors < least], least = change[:, errors < least], np.minimum(errors, least)
        if ((least <= goal) | (errors > 1e8 * least)).all():
            break
    solution[free] += roots * best


def solve(
    adjacency: Adjacency, inverse_diagonal: Array, sources: Array, tolerance: float = TOLERANCE
) -> Array:
    """F, until each column's residual has shrunk by ``tolerance``. Where 1/M is 0, a node is held at 0."""
    scale = np.sqrt(inverse_diagonal)
    weights = adjacency.weights * np.repeat(scale, adjacency.degrees()) * scale[adjacency.neighbours]
    state = np.zeros((4, *sources.shape))
    state[1] = state[2] = scale[:, None] * sources
    size = _products(state[1], state[1])
    goal, start = size * tolerance**2, np.maximum(size, _TINY)
    steps = int(np.clip(50_000_000 // ((len(weights) + adjacency.n) * len(size) + 1), 1, 100))
    for _ in range(0, _PLAIN_STEPS, steps):
        progress.report(float(np.clip(np.log(max((size / start).max(), _TINY)) / np.log(tolerance**2), 0, 1)))
        conjugate_steps(*adjacency[:2], weights, state, size, goal, steps)
        if (size <= goal).all():
            break
    else:
        _finish_by_multigrid(adjacency, scale, state[0], state[1], goal)
    return scale[:, None] * state[0]

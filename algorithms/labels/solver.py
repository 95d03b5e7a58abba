"""Conjugate gradients for (M − W) F = B with a diagonal M, which is what labelling comes down to.

Classes go side by side in lanes, so that each pass over the edges serves eight.
"""

import numpy as np
from scipy import sparse

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel, prefetch, ratio
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.lanes import LANES, lane_rows, load, repeat, store
from nodelens.algorithms.runtime.pool import map_jobs, spans
from nodelens.algorithms.spectrum.banded_solver import band_order
from nodelens.algorithms.spectrum.multigrid import rough_inverse

TOLERANCE = 1e-12
_PLAIN_STEPS = 1500  # a graph that needs more is long, and multigrid pays
_STEPS_ON_A_THIN_GRAPH = 100  # it is then solved exactly
_FAILED_RESIDUAL = 1e-3  # a share of the residual that rounding alone never leaves
_MULTIGRID_STEPS = 300
_CACHED_NODES = 200_000  # beyond so many nodes, rows are fetched ahead
_EDGES_AHEAD = 32
_TINY = 1e-290


@kernel
def conjugate_steps(
    starts: Array, neighbours: Array, weights: Array, inverse: Array, state: Array, sizes: Array, steps: int
) -> None:
    """Take up to ``steps`` steps of conjugate gradients, scaled by the ``inverse`` of M.

    No ``weights`` means 1 each. ``sizes`` has each residual's squared length, and then its goal. It and
    ``state`` change in place.
    """
    solution = state[0]
    residual = state[1]
    direction = state[2]
    image = state[3]
    size = sizes[0]
    goal = sizes[1]
    sums = np.zeros((2, LANES))
    for _ in range(steps):
        if (size <= goal).all():
            break
        curvature = following = repeat(0.0)
        for node in range(len(inverse)):
            if inverse[node]:
                first = np.uint32(starts[node])
                last = np.uint32(starts[node + 1])
                pull = repeat(0.0)
                if len(inverse) > _CACHED_NODES and last + _EDGES_AHEAD < len(neighbours):
                    for edge in range(first + _EDGES_AHEAD, last + _EDGES_AHEAD):
                        prefetch(direction, LANES * neighbours[edge])
                if len(weights):
                    for edge in range(first, last):
                        pull += repeat(weights[edge]) * load(direction, np.uint32(neighbours[edge]))
                else:
                    for edge in range(first, last):
                        pull += load(direction, np.uint32(neighbours[edge]))
                pull = load(direction, node) * repeat(1 / inverse[node]) - pull
                store(image, node, pull)
                curvature += pull * load(direction, node)
        store(sums, 0, curvature)
        for lane in range(LANES):
            sums[0, lane] = size[lane] / sums[0, lane] if size[lane] > goal[lane] and sums[0, lane] > 0 else 0
        stride = load(sums, 0)
        for node in range(len(inverse)):
            left = load(residual, node) - stride * load(image, node)
            store(residual, node, left)
            following += left * left * repeat(inverse[node])
        store(sums, 1, following)
        for lane in range(LANES):
            size[lane], sums[1, lane] = sums[1, lane], sums[1, lane] / size[lane] if sums[0, lane] else 0
        carried = load(sums, 1)
        for node in range(len(inverse)):
            store(solution, node, load(solution, node) + stride * load(direction, node))
            store(
                direction,
                node,
                repeat(inverse[node]) * load(residual, node) + carried * load(direction, node),
            )


def _products(first: Array, second: Array) -> Array:
    return np.einsum("ij,ij->j", first, second)


def _finish_by_multigrid(
    adjacency: Adjacency, inverse_diagonal: Array, solution: Array, residual: Array, goal: Array
) -> Array:
    """Improve ``solution`` in place, and return the squared length of what is left of each residual."""
    free = np.flatnonzero(inverse_diagonal)
    roots = inverse_diagonal[free, None] ** -0.5
    matrix = (sparse.diags_array(roots[:, 0] ** 2) - adjacency.among(free).matrix()).tocsr()
    inverse = rough_inverse(matrix)
    left = residual[free]
    change = np.zeros_like(left)
    direction = np.zeros_like(left)
    previous = np.ones(len(goal))
    best = change.copy()
    least = _products(left / roots, left / roots)
    for _ in range(_MULTIGRID_STEPS):
        progress.report()
        solved = inverse(left)
        size = _products(left, solved)
        direction = solved + direction * ratio(size, previous)
        image = matrix @ direction
        previous = size
        curvature = _products(direction, image)
        stride = np.where(least > goal, ratio(size, curvature), 0)
        change += stride * direction
        left -= stride * image
        errors = _products(left / roots, left / roots)
        # Rounding may set a floor above the goal, and a singular system then drifts away again.
        best[:, errors < least], least = change[:, errors < least], np.minimum(errors, least)
        if ((least <= goal) | (errors > 1e8 * least)).all():
            break
    solution[free] += best
    return least


def _solve_lanes(adjacency: Adjacency, inverse_diagonal: Array, sources: Array, tolerance: float) -> Array:
    width = sources.shape[1]
    state = lane_rows(4, adjacency.n)
    weights = adjacency.weights_unless_ones()
    state[1, :, :width] = sources
    np.multiply(inverse_diagonal[:, None], state[1], out=state[2])
    start = _products(state[1], state[2])
    size, goal = sizes = np.array([start, start * tolerance**2])
    steps = int(np.clip(50_000_000 // (len(adjacency.neighbours) + 8 * adjacency.n + 1), 1, 500))
    for done in range(0, _PLAIN_STEPS, steps):
        left = max((size / np.maximum(start, _TINY)).max(), _TINY)
        progress.report(float(np.clip(np.log(left) / np.log(tolerance**2), 0, 1)))
        conjugate_steps(*adjacency[:2], weights, inverse_diagonal, state, sizes, steps)
        if (size <= goal).all():
            return state[0, :, :width]
        if done < _STEPS_ON_A_THIN_GRAPH <= done + steps and band_order(adjacency.matrix()) is not None:
            break
    least = _finish_by_multigrid(
        adjacency, inverse_diagonal, state[0, :, :width], state[1, :, :width], goal[:width]
    )
    if not (least <= np.maximum(goal, start * _FAILED_RESIDUAL**2)[:width]).all():
        raise InputError("The labels did not converge on this graph. Try it without its weights.")
    return state[0, :, :width]


def solve(
    adjacency: Adjacency, inverse_diagonal: Array, sources: Array, tolerance: float = TOLERANCE
) -> Array:
    """Return F, solved until each column's residual has shrunk by ``tolerance``.

    Where 1/M is 0, a node is held at 0.
    """
    if sources.shape[1] <= LANES:
        return _solve_lanes(adjacency, inverse_diagonal, sources, tolerance).copy()
    solution = np.empty(sources.shape)
    blocks = [slice(*span) for span in spans(sources.shape[1], LANES)]

    def solve_block(block: slice) -> None:
        solution[:, block] = _solve_lanes(adjacency, inverse_diagonal, sources[:, block], tolerance)

    list(map_jobs(solve_block, blocks))
    return solution

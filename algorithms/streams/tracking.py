"""Solving a system that changes a little with each point: an old inverse guides conjugate gradients."""

import numpy as np

from nodelens.algorithms.core.arrays import Array, vector_kernel

_TOLERANCE = 1e-8
_MOST_STEPS = 40
_FREE_STEPS = 3
_STEPS_AN_INVERSE = 300  # about what a new one costs


@vector_kernel
def dot(first: Array, second: Array) -> float:
    total = 0.0
    for at in range(len(first)):
        total += first[at] * second[at]
    return total


@vector_kernel
def apply_system(weights: Array, counts: Array, leaks: Array, values: Array, out: Array) -> None:
    """Fill in ``out`` with the system's matrix times ``values``.

    This sums differences, since with large counts degree · value and the neighbours' sum all but cancel.
    """
    for row in range(len(values)):
        pull = 0.0
        own = values[row]
        near = weights[row]
        for other in range(len(values)):
            pull += near[other] * counts[other] * (own - values[other])
        out[row] = counts[row] * (pull + leaks[row] * own)


@vector_kernel
def unit_response(
    weights: Array, counts: Array, leaks: Array, inverse: Array, source: int, response: Array
) -> int:
    """Solve for a unit at ``source`` into ``response``, and return the number of steps."""
    n = len(counts)
    residual = np.zeros(n)
    guided = np.empty(n)
    image = np.empty(n)
    residual[source], direction, energy = 1.0, inverse[source].copy(), inverse[source, source]
    enough = _TOLERANCE**2 * energy
    for step in range(1, _MOST_STEPS):
        apply_system(weights, counts, leaks, direction, image)
        stride = energy / dot(direction, image)
        for row in range(n):
            response[row] += stride * direction[row]
            residual[row] -= stride * image[row]
        for row in range(n):
            guided[row] = dot(inverse[row], residual)
        before = energy
        energy = dot(residual, guided)
        if energy <= enough:
            return step
        for row in range(n):
            direction[row] = guided[row] + energy / before * direction[row]
    return _MOST_STEPS


def system_matrix(weights: Array, counts: Array, leaks: Array) -> Array:
    """Return the Laplacian of V W V, plus V · leaks on its diagonal. W's own diagonal is 0."""
    joined = counts[:, None] * weights * counts
    return np.diag(joined.sum(axis=1) + counts * leaks) - joined


class Tracker:
    """A response costs a few products of k², where a solve from scratch costs k³."""

    def __init__(self) -> None:
        self._inverse = np.empty((0, 0))
        self._debt = 0

    def forget(self) -> None:
        self._inverse = np.empty((0, 0))

    def _invert(self, weights: Array, counts: Array, leaks: Array) -> None:
        inverse = np.linalg.inv(system_matrix(weights, counts, leaks))
        self._inverse = (inverse + inverse.T) / 2
        self._debt = 0

    def _extend(self, weights: Array, counts: Array, leaks: Array) -> None:
        """Extend the inverse by a row and a column for a new centre.

        A new centre takes the weighted mean of its neighbours, and adds its own resistance.
        """
        pulls = weights[-1, :-1] * counts[:-1]
        old = self._inverse
        total = pulls.sum() + leaks[-1]
        edge = old @ pulls / total
        self._inverse = np.block([[old, edge[:, None]], [edge, np.array([(1 + edge @ pulls) / total])]])

    def response(self, weights: Array, counts: Array, leaks: Array, source: int) -> Array:
        if len(self._inverse) == len(counts) - 1:
            self._extend(weights, counts, leaks)
        if len(self._inverse) != len(counts) or self._debt > _STEPS_AN_INVERSE:
            self._invert(weights, counts, leaks)
        response = np.zeros(len(counts))
        steps = unit_response(weights, counts, leaks, self._inverse, source, response)
        self._debt += max(steps - _FREE_STEPS, 0)
        if steps < _MOST_STEPS:
            return response
        self._invert(weights, counts, leaks)
        return self._inverse[source].copy()

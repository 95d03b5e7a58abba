"""A rough inverse of a Laplacian, from ever coarser copies of its graph.

Without it, an eigensolver needs as many steps as the graph is long. A factorisation would do for a lattice,
but fills in to n² on a small world.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.spectrum.banded_solver import band_order, band_solver
from nodelens.algorithms.spectrum.products import times

_COARSEST = 300
_DAMPING = 2 / 3
_FILL = 3  # smoothing may make a coarse matrix this many times as costly to form


@kernel
def aggregate(starts: Array, neighbours: Array, entries: Array) -> Array:
    """Return each node's group in the next coarser graph, or −1 if it has none.

    A node whose strong neighbours are all free founds a group with them. The rest join a neighbour's.
    """
    n = len(starts) - 1
    group = np.full(n, -1)
    groups = 0
    for node in range(n):
        edges = range(starts[node], starts[node + 1])
        heaviest = 0.0
        for edge in edges:
            heaviest = min(heaviest, entries[edge])
        free = heaviest < 0 and group[node] < 0
        for edge in edges:
            free &= entries[edge] > heaviest / 2 or group[neighbours[edge]] < 0
        if free:
            group[node] = groups
            for edge in edges:
                if entries[edge] <= heaviest / 2:
                    group[neighbours[edge]] = groups
            groups += 1
    founded = group.copy()
    for node in range(n):
        heaviest = 0.0
        for edge in range(starts[node], starts[node + 1]):
            if founded[node] < 0 <= founded[neighbours[edge]] and entries[edge] < heaviest:
                group[node], heaviest = founded[neighbours[edge]], entries[edge]
    return group


class Multigrid:
    """Calling it gives about L⁺ times a block of columns, by one V-cycle of smoothed aggregation."""

    def __init__(self, matrix: sparse.csr_array, floor: float | None = None) -> None:
        diagonal = matrix.diagonal()
        if floor is None:
            floor = 1e-13 * diagonal.max(initial=0)  # what rounding leaves of a component
        self._matrix = matrix
        self._coarser = None
        if matrix.shape[0] <= _COARSEST:
            self._inverse = linalg.pinvh(matrix.toarray(), atol=floor, rtol=1e-12)
            return
        live = diagonal > floor
        self._relax = np.where(live, 2 * _DAMPING / np.where(live, abs(matrix).sum(axis=1), 1), 0)[:, None]
        group = aggregate(matrix.indptr, matrix.indices, np.where(matrix.data < -floor, matrix.data, 0))
        members = np.flatnonzero(group >= 0)
        shape = (len(group), group.max() + 1)
        self._spread = sparse.csr_array((np.ones(len(members)), (members, group[members])), shape)
        touched = matrix @ self._spread
        reach = np.diff(touched.indptr).astype(np.float64)
        if reach @ reach < _FILL * matrix.nnz:
            self._spread = (self._spread - touched.multiply(self._relax)).tocsr()
        self._gather = self._spread.T.tocsr()
        self._coarser = Multigrid((self._gather @ (matrix @ self._spread)).tocsr(), floor)

    def __call__(self, block: Array) -> Array:
        if self._coarser is None:
            return self._inverse @ block
        guess = self._relax * block
        guess += self._spread @ self._coarser(self._gather @ (block - times(self._matrix, guess)))
        guess += self._relax * (block - times(self._matrix, guess))
        return guess


def exact_inverse(matrix: sparse.csr_array) -> Callable[[Array], Array] | None:
    """Return a function that applies the inverse of a thin graph's Laplacian, or None on other graphs.

    A Laplacian has no inverse, so its diagonal is raised by a trace.
    """
    if matrix.shape[0] <= _COARSEST or (order := band_order(matrix)) is None:
        return None
    diagonal = matrix.diagonal()
    return band_solver(matrix + sparse.diags_array(np.where(diagonal > 0, 1e-13 * diagonal, 1)), order)


def rough_inverse(matrix: sparse.csr_array) -> Callable[[Array], Array]:
    return exact_inverse(matrix) or Multigrid(matrix)

"""Exact solves on long, thin graphs, such as roads, where an iteration needs a step for each node on the way.

With the nodes in breadth-first order, a factorisation fills in only a band around the diagonal, whose width
is known beforehand. So it is never begun on a graph where it would fill in to n².
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from nodelens.algorithms.core.arrays import Array, kernel

_WORK_AN_ENTRY = 1000  # a band of about 70 nodes


@kernel
def breadth_first_order(starts: Array, neighbours: Array, roots: Array) -> Array:
    """Return every node, in breadth-first order.

    Each component is searched from the first of its nodes among the ``roots``.
    """
    order = np.empty_like(roots)
    is_found = np.zeros(len(roots), np.bool_)
    found = 0
    done = 0
    for root in roots:
        if not is_found[root]:
            order[found], is_found[root], found = root, True, found + 1
        while done < found:
            for other in neighbours[starts[order[done]] : starts[order[done] + 1]]:
                if not is_found[other]:
                    order[found], is_found[other], found = other, True, found + 1
            done += 1
    return order


def band_order(matrix: sparse.csr_array) -> Array | None:
    """Return an order in which a matrix with a symmetric pattern is a narrow band, or None without any."""
    order = np.arange(matrix.shape[0], dtype=np.int32)
    for _ in range(2):  # the second search starts at a far end
        order = breadth_first_order(matrix.indptr, matrix.indices, order)[::-1].copy()
    place = np.argsort(order)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    widths = place[filled] - np.minimum.reduceat(place[matrix.indices], matrix.indptr[filled])
    work = np.square(widths.clip(0), dtype=float).sum()
    return order if work <= _WORK_AN_ENTRY * matrix.nnz else None


def band_solver(matrix: sparse.csr_array, order: Array) -> Callable[[Array], Array]:
    """Return a function that applies the inverse of an M-matrix, factorised without pivots.

    A Laplacian with a little more on its diagonal is such a matrix.
    """
    factors = linalg.splu(
        matrix[order][:, order].tocsc(), "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True}
    )
    back = np.argsort(order)
    return lambda block: factors.solve(block[order])[back]

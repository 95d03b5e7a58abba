"""A sparse matrix times a block of columns, which is most of an eigensolver's time. SciPy's uses one core."""

from functools import partial

import numpy as np
from scipy import sparse

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.runtime.lanes import LANES, lane_rows, load, repeat, store
from nodelens.algorithms.runtime.pool import side_by_side

_LEAST_ENTRIES = 100_000  # below that, SciPy is as quick


@kernel
def multiply_lanes(
    starts: Array, columns: Array, entries: Array, block: Array, first: int, last: int, product: Array
) -> None:
    for row in range(first, last):
        total = repeat(0.0)
        for entry in range(np.uint32(starts[row]), np.uint32(starts[row + 1])):
            total += repeat(entries[entry]) * load(block, np.uint32(columns[entry]))
        store(product, row, total)


def times(matrix: sparse.csr_array, block: Array) -> Array:
    """Return the product of a square matrix and a block of columns.

    Eight columns go at a time, so that they stay in the processor's cache.
    """
    if matrix.nnz < _LEAST_ENTRIES:
        return matrix @ block
    rows = Adjacency(
        matrix.indptr.astype(np.int32, copy=False), matrix.indices.astype(np.int32, copy=False), matrix.data
    )
    product = np.empty(block.shape)
    given, found = lane_rows(2, rows.n)
    parts = rows.row_spans(_LEAST_ENTRIES)

    def multiply(part: tuple[int, int], into: Array) -> None:
        multiply_lanes(*rows, given, *part, found)
        into[slice(*part)] = found[slice(*part), : into.shape[1]]

    for first in range(0, block.shape[1], LANES):
        into = product[:, first : first + LANES]
        given[:, : into.shape[1]] = block[:, first : first + LANES]
        side_by_side([partial(multiply, part, into) for part in parts])
    return product

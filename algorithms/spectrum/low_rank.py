"""The leading singular vectors of a sparse matrix, roughly and quickly (Halko, Martinsson and Tropp 2011).

scikit-learn's ``randomized_svd`` uses one core, can't be cancelled, and holds several copies of its block.
"""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from nodelens.algorithms.core.arrays import Array, vector_kernel
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import THREADS, side_by_side, spans

_ROWS_AT_ONCE = 20_000
_SPARE = 8  # further columns, which make the last wanted ones right


@vector_kernel
def _multiply(
    starts: Array, columns: Array, values: Array, block: Array, first: int, last: int, product: Array
) -> None:
    for row in range(first, last):
        total = product[row]
        total[:] = 0
        for place in range(starts[row], starts[row + 1]):
            other = block[columns[place]]
            value = values[place]
            for column in range(len(total)):
                total[column] += value * other[column]


def times(matrix: sparse.csr_array, block: Array) -> Array:
    """Return the product of a sparse matrix and a dense block, both of float32."""
    progress.report()
    product = np.empty((matrix.shape[0], block.shape[1]), np.float32)
    parts = THREADS if matrix.nnz * block.shape[1] > 1_000_000 else 1
    cuts = [
        0,
        *np.searchsorted(matrix.indptr, np.arange(1, parts) * matrix.nnz // parts).tolist(),
        len(product),
    ]
    arrays = matrix.indptr, matrix.indices, matrix.data, np.ascontiguousarray(block)
    side_by_side([partial(_multiply, *arrays, *span, product) for span in pairwise(cuts)])
    return product


def rescaled_axes(block: Array, power: float, count: int | None = None) -> tuple[Array, Array]:
    """Return U Sᵖ of the block's U S Vᵀ, for its first ``count`` axes, and S. The block is overwritten."""
    parts = spans(len(block), _ROWS_AT_ONCE)
    products = np.sum([(block[low:high].T @ block[low:high]).astype(float) for low, high in parts], axis=0)
    squares, axes = np.linalg.eigh(products)
    # An axis could point either way, and which way LAPACK takes depends on its threads.
    axes *= np.sign(axes[abs(axes).argmax(axis=0), np.arange(len(axes))])
    squares = squares[::-1][:count]
    is_real = squares > 1e-6 * squares[0]  # the rest is rounding
    sizes = np.sqrt(np.where(is_real, squares, 1))
    turn = (axes[:, ::-1][:, :count] * is_real * sizes ** (power - 1)).astype(np.float32)
    for low, high in parts:
        block[low:high, : len(sizes)] = block[low:high] @ turn
    return block[:, : len(sizes)], sizes * is_real


def left_vectors(
    matrix: sparse.csr_array, rank: int, seed: int, power: float = 0, rounds: int = 4
) -> tuple[Array, Array]:
    """Return U Sᵖ for the ``rank`` largest singular values S, and those."""
    matrix = sparse.csr_array(matrix, dtype=np.float32)
    turned = matrix.T.tocsr()
    width = min(rank + _SPARE, *matrix.shape)
    block = np.random.default_rng(seed).standard_normal((matrix.shape[0], width), np.float32)
    for done in range(rounds):
        progress.report(done / rounds)
        block = rescaled_axes(times(turned, block), 0)[0]
        block = times(matrix, block)
        if done < rounds - 1:
            block = rescaled_axes(block, 0)[0]
    return rescaled_axes(block, power, rank)

"""The lowest non-zero eigenvalues of a Laplacian, by Knyazev's block method LOBPCG (2001).

A block finds every copy of a repeated eigenvalue, which Lanczos may miss. SciPy's lobpcg takes the null space
as a dense n × components array, and its tolerance is absolute, though a long graph's eigenvalues are tiny.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from nodelens.algorithms import limits
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.spectrum.head_start import lowest_by_lanczos
from nodelens.algorithms.spectrum.laplacian import laplacian_of
from nodelens.algorithms.spectrum.multigrid import rough_inverse
from nodelens.algorithms.spectrum.products import times
from nodelens.algorithms.structure.components import component_numbers

_SPARE_COLUMNS = 4  # columns beyond those wanted, so that the last of these converges too
_MOST_STEPS = 1000
_STALLED_STEPS = 60  # steps in which the error hasn't halved
_USELESS_ERROR = 0.5  # an error at which no digit is right


class Eigenpairs(NamedTuple):
    values: Array
    vectors: Array  # a unit column for each value
    error: float  # the largest ‖Lv − λv‖ / λ: each value is within this share of a true one


def null_space(adjacency: Adjacency, normalized: bool) -> sparse.csr_array:
    """Return the Laplacian's null space: a unit column for each component, from the largest down."""
    component = component_numbers(adjacency)
    degrees = adjacency.strengths()
    squares = np.where(degrees > 0, degrees, 1) if normalized else np.ones(adjacency.n)
    entries = np.sqrt(squares / np.bincount(component, squares)[component])
    return sparse.csr_array(
        (entries, component, np.arange(adjacency.n + 1)), (adjacency.n, component.max(initial=-1) + 1)
    )


def _orthonormal(block: Array) -> Array:
    """Return orthonormal columns that span the same space as ``block``.

    Columns that depend on the others are dropped.
    """
    gram = block.T @ block
    scale = 1 / np.sqrt(np.maximum(gram.diagonal(), 1e-300))
    sizes, axes = linalg.eigh(gram * scale * scale[:, None])
    kept = sizes > 1e-10
    return block @ (scale[:, None] * axes[:, kept] / np.sqrt(sizes[kept]))


def _iterate_lobpcg(
    matrix: sparse.csr_array,
    null: sparse.csr_array,
    solve: Callable[[Array], Array],
    count: int,
    tolerance: float,
    start: Array,
) -> Eigenpairs:
    """Return the ``count`` lowest eigenpairs beside the null space.

    Each step takes the best vectors among the present ones, their solved residuals and last moves.
    """
    n = matrix.shape[0]
    width = count + _SPARE_COLUMNS
    rounding = 1e-14 * matrix.diagonal().max() / tolerance
    vectors = np.empty((n, 0))
    values = np.empty(0)
    error = np.inf
    fresh = np.random.default_rng(0).standard_normal((n, width))
    fresh[:, : start.shape[1]] = start
    halved_to = np.inf
    halved_at = 0
    for step in range(_MOST_STEPS):
        for _ in range(2):  # the second pass removes what rounding left of the first
            fresh -= null @ (null.T @ fresh)
            fresh -= vectors @ (vectors.T @ fresh)
            fresh = _orthonormal(fresh)
        image = times(matrix, fresh)
        across = vectors.T @ image
        values, mix = linalg.eigh(np.block([[np.diag(values), across], [across.T, fresh.T @ image]]))
        values = values[:width]
        moves = fresh @ mix[vectors.shape[1] :, :width]
        vectors = vectors @ mix[: vectors.shape[1], :width] + moves
        residuals = times(matrix, vectors)
        values = np.einsum("ij,ij->j", vectors, residuals)  # afresh, or the first steps' rounding stays in
        residuals -= vectors * values
        errors = np.sqrt(np.einsum("ij,ij->j", residuals, residuals)) / np.maximum(values, rounding)
        error = errors[:count].max()
        if error < halved_to / 2:
            halved_to = error
            halved_at = step
        if error <= tolerance or step - halved_at > _STALLED_STEPS:
            break
        progress.report(float(np.clip(np.log(errors[:count]).mean() / np.log(tolerance), 0, 1)) ** 2)
        moving = errors > tolerance
        fresh = np.hstack([solve(residuals.compress(moving, axis=1)), moves.compress(moving, axis=1)])
    return Eigenpairs(values[:count], vectors[:, :count], float(error))


def _why_unsettled(adjacency: Adjacency) -> str:
    said = "The lowest eigenvalues did not converge"
    if adjacency.weights.max() < 1e9 * adjacency.weights.min():
        return f"{said}, since they are too close to 0 on so long a graph."
    return (
        f"{said}, since the weights span too many powers of ten. "
        "Leave the weights out, or filter the lightest."
    )


def lowest_eigenpairs(adjacency: Adjacency, normalized: bool, count: int, tolerance: float) -> Eigenpairs:
    """Return up to ``count`` of the Laplacian's lowest non-zero eigenvalues, with their eigenvectors.

    Each vector's largest entry is positive.
    """
    adjacency, unit = adjacency.rescaled()
    null = null_space(adjacency, normalized)
    matrix = laplacian_of(adjacency, normalized)
    rank = adjacency.n - null.shape[1]
    count = min(count, rank)
    if not count:
        return Eigenpairs(np.empty(0), np.empty((adjacency.n, 0)), 0.0)
    limits.check("nodes × eigenvectors", adjacency.n * (count + _SPARE_COLUMNS), limits.EIGENVECTOR_ENTRIES)
    if rank < 5 * (count + _SPARE_COLUMNS):  # the block would span most of the space
        linked = np.flatnonzero(adjacency.degrees())
        values, part = linalg.eigh(matrix[linked][:, linked].toarray(), driver="evd")
        wanted = slice(len(linked) - rank, len(linked) - rank + count)
        found = Eigenpairs(values[wanted], np.zeros((adjacency.n, count)), 0.0)
        found.vectors[linked] = part[:, wanted]
    else:

        @cache
        def inverse() -> Callable[[Array], Array]:
            # It is made on first use, since after a head start it is seldom needed.
            plain = laplacian_of(adjacency, False) if normalized else matrix
            return rough_inverse(plain)

        root = np.sqrt(adjacency.strengths())[:, None] if normalized else 1
        if normalized:
            start = lowest_by_lanczos(adjacency, null, count, tolerance)
        else:
            start = np.empty((adjacency.n, 0))
        found = _iterate_lobpcg(
            matrix, null, lambda block: root * inverse()(root * block), count, tolerance, start
        )
    # Rounding alone leaves this much, however small the residuals look.
    error = max(found.error, 1e-16 * matrix.diagonal().max() / max(found.values[0], 1e-100))
    if error > _USELESS_ERROR:
        raise InputError(_why_unsettled(adjacency))
    largest = np.abs(found.vectors).round(9).argmax(axis=0)
    signs = np.sign(found.vectors[largest, np.arange(count)])
    scale = 1 if normalized else unit
    return Eigenpairs(found.values * scale, found.vectors * signs, float(error))

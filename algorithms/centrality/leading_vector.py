"""The leading eigenvector of a non-negative matrix, for eigenvector centrality and HITS.

Most graphs settle in a few dozen steps. On a long graph the largest eigenvalues all but tie: a thin one is
then solved exactly, and any other gets a bounded number of further steps, or a refusal.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.linalg import eigh_tridiagonal, lapack
from scipy.sparse import csgraph, linalg

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, vector_kernel
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.spectrum.banded_solver import band_order, band_solver
from nodelens.algorithms.structure.components import component_numbers

_TOLERANCE = 1e-11
_BASIS_ENTRIES = 5_000_000
_RESTARTS = 3
_POWER_STEPS = 500
_LONG_STEPS = 10_000
_ARNOLDI_RESTARTS = 100
_SOLVES = 80
_NOT_CONVERGED_MESSAGE = (
    "This measure did not converge, since the graph's largest eigenvalues are too close to tell apart. "
    "Use PageRank."
)
Multiply = Callable[[Array], Array]


def _unit_vector(vector: Array) -> Array:
    return vector / np.sqrt(np.square(vector).sum())


@vector_kernel
def extend_basis(basis: Array, step: int, image: Array, previous: float) -> tuple[float, float]:
    """Take Lanczos's step: add to the basis the image, less its parts along the last two vectors.

    Return the image's length along the last vector, and the length of what is left.
    """
    last = basis[step]
    before = basis[max(step - 1, 0)]
    following = basis[step + 1]
    along = rest = 0.0
    for node in range(len(image)):
        image[node] -= previous * before[node]
        along += image[node] * last[node]
    for node in range(len(image)):
        image[node] -= along * last[node]
        rest += image[node] ** 2
    rest = np.sqrt(rest)
    scale = 1 / max(rest, 1e-300)
    for node in range(len(image)):
        following[node] = image[node] * scale
    return along, rest


def _by_lanczos(multiply: Multiply, start: Array) -> Array | None:
    """Return the leading eigenvector by restarted Lanczos, or None if it is slow to settle.

    For the one leading pair, the basis needn't be kept orthogonal.
    """
    basis = np.empty((int(np.clip(_BASIS_ENTRIES // len(start), 20, 100)) + 1, len(start)))
    for _ in range(_RESTARTS):
        basis[0], parts = _unit_vector(start), np.zeros((2, len(basis)))
        for step in range(len(basis) - 1):
            parts[:, step] = extend_basis(basis, step, multiply(basis[step]), parts[1, step - 1])
            if step % 3 and step < len(basis) - 2 and parts[1, step] > 1e-6 * parts[0, 0]:
                continue  # on a small graph, looking costs more than a step
            values, mixes, _ = lapack.dstev(parts[0, : step + 1], parts[1, : max(step, 1)])
            if is_settled := parts[1, step] * abs(mixes[-1, -1]) <= _TOLERANCE * values[-1]:
                break
        start = np.einsum("i,ij->j", mixes[:, -1], basis[: step + 1])
        if is_settled:
            return _unit_vector(start)
    return None


def _lanczos_steps(multiply: Multiply, n: int) -> Iterator[tuple[Array, float, float]]:
    """Yield each vector of the basis with its two lengths. Only three vectors are held at a time."""
    basis = np.zeros((3, n))
    rest = 0.0
    basis[1] = n**-0.5
    while True:
        along, rest = extend_basis(basis, 1, multiply(basis[1]), rest)
        yield basis[1], along, rest
        basis[0], basis[1] = basis[1], basis[2]


def _by_long_lanczos(multiply: Multiply, n: int) -> Array:
    """Return the leading eigenvector by Lanczos without restarts.

    Restarts would lose what a long graph needs, so the basis is made twice in place of being kept.
    """
    parts = np.empty((2, _LONG_STEPS))
    for step, (_, along, rest) in enumerate(islice(_lanczos_steps(multiply, n), _LONG_STEPS)):
        parts[:, step] = along, rest
        if step % 10 == 9:
            value, mix = eigh_tridiagonal(
                parts[0, : step + 1], parts[1, :step], select="i", select_range=(step, step)
            )
            if rest * abs(mix[-1, 0]) <= _TOLERANCE * value[0]:
                shares = zip(mix[:, 0], _lanczos_steps(multiply, n), strict=False)
                return _unit_vector(sum((share * vector for share, (vector, _, _) in shares), np.zeros(n)))
    raise InputError(_NOT_CONVERGED_MESSAGE)


def _by_noda(matrix: sparse.csr_array) -> Array | None:
    """Return the leading eigenvector of a thin graph, or None if the graph isn't thin.

    The method is inverse iteration, shifted by a bound on λ that falls at each step (Noda 1971).
    """
    if (order := band_order((matrix + matrix.T).tocsr())) is None:
        return None
    identity = sparse.eye_array(len(order), format="csr")
    vector = _unit_vector(np.ones(len(order)))
    bound = matrix.sum(axis=1).max()
    for _ in range(_SOLVES):
        progress.report()
        solved = band_solver(bound * (1 + 1e-13) * identity - matrix, order)(vector)
        is_known = vector > 1e-200
        bound -= (vector[is_known] / solved[is_known]).min() - 1e-13 * bound
        before = vector
        vector = _unit_vector(solved / solved.max())
        # Rounding leaves so much where eigenvalues nearly tie. Elsewhere each step doubles the right digits.
        if np.linalg.norm(vector - before) < 1e-8:
            return vector
    raise InputError(_NOT_CONVERGED_MESSAGE)


def _leading_symmetric(adjacency: Adjacency) -> Array:
    multiply = adjacency.multiplier()
    if (vector := _by_lanczos(multiply, np.ones(adjacency.n))) is None:
        vector = _by_noda(adjacency.matrix())
        if vector is None:
            vector = _by_long_lanczos(multiply, adjacency.n)
    elif np.abs(vector).min() > 1e-9:  # then all components lead, in the proportions of the equal start
        return np.abs(vector)
    # Components that tie for the eigenvalue can mix in any proportion. Take the one that power iteration
    # from equal scores reaches, and clear the rounding noise from all other components.
    component = component_numbers(adjacency)
    vector = np.abs(vector)
    if not component.any():
        return vector
    squares = np.bincount(component, vector**2)
    products = np.bincount(component, vector * multiply(vector))
    leading = (squares > 1e-16) & (products >= products.sum() * squares * (1 - 1e-9))
    return vector * (leading * np.bincount(component, vector) / np.maximum(squares, 1e-16))[component]


def _leading_directed(incoming: Adjacency) -> Array:
    matrix = incoming.matrix() / incoming.weights.mean()
    if csgraph.connected_components(matrix, connection="strong")[0] == incoming.n:
        raise InputError(
            "Eigenvector centrality needs a cycle, and this directed graph has none. Use PageRank, or open "
            "the graph as undirected."
        )
    multiply = Adjacency.from_matrix(matrix).multiplier()
    vector = np.ones(incoming.n)
    for _ in range(_POWER_STEPS):
        following = _unit_vector(
            vector + multiply(vector)
        )  # the added identity stops periodic graphs from swinging
        if np.abs(following - vector).sum() < _TOLERANCE:
            return following
        vector = following
    if (exact := _by_noda(matrix)) is not None:
        return exact
    operator = linalg.LinearOperator(matrix.shape, multiply, dtype=np.float64)
    try:
        found = linalg.eigs(operator, 1, which="LR", v0=vector, tol=_TOLERANCE, maxiter=_ARNOLDI_RESTARTS)
    except linalg.ArpackNoConvergence as error:
        raise InputError(_NOT_CONVERGED_MESSAGE) from error
    return np.abs(found[1][:, 0])


def leading_vector(incoming: Adjacency, directed: bool) -> Array:
    solve = _leading_directed if directed else _leading_symmetric
    return solve(incoming.rescaled()[0])

"""The low end of a Laplacian's spectrum."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.spectrum.solver import lowest_eigenpairs, null_space

TOLERANCE = 1e-8


@dataclass(frozen=True)
class Spectrum:
    """Eigenvalues are numbered from 1 in rising order, so with c components the first c are 0."""

    zeros: int
    values: pd.Series  # by number: the first zeros, and then the lowest of the others
    vectors: pd.DataFrame  # a unit column for each of those numbers
    error: float  # each value is within this share of a true eigenvalue


def checked(count: int, tolerance: float) -> tuple[int, float]:
    return whole_number("count", count, 1, limits.EIGENVALUES), real_number(
        "tolerance", tolerance, 1e-12, 0.1
    )


def affordable_tolerance(graph: Graph) -> float:
    """Return a tolerance that is tight where that is quick.

    Otherwise it is enough for three digits and a picture.
    """
    size = graph.n + graph.m
    if size < 30_000:
        return TOLERANCE
    if size < 300_000:
        return 1e-4
    return 2e-3


def laplacian_spectrum(
    graph: Graph,
    count: int = 10,
    normalized: bool = False,
    weighted: bool = True,
    tolerance: float = TOLERANCE,
) -> Spectrum:
    """Return the ``count`` lowest non-zero eigenvalues of ``laplacian``, after at most as many zeros.

    A zero's eigenvector lives on one component. The others are solved until ‖Lv − λv‖ ≤ tolerance · λ.

    Parameters
    ----------
    graph : Graph
        The network.
    count : int, default 10
        How many.
    normalized : bool, default False
        Whether they are those of L_sym.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    tolerance : float, optional
        The error at which the solver stops, as a share of the eigenvalue.

    Returns
    -------
    Spectrum
        The eigenvalues with their eigenvectors.

    Examples
    --------
    >>> laplacian_spectrum(Graph("abc", [0, 1], [1, 2])).values.round(6).to_dict()
    {1: 0.0, 2: 1.0, 3: 3.0}
    """
    count, tolerance = checked(count, tolerance)
    adjacency = graph.strength_adjacency(weighted, "The Laplacian")
    found = lowest_eigenpairs(adjacency, normalized, count, tolerance)
    null = null_space(adjacency, normalized)
    zeros = null.shape[1]
    listed = min(null.shape[1], count)
    numbers = pd.Index(np.r_[np.arange(listed), zeros + np.arange(len(found.values))] + 1, name="number")
    return Spectrum(
        zeros=zeros,
        values=pd.Series(np.r_[np.zeros(listed), found.values], numbers, name="eigenvalue"),
        vectors=pd.DataFrame(np.hstack([null[:, :listed].toarray(), found.vectors]), graph.ids, numbers),
        error=found.error,
    )

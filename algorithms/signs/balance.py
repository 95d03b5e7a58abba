"""Whether the friend of a friend is a friend, and the enemy of an enemy too."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.ties import Ties

_PATTERNS = ("+ + +", "+ + −", "+ − −", "− − −")


@kernel
def _count_patterns(dealt: Array, ab: Array, ac: Array, bc: Array) -> Array:
    """Return the number of these triangles with 0 to 3 negative ties, for each column of ``dealt``."""
    counts = np.zeros((4, dealt.shape[1]), np.int32)
    for triangle in range(len(ab)):
        first = dealt[ab[triangle]]
        second = dealt[ac[triangle]]
        third = dealt[bc[triangle]]
        for negatives in range(4):
            row = counts[negatives]
            for deal in range(len(row)):
                row[deal] += np.uint8(first[deal] + second[deal] + third[deal]) == np.uint8(negatives)
    return counts


@dataclass(frozen=True, repr=False)
class Balance(Shown):
    share: float  # of the triangles, whose signs multiply to +
    chance: Comparison  # that, beside the same under shuffled signs
    triangles: pd.DataFrame  # by their signs: how many are ``observed``, and the mean of ``shuffled``

    def _headline(self) -> str:
        return f"{self.share:.1%} of the triangles, and {self.chance.expected:.1%} under shuffled signs"

    def _table(self) -> pd.DataFrame:
        return self.triangles


def balance(graph: Graph, shuffles: int = 50, seed: int = 0) -> Balance:
    """Return the share of balanced triangles, beside chance (Cartwright and Harary 1956).

    A pair has the sign of its two arcs' sum.

    Parameters
    ----------
    graph : Graph
        The network.
    shuffles : int, default 50
        How many shuffles to set it beside.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Balance
        The share of balanced triangles, beside chance.

    References
    ----------
    Cartwright and Harary (1956). Structural balance: a generalization of Heider's theory.

    Examples
    --------
    >>> balance(Graph("abc", [0, 1, 2], [1, 2, 0], pd.DataFrame({"weight": [1, -1, -1]}))).share
    1.0
    """
    ties = Ties.of(graph, graph.weights)
    rng = np.random.default_rng(whole_number("seed", seed))
    has_sign = ties.forth + ties.back != 0
    ties = Ties(graph.n, *(array[has_sign] for array in ties[1:]))
    negative = (ties.forth + ties.back < 0).astype(np.uint8)
    shuffles = whole_number("shuffles", shuffles, 2, 10_000)
    dealt = np.column_stack([negative, *(rng.permutation(negative) for _ in range(shuffles))])
    counts = np.zeros((1 + shuffles, 4), np.int64)
    for ab, ac, bc in ties.triangles():
        counts += _count_patterns(dealt, ab, ac, bc).T
    if not counts.any():
        raise InputError("Balance is a matter of triangles, and this graph has none.")
    shares = counts[:, ::2].sum(axis=1) / counts[0].sum()
    spread = max(shares[1:].std(ddof=1), 0.5 / counts[0].sum())  # one triangle more is no finding
    chance = Comparison.with_ensemble(shares[0], shares[1:].mean(), spread, shuffles)
    table = pd.DataFrame(
        {"observed": counts[0], "shuffled": counts[1:].mean(axis=0)}, pd.Index(_PATTERNS, name="signs")
    )
    return Balance(float(shares[0]), chance, table)

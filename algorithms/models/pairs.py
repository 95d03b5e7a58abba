"""Choosing pairs of nodes at random, in time proportional to the number chosen."""

import numpy as np

from nodelens.algorithms.core.arrays import Array


def choose_each(rng: np.random.Generator, count: int, p: float) -> Array:
    """Return the numbers in 0..count-1 that win a draw with probability p.

    Gaps between winners are geometric.
    """
    found = [np.empty(0, np.int64)]
    last = -1
    while p > 0 and last < count - 1:
        gaps = rng.geometric(p, int((count - last) * p * 1.01) + 16)
        found.append(last + np.cumsum(np.minimum(gaps, count + 1)))
        last = int(found[-1][-1])
    chosen = np.concatenate(found)
    return chosen[chosen < count]


def nth_pair(numbers: Array) -> tuple[Array, Array]:
    """Return the pairs at these places in the sequence (0, 1), (0, 2), (1, 2), (0, 3), ..."""
    larger = ((1 + np.sqrt(1 + 8 * numbers)) / 2).astype(np.int64)
    return numbers - larger * (larger - 1) // 2, larger

"""The discrete power law that fits a tail best, by maximum likelihood and the Kolmogorov–Smirnov distance."""

import numpy as np

from nodelens.algorithms.core.arrays import Array, kernel

_STEEPEST = 50.0
_GOLDEN = (np.sqrt(5) - 1) / 2
_EULER_MACLAURIN = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600)


@kernel
def tail_mass(alpha: float, k: float) -> float:
    """Return Σ (j / k)^−α over j ≥ k. Hurwitz's zeta is this over k^α, and would underflow."""
    total = 0.0
    start = k
    while start < 12 + alpha:
        total += (start / k) ** -alpha
        start += 1
    rest = start / (alpha - 1) + 0.5
    term = alpha / start
    for order, factor in enumerate(_EULER_MACLAURIN):
        rest += factor * term
        term *= (alpha + 2 * order + 1) * (alpha + 2 * order + 2) / start**2
    return total + rest * (start / k) ** -alpha


@kernel
def share_from(alpha: float, k_min: float, k: float) -> float:
    """Return P(K ≥ k) under the power law."""
    return tail_mass(alpha, k) / tail_mass(alpha, k_min) * (k / k_min) ** -alpha


@kernel
def likeliest_alpha(k_min: float, mean_log: float) -> float:
    """Return the likeliest α, found by golden section, given the mean of ln(k / k_min).

    The likelihood is concave in α.
    """
    low = 1.0001
    high = _STEEPEST
    left = high - _GOLDEN * (high - low)
    right = low + _GOLDEN * (high - low)
    at_left = left * mean_log + np.log(tail_mass(left, k_min))
    at_right = right * mean_log + np.log(tail_mass(right, k_min))
    while high - low > 1e-6:
        if at_left < at_right:
            high = right
            right = left
            at_right = at_left
            left = high - _GOLDEN * (high - low)
            at_left = left * mean_log + np.log(tail_mass(left, k_min))
        else:
            low = left
            left = right
            at_left = at_right
            right = low + _GOLDEN * (high - low)
            at_right = right * mean_log + np.log(tail_mass(right, k_min))
    return (low + high) / 2


@kernel
def best_tail(values: Array, counts: Array, k_mins: Array) -> tuple[float, float, float]:
    """Return the k_min, α and distance of the closest fit to a histogram, whose ``values`` ascend."""
    beyond = np.cumsum(counts[::-1])[::-1]
    logs_beyond = np.cumsum((counts * np.log(values))[::-1])[::-1]
    best = (0.0, 0.0, np.inf)
    for k_min in k_mins:
        first = np.searchsorted(values, k_min)
        alpha = likeliest_alpha(k_min, logs_beyond[first] / beyond[first] - np.log(k_min))
        whole = tail_mass(alpha, k_min)
        distance = 0.0
        for place in range(first, len(values)):
            here = (values[place] / k_min) ** -alpha / whole
            gap = here * tail_mass(alpha, values[place]) - beyond[place] / beyond[first]
            distance = max(distance, abs(gap), abs(gap - here + counts[place] / beyond[first]))
            if distance >= best[2]:
                break
        if distance < best[2]:
            best = (k_min, alpha, distance)
    return best

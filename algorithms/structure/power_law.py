"""Whether degrees follow a power law (Clauset, Shalizi and Newman 2009)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from scipy import special

from nodelens.algorithms.centrality.degree import degree
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime.pool import map_chunks, spans
from nodelens.algorithms.structure.tail_fit import best_tail, share_from, tail_mass

SIGNIFICANT = 0.1
LEAST_TAIL = 50  # nodes: with fewer, hardly any distribution would be rejected
LEAST_SPAN = 5  # the largest degree over k_min: on a shorter stretch, any falling curve looks straight
_DRAWN_EXACTLY = 1_000


class Rival(NamedTuple):
    ratio: float  # the log-likelihood of the power law less the rival's, so above 0 favours the power law
    p_value: float  # the chance of a ratio this far from 0 if both fit equally well (Vuong)

    @property
    def outcome(self) -> str:
        if self.p_value >= SIGNIFICANT:
            return "undecided"
        return "worse" if self.ratio > 0 else "better"


@dataclass(frozen=True, repr=False)
class PowerLawFit(Shown):
    alpha: float
    k_min: int
    p_value: float  # the share of true power laws that fit no better than these degrees
    distance: float  # Kolmogorov–Smirnov
    tail: int  # nodes of degree k_min or more
    rivals: dict[str, Rival]  # "log-normal" and "exponential"
    curves: pd.DataFrame  # by degree, the share of all nodes with at least so much: observed and by each fit

    @property
    def alpha_error(self) -> float:
        """The standard error at this k_min."""
        return (self.alpha - 1) / self.tail**0.5

    @property
    def objection(self) -> tuple[str, str] | None:
        """The verdict and the reason, if anything speaks against a power law."""
        better = [name for name, rival in self.rivals.items() if rival.outcome == "better"]
        span = self.curves.index[-1] / self.k_min
        if self.p_value < SIGNIFICANT:
            return "not a power law", "Degrees drawn from a true power law nearly always fit it better."
        if better:
            return "not a power law", f"The {better[0]} fits the same tail better."
        if span < LEAST_SPAN:
            return (
                "not a power law",
                f"There is no long tail: the largest degree is only {span:.1f} times k_min.",
            )
        if self.tail < LEAST_TAIL:
            return "too little to tell", f"The tail has {self.tail} nodes, and a verdict needs {LEAST_TAIL}."
        if self.rivals["exponential"].outcome != "worse":
            return "too little to tell", "An exponential, which has no heavy tail, fits about as well."
        return None

    @property
    def plausible(self) -> bool:
        return self.objection is None

    @property
    def verdict(self) -> str:
        return self.objection[0] if self.objection else "plausibly a power law"

    def _headline(self) -> str:
        return (
            f"α = {self.alpha:.2f} ± {self.alpha_error:.2f} "
            f"from degree {self.k_min:,}, p = {self.p_value:.2f}"
        )


def _fit(values: Array, counts: Array, k_min: int | None) -> tuple[float, float, float]:
    """Return the k_min, α and distance of the closest fit.

    A tail needs three different degrees, since α alone can match any two.
    """
    k_mins = values[: max(len(values) - 2, 1)] if k_min is None else np.array([1.0 * k_min])
    return best_tail(values, counts, k_mins)


def _bootstrap(values: Array, counts: Array, given: int | None, resamples: int, seed: int) -> float:
    """Return the fit's p-value: the share of draws from it that fit no better than the degrees.

    Degrees below k_min are drawn as observed and the rest from the fit, and each draw is fitted afresh.
    """
    k_min, alpha, distance = _fit(values, counts, given)
    body = values < k_min
    total = counts.sum()
    near = k_min + np.arange(_DRAWN_EXACTLY)
    far_start = k_min + _DRAWN_EXACTLY
    tail = np.r_[(near / k_min) ** -alpha / tail_mass(alpha, k_min), share_from(alpha, k_min, far_start)]
    chances = np.r_[counts[body], counts[~body].sum() * tail / tail.sum()] / total

    def fits_worse(number: int) -> bool:
        rng = np.random.default_rng([seed, number])
        drawn = rng.multinomial(total, chances)
        far = (far_start - 0.5) * np.exp(np.minimum(rng.exponential(1 / (alpha - 1), drawn[-1]), 40))
        far, repeats = np.unique(np.rint(far), return_counts=True)
        degrees = np.r_[values[body], near, far]
        found = np.r_[drawn[:-1], repeats]
        degrees = degrees[found > 0]
        found = found[found > 0]
        return degrees[-1] < (given or 0) or _fit(degrees, found, given)[2] >= distance

    return sum(map_chunks(lambda span: sum(map(fits_worse, range(*span))), spans(resamples, 20))) / resamples


def _log_normal(values: Array, counts: Array, k_min: float) -> tuple[Array, Array]:
    """Return ln P(K = k) and ln P(K ≥ k) under the likeliest log-normal, rounded to whole degrees."""

    def logs(shape: Array) -> tuple[Array, Array]:
        bounds = (values - 0.5, values + 0.5, k_min - 0.5)
        low, high, start = (special.log_ndtr((shape[0] - np.log(k)) / np.exp(shape[1])) for k in bounds)
        return low - start + np.log(np.maximum(-np.expm1(high - low), 1e-300)), low - start

    guess = [np.average(np.log(values), weights=counts), 0.0]
    found = scipy.optimize.minimize(
        lambda shape: -counts @ logs(shape)[0], guess, method="Nelder-Mead", bounds=[(-1000, 50), (-5, 5)]
    )
    return logs(found.x)


def _exponential(values: Array, counts: Array, k_min: float) -> tuple[Array, Array]:
    excess = np.average(values - k_min, weights=counts)
    at_least = (values - k_min) * np.log(excess / (1 + excess))
    return at_least - np.log1p(excess), at_least


def _rival(differences: Array, counts: Array) -> Rival:
    ratio = counts @ differences
    spread = np.sqrt(2 * counts @ (differences - ratio / counts.sum()) ** 2)
    p_value = float(special.erfc(abs(ratio) / spread)) if spread else 1.0
    return Rival(float(ratio), p_value)


def fit_power_law(
    graph: Graph, mode: str = "total", k_min: int | None = None, resamples: int = 1000, seed: int = 0
) -> PowerLawFit:
    """Fit P(k) ∝ k^−α to the degrees from k_min up, by discrete maximum likelihood, and judge the fit.

    Unless given, k_min is the degree that brings the fit closest to the data. The result is ``plausible`` if
    its p-value is at least 0.1, it beats an exponential, it does not lose to a log-normal, and the tail holds
    50 nodes and spans a factor of 5. ``mode`` is as for ``degree``.

    Parameters
    ----------
    graph : Graph
        The network.
    mode : str, default "total"
        In a directed graph, the arcs that count: "in", "out" or "total".
    k_min : int, optional
        The lowest degree to fit.
    resamples : int, default 1000
        How many true power laws give the p-value.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    PowerLawFit
        The exponent, its p-value, and how two rivals fit.

    References
    ----------
    Clauset, Shalizi and Newman (2009). Power-law distributions in empirical data.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.fit_power_law(alg.barabasi_albert(500, 2), k_min=4, resamples=5).k_min
    4
    """
    resamples = whole_number("resamples", resamples, 1, 1_000_000)
    seed = whole_number("seed", seed)
    given = None if k_min is None else whole_number("k_min", k_min, 1)
    degrees = degree(graph, mode=mode).to_numpy()
    values, counts = np.unique(degrees[degrees > 0].astype(np.float64), return_counts=True)
    if np.count_nonzero(values >= (given or 1)) < 3:
        where = f"from {given:,} up" if given else "above 0"
        raise InputError(f"There is no tail to fit: that takes at least three different degrees {where}.")
    start, alpha, distance = _fit(values, counts, given)
    tail = values[values >= start]
    sizes = counts[values >= start]
    own = -alpha * np.log(tail / start) - np.log(tail_mass(alpha, start))
    rivals = {"log-normal": _log_normal(tail, sizes, start), "exponential": _exponential(tail, sizes, start)}
    fitted = {"power law": [share_from(alpha, start, k) for k in tail]}
    curves = (
        pd.DataFrame(fitted | {name: np.exp(logs[1]) for name, logs in rivals.items()}, tail) * sizes.sum()
    )
    curves = curves.reindex(values).assign(observed=np.cumsum(counts[::-1])[::-1]) / graph.n
    return PowerLawFit(
        alpha=alpha,
        k_min=int(start),
        p_value=_bootstrap(values, counts, given, resamples, seed),
        distance=distance,
        tail=int(sizes.sum()),
        rivals={name: _rival(own - logs[0], sizes) for name, logs in rivals.items()},
        curves=curves.set_axis(pd.Index(values.astype(np.int64), name="degree")),
    )

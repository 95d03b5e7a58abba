"""The three errors of the online learner, measured beside their bounds (Valko and others 2010)."""

import numpy as np
import pandas as pd
from scipy import linalg

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, real_number
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.streams.affinity import Affinity
from nodelens.algorithms.streams.online import OnlineHarmonic

WORST = 4.0  # no squared difference of two scores in [−1, 1] is larger, so a bound above it says nothing
DELTA = 0.05


def _laplacian(weights: Array) -> Array:
    return np.diag(weights.sum(axis=1)) - weights


def _signed(learner: OnlineHarmonic) -> float:
    return float(learner.scores @ np.array(learner.classes, float)) if learner.classes else 0.0


def _generalisation_bound(on_labels: float, labels: int, top: float, gamma_g: float, c_u: float) -> float:
    lopsided = np.sqrt(2 * labels) * (1 - c_u) / c_u * (top + gamma_g) / (gamma_g**2 + 1)
    beta = 2 * (np.sqrt(2) / (gamma_g + 1) + lopsided)
    return float(on_labels + beta + np.sqrt(2 * np.log(2 / DELTA) / labels) * (labels * beta + 4))


class StreamErrors:
    """For ``signs`` of ±1, of which the ``labelled`` ones are shown. All solutions share one set of weights.

    Parameters
    ----------
    points : array
        A row a point, in the order in which they come.
    signs : array
        Each one's class, as 1 or −1.
    labelled : array
        Which of them show their class.
    c_u : float, default 0.1
        How firmly the others hold 0.
    m : float, default 1.2
        The factor by which the centres' radius grows.

    Examples
    --------
    >>> points = np.linspace(0, 1, 30)[:, None]
    >>> table = StreamErrors(points, np.sign(points[:, 0] - 0.5), np.arange(30) % 10 == 0).at(10, gamma_g=1)
    >>> bool((table["measured"] <= table["bound"]).all())
    True
    """

    def __init__(
        self, points: Array, signs: Array, labelled: Array, c_u: float = 0.1, m: float = 1.2
    ) -> None:
        limits.check("points whose errors are measured", len(points), limits.MEASURED_STREAM)
        if not labelled.any():
            raise InputError("No point has a label.")
        self.points = points
        self.signs = signs
        self.labelled = labelled
        self.c_u = real_number("c_u", c_u, 1e-6, 1)
        self.m = m
        self.affinity = Affinity.suiting(points[:: max(len(points) // 60, 1)])
        self._weights = self.affinity.among(points)
        self._exact: dict[float, tuple[Array, Array]] = {}

    def _solve(self, seen: int, gamma_g: float) -> Array:
        progress.report()
        known = self.labelled[:seen]
        system = _laplacian(self._weights[:seen, :seen]) + np.diag(gamma_g + np.where(known, 1, self.c_u))
        return linalg.cho_solve(linalg.cho_factor(system), self.signs[:seen] * known)

    def exact(self, gamma_g: float) -> tuple[Array, Array]:
        """Return each point's score from all the data, and from the data up to itself."""
        if gamma_g not in self._exact:
            so_far = [self._solve(seen + 1, gamma_g)[-1] for seen in range(len(self.points))]
            self._exact[gamma_g] = self._solve(len(self.points), gamma_g), np.array(so_far)
        return self._exact[gamma_g]

    def quantised(self, max_centres: int, gamma_g: float) -> tuple[Array, Array]:
        """Return each point's score from the centres, and ‖Q^q − Q°‖²_F when it arrived."""
        learner = OnlineHarmonic(max_centres, self.m, gamma_g, *self.affinity, c_l=1, c_u=self.c_u)
        n = len(self.points)
        alike = self._weights + np.eye(len(self.points))
        scores = np.zeros(n)
        gaps = np.zeros(n)
        homes = np.arange(n)
        moved = np.zeros((n, n))
        for at, point in enumerate(self.points):
            progress.report()
            label = self.signs[at] if self.labelled[at] else None
            learner.observe(point, label)
            homes[at], seen = learner.centres.arrivals[learner.home], slice(at + 1)
            if merged := learner.centres.merged:
                homes[seen] = [merged.get(home, home) for home in homes[seen].tolist()]
                moved[seen, seen] = alike[np.ix_(homes[seen], homes[seen])] - alike[seen, seen]
            moved[at, seen] = moved[seen, at] = alike[homes[at], homes[seen]] - alike[at, seen]
            change = moved[seen, seen]
            scores[at], gaps[at] = (
                _signed(learner),
                np.einsum("ij,ij", change, change) + (change.sum(axis=1) ** 2).sum(),
            )
        return scores, gaps

    def at(self, max_centres: int, gamma_g: float) -> pd.DataFrame:
        """Return a row for each error, with its ``measured`` mean square and its ``bound``.

        The bound of the total is 9/2 of the sum of the other three as measured.
        """
        quantised, gaps = self.quantised(max_centres, gamma_g)
        best, so_far = self.exact(gamma_g)
        labels = int(self.labelled.sum())
        misses = (best - self.signs) ** 2
        top = linalg.eigvalsh(_laplacian(self._weights))[-1]
        rows = {
            "generalisation": (
                misses.mean(),
                _generalisation_bound(misses[self.labelled].mean(), labels, top, gamma_g, self.c_u),
            ),
            "online": (((so_far - best) ** 2).mean(), 4 * labels / (gamma_g + 1) ** 2),
            "quantisation": (
                ((quantised - so_far) ** 2).mean(),
                labels * gaps.mean() / (self.c_u * gamma_g**2) ** 2,
            ),
        }
        rows["total"] = ((quantised - self.signs) ** 2).mean(), 4.5 * sum(one for one, _ in rows.values())
        return pd.DataFrame.from_dict(rows, orient="index", columns=["measured", "bound"])

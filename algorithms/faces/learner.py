"""The online harmonic learner, with its settings taken from the people who have been named.

Two names are never one person. So their distance says how far apart strangers are, and what one of them gets
from the others' labels says how strong a name can be by chance.
"""

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.streams.affinity import Affinity
from nodelens.algorithms.streams.online import OnlineHarmonic

# With fewer names there is nothing to measure. These widths suit a video, where each frame is like the last.
FEWEST_NAMES = 5
SIGMA = 0.12
EPSILON = 0.48
_UNKNOWN_BELOW = 0.001
_SHARPNESS = 30  # over the usual distance between two people, a weight falls by e to this power
_NEIGHBOURS = 10
_RIDGE = 0.5
_STRANGERS_REFUSED = 0.6


def _squared_distances(products: Array) -> Array:
    """Return the points' squared distances, from their inner products.

    The distance from a point to itself is infinite.
    """
    squares = np.maximum(products.diagonal() + products.diagonal()[:, None] - 2 * products, 0)
    np.fill_diagonal(squares, np.inf)
    return squares


def _between_people(points: Array) -> Array:
    """Return squared distances, in which the ways that one person's pictures differ count for less.

    Two faces that are each among the other's two nearest are nearly always one person, so their difference
    shows a change of pose or mood. This whitens by the covariance of those differences, in Woodbury's form.
    """
    products = points @ points.T
    is_near = np.zeros(products.shape, bool)
    np.put_along_axis(is_near, np.argpartition(_squared_distances(products), 1, axis=1)[:, :2], True, axis=1)
    first, second = np.nonzero(np.triu(is_near & is_near.T))
    along = products[first] - products[second]
    among = along[:, first] - along[:, second]
    ridge = max(_RIDGE * np.trace(among) / max(len(among), 1), 1e-9)
    return _squared_distances(products - along.T @ np.linalg.solve(among + ridge * np.eye(len(among)), along))


class FaceLearner(OnlineHarmonic):
    def __init__(self, max_centres: int = 200) -> None:
        super().__init__(max_centres, sigma=SIGMA, epsilon=EPSILON, unknown_below=_UNKNOWN_BELOW)

    def rename(self, old: str, new: str) -> None:
        """Give a person another name. If that is in use, the two are one person from now on."""
        code = self.classes.index(old)
        if new == old or new not in self.classes:
            self.classes[code] = new
            return
        codes = self.centres.classes
        codes[codes == code] = self.classes.index(new)
        codes[codes > code] -= 1
        del self.classes[code]
        self.unknown_below = _UNKNOWN_BELOW  # too few names may be left to measure it
        self._fitted_to = 0  # so that the weights are chosen afresh
        self._follow_centres()

    def _follow_centres(self) -> None:
        super()._follow_centres()
        if len(self.classes) >= FEWEST_NAMES:
            self._weigh_by_the_data()
            self._tracker.forget()
            self.unknown_below = float(np.quantile(self._strengths_by_chance(), _STRANGERS_REFUSED))

    def _weigh_by_the_data(self) -> None:
        """Set the weights between the centres from how far apart the named people are.

        An average face is near everyone, and would pass names between people. So each distance is set against
        those of both ends to their nearest neighbours (Conneau and others 2018).
        """
        squares = _between_people(self.centres.points)
        codes = self.centres.classes
        named = np.flatnonzero(codes >= 0)
        is_other = codes[named] != codes[named, None]
        apart = max(np.median(np.where(is_other, squares[np.ix_(named, named)], np.inf).min(axis=1)), 1e-6)
        nearest = np.sort(squares, axis=1)[:, : min(_NEIGHBOURS, len(squares) - 1)].mean(axis=1)
        excess = squares - (nearest + nearest[:, None]) / 2
        excess -= np.median(excess.min(axis=1))  # so that a usual nearest neighbour has the weight 1
        self.affinity = Affinity(float(np.sqrt(apart / _SHARPNESS / 2)), np.inf)
        self._weights = np.exp(np.minimum(-_SHARPNESS * excess / apart, 3))

    def _strengths_by_chance(self) -> Array:
        """Return, for each labelled face, the strongest name that it would get if it were a stranger."""
        named = np.flatnonzero(self.centres.classes >= 0)
        strengths = self._strengths_of(self.solution()[named])
        strengths[np.arange(len(named)), self.centres.classes[named]] = 0
        return strengths.max(axis=1)

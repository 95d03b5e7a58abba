"""A problem on which unlabelled points provably help (Niyogi 2013).

A closed curve runs along a top rail and back along a bottom one. Between them stand d fingers, each of which
hangs from one rail. The fingers fill the same places whichever way they hang, so only the curve tells.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.threads import one_thread

LEARNERS = {"knows": "knows the curve", "estimates": "estimates it", "labels": "has only labels"}
_HEIGHT = 7  # between the rails, where a finger is 1 wide


def _rail(hanging: Array, d: int, level: int, tips: int) -> list[tuple[float, float]]:
    """Return the corners of one rail, from the middle of the left end to the middle of the right one."""
    loop = ((0, level), (0, tips), (1, tips), (1, level))
    fingers = [(2 * finger + 1 + aside, height) for finger in hanging for aside, height in loop]
    return [(0, _HEIGHT / 2), (0, level), *fingers, (2 * d + 1, level), (2 * d + 1, _HEIGHT / 2)]


@dataclass(frozen=True)
class ThreadedCurve:
    corners: Array  # of the curve, whose first half is the class +1
    along: Array  # where each point lies on it, from 0 to 1
    points: Array
    parts: Array  # the finger or rail of each point
    tree: object  # their minimum spanning tree, which is all that the estimating learner knows of the curve

    @property
    def classes(self) -> Array:
        return np.where(self.along < 0.5, 1, -1)

    def guesses(self, labelled: Array) -> dict[str, Array]:
        """Return each learner's class for each point, from the labels of the ``labelled`` points.

        0 is a toss of a coin.
        """
        classes = self.classes[labelled]
        # Turned by half where they are −1, all labels lie in the arc of +1. The guess is centred on them.
        folded = np.sort((self.along[labelled] + 0.5 * (classes < 0)) % 1)
        gaps = np.diff(folded, append=folded[0] + 1)
        middle = folded[gaps.argmax()] + gaps.max() / 2 + 0.5
        nearest = csgraph.dijkstra(self.tree, False, labelled, True, min_only=True)[2]
        told = np.zeros(self.parts.max() + 1, int)
        told[self.parts[labelled]] = classes
        return {
            "knows": np.where((self.along - middle + 0.25) % 1 < 0.5, 1, -1),
            "estimates": np.where(nearest < 0, 0, self.classes[np.maximum(nearest, 0)]),
            "labels": told[self.parts],
        }

    def errors(self, label_counts: Array, repeats: int = 20, seed: int = 0) -> pd.DataFrame:
        """Return a row for each number of labels: each learner's mean error, and the first one's bound."""
        random = np.random.default_rng(seed)
        rows = []
        for done, count in enumerate(label_counts):
            progress.report(done / len(label_counts))
            draws = [
                self.guesses(random.choice(len(self.along), count, replace=False)) for _ in range(repeats)
            ]
            rows.append(
                {name: np.mean([abs(one[name] - self.classes) / 2 for one in draws]) for name in LEARNERS}
            )
        table = pd.DataFrame(rows, pd.Index(label_counts, name="labels given"))
        return table.assign(bound=2 * np.sqrt(3 * np.log(label_counts) / label_counts))


def threaded_curve(fingers: int = 40, unlabelled: int = 10_000, seed: int = 0) -> ThreadedCurve:
    """Return a closed curve of rails and fingers, with points on it.

    Half of the fingers, drawn at random, hang from the top rail. The points lie uniformly on the curve.

    Parameters
    ----------
    fingers : int, default 40
        How many.
    unlabelled : int, default 10000
        How many points show the curve.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    ThreadedCurve
        The curve, with its points and their classes.

    Examples
    --------
    >>> threaded_curve(20, 5000).errors(np.array([10])).idxmax(axis=1).item()
    'bound'
    """
    from sklearn.neighbors import kneighbors_graph  # slow to import

    d = whole_number("fingers", fingers, 2, 1000)
    n = whole_number("unlabelled", unlabelled, 30, 200_000)
    if d % 2:
        raise InputError("The number of fingers must be even, so that each rail holds half.")
    random = np.random.default_rng(whole_number("seed", seed))
    top, bottom = np.sort(random.permutation(d).reshape(2, -1))
    corners = np.array([*_rail(top, d, _HEIGHT, 1), *_rail(bottom, d, 0, _HEIGHT - 1)[-2::-1]], float)
    lengths = np.r_[0, np.hypot(*np.diff(corners, axis=0).T).cumsum()]
    along = random.random(n)
    points = np.column_stack([np.interp(along * lengths[-1], lengths, axis) for axis in corners.T])
    x, y = points.T
    on_rail = (y == 0) | (y == _HEIGHT) | (x == 0) | (x == 2 * d + 1)
    parts = np.where(on_rail, d + (along < 0.5), (x - 0.5) // 2).astype(int)
    with one_thread():
        tree = csgraph.minimum_spanning_tree(kneighbors_graph(points, 25, mode="distance"))
    return ThreadedCurve(corners, along, points, parts, tree)

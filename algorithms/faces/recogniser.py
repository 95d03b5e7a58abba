"""The online learner on faces. It keeps a thumbnail of each centre, and no picture."""

from collections import deque
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.faces.finding import Face
from nodelens.algorithms.faces.learner import EPSILON, SIGMA, FaceLearner  # noqa: F401

_MOST_OUTCOMES = 20_000
_LONGEST_NAME = 255  # as a folder's


class Outcome(NamedTuple):
    """For a face whose person is known: each learner's best guess, and how sure it was."""

    is_named: bool
    online_right: bool
    online_sureness: float
    nearest_right: bool
    nearest_sureness: float
    answered: bool


class Centre(NamedTuple):
    name: str | None
    faces: int
    is_named: bool  # by the user, and not by the learner
    thumbnail: bytes


def precision_and_recall(right: Array, sureness: Array, named: int) -> pd.DataFrame:
    """Return the precision and the recall, as ever less sure answers are let in.

    Recall is over the ``named`` faces that could have been right.
    """
    answered = pd.DataFrame({"right": right, "all": 1}, -sureness)[np.isfinite(sureness)]
    sums = answered.groupby(level=0).sum().cumsum()
    return pd.DataFrame({"recall": sums["right"] / max(named, 1), "precision": sums["right"] / sums["all"]})


class Recogniser:
    def __init__(self, max_centres: int = 200) -> None:
        self.learner = FaceLearner(max_centres)
        self.outcomes: deque[Outcome] = deque(maxlen=_MOST_OUTCOMES)
        self._thumbnails: dict[int, bytes] = {}  # by arrival

    def see(self, face: Face, name: str | None = None, truth: str | None = None) -> str | None:
        """Return whose face it is, or None.

        A ``name`` teaches the learner, and a ``truth`` only scores it.
        """
        learner = self.learner
        label = None if name is None else self._spelled(name)
        answer = learner.observe(face.features, label)
        kept = self._thumbnails | {learner.centres.seen - 1: face.thumbnail}
        self._thumbnails = {arrival: kept[arrival] for arrival in learner.centres.arrivals.tolist()}
        if truth is not None and name is None and learner.classes:
            self.outcomes.append(self._outcome(face, self._spelled(truth), answer is not None))
        return None if answer is None else str(answer)

    def knows(self, name: str) -> bool:
        return self._spelled(name) in self.learner.classes

    def rename(self, old: str, new: str) -> str:
        """Correct a name, and return it as it is now spelled."""
        if old not in self.learner.classes:
            raise InputError(f"No face has the name {quote(old)} any more.")
        spelled = self._spelled(new)
        new = " ".join(new.split()) if spelled == old else spelled  # only the letter case may be wrong
        self.learner.rename(old, new)
        return new

    def _spelled(self, name: str) -> str:
        if not (name := " ".join(name.split())):
            raise InputError("Type a name first.")
        if len(name) > _LONGEST_NAME:
            raise InputError(f"The name {quote(name)} has more than {_LONGEST_NAME} characters.")
        return next(
            (str(one) for one in self.learner.classes if str(one).casefold() == name.casefold()), name
        )

    def _outcome(self, face: Face, truth: str, answered: bool) -> Outcome:
        learner = self.learner
        labelled = self.learner.centres.classes >= 0
        distances = np.linalg.norm(learner.centres.points[labelled] - face.features, axis=1)
        nearest = learner.classes[learner.centres.classes[labelled][distances.argmin()]]
        second, first = np.sort(np.r_[0, learner.strengths])[-2:]
        online = learner.classes[learner.strengths.argmax()]
        sureness = first - second if first > 0 else -np.inf
        return Outcome(
            truth in learner.classes, online == truth, sureness, nearest == truth, -distances.min(), answered
        )

    def centres(self) -> list[Centre]:
        centres = self.learner.centres
        names = [*map(str, self.learner.classes), None]
        rows = zip(
            self.learner.centre_classes(),
            centres.counts,
            centres.classes,
            centres.arrivals.tolist(),
            strict=True,
        )
        return [
            Centre(names[code], int(count), bool(given >= 0), self._thumbnails[arrival])
            for code, count, given, arrival in rows
        ]

    def curves(self) -> dict[str, pd.DataFrame]:
        """Return precision against recall for the learners "online" and "nearest"."""
        table = pd.DataFrame(self.outcomes)
        return {
            name: precision_and_recall(
                table[f"{name}_right"].to_numpy(),
                table[f"{name}_sureness"].to_numpy(),
                table["is_named"].sum(),
            )
            for name in ("online", "nearest")
        }

    def shares(self) -> dict[str, float]:
        """Return the precision, recall and share of strangers refused, of the answers as they were given.

        A share is NaN where there was no such face.
        """
        table = pd.DataFrame(self.outcomes)
        right = table["answered"] & table["online_right"]
        return {
            "precision": right[table["answered"]].mean(),
            "recall": right[table["is_named"]].mean(),
            "strangers": (~table["answered"])[~table["is_named"]].mean(),
        }

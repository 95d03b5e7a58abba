"""A whole stream through the online learner, beside a nearest-neighbour learner with the same labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans
from nodelens.algorithms.streams.online import OnlineHarmonic


class Moment(NamedTuple):
    seen: int
    radius: float
    centres: Array  # which points of the stream they are
    counts: Array
    classes: Array  # −1 for unknown
    labelled: Array  # a flag for each centre


@dataclass(frozen=True)
class Run:
    """Each array has an entry a point. The class −1 stands for unknown."""

    answers: Array
    nearest: Array  # the other learner's answers
    radii: Array
    moments: list[Moment]


def nearest_label(points: Array, given: Array, since: Array | None = None) -> Array:
    """Return the class of the nearest label among those that came before each point, or −1.

    ``since`` holds, for each point, when its label came, if that wasn't with the point.
    """
    labelled = np.flatnonzero(given >= 0)
    answers = np.full(len(points), -1)
    known_from = labelled if since is None else since[labelled]
    for start, end in spans(len(points) * bool(len(labelled)), 2000):
        far = cdist(points[start:end], points[labelled])
        far[np.arange(start, end)[:, None] < known_from] = np.inf
        answers[start:end] = np.where(np.isfinite(far.min(axis=1)), given[labelled][far.argmin(axis=1)], -1)
    return answers


def run_stream(
    learner: OnlineHarmonic,
    points: Array,
    given: Array,
    pauses: Iterable[int] = (),
    told: Iterable[tuple[int, int, int]] = (),
) -> Run:
    """Feed points to an online learner one by one, and return its predictions.

    Parameters
    ----------
    learner : OnlineHarmonic
        It is changed by the run.
    points : Array
        A row for each point.
    given : Array
        A class from 0 for each point, or −1 if it has no label.
    pauses : Iterable[int], default ()
        After so many points, the learner's state is kept.
    told : Iterable[tuple[int, int, int]], default ()
        Labels that are given in mid-stream, as (points seen by then, the point, its class).

    Returns
    -------
    Run
        The predictions, and the states that were kept.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> points, classes = alg.point_stream("drifting", 100)
    >>> run = alg.run_stream(alg.OnlineHarmonic(), points, alg.first_labels_per_class(classes, 2))
    """
    answers = np.full(len(points), -1)
    radii = np.zeros(len(points))
    moments = []
    stops = set(pauses)
    late: dict[int, list[tuple[int, int]]] = {}
    all_given = given.copy()
    since = np.arange(len(points))
    observed = []
    for seen, point, code in told:
        late.setdefault(seen, []).append((point, code))
        all_given[point], since[point] = code, seen
    for at, code in enumerate(given.tolist()):
        if at % 100 == 0:
            progress.report(at / len(points))
        label = None if code < 0 else code
        answer = learner.observe(points[at], label)
        answers[at] = -1 if answer is None else answer
        radii[at] = learner.centres.radius
        observed.append(at)
        for point, code in late.get(at + 1, ()):
            learner.observe(points[point], code)
            observed.append(point)
        if at + 1 in stops:
            centres = learner.centres
            classes = np.array([*learner.classes, -1])[learner.centre_classes()]
            which = np.array([observed[arrival] for arrival in centres.arrivals])
            moments.append(
                Moment(at + 1, centres.radius, which, centres.counts.copy(), classes, centres.classes >= 0)
            )
    return Run(answers, nearest_label(points, all_given, since), radii, moments)


def running_accuracy(answers: Array, truth: Array, scored: Array) -> Array:
    """Return, after each point, the share of the ``scored`` points so far that were answered rightly."""
    counted = np.cumsum(scored)
    return np.where(counted > 0, np.cumsum(scored & (answers == truth)) / np.maximum(counted, 1), np.nan)

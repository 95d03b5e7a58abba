"""A log of contacts in a school day, in which the order of the breaks decides where news can go."""

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import one_of, whole_number
from nodelens.algorithms.graph import Graph

ORDERS = {"forward": "First class first", "backward": "Last class first"}
_HALF_HOUR = 1800
_CONTACTS = 4  # of a pupil, in a half hour


def school_day(classes: int = 5, size: int = 20, order: str = "forward", seed: int = 0) -> Graph:
    """Return a log of the contacts between pupils in one school day.

    Lessons and breaks of half an hour take turns. In each break, the next two classes share the yard. The
    "backward" day has the same contacts with the half hours reversed, and so the same merged graph.

    Parameters
    ----------
    classes : int, default 5
        How many.
    size : int, default 20
        The pupils in each.
    order : str, default "forward"
        "forward" or "backward".
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The log.

    Examples
    --------
    >>> school_day(3).m == school_day(3, order="backward").m
    True
    """
    classes = whole_number("classes", classes, 2, 26)
    size = whole_number("size", size, 2)
    periods = 2 * classes - 1
    n = classes * size
    limits.check("records", periods * n * _CONTACTS, limits.EDGES)
    rng = np.random.default_rng(whole_number("seed", seed))
    period, pupil = np.divmod(np.arange(periods * n).repeat(_CONTACTS // 2), n)
    own = pupil // size
    first_in_yard = period // 2
    in_yard = (period % 2 == 1) & ((own == first_in_yard) | (own == first_in_yard + 1))
    first = np.where(in_yard, first_in_yard, own) * size
    room = np.where(in_yard, 2, 1) * size
    other = first + (pupil - first + rng.integers(1, room)) % room
    if one_of("order", order, ORDERS) == "backward":
        period = periods - 1 - period
    seconds = period * _HALF_HOUR + rng.integers(1, _HALF_HOUR, len(period))
    seconds[np.flatnonzero(period == 0)[0]] = 0  # so that both days start with the first pupil
    rows = np.argsort(seconds, kind="stable")
    letters = [chr(ord("A") + number) for number in range(classes)]
    times = pd.Timestamp("2024-09-02 09:00", tz="UTC") + pd.to_timedelta(seconds[rows], unit="s")
    ids = [f"{letter}{number}" for letter in letters for number in range(1, size + 1)]
    nodes = pd.DataFrame({"class": np.repeat([f"class {letter}" for letter in letters], size)}, ids)
    return Graph(
        nodes, pupil[rows], other[rows], pd.DataFrame({"time": times}), name=f"A school day ({order})"
    )

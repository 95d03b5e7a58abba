"""The trail of an amount: the records that could have carried it on, or have brought it."""

import warnings

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.leads.flows import Flows

_TICKS_A_DAY = 86_400e6
_USUAL_DELAY = 0.1  # of the log's whole span
USUAL_SHARE = 0.8
STOPPED = f"The trail reached its limit of {limits.TRAIL_RECORDS:,} records. These are the nearest."


def usual_delay(graph: Graph) -> float:
    """Return a tenth of the log's span, in days if its times are dates."""
    starts = graph.timeline.chronology.starts
    span = np.ptp(starts[np.isfinite(starts)]) if np.isfinite(starts).any() else 0
    delay = _USUAL_DELAY * span / (_TICKS_A_DAY if graph.timeline.has_dates else 1)
    return float(f"{delay:.2g}")


def goes_on(graph: Graph, flows: Flows, places: Array) -> Array:
    """Return, for some of the flows, whether a trail leads on from each under the usual settings."""
    longest_wait = usual_delay(graph) * (_TICKS_A_DAY if graph.timeline.has_dates else 1)
    near = np.flatnonzero(np.isin(flows.sources, flows.targets[places]))
    onward = (near[flows.sources[near] == flows.targets[place]] for place in places)
    return np.array(
        [
            _follows(flows, *pair, longest_wait, USUAL_SHARE).any()
            for pair in zip(places, onward, strict=True)
        ],
        bool,
    )


def _follows(
    flows: Flows, earlier: Array | int, later: Array | int, longest_wait: float, share: float
) -> Array:
    assert flows.times is not None
    assert flows.amounts is not None
    waits = flows.times[later] - flows.times[earlier]
    carried = flows.amounts[later] / flows.amounts[earlier]
    return (waits > 0) & (waits <= longest_wait) & (carried >= share) & (carried <= 1)


def trail(
    graph: Graph, record: int, forward: bool = True, delay: float | None = None, share: float = USUAL_SHARE
) -> pd.DataFrame:
    """Return the records that could have carried a record's amount on, or have brought it. It is no proof.

    Each step leaves the node that the one before reached, strictly later and within the ``delay``. It carries
    at least the ``share`` of that one's amount, and no more than all of it. A trail that reaches its limit
    warns, gives its nearest records, and sets ``attrs["is_complete"]`` to False.

    Parameters
    ----------
    graph : Graph
        A directed network with amounts and times.
    record : int
        The row of ``graph.records`` to start from.
    forward : bool, default True
        Whether to ask where the amount went, and not where it came from.
    delay : float, optional
        The longest wait at a node, in days if the times are dates. By default a tenth of the log's span.
    share : float, default 0.8
        The least part of an amount that the next step carries.

    Returns
    -------
    DataFrame
        By row of ``graph.records``: the ``step`` from 0, source, target, amount and time.

    Examples
    --------
    >>> paid = pd.DataFrame({"weight": [100, 95, 7], "time": [1, 2, 3]})
    >>> trail(Graph("abcd", [0, 1, 1], [1, 2, 3], paid, directed=True), 0, delay=5)["target"].tolist()
    ['b', 'c']
    """
    flows = Flows.of(graph)
    amounts = flows.amounts
    times = flows.times
    if amounts is None or times is None:
        raise InputError("A trail needs an amount and a time for each record, as a log of payments has.")
    record = whole_number("record", record, 0, len(graph.record_arrays.sources) - 1)
    share = real_number("share", share, 0, 1)
    delay = usual_delay(graph) if delay is None else real_number("delay", delay)
    longest_wait = delay * (_TICKS_A_DAY if graph.timeline.has_dates else 1)
    if record not in flows.rows:
        raise InputError("This record lacks an amount or a time, or leads from a node to itself.")
    near, far = (flows.sources, flows.targets) if forward else (flows.targets, flows.sources)
    order = np.argsort(near, kind="stable")
    starts = np.r_[0, np.cumsum(np.bincount(near, minlength=flows.n))]
    steps = {int(np.searchsorted(flows.rows, record)): 0}
    waiting = list(steps)
    for known in waiting:
        others = order[starts[far[known]] : starts[far[known] + 1]]
        earlier, later = (known, others) if forward else (others, known)
        for other in others[_follows(flows, earlier, later, longest_wait, share)].tolist():
            if other not in steps:
                steps[other] = steps[known] + 1
                waiting.append(other)
        if len(steps) > limits.TRAIL_RECORDS:
            warnings.warn(STOPPED, stacklevel=3)
            break
    rows = np.array(waiting[: limits.TRAIL_RECORDS])
    table = pd.DataFrame(
        {
            "step": [steps[row] for row in rows],
            "source": graph.ids[flows.sources[rows]],
            "target": graph.ids[flows.targets[rows]],
            "amount": amounts[rows],
            "time": graph.timeline.moments(times[rows]),
        }
    ).set_axis(pd.Index(flows.rows[rows], name="record"))
    table.attrs = {"is_complete": len(steps) <= limits.TRAIL_RECORDS}
    return table

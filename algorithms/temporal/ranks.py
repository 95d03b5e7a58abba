"""A centrality window by window, and who rose or fell."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.windows import TimeLike
from nodelens.algorithms.declarations.expressions import Variable
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.temporal.steps import Step, window_bounds, window_table


def centrality_over_time(
    graph: Graph,
    measure: str = "degree",
    every: Step | None = None,
    *,
    start: TimeLike | None = None,
    end: TimeLike | None = None,
) -> pd.DataFrame:
    """Return a row for each node of each window: the window's ``start``, ``node`` and ``value``.

    ``measure`` is a centrality's name, such as "pagerank". It has its usual settings, so on a large window
    closeness and betweenness are estimates.

    Parameters
    ----------
    graph : Graph
        The network.
    measure : str, default "degree"
        A centrality's name.
    every : str or float, optional
        A window's length, such as "30min", "1W" or "1M", or a number. By default a round one.
    start : object, optional
        The time at which the first window starts.
    end : object, optional
        The time at which the last one ends.

    Returns
    -------
    DataFrame
        A row for each node of each window.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> list(alg.centrality_over_time(alg.school_day(), "degree", "1h"))
    ['start', 'node', 'value']
    """
    declared = measures("centrality")[one_of("measure", measure, measures("centrality"))]
    windows = window_table(graph, window_bounds(graph, every, start, end))
    parts = []
    for number, (first, last) in enumerate(windows.itertuples(index=False)):
        with progress.part(number, len(windows)):
            if (part := graph.between(first, last)).n:
                result = declared.call({}, Variable("g", value=part))
                values = declared.columns(result, {})[0].values.evaluate()
                parts.append(
                    pd.DataFrame({"start": first, "node": part.ids, "value": values.to_numpy(float)})
                )
    if not parts:
        raise InputError("No window holds a record.")
    return pd.concat(parts, ignore_index=True)


def rise_and_fall(over_time: pd.DataFrame) -> pd.DataFrame:
    """Return each node's mean in the ``earlier`` and the ``later`` half of the windows.

    ``over_time`` is the table of ``centrality_over_time``. A node counts as 0 in a window that it isn't in.
    The largest ``change`` comes first.

    Parameters
    ----------
    over_time : DataFrame
        The table of ``centrality_over_time``.

    Returns
    -------
    DataFrame
        A row a node.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> list(alg.rise_and_fall(alg.centrality_over_time(alg.school_day())))
    ['earlier', 'later', 'change']
    """
    number = pd.factorize(over_time["start"], sort=True)[0]
    count = number.max(initial=-1) + 1
    if count < 2:
        raise InputError("A rise or a fall needs records in two windows. Take a shorter step.")
    is_later = number >= count // 2
    halves = {
        "earlier": np.where(is_later, 0, over_time["value"] / (count // 2)),
        "later": np.where(is_later, over_time["value"] / (count - count // 2), 0),
    }
    table = pd.DataFrame(halves).groupby(over_time["node"].to_numpy(), sort=False).sum().rename_axis("node")
    return table.assign(change=table["later"] - table["earlier"]).sort_values(
        "change", ascending=False, kind="stable"
    )

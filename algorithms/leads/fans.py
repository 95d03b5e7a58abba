"""Fan-in and fan-out: many counterparts within a short span, beside the node's usual rate."""

import numpy as np
import pandas as pd
from scipy import special

from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.leads.flows import Flows, as_rare_by_chance
from nodelens.algorithms.runtime import progress

_SIZES = (3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30, 50, 100, 200, 500, 1000)  # counterparts in a burst
_LONGEST = 0.1  # of the log's span: what takes longer is a trend, and no burst


def _bursts(flows: Flows, is_inward: bool) -> pd.DataFrame:
    """Return each node's least likely run of first contacts, if those were spread as everybody's are."""
    assert flows.times is not None
    own, other = (flows.targets, flows.sources) if is_inward else (flows.sources, flows.targets)
    by_time = np.argsort(flows.times, kind="stable")
    firsts = by_time[~pd.Index((own.astype(np.int64) << 32 | other)[by_time]).duplicated()]
    _, moment, counts = np.unique(flows.times[firsts], return_inverse=True, return_counts=True)
    order = np.argsort(own[firsts], kind="stable")
    records = firsts[order]
    nodes = own[records]
    until = (np.cumsum(counts) / len(firsts))[moment[order]]  # the share of all first contacts by then
    since = until - counts[moment[order]] / len(firsts)
    contacts = np.bincount(nodes, minlength=flows.n)
    times = flows.times[records]
    longest = _LONGEST * np.ptp(flows.times)
    chance = np.ones(flows.n)
    first_place = np.zeros(flows.n, int)
    size_of = np.zeros(flows.n, int)
    for size in (one for one in _SIZES if one <= contacts.max()):
        starts = np.flatnonzero(nodes[: 1 - size] == nodes[size - 1 :])
        starts = starts[times[starts + size - 1] - times[starts] <= longest]
        if not len(starts):
            break
        shares = pd.Series(until[starts + size - 1] - since[starts], starts)
        tightest = shares.groupby(nodes[starts]).idxmin().to_numpy()
        having = nodes[tightest]
        runs = contacts[having] - size + 1
        found = runs * special.bdtrc(
            size - 2, contacts[having] - 1, np.clip(shares[tightest], 0, 1).to_numpy()
        )
        is_rarer = found <= chance[having]
        chance[having[is_rarer]] = found[is_rarer]
        first_place[having[is_rarer]] = tightest[is_rarer]
        size_of[having[is_rarer]] = size
    having = np.flatnonzero(size_of)
    first = first_place[having]
    last = first + size_of[having] - 1
    table = {
        "node": having,
        "direction": "in" if is_inward else "out",
        "counterparts": size_of[having],
        "usual": contacts[having] * (until[last] - since[first]),
        "start": flows.times[records[first]],
        "end": flows.times[records[last]],
        "rarity": chance[having] * 2 * len(having),
    }
    return pd.DataFrame(table)


def _both_ways(flows: Flows) -> pd.DataFrame:
    found = pd.concat([_bursts(flows, is_inward) for is_inward in (True, False)])
    return found.sort_values(["rarity", "counterparts"], ascending=[True, False], ignore_index=True)


def _first_contacts(flows: Flows, node: int, direction: str, start: float, end: float) -> list[int]:
    """Return the records with which the node met a new counterpart in this span."""
    assert flows.times is not None
    own, other = (flows.targets, flows.sources) if direction == "in" else (flows.sources, flows.targets)
    rows = np.flatnonzero(own == node)
    rows = rows[np.argsort(flows.times[rows], kind="stable")]
    rows = rows[~pd.Index(other[rows]).duplicated()]
    return flows.rows[rows[(flows.times[rows] >= start) & (flows.times[rows] <= end)]].tolist()


def fans(graph: Graph, top: int = 100, shuffles: int | None = None, seed: int = 0) -> pd.DataFrame:
    """Return the nodes that met many new counterparts within a short span, the most telling first.

    The span is at most a tenth of the log's.
    A burst is set beside the node's own number of counterparts, and beside how busy that span was for all.

    Parameters
    ----------
    graph : Graph
        A directed network with times.
    top : int, default 100
        How many.
    shuffles : int, optional
        How often the times are dealt out anew, for ``by_chance``. By default 2 to 20, by size.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row a burst: the ``node``, its ``direction`` ("in" or "out"), its new ``counterparts`` beside its
        ``usual`` number in such a span, the ``start`` and ``end``, and its rows in ``graph.records``.
        ``rarity`` and ``by_chance`` are as for ``rings``.

    Examples
    --------
    >>> days = pd.DataFrame({"time": [5, 5, 5, 1, 9]})
    >>> fans(Graph("abcde", [1, 2, 3, 1, 2], [0, 0, 0, 4, 4], days, directed=True))["node"].tolist()
    ['a']
    """
    top = whole_number("top", top, 1)
    rng = np.random.default_rng(whole_number("seed", seed))
    flows = Flows.of(graph)
    if flows.times is None or not len(flows):
        raise InputError("This needs a time for each record, as a log of payments has.")
    shuffles = whole_number("shuffles", flows.usual_shuffles if shuffles is None else shuffles, 0, 1000)
    table = _both_ways(flows)[:top]
    by_chance = []
    for done in range(shuffles):
        progress.report(done / shuffles)
        by_chance.append(_both_ways(flows.shuffled(rng))["rarity"].to_numpy())
    bursts = table[["node", "direction", "start", "end"]].itertuples(index=False)
    records = pd.Series([_first_contacts(flows, *burst) for burst in bursts], dtype=object)
    table = table.assign(
        node=graph.ids[table["node"]],
        counterparts=records.map(len).astype(int),  # others may have come at the very same moments
        start=graph.timeline.moments(table["start"].to_numpy()),
        end=graph.timeline.moments(table["end"].to_numpy()),
        records=records,
        by_chance=as_rare_by_chance(table["rarity"].to_numpy(), by_chance),
    )
    table.attrs = {"shuffles": shuffles}
    return table

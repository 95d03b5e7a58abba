"""Rings: directed cycles of records, ranked by how unlikely their amounts and times are."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.leads.flows import Flows, as_rare_by_chance, share_between
from nodelens.algorithms.leads.ring_search import LONGEST, candidate_rings, onward_records
from nodelens.algorithms.runtime import progress

STOPPED = "The search reached its limit, as there are very many cycles. These are the best that it found."
_COLUMNS = ["nodes", "records", "least", "most", "start", "end", "in_order", "rarity", "by_chance"]


class _Ranked(NamedTuple):
    rings: Array
    rarity: Array
    in_order: Array
    is_complete: bool


def _values(values: Array, rings: Array) -> Array:
    return np.where(rings < 0, np.nan, values[rings])


def _chance_of_lying_so_close(values: Array, kinds: Array, rings: Array, lengths: Array) -> Array:
    """Return the chance that as many random records, of a ring's kinds, have values as near in rank."""
    own = _values(values, rings)
    low = np.nanmin(own, axis=1)
    high = np.nanmax(own, axis=1)
    share = share_between(np.sort(values), low, high)
    if kinds.any():  # each kind may have amounts of its own size, and its own season
        kinds_in = _values(kinds, rings)
        for kind in np.unique(kinds_in[rings >= 0]):
            has_it = (kinds_in == kind).any(axis=1)
            of_the_kind = share_between(np.sort(values[kinds == kind]), low[has_it], high[has_it])
            share[has_it] = np.maximum(share[has_it], of_the_kind)
    return lengths * share ** (lengths - 1) - (lengths - 1) * share**lengths


def _following(rings: Array, lengths: Array, by: Array | int) -> Array:
    """Return the rings, each turned so that it begins ``by`` records later."""
    places = (np.arange(LONGEST) + np.reshape(by, (-1, 1))) % lengths[:, None]
    return np.where(rings < 0, -1, np.take_along_axis(rings, places, axis=1))


def _ranked(flows: Flows) -> _Ranked:
    """Return the rings, the rarest first. Of several through the same nodes, only the rarest is kept."""
    if not len(flows):
        return _Ranked(np.empty((0, LONGEST), int), np.empty(0), np.empty(0, bool), True)
    rings, is_complete = candidate_rings(flows)
    lengths = (rings >= 0).sum(axis=1)
    chance = np.ones(len(rings))
    in_order = np.zeros(len(rings), bool)
    if flows.amounts is not None:
        chance *= _chance_of_lying_so_close(flows.amounts, flows.kinds, rings, lengths)
    if flows.times is not None:
        goes_back = _values(flows.times, _following(rings, lengths, 1)) < _values(flows.times, rings)
        in_order = goes_back.sum(axis=1) <= 1
        rings = _following(rings, lengths, np.where(goes_back.any(axis=1), goes_back.argmax(axis=1) + 1, 0))
        # Records at one moment are in order whichever way they stand, so only distinct times count.
        moments = 1 + (np.diff(_values(flows.times, rings), axis=1) > 0).sum(axis=1)
        orders = np.where(in_order, special.factorial(moments - 1), 1)
        chance *= _chance_of_lying_so_close(flows.times, flows.kinds, rings, lengths) / orders
    if flows.amounts is not None and flows.times is not None:
        chance *= 1 - np.log(np.maximum(chance, 1e-300))  # Fisher's rule for the product of two chances
    rarity = chance * np.maximum(max(onward_records(flows), 1) ** lengths / lengths, 1)
    order = np.lexsort((lengths, rarity))
    members = np.sort(np.where(rings < 0, -1, flows.sources[rings]), axis=1)
    order = order[~pd.DataFrame(members[order]).duplicated().to_numpy()]
    return _Ranked(rings[order], rarity[order], in_order[order], is_complete)


def _table(graph: Graph, flows: Flows, found: _Ranked, top: int) -> pd.DataFrame:
    rings = found.rings[:top]
    listed = [ring[ring >= 0] for ring in rings]
    table = pd.DataFrame(index=range(len(rings)), columns=_COLUMNS, dtype=float)
    table["nodes"] = pd.Series([graph.ids[flows.sources[ring]].tolist() for ring in listed], dtype=object)
    table["records"] = pd.Series([flows.rows[ring].tolist() for ring in listed], dtype=object)
    if flows.amounts is not None:
        table["least"] = np.nanmin(_values(flows.amounts, rings), axis=1)
        table["most"] = np.nanmax(_values(flows.amounts, rings), axis=1)
    if flows.times is not None:
        table["start"] = graph.timeline.moments(np.nanmin(_values(flows.times, rings), axis=1))
        table["end"] = graph.timeline.moments(np.nanmax(_values(flows.times, rings), axis=1))
    return table.assign(in_order=found.in_order[:top], rarity=found.rarity[:top])


def rings(graph: Graph, top: int = 100, shuffles: int | None = None, seed: int = 0) -> pd.DataFrame:
    """Return the directed cycles of three to eight records, the most telling first. Each is a lead, no proof.

    A ring is the more telling the more alike its amounts are, and more so if its times run in order within a
    short span. Without amounts and times, the shortest come first. A search that reaches its limit warns,
    gives what it has found, and sets ``attrs["is_complete"]`` to False.

    Parameters
    ----------
    graph : Graph
        A directed network.
    top : int, default 100
        How many.
    shuffles : int, optional
        How often the amounts and times are dealt out anew, for ``by_chance``. By default 2 to 20, by size.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row a ring: the ids of its ``nodes``, its rows in ``graph.records``, its ``least`` and ``most``
        amount, its ``start`` and ``end``, and whether it runs ``in_order``. A lower ``rarity`` is more
        telling, and ``by_chance`` is the mean number of rings in a shuffle that are at least as telling.

    Examples
    --------
    >>> paid = pd.DataFrame({"weight": [100, 99, 98, 5]})
    >>> rings(Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3], paid, directed=True))["nodes"].map(sorted).tolist()
    [['a', 'b', 'c']]
    """
    top = whole_number("top", top, 1)
    rng = np.random.default_rng(whole_number("seed", seed))
    flows = Flows.of(graph).that_could_go_on()
    shuffles = whole_number("shuffles", flows.usual_shuffles if shuffles is None else shuffles, 0, 1000)
    if flows.amounts is None and flows.times is None:
        shuffles = 0
    with progress.part(0, 1 + shuffles):
        found = _ranked(flows)
    by_chance = []
    for done in range(shuffles if len(found.rings) else 0):
        with progress.part(1 + done, 1 + shuffles):
            by_chance.append(_ranked(flows.shuffled(rng)).rarity)
    table = _table(graph, flows, found, top)
    table["by_chance"] = as_rare_by_chance(found.rarity[:top], by_chance)
    table.attrs = {"is_complete": found.is_complete, "shuffles": shuffles}
    if not found.is_complete:
        warnings.warn(STOPPED, stacklevel=3)
    return table

"""Whether nodes tie with their like."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.attributes.kinds import as_numbers, categories_of, is_categorical
from nodelens.algorithms.core.arrays import Array, ratio
from nodelens.algorithms.core.given_labels import Labels, labels_by_id
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress


@dataclass(frozen=True, repr=False)
class Homophily(Shown):
    assortativity: float  # 1 if ties join only equals, 0 by chance, and below that if they join opposites
    mixing: pd.DataFrame  # the share of ties from each value to each. Numbers are cut into five bins
    expected: pd.DataFrame  # the same, if the two ends were independent
    ei_index: float  # (ties between values − ties within them) / all ties
    groups: pd.DataFrame  # a row a value: nodes, ties, their share inside, that expected, and silo
    chance: Comparison  # the assortativity beside that of the shuffled column
    is_numeric: bool

    @property
    def p_value(self) -> float:
        return self.chance.p_value

    def _headline(self) -> str:
        return (
            f"assortativity {self.assortativity:.3f}, E–I index {self.ei_index:.3f}, p = {self.p_value:.2g}"
        )

    def _table(self) -> pd.DataFrame:
        return self.groups


def against_shuffles(
    measure: Callable[[Array], float], values: Array, shuffles: int, seed: int
) -> Comparison:
    """Compare the measure of ``values`` with the same measure of their shuffles.

    The p-value is by Student's t, which can go below 1 / shuffles, but never below the share of shuffles as
    extreme.
    """
    rng = np.random.default_rng(whole_number("seed", seed))
    drawn = []
    for done in range(whole_number("shuffles", shuffles, 5, 100_000)):
        progress.report(done / shuffles)
        drawn.append(measure(rng.permutation(values)))
    own = measure(values)
    found = Comparison.with_error(
        own, float(np.mean(drawn)), np.std(drawn, ddof=1) * np.sqrt(1 + 1 / shuffles), shuffles - 1
    )
    as_extreme = np.mean(abs(np.array(drawn) - found.expected) >= abs(found.difference) - 1e-12)
    return replace(found, p_value=max(found.p_value, as_extreme))


def affordable_shuffles(graph: Graph) -> int:
    return int(np.clip(4_000_000 // (graph.n + graph.m + 1), 20, 200))


def _group_table(counts: Array, codes: Array, names: pd.Index) -> pd.DataFrame:
    """Return a row for each group, with its nodes, its ties and the share of those that stay inside.

    ``silo`` is Coleman's index: 0 if a group keeps to itself as its size suggests, and 1 if wholly.
    """
    ties = counts.sum(axis=1)
    sizes = np.bincount(codes, minlength=len(names))
    inside = ratio(counts.diagonal(), ties)
    expected = (sizes - 1) / (len(codes) - 1)  # of a member's possible partners, the share in its own group
    silo = ratio(inside - expected, np.where(inside > expected, 1 - expected, expected))
    columns = {
        "nodes": sizes,
        "ties": ties,
        "inside": inside,
        "expected": expected,
        "silo": np.where(ties > 0, silo, np.nan),
    }
    return pd.DataFrame(columns, names)


def homophily(
    graph: Graph, column: Labels, shuffles: int | None = None, seed: int = 0, hostile: bool = False
) -> Homophily:
    """Return Newman's assortativity (2003) of a category, or a number's correlation at an edge's two ends.

    ``column`` is a name or the values. Whole numbers are categories if there are at most twelve, each on
    three nodes on average; give them as a "category" to force that. The edges of a node without a value
    are left out. Weights are ignored but for their sign: a signed graph is measured on its friendly ties.

    Parameters
    ----------
    graph : Graph
        The network.
    column : str, Series, dict or list
        Its name, or the values by id.
    shuffles : int, optional
        How many shuffles to set it beside.
    seed : int, default 0
        The same seed gives the same result.
    hostile : bool, default False
        Whether to measure the negative edges instead.

    Returns
    -------
    Homophily
        The assortativity, the mixing matrix and the p-value.

    References
    ----------
    Newman (2003). Mixing patterns in networks.

    Examples
    --------
    >>> homophily(Graph("abcd", [0, 2], [1, 3]), ["x", "x", "y", "y"]).assortativity
    1.0
    """
    values = by_id(labels_by_id(graph, column), graph.ids)
    codes, names = categories_of(values, graph)
    is_numeric = not is_categorical(values, graph)
    limits.check("values in a mixing matrix", len(names), limits.MIXED_VALUES)
    known = codes >= 0
    links = (graph.sources != graph.targets) & known[graph.sources] & known[graph.targets]
    if hostile:
        links &= graph.weights < 0
    elif graph.signed:
        links &= graph.weights > 0
    place = np.cumsum(known) - 1
    count = len(names)
    tails = place[graph.sources[links]]
    heads = place[graph.targets[links]]
    codes = codes[known]
    if not len(tails):
        if hostile:
            edge = "negative edge"
        elif graph.signed:
            edge = "positive edge"
        else:
            edge = "edge"
        raise InputError(f"No {edge} joins two nodes that have a value.")
    shares = [np.bincount(end, minlength=len(codes)) / len(end) for end in (tails, heads)]
    if graph.directed:
        out, into = shares
    else:
        out = into = (shares[0] + shares[1]) / 2

    def of_categories(node_values: Array) -> float:
        by_chance = np.bincount(node_values, out, count) @ np.bincount(node_values, into, count)
        return float(
            ratio(np.mean(node_values[tails] == node_values[heads]) - by_chance, np.round(1 - by_chance, 12))
        )

    def of_numbers(node_values: Array) -> float:
        first = node_values - out @ node_values
        second = node_values - into @ node_values
        spreads = np.sqrt(out @ first**2 * (into @ second**2))
        return float(ratio(first[tails] @ second[heads] / len(tails), np.round(spreads, 20)))

    if is_numeric:
        numbers = as_numbers(values)[known]
        node_values = numbers / (abs(numbers).max() or 1)
        measure = of_numbers
    else:
        node_values = codes
        measure = of_categories
    if len(np.unique(node_values[out + into > 0])) < 2:
        raise InputError("All the linked nodes have the same value.")
    if shuffles is None:
        shuffles = affordable_shuffles(graph)
    chance = against_shuffles(measure, node_values, shuffles, seed)
    counts = np.bincount(codes[tails] * count + codes[heads], minlength=count**2).reshape(count, count)
    if not graph.directed:
        counts = counts + counts.T
    mixing = counts / counts.sum()
    return Homophily(
        chance.observed,
        pd.DataFrame(mixing, names, names),
        pd.DataFrame(np.outer(mixing.sum(axis=1), mixing.sum(axis=0)), names, names),
        float(1 - 2 * counts.trace() / counts.sum()),  # a sum of shares could miss 1 by rounding
        _group_table(counts, codes, names),
        chance,
        is_numeric,
    )

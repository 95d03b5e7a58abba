"""What a model counts. Each statistic has a name, plain words, and a rule by which the kernels count it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from nodelens.algorithms.core.arrays import Array, inner_kernel, kernel

# How a pair's value follows from a first and a second number of each node, or from a list of pairs.
SUM = 0
SAME = 1
DIFFERENCE = 2
PRODUCT = 3
PRODUCT_EITHER_WAY = 4
LISTED = 5

# What a statistic that depends on other ties sums a table over.
RETURNED = 0
DEGREES = 1
PARTNERS_OF_TIES = 2
PARTNERS_OF_PAIRS = 3

# A node's lists of neighbours.
OUT = 0
IN = 1
EITHER = 2


class Words(NamedTuple):
    """How a statistic reads."""

    label: str  # such as "Same office"
    cause: str = ""  # the subject of "… multiplies the odds of a tie by", where that is a fair reading
    if_positive: str = ""  # what it means otherwise
    if_negative: str = ""
    unit: float = 1.0  # a round amount of its column, for which ``cause`` is worded


class PairRule(NamedTuple):
    form: int
    first: Array | float = 0.0
    second: Array | float = 0.0
    power: float = 1.0
    matrix: sparse.csr_array | None = None  # for LISTED


class GraphRule(NamedTuple):
    form: int
    table: Array  # what a node, a tie or a pair adds, by its degree or its number of shared partners
    sides: tuple[int, int] = (OUT, IN)  # the lists of its two ends that a pair's partners are in


class Statistic(NamedTuple):
    name: str  # statnet's
    words: Words
    of_pairs: PairRule | None = None
    of_the_graph: tuple[GraphRule, ...] = ()


class PairTerms(NamedTuple):
    """The statistics that depend on no other tie, as arrays with a column for each."""

    forms: Array
    powers: Array
    first: Array  # a row a node
    second: Array
    starts: Array  # the listed pairs, as a sparse matrix has them
    heads: Array
    listed: Array  # a row a listed pair

    @classmethod
    def of(cls, rules: Sequence[PairRule], n: int) -> "PairTerms":
        first = np.zeros((n, len(rules)))
        second = np.zeros((n, len(rules)))
        pattern = sparse.csr_array((n, n))
        for place, rule in enumerate(rules):
            first[:, place] = rule.first
            second[:, place] = rule.second
            if rule.matrix is not None:
                pattern = pattern + abs(rule.matrix)
        pattern.sort_indices()
        cells = pattern.tocoo()
        listed = np.zeros((cells.nnz, len(rules)))
        for place, rule in enumerate(rules):
            if rule.matrix is not None and cells.nnz:
                listed[:, place] = rule.matrix[cells.row, cells.col]
        forms = np.array([rule.form for rule in rules], np.int64)
        powers = np.array([rule.power for rule in rules], float)
        starts = pattern.indptr.astype(np.int64)
        return cls(forms, powers, first, second, starts, pattern.indices.astype(np.int64), listed)

    def listed_tails(self) -> Array:
        return np.repeat(np.arange(len(self.first)), np.diff(self.starts))

    def values(self, tails: Array, heads: Array, with_listed: bool = True) -> Array:
        """Return a row for each pair."""
        return _values(self, tails.astype(np.int64), heads.astype(np.int64), with_listed)


class GraphTerms(NamedTuple):
    """The rules of the other statistics, as arrays with a row for each."""

    places: Array  # of their statistics in the model
    forms: Array
    sides: Array
    tables: Array

    @classmethod
    def of(cls, statistics: Sequence[Statistic], n: int) -> "GraphTerms":
        rules = [(place, rule) for place, one in enumerate(statistics) for rule in one.of_the_graph]
        return cls(
            np.array([place for place, _ in rules], np.int64),
            np.array([rule.form for _, rule in rules], np.int64),
            np.array([rule.sides for _, rule in rules], np.int64).reshape(-1, 2),
            np.array([rule.table for _, rule in rules], float).reshape(-1, len(counts_up_to(n))),
        )


def counts_up_to(n: int) -> Array:
    """Return the counts for which a table needs an entry: a node can have arcs to and from all others."""
    return np.arange(2 * n + 2, dtype=float)


@inner_kernel
def listed_row(terms: PairTerms, tail: int, head: int) -> int:
    """Return the row of a listed pair, or −1."""
    low = terms.starts[tail]
    high = terms.starts[tail + 1]
    while low < high:
        middle = (low + high) >> 1
        if terms.heads[middle] == head:
            return middle
        if terms.heads[middle] < head:
            low = middle + 1
        else:
            high = middle
    return -1


@inner_kernel
def pair_value(terms: PairTerms, term: int, tail: int, head: int, row: int) -> float:
    form = terms.forms[term]
    own = terms.first[tail, term]
    other = terms.second[head, term]
    if form == SUM:
        return own + other
    if form == SAME:
        return 1.0 if own == other else 0.0
    if form == DIFFERENCE:
        return abs(own - other) if terms.powers[term] == 1 else abs(own - other) ** terms.powers[term]
    if form == PRODUCT:
        return own * other
    if form == PRODUCT_EITHER_WAY:
        return own * other + terms.first[head, term] * terms.second[tail, term]
    return terms.listed[row, term] if row >= 0 else 0.0


@kernel
def _values(terms: PairTerms, tails: Array, heads: Array, with_listed: bool) -> Array:
    values = np.empty((len(tails), len(terms.forms)))
    for pair in range(len(tails)):
        row = listed_row(terms, tails[pair], heads[pair]) if with_listed else -1
        for term in range(len(terms.forms)):
            values[pair, term] = pair_value(terms, term, tails[pair], heads[pair], row)
    return values

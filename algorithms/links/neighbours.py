"""Scores from the graph's structure: paths of two or three steps, and degrees."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nodelens.algorithms.communities.louvain import best_partition
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.links import top_pairs
from nodelens.algorithms.links.known import Known, Pairs, Ranked, Reason
from nodelens.algorithms.links.scores import SCORES
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, spans

_PATHS_LISTED = 1000
_HUB_DEGREE = 5000
_FEW_WALKS = 1e8
_TOO_MANY_WALKS = 3e10
_ROUNDS_TO_JUDGE = 40  # by then, the worst pair kept says which nodes are left to walk from


@kernel
def sum_paths(
    starts: Array, neighbours: Array, credit: Array, three: bool, sources: Array, targets: Array
) -> Array:
    """Return each pair's credit, summed over its paths of two steps, or of ``three``.

    The walk goes from a source to one step short of its targets, so pairs with one source should come
    together.
    """
    near = np.zeros(len(credit))
    totals = np.zeros(len(sources))
    for pair in range(len(sources)):
        around = neighbours[starts[sources[pair]] : starts[sources[pair] + 1]]
        if pair == 0 or sources[pair] != sources[pair - 1]:
            for middle in around:
                if three:
                    for second in neighbours[starts[middle] : starts[middle + 1]]:
                        near[second] += credit[middle]
                else:
                    near[middle] = 1
        for last in neighbours[starts[targets[pair]] : starts[targets[pair] + 1]]:
            totals[pair] += near[last] * credit[last]
        if pair + 1 < len(sources) and sources[pair] != sources[pair + 1]:
            for middle in around:
                near[middle] = 0
                if three:
                    near[neighbours[starts[middle] : starts[middle + 1]]] = 0
    return totals


def three_step_walks(adjacency: Adjacency) -> Array:
    """Return the effort of three steps from each node.

    Walks that meet go on together, so no edge is taken twice.
    """
    matrix = adjacency.matrix()
    return np.minimum(matrix @ (matrix @ adjacency.degrees()), matrix.nnz)


def _least_degree_around(adjacency: Adjacency) -> Array:
    degrees = adjacency.degrees()
    least = np.ones(adjacency.n)
    least[degrees > 0] = np.minimum.reduceat(
        degrees[adjacency.neighbours], adjacency.starts[:-1][degrees > 0]
    )
    return least


def _check_walks_left(adjacency: Adjacency, is_left: Array) -> None:
    if (adjacency.matrix() @ adjacency.degrees())[is_left].sum() > _TOO_MANY_WALKS:
        raise InputError(
            "Ranking every path of three steps around this graph's hubs would take many minutes. Ask about "
            "one node, or filter the largest hubs out."
        )


class Paths:
    """Each path adds the credit of its middle node, or with ``three`` steps the geometric mean of both's."""

    def __init__(
        self,
        adjacency: Adjacency,
        credit: Callable[[Array], Array],
        relative: bool = False,
        three: bool = False,
        side: Array | None = None,
    ) -> None:
        self._adjacency = adjacency
        self._relative = relative
        self._three = three
        self._side = side
        self._degrees = adjacency.degrees().astype(np.float64)
        power = 0.5 if three else 1
        self._credit = credit(self._degrees) ** power
        self._ends = adjacency.n  # any further nodes are only passed through

    @staticmethod
    def of(known: Known, score: str) -> "Paths":
        declared = SCORES[score]
        three = known.side is not None or score == "three_steps"
        return Paths(known.adjacency, declared.credit or np.ones_like, declared.over_union, three, known.side)

    def _divisor(self, sources: Array, targets: Array, totals: Array) -> Array | float:
        if not self._relative:
            return 1.0
        first = self._degrees[sources]
        second = self._degrees[targets]
        if self._three:
            return np.maximum(first * second, 1)
        return np.maximum(first + second - totals, 1)

    def _cheaper_end_first(self, sources: Array, targets: Array) -> Pairs:
        """Return the pairs, each turned so that the end that is cheaper to walk from comes first.

        A source's walk is shared by all of its pairs, but a target's neighbours are read for each.
        """
        degrees = self._degrees
        walks = self._adjacency.matrix() @ degrees if self._three else degrees
        share = walks / np.maximum(np.bincount(np.r_[sources, targets], minlength=len(degrees)), 1)
        swap = share[targets] + degrees[sources] < share[sources] + degrees[targets]
        return np.where(swap, targets, sources), np.where(swap, sources, targets)

    def pairs(self, sources: Array, targets: Array) -> Array:
        sources, targets = self._cheaper_end_first(sources, targets)
        order = np.argsort(sources, kind="stable")
        totals = np.zeros(len(sources))
        tails = sources[order].astype(np.int64)
        heads = targets[order].astype(np.int64)
        chunks = [slice(*span) for span in spans(len(order), 5000)]
        sums = map_chunks(
            lambda part: sum_paths(*self._adjacency[:2], self._credit, self._three, tails[part], heads[part]),
            chunks,
        )
        for part, found in zip(chunks, sums, strict=True):
            totals[order[part]] = found
        return totals / self._divisor(sources, targets, totals)

    def block(self, first: int, last: int) -> Array:
        """Return the path sums of the nodes from ``first`` up to ``last`` with all nodes before ``last``."""
        matrix = self._adjacency.matrix()
        walks = matrix[first:last]
        for _ in range(1 + self._three):
            walks = walks.multiply(self._credit).tocsr() @ matrix
        return walks[:, :last].astype(np.float32).toarray()

    def _bound(self, adjacency: Adjacency, credit: Array) -> Array:
        if self._relative:
            return np.minimum(adjacency.degrees(), 1.0)
        matrix = adjacency.matrix()
        if not self._three:
            return matrix @ credit
        onward = credit * (adjacency.degrees() > 1)  # from a leaf, a walk can only turn back
        return matrix @ (credit * (matrix @ onward))

    def _not_walked_from(self) -> Array:
        """Return a flag for each node that no walk needs to start from.

        Of two modes, either finds every pair, so a costly mode is skipped, such as many customers of few
        products.
        """
        if self._side is not None:
            two_steps = self._adjacency.matrix() @ self._degrees
            for is_costly in (self._side == 0, self._side == 1):
                if two_steps[is_costly].sum() > max(10 * two_steps[~is_costly].sum(), _FEW_WALKS):
                    return is_costly
        return np.zeros(self._adjacency.n, bool)

    def best(self, top: int, floor: float) -> Ranked:
        bound = self._degrees.copy() if self._relative else self._bound(self._adjacency, self._credit)
        bound[self._ends :] = -1
        passive = self._not_walked_from()
        order = np.lexsort((-bound, ~passive))
        ranked = self._adjacency.among(order)
        credit = self._credit[order]
        best = top_pairs.empty_heap(top, floor)
        # Summed again in the new order, so that rounding can't put a score above its bound.
        bound = self._bound(ranked, credit)
        bound[self._ends :] = 0
        bound = np.maximum.accumulate(bound[::-1])[::-1].copy()
        rank = partial(top_pairs.rank_by_common_neighbours, hub_degree=_HUB_DEGREE)
        if self._three:
            rank = partial(
                top_pairs.rank_by_three_steps,
                hub_degree=_HUB_DEGREE,
                least_degree=_least_degree_around(ranked),
            )
        node = int(passive.sum())
        rounds = 0
        while node < ranked.n:
            progress.report(node / ranked.n)
            node = rank(*ranked[:2], credit, self._relative, bound, node, best)
            rounds = rounds + 1
            if self._three and rounds == _ROUNDS_TO_JUDGE:
                _check_walks_left(ranked, (bound > best[0, 0]) & (np.arange(ranked.n) >= node))
        return top_pairs.kept_pairs(best, order)

    def reasons(self, source: int, target: int) -> list[Reason]:
        first = self._adjacency.around(source)
        last = self._adjacency.around(target)
        if self._three:
            across = self._adjacency.matrix()[first][:, last].tocoo()
            paths = np.c_[first[across.row], last[across.col]]
        else:
            paths = np.intersect1d(first, last)[:, None]
        adds = self._credit[paths].prod(axis=1)
        adds /= self._divisor(np.array(source), np.array(target), adds.sum())
        order = np.argsort(-adds, kind="stable")
        listed = [Reason(adds[path], through=tuple(paths[path].tolist())) for path in order[:_PATHS_LISTED]]
        rest = order[_PATHS_LISTED:]
        if len(rest):
            listed.append(Reason(adds[rest].sum(), f"{len(rest):,} more paths"))
        return listed


class WithinCommunities(Paths):
    """Soundarajan and Hopcroft (2012), as common neighbours: each node has a double in its own community."""

    def __init__(self, known: Known, seed: int) -> None:
        with progress.aside():
            self._community = best_partition(known.adjacency, 1.0, np.random.default_rng(seed))[0]
        sources, targets = known.edges()
        tails = np.r_[sources, targets]
        heads = np.r_[targets, sources]
        inner = self._community[tails] == self._community[heads]
        doubles = heads[inner] + known.n
        tails, heads = np.r_[tails, tails[inner], doubles], np.r_[heads, doubles, tails[inner]]
        super().__init__(Adjacency.from_arcs(2 * known.n, tails, heads, np.ones(len(tails))), np.ones_like)
        self._ends = known.n
        self._plain = Paths(known.adjacency, np.ones_like)

    def reasons(self, source: int, target: int) -> list[Reason]:
        found = [reason for reason in self._plain.reasons(source, target) if reason.through]
        twice = [len(set(self._community[[source, target, *reason.through]])) == 1 for reason in found]
        listed = [reason._replace(adds=1.0 + doubled) for reason, doubled in zip(found, twice, strict=True)]
        rest = self.pairs(np.array([source]), np.array([target]))[0] - sum(reason.adds for reason in listed)
        listed.sort(key=lambda reason: -reason.adds)
        if rest:
            listed.append(Reason(rest, "more neighbours"))
        return listed


class DegreeProduct:
    def __init__(self, known: Known) -> None:
        self._known = known
        self._degrees = known.adjacency.degrees().astype(np.float64)

    def pairs(self, sources: Array, targets: Array) -> Array:
        return self._degrees[sources] * self._degrees[targets]

    def best(self, top: int, floor: float) -> Ranked:
        second = np.zeros(self._known.n, bool) if self._known.side is None else self._known.side == 1
        order = np.lexsort((-self._degrees, second))
        best = top_pairs.empty_heap(top, floor)
        split = int((~second).sum()) if second.any() else 0
        top_pairs.rank_by_degrees(*self._known.adjacency.among(order)[:2], best, split)
        return top_pairs.kept_pairs(best, order)

    def reasons(self, source: int, target: int) -> list[Reason]:
        first, second = self._degrees[[source, target]]
        return [Reason(first * second, f"degrees {first:,.0f} × {second:,.0f}")]

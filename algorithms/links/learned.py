"""Boosted trees that learn from the graph itself: hide a tenth of its edges, and tell them from absent pairs.

Random absent pairs are mostly far apart, and would teach nothing about the top of a ranking. So half come
from short random walks. Each pair's chance of being drawn is known, and turns the trees' odds into true ones.
"""

from itertools import product
from math import comb

import numpy as np
from scipy.special import expit

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.trees import Trees
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.links.known import Known, Pairs, Ranked, Reason, Scorer
from nodelens.algorithms.links.likeness import Likeness
from nodelens.algorithms.links.neighbours import DegreeProduct, Paths, three_step_walks
from nodelens.algorithms.links.traits import THREE_STEP_WALKS, TOPICS, TWO_STEP_WALKS, Traits
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans

FEWEST_EDGES = 15
ALL_PAIRS = 60_000  # with more absent pairs, only candidates are scored
CANDIDATES = 5_000  # from each quick score, at least
_FOLDS = 10
_EXAMPLES = 12_000
# Beyond these efforts, a score names no candidates.
_MOST_WALKS = 5e8
_MOST_COMPARISONS = 1e11


def _walks(known: Known, steps: int, count: int, rng: np.random.Generator) -> Pairs:
    """Return the ends of random walks that each begin along a random edge."""
    starts, neighbours, _ = known.adjacency
    first = last = neighbours[rng.integers(len(neighbours), size=count)]
    for _ in range(steps):
        last = neighbours[rng.integers(starts[last], starts[last + 1])]
    return first, last


def quick_scores(known: Known) -> dict[str, Scorer]:
    """Return, by name, the scorers that pick the candidates on a large graph."""
    names = ["resource_allocation", "jaccard"]
    if known.side is None and three_steps_are_quick(known):
        names.append("three_steps")
    chosen: dict[str, Scorer] = {name: Paths.of(known, name) for name in names}
    chosen["preferential_attachment"] = DegreeProduct(known)
    if features_are_quick(known):
        chosen["feature_cosine"] = Likeness(known)
    return chosen


def three_steps_are_quick(known: Known) -> bool:
    return bool(three_step_walks(known.adjacency).sum() < _MOST_WALKS)


def features_are_quick(known: Known) -> bool:
    return (
        known.features is not None and known.n**2 * (known.features.values.shape[1] + 100) < _MOST_COMPARISONS
    )


class Learned:
    def __init__(self, known: Known, seed: int) -> None:
        self._known = known
        rng = np.random.default_rng(seed)
        sources, targets = known.edges()
        if len(sources) < FEWEST_EDGES:
            raise InputError(f"The learned score needs at least {FEWEST_EDGES} edges to learn from.")
        hidden = -(-len(sources) // _FOLDS)
        self._shown = min(hidden, _EXAMPLES)  # of a round's hidden edges
        self._draws = max(self._shown, 100)
        self._kept = len(sources) - hidden
        self._share = self._shown / hidden
        rounds = min(_FOLDS, -(-_EXAMPLES // hidden))
        tables = []
        truths = []
        order = rng.permutation(len(sources))
        for done in range(rounds):
            with progress.stage(0.6 * done / rounds, 0.6 * (done + 1) / rounds):
                rolled = np.roll(order, -done * hidden)
                rest = known.with_edges(sources[rolled[hidden:]], targets[rolled[hidden:]])
                shown = rolled[: self._shown]
                absent = self._absent_pairs(rest, rng)
                pairs = np.r_[sources[shown], absent[0]], np.r_[targets[shown], absent[1]]
                tables.append(Traits(rest, rng).of(*pairs))
                truths.append(np.arange(len(tables[-1])) < len(shown))
        progress.report(0.6)
        truth = np.concatenate(truths)
        self._trees = Trees(
            seed,
            max_iter=100,
            learning_rate=0.08,
            max_leaf_nodes=int(np.clip(truth.sum() // 100, 4, 31)),
            max_features=0.5,
        )
        self._trees.fit(np.vstack(tables), truth)
        progress.report(0.85)
        self._traits = Traits(known, rng)
        self._ordinary = self._traits.of(*known.random_absent(64, rng))

    def _absent_pairs(self, rest: Known, rng: np.random.Generator) -> Pairs:
        """Return absent pairs to learn from: some at random, and some from short walks in ``rest``.

        A draw that is an edge, hidden or not, is dropped.
        """
        known = self._known
        drawn = [known.absent_among(rng.integers(known.possible(), size=2 * self._draws))]
        drawn += [_walks(rest, steps, self._draws, rng) for steps in (2, 3)]
        sources, targets = (np.concatenate(ends) for ends in zip(*drawn, strict=True))
        absent = known.are_absent(sources, targets)
        return sources[absent], targets[absent]

    def _log_odds(self, table: Array) -> Array:
        walks = table[:, [TWO_STEP_WALKS, THREE_STEP_WALKS]].sum(axis=1, dtype=np.float64)
        drawn = self._draws * (2 / self._known.possible() + walks / self._kept)
        return self._trees.log_odds(table) + np.log(drawn / self._share)

    def pairs(self, sources: Array, targets: Array) -> Array:
        chances = np.zeros(len(sources))
        for first, last in spans(len(sources), 50_000):
            with progress.stage(first / len(sources), last / len(sources)):
                chances[first:last] = expit(
                    self._log_odds(self._traits.of(sources[first:last], targets[first:last]))
                )
        return chances

    def candidates(self, top: int) -> Pairs:
        known = self._known
        if known.absent() <= ALL_PAIRS:
            return known.absent_among(np.arange(known.possible()))
        keys = []
        scorers = quick_scores(known)
        for done, scorer in enumerate(scorers.values()):
            with progress.part(done, len(scorers)):
                sources, targets, _ = scorer.best(max(CANDIDATES, min(5 * top, 20 * CANDIDATES)), 0.0)
            keys.append(sources.astype(np.int64) * known.n + targets)
        return np.divmod(np.unique(np.concatenate(keys)), known.n)

    def best(self, top: int, floor: float) -> Ranked:
        with progress.stage(0, 0.7):
            sources, targets = self.candidates(top)
        with progress.stage(0.7, 1):
            chances = self.pairs(sources, targets)
        kept = np.argsort(-chances, kind="stable")[: min(top, int((chances > floor).sum()))]
        return np.minimum(sources, targets)[kept], np.maximum(sources, targets)[kept], chances[kept]

    def reasons(self, source: int, target: int) -> list[Reason]:
        """Return the reasons in log odds: an ordinary absent pair's, and then each topic's Shapley value."""
        own = self._traits.of(np.array([source]), np.array([target]))[0]
        topics = {name: list(columns) for name, columns in TOPICS.items() if columns[0] < len(own)}
        subsets = np.array(list(product([False, True], repeat=len(topics))))
        taken = np.repeat(subsets, [len(columns) for columns in topics.values()], axis=1)
        blends = np.where(taken[:, None], own, self._ordinary).reshape(-1, len(own))
        worth = self._log_odds(blends).reshape(len(subsets), -1).mean(axis=1)
        found = []
        for place, name in enumerate(topics):
            holds = subsets[:, place]
            weights = [
                1 / (len(topics) * comb(len(topics) - 1, size)) for size in subsets[~holds].sum(axis=1)
            ]
            found.append(Reason(float((worth[holds] - worth[~holds]) @ weights), name))
        return [Reason(worth[0], "an ordinary pair"), *sorted(found, key=lambda reason: -reason.adds)]

"""Hiding known labels, to test a method or to choose one."""

from collections.abc import Callable

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.methods import Choice, mean_weight
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.runtime import progress

ROUGH = 1e-7  # a tolerance that is enough to tell which class wins
FOLDS = 5
_ENOUGH_TO_DROP_OUT = 20
_ENOUGH_TESTED = 2_000  # once so many labels are tested, further folds tell little more
_FEWEST_A_CLASS = 3
_MANY_A_CLASS = 10
_FEWEST_NUMBERS = 10
_SIGNIFICANT = 1.0  # standard errors by which a method must beat the favourite
_SPECTRAL_TRIED_BELOW = 30_000  # nodes and edges
_LARGE_GRAPH = 300_000  # nodes and edges
_RIVALS = [
    Choice.of("poisson"),
    Choice.of("spreading", alpha=0.99),
    Choice.of("spreading", alpha=0.9),
    Choice.of("harmonic"),
    Choice.of("spreading", alpha=0.5),
    Choice.of("soft_harmonic"),
    Choice.of("spectral"),
]


def _folds(seeds: Seeds, seed: int, folds: int) -> list[tuple[Array, Seeds]]:
    """Return, for each fold, the seeds that it hides, evenly from the classes, and those that it shows."""
    shuffled = np.random.default_rng(seed).permutation(len(seeds.nodes))
    order = shuffled[np.argsort(seeds.codes[shuffled], kind="stable")]
    folds = min(folds, len(order))
    hidden = [order[fold::folds] for fold in range(folds)][: -(-_ENOUGH_TESTED * folds // len(order))]
    return [(part, seeds.take(np.delete(np.arange(len(order)), part))) for part in hidden]


def held_out(
    seeds: Seeds, shares_from: Callable[[Seeds], Array], seed: int = 0, folds: int = FOLDS
) -> tuple[Array, Array]:
    """Return which seeds were tested, and the shares that each got from the other seeds."""
    found = []
    parts = _folds(seeds, seed, folds)
    for done, (hidden, shown) in enumerate(parts):
        with progress.part(done, len(parts)):
            found.append(shares_from(shown)[seeds.nodes[hidden]])
    return np.concatenate([hidden for hidden, _ in parts]), np.vstack(found)


def rough_shares(graph: Graph, seeds: Seeds, choice: Choice, weighted: bool) -> Array:
    if choice.method == "auto":
        choice = choose(graph, seeds, weighted)
    problem = choice.problem(graph, seeds, weighted)
    return problem.shares(problem.limit(ROUGH))


def losses(seeds: Seeds, shares: Array) -> Array:
    """Return each seed's loss: 1 for a wrong class, or a number's squared error.

    Out of reach, a number is guessed as the mean.
    """
    reached = shares.any(axis=1)
    if seeds.blend is None:
        return 1.0 - (reached & (shares.argmax(axis=1) == seeds.codes))
    return (np.where(reached, shares[:, 1], seeds.blend.mean()) - seeds.blend) ** 2


def favourite_for(seeds: Seeds) -> Choice:
    """Return the method that the others must beat.

    Harmonic collapses when labels are few, so it is the favourite only once a test would show that.
    """
    is_scarce = seeds.blend is None and len(seeds.nodes) < _MANY_A_CLASS * len(np.unique(seeds.codes))
    method = "poisson" if is_scarce else "harmonic"
    return Choice.of(method)


def _still_in_the_race(found: dict[int, Array], favourite: int) -> dict[int, Array]:
    """Return the losses of the methods that are still worth testing.

    Where runs take long, a method drops out once it is clearly behind the best, or ties the favourite.
    """
    best = min(found.values(), key=np.sum, default=np.empty(0))
    if len(best) < _ENOUGH_TO_DROP_OUT:
        return found
    to_beat = found[favourite].sum() if favourite in found else np.inf
    return {
        place: one
        for place, one in found.items()
        if (one - best).mean() <= 2 * (one - best).std() / np.sqrt(len(one))
        and (place == favourite or one.sum() < to_beat)
    }


def choose(graph: Graph, seeds: Seeds, weighted: bool) -> Choice:
    """Return the method that predicts hidden labels best.

    A test on few labels is noisy, so the favourite stays unless another method clearly beats it.
    """
    classes = len(np.unique(seeds.codes))
    favourite = _RIVALS.index(favourite_for(seeds))
    fewest = _FEWEST_A_CLASS * classes if seeds.blend is None else _FEWEST_NUMBERS
    if len(seeds.nodes) < fewest:
        return _RIVALS[favourite]
    unit = mean_weight(graph, weighted)
    is_large = graph.n + graph.m >= _LARGE_GRAPH
    affordable = _RIVALS if graph.n + graph.m < _SPECTRAL_TRIED_BELOW else _RIVALS[:-1]
    rivals = [one.in_unit(unit) for one in affordable]
    found = dict.fromkeys(range(len(rivals)), np.empty(0))
    parts = _folds(seeds, 0, FOLDS)
    for done, (hidden, shown) in enumerate(parts):
        for turn, place in enumerate(racing := list(found)):
            try:
                with progress.part(done * len(racing) + turn, len(parts) * len(racing)):
                    shares = rough_shares(graph, shown, rivals[place], weighted)[seeds.nodes[hidden]]
                found[place] = np.r_[found[place], losses(seeds.take(hidden), shares)]
            except InputError:  # it doesn't converge on this graph
                del found[place]
        if is_large and len(found := _still_in_the_race(found, favourite)) < 2:
            break
    if favourite not in found:
        return rivals[min(found, key=lambda place: found[place].mean(), default=favourite)]
    gains = found[favourite] - np.array(list(found.values()))
    sure = gains.mean(axis=1) - _SIGNIFICANT * gains.std(axis=1) / np.sqrt(gains.shape[1])
    winner = list(found)[sure.argmax()] if sure.max() > 0 else favourite
    return rivals[winner]

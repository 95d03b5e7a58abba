"""Hiding known labels, to test a method or to choose one."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from nodelens.algorithms import progress
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.methods import Choice, mean_weight
from nodelens.algorithms.labels.seeds import Seeds

ROUGH = 1e-7  # a tolerance that is enough to tell which class wins
FOLDS = 5
_ENOUGH = 2_000  # once so many labels are tested, further folds tell little more
_FEWEST_A_CLASS, _MANY_A_CLASS, _FEWEST_NUMBERS = 3, 10, 10
_SIGNIFICANT = 1.0  # standard errors by which a method must beat the favourite
_QUICK_SPECTRUM = 30_000  # nodes and edges
_RIVALS = [
    Choice.of("poisson"),
    Choice.of("spreading", alpha=0.99),
    Choice.of("spreading", alpha=0.9),
    Choice.of("harmonic"),
    Choice.of("spreading", alpha=0.5),
    Choice.of("soft_harmonic"),
    Choice.of("spectral"),
]


def held_out(
    seeds: Seeds, shares_from: Callable[[Seeds], Array], seed: int = 0, folds: int = FOLDS
) -> tuple[Array, Array]:
    """Which seeds were tested, and their shares from the others. Each fold takes evenly from the classes."""
    shuffled = np.random.default_rng(seed).permutation(len(seeds.nodes))
    order = shuffled[np.argsort(seeds.codes[shuffled], kind="stable")]
    folds = min(folds, len(order))
    hidden = [order[fold::folds] for fold in range(folds)][: -(-_ENOUGH * folds // len(order))]
    found = []
    for done, part in enumerate(hidden):
        with progress.part(done, len(hidden)):
            found.append(shares_from(seeds.take(np.setdiff1d(order, part)))[seeds.nodes[part]])
    return np.concatenate(hidden), np.vstack(found)


def rough_shares(graph: Graph, seeds: Seeds, choice: Choice, weighted: bool) -> Array:
    problem = (choose(graph, seeds, weighted) if choice.method == "auto" else choice).problem(
        graph, seeds, weighted
    )
    return problem.shares(problem.limit(ROUGH))


def losses(seeds: Seeds, shares: Array) -> Array:
    """1 for a wrong class, or a number's squared error. Out of reach, a number is guessed as the mean."""
    reached = shares.any(axis=1)
    if seeds.blend is None:
        return 1.0 - (reached & (shares.argmax(axis=1) == seeds.codes))
    return (np.where(reached, shares[:, 1], seeds.blend.mean()) - seeds.blend) ** 2


def choose(graph: Graph, seeds: Seeds, weighted: bool) -> Choice:
    """A test on few labels is noisy, so the favourite stays unless another method clearly beats it.

    Harmonic collapses when labels are few, so it is the favourite only once the test would show that.
    """
    classes = len(np.unique(seeds.codes))
    is_scarce = seeds.blend is None and len(seeds.nodes) < _MANY_A_CLASS * classes
    favourite = _RIVALS.index(Choice.of("poisson" if is_scarce else "harmonic"))
    if len(seeds.nodes) < (_FEWEST_A_CLASS * classes if seeds.blend is None else _FEWEST_NUMBERS):
        return _RIVALS[favourite]
    found, unit = {}, mean_weight(graph, weighted)
    rivals = [one.in_unit(unit) for one in _RIVALS[: None if graph.n + graph.m < _QUICK_SPECTRUM else -1]]
    for done, rival in enumerate(rivals):

        def shares_from(rest: Seeds, rival: Choice = rival) -> Array:
            return rough_shares(graph, rest, rival, weighted)

        # A method that doesn't converge on this graph is out of the race.
        with progress.part(done, len(rivals)), suppress(InputError):
            tested, shares = held_out(seeds, shares_from)
            found[done] = losses(seeds.take(tested), shares)
    if favourite not in found:
        return rivals[min(found, key=lambda place: found[place].mean(), default=favourite)]
    gains = found[favourite] - np.array([found.get(place, found[favourite]) for place in range(len(rivals))])
    sure = gains.mean(axis=1) - _SIGNIFICANT * gains.std(axis=1) / np.sqrt(gains.shape[1])
    return rivals[int(sure.argmax()) if sure.max() > 0 else favourite]

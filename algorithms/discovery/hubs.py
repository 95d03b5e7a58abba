"""The nodes with far more contacts, or far more weight, than chance gives any."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from nodelens.algorithms.attributes.homophily import against_shuffles
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.discovery.finding import Finding, Inquiry, highest, listed_counts, share
from nodelens.algorithms.evidence import DOUBTFUL, Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.nulls import NullModel
from nodelens.algorithms.models.weight_shuffles import is_dense_and_weighted
from nodelens.algorithms.runtime import progress

_QUICK_DRAWS_UP_TO = 50_000  # edges


class _Chance(NamedTuple):
    p_value: float  # of the graph's largest degree
    usual: float  # the largest degree in a random graph
    rare: float  # a degree that a random graph seldom exceeds


def _contacts(graph: Graph, inquiry: Inquiry) -> Array:
    """Return each node's number of neighbours. The things of a class are not its contacts."""
    return np.where(inquiry.is_a_class, 0, graph.adjacency().degrees())


def _binomial_chance(degrees: Array) -> _Chance:
    """Return what chance gives as the largest degree, if degrees are binomial.

    ``degrees`` are those of the linked nodes.
    """
    n = len(degrees)
    expected_above = n * special.bdtrc(np.arange(degrees.max()), n - 1, degrees.mean() / (n - 1))
    return _Chance(expected_above[-1], np.sum(expected_above > 0.5), np.sum(expected_above > DOUBTFUL))


def _drawn_chance(inquiry: Inquiry, null: NullModel, most: int) -> _Chance:
    largest = []
    for seed in inquiry.seeds:
        with progress.aside():
            largest.append(_contacts(null.draw(seed), inquiry).max())
    found = Comparison.with_draws(most, largest)
    # A maximum has a longer tail than Student's t allows for.
    rare = max(*largest, 1.5 * found.expected)
    return _Chance(found.p_value, found.expected, rare)


def hubs(inquiry: Inquiry) -> Iterator[Finding]:
    """Yield the nodes that each have more contacts than a random graph would give to any."""
    degrees = _contacts(inquiry.graph, inquiry)
    linked = degrees[degrees > 0]
    if len(linked) < 2 or linked.max() < 3 * np.median(linked):
        return
    most = linked.max()
    median = np.median(linked)
    null = NullModel(inquiry.graph, "random")
    if null.is_plain:
        chance = _binomial_chance(linked)
    elif inquiry.thorough or inquiry.graph.m <= _QUICK_DRAWS_UP_TO:
        chance = _drawn_chance(inquiry, null, most)
    else:
        return
    top = np.argsort(-degrees, kind="stable")[:10]
    top = top[(degrees[top] >= max(most / 3, 3 * median)) & (degrees[top] > chance.rare)]
    p_value = inquiry.allowed(chance.p_value)
    if p_value is None or not len(top):
        return
    first = highest(degrees, min(len(top), 3))
    counts = listed_counts(degrees[first])
    title = "One hub" if len(top) == 1 else "A few hubs"
    have = "has" if len(first) == 1 else "have"
    yield Finding(
        "hubs",
        title,
        f"{inquiry.named(first)} {have} the most contacts ({counts}), "
        f"where the median among linked nodes is {median:,g}.",
        f"in {null.name}, the most would be about {chance.usual:,.0f}",
        0.8,
        p_value,
        inquiry.ids(first),
    )


def heavyweights(inquiry: Inquiry) -> Iterator[Finding]:
    """Yield the node with the most weight, in a graph so dense that no node can stand out by its contacts."""
    graph = inquiry.graph
    if graph.signed or not is_dense_and_weighted(graph):
        return
    links = graph.sources != graph.targets
    tails = graph.sources[links]
    heads = graph.targets[links]
    weights = graph.weights[links] / graph.weights[links].max()

    def shares(dealt: Array) -> Array:
        return (np.bincount(tails, dealt, graph.n) + np.bincount(heads, dealt, graph.n)) / dealt.sum()

    found = against_shuffles(lambda dealt: shares(dealt).max(), weights, 50, inquiry.seed)
    p_value = inquiry.allowed(found.p_value)
    if p_value is None or found.ratio < 1.5:
        return
    top = highest(shares(weights), 1)
    each = " each" if len(top) > 1 else ""
    yield Finding(
        "heavyweight",
        "The weight is spread unevenly",
        f"The ties of {inquiry.named(top)} carry the most: {share(found.observed)} of all the weight{each}.",
        f"with the weights shuffled freely, the most would be about {share(found.expected)}",
        0.78,
        p_value,
        inquiry.ids(top),
    )

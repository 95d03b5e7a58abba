"""Findings that the degrees alone don't explain: each figure is set beside the graphs of a null model."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.brokers.cuts import bridges
from nodelens.algorithms.centrality.betweenness import betweenness
from nodelens.algorithms.communities.robustness import find_communities
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.discovery.finding import Claim, Finding, Inquiry, share
from nodelens.algorithms.discovery.groups import groups_finding
from nodelens.algorithms.errors import counted
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.nulls import NullModel
from nodelens.algorithms.paths.sampling import affordable_samples
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.clustering import clustering
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.degrees import assortativity, reciprocity

# The least difference from chance that is worth a sentence. The bridge's is one of logarithms.
_LEAST_DIFFERENCE = {
    "modularity": 0.05,
    "triangles": 0.05,
    "returned": 0.1,
    "degrees": 0.1,
    "largest": 0.1,
    "bridge": 1,
    "broker": 0.03,
}
_SAMPLES = 256
_MOST_PAIRS = 150


class _Measured(NamedTuple):
    figures: dict[str, float | None]
    communities: pd.Series
    betweenness: Array


def _measure(graph: Graph, inquiry: Inquiry) -> _Measured:
    found = find_communities(graph, **inquiry.communities)
    figures = {
        "modularity": found.modularity,
        "triangles": clustering(graph).transitivity,
        "degrees": assortativity(graph),
        "largest": np.count_nonzero(components(graph) == 0) / np.count_nonzero(graph.adjacency().degrees()),
        "bridge": np.log1p(bridges(graph).max()),
    }
    between = betweenness(graph, samples=_SAMPLES, seed=inquiry.seed).to_numpy()
    return _Measured(figures, found.labels, np.where(inquiry.is_a_class, 0, between))


def _claim(
    inquiry: Inquiry, name: str, own: float | None, drawn: list[float | None], null: NullModel
) -> Claim | None:
    """Return the figure beside chance, or None unless the difference is clear and large enough to matter."""
    values = pd.Series(drawn, dtype=float)
    if own is None or values.hasnans:
        return None
    spread = max(values.std(), _LEAST_DIFFERENCE[name] / 20)  # rare events may be in none of the draws
    found = Comparison.with_error(own, values.mean(), spread * np.sqrt(1 + 1 / len(values)), len(values) - 1)
    p_value = inquiry.allowed(found.p_value)
    if p_value is None or abs(found.difference) < _LEAST_DIFFERENCE[name]:
        return None
    return Claim(found.observed, found.expected, p_value, null.name)


def _brokers(inquiry: Inquiry, own: Array, drawn: list[Array], null: NullModel) -> Iterator[Finding]:
    # A node's excess is over its own mean in the random graphs. In one of those, it is over the others.
    usual = np.mean(drawn, axis=0)
    excess = own - usual
    by_chance = [(one - usual).max() * len(drawn) / (len(drawn) - 1) for one in drawn]
    claim = _claim(inquiry, "broker", excess.max(), by_chance, null)
    if claim is None or excess.max() <= 2 * max(by_chance):  # a maximum has a longer tail than t allows for
        return
    # The figure that is quoted is the one that the Centrality page gives.
    ranked = betweenness(inquiry.graph, samples=affordable_samples(inquiry.graph)).to_numpy()
    top = np.argsort(-excess, kind="stable")[:3]
    top = top[(excess[top] >= excess.max() / 2) & (ranked[top] >= 1.5 * usual[top])]
    if not len(top):
        return
    if len(top) == 1:
        title = "A broker"
        lie = "lies"
        their = "its"
    else:
        title = "Brokers"
        lie = "lie"
        their = "their"
    yield Finding(
        "brokers",
        title,
        f"{inquiry.named(top)} {lie} on many more shortest paths between others "
        f"than {their} degree explains.",
        f"the betweenness of {inquiry.named(top[:1])} is {ranked[top[0]]:.3f}, "
        f"and about {usual[top[0]]:.3f} in {claim.graphs}",
        0.7,
        claim.p_value,
        inquiry.ids(top),
    )


def _bridge(inquiry: Inquiry, claim: Claim) -> Iterator[Finding]:
    graph = inquiry.graph
    cut_off = bridges(inquiry.graph)
    ends = np.array([end[cut_off.argmax()] for end in (graph.sources, graph.targets)])
    if claim.is_above and cut_off.max() >= max(5, 0.005 * graph.n):
        first, second = inquiry.ids(ends)
        yield Finding(
            "bridge",
            "One tie holds a part on",
            f"Without the tie between {inquiry.named(ends)}, "
            f"{counted(cut_off.max(), 'node')} would be cut off.",
            f"in {claim.graphs}, the worst such loss cuts off about {np.expm1(claim.expected):,.0f}",
            0.6,
            claim.p_value,
            pairs=((first, second),),
        )


def _triangles(inquiry: Inquiry, claim: Claim) -> Iterator[Finding]:
    if not claim.is_above:
        return
    graph = inquiry.graph
    closed = clustering(graph).local.to_numpy() * graph.adjacency().degrees()
    most = np.argsort(-closed, kind="stable")[: max(graph.n // 10, 3)]
    yield Finding(
        "triangles",
        "Ties close into triangles",
        f"Of the chains of two ties, A to B to C, {share(claim.observed)} are closed "
        "by a tie between A and C.",
        f"{share(claim.expected)} in {claim.graphs}",
        0.5,
        claim.p_value,
        inquiry.ids(most),
    )


def _degrees(inquiry: Inquiry, claim: Claim) -> Iterator[Finding]:
    # To be less negative than chance is not yet to stick together.
    strength = claim.observed if claim.is_above else -claim.observed
    if strength < _LEAST_DIFFERENCE["degrees"]:
        return
    graph = inquiry.graph
    most = np.argsort(-graph.adjacency().degrees(), kind="stable")[: max(graph.n // 20, 3)]
    if claim.is_above:
        title = "The well linked stick together"
        how_many = "many"
    else:
        title = "The well linked avoid each other"
        how_many = "few"
    yield Finding(
        "degrees",
        title,
        f"Nodes with many contacts tend to be tied to others with {how_many}.",
        f"assortativity {claim.observed:.2f}, and {claim.expected:z.2f} in {claim.graphs}",
        0.4,
        claim.p_value,
        inquiry.ids(most),
    )


def _pieces(inquiry: Inquiry, claim: Claim) -> Iterator[Finding]:
    if claim.is_above:
        return
    parts = components(inquiry.graph).to_numpy()
    sizes = np.bincount(parts)
    said = (
        f"No path leads from one to another. The largest holds {share(claim.observed)} of the linked nodes."
    )
    if lone := int((sizes == 1).sum()):
        have = "has" if lone == 1 else "have"
        said += f" Besides, {counted(lone, 'node')} {have} no tie."
    yield Finding(
        "pieces",
        f"It is in {np.count_nonzero(sizes > 1):,} pieces",
        said,
        f"{share(claim.expected)} in {claim.graphs}",
        0.72,
        claim.p_value,
        inquiry.ids(np.flatnonzero(parts == 0)),
    )


_FINDING_FOR_FIGURE: dict[str, Callable[[Inquiry, Claim], Iterator[Finding]]] = {
    "triangles": _triangles,
    "degrees": _degrees,
    "largest": _pieces,
    "bridge": _bridge,
}


def beyond_degrees(inquiry: Inquiry) -> Iterator[Finding]:
    """Yield the groups, brokers, bridge, pieces, triangles and assortativity that chance doesn't give."""
    null = NullModel(inquiry.graph, "returned")
    with progress.aside():
        own = _measure(inquiry.graph, inquiry)
    drawn = []
    for done, seed in enumerate(inquiry.seeds, 1):
        progress.report(done / (len(inquiry.seeds) + 1))
        with progress.aside():
            drawn.append(_measure(null.draw(seed), inquiry))
    for name, value in own.figures.items():
        claim = _claim(inquiry, name, value, [one.figures[name] for one in drawn], null)
        if claim and name in _FINDING_FOR_FIGURE:
            yield from _FINDING_FOR_FIGURE[name](inquiry, claim)
        elif claim and claim.is_above:
            yield groups_finding(inquiry, own.communities, claim)
    with progress.aside():
        brokers = list(_brokers(inquiry, own.betweenness, [one.betweenness for one in drawn], null))
    yield from brokers


def returned_ties(inquiry: Inquiry) -> Iterator[Finding]:
    """Yield a finding if arcs are returned more or less often than in rewired graphs."""
    graph = inquiry.graph
    if not graph.directed:
        return
    null = NullModel(graph, "rewired")
    with progress.aside():
        drawn = [reciprocity(null.draw(seed)) for seed in inquiry.seeds]
    claim = _claim(inquiry, "returned", reciprocity(graph), drawn, null)
    if claim is None:
        return
    is_returned = graph.adjacency("out").are_linked(graph.targets, graph.sources)
    shown = np.flatnonzero(is_returned & (graph.sources < graph.targets))[:_MOST_PAIRS]
    title = "Ties are returned" if claim.is_above else "Ties are seldom returned"
    yield Finding(
        "returned",
        title,
        f"For {share(claim.observed)} of the arcs, there is one back.",
        f"{share(claim.expected)} in {claim.graphs}",
        0.45,
        claim.p_value,
        pairs=tuple(zip(inquiry.ids(graph.sources[shown]), inquiry.ids(graph.targets[shown]), strict=True)),
    )

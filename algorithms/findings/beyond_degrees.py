"""Findings that the degrees alone don't explain: each figure is set beside rewired graphs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from nodelens.algorithms import progress
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.brokers.cuts import bridges
from nodelens.algorithms.centrality.betweenness import betweenness
from nodelens.algorithms.communities.louvain import louvain
from nodelens.algorithms.errors import counted
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.findings.finding import Finding, Inquiry, share
from nodelens.algorithms.findings.groups import groups_finding
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.rewiring import rewired
from nodelens.algorithms.structure.clustering import clustering
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.degrees import assortativity, reciprocity
from nodelens.algorithms.structure.two_mode import sides

# The least difference from the rewired graphs that is worth a sentence. The bridge's is one of logarithms.
_MATTERS = {
    "modularity": 0.05,
    "triangles": 0.05,
    "returned": 0.1,
    "degrees": 0.1,
    "largest": 0.1,
    "bridge": 1,
    "broker": 0.03,
}
_SAMPLES = 256


def _bare(graph: Graph, modes: pd.Series | None) -> Graph:
    """Its edges alone. In a log, a pair weighs as much as it has records.

    With two modes they become arcs from one to the other, which rewiring leaves so.
    """
    tails, heads, weights = graph.sources, graph.targets, graph.weights
    if graph.roles.time and not graph.weighted:
        weights = np.bincount(graph.edge_of_record).astype(float)
    if modes is not None:
        turns = (modes != modes.iloc[tails[0]]).to_numpy(bool)[tails]
        tails, heads = np.where(turns, heads, tails), np.where(turns, tails, heads)
    return Graph(
        graph.ids,
        tails,
        heads,
        pd.DataFrame({"weight": weights}),
        directed=graph.directed or modes is not None,
    )


def _figures(graph: Graph, seed: int) -> tuple[dict[str, float | None], pd.Series, Array]:
    """With the communities, and each node's betweenness, which ignores arrows."""
    found = louvain(graph, seed=seed)
    figures = {
        "modularity": found.modularity,
        "triangles": clustering(graph).transitivity,
        "returned": reciprocity(graph),
        "degrees": assortativity(graph),
        "largest": np.count_nonzero(components(graph) == 0) / np.count_nonzero(graph.adjacency().degrees()),
        "bridge": np.log1p(bridges(graph).max()),
    }
    plain = Graph(graph.ids, graph.sources, graph.targets) if graph.directed else graph
    return figures, found.labels, betweenness(plain, samples=_SAMPLES, seed=seed).to_numpy()


def _brokers(inquiry: Inquiry, own: Array, usual: Array, found: Comparison, p_value: float) -> Finding:
    top = np.argsort(usual - own, kind="stable")[:3]
    top = top[(own - usual)[top] >= found.observed / 2]
    return Finding(
        "brokers",
        "A broker" if len(top) == 1 else "Brokers",
        f"{inquiry.named(top)} {'lies' if len(top) == 1 else 'lie'} on many more paths between others than "
        f"{'its' if len(top) == 1 else 'their'} degree explains.",
        f"{share(own[top[0]])} of the shortest paths pass {inquiry.named(top[:1])}, "
        f"and {share(usual[top[0]])} in rewired graphs",
        0.7,
        p_value,
        inquiry.ids(top),
    )


def _bridge(inquiry: Inquiry, found: Comparison, p_value: float) -> Iterator[Finding]:
    graph, cut_off = inquiry.graph, bridges(inquiry.graph)
    ends = np.array([end[cut_off.argmax()] for end in (graph.sources, graph.targets)])
    if cut_off.max() >= max(5, 0.005 * graph.n):
        first, second = inquiry.ids(ends)
        yield Finding(
            "bridge",
            "One tie holds a part on",
            f"Without the tie between {inquiry.named(ends)}, "
            f"{counted(cut_off.max(), 'node')} would be cut off.",
            f"in rewired graphs, no tie cuts off more than about {np.expm1(found.expected):,.0f}",
            0.6,
            p_value,
            pairs=((first, second),),
        )


def _sentences(inquiry: Inquiry, name: str, found: Comparison, p_value: float) -> Iterator[Finding]:
    graph, own, is_above = inquiry.graph, share(found.observed), found.difference > 0
    evidence = f"{share(found.expected)} in rewired graphs"
    if name == "triangles" and is_above:
        closed = clustering(graph).local.to_numpy() * graph.adjacency().degrees()
        said = f"Of the pairs with a contact in common, {own} are linked themselves."
        most = np.argsort(-closed, kind="stable")[: max(graph.n // 10, 3)]
        yield Finding(name, "Friends of friends are friends", said, evidence, 0.5, p_value, inquiry.ids(most))
    elif name == "returned":
        title = "Ties are returned" if is_above else "Ties go one way"
        arcs = graph.adjacency("out")
        mutual = np.flatnonzero(
            arcs.are_linked(graph.targets, graph.sources) & (graph.sources < graph.targets)
        )[:150]
        pairs = tuple(
            zip(inquiry.ids(graph.sources[mutual]), inquiry.ids(graph.targets[mutual]), strict=True)
        )
        yield Finding(
            name, title, f"For {own} of the arcs, there is one back.", evidence, 0.45, p_value, pairs=pairs
        )
    elif name == "degrees" and found.observed * np.sign(found.difference) >= _MATTERS[name]:
        title = "The well linked stick together" if is_above else "The well linked avoid each other"
        said = f"Nodes with many contacts tend to be tied to others with {'many' if is_above else 'few'}."
        evidence = f"assortativity {found.observed:.2f}, and {found.expected:z.2f} in rewired graphs"
        most = np.argsort(-graph.adjacency().degrees(), kind="stable")[: max(graph.n // 20, 3)]
        yield Finding(name, title, said, evidence, 0.4, p_value, inquiry.ids(most))
    elif name == "largest" and not is_above:
        parts = components(graph).to_numpy()
        title = f"It is in {np.count_nonzero(np.bincount(parts) > 1):,} pieces"
        said = f"No path leads from one to another. The largest holds {own} of the linked nodes."
        yield Finding("pieces", title, said, evidence, 0.72, p_value, inquiry.ids(np.flatnonzero(parts == 0)))
    elif name == "bridge" and is_above:
        yield from _bridge(inquiry, found, p_value)


def beyond_degrees(inquiry: Inquiry) -> Iterator[Finding]:
    graph, seed = _bare(inquiry.graph, sides(inquiry.graph)), inquiry.seed
    count, drawn, paths = int(np.clip(1_000_000 // (graph.n + graph.m), 6, 30)), [], []
    with progress.aside():
        own, labels, own_paths = _figures(graph, seed)
    for done, draw in enumerate(np.random.SeedSequence(seed).generate_state(count).tolist()):
        progress.report((done + 1) / (count + 1))
        with progress.aside():
            figures, _, between = _figures(rewired(graph, draw), seed)
        drawn.append(figures)
        paths.append(between)
    # A broker's excess is over its own mean in the rewired graphs. For one of those, that is over the others.
    usual, nulls = np.mean(paths, axis=0), pd.DataFrame(drawn, dtype=float)
    own["broker"], nulls["broker"] = (
        (own_paths - usual).max(),
        [(one - usual).max() * count / (count - 1) for one in paths],
    )
    for name, value in own.items():
        if value is None or nulls[name].hasnans:
            continue
        spread = max(nulls[name].std(), _MATTERS[name] / 20)  # rare events may be in none of the draws
        found = Comparison.with_error(value, nulls[name].mean(), spread * np.sqrt(1 + 1 / count), count - 1)
        if (p_value := inquiry.allowed(found.p_value)) is None or abs(found.difference) < _MATTERS[name]:
            continue
        if name == "modularity" and found.difference > 0:
            yield groups_finding(inquiry, labels, found, p_value)
        elif name == "broker" and value > 2 * nulls[name].max():  # a maximum has a longer tail than t allows
            yield _brokers(inquiry, own_paths, usual, found, p_value)
        else:
            yield from _sentences(inquiry, name, found, p_value)

"""Exploring and searching a million payments, beside NetworkX and igraph.

python benchmarks/linked.py
"""

import multiprocessing
from collections.abc import Callable
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pandas as pd
from reporting import heading, row, timed

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.workspace.documents import exploring
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.node_search import search_nodes

RECORDS = 1_000_000
RING = 5
PLANTED = 20
PATIENCE = 60  # seconds


def payments(records: int) -> nl.Graph:
    """Return random payments, five an account, whose first records are rings with a fee at each step."""
    random = np.random.default_rng(0)
    count = records // 5
    sources, targets = random.integers(count, size=(2, records))
    data = pd.DataFrame({"weight": random.lognormal(6, 1, records), "time": random.uniform(0, 365, records)})
    for first in range(0, RING * PLANTED, RING):
        rows = np.arange(first, first + RING)
        targets[rows] = np.roll(sources[rows], -1)
        data.loc[rows, "weight"] = data.loc[first, "weight"] * 0.98 ** np.arange(RING)
        data.loc[rows, "time"] = data.loc[first, "time"] + np.arange(RING)
    columns = {
        "name": [f"Holder {number}" for number in range(count)],
        "phone": [f"555 {number}" for number in random.integers(10**7, size=count)],
    }
    nodes = pd.DataFrame(columns, pd.RangeIndex(count).astype("str"))
    return nl.Graph(nodes, sources, targets, data, directed=True)


def best(work: Callable[[], Any]) -> float:
    return min(timed(work)[1] for _ in range(3))


def peers_of(graph: nl.Graph) -> tuple[nx.DiGraph, igraph.Graph]:
    edges = list(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))
    return nx.DiGraph(edges), igraph.Graph(graph.n, edges, directed=True)


def exploring_times(graph: nl.Graph) -> None:
    document = Document(OpenGraph(graph))
    document.whole.positions.place(np.zeros((graph.n, 2)))
    names = graph.nodes["name"].tolist()

    def expand() -> None:
        exploring.expand(document, "77", exploring.hidden_branches(document, "77")[0][0][:3])  # type: ignore[arg-type]
        document.undo()

    heading("job", "ms")
    row(
        "scan the names alone",
        f"{1000 * best(lambda: [one for one in names if 'der 777' in one.lower()]):.0f}",
    )
    row("search every column, first", f"{1000 * timed(search_nodes, document.whole, 'der 777', 6)[1]:.0f}")
    row("and again", f"{1000 * best(lambda: search_nodes(document.whole, 'der 777', 6)):.0f}")
    exploring.add(document, "77")
    row("count a node's ties and expand it", f"{1000 * best(expand):.0f}")


def paths(graph: nl.Graph) -> None:
    networkx, peer = peers_of(graph)
    drawn = np.random.default_rng(1).integers(graph.n, size=(10, 2)).tolist()
    pairs = [pair for pair in drawn if nx.has_path(networkx, *pair)]
    own = best(lambda: [alg.shortest_paths(graph, str(one), str(other)) for one, other in pairs])
    theirs = [
        timed(lambda: [list(nx.all_shortest_paths(networkx, *pair)) for pair in pairs])[1],
        best(lambda: [peer.get_all_shortest_paths(*pair) for pair in pairs]),
    ]
    row(f"all shortest paths, {len(pairs)} pairs", f"{own:.3f}", *(f"{one / own:,.0f}" for one in theirs))


def times_as_long(work: Callable[[], Any], own: float) -> str:
    """Return a peer's time over ours. It is stopped after a minute, as it could take hours."""
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    taken = timed(process.join, PATIENCE)[1]
    above = "over " if process.is_alive() else ""
    process.kill()
    return f"{above}{taken / own:,.1f}"


def rings(graph: nl.Graph) -> None:
    """The peers only list the cycles of up to five records, and rank none. nodelens goes up to eight."""
    networkx, peer = peers_of(graph)
    found = alg.rings(graph, PLANTED, shuffles=0)
    planted = sum(max(records) < RING * PLANTED for records in found["records"])
    own = best(lambda: alg.rings(graph, shuffles=0))
    row(
        f"rings in {len(graph.records):,} records ({planted} of {PLANTED} planted rank first)",
        f"{own:.3f}",
        times_as_long(lambda: list(nx.simple_cycles(networkx, RING)), own),
        times_as_long(lambda: peer.simple_cycles(min=3, max=RING), own),
    )


if __name__ == "__main__":
    large = payments(RECORDS)
    exploring_times(large)
    heading("job", "seconds", "times as fast as NetworkX", "as igraph")
    paths(large)
    rings(payments(10_000))
    rings(large)

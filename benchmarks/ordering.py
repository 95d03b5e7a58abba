"""Whether it would pay to number the nodes by community, so that neighbours lie together in memory.

python benchmarks/ordering.py
"""

import graphs
import numpy as np
from reporting import heading, row, timed

import nodelens as nl
from nodelens import algorithms as alg

JOBS = {
    "PageRank": alg.pagerank,
    "eigenvector": alg.eigenvector_centrality,
    "local clustering": alg.local_clustering,
    "closeness": lambda graph: alg.closeness(graph, samples=64),
    "label spreading": lambda graph: alg.propagate(graph, {str(node): node % 8 for node in range(40)}),
}


def by_community(graph: nl.Graph) -> np.ndarray:
    order = np.argsort(alg.louvain(graph).labels.to_numpy(), kind="stable")
    graph.adjacency().among(order)  # the copy that the kernels would work on
    return order


def main() -> None:
    seconds: dict[str, list[float]] = {name: [] for name in ("ordering", *JOBS)}
    for edges in (20_000, *graphs.GENERATED.values()):  # the first loads the kernels
        (graph := graphs.generated(edges)).adjacency()
        order, cost = timed(by_community, graph)
        place = np.argsort(order)
        (ordered := nl.Graph(graph.ids[order], place[graph.sources], place[graph.targets])).adjacency()
        seconds["ordering"] += 0, cost
        for name, job in JOBS.items():
            seconds[name] += timed(job, graph)[1], timed(job, ordered)[1]
    heading("seconds", "1 million", "ordered", "10 million", "ordered")
    for name, found in seconds.items():
        row(name, *(f"{one:.2f}" for one in found[2:]))


if __name__ == "__main__":
    main()

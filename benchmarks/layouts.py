"""Neighbour recall and time of the layout's styles, beside graph t-SNE and DrL, in one run."""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import openTSNE
from scipy import sparse

import nodelens as nl
from nodelens import algorithms as alg

FILES = ("cora_edgelist.txt", "power-grid.gexf", "facebook_combined.txt", "ca-GrQc.txt", "email-Eu-core.txt")


def simple(path: Path) -> nl.Graph:
    """The largest component's simple undirected view."""
    graph = nl.read(path)
    ends = np.unique(np.sort(np.c_[graph.sources, graph.targets]), axis=0)
    graph = nl.Graph(range(graph.n), *ends[ends[:, 0] != ends[:, 1]].T)
    return graph.subgraph(alg.components(graph) == 0)


def graph_tsne(graph: nl.Graph) -> Any:
    """Böhm and others (2025): the row-normalised adjacency, made symmetric, from a spectral start."""
    adjacency = sparse.csr_matrix(graph.to_scipy())
    rows = sparse.csr_matrix(adjacency / adjacency.sum(axis=1))
    affinities = openTSNE.affinity.PrecomputedAffinities((rows + rows.T) / 2 / graph.n)
    return openTSNE.TSNE(initialization="spectral", n_jobs=-1, random_state=0).fit(affinities=affinities)


def drl(graph: nl.Graph) -> Any:
    random.seed(0)
    return igraph.Graph(graph.n, np.c_[graph.sources, graph.targets]).layout_drl().coords


LAYOUTS: dict[str, Callable[[nl.Graph], Any]] = {
    "graph t-SNE": graph_tsne,
    "neighbours": partial(alg.force_layout, style="neighbours"),
    "DrL": drl,
    "default": alg.force_layout,
    "springs": partial(alg.force_layout, style="springs"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of public networks.")
    folder = parser.parse_args().data / "networks"
    for lay_out in LAYOUTS.values():  # so that no time goes into compiling or importing
        lay_out(alg.planted_partition(4, 40, 0.3, 0.02))
    print("| recall (seconds) |", " | ".join(LAYOUTS), "| t-SNE's time over that of neighbours |")
    for name in FILES:
        graph, cells, seconds = simple(folder / name), [], {}
        for title, lay_out in LAYOUTS.items():
            start = time.perf_counter()
            positions = np.asarray(lay_out(graph))
            seconds[title] = time.perf_counter() - start
            cells.append(f"{alg.neighbour_recall(graph, positions):.3f} ({seconds[title]:.2g})")
        print(f"| {name} |", " | ".join(cells), f"| {seconds['graph t-SNE'] / seconds['neighbours']:.1f} |")


if __name__ == "__main__":
    main()

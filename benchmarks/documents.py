"""Reading and writing a million weighted edges in each format, beside the fastest peer that reads it.

python benchmarks/documents.py [SUFFIX ...]

A time of reading is the best of three, each in a fresh process.
"""

import json
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import graphs
import igraph
import networkx as nx
import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook
from reporting import heading, in_a_fresh_process, megabytes, row, timed

import nodelens as nl

# Each peer, and how many times as fast as it reading should be.
PEERS: dict[str, tuple[str, Callable[[str], object], float]] = {
    ".graphml": ("igraph", igraph.Graph.Read_GraphML, 1),
    ".gml": ("igraph", igraph.Graph.Read_GML, 1),
    ".net": ("igraph", igraph.Graph.Read_Pajek, 1),
    ".gexf": ("NetworkX", nx.read_gexf, 5),
    ".json": (
        "NetworkX",
        lambda path: nx.node_link_graph(json.loads(Path(path).read_text()), edges="edges"),
        5,
    ),
    ".xlsx": (
        "calamine",
        lambda path: (
            CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
        ),
        1,
    ),
}


def weighted(edges: int) -> nl.Graph:
    graph = graphs.generated(edges)
    weights = pd.DataFrame({"weight": np.random.default_rng(0).integers(1, 100, graph.m) / 4})
    return nl.Graph("user" + graph.ids, graph.sources, graph.targets, weights)


def write(path: Path) -> tuple[float, float, int]:
    """Its seconds, its peak memory beyond the graph, and the edges."""
    graph = weighted(1_000_000)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before, seconds = megabytes("VmRSS"), timed(nl.write, graph, path)[1]
    return seconds, megabytes("VmHWM") - before, graph.m


def read(path: Path) -> tuple[float, int]:
    nl.write(weighted(5_000), small := path.with_stem("small"))
    nl.read(small)  # which loads the kernels
    graph, seconds = timed(nl.read, path)
    return seconds, graph.m


def read_by_peer(path: Path) -> float:
    with warnings.catch_warnings(action="ignore"):
        return timed(PEERS[path.suffix][1], str(path))[1]


def main() -> None:
    heading("format", "MB", "writing, s", "its peak MB", "reading, s", "peer", "its time over ours", "target")
    missed = []
    for suffix in sys.argv[1:] or PEERS:
        with tempfile.TemporaryDirectory() as folder:
            path, (peer, _, target) = Path(folder, f"graph{suffix}"), PEERS[suffix]
            writing, peak, edges = in_a_fresh_process(write, path)
            rounds = [[in_a_fresh_process(one, path) for one in (read, read_by_peer)] for _ in range(3)]
            (ours, found), theirs = map(min, zip(*rounds, strict=True))
            assert found == edges
            size = f"{path.stat().st_size / 1e6:.0f}"
            row(
                suffix,
                size,
                f"{writing:.1f}",
                f"{peak:.0f}",
                f"{ours:.2f}",
                peer,
                f"{theirs / ours:.1f}",
                target,
            )
            missed += [suffix] * (theirs / ours < target)
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()

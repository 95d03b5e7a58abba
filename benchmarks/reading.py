"""Reading a CSV with text ids, beside igraph's Read_Ncol on the same edges, and how the time grows.

    python benchmarks/reading.py

Read_Ncol takes only spaces and no header, so it gets its own copy of the file.
"""

import sys
import tempfile
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
from kernels import timed

import nodelens as nl

LEAST_RATIO, MOST_GROWTH = 2.5, 13


def edge_table(rows: int) -> pd.DataFrame:
    """Distinct edges in random order, ten for each node."""
    graph = nl.algorithms.barabasi_albert(rows // 10 + 10, 10)
    names = np.array([f"user_{number:x}" for number in np.random.default_rng(0).permutation(graph.n)])
    table = pd.DataFrame({"source": names[graph.sources], "target": names[graph.targets]})
    return table.sample(frac=1, random_state=0)


def race(rows: int, folder: Path, with_peer: bool) -> tuple[float, float]:
    table, ours, theirs = edge_table(rows), folder / "edges.csv", folder / "edges.ncol"
    table.to_csv(ours, index=False)
    our_time, graph = timed(lambda: nl.read(ours), seconds=60)
    assert graph.m == rows
    if not with_peer:
        return our_time, 0
    table.to_csv(theirs, sep=" ", header=False, index=False)
    their_time, peer = timed(lambda: igraph.Graph.Read_Ncol(str(theirs), directed=False), seconds=60)
    assert (list(graph.ids), graph.m) == (peer.vs["name"], peer.ecount())
    return our_time, their_time


def main() -> int:
    times = {}
    print(f"{'rows':>12}{'nodelens':>10}{'igraph':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100_000, 1_000_000, 10_000_000):
            ours, theirs = times[rows] = race(rows, Path(folder), with_peer=rows <= 1_000_000)
            peer = f"{theirs:9.3f}s{theirs / ours:7.1f}×" if theirs else ""
            print(f"{rows:12,}{ours:9.3f}s{peer}", flush=True)
    growths = [times[10 * rows][0] / times[rows][0] for rows in (100_000, 1_000_000)]
    print("Ten times the rows cost {:.1f} and then {:.1f} times as much.".format(*growths))
    ours, theirs = times[1_000_000]
    return int(theirs / ours < LEAST_RATIO or max(growths) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())

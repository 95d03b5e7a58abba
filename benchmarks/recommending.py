"""Recommendations beside implicit, and vectors beside dense NetMF and PecanPy's node2vec.

python benchmarks/recommending.py PYTHON [gowalla] [growth] [vectors] [large]

PYTHON has implicit and pecanpy, which needs an older NumPy. NODELENS_DATA names the data.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from reporting import heading, in_a_fresh_process, peak_megabytes, row, timed
from scipy import sparse
from scipy.sparse.linalg import svds

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.recommending.purchases import market_of

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from label_scores import blogcatalog, micro_f1

DATA = Path(os.environ["NODELENS_DATA"])
TOP = 20
WITH_IMPLICIT = """
import implicit
model = implicit.{}()
model.fit(matrix.astype(float), show_progress=False)
found = model.recommend(np.arange(matrix.shape[0]), matrix.astype(float), N=20)[0]
"""
WITH_PECANPY = """
from pecanpy import pecanpy
walker = pecanpy.FirstOrderUnweighted(workers=os.cpu_count())
walker.set_node_ids(list(map(str, range(matrix.shape[0]))))
walker.indptr, walker.indices = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
walker.data = matrix.data.astype(np.float32)
walker.simulate_walks(1, 2)  # compiles
start = time.perf_counter()
found = walker.embed()
"""


def by_a_peer(code: str, matrix: sparse.csr_array) -> tuple[np.ndarray, float]:
    before = "import os, time, numpy as np\nfrom scipy import sparse\n"
    before += "matrix = sparse.csr_matrix(sparse.load_npz('in.npz'))\nstart = time.perf_counter()\n"
    after = "\nnp.savez('out.npz', found=found, seconds=time.perf_counter() - start)"
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(f"{folder}/in.npz", matrix)
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # as implicit asks for
        subprocess.run(
            [sys.argv[1], "-c", before + code + after],
            cwd=folder,
            env=environment,
            check=True,
            capture_output=True,
        )
        with np.load(f"{folder}/out.npz") as saved:
            return saved["found"], float(saved["seconds"])


def figures(lists: pd.DataFrame) -> list[str]:
    hidden = pd.read_csv(DATA / "purchases/gowalla-test.csv.gz", names=["source", "target"], header=0)
    ranks = hidden.merge(lists, "left")["rank"]
    counts = hidden.groupby("source").size()
    gains = (1 / np.log2(1 + ranks)).groupby(hidden["source"]).sum()
    at_best = np.cumsum(1 / np.log2(2 + np.arange(TOP)))[np.minimum(counts, TOP) - 1]
    return [f"{ranks.notna().groupby(hidden['source']).mean().mean():.4f}", f"{(gains / at_best).mean():.4f}"]


def own_lists() -> tuple[pd.DataFrame, float, float]:
    lists, seconds = timed(lambda: alg.recommend(nl.read(DATA / "purchases/gowalla-train.csv.gz"), top=TOP))
    return lists, seconds, peak_megabytes()


def gowalla() -> None:
    heading("Gowalla", "recall@20", "NDCG@20", "seconds", "peak MB")
    lists, seconds, peak = in_a_fresh_process(own_lists)
    row("nodelens", *figures(lists), f"{seconds:.0f}", f"{peak:,.0f}")
    market = market_of(nl.read(DATA / "purchases/gowalla-train.csv.gz"))
    ids = market.graph.ids
    for name in ("als.AlternatingLeastSquares", "nearest_neighbours.BM25Recommender"):
        found, seconds = by_a_peer(WITH_IMPLICIT.format(name), market.purchases.counts)
        people, ranks = np.nonzero(found >= 0)
        columns = {
            "source": ids[market.people[people]],
            "target": ids[market.things[found[people, ranks]]],
            "rank": ranks + 1,
        }
        row(name, *figures(pd.DataFrame(columns).drop_duplicates(["source", "target"])), f"{seconds:.0f}", "")


def growth() -> None:
    heading("people", "seconds", "ms a person")
    table = pd.read_csv(DATA / "purchases/gowalla-train.csv.gz", names=["source", "target"], header=0)
    for every in (4, 2, 1):
        part = table[pd.factorize(table["source"])[0] % every == 0]
        seconds = timed(alg.recommend, nl.Graph.from_pandas(part), None, TOP)[1]
        row(
            f"{part['source'].nunique():,}",
            f"{seconds:.0f}",
            f"{1000 * seconds / part['source'].nunique():.1f}",
        )


def dense_netmf(matrix: sparse.csr_array) -> np.ndarray:
    """Return NetMF for a window of ten, without its approximation by eigenvectors (Qiu and others 2018)."""
    degrees = matrix.sum(axis=1).astype(np.float32)
    walk = (matrix.toarray().astype(np.float32).T / degrees).T
    two = walk + walk @ walk
    fourth = (two - walk) @ (two - walk)
    four = two + (two - walk) @ two
    total = four + fourth @ (four + fourth @ two)
    vectors, sizes, _ = svds(np.log(np.maximum(total * (degrees.sum() / 10 / degrees), 1)), 128, rng=0)
    return vectors * np.sqrt(sizes)


def vectors() -> None:
    heading("BlogCatalog", "micro-F1, mean of three splits", "seconds", "times nodelens's")
    graph, flags = blogcatalog(DATA)
    matrix = graph.adjacency().matrix()
    runs = {
        "nodelens": min((timed(alg.embed, graph) for _ in range(3)), key=lambda run: run[1]),
        "dense NetMF": timed(dense_netmf, matrix),
        "PecanPy": by_a_peer(WITH_PECANPY, matrix),
    }
    for name, (found, seconds) in runs.items():
        score = np.mean([micro_f1(found, flags, seed) for seed in range(3)])
        row(name, f"{100 * score:.1f}", f"{seconds:.1f}", f"{seconds / runs['nodelens'][1]:.0f}")


def embedded(n: int) -> tuple[float, float]:
    return timed(alg.embed, alg.barabasi_albert(n, 1_000_000 // n))[1], peak_megabytes()


def large() -> None:
    heading("a million edges", "seconds", "peak MB")
    for n in (200_000, 500_000):
        row(f"{n:,} nodes", *(f"{one:,.0f}" for one in in_a_fresh_process(embedded, n)))


if __name__ == "__main__":
    for part in (gowalla, growth, vectors, large):
        if part.__name__ in sys.argv or len(sys.argv) == 2:
            part()

"""Each kernel's time beside igraph's, in one run, with a check that the answers agree.

    python benchmarks/kernels.py [FILE ...]

Without files it uses four networks from $NODELENS_DATA, if set, and a generated graph of a million edges.
Both libraries start from their own graph object, and kernels are compiled beforehand.
"""

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import igraph
import numpy as np

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.paths.sampling import choose_sources
from nodelens.algorithms.pool import THREADS

NETWORKS = ("facebook_combined.txt", "as-22july06.gml", "power-grid.gexf", "blogcatalog.adjlist")


class Contest(NamedTuple):
    name: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    agree: Callable[[Any, Any], bool] | None
    their_share: float = 1  # of the job. Their time is scaled up to the whole.


def timed(work: Callable[[], Any], seconds: float = 2) -> tuple[float, Any]:
    """The best of up to five runs, as many as fit in so many seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < seconds:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def close(ours: Any, theirs: Any) -> bool:
    return np.allclose(ours, theirs, rtol=1e-6, atol=1e-12)


def top_jaccard(peer: igraph.Graph, nodes: list[int]) -> list[float]:
    """igraph has no top-k search, so score the absent pairs two steps apart and keep the best."""
    pairs = [
        (u, v)
        for u in nodes
        for v in peer.neighborhood(u, 2, mindist=2)
        if len(nodes) < peer.vcount() or u < v
    ]
    return sorted(peer.similarity_jaccard(pairs=pairs, loops=False), reverse=True)[:100]


def contests(g: nl.Graph) -> Iterator[Contest]:
    peer = igraph.Graph(g.n, np.c_[g.sources, g.targets]).simplify()
    yield Contest(
        "triangles",
        lambda: alg.local_clustering(g),
        lambda: peer.transitivity_local_undirected(mode="zero"),
        close,
    )
    yield Contest("PageRank", lambda: alg.pagerank(g, weighted=False), peer.pagerank, close)
    yield Contest(
        "Louvain",
        lambda: alg.louvain(g, weighted=False).modularity,
        lambda: peer.community_multilevel().modularity,
        lambda ours, theirs: ours > theirs - 0.01,
    )
    if g.n * g.m < 5e8:
        yield Contest("path lengths", lambda: alg.path_lengths(g).mean, peer.average_path_length, close)
        yield Contest("closeness", lambda: alg.closeness(g), peer.closeness, close)
        yield Contest("betweenness", lambda: alg.betweenness(g, normalized=False), peer.betweenness, close)
    else:  # igraph would take minutes, so both search from the same sources
        sources = choose_sources(np.arange(g.n), 256, seed=0).tolist()
        others = len(sources) - np.bincount(sources, minlength=g.n)
        yield Contest(
            "path lengths, 256 sources",
            lambda: alg.path_lengths(g, samples=256).mean,
            lambda: np.mean(1 / np.array(peer.closeness(sources))),
            close,
        )
        yield Contest(
            "closeness, 256 sources",
            lambda: alg.closeness(g, samples=256),
            lambda: peer.closeness(sources),
            None,
        )
        yield Contest(
            "betweenness, 256 sources",
            lambda: alg.betweenness(g, normalized=False, samples=256) * others / (g.n - 1),
            lambda: peer.betweenness(sources=sources),
            close,
        )
    if (alg.degree(g) ** 2).sum() < 3e7:
        everyone = list(range(g.n))
        yield Contest(
            "top-100 Jaccard",
            lambda: alg.predict_links(g, "jaccard")["score"],
            lambda: top_jaccard(peer, everyone),
            close,
        )
    else:  # igraph's pairs would fill the memory, so it is timed on a sample of the nodes
        some = list(range(0, g.n, g.n // 200))
        yield Contest(
            "top-100 Jaccard, igraph extrapolated",
            lambda: alg.predict_links(g, "jaccard"),
            lambda: top_jaccard(peer, some),
            None,
            2 * len(some) / g.n,  # the whole job meets each pair from one end only
        )
    yield Contest(
        "layout, igraph's Fruchterman–Reingold",
        lambda: alg.force_layout(g),
        peer.layout_fruchterman_reingold,
        None,
    )


def graphs() -> Iterator[nl.Graph]:
    paths = [Path(argument) for argument in sys.argv[1:]]
    if not paths and "NODELENS_DATA" in os.environ:
        paths = [Path(os.environ["NODELENS_DATA"], "networks", name) for name in NETWORKS]
    yield from (nl.read(path, directed=False) for path in paths)
    if not sys.argv[1:]:
        yield alg.barabasi_albert(100_010, 10)


def main() -> int:
    random.seed(0)
    for contest in contests(alg.barabasi_albert(200, 2)):
        contest.ours()
    print(f"nodelens on {THREADS} threads, igraph {igraph.__version__}")
    failures = 0
    for g in graphs():
        print(f"\n{g!r}\n{'':40}{'nodelens':>10}{'igraph':>10}{'ratio':>8}  answers")
        for contest in contests(g):
            (our_time, ours), (their_time, theirs) = timed(contest.ours), timed(contest.theirs)
            their_time /= contest.their_share
            verdict = (
                "not compared" if not contest.agree else "agree" if contest.agree(ours, theirs) else "DIFFER"
            )
            failures += verdict == "DIFFER" or our_time > their_time
            times = f"{our_time:9.4f}s{their_time:9.4f}s{their_time / our_time:7.1f}×"
            print(f"{contest.name:40}{times}  {verdict}", flush=True)
    print(f"\n{failures} slower than igraph or in disagreement")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())

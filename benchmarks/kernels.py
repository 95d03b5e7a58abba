"""The library beside its peers: time, peak memory, and whether the answers agree.

    python benchmarks/kernels.py [GRAPH ...] [JOB ...]

Names pick among graphs.py's graphs and the jobs below. All of it takes about 20 minutes, and needs Linux.
"""

import ctypes
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import graphs
import numpy as np
import pandas as pd
from peers import PEERS, Entry, Task
from reporting import heading, in_a_fresh_process, megabytes, row, timed
from scipy.spatial import KDTree

from nodelens import algorithms as alg
from nodelens.algorithms.paths.sampling import choose_sources
from nodelens.algorithms.runtime.pool import THREADS

TARGETS = {
    "path lengths": 20, "closeness": 20, "betweenness": 6, "local clustering": 3, "Louvain": 2,
    "PageRank": 2, "PageRank, first call": 1, "eigenvector": 2, "Adamic–Adar": 10,
    "label spreading": 3, "harmonic labels": 3, "Poisson labels": 3, "layout": 5,
}  # fmt: skip
CLASSES = 8


class Run(NamedTuple):
    seconds: float
    megabytes: float  # held at the peak, beyond the graph
    answer: Any
    share: float


def task_on(graph: alg.Graph) -> Task:
    """Labels are five nodes from each of the largest communities."""
    samples = 256 if graph.m < 500_000 else 64
    sources = None if graph.n * graph.m < 5e8 else choose_sources(np.arange(graph.n), samples, 0).tolist()
    community = alg.louvain(graph).labels.reset_index(drop=True)
    return Task(graph, sources, alg.sample_labels(community[community < CLASSES], 5).astype(int))


def with_nodelens(task: Task) -> Iterator[Entry]:
    graph, samples = task.graph, task.sources and len(task.sources)
    n, labels = graph.n, task.labels.set_axis(graph.ids[task.labels.index])
    others = (samples or n) - np.bincount(task.sources or range(n), minlength=n)
    yield Entry("path lengths", lambda: alg.path_lengths(graph, samples), lambda found: found.mean)
    yield Entry(
        "closeness",
        lambda: alg.closeness(graph, samples=samples),
        lambda found: (others / found).sum() / others.sum() if samples else found.to_numpy(),
    )
    yield Entry(
        "betweenness",
        lambda: alg.betweenness(graph, normalized=False, samples=samples),
        lambda found: found.to_numpy() * others / (n - 1),
    )
    yield Entry("local clustering", lambda: alg.local_clustering(graph))
    yield Entry("Louvain", lambda: alg.louvain(graph), lambda found: found.labels)
    yield Entry("PageRank", lambda: alg.pagerank(graph))
    yield Entry("PageRank, first call", lambda: graph.forget_adjacencies() or alg.pagerank(graph))
    yield Entry("eigenvector", lambda: alg.eigenvector_centrality(graph))
    yield Entry("Adamic–Adar", lambda: alg.predict_links(graph), lambda found: found["score"].to_numpy())
    for job in ("label spreading", "harmonic labels", "Poisson labels"):
        method = job.replace("labels", "").replace("label", "").strip().lower()
        yield Entry(
            job, lambda way=method: alg.propagate(graph, labels, way), lambda x: x.labels.to_numpy(int)
        )
    yield Entry("layout", lambda: alg.force_layout(graph))


def stretch(graph: alg.Graph, positions: np.ndarray) -> float:
    """The chance that an edge is drawn longer than the distance between two random nodes."""
    first, second = np.random.default_rng(0).integers(graph.n, size=(2, 200_000))
    apart = np.sort(np.hypot(*(positions[first] - positions[second]).T))
    lengths = np.hypot(*(positions[graph.sources] - positions[graph.targets]).T)
    return float(np.searchsorted(apart, lengths).mean() / len(apart))


def nearness(graph: alg.Graph, positions: np.ndarray) -> float:
    """The share of a node's k neighbours that are among the k nodes drawn nearest to it, over a sample."""
    tree, shares = KDTree(positions), []
    for node in np.random.default_rng(0).permutation(graph.n)[:1500]:
        around = graph.adjacency().around(node)
        shares.append(np.isin(tree.query(positions[node], len(around) + 1)[1][1:], around).mean())
    return float(np.mean(shares))


def compare(job: str, graph: alg.Graph, ours: Any, theirs: Run) -> tuple[bool, str]:
    """Whether ours is the same answer, or where there is no one answer, as good a one."""
    answer = theirs.answer
    if answer is None:
        return True, "not comparable"
    if job == "Louvain":
        first, second = alg.modularity(graph, ours), alg.modularity(graph, answer)
        return first >= second - 0.003, f"modularity {first:.4f} against {second:.4f}"
    if job == "layout":
        first, second = stretch(graph, ours), stretch(graph, answer)
        own, other = nearness(graph, ours), nearness(graph, answer)
        words = f"stretch {first:.3f} against {second:.3f}, nearness {own:.3f} against {other:.3f}"
        return first <= second and own >= other, words
    if "label" in job:
        same = np.mean(ours == answer)
        return same > 0.999, f"{same:.2%} alike"
    if theirs.share < 1:
        missed = [x for x in answer[answer > ours[-1] * (1 + 1e-9)] if not np.isclose(ours, x).any()]
        return not missed, f"{len(missed)} better pairs in its sample"
    if job == "eigenvector":
        answer = answer / np.linalg.norm(answer)
    error = np.abs(ours - answer).max() / np.abs(ours).max()
    return error < 1e-4, f"differs by {error:.0e}"


def measured(entry: Entry) -> Run:
    """The best of up to 25 runs, or as many as start within a second."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = megabytes("VmRSS")
    answer, seconds = timed(entry.run)
    peak, times = megabytes("VmHWM") - before, [seconds]
    answer = entry.read and entry.read(answer)
    while len(times) < 25 and sum(times) < 1:
        times.append(timed(entry.run)[1])
    return Run(min(times) / entry.share, peak, answer, entry.share)


def runs_of(library: Callable[[Task], Iterator[Entry]], task: Task, jobs: list[str]) -> dict[str, Run]:
    with warnings.catch_warnings(action="ignore"):
        once = cache(
            lambda run, read, share: measured(Entry("", run, read, share))
        )  # two jobs may be one call
        found = {entry.job: once(*entry[1:]) for entry in library(task) if entry.job in jobs}
    if "PageRank" in found and "PageRank, first call" in jobs:  # a peer's graph is ready once it is built
        found.setdefault("PageRank, first call", found["PageRank"])
    return found


def first_calls(jobs: list[str]) -> dict[str, float]:
    entries = with_nodelens(Task(graphs.generated(20_000), None, pd.Series([0, 1])))
    return {entry.job: timed(entry.run)[1] for entry in entries if entry.job in jobs}


def compile_times(jobs: list[str]) -> dict[str, float]:
    """A job that shares a kernel with an earlier one doesn't pay for it again."""
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        try:
            return in_a_fresh_process(first_calls, jobs)
        finally:
            del os.environ["NUMBA_CACHE_DIR"]


def contest(name: str, jobs: list[str]) -> Iterator[dict[str, Any]]:
    task = task_on(graphs.named(name, Path(os.environ["NODELENS_DATA"])))
    ours = runs_of(with_nodelens, task, jobs)
    theirs = {peer: runs_of(library, task, jobs) for peer, library in PEERS.items()}
    print(
        f"\n{name}: {task.graph.size_in_words()}"
        + f" · {len(task.sources or ())} sources" * bool(task.sources)
    )
    heading("job", "library", "seconds", "peak MB", "its time over ours", "answer")
    for job, own in ours.items():
        row(job, "nodelens", f"{own.seconds:.4f}", f"{own.megabytes:.0f}", "", "")
        for peer, other in ((peer, runs[job]) for peer, runs in theirs.items() if job in runs):
            agrees, words = compare(job, task.graph, own.answer, other)
            ratio, seconds = (
                other.seconds / own.seconds,
                f"{other.seconds:.4f}" + " scaled up" * (other.share < 1),
            )
            row("", peer, seconds, f"{other.megabytes:.0f}", f"{ratio:.1f}", words + " ✗" * (not agrees))
            yield {"job": job, "graph": name, "ratio": ratio, "agrees": agrees, **own._asdict()}


def main() -> None:
    usual = [*graphs.PUBLIC, *graphs.GENERATED]
    names = [name for name in (*graphs.SMALL, *usual) if name in sys.argv] or usual
    jobs = [job for job in TARGETS if job in sys.argv] or list(TARGETS)
    print(f"Every library may use {THREADS} cores.")
    compiling = compile_times(jobs)
    first_calls(jobs)
    table = pd.DataFrame([found for name in names for found in contest(name, jobs)])
    missed = []
    print("\nThe fastest peer's time over ours:")
    heading(
        "job",
        *names,
        "geometric mean",
        "target",
        f"seconds on {names[-1]}",
        "MB",
        "growth (the peer's)",
        "compiling, s",
    )
    for job, found in table.groupby("job", sort=False):
        fastest = found.sort_values("ratio").groupby("graph").first().reindex(names)
        mean, last = np.exp(np.log(fastest["ratio"]).mean()), fastest.iloc[-1]
        growth = last["seconds"] / fastest["seconds"].get("million", np.nan)
        their_growth = growth * last["ratio"] / fastest["ratio"].get("million", np.nan)
        ratios = (f"{ratio:,.{int(ratio < 10)}f}" for ratio in (*fastest["ratio"], mean))
        cost = (
            f"{last['seconds']:.2f}",
            f"{last['megabytes']:.0f}",
            f"{growth:.0f} ({their_growth:.0f})",
            f"{compiling[job]:.1f}",
        )
        row(job, *ratios, TARGETS[job], *cost)
        faults = {
            "mean": mean < TARGETS[job],
            "slower on a graph": fastest["ratio"].min() < 1,
            "answer": not found["agrees"].all(),
            "growth": growth > max(15, their_growth),
        }
        missed += [f"{job} ({fault})" for fault, happened in faults.items() if happened]
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()

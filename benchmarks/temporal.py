"""Windows and earliest arrival beside Raphtory, the moving window beside a recolour, and the forecast.

python benchmarks/temporal.py [windows] [moving] [forecast]
"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import graphs
import numpy as np
import pandas as pd
from browser import in_page
from driving import chromium, seconds_until_idle, serving
from reporting import heading, row, run, timed

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.temporal.snapshots import FIGURES

FILES = ("CollegeMsg.txt", "primaryschool.csv", "soc-sign-bitcoinotc.csv")


def generated_log() -> pd.DataFrame:
    """A million records over 100 days, on 300,000 pairs."""
    rng, edges = np.random.default_rng(0), graphs.generated(300_000).edges[["source", "target"]]
    rows = edges.iloc[rng.integers(0, len(edges), 1_000_000)]
    return rows.assign(time=1_700_006_400 + np.sort(rng.integers(0, 100 * 86_400, len(rows))))


def best(work: Callable[[], Any]) -> tuple[Any, float]:
    """Of three runs, unless the first is slow."""
    found, first = timed(work)
    return found, first if first > 5 else min(first, timed(work)[1], timed(work)[1])


def _contest(name: str, graph: nl.Graph, every: Any) -> bool:
    import raphtory
    from raphtory import algorithms

    def as_numbers(times: pd.Series) -> list[int]:
        return (times.dt.as_unit("s") if times.dtype.kind == "M" else times).astype("int64").tolist()

    records = graph.record_arrays
    table = pd.DataFrame(
        {"a": records.sources, "b": records.targets, "t": as_numbers(graph.records["time"])}
    ).astype("int64")
    peer = raphtory.Graph()
    peer.load_edges(table, time="t", src="a", dst="b")
    bounds = alg.snapshots(graph, every, figures=[])
    windows = list(zip(*(as_numbers(bounds[end]) for end in ("start", "end")), strict=True))

    def counts() -> list[list[int]]:
        views = (peer.window(*window) for window in windows)
        return [[view.count_nodes(), view.count_edges(), view.count_temporal_edges()] for view in views]

    def figures() -> list[list[int]]:
        for window in windows:
            if (view := peer.window(*window)).count_edges():
                algorithms.directed_graph_density(view)
                algorithms.weakly_connected_components(view)
                algorithms.local_clustering_coefficient_batch(view)
                algorithms.global_reciprocity(view)
        return counts()

    source, start = int(records.sources[table["t"].argmin()]), int(table["t"].min())
    jobs = {
        "counts by window": (
            lambda: alg.snapshots(graph, every, figures=["nodes", "edges", "records"]),
            counts,
        ),
        "all but modularity": (lambda: alg.snapshots(graph, every, figures=FIGURES[:-1]), figures),
        "earliest arrival": (
            lambda: alg.earliest_arrival(graph, graph.ids[source]),
            lambda: algorithms.temporally_reachable_nodes(peer, 10_000, start, [source]),
        ),
    }
    passed = True
    for job, (ours, theirs) in jobs.items():
        (own, seconds), (other, their_seconds) = best(ours), best(theirs)
        if job == "earliest arrival":
            reached = sum(bool(steps["reachable_nodes"]) for steps in other.values())
            answer = f"reaches {own.count():,} and {reached:,}"
        else:
            answer = "agree" if own[["nodes", "edges", "records"]].to_numpy().tolist() == other else "DIFFER"
        row(name, job, f"{seconds:.4f}", f"{their_seconds:.4f}", f"{their_seconds / seconds:.1f}", answer)
        passed &= their_seconds >= 3 * seconds and answer != "DIFFER"
    return passed


def windows(data: Path) -> bool:
    """Raphtory's edges are arcs, so all are read as directed. Both have their graph built already.

    Modularity is left out, as Raphtory 0.17's Louvain stops with an error on a window.
    """
    heading("log", "job", "seconds", "Raphtory", "times as fast", "answers")
    college, school = (nl.read(data / "records" / name, directed=True) for name in FILES[:2])
    million = nl.Graph.from_pandas(generated_log(), directed=True)
    return all(
        [
            _contest("CollegeMsg", college, "7D"),
            _contest("primaryschool", school, 1800),
            _contest("a million", million, "7D"),
        ]
    )


def moving(_data: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        generated_log().to_csv(path := Path(folder, "log.csv"), index=False)
        with serving(path) as server, chromium() as browser:
            browser.get(server.url)
            seconds_until_idle(browser)
            recolour, first, whole = in_page(browser, "moving")
    heading("seconds on a million records: a recolour", "a move of the window", "until that is filled in")
    row(*(f"{seconds:.3f}" for seconds in (recolour, first, whole)))
    return bool(first <= recolour)


def forecast(data: Path) -> bool:
    heading(
        "average precision × 100", "learned", "memory", "among known targets: learned", "recency", "seconds"
    )
    found = {}
    for name in FILES:
        found[name], seconds = timed(alg.evaluate_forecast, nl.read(data / "records" / name))
        cells = [("learned", "ap"), ("memory", "ap"), ("learned", "ap_known"), ("recency", "ap_known")]
        row(name, *(f"{100 * found[name].loc[cell]:.2f}" for cell in cells), f"{seconds:.0f}")
    stale, seconds = timed(lambda: alg.evaluate_forecast(nl.read(data / "records" / FILES[0]), batch=200))
    row("the first, in batches of 200", *(f"{100 * stale.loc[cell]:.2f}" for cell in cells), f"{seconds:.0f}")
    return bool(found[FILES[0]].loc["learned", "ap"] > 0.9735)  # TPNet


if __name__ == "__main__":
    run(windows, moving, forecast)

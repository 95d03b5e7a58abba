"""From 100,000 papers to their co-authors' network, beside pandas' explode and NetworkX's projection."""

import argparse
import csv
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from networkx.algorithms import bipartite

import nodelens as nl


def write_export(path: Path, papers: int) -> None:
    """As Scopus writes it. A paper has about five authors, mostly of one laboratory, and a few write many."""
    rng = np.random.default_rng(0)
    words = np.array([f"word{number}" for number in range(3000)])
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(["Authors", "Author(s) ID", "Title", "Year", "Cited by", "DOI", "EID"])
        for paper in range(papers):
            size, laboratory = 1 + rng.negative_binomial(2, 1 / 3), int(papers / 10 * rng.random() ** 2)
            people = np.where(
                rng.random(size) < 0.8,
                20 * laboratory + rng.integers(0, 20, size),
                rng.integers(0, 2 * papers, size),
            )
            people = list(dict.fromkeys(people.tolist()))
            title = " ".join(rng.choice(words, 9)) + (', a "study"' if paper % 50 == 0 else "")
            names, ids = (f"Author{one} A.B." for one in people), (str(5_700_000_000 + one) for one in people)
            year, citations = rng.integers(2000, 2025), rng.geometric(0.1)
            writer.writerow(
                [
                    "; ".join(names),
                    "; ".join(ids),
                    title,
                    year,
                    citations,
                    f"10.1000/{paper}",
                    f"2-s2.0-{paper}",
                ]
            )


def with_networkx(path: Path) -> tuple[int, int, float]:
    table = pd.read_csv(path, dtype={"Author(s) ID": str})
    pairs = table.assign(author=table["Author(s) ID"].str.split("; ")).explode("author")
    both = nx.from_pandas_edgelist(pairs, "EID", "author")
    graph = bipartite.weighted_projected_graph(both, pairs["author"].unique())
    return graph.number_of_nodes(), graph.number_of_edges(), graph.size("weight")


def with_nodelens(path: Path, **options: Any) -> tuple[int, int, float]:
    graph = nl.read(path, **options)
    return graph.n, graph.m, graph.weights.sum()


def best_of(runs: int, work: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as folder:
        write_export(path := Path(folder, "scopus.csv"), parser.parse_args().papers)
        theirs, expected = best_of(3, partial(with_networkx, path))
        print(f"{expected[0]:,} authors, {expected[1]:,} edges. pandas and NetworkX: {theirs:.2f} s")
        for options in ({"network": "coauthors"}, {"link": "Author(s) ID"}):
            ours, found = best_of(3, partial(with_nodelens, path, **options))
            if found != expected:
                raise SystemExit(f"The networks differ: {found} and {expected}.")
            print(f"nodelens, {options}: {ours:.2f} s, {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()

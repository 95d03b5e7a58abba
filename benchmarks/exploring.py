"""The server's part in filtering a million edges and paging through their table, beside pandas.

python benchmarks/exploring.py
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from reporting import heading, row, timed

import nodelens as nl
from nodelens.components.network_view import scene
from nodelens.components.results.table import block_of
from nodelens.formats.projects.file import write_project
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.sheets import sheet_of


def main() -> None:
    plain, random = nl.algorithms.planted_partition(20, 5000, 18 / 5000, 2 / 95_000), np.random.default_rng(0)
    graph = nl.Graph(
        plain.nodes, plain.sources, plain.targets, pd.DataFrame({"weight": random.random(plain.m)})
    )
    document, edges = Document(OpenGraph(graph)), graph.edges
    document.shown.positions.place(random.random((graph.n, 2)))

    def filtered(**step: Any) -> bytes:
        document.filter([step], "filter")
        packet = scene.topology(document.shown)
        document.undo()
        return packet

    def paged(sorting: Any, tests: Any) -> Any:
        document.shown.caches.sheet = None
        sheet = sheet_of(document.shown, "edges")
        return block_of(sheet.table, sheet.rows(sorting, tests, None)[:100])

    contains = {"c0": {"filterType": "text", "type": "contains", "filter": "77"}}
    jobs: dict[str, tuple[Callable[[], Any], Callable[[], Any] | None]] = {
        "filter by weight": (lambda: filtered(kind="edge_range", low=0.5), None),
        "filter to a k-core": (lambda: filtered(kind="k_core", k=12), None),
        "filter to an ego network": (lambda: filtered(kind="ego", node="0", hops=2), None),
        "sort the edges by weight": (lambda: paged((2, True), {}), lambda: edges.sort_values("weight")),
        "sort them by target": (lambda: paged((1, True), {}), lambda: edges.sort_values("target")),
        "find those whose source holds a text": (
            lambda: paged(None, contains),
            lambda: edges[edges["source"].str.contains("77")],
        ),
        "save the work": (lambda: write_project(document.project()), None),
    }
    heading("job", "seconds", "pandas' time over that")
    for name, (own, peer) in jobs.items():
        seconds = min(timed(own)[1] for _ in range(3))
        row(name, f"{seconds:.2f}", f"{min(timed(peer)[1] for _ in range(3)) / seconds:.1f}" if peer else "")


if __name__ == "__main__":
    main()

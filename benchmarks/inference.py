"""Block models beside graph-tool, epidemics beside EoN, and the prediction of signs.

GRAPH_TOOL_PYTHON=... python benchmarks/inference.py [blocks] [epidemics] [signs]

pip can't install graph-tool. conda-forge has it as graph-tool-base, with a Python of its own.
"""

import json
import os
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from reporting import heading, row, run, timed

import nodelens as nl
from nodelens import algorithms as alg

UNDIRECTED = (
    "karate.gml",
    "football.gml",
    "polbooks.gml",
    "polblogs.gml",
    "cora_edgelist.txt",
    "facebook_combined.txt",
    "netscience.gml",
    "power-grid.gexf",
    "ca-GrQc.txt",
)
DIRECTED = ("polblogs.gml", "email-Eu-core.txt")


def _by_graph_tool(graph: nl.Graph) -> Any:
    arcs = graph.adjacency("out").matrix().tocoo()
    with tempfile.TemporaryDirectory() as folder:
        np.save(
            path := Path(folder, "edges.npy"),
            np.c_[arcs.row, arcs.col][graph.directed | (arcs.row < arcs.col)],
        )
        script, direction = (
            Path(__file__).with_name("graph_tool_peer.py"),
            "directed" if graph.directed else "no",
        )
        command = [os.environ["GRAPH_TOOL_PYTHON"], "-W", "ignore", script, path, str(graph.n), direction]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def blocks(data: Path) -> bool:
    """One fit beside the best of three, and beside the median time of those. Both may use every core."""
    heading(
        "graph",
        "nats",
        "groups",
        "graph-tool",
        "its groups",
        "% longer",
        "seconds",
        "its seconds",
        "times as fast",
    )
    alg.block_model(alg.example("les_miserables"))
    passed = True
    for name, directed in [*((name, False) for name in UNDIRECTED), *((name, True) for name in DIRECTED)]:
        graph = nl.read(data / "networks" / name, directed=directed)
        peer, (own, seconds) = _by_graph_tool(graph), timed(alg.block_model, graph)
        assert abs(alg.description_length(graph, peer["labels"]) / peer["runs"][-1][1] - 1) < 1e-6, name
        _, length, groups = min(peer["runs"], key=lambda one: one[1])
        longer, theirs = (
            100 * (own.description_length / length - 1),
            statistics.median(one[0] for one in peer["runs"]),
        )
        cells = f"{own.description_length:,.1f}", own.groups, f"{length:,.1f}", groups, f"{longer:+z.2f}"
        row(
            name + ", directed" * directed,
            *cells,
            f"{seconds:.3f}",
            f"{theirs:.2f}",
            f"{theirs / seconds:.1f}",
        )
        passed &= longer <= 0.2 and theirs >= 5 * seconds
    return passed


def _by_eon(network: Any, model: str, rate: float, sources: list[str]) -> float:
    """The share that is ever ill, or in SIS that is ill at the end."""
    import EoN

    if model == "SIS":
        return EoN.fast_SIS(network, rate, 1, initial_infecteds=sources, tmax=10)[2][-1] / len(network)
    is_sir = model == "SIR"
    well = EoN.fast_SIR(network, rate, int(is_sir), initial_infecteds=sources, tmax=np.inf if is_sir else 1)[
        1
    ]
    return 1 - well[-1] / len(network)


def epidemics(data: Path) -> bool:
    heading("graph", "model", "share ill", "EoN", "ms a run", "EoN", "times as fast")
    passed = True
    for name in ("facebook_combined.txt", "as-22july06.gml"):
        graph = nl.read(data / "networks" / name, directed=False)
        network, sources = graph.to_networkx(), alg.whom_to_protect(graph, share=10 / graph.n).tolist()
        for model, until in (("SIR", None), ("SI", 1), ("SIS", 10)):
            work = partial(alg.epidemic, graph, model, rate=0.05, sources=sources, until=until)
            work(runs=1)
            own, seconds = timed(work)
            shares, times = np.transpose([timed(_by_eon, network, model, 0.05, sources) for _ in range(20)])
            share = (own.curve["mean"].iloc[-1] if model == "SIS" else own.sizes.mean()) / graph.n
            error, ratio = (
                shares.std(ddof=1) / np.sqrt(len(shares)),
                times.mean() / (seconds / len(own.sizes)),
            )
            cells = (
                f"{share:.3f}",
                f"{shares.mean():.3f} ± {error:.3f}",
                f"{10 * seconds:.2f}",
                f"{1000 * times.mean():.0f}",
            )
            row(name, model, *cells, f"{ratio:.0f}")
            passed &= bool(ratio >= 20 and abs(share - shares.mean()) < 4 * error)
    return passed


def signs(data: Path) -> bool:
    graph = nl.read(data / "records" / "soc-sign-bitcoinotc.csv")
    tables, seconds = zip(*(timed(alg.evaluate_signs, graph, seed) for seed in range(5)), strict=True)
    found = 100 * np.array([table["auc"] for table in tables])
    heading(*(f"AUC × 100: {name}" for name in tables[0].index), "the lowest learned", "seconds")
    row(*found.mean(axis=0).round(2), f"{found[:, 0].min():.2f}", f"{statistics.median(seconds):.1f}")
    return bool(found[:, 0].mean() >= 96)


if __name__ == "__main__":
    run(blocks, epidemics, signs)

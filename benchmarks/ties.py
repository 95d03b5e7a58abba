"""ERGM and QAP beside R's ergm and sna, whether their intervals and p-values hold, and memory.

python benchmarks/ties.py [RSCRIPT]

RSCRIPT is an Rscript that has ergm and sna: conda-forge has r-ergm and r-sna. NODELENS_DATA names the data.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from reporting import heading, row

import nodelens as nl
from nodelens import algorithms as alg

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
import social

SCHOOL = 'edges + nodematch("Grade") + nodematch("Race") + nodematch("Sex") + gwesp(0.25, fixed=TRUE)'
ADVICE = (
    'edges + mutual + nodeicov("years") + nodematch("practice") + nodematch("office") '
    "+ gwesp(0.5, fixed=TRUE)"
)
MODELS = {"mesa": SCHOOL, "magnolia": SCHOOL, "partners": social.PARTNERS, "advice": ADVICE}
IN_R = """
suppressMessages({library(ergm); library(sna)})
cells <- function(name) as.matrix(read.csv(name, header=FALSE))
load <- function(directed) {
  nodes <- read.csv("nodes.csv")
  net <- network(cells("0.csv"), directed=directed, matrix.type="adjacency")
  for (name in names(nodes)) net %v% name <- nodes[[name]]
  net
}
say <- function(...) cat("[", paste(c(...), collapse=","), "]")
set.seed(1)
"""


def in_r(code: str, graphs: list[nl.Graph]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        graphs[0].nodes.to_csv(f"{folder}/nodes.csv", index=False)
        for place, graph in enumerate(graphs):
            np.savetxt(f"{folder}/{place}.csv", graph.to_scipy().toarray(), "%d", ",")
        Path(folder, "run.R").write_text(IN_R + code)
        return json.loads(
            subprocess.run([sys.argv[1], "run.R"], cwd=folder, capture_output=True, check=True).stdout
        )


def seconds(work: Callable[[], Any]) -> tuple[Any, float, float]:
    """Return the result, the time on the clock, and that of all the cores."""
    clock = time.perf_counter()
    cores = time.process_time()
    return work(), time.perf_counter() - clock, time.process_time() - cores


def model(name: str, graph: nl.Graph) -> None:
    """R leaves out the log-likelihood, as nodelens does until asked.

    Both then have the same Monte Carlo error.
    """
    code = f"""net <- load({str(graph.directed).upper()})
    taken <- system.time(fit <- suppressMessages(ergm(net ~ {MODELS[name]}, eval.loglik=FALSE)))[["elapsed"]]
    se <- sqrt(diag(vcov(fit)))
    say(taken, max(sqrt(diag(vcov(fit, sources="estimation"))) / se), coef(fit), se)"""
    taken, error, *figures = in_r(code, [graph])
    estimates, errors = np.reshape(figures, (2, -1))
    runs = [
        seconds(lambda seed=seed: alg.ergm(graph, MODELS[name], seed, draws=max(int(error**-2), 40)))
        for seed in range(9)
    ]
    tables = [fit.table for fit, _, _ in runs]
    clock, cores = np.median([run[1:] for run in runs], axis=0)
    row(
        name,
        f"{taken:.1f}",
        f"{clock:.2f}",
        f"{taken / clock:.0f}",
        f"{taken / cores:.0f}",
        f"{error:.3f}",
        f"{(np.std([one['estimate'] for one in tables], axis=0, ddof=1) / errors).max():.3f}",
        f"{(abs(tables[0]['estimate'] - estimates) / errors).max():.2f}",
        f"{abs(tables[0]['se'] / errors - 1).max():.0%}",
    )


def regression(firm: nl.Graph, logistic: bool, permutations: int) -> None:
    code = f"""nodes <- read.csv("nodes.csv")
    others <- list(cells("1.csv"), cells("2.csv"),
        outer(nodes$office, nodes$office, "==") + 0, abs(outer(nodes$age, nodes$age, "-")))
    taken <- system.time(fit <- {"netlogit" if logistic else "netlm"}(
        cells("0.csv"), others, nullhyp="qapspp", reps={permutations}))
    say(taken[["elapsed"]], fit$coefficients)"""
    taken, *estimates = in_r(code, [firm.only(kind, keep_nodes=True) for kind in social.KINDS])
    predictors = ["friendship", "cowork", "office", "age"]
    runs = [seconds(lambda: alg.qap(firm, "advice", predictors, 0, permutations, logistic)) for _ in range(3)]
    found, clock, cores = min(runs, key=lambda run: run[1])
    gap = abs(found.table["estimate"] - estimates).max()
    name = "logistic" if logistic else "least squares"
    row(name, f"{taken:.1f}", f"{clock:.3f}", f"{taken / clock:.0f}", f"{taken / cores:.0f}", f"{gap:.0e}")


def large() -> None:
    rng = np.random.default_rng(0)
    graph = alg.holme_kim(10_000, 2, 0.3)
    graph = graph.with_nodes(
        pd.DataFrame({"team": rng.integers(8, size=graph.n), "pay": rng.normal(size=graph.n)}, graph.ids)
    )
    for formula in ('nodematch("team")', 'absdiff("pay")', 'nodematch("team") + gwesp(0.25, fixed=TRUE)'):
        tracemalloc.start()
        clock = seconds(lambda formula=formula: alg.ergm(graph, f"edges + {formula}"))[1]
        row(formula, f"{clock:.1f}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f}")
        tracemalloc.stop()


if __name__ == "__main__":
    networks = social.networks(Path(os.environ["NODELENS_DATA"]))
    alg.ergm(networks["mesa"], SCHOOL)
    if len(sys.argv) > 1:
        heading(
            "ERGM",
            "R, s",
            "nodelens, s",
            "times as fast",
            "in CPU time",
            "R's error / se",
            "own",
            "estimates apart / se",
            "se apart",
        )
        for name in MODELS:
            model(name, networks[name])
        heading("QAP", "R, s", "nodelens, s", "times as fast", "in CPU time", "estimates apart")
        regression(networks["firm"], False, 1000)
        regression(networks["firm"], True, 200)
    heading("95% intervals on 200 simulated networks", "fitted", "cover, by term")
    for directed in (False, True):
        covered = social.coverage(directed, 200)
        row(
            "directed" if directed else "undirected",
            len(covered),
            ", ".join(f"{one:.1%}" for one in covered.mean()),
        )
    p_values = social.p_values_without_a_relation(1000)
    heading("QAP on 1,000 unrelated pairs of networks with hubs", "p ≤ 0.01", "p ≤ 0.05", "p ≤ 0.5")
    row("share", *(f"{(p_values <= level).mean():.1%}" for level in (0.01, 0.05, 0.5)))
    heading("10,000 nodes", "seconds", "peak MB of arrays")
    large()

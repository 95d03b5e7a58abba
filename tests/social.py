"""The classic networks of social science, and simulations whose truth is known."""

from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.ties.goodness import drawn_networks
from nodelens.algorithms.ties.model import model_of

KINDS = {"advice": "ELadv", "friendship": "ELfriend", "cowork": "ELwork"}
COLUMNS = ["seniority", "status", "gender", "office", "years", "age", "practice", "school"]
PARTNERS = (
    'edges + gwesp(log(3), fixed=TRUE) + nodemain("seniority") + nodemain("practice") + match("practice") '
    '+ match("gender") + match("office")'
)


def of_matrices(matrices, nodes=None):
    """Returns one directed graph, with a kind of tie for each matrix."""
    cells = {kind: np.nonzero(matrix) for kind, matrix in matrices.items()}
    data = pd.concat(
        pd.DataFrame({"weight": matrices[kind][ends], "kind": kind}) for kind, ends in cells.items()
    )
    ids = range(len(next(iter(matrices.values()))))
    return nl.Graph(
        ids if nodes is None else nodes,
        *np.hstack(list(cells.values())),
        data.reset_index(drop=True),
        directed=True,
    )


@cache
def networks(data):
    folder = data / "social"
    found = {
        name: nl.read([folder / f"{name}-edges.csv", folder / f"{name}-nodes.csv"])
        for name in ("mesa", "magnolia", "sampson", "florentine-marriage")
    }
    lawyers = pd.DataFrame(np.loadtxt(folder / "lazega/ELattr.dat", int), columns=COLUMNS)
    found["firm"] = of_matrices(
        {kind: np.loadtxt(folder / f"lazega/{name}.dat") for kind, name in KINDS.items()}, lawyers
    )
    found["advice"] = found["firm"].only("advice", keep_nodes=True)
    found["partners"] = nl.Graph.from_scipy(np.loadtxt(folder / "lazega/ELwork36.dat")).with_nodes(
        lawyers[:36]
    )
    return found


def coverage(directed, count):
    """Returns, for networks drawn from known coefficients, whether each interval holds the true one."""
    rng = np.random.default_rng(0)
    nodes = pd.DataFrame({"team": rng.choice(list("abcd"), 100), "age": rng.normal(size=100)})
    formula = 'edges + nodematch("team") + absdiff("age") + gwesp(0.25, fixed=TRUE)' + " + mutual" * directed
    truth = np.array([-4.2, 1.0, -0.3, 0.6, 2.0][: 4 + directed])
    start = nl.Graph(nodes, *rng.integers(100, size=(2, 250)), directed=directed)
    covered = []
    for seed, ends in enumerate(drawn_networks(model_of(start, formula), truth, 100, count, rng)):
        with suppress(nl.InputError):
            table = alg.ergm(nl.Graph(nodes, *ends, directed=directed), formula, seed, draws=200).table
            covered.append((table["low"] < np.exp(truth)) & (np.exp(truth) < table["high"]))
    return pd.DataFrame(covered)


def p_values_without_a_relation(count, n=60):
    """Returns QAP's p-values for a network that is unrelated to the outcome. All three networks have hubs."""
    rng = np.random.default_rng(0)

    def with_hubs():
        sizes = rng.pareto(2, n) + 0.3
        return (rng.random((n, n)) < 0.15 * np.outer(sizes, sizes)) * (1.0 - np.eye(n))

    found = []
    for seed in range(count):
        control = with_hubs()
        outcome = np.where(rng.random((n, n)) < 0.3, control, with_hubs())
        graph = of_matrices({"outcome": outcome, "control": control, "unrelated": with_hubs()})
        found.append(alg.qap(graph, "outcome", ["control", "unrelated"], seed, 199).table["p_value"].iloc[2])
    return np.array(found)

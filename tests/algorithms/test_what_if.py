"""Removal against NetworkX, and epidemics against exact solutions."""

from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import linalg, optimize

import nodelens as nl
from nodelens import algorithms as alg


@pytest.mark.parametrize("by", ["random", "friends", "degree", "pagerank", "betweenness"])
def test_removal_agrees_with_networkx(by):
    graph = alg.erdos_renyi(60, 0.05)
    network, found = graph.to_networkx(), alg.remove_nodes(graph, by)
    for node, largest in found[1:].to_numpy():
        network.remove_node(node)
        assert largest == max(map(len, nx.connected_components(network)), default=0)
    if by == "degree":
        assert alg.degree(graph)[found["node"][1:]].is_monotonic_decreasing


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("model", ["SI", "SIR", "SIS"])
def test_the_mean_curve_solves_the_master_equation(model, directed):
    graph = nl.Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3], directed=directed)
    arcs, states = graph.to_scipy().toarray(), list(product("SIR", repeat=4))
    rates = np.zeros((81, 81))
    for (row, state), node in product(enumerate(states), range(4)):
        pressure = 0.8 * sum(arcs[other, node] for other in range(4) if state[other] == "I")
        after, rate = {"S": ("I", pressure), "I": (model[-1], 0.5), "R": ("R", 0)}[state[node]]
        rates[row, states.index((*state[:node], after, *state[node + 1 :]))] += rate
        rates[row, row] -= rate
    curve = alg.epidemic(graph, model, rate=0.8, duration=2, sources=["a"], until=4, runs=3000).curve
    for time, mean in curve[["time", "mean"]][::50].to_numpy():
        chances = linalg.expm(rates * time)[states.index(tuple("ISSS"))]
        assert mean == pytest.approx(chances @ [state.count("I") for state in states], abs=0.09)


def test_the_final_size_on_a_random_graph():
    graph = alg.erdos_renyi(5000, 8 / 5000)
    theory = optimize.brentq(lambda size: 1 - np.exp(-2.5 * size) - size, 0.1, 1)
    found = alg.epidemic(graph, r0=2.5, sources=20, runs=20)
    assert found.sizes.mean() / graph.n == pytest.approx(theory, abs=0.015)
    assert found.risk.sum() == pytest.approx(found.sizes.mean())


@pytest.mark.parametrize("order", ["forward", "backward"])
def test_a_certain_contagion_along_the_records_is_the_earliest_arrival(order):
    day = alg.school_day(order=order)
    found = alg.epidemic(day, "SI", rate=1, sources=["A1"], timed=True, runs=2)
    arrival = alg.earliest_arrival(day, "A1").dropna()
    assert set(found.risk.index[found.risk > 0]) == set(arrival.index)
    assert found.curve["median"].tolist() == [(arrival <= time).sum() for time in found.curve["time"]]


def test_recovery_along_the_records_is_in_the_times_own_numbers():
    graph = nl.Graph("abc", [0, 1], [1, 2], pd.DataFrame({"time": [0, 10]}))
    found = alg.epidemic(graph, rate=1, duration=10, sources=["a"], timed=True, runs=2000)
    assert found.risk["c"] == pytest.approx(np.exp(-1), abs=0.04)


def test_protecting_hubs_pays_and_the_protected_stay_well():
    graph = alg.barabasi_albert(600, 2)
    ill = alg.compare_protection(graph, runs=30, r0=4)["ill"]
    assert ill["degree"] < ill["friends"] < ill["random"] < ill["nobody"]
    safe = alg.whom_to_protect(graph)
    for model in ("SI", "SIR", "SIS"):
        assert not alg.epidemic(graph, model, protected=safe, runs=3).risk[safe].any()


def test_an_endless_run_is_refused():
    with pytest.raises(nl.InputError, match="Too many events"):
        alg.epidemic(alg.example("karate"), "SIS", until=1e12)

"""Rings, fans, shared things, trails and all shortest paths, on planted patterns and against NetworkX."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms import limits


def payments(seed, n=300, m=1500):
    rng = np.random.default_rng(seed)
    columns = rng.integers(n, size=m), rng.integers(n, size=m), rng.lognormal(6, 1, m), rng.uniform(0, 365, m)
    return pd.DataFrame(dict(zip(["source", "target", "weight", "time"], columns, strict=True)))


def graph_of(table, n=300):
    data = table[["weight", "time"]].reset_index(drop=True)
    return nl.Graph(list(map(str, range(n))), table["source"], table["target"], data, directed=True)


def with_rows(table, rows):
    return pd.concat([table, pd.DataFrame(rows, columns=table.columns)], ignore_index=True)


def test_the_21_rings_of_the_transfers_rank_first(data):
    graph = nl.read([data / "linked/transfers" / name for name in ("transactions.csv", "nodes.csv")])
    found = alg.rings(graph, shuffles=0)[:21]
    accounts = set(found["nodes"].explode())
    assert len(accounts) == 105
    assert graph.nodes.loc[list(accounts), "isFraud"].all()


@pytest.mark.parametrize("seed", range(4))
def test_rings_with_fees_and_in_order_of_time_rank_first(seed):
    rng = np.random.default_rng(100 + seed)
    planted = [rng.choice(300, size, replace=False).tolist() for size in (4, 5, 6, 7)]
    rows = []
    for ring in planted:
        amount, day = rng.lognormal(7, 0.5), rng.uniform(0, 340)
        for one, other in zip(ring, [*ring[1:], ring[0]], strict=True):
            amount, day = amount * rng.uniform(0.97, 0.995), day + rng.uniform(0.2, 2)
            rows.append((one, other, amount, day))
    found = alg.rings(graph_of(with_rows(payments(seed), rows)), shuffles=3)[:4]
    assert sorted(list(map(int, nodes)) for nodes in found["nodes"]) == sorted(planted)
    assert found["in_order"].all()
    assert (found["by_chance"] < 1).all()


def test_without_amounts_or_times_the_rings_are_networkxs_cycles():
    peer = nx.gnm_random_graph(40, 85, seed=1, directed=True)
    cycles = {frozenset(map(str, one)) for one in nx.simple_cycles(peer, 8) if len(one) > 2}
    found = alg.rings(nl.Graph.from_networkx(peer), top=10_000)
    assert len(cycles) > 10
    assert set(found["nodes"].map(frozenset)) == cycles


@pytest.mark.parametrize("search", [alg.rings, alg.fans])
def test_random_payments_seldom_have_a_lead_beyond_all_shuffles(search):
    firsts = [
        search(graph_of(payments(seed, 100, 400), 100), 1, 9, seed)["by_chance"][0] for seed in range(20)
    ]
    assert firsts.count(0) <= 5  # a tenth is expected


def test_a_search_among_very_many_cycles_stops_and_says_so():
    with pytest.warns(UserWarning, match="reached its limit"):
        found = alg.rings(nl.Graph.from_networkx(nx.complete_graph(60, nx.DiGraph)))
    assert len(found) == 100
    assert not found.attrs["is_complete"]


def test_a_burst_outranks_a_steady_hub():
    hub = [(other, 0, 50.0, 1.5 * other) for other in range(1, 240)]
    burst = [(7, other, 50.0, 100 + other / 1000) for other in range(250, 262)]
    first = alg.fans(graph_of(with_rows(payments(0), hub + burst))).iloc[0]
    assert (first["node"], first["direction"], first["counterparts"], first["by_chance"]) == (
        "7",
        "out",
        12,
        0,
    )


@pytest.mark.parametrize("forward", [True, False])
def test_a_trail_holds_what_a_search_of_all_pairs_of_records_reaches(forward):
    table = payments(3, 30, 400).query("source != target").reset_index(drop=True)
    pairs = table.reset_index().merge(table.reset_index(), left_on="target", right_on="source")
    pairs = pairs.query("0 < time_y - time_x <= 90 and 0.5 <= weight_y / weight_x <= 1")
    onward = nx.from_pandas_edgelist(pairs, "index_x", "index_y", create_using=nx.DiGraph)
    graph = graph_of(table, 30)
    for record in list(onward)[:40]:
        steps = nx.single_source_shortest_path_length(onward if forward else onward.reverse(), record)
        assert alg.trail(graph, record, forward, 90, 0.5)["step"].to_dict() == steps


@pytest.mark.parametrize("directed", [True, False])
def test_all_shortest_paths_are_networkxs(directed):
    peer = nx.relabel_nodes(nx.gnm_random_graph(60, 130, seed=2, directed=directed), str)
    graph = nl.Graph.from_networkx(peer)
    without = peer.subgraph(set(peer) - {"58", "59"})
    for one, other in np.random.default_rng(0).integers(58, size=(80, 2)).astype(str).tolist():
        wanted = nx.all_shortest_paths(without, one, other) if nx.has_path(without, one, other) else []
        assert sorted(alg.shortest_paths(graph, one, other, avoid=["58", "59"])) == sorted(wanted)


def test_a_grids_countless_shortest_paths_stop_at_the_limit():
    graph = nl.Graph.from_networkx(nx.convert_node_labels_to_integers(nx.grid_2d_graph(40, 40)))
    with pytest.warns(UserWarning, match="limit"):
        found = alg.shortest_paths(graph, "0", "1599")
    assert len(set(map(tuple, found))) == limits.SHORTEST_PATHS
    assert not found.is_complete


def test_links_are_predicted_only_where_the_schema_has_room(data):
    found = alg.predict_links(nl.read(data / "linked/chinook.sqlite"), top=200)
    pairs = {frozenset(end.split(":")[0] for end in row) for row in found[["source", "target"]].values}
    assert pairs
    assert pairs <= {frozenset(("Playlist", "Track")), frozenset(("Invoice", "Track"))}


@pytest.mark.parametrize("other", ["purchases", "small transfers"])
def test_records_of_another_size_make_no_ring_stand_out(other):
    large = payments(0, 100, 600).assign(weight=lambda table: 1000 * table["weight"], kind="transfer")
    small = payments(1, 100, 6000).assign(kind="transfer" if other == "purchases" else "fee")
    if other == "purchases":
        small["target"] += 100
    table = pd.concat([large, small], ignore_index=True)
    graph = nl.Graph(range(200), table["source"], table["target"], table.iloc[:, 2:], directed=True)
    assert (alg.rings(graph, shuffles=5)["by_chance"] == 0).sum() < 5
    assert "rings" not in [found.topic for found in alg.findings(graph)]

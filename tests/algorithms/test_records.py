"""Records, and what is chosen among them, against pandas and NetworkX."""

import datetime

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.core import merging
from samples import edge_set

START = pd.Timestamp("2020-01-01", tz="UTC")


def log(rows, nodes, seed, in_order=False):
    rng = np.random.default_rng(seed)
    hours = rng.integers(0, 2000, rows)
    table = pd.DataFrame(rng.integers(0, nodes, (rows, 2)), columns=["source", "target"]).astype(str)
    table["time"] = START + pd.to_timedelta(np.sort(hours) if in_order else hours, "h")
    return table.assign(weight=rng.integers(1, 9, rows), kind=rng.choice(["mail", "call", "visit"], rows))


def merged_by_pandas(table, directed, how="sum"):
    ends = table[["source", "target"]].to_numpy(str)
    ends = ends if directed else np.sort(ends, axis=1)
    return {(*pair, weight) for pair, weight in table["weight"].groupby(list(ends.T)).agg(how).items()}


def assert_is_graph_of(graph, table, directed):
    assert edge_set(graph) == merged_by_pandas(table, directed)
    assert set(graph.ids) == {*table["source"], *table["target"]}
    wanted = table.reset_index(drop=True)
    pd.testing.assert_frame_equal(graph.records[list(table)], wanted, check_dtype=False)


@given(
    seed=st.integers(0, 999),
    hours=st.lists(st.integers(-5, 2005), min_size=2, max_size=2).map(sorted),
    directed=st.booleans(),
    in_order=st.booleans(),
    has_ends=st.booleans(),
)
def test_a_window_is_the_graph_of_its_rows(seed, hours, directed, in_order, has_ends):
    table, (start, end) = log(80, 7, seed, in_order), (START + pd.Timedelta(hours=one) for one in hours)
    if has_ends:
        table["end"] = table["time"] + pd.to_timedelta(table["weight"] * 20, "h")
    alive = table[(table["time"] < end) & (table.get("end", table["time"]) >= start) & (start < end)]
    assert_is_graph_of(nl.Graph.from_pandas(table, directed=directed).between(start, end), alive, directed)


@pytest.mark.parametrize(("nodes", "in_order"), [(300, False), (30_000, True), (30_000, False)])
def test_the_kernels_for_long_logs_agree_with_pandas(nodes, in_order):
    table = log(3 * merging.KERNEL_FROM, nodes, 0, in_order)
    graph = nl.Graph.from_pandas(table, directed=True)
    assert edge_set(graph) == merged_by_pandas(table, True)
    alive = table[table["time"].between("2020-01-20", "2020-03-01", "left")]
    assert_is_graph_of(graph.between("2020-01-20", "2020-03-01"), alive, True)


@given(seed=st.integers(0, 999), kinds=st.sampled_from(["mail", ["call"], ["visit", "mail"]]))
def test_kinds_are_chosen_before_merging(seed, kinds):
    table = log(80, 6, seed)
    chosen = table[table["kind"].isin(np.atleast_1d(kinds))]
    graph = nl.Graph.from_pandas(table)
    assert_is_graph_of(graph.only(kinds), chosen, False)
    steps = [
        {"kind": "kinds", "values": np.atleast_1d(kinds)},
        {"kind": "time", "low": "2020-02", "high": "2020-02"},
    ]
    assert_is_graph_of(alg.filter_graph(graph, steps), chosen[chosen["time"].dt.month == 2], False)


@pytest.mark.parametrize("how", merging.REPEATS)
def test_the_way_to_merge_holds_in_a_window(how):
    table = log(200, 5, 1)
    ends = table[["source", "target"]].astype(int).to_numpy().T
    graph = nl.Graph(range(5), *ends, table[["time", "weight"]], repeats=how)
    assert edge_set(graph.between("2020-02-01")) == merged_by_pandas(
        table[table["time"] >= "2020-02"], False, how
    )


def test_an_edge_has_its_records_first_time_last_end_and_every_kind():
    data = pd.DataFrame({"time": [5, 2, 7, 1], "end": [6, 3, None, 4], "kind": ["b", "a", "a", "a"]})
    graph = nl.Graph("xyz", [0, 1, 1, 1], [1, 0, 2, 2], data)
    assert graph.edges.fillna(-1).to_numpy().tolist() == [
        ["x", "y", 1, 2, 6, "b, a", 2],
        ["y", "z", 1, 1, -1, "a", 2],
    ]
    assert graph.between(100).records["time"].tolist() == [7]  # it has not ended
    assert graph.between(4, 5).edges["count"].tolist() == [1]


def test_a_mirrored_list_keeps_its_rows_and_is_not_doubled_under_a_filter():
    data = pd.DataFrame({"weight": [2, 2, 3, 3], "note": list("pqqq")})
    graph = nl.Graph("abc", [0, 1, 1, 2], [1, 0, 2, 1], data)
    kept = alg.filter_graph(graph, [{"kind": "edge_categories", "column": "note", "values": ["q"]}])
    assert (len(graph.records), edge_set(graph)) == (4, {("a", "b", 2), ("b", "c", 3)})
    assert edge_set(kept) == edge_set(graph)


def test_a_reply_at_another_time_is_no_mirror():
    graph = nl.Graph("ab", [0, 1], [1, 0], pd.DataFrame({"time": [1, 2], "weight": [5, 5]}))
    assert edge_set(graph) == {("a", "b", 10)}


def test_a_filter_by_weight_asks_the_edge_or_the_record():
    graph = nl.Graph("abc", [0, 0, 1], [1, 1, 2], pd.DataFrame({"weight": [2, 2, 3]}))
    assert edge_set(alg.filter_graph(graph, [{"kind": "edge_range", "low": 4}])) == {("a", "b", 4)}
    assert edge_set(alg.filter_graph(graph, [{"kind": "record_range", "low": 3}])) == {("b", "c", 3)}


def test_a_graph_without_repeats_shares_its_arrays_with_its_records():
    graph = alg.example("les_miserables")
    assert graph.sources is graph.record_arrays.sources
    assert np.shares_memory(graph.weights, graph.record_arrays.weights)


@pytest.mark.parametrize(
    "start",
    ["2020-02-01", "1 Feb 2020", "2020-02", "2020-02-01T01:00+01:00", datetime.date(2020, 2, 1), 1580515200],
)
def test_a_bound_may_be_spelled_in_many_ways(start):
    table = log(300, 9, 2)
    assert len(nl.Graph.from_pandas(table).between(start).records) == (table["time"] >= "2020-02-01").sum()


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda graph: graph.between("01/02/2020"), "day or the month"),
        (lambda graph: graph.between(2020, 2021), "no date"),
        (lambda graph: graph.between("2021", "2020"), "after its end"),
        (lambda graph: graph.only("letter"), "mail"),
        (lambda _: alg.example("karate").between(1, 2), "no time"),
        (lambda _: alg.example("karate").only("a"), "no kind"),
        (lambda _: nl.Graph("ab", [0], [1], pd.DataFrame({"time": [3]})).between("2020-01-01"), "numbers"),
    ],
)
def test_a_bad_choice_names_its_cause(use, cause):
    with pytest.raises(nl.InputError, match=cause):
        use(nl.Graph.from_pandas(log(30, 4, 0)))


def test_pandas_columns_get_their_roles():
    table = pd.DataFrame({"source": [1, 1], "target": [2, 2], "Sent": ["03/04/2023", "05/04/2023"], "how": 7})
    graph = nl.Graph.from_pandas(table, time="sent", kind="how", dayfirst=True)
    assert graph.records["time"].dt.day.tolist() == [3, 5]
    assert (list(graph.records), graph.only(7).m) == (["source", "target", "weight", "time", "kind"], 1)
    assert "Sent" in graph.edges
    with pytest.raises(nl.InputError, match="dayfirst"):
        nl.Graph.from_pandas(table, time="Sent")


def test_a_multigraph_goes_in_and_out_whole():
    given = nx.MultiDiGraph(
        [("a", "b", {"weight": 2.0, "kind": "x"}), ("a", "b", {"weight": 3.0, "kind": "y"})]
    )
    graph = nl.Graph.from_networkx(given)
    assert (edge_set(graph), graph.kinds) == ({("a", "b", 5)}, ["x", "y"])
    assert list(graph.to_networkx(records=True).edges(data=True)) == list(given.edges(data=True))

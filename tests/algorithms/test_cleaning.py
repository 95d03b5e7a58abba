"""Merging, joining, appending and collapsing, against NetworkX and pandas. Also, the directed measures."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from nodelens import algorithms as alg
from samples import assert_edges

ROWS = st.lists(
    st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef"), st.integers(1, 9), st.integers(0, 99)),
    min_size=1,
)


def log(rows, **options):
    return nl.Graph.from_pandas(
        pd.DataFrame(rows, columns=["source", "target", "weight", "time"]), directed=True, **options
    )


def lone(*names):
    return nl.Graph(names, [], [])


def test_names_that_are_probably_the_same():
    found = alg.similar_names(
        lone("José Núñez", "jose  nunez", "Smith, John", "John Smith", "networks", "netwroks", "Łódź", "Lodz")
    )
    assert found.to_numpy().tolist() == [
        ["jose  nunez", "José Núñez", "case, spacing or accents"],
        ["Lodz", "Łódź", "case, spacing or accents"],
        ["John Smith", "Smith, John", "order of words"],
        ["netwroks", "networks", "near spelling"],
    ]
    different = [
        "Wang X.",
        "Wang Y.",
        "room 11",
        "room 12",
        "C",
        "C++",
        "1.5",
        "15",
        "-1",
        "1",
        "Jon",
        "Jan",
        "user1001",
        "user1002",
        "?",
        "!",
    ]
    assert alg.similar_names(lone(*different, "supervised learning", "unsupervised learning")).empty


def test_slips_are_found_among_many_names():
    rng = np.random.default_rng(0)
    names = ["".join(rng.choice(list("abcdefghijklmnop"), 10)) for _ in range(20_000)]
    slips = {
        name[:at] + "z" + name[at + 1 :]: name
        for name, at in zip(names, list(range(1, 10)) * 10, strict=False)
    }
    found = alg.similar_names(lone(*names, *slips))
    assert slips.items() <= dict(zip(found["node"], found["into"], strict=True)).items()
    assert len(found) < len(slips) + 5


@given(rows=ROWS)
def test_merging_keeps_every_record(rows):
    names = {"a": "b", "b": "c", "d": "new"}
    renamed = [(*({"a": "c"}.get(end, names.get(end, end)) for end in row[:2]), *row[2:]) for row in rows]
    merged = alg.merge_nodes(log(rows), names)
    assert merged.records.to_numpy().tolist() == log(renamed).records.to_numpy().tolist()


def test_a_thesaurus_matches_names_drops_nodes_and_says_what_it_missed(tmp_path):
    nodes = pd.DataFrame({"label": ["Ada", "ADA L.", "Ben", "?"], "age": [None, 36, 20, 1]}, list("1234"))
    nl.write(nl.Graph(nodes, [0, 1, 3], [2, 2, 2]), tmp_path / "g.gexf")
    (tmp_path / "names.txt").write_text("label\treplace by\nada l.\tada\n?\t\nCleo\tBen\n")
    graph = nl.read(tmp_path / "g.gexf", thesaurus=tmp_path / "names.txt")
    assert_edges(graph, "1-3:2")
    assert graph.nodes.to_dict("list") == {"label": ["Ada", "Ben"], "age": [36, 20]}
    assert "'Cleo'" in graph.notes[-1]
    for thesaurus, said in (
        ({"1": "2", "2": "1"}, "circle"),
        ([("1", "2"), ("1", "3")], "both"),
        (["12"], "pairs"),
    ):
        with pytest.raises(nl.InputError, match=said):
            alg.merge_nodes(graph, thesaurus)


def test_records_that_come_to_mirror_each_other_both_count():
    graph = nl.Graph("abx", [0, 1], [1, 2], pd.DataFrame({"weight": [2, 2]}))
    assert_edges(alg.merge_nodes(graph, {"x": "a"}), "a-b:4")


@given(first=ROWS, second=ROWS)
def test_appending_is_reading_both_at_once(first, second):
    more = pd.DataFrame(second, columns=["source", "target", "weight", "Day"])
    both = alg.append_records(log(first), nl.Graph.from_pandas(more, time="Day", directed=True))
    assert both.records.to_numpy().tolist() == log(first + second).records.to_numpy().tolist()


def test_appending_says_what_repeats_and_refuses_other_times():
    graph = log([("a", "b", 1, 5)])
    assert "count twice" in alg.append_records(graph, graph).notes[-1]
    with pytest.raises(nl.InputError, match="holds numbers, and that of the new rows dates"):
        alg.append_records(graph, log([("a", "b", 1, "2024-01-05")]))


def test_collapsing_matches_the_quotient_graph():
    graph = alg.example("karate")
    groups = alg.louvain(graph).labels.astype(str)
    blocks = {frozenset(members): group for group, members in groups.groupby(groups).groups.items()}
    quotient = nx.quotient_graph(graph.to_networkx(), list(blocks))
    collapsed = alg.collapse(graph, groups)
    between = collapsed.edges.query("source != target").iloc[:, :3].to_numpy()
    assert {(frozenset((u, v)), w) for u, v, w in between} == {
        (frozenset((blocks[u], blocks[v])), w) for u, v, w in quotient.edges(data="weight")
    }
    assert (collapsed.weights.sum(), collapsed.nodes["nodes"].sum()) == (graph.weights.sum(), graph.n)


def test_collapsed_groups_keep_times_and_gaps():
    graph = log([("a", "b", 1, 1), ("a", "c", 2, 9)])
    graph = graph.with_nodes(graph.nodes.assign(team=["x", None, None], age=[10, 20, 40]))
    collapsed = alg.collapse(graph, "team")
    assert collapsed.nodes["mean age"].to_dict() == {"x": 10, "(none)": 30}
    assert collapsed.between(5, None).weights.tolist() == [2]


def test_a_table_joins_by_any_column_on_either_side(tmp_path):
    nl.write(
        nl.Graph(pd.DataFrame({"label": ["Ada", "Ben"], "team": ["x", "x"]}, ["1", "2"]), [0], [1]),
        path := tmp_path / "g.gexf",
    )
    (table := tmp_path / "t.csv").write_text("person,age\nAda,36\nCleo,20\n")
    graph = nl.read(path, table)
    assert (graph.n, graph.nodes["age"].dropna().to_dict()) == (2, {"1": 36})
    assert ("such as 'Cleo'" in graph.notes[0], "such as '2'" in graph.notes[-1]) == (True, True)
    assert nl.read(path, pd.DataFrame({"code": ["x"], "floor": [3]}), key="code", on="team").nodes[
        "floor"
    ].tolist() == [3, 3]
    table.write_text("id,boss\n1,2\n2,1\n9,3\n")
    assert nl.read(path, table, key="boss", unmatched="skip").nodes["id"].tolist() == [2, 1]


def test_airports_join_their_routes(data):
    graph = nl.read(data / "records/routes.dat", data / "records/airports.dat")
    airports = pd.read_csv(data / "records/airports.dat", header=None, na_values="\\N", keep_default_na=False)
    expected = airports.dropna(subset=4).set_index(4)[6].reindex(graph.ids)
    assert graph.nodes["latitude"].dropna().to_dict() == pytest.approx(expected.dropna().to_dict())
    assert (graph.n, f"for {expected.isna().sum()} nodes" in graph.notes[-1]) == (3425, True)


@pytest.mark.parametrize("seed", range(5))
def test_the_directed_forms_match_networkx(seed):
    other = nx.gnp_random_graph(40, 0.04 * (1 + seed), seed, directed=True)
    graph = nl.Graph.from_networkx(other)
    assert alg.local_clustering(graph, directed=True).tolist() == pytest.approx(
        list(nx.clustering(other).values())
    )
    assert alg.assortativity(graph, directed=True) == pytest.approx(
        nx.degree_assortativity_coefficient(other)
    )
    assert alg.degree(graph, normalized=True).tolist() == pytest.approx(
        list(nx.degree_centrality(other).values())
    )
    assert alg.local_clustering(graph).tolist() == pytest.approx(
        list(nx.clustering(other.to_undirected()).values())
    )

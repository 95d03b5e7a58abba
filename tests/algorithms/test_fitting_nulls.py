"""A null model keeps what the making of a network forces, so that none of it passes for a finding."""

from collections import Counter

import by_design
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.models.row_shuffles import Rows
from nodelens.components.verdicts import structure


def topics(graph):
    return {one.topic for one in alg.findings(graph)}


def memberships(graph, rows):
    """Each row's members. A shuffled graph's records stand in the order of the original's."""
    ends = graph.records[["source", "target"]].assign(row=rows).melt("row")
    return ends.groupby("row")["value"].agg(set)


@pytest.mark.parametrize("model", ["random", "rewired"])
def test_shuffled_rows_keep_their_sizes_and_link_all_their_members(model, tmp_path):
    table = by_design.papers(0, uneven=True)
    graph = by_design.linked(table, tmp_path)
    teams = table["Authors"].str.split("; ")
    drawn = alg.null_graph(graph, model, seed=1)
    dealt = memberships(drawn, graph.records["row"])
    assert dealt.map(len).tolist() == teams.map(len).tolist()
    assert dealt.tolist() != teams.map(set).tolist()
    cliques = nx.compose_all(nx.complete_graph(team) for team in dealt)
    assert nx.utils.edges_equal(drawn.to_networkx().edges, cliques.edges)
    papers, own = (Counter(rows.explode()) for rows in (dealt, teams))
    assert papers.keys() == own.keys()
    assert (papers == own) == (model == "rewired")


def test_two_papers_of_one_title_are_two_rows():
    data = pd.DataFrame({"paper": ["Editorial"] * 4})
    graph = nl.Graph("abcde", [0, 0, 1, 3], [1, 2, 2, 4], data, roles=nl.algorithms.graph.Roles(row="paper"))
    assert Rows(graph).of_records.tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize(
    "options", [{}, {"counting": "fractional"}, {"normalise": "association"}, {"normalise": "jaccard"}]
)
def test_random_teams_have_at_most_their_busy_authors_to_find(options, tmp_path):
    for seed in range(2):
        graph = by_design.linked(by_design.papers(seed, uneven=True), tmp_path, **options)
        assert topics(graph) <= {"hubs", "nothing"}


def test_the_pages_find_no_clustering_in_random_teams(tmp_path):
    graph = by_design.linked(by_design.papers(0), tmp_path)
    chance = alg.against_chance(graph, "clustering")
    assert not any(one.is_clear for one in chance.values())
    assert structure.read_world(alg.against_null_models(graph, 20))[0] == "Not a small world"
    assert not Comparison.of_row(alg.modularity_against_null(graph, 20)).is_clear
    assert not Comparison.of_row(alg.triads_against_null(graph).loc["300"]).is_clear


def test_teams_within_departments_are_found(tmp_path):
    departments = [
        by_design.papers(seed, 40, 40).replace("Author", f"Dept{seed}x", regex=True) for seed in range(4)
    ]
    assert "groups" in topics(by_design.linked(pd.concat(departments), tmp_path))


def test_rows_outlast_a_filter_and_a_saved_file(tmp_path):
    graph = by_design.linked(by_design.papers(0), tmp_path, normalise="cosine")
    nl.write(graph, tmp_path / "work.nodelens")
    reopened = nl.read(tmp_path / "work.nodelens")
    pd.testing.assert_frame_equal(alg.null_graph(reopened).edges, alg.null_graph(graph).edges)
    assert topics(reopened.between(2015)) == {"nothing"}


def test_a_bibliography_is_set_beside_shuffled_papers(data):
    for network in ("keywords", "coupling"):
        claims = [
            one for one in alg.findings(nl.read(data / "tables/wos.txt", network=network)) if one.p_value
        ]
        assert claims
        assert not any("rewired" in one.evidence or "random graphs" in one.evidence for one in claims)


def test_one_giant_paper_is_no_change(tmp_path):
    rng = np.random.default_rng(0)
    teams = by_design.papers(0, 60, 200)["Authors"]
    table = pd.DataFrame({"Authors": rng.choice(teams, 600), "Year": np.repeat(range(2010, 2025), 40)})
    table.loc[600] = "; ".join(f"Physicist{one:04}" for one in range(300)), 2022
    graph = by_design.linked(table, tmp_path)
    assert not alg.change_points(graph, 1)["is_change"].any()
    later = table["Year"] >= 2018
    table.loc[later, "Authors"] = table.loc[later, "Authors"].str.replace("Author", "Newcomer")
    changes = alg.change_points(by_design.linked(table, tmp_path), 1)
    assert changes.loc[changes["is_change"], "time"].tolist() == [2018]


def test_a_paper_keeps_one_time_when_times_are_shuffled(tmp_path):
    graph = by_design.linked(by_design.papers(0), tmp_path)
    own, dealt = (one.records.groupby("row")["time"] for one in (graph, alg.shuffled_times(graph)))
    assert dealt.nunique().max() == 1
    assert sorted(dealt.first()) == sorted(own.first()) != dealt.first().tolist()
    table = alg.snapshots(graph, 3, figures=["clustering"], shuffles=10)
    assert table["clustering shuffled"].mean() == pytest.approx(table["clustering"].mean(), abs=0.03)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("model", ["rewired", "returned"])
def test_rewiring_keeps_each_kind_and_their_overlap(directed, model):
    graph = by_design.overlapping_kinds(0, directed)
    drawn = alg.null_graph(graph, model).edges.assign(kind=graph.edges["kind"])

    def degrees(edges):
        ends = edges.melt("kind", ["source", "target"], "end", "node")
        return ends.value_counts(["kind", "node", *["end"] * directed]).sort_index()

    if model == "returned" and directed:  # the few returned pairs are shuffled together, whatever their kinds
        graph_edges, drawn = graph.edges.assign(kind=""), drawn.assign(kind="")
    else:
        graph_edges = graph.edges
    pd.testing.assert_series_equal(degrees(drawn), degrees(graph_edges))
    assert len(drawn.merge(graph.edges, on=["source", "target"])) < 0.2 * graph.m


def test_returned_ties_can_be_kept():
    network = nx.gnm_random_graph(40, 500, 0, directed=True)
    drawn = alg.null_graph(nl.Graph.from_networkx(network), "returned").to_networkx()
    drawn = nx.relabel_nodes(drawn, int)
    assert nx.reciprocity(drawn, drawn) == nx.reciprocity(network, network)
    assert (dict(drawn.in_degree), dict(drawn.out_degree)) == (
        dict(network.in_degree),
        dict(network.out_degree),
    )
    assert set(drawn.edges) != set(network.edges)


@pytest.mark.parametrize("model", ["random", "rewired"])
def test_two_modes_stay_two_modes(model):
    graph = by_design.two_modes(0)
    drawn = alg.null_graph(graph, model)
    mode = graph.nodes["bipartite"]
    assert drawn.m == graph.m
    assert (mode[drawn.edges["source"]].to_numpy() != mode[drawn.edges["target"]].to_numpy()).all()
    assert alg.degree(drawn).equals(alg.degree(graph)) == (model == "rewired")


def test_a_plain_graph_gets_the_usual_models():
    graph = alg.example("karate")
    assert alg.null_graph(graph, "random", 3).edges.equals(alg.random_like(graph, 3).edges)
    assert alg.null_graph(graph, "rewired", 3).edges.equals(alg.rewired(graph, 3).edges)


@pytest.mark.parametrize(
    ("make", "true"),
    [
        (by_design.both_ways, {"returned"}),
        (by_design.overlapping_kinds, {"nothing"}),
        (by_design.two_modes, {"nothing"}),
        (by_design.flows, {"heavyweight"}),
        (lambda seed: by_design.flows(seed, regions=3), {"heavyweight", "groups"}),
    ],
)
def test_only_what_was_put_in_is_found(make, true):
    assert [topics(make(seed)) for seed in range(2)] == [true, true]


def test_shuffled_weights_keep_the_strengths_about_the_same():
    graph = by_design.flows(0)
    own, drawn = (
        pd.Series(dict(one.to_networkx().degree(weight="weight"))) for one in (graph, alg.null_graph(graph))
    )
    assert (drawn / own).between(0.6, 1.6).all()
    assert own.max() > 10 * own.min()


def test_the_weights_of_a_full_table_make_groups():
    block = np.arange(15) // 5
    [found] = alg.findings(nl.Graph.from_scipy(np.where(block[:, None] == block, 90, 2) * (1 - np.eye(15))))
    assert found.title == "3 groups"
    assert (found.groups.groupby(block).nunique() == 1).all()


def test_a_class_is_no_hub(tmp_path):
    lines = [f"ex:p{at} a ex:Person ; ex:knows ex:p{(at + 1) % 24} ." for at in range(24)]
    (tmp_path / "people.ttl").write_text("\n".join(["@prefix ex: <http://example.org/> .", *lines]))
    assert "hubs" not in topics(nl.read(tmp_path / "people.ttl"))


def test_countries_and_codes_are_no_slips_even_if_they_are_not_tied():
    names = ["Iceland", "Ireland", "ABCK1A", "ABCK1B", "Johnson", "Jonhson", "hub"]
    found = alg.similar_names(nl.Graph(names, range(6), [6] * 6))
    assert found[["node", "into"]].to_numpy().tolist() == [["Jonhson", "Johnson"]]


def test_streets_join_near_places():
    network = nx.random_geometric_graph(300, 0.09, seed=0)
    for values in network.nodes.values():
        values["x"], values["y"] = values.pop("pos")
    assert "triangles" in topics(nl.Graph.from_networkx(network))  # x and y may be a layout
    nx.set_edge_attributes(network, 1.5, "length")
    found = topics(nl.Graph.from_networkx(network))
    assert "nearness" in found
    assert "triangles" not in found


def test_returning_each_tie_changes_no_verdict_about_structure():
    club = nx.karate_club_graph()
    for topic, figure, arcs in [
        ("cores", "deepest", 2),
        ("components", "single", 1),
        ("degrees", "spread", 2),
    ]:
        plain, both_ways = (alg.against_chance(one, topic)[figure] for one in (club, nx.DiGraph(club)))
        assert both_ways.expected == pytest.approx(arcs * plain.expected, abs=arcs * plain.spread / 2)
    assert not alg.against_chance(nx.DiGraph(club), "cores")["deepest"].is_above
    assert alg.against_chance(nx.DiGraph(club), "degrees")["reciprocity"].is_above


def test_random_dyads_keep_the_returned_and_the_one_way_ties():
    graph = nx.gnp_random_graph(30, 0.3, seed=0, directed=True)
    drawn = alg.null_graph(graph, "dyads", seed=1).to_networkx()
    assert (drawn.size(), nx.reciprocity(drawn)) == (graph.size(), nx.reciprocity(graph))
    assert not nx.is_isomorphic(drawn, graph)

"""Other libraries' graphs, results that show themselves, and the commands."""

import base64
import io
import pickle
import socket
import sys

import networkx as nx
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens import cli
from nodelens.notebook import viewing

NETWORK = nx.karate_club_graph()


def test_every_algorithm_takes_other_graphs_and_gives_their_keys_back():
    theirs = pd.Series(nx.betweenness_centrality(NETWORK))
    for network in (NETWORK, nx.to_pandas_edgelist(NETWORK), nx.to_pandas_adjacency(NETWORK)):
        assert alg.betweenness(network)["33"] == pytest.approx(theirs[33])
    for network in (NETWORK, nx.to_pandas_edgelist(NETWORK)):
        assert (alg.betweenness(graph=network, original_keys=True) - theirs).abs().max(skipna=False) < 1e-12
    assert set(alg.louvain(NETWORK, original_keys=True).labels.index) == set(NETWORK)
    assert not NETWORK.has_edge(*alg.predict_links(NETWORK, original_keys=True).iloc[0, :2].astype(int))
    assert alg.LinkPredictor(NETWORK).score([(0, 9), (0, 1)]).isna().tolist() == [False, True]
    with pytest.raises(nl.InputError, match="A list is no network"):
        alg.pagerank([])
    assert pickle.dumps(alg.pagerank)  # a pool of processes needs that


@pytest.mark.parametrize("network", [nx.grid_2d_graph(2, 3), nx.Graph([(1, "a"), (2.5, 1), ((0, 1), "a")])])
def test_keys_of_any_kind_survive_a_round_trip_and_a_subgraph(network):
    graph = nl.Graph.from_networkx(network)
    assert nx.utils.edges_equal(graph.to_networkx(original_keys=True).edges, network.edges)
    assert (
        list(graph.subgraph(graph.ids != graph.ids[0]).to_networkx(original_keys=True)) == list(network)[1:]
    )


def test_results_show_themselves_briefly_and_names_stay_text():
    graph = nl.Graph.from_networkx(nx.relabel_nodes(NETWORK, {0: "<b>x</b>"}))
    filled = alg.fill_labels(graph, graph.nodes["club"][::2], "harmonic")
    results = [
        graph,
        alg.louvain(graph),
        alg.fit_power_law(graph, resamples=2),
        alg.link_trial(graph, ["jaccard"], repeats=1),
        filled,
        filled.held_out,
        filled.propagation,
        alg.homophily(graph, "club"),
    ]
    for result in results:
        assert len(repr(result)) < 150
        assert "<b>" not in result._repr_html_()
    assert f"modularity {results[1].modularity:.3f}" in repr(results[1])
    assert "&lt;b&gt;x" in graph._repr_html_()


def test_a_view_needs_no_port_keeps_a_still_picture_and_names_a_missing_extra(monkeypatch):
    monkeypatch.setattr(socket.socket, "bind", None)
    view = nl.view(NETWORK, colour="club", size=dict(NETWORK.degree), labels={0: "Mr Hi"})
    assert (view.colour, view.size, view.labels["0"]) == ("club", "size", "Mr Hi")
    assert base64.b64decode(view._repr_mimebundle_()[0]["image/png"]).startswith(b"\x89PNG")
    assert view._channel.answer("GET", f"graphs/{view._key}/colours?column=club", None)[0]["status"] == 200
    for wrong in ({"colour": "nothing"}, {"labels": "nothing"}, {"size": {"nobody": 1}}):
        with pytest.raises(nl.InputError):
            view.restyle(**wrong)
    assert (view.colour, view.labels["0"]) == ("club", "Mr Hi")
    monkeypatch.setattr(viewing, "find_spec", lambda _: None)
    with pytest.raises(ImportError, match=r"anywidget.*nodelens\[notebook\]"):
        nl.view(NETWORK)


def test_a_report_has_the_chosen_sections_columns_and_measures(tmp_path):
    graph = alg.example("karate")
    graph = graph.with_nodes(graph.nodes.assign(secret="salary", team=list("xy") * 17))
    text = nl.report(graph, tmp_path / "r.html", ["Size", "mixing"], ["team"], ["core"]).read_text("utf-8")
    headings = [part.partition("<")[0].rpartition(">")[2] for part in text.split('<h2 class="" style=""')[1:]]
    assert headings == ["Size", "Who ties with whom", "Computed columns"]
    assert ("salary" in text, "Officer" in text, "By team" in text) == (False, False, True)
    with pytest.raises(nl.InputError, match="findings"):
        nl.report(graph, tmp_path / "r.html", ["nothing"])


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    graph = alg.example("karate")
    nl.write(graph.with_nodes(graph.nodes.assign(club=graph.nodes["club"][::2])), "club.graphml")

    def run(line, code=0):
        monkeypatch.setattr(sys, "argv", ["nodelens", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        assert (stopped.value.code or 0) == code
        return pd.read_csv(io.StringIO(capsys.readouterr().out))

    return run


def test_the_commands_rank_links_and_fill_a_column(run):
    best = max(nx.adamic_adar_index(NETWORK), key=lambda pair: pair[2])
    assert run("links club.graphml --top 1").iloc[0].tolist() == pytest.approx(best)
    assert run("links club.graphml --each --top 3").groupby("source").size().tolist() == [3] * 34
    assert run("links club.graphml --test")["auc"][0] > 0.6
    filled = run("fill club.graphml --column club")
    assert (filled["club"] == [club for _, club in NETWORK.nodes(data="club")]).sum() >= 32
    assert filled["club origin"].tolist() == ["given", "predicted"] * 17


def test_each_file_gets_a_row_and_a_bad_one_its_reason(run):
    table = run("summary --each club.graphml gone.csv", code=2)
    assert (table["triangles"][0], table["error"].notna().tolist()) == (45, [False, True])

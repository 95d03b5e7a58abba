import io

import networkx as nx
import pandas as pd
import pytest

import nodelens as nl

pytestmark = pytest.mark.slow


def test_a_graph_is_judged_against_chance_and_against_others(start, tmp_path):
    ring = nx.connected_watts_strogatz_graph(120, 6, 0.1, seed=1)
    app = start(nl.Graph.from_networkx(ring))
    app.go("Structure")
    app.tab("Power law")
    app.shows("Not a power law")
    app.tab("Cores")
    assert app.figure("Deepest core") == max(nx.core_number(ring).values())

    app.tab("Beside chance")
    app.shows("A small world")
    assert app.figure("Clustering over random") == pytest.approx(
        nx.average_clustering(ring) / nx.density(ring), rel=0.15
    )
    assert app.results_table()["Transitivity"][0] == f"{nx.transitivity(ring):.3f}"
    assert app.results_table()["Largest degree"][3] == "0.0"  # rewiring keeps it
    saved = app.download("a[title='Download this table']", "graph-null-models.csv", tmp_path)
    row = pd.read_csv(io.BytesIO(saved)).iloc[0]
    assert app.results_table()["Mean clustering"][1] == f"+{(row['observed'] - row['mean']) / row['sd']:.1f}"

    arcs = nx.DiGraph(nx.scale_free_graph(300, seed=2))
    arcs.remove_edges_from(list(nx.selfloop_edges(arcs)))
    nx.write_graphml(arcs, tmp_path / "arcs.graphml")
    app.upload(tmp_path / "arcs.graphml")
    app.shows("directed", "#graph-size")
    app.tab("Distribution")
    assert app.figure("Reciprocity") == pytest.approx(nx.reciprocity(arcs), rel=0.01)
    app.tab("Compare")
    assert app.results_table()["Edges"] == [str(len(arcs.edges)), "360"]
    assert app.results_table()["Reciprocity"][1] == "–"
    degrees, overlaid = pd.Series(dict(ring.degree)), app.trace("overlay", 1)
    assert overlaid["y"] == pytest.approx([(degrees >= k).mean() for k in overlaid["x"]])
    app.pick(".mantine-MultiSelect-input", "This one, rewired")
    assert app.trace("overlay", 2)["y"] == app.trace("overlay", 0)["y"]


def test_a_scatter_is_brushed_together_with_the_canvas(start):
    club = nx.Graph((f"n{u}", f"n{v}") for u, v in nx.karate_club_graph().edges)
    both = pd.DataFrame({"x": dict(club.degree), "y": nx.betweenness_centrality(club)})
    app = start(nl.Graph.from_networkx(club))
    app.go("Centrality")
    app.tab("Scatter")
    assert app.figure("Rank correlation, ρ") == round(both.round(12).corr("spearman").iloc[0, 1], 3)
    app.chart_pointer("scatter", (8.5, 0.35), (17.5, 0.1))
    assert app.lit() == set(both.query("x > 8.5 and 0.1 < y < 0.35").index)
    assert set(app.trace("scatter", 1)["text"]) == app.lit()
    app.press("Clear")
    assert app.trace("scatter", 1)["text"] == []
    app.click_node("n11")
    assert app.trace("scatter", 1)["text"] == ["n11"]

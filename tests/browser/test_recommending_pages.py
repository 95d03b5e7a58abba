"""Recommendations, nodes alike and several labels, in the browser."""

import io

import networkx as nx
import pandas as pd

import nodelens as nl
from nodelens import algorithms as alg


def test_a_person_gets_a_list_and_a_thing_its_companions(start, tmp_path):
    graph = nl.Graph.from_networkx(nx.davis_southern_women_graph())
    recommender = alg.Recommender(graph)
    app = start(graph)
    app.go("Links")
    app.shows(recommender.verdict)
    app.click_node("Flora Price")
    app.shows("For Flora Price")
    app.shows(recommender.recommend("Flora Price")["reason"][0])
    app.click_node("E8")
    app.shows(recommender.similar("E8")["reason"][0])
    lists = pd.read_csv(io.BytesIO(app.download("a[href*='lists.csv']", "graph-lists.csv", tmp_path)))
    assert lists["target"].tolist() == recommender.recommend(top=20)["target"].tolist()


def test_nodes_alike_and_several_labels(start):
    graph = alg.planted_partition(3, 20, 0.5, 0.02)
    tags = pd.Series(["art", "art; law", "sea"]).repeat(20).set_axis(graph.ids)
    app = start(graph.with_nodes(pd.DataFrame({"tags": tags[::2]}, graph.ids)))
    app.tab("Nodes alike")
    app.click_node("7")
    app.shows("Most like 7")
    alike = alg.most_alike(alg.embed(graph, 8), "7")
    app.shows(f"{alike.iloc[0]:.3f}")
    app.until(lambda: app.lit() == {"7", *alike.index})
    app.tab("Fill gaps")
    app.shows("several of the 3 labels")
    app.shows("art; law")


def test_the_page_says_that_low_ratings_are_no_liking(start):
    rows = [(f"u{user}", f"f{(user + step) % 15}", 3 + step % 3) for user in range(30) for step in range(5)]
    rows.append(("u0", "f9", 1))
    app = start(nl.Graph.from_pandas(pd.DataFrame(rows, columns=["source", "target", "rating"])))
    app.go("Links")
    app.shows("Ratings below 3 don't count as liking, which leaves out 1 record.")


def test_a_filter_puts_nothing_on_a_list_that_the_person_has(start, tmp_path):
    rows = [(f"u{user}", f"f{(user + step) % 15}", 2001 + step) for user in range(30) for step in range(8)]
    table = pd.DataFrame(rows, columns=["source", "target", "time"])
    app = start(nl.Graph.from_pandas(table))
    app.go("Filter")
    app.press("The latest records, from 2007")
    app.go("Links")
    app.shows("30 lists")
    lists = pd.read_csv(io.BytesIO(app.download("a[href*='lists.csv']", "graph-lists.csv", tmp_path)))
    assert len(lists) == 30 * 7
    assert lists.merge(table).empty


def test_films_have_titles_and_a_filter_on_their_genre_keeps_the_viewers(start, tmp_path):
    network = nx.Graph()
    network.add_nodes_from((f"u{user}" for user in range(30)), mode="user")
    for film in range(15):
        network.add_node(f"f{film}", mode="film", title=f"Film {film}", genre=("comedy", "drama")[film % 2])
    network.add_edges_from((f"u{user}", f"f{(user + step) % 15}") for user in range(30) for step in range(5))
    app = start(nl.Graph.from_networkx(network))
    app.go("Structure")
    app.shows("Of the pairs with one node of each mode, 33.3% are linked.")
    app.go("Filter")
    app.pick('input[aria-label="Add a filter"]', "genre")
    app.pick('input[aria-label="Values to keep"]', "drama (7)")
    app.shows("Leaves 37 nodes and 70 edges", "#frame")
    app.go("Links")
    app.shows("For u0")
    own = pd.read_csv(io.BytesIO(app.download("a[href*='own-list.csv']", "graph-own-list.csv", tmp_path)))
    assert own["target name"].tolist() == own["target"].str.replace("f", "Film ").tolist()
    assert sorted(own["target"]) == ["f11", "f13", "f5", "f7", "f9"]

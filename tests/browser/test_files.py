import networkx as nx
import pandas as pd
import pytest
from selenium.webdriver.support.select import Select

import nodelens as nl


def test_an_ambiguous_file_opens_in_the_preview_and_can_be_adjusted_later(start, tmp_path):
    (tmp_path / "trade.csv").write_text("Trade\nfrom;to;weight;via\na;b;1.500;c\nb;a;2.000;c\na;b;3;d\n")
    app = start()
    app.upload(tmp_path / "trade.csv")
    app.shows("Line 3: In the weight '1.500'", "#preview")
    assert app.text(".faulty-row").split() == ["3", "a", "b", "1.500", "c"]
    assert app.text(".first-rows thead").split() == ["source", "target", "weight"]
    assert app.menu("Separator").get_attribute("placeholder") == "semicolon"
    assert not app.find("#import-open").is_enabled()
    assert "Link the values of" not in app.text(".import-options")
    app.set_menu("Decimal mark", "comma, 1,5")
    app.shows("2 nodes · 2 edges · 3 records · directed", "#import-size")
    app.set_menu("Direction", "undirected")
    app.shows("2 nodes · 1 edge · 3 records · undirected", "#import-size")
    app.set_menu("Direction", "directed")
    app.set_menu("Repeated edges", "weights: max")
    app.click("#import-open")
    app.shows("2 nodes · 2 edges · 3 records · directed", "#graph-size")
    assert app.text("#notes").startswith("Skipped 1 line of title")
    saved = app.download("a[title='Download the edge table']", "trade-edges.csv", tmp_path)
    assert b"a,b,Directed,1500.0" in saved

    app.click("#adjust")
    app.shows("2 nodes · 2 edges", "#import-size")
    assert app.menu("Decimal mark").get_attribute("value") == "comma, 1,5"
    app.set_menu("Target", "via")
    app.shows("4 nodes · 3 edges", "#import-size")
    app.click("#import-cancel")
    assert app.view("scene.n") == 2


@pytest.mark.slow
def test_files_come_together_and_two_modes_are_projected(start, tmp_path):
    women = nx.davis_southern_women_graph()
    nx.to_pandas_edgelist(women).to_csv(tmp_path / "b.csv", index=False)
    kinds = {node: ["woman", "event"][side] for node, side in women.nodes(data="bipartite")}
    pd.Series(kinds | {"Nobody": "woman"}, name="kind").rename_axis("id").to_excel(tmp_path / "a.xlsx")
    (tmp_path / "ages.csv").write_text("id,age\nE1,3\nE2,4\n")
    app = start()
    app.upload(tmp_path / "a.xlsx", tmp_path / "b.csv")
    app.shows("33 nodes · 89 edges", "#graph-size")
    assert "Added 1 lone node that only 'a.xlsx' has, such as 'Nobody'" in app.text("#notes")

    app.upload(tmp_path / "ages.csv")
    app.shows("looks like a table of nodes", "#preview")
    app.click("#import-join")
    app.shows("Joined 'ages.csv' to 2 nodes", "#notes")
    app.until(lambda: not app.all("#import-join"))
    app.press("event")
    events = nx.bipartite.projected_graph(women, women.graph["bottom"])
    app.shows(f"14 nodes · {events.size()} edges", "#graph-size")


def test_a_files_look_is_drawn_and_the_view_is_saved(start, tmp_path):
    look = {
        "x": [0.0, 10, 10],
        "y": [0.0, 0, 5],
        "color": ["#aa0000", "#00aa00", "#0000aa"],
        "size": [1.0, 1, 9],
    }
    nl.write(nl.Graph(pd.DataFrame(look, list("abc")), [0, 1], [1, 2]), tmp_path / "given.gexf")
    app = start(tmp_path / "given.gexf")
    (left, bottom), corner, (right, top) = places = [app.place(node) for node in "abc"]
    assert (corner, right - left) == ([right, bottom], pytest.approx(2 * (bottom - top)))  # y is up in GEXF
    assert [app.drawn_colour(node)[:7] for node in "abc"] == look["color"]
    assert app.view("[...scene.shares]") == [0, 0, 1]
    app.click("[aria-label='Lay out again']")
    assert app.place("a") != places[0]
    app.click('[aria-label="Use the file\'s positions"]')
    assert [app.place(node) for node in "abc"] == places

    app.choose("colour", "degree")
    drawn = [app.drawn_colour(node)[:7] for node in "abc"]
    Select(app.find("#export-format")).select_by_value(".graphml")
    saved = nx.parse_graphml(app.download("#export", "given.graphml", tmp_path).decode()).nodes
    assert [saved[node]["color"] for node in "abc"] == drawn
    assert (saved["b"]["degree"], saved["b"]["original color"], saved["c"]["size"]) == (2, "#00aa00", 9)
    assert saved["c"]["y"] < saved["b"]["y"]  # and down in GraphML
    Select(app.find("#export-format")).select_by_value(".csv")
    app.download("#export", "given.zip", tmp_path)
    assert nl.read(tmp_path / "given.zip").nodes["color"].tolist() == drawn

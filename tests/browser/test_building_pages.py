"""From a table or an export of papers to a network, and cleaning it, in the browser."""

import pandas as pd

import nodelens as nl

PREVIEW = ".import-preview"


def test_a_keyword_map_in_two_clicks_and_its_names_merged(start, data):
    app = start()
    app.upload(data / "tables/scopus.csv")
    app.shows("916 nodes", "#import-size")
    before = app.find("#import-picture img").get_attribute("src")
    app.press("Keywords", PREVIEW)
    app.shows("732 nodes · 2,683 edges", "#import-size")
    assert app.find("#import-picture img").get_attribute("src") != before
    app.click("#import-open")
    app.shows("732 nodes", "#graph-size")
    app.until(lambda: len(app.groups()) > 10)
    assert "community" in app.text("#canvas > .legend")

    app.tab("Node")
    table = pd.read_csv(data / "tables/scopus.csv")
    has_it = (
        table["Author Keywords"]
        .str.lower()
        .str.split("; ")
        .map(lambda words: "data science education" in words, "ignore")
    )
    papers = table[has_it.fillna(False).astype(bool)].sort_values("Cited by")
    app.shows(f"{len(papers)} papers")
    assert app.rows()[0] == [f"{papers['Title'].iloc[-1]} ({papers['Year'].iloc[-1]})"]

    app.go("Clean")
    app.shows("Data Sci-ence → Data science")
    app.click("#merge-ticked")
    app.shows("726 nodes", "#graph-size")
    app.click("#undo")
    app.shows("732 nodes", "#graph-size")

    app.press("More rows")
    app.upload(data / "tables/wos.txt")
    both = nl.read([data / "tables/scopus.csv", data / "tables/wos.txt"], network="keywords")
    app.shows(f"{both.n} nodes", "#graph-size")
    app.shows("Read 325 papers")


def test_a_table_is_linked_joined_added_to_and_collapsed(start, tmp_path):
    files = {
        "papers.csv": 'Title,Authors,Year\nMoss,"Al; Bo; Cy",2019\nFerns,"Al; Bo",2021\nLichen,Di,2021\n',
        "more.csv": 'Title,Authors,Year\nOaks,"Di; Ed",2022\n',
        "people.csv": "person,team\nAl,x\nBo,x\nCy,y\nDi,y\nEd,y\n",
        "names.csv": "label,replace by\ned,Di\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    app = start()
    app.upload(tmp_path / "papers.csv")
    app.shows("What should be linked?", PREVIEW)
    app.press("Two kinds of node", PREVIEW)
    app.shows("7 nodes", "#import-size")
    app.press("Rows that share a value", PREVIEW)
    app.shows("3 nodes · 1 edge", "#import-size")
    app.press("Values that share a row", PREVIEW)
    app.set_menu("Least count", "2")
    app.shows("2 nodes · 1 edge", "#import-size")
    app.set_menu("Least count", "1")
    app.click("#import-open")
    app.shows("4 nodes · 3 edges", "#graph-size")

    app.go("Clean")
    steps = {
        "More rows": ("more.csv", "Stacked 2 files"),
        "Node table": ("people.csv", "Joined"),
        "Thesaurus": ("names.csv", "Merged 1 node"),
    }
    for button, (name, said) in steps.items():
        app.press(button)
        app.upload(tmp_path / name)
        app.shows(said)
    app.click("#collapse")
    app.shows("2 nodes · 1 edge", "#graph-size")
    assert sorted(app.view("scene.names")) == ["x", "y"]

"""Sources and steps in the browser: more rows, a restart, and the same work on other data."""

import json

import pandas as pd

import nodelens as nl

PREVIEW = ".import-preview"


def space_of(site):
    (space,) = site.app.server.extensions["nodelens.visitors"]._workspaces.values()
    return space


def restart(app, start, site, folder):
    app.driver.get("about:blank")
    space_of(site).save()
    return start(None, folder)


def give(app, button, *paths):
    app.press(button, "#page")
    app.upload(*paths)


def test_routes_cut_in_two_joined_appended_and_collapsed_equal_pandas(start, site, data, tmp_path):
    lines = (data / "records/routes.dat").read_bytes().splitlines(keepends=True)
    (tmp_path / "first.dat").write_bytes(b"".join(lines[:30_000]))
    (tmp_path / "rest.dat").write_bytes(b"".join(lines[30_000:]))
    app = start(None, tmp_path / "data")
    app.upload(tmp_path / "first.dat")
    app.shows("30,000 records", "#graph-size")
    app.upload(data / "records/airports.dat")
    app.shows("It has a row for", ".offer")
    app.click("#offer-join")
    app.shows("1. Join 'airports.dat' to the nodes")

    app = restart(app, start, site, tmp_path / "data")
    give(app, "More rows", tmp_path / "rest.dat")
    app.shows("3,425 nodes · 37,594 edges · 67,663 records", "#graph-size")
    app.go("Clean")
    app.pick("#collapse-by", "column 4 (table)")
    app.click("#collapse")
    app.until(lambda: "by column 4" in space_of(site).current_document.whole.graph.name)

    read = {"header": None, "na_values": "\\N", "keep_default_na": False}
    routes = pd.read_csv(data / "records/routes.dat", **read)
    country = pd.read_csv(data / "records/airports.dat", **read).dropna(subset=4).set_index(4)[3]
    flights = routes.groupby([routes[end].map(country).fillna("(none)") for end in (2, 4)]).size()
    edges = space_of(site).current_document.whole.graph.edges
    assert edges.set_index(["source", "target"])["weight"].to_dict() == flights.to_dict()
    app.go("Data")
    app.shows("2. Collapse the nodes by 'column 4 (table)'")


def test_a_keyword_map_replays_after_a_restart_as_if_done_by_hand(start, site, data, tmp_path):
    app = start(None, tmp_path / "data")
    app.upload(data / "tables/scopus.csv")
    app.press("Keywords", PREVIEW)
    app.shows("732 nodes", "#import-size")
    app.click("#import-open")
    app.shows("732 nodes", "#graph-size")
    app.go("Clean")
    app.click("#merge-ticked")
    app.shows("726 nodes", "#graph-size")
    app.driver.execute_script("document.querySelector('.side-panel .fold').open = true")
    app.type("This node", "Big Data", waits=False)
    app.type("into this one", "Data science", waits=False)
    app.click("#merge-typed")
    app.shows("725 nodes", "#graph-size")
    app.go("Filter")
    app.pick("#add-filter", "Largest component")
    app.go("Data")
    app.choose("colour", "mean_year")

    app = restart(app, start, site, tmp_path / "data")
    october = space_of(site).current_document
    give(app, "Use other data", data / "tables/wos.txt")
    app.shows("Compared with 'scopus.csv (keywords)'", "#what-changed")
    names = [pair for step in october.state.recipe.steps for pair in step.names]
    whole = nl.read(data / "tables/wos.txt", network="keywords", thesaurus=names)
    by_hand = nl.algorithms.filter_graph(whole, [{"kind": "largest_component"}])
    shown = space_of(site).current_document.shown
    pd.testing.assert_frame_equal(shown.graph.edges, by_hand.edges)
    pd.testing.assert_frame_equal(shown.graph.nodes, by_hand.nodes)
    assert whole.n < nl.read(data / "tables/wos.txt", network="keywords").n
    assert "mean_year" in app.text("#canvas > .legend")
    stayed = len(by_hand.ids.str.casefold().intersection(october.shown.graph.ids.str.casefold()))
    app.shows(f"{by_hand.n} nodes, where there were 700: {stayed} stayed", "#what-changed")

    app.press("Compare the two")
    app.shows("Structure", "h1")
    app.shows(f"stayed {stayed}", "#turnover")


def test_steps_are_switched_removed_and_saved_as_a_recipe(start, tmp_path):
    (tmp_path / "may.csv").write_text("from,to,amount\na,b,1\nb,c,2\nc,d,3\n")
    (tmp_path / "june.csv").write_text("from,to,sum\na,b,5\nb,e,6\nc,d,7\n")
    app = start()
    app.upload(tmp_path / "may.csv")
    app.shows("4 nodes", "#graph-size")
    app.go("Edit")
    app.driver.execute_script("document.querySelector('.side-panel .fold').open = true")
    app.type("A node", "d", waits=False)
    app.type("Another", "x", waits=False)
    app.click("#typed-add")
    app.shows("5 nodes · 4 edges", "#graph-size")
    app.go("Data")
    app.press("1. Add the node 'x'")
    app.shows("4 nodes · 3 edges", "#graph-size")
    app.shows("It doesn't apply. The graph has no node 'x'.", "#recipe")
    app.click("#undo")
    app.shows("5 nodes · 4 edges", "#graph-size")
    app.all("[title='Remove this step']")[1].click()
    app.shows("5 nodes · 3 edges", "#graph-size")

    app.click("#exports summary")
    recipe = app.download("[data-does=recipe]", "may.recipe.json", tmp_path)
    assert [step["says"] for step in json.loads(recipe)["steps"]] == ["Add the node 'x'"]
    app.find("[data-pick=file]").click()
    app.upload(tmp_path / "may.recipe.json", tmp_path / "june.csv")
    app.shows("The first files had 'amount' as the weight", PREVIEW)
    app.set_menu("Weight", "sum")
    app.click("#import-open")
    app.shows("6 nodes · 3 edges · undirected · weighted", "#graph-size")
    app.shows("The recipe was applied", "#what-changed")


def test_the_table_has_its_rows_after_a_reload(start):
    app = start(nl.algorithms.example("karate"))
    app.go("Table")
    for _ in range(2):
        app.driver.refresh()
        app.shows("34 nodes", "#sheet-count")


def test_the_preview_is_filled_though_the_browser_is_slow_to_draw_it(start, tmp_path):
    (tmp_path / "papers.ris").write_text(
        "".join(
            f"TY  - JOUR\nTI  - {one}\nAU  - Ay, A\nAU  - Be, B\nKW  - x\nKW  - y\nER  - \n" for one in "PQ"
        )
    )
    app = start()
    app.driver.execute_script("window.requestAnimationFrame = (draw) => setTimeout(() => draw(0), 700)")
    app.upload(tmp_path / "papers.ris")
    app.until(lambda: "Keywords" in app.text(PREVIEW))

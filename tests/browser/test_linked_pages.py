"""From linked tables to two names, how they are connected, and a story; and leads among payments."""

import networkx as nx
import pytest

import nodelens as nl


@pytest.fixture(scope="module")
def chinook(data):
    return nl.read(data / "linked/chinook.sqlite")


def bring(app, typed, name):
    app.type("Search the whole graph", typed)
    app.press(name, ".side-panel")


def places(app):
    return dict(
        app.view("scene.names.map((name, at) => [name, [...scene.positions.slice(2 * at, 2 * at + 2)]])")
    )


def save_view(app, caption):
    app.tab("Story")
    app.find("#new-caption").send_keys(caption)
    app.press("Save this view")
    app.tab("From a name")


def test_two_customers_names_lead_to_their_connection_and_a_story(start, data, chinook, tmp_path):
    app = start()
    app.upload(data / "linked/chinook.sqlite")
    app.shows("9 types of node")
    app.tab("From a name")
    bring(app, "kohler", "Leonie Köhler")
    assert list(places(app)) == ["Leonie Köhler"]
    bring(app, "ftremblay@", "François Tremblay")
    save_view(app, "Two customers <b>")
    app.press("How are the 2 pinned nodes connected?")
    peer = nx.from_pandas_edgelist(chinook.records)
    paths = list(nx.all_shortest_paths(peer, "Customer:2", "Customer:3"))
    app.shows(f"{len(paths)} shortest path")
    assert app.view("scene.n") == len(set().union(*paths))
    save_view(app, "How they are connected")

    before = places(app)
    app.click_node("Leonie Köhler")
    app.press("← Invoice: 7")
    after = places(app)
    assert app.view("scene.n") == len(set().union(*paths) | set(peer["Customer:2"]))
    assert {name: after[name] for name in before} == before
    save_view(app, "Her invoices")
    app.click_node("Leonie Köhler")
    app.press("Collapse")
    assert places(app) == before

    app.go("Filter")
    app.shows("explored node", "#tool-panel")
    app.press("Show the whole graph")
    assert "explored node" not in app.text("#tool-panel")
    app.tab("Story")
    page = app.download("[data-does=story]", "chinook.story.html", tmp_path).decode()
    assert "Leonie" in page
    assert "ftremblay@" not in page
    assert "Gonçalves" not in page
    app.driver.get((tmp_path / "chinook.story.html").as_uri())
    captions = []
    for _ in range(3):
        captions.append(app.text("#caption"))
        app.find("#next").click()
    assert captions == ["Two customers <b>", "How they are connected", "Her invoices"]


def test_the_network_of_one_type_opens_as_a_second_graph(start, chinook):
    app = start(chinook)
    app.go("Data")
    app.pick("#along-first", "Customer")
    app.pick("#along-last", "Employee")
    app.shows("Along Customer – Employee – Customer")
    app.press("Open it")
    app.until(lambda: app.view("scene.n") == 59)
    assert app.view("scene.m") == sum(count * (count - 1) // 2 for count in (21, 20, 18))


def test_a_ring_can_be_explored(start, data):
    app = start(nl.read([data / "linked/transfers" / name for name in ("transactions.csv", "nodes.csv")]))
    for view in ("Fans", "Trail", "Rings"):
        app.tab(view)
    app.shows("no proof")
    app.press("Explore this ring")
    app.shows("Empty the canvas")
    app.settle()
    assert app.view("scene.n") == 5


def test_the_schema_is_changed_in_the_preview(start, data):
    app = start()
    app.upload(data / "linked/chinook.sqlite")
    app.shows("9 types of node")
    app.click("#adjust")
    app.titled("summary", "Change what a table or a column is").click()
    menu = ".schema-table input[aria-label=Playlist]"
    app.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", app.find(menu))
    app.pick(menu, "left out")
    app.click("#import-open")
    app.shows("8 types of node")
    assert app.view("scene.n") == 4652 - 18


def test_enter_keeps_a_note(start, chinook):
    app = start(chinook)
    app.tab("From a name")
    bring(app, "kohler", "Leonie Köhler")
    app.titled("summary", "Note and tags").click()
    app.find("input[aria-label=Note]").send_keys("pays late\n")
    app.until(
        lambda: (
            "Undo:" in app.find("#undo").get_attribute("title")
            and "note" in app.find("#undo").get_attribute("title")
        )
    )
    app.driver.refresh()
    app.until(lambda: app.find("input[aria-label=Note]").get_attribute("value") == "pays late")

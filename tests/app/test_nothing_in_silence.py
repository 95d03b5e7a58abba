"""A user's values stay as they are, their work stays theirs, and a filter never acts unseen."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.components.frame.page_words import in_page_words
from nodelens.formats.options import AmbiguousInput
from nodelens.pages import PAGES
from nodelens.server import create_app
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning.clicks import click_label
from nodelens.workspace.views import column_styles

KARATE = alg.example("karate")
COOKIE = "1" * 32
ROADS = b"source,target,km\nLeeds,York,25\nYork,Hull,38\nLeeds,Hull,120\n"


def with_columns(**columns):
    return KARATE.with_nodes(KARATE.nodes.assign(**columns))


def route(visitor, path):
    return f"api/graphs/{visitor.value('graph')}/{path}"


def post(visitor, path, **body):
    return json.loads(visitor.fetch("POST", route(visitor, path), json=body))


def table(visitor, name):
    (link,) = (
        one["props"]["href"] for one in visitor.components() if f"/{name}.csv" in one["props"].get("href", "")
    )
    return pd.read_csv(io.BytesIO(visitor.fetch("GET", link)), dtype=str, keep_default_na=False)


def control(visitor, name):
    named = (one["props"] for one in visitor.components() if isinstance(one["props"].get("id"), dict))
    return next(one for one in named if "slides" in one["id"] and one["id"]["name"].split()[-1] == name)


def test_a_files_values_show_as_they_were_given(visit):
    values = [593.18373, 1599, 100.49, 99.987, -122.4194155, 2006, 1e-7, 0.1234567890123456]
    visitor = visit(create_app(with_columns(amount=np.resize(values, 34), story="word " * 100 + "end")))
    rows = post(visitor, "rows", kind="nodes", startRow=0)["rowData"][: len(values)]
    assert [row["c2"] for row in rows] == list(map(str, values))
    assert rows[0]["c3"].endswith("end")
    assert ["amount", "593.18373"] in json.loads(visitor.fetch("GET", route(visitor, "nodes/0")))["values"]
    for node, row in enumerate(rows):
        post(visitor, "edits/node-cell", node=str(node), column="amount", text=row["c2"].removeprefix("-"))
    assert visitor.workspace.current_document.whole.graph.nodes["amount"][:8].tolist() == list(
        map(abs, values)
    )


def test_a_closed_graph_reopens_as_it_was_also_after_a_restart(visit, tmp_path):
    visitor = visit(create_app(None, tmp_path), cookie=COOKIE)
    for _ in range(2):
        visitor.upload("roads.csv", ROADS)
    assert list(visitor.workspace.titles().values())[1:] == ["roads.csv", "roads.csv (2)"]
    post(visitor, "edits/remove-node", node="Hull")
    name = visitor.value("graph")
    for restarts in (False, True, False):
        visitor.set("close-graph", "n_clicks", 1)
        visitor.workspace.save()
        visitor = visit(create_app(None, tmp_path), cookie=COOKIE) if restarts else visitor
        assert visitor.value("graph", "data")[-1]["items"] == [{"value": name, "label": "roads.csv"}]
        visitor.set("graph", "value", name)
        visitor.workspace.save()
        assert (visitor.workspace.current_document.whole.graph.n, visitor.value("undo", "disabled")) == (
            2,
            False,
        )
    assert sorted(path.parent.name == "closed" for path in tmp_path.glob("work/**/*.nodelens")) == [
        False,
        False,
    ]


def test_direction_and_adjust_outlast_an_edit(visit):
    visitor = visit(create_app())
    visitor.upload("roads.csv", ROADS)
    post(visitor, "edits/remove-node", node="Hull")
    visitor.go("/")
    visitor.set("direction", "value", "directed")
    graph = visitor.workspace.current_document.whole.graph
    assert (graph.directed, graph.n) == (True, 2)
    visitor.set("adjust", "n_clicks", 1)
    assert "your 1 step, which will be kept" in visitor.text("import-preview")
    assert visitor.value("import-size", "children").startswith("3 nodes")


def test_a_linked_table_stays_the_source_of_the_pages_that_learn(visit):
    visitor, points = visit(create_app()), alg.point_set("circles", 80).to_csv(index=False)
    upload = json.loads(visitor.fetch("POST", "api/uploads?name=mine.csv", data=points))["upload"]
    visitor.set(
        "to-open", "data", {"kind": "features", "name": "mine.csv", "uploads": [upload], "stamp": "a"}
    )
    visitor.go("/points")
    visitor.set(control(visitor, "k")["id"], "value", 3)
    visitor.set("open-model", "n_clicks", 1)
    assert len(visitor.workspace.titles()) == 3
    assert (control(visitor, "source")["value"], control(visitor, "k")["value"]) == ("own", 3)
    for path in ("/stream", "/scale"):
        visitor.go(path)
        assert control(visitor, "source")["value"] == "column:class"


@pytest.mark.parametrize("suffix", [".gexf", ".graphml"])
def test_a_file_saved_as_shown_keeps_its_edge_colours_and_its_legend(suffix, visit, tmp_path):
    visitor = visit(create_app(with_columns(side=KARATE.nodes["club"][:30])))
    post(visitor, "look", edge_colour="weight")
    (path := tmp_path / f"a{suffix}").write_bytes(
        visitor.fetch("GET", route(visitor, f"export?suffix={suffix}&colour=side"))
    )
    graph = nl.read(path)
    assert graph.edges.groupby("weight")["color"].unique().map(len).eq(1).all()
    assert graph.edges["color"].nunique() == KARATE.edges["weight"].nunique()
    assert suffix != ".gexf" or path.read_text().count("<viz:color") == 34 + 78
    shown = Document(OpenGraph(graph)).shown
    assert set(column_styles.edge_colours(shown, shown.look.edge_colour).legend["colours"]) == set(
        graph.edges["color"]
    )
    entries = column_styles.node_colours(shown, shown.columns.find("color")).legend["entries"]
    assert [entry[1:] for entry in entries] == [("Mr. Hi", 17), ("Officer", 13), ("no value", 4)]


def test_filters_and_routes_follow_a_node_to_its_new_id(visit):
    visitor = visit(create_app(KARATE))
    document = visitor.workspace.current_document
    document.filter(
        [{"kind": "ego", "node": "16", "hops": 2}, {"kind": "selection", "nodes": ["5"], "invert": True}], ""
    )
    visitor.go("/explore")
    visitor.open("route")
    for node in ("16", "0"):
        visitor.set("route-ends", "data", {"node": document.shown.graph.ids.get_loc(node)})
    for node in ("16", "5"):
        post(visitor, "edits/node-cell", node=node, text=f"was {node}")
    assert document.shown.graph.ids.tolist() == ["0", "4", "6", "10", "was 16"]
    visitor.go("/explore")
    visitor.open("route")
    assert "From was 16 to 0" in visitor.text()


@pytest.mark.parametrize(("answer", "nodes"), [("known", 3), ("new", 4)])
def test_a_name_in_another_letter_case_is_asked_about(answer, nodes, visit):
    visitor = visit(create_app(nl.Graph(["Tyrion", "Jon", "Arya"], [0], [1])))
    visitor.go("/edit")
    visitor.set("edit-source", "value", "Arya")
    visitor.set("edit-target", "value", "tyrion")
    visitor.set("typed-add", "n_clicks", 1)
    document = visitor.workspace.current_document
    assert ("There is no 'tyrion', but there is 'Tyrion'" in visitor.text(), document.past) == (True, [])
    visitor.set({"typed-ends": answer}, "n_clicks", 1)
    assert (document.whole.graph.n, document.whole.graph.m) == (nodes, 2)


def test_a_filter_says_what_it_hides(visit):
    visitor = visit(create_app(KARATE))
    visitor.workspace.current_document.filter([{"kind": "k_core", "k": 4}], "filter")
    post(visitor, "edits/add-node", x=0, y=0)
    visitor.go("/edit")
    assert "the filters now hide 1 more node." in visitor.text("refusal")
    assert json.loads(visitor.fetch("GET", route(visitor, "hidden?text=35"))) == {"names": ["35"]}
    post(visitor, "edits/link", source="0", target="33")
    for page in (page for page in PAGES if page.title in ("Structure", "Models", "Faces", "Curve", "Stream")):
        visitor.go(page.path)
        assert ("filtered" in visitor.text(), visitor.text("refusal")) == (page.title == "Structure", "")


def fill_gaps(visitor):
    visitor.go("/labels")
    next(tab for tab in visitor.every_tab() if tab == "fill")


def test_filling_under_a_filter_takes_clicks_and_gives_every_row(visit):
    visitor = visit(create_app(with_columns(side=KARATE.nodes["club"][::3])))
    document = visitor.workspace.current_document
    document.filter([{"kind": "k_core", "k": 4}], "filter")
    for node in ("1", "16"):
        click_label(document, "side", node, "Officer")
    fill_gaps(visitor)
    rows = table(visitor, "filled").set_index("id")
    assert (len(rows), *rows.loc["1", ["side", "side origin"]]) == (34, "Officer", "given")
    assert rows.loc["12", ["side", "side origin"]].tolist() == ["Mr. Hi", "filtered out"]
    assert "Not used here: 1 label of yours" in visitor.text()


def test_each_column_has_its_own_gaps_and_spellings(visit):
    graph = with_columns(
        area=np.resize(["EU", "NA", "?", "xx"], 34), hue=np.resize(["Red", "Red", "red", "xx", "?"], 34)
    )
    visitor = visit(create_app(graph))
    fill_gaps(visitor)

    def given(name):
        rows = table(visitor, "filled")
        return set(rows[name][rows[f"{name} origin"] == "given"])

    assert given("area") == {"EU", "NA", "xx"}
    visitor.set(control(visitor, "missing")["id"], "value", [*control(visitor, "missing")["value"], "xx"])
    assert given("area") == {"EU", "NA"}
    visitor.set("gappy", "value", "column:hue")
    assert (given("hue"), "Read 'red' as 'Red'" in visitor.text()) == ({"Red", "xx"}, True)
    visitor.set(control(visitor, "merge_spellings")["id"], "value", [])
    assert given("hue") == {"Red", "red", "xx"}


def test_the_paths_page_starts_from_what_a_columns_name_says(visit):
    visitor = visit(create_app())
    visitor.upload("roads.csv", ROADS)
    visitor.go("/explore")
    visitor.open("route")
    for node in (0, 2):
        visitor.set("route-ends", "data", {"node": node})
    assert [one["label"] for one in control(visitor, "length")["data"]] == [
        "A larger km means farther",
        "A larger km means closer",
    ]
    visitor.set(control(visitor, "weighted")["id"], "value", ["on"])
    assert table(visitor, "route")[["node", "distance"]].iloc[1:].to_numpy().tolist() == [
        ["York", "25.0"],
        ["Hull", "63.0"],
    ]


def test_the_communities_download_says_who_is_in_which(visit):
    visitor = visit(create_app(KARATE))
    visitor.go("/communities")
    members = table(visitor, "communities-members").set_index("node id")["community"]
    assert members.astype(int).to_dict() == alg.louvain(KARATE).labels.to_dict()


def test_a_message_names_the_control_and_not_the_argument(visit):
    visitor = visit(create_app(KARATE))
    visitor.go("/centrality")
    visitor.set(control(visitor, "pagerank.damping")["id"], "value", 7)
    assert "Damping, d must be a number from" in visitor.text()
    doubt = AmbiguousInput("Which?", "dayfirst", "True for the day, or False for the month")
    assert in_page_words(doubt.message) == "Which? Set “Dates” under Adjust."
    assert (doubt.option, doubt.detached("In a.csv: ").without_advice) == ("dayfirst", "In a.csv: Which?")
    assert in_page_words("The column 'the option time' is empty.") == "The column 'the option time' is empty."


def test_a_note_names_the_control_after_the_work_was_saved(tmp_path):
    (tmp_path / "mail.csv").write_text("from,to\na,b;c\nb,c;d\nc,a\nd,a;b\n")
    nl.write(nl.read(tmp_path / "mail.csv"), tmp_path / "mail.nodelens")
    (note,) = [one for one in nl.read(tmp_path / "mail.nodelens").notes if "the option split" in one]
    assert in_page_words(note).endswith("” under Adjust.")

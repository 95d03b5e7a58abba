"""Every tab of every page, on the graphs that formulas forget."""

import json
import logging
import re

import networkx as nx
import pytest

import nodelens as nl
from nodelens.components.text import reading
from nodelens.pages import PAGES
from nodelens.reporting import write_report
from nodelens.server import create_app
from samples import ODD_GRAPHS

WITHOUT_THE_GRAPH = ("/models", "/scale", "/curve", "/faces", "/lessons")


def faults_in(visitor, pages):
    faults = []
    for page in pages:
        try:
            visitor.go(page.path)
            for tab in visitor.every_tab():
                assert page.title in visitor.text()
                faults += [
                    (page.path, tab, word)
                    for word in re.findall(r".{,40}(?:A fault|\bnan\b|\binf\b).{,20}", visitor.text())
                ]
                charts = [
                    one["props"].get("figure") for one in visitor.components() if one["type"] == "Graph"
                ]
                faults += [(page.path, tab, "markup")] * ("<img" in json.dumps(charts))
        except RuntimeError as error:
            faults.append(str(error))
    return faults


@pytest.mark.slow
@pytest.mark.parametrize("name", ODD_GRAPHS)
def test_pages_with_data_of_their_own_work_beside_any_graph(name, visit):
    pages = [page for page in PAGES if page.path in WITHOUT_THE_GRAPH]
    assert len(pages) == len(WITHOUT_THE_GRAPH)
    assert faults_in(visit(create_app(ODD_GRAPHS[name])), pages) == []


@pytest.mark.parametrize("name", ODD_GRAPHS)
def test_every_tab_gives_a_result_or_a_reason(name, visit, caplog, tmp_path):
    caplog.set_level(logging.ERROR)
    visitor = visit(create_app(ODD_GRAPHS[name]))
    faults = faults_in(visitor, [page for page in PAGES if page.path not in WITHOUT_THE_GRAPH])
    key = visitor.value("graph")
    for path in ("topology", "colours?column=community", "sizes?column=degree", "tables/nodes.csv"):
        visitor.fetch("GET", f"api/graphs/{key}/{path}")
    assert (faults, caplog.text) == ([], "")

    nl.write(ODD_GRAPHS[name], tmp_path / "odd.nodelens")
    write_report([tmp_path / "odd.nodelens"], tmp_path / "odd.html")
    assert "<img src=x" not in (tmp_path / "odd.html").read_text("utf-8")


@pytest.mark.parametrize("step", ["week", pytest.param("all", marks=pytest.mark.slow)])
def test_every_tab_and_the_report_take_a_summed_log(step, visit, caplog, tmp_path):
    caplog.set_level(logging.ERROR)
    rows = [
        f"p{row % 11},p{row * row % 13},2023-0{1 + row % 3}-{10 + row % 17},{row % 9 + 1}\n"
        for row in range(900)
    ]
    (tmp_path / "log.csv").write_text("sender,receiver,time,amount\n" + "".join(rows))
    visitor = visit(create_app(tmp_path / "log.csv", step=step))
    faults = faults_in(visitor, [page for page in PAGES if page.path not in WITHOUT_THE_GRAPH])
    write_report([tmp_path / "log.csv"], tmp_path / "log.html", step=step)
    assert (faults, caplog.text) == ([], "")
    assert "Summed 900 rows" in (tmp_path / "log.html").read_text("utf-8")


def test_a_right_to_left_name_leaves_its_sentence_in_order():
    assert reading("\u202eשלום עולם2 → مصر 3 times").children == [
        "\u2068שלום עולם2\u2069 → \u2068مصر\u2069 3 times"
    ]


@pytest.mark.parametrize("name", ["negative weights", pytest.param("a signed log", marks=pytest.mark.slow)])
def test_a_signed_graph_is_refused_nothing_that_its_unsigned_twin_gets(name, visit):
    def refusals(graph):
        visitor, found = visit(create_app(graph)), []
        for page in (page for page in PAGES if page.path not in WITHOUT_THE_GRAPH):
            visitor.go(page.path)
            for tab in visitor.every_tab():
                if tab == "signs":  # a twin has none
                    continue
                found += [
                    (page.path, tab) for one in visitor.components() if one["props"].get("role") == "alert"
                ]
        return found

    signed = ODD_GRAPHS[name]
    sources, targets, data = signed.record_arrays
    positive = data.assign(weight=data["weight"].abs())
    assert refusals(signed) == refusals(
        nl.Graph(signed.nodes, sources, targets, positive, directed=signed.directed)
    )


def test_a_node_of_a_two_mode_graph_has_likely_links(visit):
    visitor = visit(create_app(nl.Graph.from_networkx(nx.davis_southern_women_graph())))
    visitor.go("/explore")
    assert any("Likely links" in visitor.text() for _ in visitor.every_tab())

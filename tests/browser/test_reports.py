"""A report is opened as its reader would open it, and every chart in it is checked."""

import by_design
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from dashboard import Dashboard
from nodelens import algorithms as alg

_BLANK_CHARTS = """const marks = ".point, .js-line, .js-fill, .hm image";
    return [...document.querySelectorAll(".chart")]
        .filter((chart) => !chart.querySelector(`.cartesianlayer :is(${marks})`))
        .map((chart) => chart.closest("section").querySelector("h2").textContent)"""


def gappy_log():
    """Some of its windows are empty, so some of its figures are undefined there."""
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.choice([0, 1, 2, 9, 10, 20, 21, 22], 600), "D")
    return nl.Graph(range(40), *rng.integers(40, size=(2, 600)), pd.DataFrame({"time": days}), directed=True)


def signed():
    network = nx.gnm_random_graph(30, 150, 0)
    nx.set_edge_attributes(network, {(a, b): 1 - (a - b) % 2 * 2 for a, b in network.edges}, "weight")
    return nl.Graph.from_networkx(network)


@pytest.mark.parametrize(
    "make",
    [
        gappy_log,
        signed,
        pytest.param(lambda: by_design.two_modes(0), id="two modes", marks=pytest.mark.slow),
        pytest.param(lambda: by_design.overlapping_kinds(0, True), id="kinds", marks=pytest.mark.slow),
        pytest.param(lambda: by_design.flows(0), id="dense", marks=pytest.mark.slow),
        pytest.param(lambda: alg.example("karate"), id="plain", marks=pytest.mark.slow),
    ],
)
def test_every_chart_of_a_report_is_drawn(make, browser, tmp_path):
    browser.get(nl.report(make(), tmp_path / "report.html").as_uri())
    app = Dashboard(browser)
    app.settle()
    assert len(app.all(".chart")) >= 5
    assert browser.execute_script(_BLANK_CHARTS) == []
    assert app.inked("nodes") > 0


def test_a_report_holds_a_column_once_it_is_ticked(start, tmp_path):
    club = alg.example("karate")
    app = start(club.with_nodes(club.nodes.assign(email="p" + club.ids + "@mail.test", pin="pin" + club.ids)))
    app.find("#exports summary").click()
    app.click("#choose-report-columns")
    app.press("email", "[role=dialog]")
    name = f"{app.view('scene.name')}.html"
    page = app.download("[data-does=chosen-report]", name, tmp_path).decode()
    assert "p33@mail.test" in page
    assert "pin33" not in page

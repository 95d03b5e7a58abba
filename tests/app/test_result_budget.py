"""Results that have left the screen give way to the budget, and no others."""

import numpy as np
import pandas as pd
import pytest

from nodelens import algorithms as alg
from nodelens.algorithms import limits
from nodelens.server import create_app
from nodelens.workspace import on_show
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.result_budget import drop_spare_results
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.tabs import asking_panel, asking_tab
from nodelens.workspace.weighing import bytes_of


@pytest.fixture(autouse=True)
def no_room_and_no_waiting(monkeypatch):
    monkeypatch.setattr(limits, "RESULT_BYTES", 0)
    monkeypatch.setattr(on_show, "_SETTLING_SECONDS", 0)
    yield
    asking_tab.set("")
    asking_panel.set("")


@pytest.fixture
def opened():
    return OpenGraph(alg.example("karate"))


def ask(opened, slot, tab, panel):
    asking_tab.set(tab)
    asking_panel.set(panel)
    wait_for_jobs(lambda: opened.results.jobs.result(slot, None, slot, lambda: np.zeros(1000)))


def titles_kept(opened, panels):
    drop_spare_results(opened, panels)
    return {job.title for job in opened.results.jobs.all()}


def test_a_result_stays_while_any_tab_may_show_it(opened):
    panels = on_show.PanelsOnShow()
    ask(opened, "shared", "one", "ranking")
    ask(opened, "shared", "two", "ranking")
    ask(opened, "export", "one", "")
    ask(opened, "left", "one", "bridges")
    assert titles_kept(opened, panels) == {"shared", "export", "left"}
    panels.report(["size"])
    assert titles_kept(opened, panels) == {"shared", "export"}
    asking_tab.set("two")
    panels.report(["ranking"])
    assert titles_kept(opened, panels) == {"shared", "export"}
    panels.report([])
    assert titles_kept(opened, panels) == {"export"}


def test_a_panel_that_came_after_the_last_report_keeps_its_result(opened):
    panels = on_show.PanelsOnShow()
    asking_tab.set("one")
    panels.report(["size"])
    ask(opened, "new", "one", "bridges")
    assert titles_kept(opened, panels) == {"new"}


def test_the_slowest_results_that_fit_are_kept(opened, monkeypatch):
    monkeypatch.setattr(limits, "RESULT_BYTES", 20_000)
    panels = on_show.PanelsOnShow()
    for slot in "abcd":
        ask(opened, slot, "one", slot)
    for job, seconds in zip(opened.results.jobs.all(), (9, 1, 5, 2), strict=True):
        job.seconds = seconds
    panels.report([])
    assert titles_kept(opened, panels) == {"a", "c"}


def test_an_array_is_weighed_once_and_what_is_shared_not_at_all():
    own = np.zeros(10_000)
    shared = np.zeros(50_000)
    result = {"views": [own[:5], own], "table": pd.DataFrame({"x": np.zeros(5_000)}), "graph": shared}
    assert bytes_of(result, [shared]) == pytest.approx(120_000, abs=2_000)


def test_a_tab_that_comes_back_says_the_same(visit):
    visitor = visit(create_app())

    def bridges():
        visitor.go("/centrality")
        visitor.open("bridges")
        link = next(one["props"]["href"] for one in visitor.components() if one["type"] == "A")
        return visitor.text(), visitor.fetch("GET", link)

    def leave_only(names):
        visitor.fetch("POST", "api/panels", json={"names": names}, headers={"X-Tab": visitor._tab})
        visitor.workspace.drop_spare_results()

    before = bridges()
    shown = visitor.workspace.current_document.shown
    leave_only(["bridges"])
    assert shown.caches.tables.get("bridges")
    visitor.go("/structure")
    leave_only([])
    assert not shown.caches.tables.get("bridges")
    assert shown.results.jobs.latest("edge_betweenness") == (None, None)
    assert bridges() == before


@pytest.mark.parametrize("asked", [{}, {"names": "bridges"}, {"names": [{}]}])
def test_a_report_that_lists_no_names_is_refused(visit, asked):
    assert visit(create_app()).client.post("/api/panels", json=asked).status_code == 400

"""Many visitors, and many tabs, on one server."""

import errno
import gc
import io
import os
import shutil
import threading
import time
import weakref
from functools import partial

import numpy as np
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms import limits
from nodelens.algorithms.runtime import pool, progress
from nodelens.formats.recipes import steps
from nodelens.formats.recipes.reading import Reading
from nodelens.server import create_app
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import Jobs, admission, wait_for_jobs
from nodelens.workspace.tabs import asking_tab
from nodelens.workspace.visitors import store
from nodelens.workspace.visitors.space import Workspace
from nodelens.workspace.visitors.unloaded import bytes_held
from nodelens.workspace.visitors.visitors import keep_to_budget


def endless():
    while True:
        progress.report()
        time.sleep(0.005)


def space_in(folder, saves=True):
    graph = alg.example("karate")
    return Workspace(OpenGraph(graph), folder, store.Store(folder / "work") if saves else None)


def test_no_route_gives_one_visitor_anothers_graph_job_or_file(visit):
    app = create_app()
    owner, other = visit(app), visit(app)
    owner.upload("secret.csv", b"source,target\nAda,Ben\n")
    key, upload = owner.value("graph"), owner.client.post("/api/uploads", data=b"a b").json["upload"]
    job = owner.value("look", "data")["placement"]
    filled = {
        "key": key,
        "node": 0,
        "place": 0,
        "role": "colours",
        "part": "map",
        "name": "nodes",
        "kind": "remove-node",
        "ending": "docx",
    }
    rules = [rule for rule in app.server.url_map.iter_rules() if "key" in rule.arguments]
    assert len(rules) > 12
    for rule in rules:
        path = rule.build({name: filled[name] for name in rule.arguments})[1]
        answer = other.client.open(path, method=max(rule.methods & {"GET", "POST"}), json={"node": "Ada"})
        assert (answer.status_code, "no longer open" in answer.text) == (400, True), path
    assert other.client.get(f"/api/jobs/{job}").json == {"state": "gone"}
    for named in (upload, __file__):
        other.set("to-open", "data", {"kind": "file", "name": "x", "uploads": [named], "stamp": named})
        assert "no longer has this file" in other.text("opening")
    assert other.client.post("/api/shares/..%2Fwork").status_code >= 400
    assert other.client.get("/assets/../server.py").status_code != 200
    assert b"Ada" in owner.fetch("GET", f"api/graphs/{key}/tables/nodes.csv")


def test_each_tab_keeps_its_own_table_and_graph(visit):
    app = create_app()
    first = visit(app)
    second = visit(app, beside=first)
    for tab, measure in ((first, "pagerank"), (second, "closeness")):
        tab.go("/centrality")
        tab.set("measure", "value", measure)
    for tab, measure in ((first, b"pagerank"), (second, b"closeness")):
        link = next(one["props"]["href"] for one in tab.components() if one["type"] == "A")
        assert measure in tab.fetch("GET", link).splitlines()[0]

    key = first.value("graph")
    second.upload("pair.csv", b"source,target\na,b\n")
    table = first.client.post("/api/uploads?name=ages.csv", data=b"id,age\nValjean,51\n").json["upload"]
    first.set(
        "to-open", "data", {"kind": "node table", "name": "", "uploads": [table], "graph": key, "stamp": "1"}
    )
    assert b"Valjean,51" in first.fetch("GET", f"api/graphs/{first.value('graph')}/tables/nodes.csv")


def test_a_tab_stops_only_its_own_older_job():
    jobs, started = Jobs(), []
    for tab, key in (("one", 1), ("two", 2), ("one", 3)):
        asking_tab.set(tab)
        started.append(jobs.start("slot", key, "", endless))
    asking_tab.set("")
    assert [job.state for job in started] == ["cancelled", "running", "running"]
    jobs.clear("slot")


def test_a_slow_old_result_never_replaces_a_newer_one():
    jobs, release = Jobs(), threading.Event()
    old = jobs.start("slot", "old", "", lambda: release.wait() and "old")
    assert wait_for_jobs(lambda: jobs.result("slot", "new", "", lambda: "new")) == "new"
    release.set()
    while old.result is None:
        time.sleep(0.01)
    assert jobs.latest("slot") == ("new", "new")


def test_a_visitors_jobs_are_limited_and_abandoned_ones_give_way(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "JOBS", 2)
    space = space_in(tmp_path)
    jobs, before = space.get(space.current).results.jobs, admission.set(space.admit_job)
    first, second = (jobs.start(slot, 0, "", endless) for slot in "ab")
    with pytest.raises(nl.InputError, match="jobs at once: 3, and the limit is 2"):
        jobs.start("c", 0, "", endless)
    first.asked_at -= 60
    third = jobs.start("c", 0, "", endless)
    admission.reset(before)
    assert [job.state for job in (first, second, third)] == ["cancelled", "running", "running"]
    space.current_document.close()


def test_work_goes_on_while_the_pool_is_full_of_anothers():
    release = threading.Event()
    blocking = [pool._pool.submit(release.wait, 60) for _ in range(pool.THREADS)]
    assert list(pool.map_chunks(abs, [-1, -2, -3])) == [1, 2, 3]
    assert not any(future.done() for future in blocking)
    release.set()


@pytest.mark.parametrize("saves", [True, False])
def test_idle_graphs_go_to_disk_and_come_back(tmp_path, monkeypatch, saves):
    space = space_in(tmp_path, saves)
    document = space.document(space.open(Reading(alg.example("florentine"))))
    document.edit(steps.RemoveNodes(["Pazzi"]))
    document.filter([{"kind": "k_core", "k": 2}], "filter")
    document.restyle({"size": (twin := document.shown.columns.key_of("pagerank"))})
    key, ranks = document.shown.key, wait_for_jobs(partial(document.shown.columns.values, twin))
    positions, graph = (
        wait_for_jobs(document.shown.positions.placement().settled),
        weakref.ref(document.whole.graph),
    )
    space.open(Reading(alg.example("karate")))
    titles = space.titles()
    monkeypatch.setattr(limits, "MEMORY_BYTES", bytes_held(space.current_document))
    del document
    space.save()

    keep_to_budget([space], idle_seconds=60)
    assert len(space.documents) == 3
    keep_to_budget([space], idle_seconds=0)
    space.save()
    gc.collect()
    assert (list(space.documents.values()), space.titles(), graph()) == (
        [space.current_document],
        titles,
        None,
    )

    woken = space.get(key)
    assert woken.columns.table()["pagerank"].equals(ranks)
    assert np.array_equal(woken.positions.at_rest(), positions)
    assert "Pazzi" not in woken.whole.graph.ids
    for _ in range(3):
        space.document(key).undo()
    assert "Pazzi" in space.document(key).shown.graph.ids


def test_large_saved_graphs_wait_until_wanted_and_a_damaged_one_is_named(tmp_path, monkeypatch):
    space = space_in(tmp_path)
    for name in ("florentine", "karate", "les_miserables"):
        space.open(Reading(alg.example(name)))
    space.save()
    monkeypatch.setattr(store, "_LOADED_AT_ONCE", 0)
    space = space_in(tmp_path)
    space.save()
    assert (len(space.titles()), space.documents) == (3, {})
    damaged = max((tmp_path / "work").glob("*.nodelens"))
    damaged.write_bytes(b"PK")
    assert space.get(space.current).graph.n == 34
    space.save()
    assert (len(space.documents), len(space.store.refused), damaged.read_bytes()) == (1, 1, b"PK")
    assert space.get(next(iter(space.titles()))).graph.n == 15


def test_a_dropped_upload_and_a_full_disk_are_named_and_leave_nothing(visit, tmp_path, monkeypatch):
    client = visit(create_app(data_dir=tmp_path)).client
    cut = client.post(
        "/api/uploads", input_stream=io.BytesIO(b"a b\n"), environ_overrides={"CONTENT_LENGTH": "99"}
    )
    assert "Only a part" in cut.json["error"]

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(shutil, "copyfileobj", full)
    assert os.strerror(errno.ENOSPC) in client.post("/api/uploads", data=b"a b").json["error"]
    gc.collect()
    assert not list(tmp_path.glob("nodelens-uploads-*/*"))


def test_uploads_that_a_killed_server_left_are_cleared(tmp_path):
    old, live = (tmp_path / f"nodelens-uploads-{name}" for name in ("old", "live"))
    for folder in (old, live):
        folder.mkdir()
    os.utime(old, (0, 0))
    create_app(data_dir=tmp_path)
    assert (old.exists(), live.exists()) == (False, True)


def test_each_tab_downloads_the_rows_that_it_shows(visit):
    visitor = visit(create_app())
    graph = f"api/graphs/{visitor.value('graph')}"
    for name in ("Valjean", "Javert"):
        test = {"c0": {"filterType": "text", "type": "equals", "filter": name}}
        visitor.fetch("POST", f"{graph}/rows?tab={name}", json={"kind": "nodes", "filterModel": test})
    for name in ("Valjean", "Javert"):
        _, *rows = visitor.fetch("GET", f"{graph}/tables/table.csv?tab={name}").decode().splitlines()
        assert [row.split(",")[0] for row in rows] == [name]


def test_a_failed_callback_says_why_on_the_page(visit, monkeypatch, caplog):
    visitor = visit(app := create_app())
    visitor.go("/centrality")
    visitor.set("centrality-view", "value", "scatter")
    other = visit(app, beside=visitor)
    other.upload("pair.csv", b"source,target\na,b\n")
    other.set("graph", "value", visitor.value("graph"))
    other.set("close-graph", "n_clicks", 1)
    visitor.set("scatter-chart", "selectedData", {"range": {"x": [0, 1], "y": [0, 1]}})
    assert "no longer open" in visitor.text("refusal")

    monkeypatch.setattr(Workspace, "titles", lambda *_: 1 / 0)
    with pytest.raises(RuntimeError, match="A fault in nodelens"):
        other.go("/links")
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()

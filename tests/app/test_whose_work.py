"""One owner with one list of graphs, and visitors who can come back from any browser."""

import html
import json
import os
import queue
import re
import shutil
from pathlib import Path

import pytest

from nodelens.serving import listening
from visitor import Visitor

HERE = Path(__file__).parent
OLD_COOKIE = "1" * 32  # of the browser that has loans.csv in the version 2 folder


class Browser(Visitor):
    """One without cookies, which follows a link."""

    def __init__(self, server, link, cookie=None):
        self.client = server.test_client()
        if cookie:
            self.client.set_cookie("nodelens", cookie)
        assert self.client.get(link, follow_redirects=True).status_code == 200
        super().__init__(self._sent)

    def _sent(self, method, path, **keywords):
        with self.client.open(path, method=method, **keywords) as response:
            return response.status_code, response.data

    def graphs(self):
        """The names in the list, with those of the closed graphs."""
        return set(re.findall(r'"label": "([^"]+)"', json.dumps(self.value("graph", "data"))))

    def personal_link(self):
        self.set("url", "href", "http://localhost/links?x=1")
        self.set("ask-personal-link", "n_clicks", 1)
        return re.search(r"http://localhost/\?\S+", self.text("personal-link"))[0]


@pytest.fixture
def started(listened, tmp_path):
    """Starts a server on the test's folder, after saving the last one's work. Gives its printed links."""
    servers = []

    def started(host="127.0.0.1", **keywords):
        for server in servers:
            for space in server.extensions["nodelens.visitors"]._workspaces.values():
                space.save()
        client, printed = listened(host, data_dir=tmp_path, **keywords)
        servers.append(client.application)
        return client.application, re.findall(r"/\?token=\w+", printed)

    return started


def test_every_browser_on_ones_own_machine_has_the_same_graphs(started):
    server, (link,) = started()
    first = Browser(server, link)
    first.upload("mine.csv", b"a,b\nb,c\n")
    assert "mine.csv" in Browser(server, link).graphs()
    assert first.value("personal-menu", "hidden")
    assert "mine.csv" in Browser(started()[0], link).graphs()


def test_the_owner_gets_all_that_the_browsers_of_a_version_2_folder_saved(started, tmp_path):
    shutil.copytree(HERE / "version-2-folder", tmp_path, dirs_exist_ok=True)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.nodelens")}
    server, (link,) = started()
    owner = Browser(server, link)
    assert owner.graphs() == {"loans.csv", "roads.csv", "closed.csv"}
    space = server.extensions["nodelens.visitors"].owners_workspace(None)
    loans, roads = space.documents.values()
    assert (loans.shown.graph.ids.tolist(), roads.state.look.node_size) == (["anna", "bo", "cy"], 2)
    loans.undo()
    loans.undo()
    assert loans.shown.graph.ids.tolist() == ["ann", "bo", "cy", "di"]
    space.close(roads.id)

    server, _ = started()
    assert list(server.extensions["nodelens.visitors"].owners_workspace(None).titles().values()) == [
        "loans.csv"
    ]
    assert json.loads(Browser(server, link).fetch("POST", "api/shares/689e531f947bd6863e8f130d")) == {
        "page": "Table"
    }
    assert {path: path.read_bytes() for path in before} == before


def test_the_owner_gets_a_version_1_folder_too(started, tmp_path):
    shutil.copytree(HERE / "version-1-folder", tmp_path, dirs_exist_ok=True)
    space = started()[0].extensions["nodelens.visitors"].owners_workspace(None)
    assert (len(space.titles()), len(space.closed()), space.refused) == (2, 1, [])


def test_in_a_class_the_owner_and_the_visitors_each_keep_their_own(started, tmp_path):
    shutil.copytree(HERE / "version-2-folder", tmp_path, dirs_exist_ok=True)
    server, (_, joining, own) = started("0.0.0.0")
    assert Browser(server, own, OLD_COOKIE).graphs() == {"loans.csv", "closed.csv"}
    assert Browser(server, joining, "2" * 32).graphs() == {"roads.csv"}
    student = Browser(server, joining)
    assert len(student.graphs()) == 1
    student.upload("homework.csv", b"a,b\nb,c\n")

    server, (at_home,) = started()
    assert at_home == own
    assert "homework.csv" not in Browser(server, own).graphs()
    assert server.test_client().get(joining).status_code == 403


def test_a_personal_link_leads_any_browser_back_also_after_a_restart(started):
    server, (_, joining, own) = started("0.0.0.0")
    ann = Browser(server, joining)
    ann.upload("anns.csv", b"a,b\nb,c\n")
    assert not ann.value("personal-menu", "hidden")
    link = ann.personal_link()

    server, _ = started("0.0.0.0")
    assert "anns.csv" in Browser(server, link).graphs()
    assert "anns.csv" not in Browser(server, joining).graphs()
    assert "incomplete" in server.test_client().get(link[:-1], follow_redirects=True).text
    assert "private window" in Browser(server, own).client.get(link, follow_redirects=True).text


def test_a_personal_link_asks_before_it_takes_a_browser_from_other_work(started):
    server, (_, joining, _) = started("0.0.0.0")
    ann, bo = Browser(server, joining), Browser(server, joining)
    ann.upload("anns.csv", b"a,b\nb,c\n")
    bo.upload("bos.csv", b"x,y\ny,z\n")
    question = bo.client.get(ann.personal_link(), follow_redirects=True)
    bo.go("/")
    assert "bos.csv" in bo.graphs()
    bo.client.post(question.request.url)
    bo.go("/")
    assert "anns.csv" in bo.graphs()
    way_back = html.unescape(re.search(r'<a href="([^"]+)"', question.text)[1])
    assert "bos.csv" in Browser(server, way_back).graphs()


def test_the_link_that_the_browser_is_started_with_works_once(started, monkeypatch):
    monkeypatch.setattr(listening.webbrowser, "open", (opened := queue.Queue()).put)
    server, (printed,) = started(browser=True)
    link = re.search(r"/\?token=\w+", opened.get(timeout=60))[0]
    Browser(server, link).upload("mine.csv", b"a,b\nb,c\n")
    assert server.test_client().get(link).status_code == 403
    assert "mine.csv" in Browser(server, printed).graphs()


@pytest.mark.skipif(os.name != "posix", reason="it needs file modes")
def test_no_other_account_can_read_the_data_folder(started, tmp_path):
    shutil.copytree(HERE / "version-2-folder" / "work", tmp_path / "work")
    server, (_, _, own) = started("0.0.0.0")
    owner = Browser(server, own)
    owner.fetch("POST", f"api/graphs/{owner.value('page-graph', 'data')}/shares", json={})
    modes = {path.name: path.stat().st_mode & 0o077 for path in tmp_path.iterdir()}
    assert modes.keys() >= {"work", "links", "token", "owner-token"}
    assert set(modes.values()) == {0}

"""Two servers on one data folder, as when `nodelens FILE` runs in two terminals."""

import random

import pytest

import nodelens as nl
from nodelens.formats.recipes import steps
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.visitors.space import Workspace
from nodelens.workspace.visitors.store import Store

PATH = nl.Graph(["a", "b", "c"], [0, 1], [1, 2], name="path")


def opened():
    return OpenGraph(PATH)


@pytest.fixture
def started(tmp_path):
    """Starts a server on a folder that holds two graphs, of which one is called "shared"."""

    def started():
        return Workspace(opened(), tmp_path / "uploads", Store(tmp_path / "work"))

    first = started()
    first.add(Document(opened(), "other"))
    first.add(Document(opened(), "shared"))
    first.save()
    return started


def add(space, node, name="shared"):
    space.document(name).edit(steps.AddNode(node), at=(0, 0))
    space.save()


def reachable(space):
    """The ids in every graph that the list offers, open or closed."""
    for name in space.closed():
        space.reopen(name)
    return [set(space.document(name).whole.graph.ids) for name in space.titles()]


def test_closing_and_reopening_shows_the_other_servers_edit(started):
    first, second = started(), started()
    add(second, "new")
    first.close("shared")
    first.save()
    first.reopen("shared")
    first.save()
    assert "new" in first.document("shared").whole.graph.ids
    assert sorted(map(len, reachable(started()))) == [3, 4]


def test_a_graph_that_waited_on_disk_comes_back_with_the_other_servers_edit(started):
    first, second = started(), started()
    held = first.document("shared").whole.graph  # as the graph that a server starts with is
    assert first.unload(first.document("shared"))
    add(second, "new")
    assert first.document("shared").whole.graph.n == held.n + 1


def test_a_graph_that_one_server_closes_is_not_brought_back_by_the_other(started):
    first, second = started(), started()
    second.close("shared")
    first.save()
    assert list(started().titles()) == ["other"]


@pytest.mark.parametrize("seed", range(12))
def test_no_order_of_edits_closing_and_restarts_loses_an_edit(started, seed):
    rng, spaces, added = random.Random(seed), [started(), started()], set()
    for step in range(12):
        at = rng.randrange(2)
        space, act = spaces[at], rng.choice(["edit", "edit", "close", "reopen", "unload", "restart"])
        name = rng.choice(sorted(space.titles()))
        if act == "restart":
            spaces[at] = started()
        elif act == "reopen" and space.closed():
            space.reopen(rng.choice(sorted(space.closed())))
        elif act == "close":
            space.close(name)
        elif act == "unload":
            space.unload(space.document(name))
        elif act == "edit":
            add(space, f"node {step}", name)
            added.add(f"node {step}")
        for one in spaces:
            one.save()
    assert added <= set().union(*reachable(started()))

import gc
import io
import threading
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from dash import Output

import nodelens as nl
from nodelens.algorithms import limits
from nodelens.algorithms.runtime import progress
from nodelens.formats.recipes.reading import Reading
from nodelens.pages import PAGES
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.placement import Placement
from nodelens.workspace.jobs import Jobs, Pending
from nodelens.workspace.views import appearance
from nodelens.workspace.views.tables import Table
from nodelens.workspace.visitors.space import Workspace

KARATE = nl.algorithms.example("karate")


@pytest.fixture
def space(tmp_path):
    return Workspace(OpenGraph(KARATE), tmp_path)


def test_a_result_is_computed_once():
    jobs, calls = Jobs(), []
    for key in "abab":
        jobs.start("slot", key, "", lambda key=key: calls.append(key)).wait(None)
    assert calls == ["a", "b"]


def test_a_newer_question_stops_the_older():
    jobs, stopped = Jobs(), threading.Event()

    def endless():
        try:
            while not stopped.wait(0.01):
                progress.report(0.25)
        finally:
            stopped.set()

    with pytest.raises(Pending) as pending:
        jobs.result("slot", 1, "Endless", endless)
    assert pending.value.job.fraction == 0.25
    assert jobs.result("slot", 2, "Quick", lambda: 5) == 5
    assert stopped.wait(30)


def test_a_file_that_fails_leaves_the_workspace_as_it_was(space):
    before = space.titles(), space.current
    with pytest.raises(nl.InputError, match="empty"):
        space.open(Reading((space.upload(space.receive("empty.csv", io.BytesIO(b""))).as_source(),)))
    assert (space.titles(), space.current) == before


def test_open_graphs_are_limited_and_the_last_stays(space):
    for _ in range(limits.OPEN_GRAPHS - 1):
        space.open(Reading(KARATE))
    with pytest.raises(nl.InputError, match="Close one first"):
        space.open(Reading(KARATE))
    for key in list(space.titles()):
        space.close(key)
    assert list(space.titles()) == [space.current_document.id]


def test_uploads_that_nothing_uses_are_deleted(space, tmp_path):
    for _ in range(50):
        space.receive("a.csv", io.BytesIO(b"a,b"))
    gc.collect()
    assert len(list(tmp_path.iterdir())) == 40


def test_a_result_never_replaces_a_column_of_the_file():
    graph = nl.Graph(pd.DataFrame({"degree": ["BSc", "PhD"]}, ["a", "b"]), [0], [1])
    table = OpenGraph(graph).columns.table()
    assert table.to_dict("list") == {"degree": ["BSc", "PhD"], "degree (computed)": [1, 1]}


def test_a_layout_is_played_once_and_then_stays():
    placement = Placement(KARATE)
    placement.job.wait(None)
    frames = [placement.frame_after(-1, 0)]
    while not frames[-1].settled:
        frames.append(placement.frame_after(frames[-1].number, 0))
    assert len(frames) > 10
    assert np.allclose(frames[-1].positions, nl.algorithms.force_layout(KARATE), atol=1e-4)
    placement.move(3, 1, 2)
    again = placement.frame_after(-1, 0)
    assert (again.settled, again.positions[3].tolist()) == (True, [1, 2])


def test_tables_sort_ids_as_people_would():
    table = Table(pd.DataFrame({"id": ["10", "9", "100"], "name": ["ann", "Cy", "Bob"]}), [0, 1, 2])
    assert table.order((0, True)).tolist() == [1, 0, 2]
    assert table.order((1, False)).tolist() == [1, 2, 0]
    assert table.place_of(2, (0, True)) == 2


def test_the_largest_categories_get_the_hues():
    column = pd.Series([*range(30), *range(5, 30), *range(10, 30), None], dtype="Int64")
    codes, legend = appearance.by_category(column)
    assert codes[:30].tolist() == [appearance.OTHER] * 10 + list(range(20))
    assert legend["entries"][-2:] == [(appearance.OTHER, "10 more", 15), (appearance.MISSING, "no value", 1)]


@pytest.mark.parametrize(
    ("values", "scale", "codes"),
    [
        ([0, 5, 10, np.inf], "linear", [0, 126, 253, 255]),
        ([1, 1, 1, 10, 1000], "log", [0, 0, 0, 84, 253]),
        ([0, 0, 0, 1, 100], "square root", [0, 0, 0, 25, 253]),
        ([7, 7], "linear", [0, 0]),
    ],
)
def test_the_legend_names_the_scale_in_use(values, scale, codes):
    colouring = appearance.by_scale(pd.Series(values))
    assert (colouring.legend["scale"], colouring.codes.tolist()) == (scale, codes)


def test_no_two_panels_share_a_name():
    """Dash would take one's inputs for the other's."""

    def outputs(panels):
        own = [wired[0] for _, wired, on_load in panels._callbacks if on_load]
        return [str(one) for one in own if isinstance(one, Output)] + [
            name for part in panels.parts for name in outputs(part)
        ]

    names = Counter(name for page in PAGES for name in outputs(page))
    assert len(names) > 50
    assert [name for name, count in names.items() if count > 1] == []

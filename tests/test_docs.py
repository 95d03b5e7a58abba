"""The examples in the docs run, and their links lead somewhere."""

import gc
import inspect
import os
import re
import runpy
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import nbclient
import nbformat
import pandas as pd
import pyarrow as pa
import pytest
from numpydoc.validate import validate

import nodelens as nl
from nodelens import algorithms as alg
from nodelens import cli, launching
from nodelens.formats.large import labelling, workers
from nodelens.formats.logs import database
from nodelens.pages.lessons.course import chapters_of
from nodelens.pages.places import check_view
from nodelens.workspace.documents.from_files import document_from
from nodelens.workspace.documents.recipe_file import write_recipe
from nodelens.workspace.teaching.lessons import built_in, parsed, read_lesson

ROOT = Path(__file__).parent.parent
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language, pages=DOCS):
    found = [
        block
        for page in pages
        for block in re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]
    assert found
    return found


def test_python_runs(tmp_path):
    code = blocks("python", [page for page in DOCS if page.name != "architecture.md"])  # tested below
    subprocess.run([sys.executable, "-c", "\n".join(code)], cwd=tmp_path, check=True, capture_output=True)


def test_the_lesson_is_valid():
    (lesson,) = blocks("toml")
    assert read_lesson(lesson.encode(), check_view)["step"]


def test_the_course_lists_each_lesson_with_its_chapters():
    page = (ROOT / "docs/course.md").read_text("utf-8")
    rows = [line.strip("| ").split(" | ") for line in page.splitlines() if line.startswith("| ")]
    assert rows == chapters_of([parsed(content) for content in built_in().values()])


def test_commands_run(tmp_path, monkeypatch):
    """Up to where they would listen or connect, which the tests of the server, Dask and PostgreSQL cover."""
    monkeypatch.chdir(tmp_path)
    served, local = [], workers.workers
    idle = SimpleNamespace(run=lambda: None, task_dispatcher=SimpleNamespace(shutdown=lambda: None))
    monkeypatch.setattr(launching, "open_server", lambda *_: idle)
    monkeypatch.setattr(launching, "prepare", lambda app, _: served.append(app))
    for name in ("one_heap_for_threads", "share_one_heap", "warm_up"):
        monkeypatch.setattr(launching, name, lambda: None)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: None)
    monkeypatch.setattr(cli, "_exit_cleanly_on_request", lambda: None)
    monkeypatch.setattr(labelling, "workers", lambda _: local(None))
    nl.write(alg.example("karate"), "edges.csv")
    nl.write(alg.example("karate"), "october.nodelens")
    os.mkdir("logs")
    for path, weight in (("november.csv", "weight"), ("logs/december.csv", "total")):
        Path(path).write_text(f"source,target,{weight}\n0,1,2\n1,2,5\n")
    Path("monthly.recipe.json").write_bytes(write_recipe(document_from([Path("november.csv")]).project()))
    points = alg.point_set("moons", 300)
    os.mkdir("data")
    for path in ("customers.csv", "data/part.csv"):
        points[["x", "y"]].assign(segment=points["class"][:30]).to_csv(path, index=False)
    payments = pd.DataFrame({"source": [0, 1], "target": [1, 2], "time": "2023-11-15", "country": "DE"})
    os.mkdir("payments")
    payments.to_csv("payments/november.csv", index=False)
    with closing(sqlite3.connect("shop.sqlite")) as shop:
        payments.assign(weight=2, month=11).to_sql("orders", shop, index=False)
    monkeypatch.setattr(database, "_from_postgres", lambda *_: [pa.Table.from_pandas(payments)])
    commands = re.findall(r"(?m)^(?:\w+=\S+ )?(nodelens .*)", "".join(blocks("sh")))
    for command in commands:
        monkeypatch.setattr(sys, "argv", shlex.split(command))
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        assert not stopped.value.code, command
    assert (len(commands) > 6, len(served)) == (True, 4)
    assert all(map(os.path.exists, ("network.gexf", "report.html", "labelled.parquet")))


ADDED_MEASURE = """
import sys
import networkx as nx
import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms import structure

structure.__path__.append(sys.argv[1] + "/structure")
from nodelens.algorithms.structure.neighbour_degree import neighbour_degree
alg.neighbour_degree = neighbour_degree  # the export


class WithTheTab:
    # The page's package lists its tabs while it is imported, so its folder must grow before that.
    def find_spec(self, name, path, target=None):
        if name == "nodelens.pages.centrality":
            from importlib.machinery import PathFinder
            spec = PathFinder.find_spec(name, path)
            spec.submodule_search_locations.append(sys.argv[1] + "/centrality")
            return spec


sys.meta_path.insert(0, WithTheTab())
from nodelens import cli, server
from visitor import Visitor

graph = alg.example("karate")
expected = nx.average_neighbor_degree(graph.to_networkx(), weight="weight")
mean = f"{sum(expected.values()) / len(expected):.3g}"
client = server.create_app(graph).server.test_client()


def send(method, path, **keywords):
    response = client.open(path, method=method, **keywords)
    return response.status_code, response.data


visitor = Visitor(send)
visitor.go("/centrality")
visitor.open("neighbours")
assert mean in visitor.text() and "alg.neighbour_degree(g" in visitor.text(), visitor.text()
nl.write(graph, "club.gexf")
cli.cli(["convert", "club.gexf", "out.gexf", "--add", "neighbour_degree"], standalone_mode=False)
added = nl.read("out.gexf").nodes["neighbour_degree"]
assert all(abs(added[node] - value) < 1e-9 for node, value in expected.items())
cli.cli(["report", "club.gexf", "-o", "club.html", "--sections", "neighbours"], standalone_mode=False)
assert mean in open("club.html", encoding="utf-8").read().split("Mean degree of neighbours")[1][:200]
"""


def test_the_added_measure_is_right_and_gets_its_tab(tmp_path):
    codes = blocks("python", [ROOT / "docs/architecture.md"])
    for name, code in zip(("structure/neighbour_degree.py", "centrality/neighbours.py"), codes, strict=True):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(code, "utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    subprocess.run([sys.executable, "-c", ADDED_MEASURE, tmp_path], cwd=tmp_path, env=environment, check=True)


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


@pytest.fixture(scope="module")
def site():
    return runpy.run_path(str(ROOT / "scripts/docs_site.py"))


def test_every_name_in_the_reference_has_its_parameters_result_and_example(site):
    wanted = {"GL06", "GL07", "GL08", "SS01", "PR01", "PR02", "PR03", "PR07", "RT01", "RT03", "EX01"}
    faults = {}
    for name, thing in site["public_names"]().items():
        errors = validate(f"{inspect.unwrap(thing).__module__}.{thing.__name__}")["errors"]
        faults |= {(name, code): text for code, text in errors if code in wanted}
    assert (faults, len(site["public_names"]()) > 100) == ({}, True)


def test_the_site_builds(site, tmp_path):
    site["build"](tmp_path)
    text = "".join(page.read_text("utf-8") for page in tmp_path.glob("reference-*.html"))
    assert ("alg.pagerank(graph, damping=0.85" in text, "alg.race_solvers" in text) == (True, True)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(ROOT.glob("docs/notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_the_notebooks_run_and_keep_a_still_picture(path, tmp_path):
    notebook = nbclient.execute(nbformat.read(path, 4), cwd=str(tmp_path))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)

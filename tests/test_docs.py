"""The examples in the docs run, and their links lead somewhere."""

import inspect
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import networkx as nx
import pytest
from numpydoc.validate import validate

import nodelens as nl
from nodelens import algorithms as alg
from nodelens import cli, server
from nodelens.algorithms import centrality
from nodelens.algorithms.declarations import registry
from nodelens.formats.large import labelling, workers
from nodelens.pages.places import check_view
from nodelens.workspace.documents.from_files import document_from
from nodelens.workspace.documents.recipe_file import write_recipe
from nodelens.workspace.learning.lessons import read_lesson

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
    subprocess.run(
        [sys.executable, "-c", "\n".join(blocks("python"))], cwd=tmp_path, check=True, capture_output=True
    )


def test_the_lesson_is_valid():
    (lesson,) = blocks("toml")
    assert read_lesson(lesson.encode(), check_view)["step"]


def test_commands_run(tmp_path, monkeypatch):
    """Up to where they would listen or connect, which the tests of the server and of Dask cover."""
    monkeypatch.chdir(tmp_path)
    served, local = [], workers.workers
    monkeypatch.setattr(server, "serve", lambda app, *_: served.append(app))
    monkeypatch.setattr(server, "share_one_heap", lambda: None)
    monkeypatch.setattr(cli.gc, "freeze", lambda: None)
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
    commands = re.findall(r"(?m)^(?:\w+=\S+ )?(nodelens .*)", "".join(blocks("sh")))
    for command in commands:
        monkeypatch.setattr(sys, "argv", shlex.split(command))
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        assert not stopped.value.code, command
    assert (len(commands) > 6, len(served)) == (True, 2)
    assert all(map(os.path.exists, ("network.gexf", "report.html", "labelled.parquet")))


def test_the_added_measure_is_right_and_gets_its_tab(tmp_path, monkeypatch, request, visit):
    (code,) = blocks("python", [ROOT / "docs/architecture.md"])
    (tmp_path / "neighbour_degree.py").write_text(code, "utf-8")
    monkeypatch.setattr(centrality, "__path__", [*centrality.__path__, str(tmp_path)])
    registry._declared.cache_clear()
    request.addfinalizer(registry._declared.cache_clear)
    graph, function = alg.example("karate"), registry.measures()["neighbour_degree"].function
    assert function(graph).to_dict() == pytest.approx(
        nx.average_neighbor_degree(graph.to_networkx(), weight="weight")
    )
    monkeypatch.setattr(alg, "neighbour_degree", function, raising=False)
    visitor = visit(server.create_app(graph))
    visitor.go("/centrality")
    visitor.set("measure", "value", "neighbour_degree")
    assert f"with {function(graph).max():g}" in visitor.text()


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

"""A formula in the work on a graph, and on the command line."""

import json
import sys

import numpy as np
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens import cli
from nodelens.algorithms.declarations.columns import ColumnRecipe
from nodelens.formats.projects.file import write_project
from nodelens.formats.recipes import steps
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.formulas import add_formula, filter_by_formula
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs

KARATE = alg.example("karate")


@pytest.fixture
def document():
    document = Document(OpenGraph(KARATE))
    yield document
    document.close()


def values(document, key):
    return wait_for_jobs(lambda: document.shown.columns.values(key))


def test_it_uses_a_stored_result_with_its_settings_and_is_saved_and_follows_edits(document, tmp_path):
    document.store("add", [document.whole.columns.column_of(ColumnRecipe("pagerank", {"damping": 0.5}))])
    add_formula(document, "share", "pagerank / degree")
    add_formula(document, "", "share * 2 if club = 'Officer' else 0")
    expected = alg.pagerank(KARATE, damping=0.5) / alg.degree(KARATE)
    np.testing.assert_allclose(values(document, "share"), expected)
    (tmp_path / "work.nodelens").write_bytes(write_project(document.project()))
    saved = nl.read(tmp_path / "work.nodelens").nodes.iloc[:, -1]
    np.testing.assert_allclose(saved, 2 * expected * (KARATE.nodes["club"] == "Officer"))
    document.edit(steps.RemoveNodes(["0"]))
    rest = document.whole.graph
    np.testing.assert_allclose(
        values(document, "share").dropna(),
        (alg.pagerank(rest, damping=0.5) / alg.degree(rest))[alg.degree(rest) > 0],
    )


def test_a_filter_keeps_the_nodes_for_which_it_holds_and_is_one_step(document, tmp_path):
    filter_by_formula(document, "degree > 4 and community != 0")
    expected = KARATE.ids[(alg.degree(KARATE) > 4) & (alg.louvain(KARATE).labels != 0)]
    assert document.shown.graph.ids.equals(expected)
    (tmp_path / "work.nodelens").write_bytes(write_project(document.project()))
    assert nl.read_work(tmp_path / "work.nodelens").filtered.ids.equals(expected)
    document.undo()
    assert (document.shown.graph.n, len(document.state.columns)) == (34, 3)


def test_refusals_change_nothing(document):
    with pytest.raises(nl.InputError, match="true or false"):
        filter_by_formula(document, "degree + 1")
    with pytest.raises(nl.InputError, match="column 'club' already"):
        add_formula(document, "club", "1")
    assert not document.past


def test_the_command_line_computes_formulas_and_prints_findings(tmp_path, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["nodelens", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        assert not stopped.value.code
        return capsys.readouterr().out

    [path], out = nl.write(KARATE, tmp_path / "in.graphml"), tmp_path / "out.graphml"
    run("convert", path, out, "--add", "constraint,cuts_off", "--formula", "free=1 / constraint")
    np.testing.assert_allclose(nl.read(out).nodes["free"], 1 / alg.constraint(KARATE))
    found = alg.findings(KARATE)
    assert str(found[0]) in run("summary", path, "--findings")
    listed = json.loads(run("summary", path, "--findings", "--json"))["findings"]
    assert [one["title"] for one in listed] == [one.title for one in found]

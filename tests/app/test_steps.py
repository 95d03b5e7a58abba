"""The same steps give the same graph, whatever their history. pandas says which graph that is."""

import io
import zipfile
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from nodelens.algorithms import limits
from nodelens.formats.projects.file import write_for_others, write_project
from nodelens.formats.recipes import revising, steps
from nodelens.formats.recipes.finding import files_at
from nodelens.workspace.documents import acts
from nodelens.workspace.documents.from_files import document_from
from nodelens.workspace.documents.script_start import start_of
from nodelens.workspace.visitors.store import load_document

NAMES = list("abcdefg")
RANDOM = np.random.default_rng(1)
LOG = pd.DataFrame(
    {"from": RANDOM.choice(NAMES[:6], 24), "to": RANDOM.choice(NAMES, 24), "weight": range(1, 25)}
)
STAFF = pd.DataFrame({"id": NAMES, "dept": list("xxyyzzx"), "age": range(30, 37)})


def restarted(document, folder):
    (folder / "saved.nodelens").write_bytes(write_project(document.project(with_history=True)))
    return load_document(folder / "saved.nodelens")


def opened(folder):
    LOG[:12].to_csv(folder / "may.csv", index=False)
    LOG[12:].to_csv(folder / "june.csv", index=False)
    STAFF.to_csv(folder / "staff.csv", index=False)
    return document_from([folder / "may.csv", folder / "staff.csv"], directed=True)


def by_pandas(rows, listed):
    """The records and the nodes after the steps. One that doesn't apply changes nothing."""
    log, staff = LOG[:rows].copy(), STAFF.set_index("id")
    for step in (one for one in listed if not one.off):
        match step:
            case steps.RemoveNodes(nodes=(node,)) | steps.MergeNames(names=((node, ""),)):
                log, staff = (
                    log[(log["from"] != node) & (log["to"] != node)],
                    staff.drop(node, errors="ignore"),
                )
            case steps.RenameNode(node=node, name=name) if name not in staff.index:
                log, staff = (
                    log.replace({"from": {node: name}, "to": {node: name}}),
                    staff.rename({node: name}),
                )
            case steps.MergeNames(names=((node, name),)) if node != name:
                log = log.replace({"from": {node: name}, "to": {node: name}})
                staff = (
                    staff.drop(node, errors="ignore") if name in staff.index else staff.rename({node: name})
                )
            case steps.RemoveEdge(source=source, target=target):
                log = log[(log["from"] != source) | (log["to"] != target)]
            case steps.AddEdge(source=source, target=target) if {source, target} <= set(staff.index):
                if not ((log["from"] == source) & (log["to"] == target)).any():
                    log = pd.concat([log, pd.DataFrame([[source, target, 1]], columns=log.columns)])
            case steps.SetNodeCell(node=node, column=column, text=text) if (
                node in staff.index and column in staff
            ):
                staff.loc[node, column] = int(text)
            case steps.RenameColumn(column=column, name=name) if name not in staff:
                staff = staff.rename(columns={column: name})
            case steps.DeleteColumn(column=column):
                staff = staff.drop(columns=column, errors="ignore")
    return log.to_numpy().tolist(), staff.to_dict("index")


def tables_of(graph):
    return graph.records[["source", "target", "weight"]].to_numpy().tolist(), graph.nodes.to_dict("index")


node, column = st.sampled_from([*NAMES, "new"]), st.sampled_from(["age", "years"])
STEPS = st.one_of(
    st.builds(steps.RemoveNodes, st.tuples(node)),
    st.builds(steps.RenameNode, node, node),
    st.builds(steps.MergeNames, st.tuples(st.tuples(node, node))),
    st.builds(steps.RemoveEdge, node, node),
    st.builds(steps.AddEdge, node, node),
    st.builds(steps.SetNodeCell, node, column, st.integers(1, 9).map(str)),
    st.builds(steps.RenameColumn, column, column),
    st.builds(steps.DeleteColumn, st.just("dept")),
)
ACTS = st.one_of(
    STEPS,
    STEPS,
    st.sampled_from(["undo", "redo", "restart", "more rows", "adjust"]),
    st.tuples(st.sampled_from(["switch", "remove"]), st.integers(0, 9)),
)


@given(st.lists(ACTS, min_size=6, max_size=16))
def test_the_graph_follows_from_the_steps_alone(tmp_path_factory, monkeypatch, history):
    monkeypatch.chdir(folder := tmp_path_factory.mktemp("work"))
    document = opened(folder)
    past, now, future = [], (12, ()), []
    for act in history:
        rows, listed = before = now
        match act:
            case "restart":
                document = restarted(document, folder)
            case "undo" if past:
                document.undo()
                future.append(now)
                before = now = past.pop()
            case "redo" if future:
                document.redo()
                past.append(now)
                before = now = future.pop()
            case "more rows" if rows == 12:
                document.revise("add", partial(revising.with_more_rows, files=files_at("june.csv")))
                now = 24, listed
            case "adjust":
                document.revise("read", partial(revising.with_options, changes={"encoding": "utf-8"}), False)
                now = rows, listed
            case ("switch", place) if place < len(listed):
                off = not listed[place].off
                document.revise("switch", partial(acts.with_step_switched, place=place, off=off))
                now = rows, (*listed[:place], replace(listed[place], off=off), *listed[place + 1 :])
            case ("remove", place) if place < len(listed):
                document.revise("remove", partial(acts.without_step, place=place))
                now = rows, (*listed[:place], *listed[place + 1 :])
            case steps.Step() if by_pandas(rows, (*listed, act)) != by_pandas(*now):
                document.edit(act)
                now = rows, (*listed, act)
        if now is not before:
            past, future = [*past, before], []
        assert document.state.recipe.steps == now[1]
        assert tables_of(document.whole.graph) == by_pandas(*now)
    script = {"nl": nl, "alg": nl.algorithms}
    exec("\n".join(start_of(document.shown, {"g"})), script)
    assert tables_of(script["g"]) == by_pandas(*now)


def test_a_step_that_no_longer_applies_says_why_and_is_kept(tmp_path):
    document = opened(tmp_path)
    document.edit(steps.RenameColumn("age", "years"))
    document.restyle({"size": "years"})
    document.edit(steps.SetNodeCell("a", "years", "7"))
    document.revise("switch", partial(acts.with_step_switched, place=0, off=True))
    assert (document.broken_steps, document.state.look.size) == (1, "age")
    document = restarted(document, tmp_path)
    assert "no column 'years'" in document.whole.problems[1].message
    document.revise("switch", partial(acts.with_step_switched, place=0, off=False))
    assert (document.whole.graph.nodes["years"]["a"], document.state.look.size) == (7, "years")


def test_a_record_is_found_by_its_key_from_a_stale_tab(tmp_path):
    document = opened(tmp_path)
    seen = document.shown.key
    document.edit(steps.RemoveEdge(*LOG.iloc[0, :2]))
    acts.set_record_cell(document, seen, 7, "weight", "80")
    weights = document.whole.graph.records["weight"].tolist()
    assert (80 in weights, 8 in weights, 9 in weights) == (True, False, True)
    with pytest.raises(nl.InputError, match="another tab"):
        acts.set_record_cell(document, seen, 7, "weight", "81")
    document.revise("add", partial(revising.with_more_rows, files=files_at(tmp_path / "june.csv")))
    assert document.whole.graph.records["weight"].tolist()[: len(weights)] == weights


def test_a_newer_node_table_replaces_the_older(tmp_path):
    def join(name, table):
        table.to_csv(tmp_path / name, index=False)
        (file,) = files_at(tmp_path / name)
        document.revise(
            "join", lambda recipe: revising.with_node_table(recipe, document.whole.graph, file, {})
        )
        return document.whole.graph.nodes

    document = opened(tmp_path)
    document.edit(steps.SetNodeCell("b", "age", "7"))
    corrected = STAFF.assign(dept=[None, *"qyyzzx"])
    nodes = join("corrected.csv", corrected).loc[NAMES]
    assert nodes.columns.tolist() == ["dept", "age"]
    assert (nodes["dept"].fillna("").tolist(), nodes["age"]["b"]) == (["", *"qyyzzx"], 7)
    assert [file.name for file in document.state.recipe.files] == ["may.csv", "corrected.csv"]
    nodes = join("two.csv", pd.DataFrame({"id": ["c", "d"], "dept": "w"})).loc[NAMES]
    assert nodes["dept"].fillna("").tolist() == ["", *"qwwzzx"]


def test_names_merge_before_counting_also_after_an_edit_and_a_restart(tmp_path):
    (tmp_path / "papers.csv").write_text(
        'Title,Tags\nA,"moss; mosses; peat"\nB,"mosses; fern"\nC,"moss; peat; bog"\n'
    )
    document = document_from([tmp_path / "papers.csv"], link="Tags")
    document.edit(steps.RemoveNodes(["bog"]), steps.RenameNode("moss", "Bryophyta"))
    (tmp_path / "papers.csv").unlink()
    document = restarted(document, tmp_path)
    document.revise("merge", lambda recipe: recipe.then(steps.MergeNames({"mosses": "Bryophyta"})))
    graph = document.whole.graph
    assert graph.nodes["rows"].to_dict() == {"Bryophyta": 3, "peat": 2, "fern": 1}
    assert graph.edges["weight"].tolist() == [2, 1]


def test_edits_add_no_table_to_the_saved_work(tmp_path):
    def members():
        archive = zipfile.ZipFile(io.BytesIO(write_project(document.project(with_history=True))))
        return len(archive.namelist())

    document = opened(tmp_path)
    document.edit(steps.SetNodeCell("a", "age", "0"))
    before = members()
    for age in range(1, 30):
        document.edit(steps.SetNodeCell("a", "age", str(age)))
    assert (members(), len(document.builder.graphs)) == (before, 8)
    document = restarted(document, tmp_path)
    for age in range(28, -1, -1):
        document.undo()
        assert document.whole.graph.nodes["age"]["a"] == age


def test_what_is_saved_opens_again_or_is_not_written(tmp_path, monkeypatch):
    document = opened(tmp_path)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    assert restarted(document, tmp_path).whole.graph.n == 7
    with pytest.raises(nl.InputError, match="could not be opened again"):
        write_for_others(document.project())


def test_edits_of_cells_stay_with_their_column_when_the_weight_changes(tmp_path):
    (tmp_path / "trips.csv").write_text("from,to,fare,seconds\na,b,1,10\nb,c,2,20\n")
    document = document_from([tmp_path / "trips.csv"], weight="fare")
    document.edit(steps.SetEdgeCell("a", "b", "weight", "7"))
    document.edit(steps.SetRecordCell("b", "c", {"seconds": "20"}, 0, "seconds", "99"))
    for weight, other in (("seconds", "fare"), ("fare", "seconds")):
        document.revise("adjust", partial(revising.with_options, changes={"weight": weight}))
        records = document.whole.graph.records.rename(columns={"weight": weight})
        assert other in records
        assert records[["fare", "seconds"]].to_dict("list") == {"fare": [7, 2], "seconds": [10, 99]}

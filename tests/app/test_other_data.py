"""October's work on November's files, and what the copies for other people hold."""

import io
import json
import sys
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import nodelens as nl
from nodelens import cli
from nodelens.formats.projects.file import write_project
from nodelens.formats.projects.project import Project
from nodelens.formats.recipes import steps
from nodelens.formats.recipes.finding import files_at
from nodelens.formats.recipes.revising import with_node_table
from nodelens.server import create_app
from nodelens.workspace.documents import acts
from nodelens.workspace.documents.formulas import add_formula
from nodelens.workspace.documents.from_files import document_from
from nodelens.workspace.documents.recipe_file import write_recipe
from nodelens.workspace.documents.replaying import replay
from nodelens.workspace.documents.script_start import start_of
from nodelens.workspace.documents.sharing import copy_to_share
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.column_styles import node_colours
from nodelens.workspace.views.palettes import colours_by_code, palette

PEOPLE = [f"p{number}" for number in range(40)] + ["Mr Secret", "P1"]


def payments(seed, people):
    random = np.random.default_rng(seed)
    ends = {end: random.choice(people, 200) for end in ("payer", "payee")}
    return pd.DataFrame(
        {**ends, "km": random.integers(1, 50, 200), "fee": random.integers(1, 9, 200), "memo": "hush"}
    )


OCTOBER, NOVEMBER = payments(0, PEOPLE[:30] + PEOPLE[40:]), payments(1, PEOPLE[1:])
STAFF = pd.DataFrame({"id": PEOPLE, "dept": [1, 2, 3] * 14, "pay": np.arange(42) + 987_600})


@pytest.fixture
def october(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, table in (("october", OCTOBER), ("november", NOVEMBER), ("staff", STAFF)):
        table.to_csv(f"{name}.csv", index=False)
    document = document_from(
        [Path("october.csv"), Path("staff.csv")],
        source="payer",
        target="payee",
        weight="fee",
        directed=True,
        unmatched="skip",
    )
    document.edit(steps.SetNodeCell("Mr Secret", "pay", "555444333"))
    document.edit(
        steps.RemoveNodes(["Mr Secret"]), steps.DeleteColumn("pay"), steps.DeleteColumn("memo", True)
    )
    document.edit(steps.MergeNames({"P1": "p1"}), steps.RemoveNodes(["p0"]))
    add_formula(document, "twice", "2 * degree")
    document.filter(
        [
            {"kind": "edge_range", "column": "km", "low": 10},
            {"kind": "categories", "column": "dept", "values": ["1", "2"]},
        ],
        "filter",
    )
    document.restyle({"colour": "dept", "size": "twice"})
    Path("whole.nodelens").write_bytes(write_project(copy_to_share(document, with_sources=True)))
    Path("copy.nodelens").write_bytes(write_project(copy_to_share(document)))
    Path("my.recipe.json").write_bytes(write_recipe(document.project()))
    return document


def by_pandas(table):
    table = table[(table[["payer", "payee"]] != "Mr Secret").all(axis=1)].replace("P1", "p1")
    kept = STAFF["id"][STAFF["dept"] < 3]
    table = table[(table["km"] >= 10) & table["payer"].isin(kept) & table["payee"].isin(kept)]
    return table.groupby(["payer", "payee"])["fee"].sum().to_dict()


def weights_of(graph):
    return graph.edges.set_index(["source", "target"])["weight"].to_dict()


@pytest.mark.parametrize("recipe", ["whole.nodelens", "my.recipe.json"])
def test_the_work_replays_from_each_kind_of_file(october, recipe):
    saved = NOVEMBER[NOVEMBER.columns[::-1]].rename(columns=str.upper)
    saved.to_csv("november.csv", sep=";", index=False)
    work = nl.run(recipe, ["november.csv", "staff.csv"])
    assert weights_of(work.filtered) == by_pandas(NOVEMBER)
    assert work.graph.nodes.columns.tolist() == ["dept"]
    degrees = nl.algorithms.degree(work.graph)
    assert work.columns["twice"].to_dict() == (2 * degrees[work.filtered.ids]).to_dict()
    assert (work.look["colour"], sum("doesn't apply" in said for said in work.changes)) == ("dept", 1)


def test_a_copy_without_its_removals_is_not_replayed_as_if_it_were_whole(october):
    with pytest.raises(nl.InputError, match=r"“Remove nodes \(left out of this copy\)”.*with its sources"):
        nl.run("copy.nodelens", ["november.csv", "staff.csv"])


def test_a_copy_replays_its_merges_of_spellings(october):
    document = document_from(
        [Path("october.csv")], source="payer", target="payee", weight="fee", directed=True
    )
    document.edit(steps.MergeNames({"P1": "p1"}))
    Path("copy.nodelens").write_bytes(write_project(copy_to_share(document)))
    sums = NOVEMBER.replace("P1", "p1").groupby(["payer", "payee"])["fee"].sum()
    assert weights_of(nl.run("copy.nodelens", "november.csv").graph) == sums.to_dict()


@pytest.mark.parametrize(
    "change",
    [
        lambda node, fee: {"steps": [steps.RemoveNodes([node])]},
        lambda node, fee: {"steps": [steps.RenameNode(node, "X")]},
        lambda node, fee: {"steps": [steps.MergeNames({node: "X"})]},
        lambda node, fee: {"steps": [steps.MergeNames({node: ""})]},
        lambda node, fee: {"thesaurus": {node: "X"}},
        lambda node, fee: {
            "steps": [steps.SetRecordCell("b", "c", {"fee": fee}, 0, "fee", "0"), steps.RemoveNodes([node])]
        },
    ],
)
def test_a_copy_is_the_same_whatever_was_removed(tmp_path, change):
    """So no guess at a name or a value can be checked against it."""

    def copy(node, fee):
        (tmp_path / "log.csv").write_text(f"source,target,fee\nb,c,{fee}\nc,d,1\nd,{node},2\n")
        options = change(node, fee)
        edits = options.pop("steps", [])
        document = document_from([tmp_path / "log.csv"], **options)
        for step in edits:
            document.edit(step)
        earlier = copy_to_share(document).recipe.earlier
        return [step.as_dict() for step in earlier.steps], earlier.reading.options

    assert copy("17", "5") == copy("Ann", "8")
    assert copy("17", "5")[0][0]["kind"] == "withheld"


def test_remaining_nodes_keep_their_places_and_the_changes_are_counted(october):
    work, before = nl.run("whole.nodelens", "november.csv"), october.whole.graph
    stayed = before.ids.intersection(work.graph.ids)
    assert np.array_equal(
        work.positions[work.graph.positions(stayed)], october.positions()[before.positions(stayed)]
    )
    old, new = (nx.DiGraph(graph.to_networkx()) for graph in (october.shown.graph, work.filtered))
    edges = [set(graph.edges) - set(nx.selfloop_edges(graph)) for graph in (old, new)]
    for said, (was, now) in zip(work.changes, [(set(old), set(new)), edges], strict=False):
        assert said.endswith(f"{len(was & now)} stayed, {len(now - was)} came and {len(was - now)} went.")


@pytest.mark.parametrize("column", ["fee", "km", "payee"])
def test_a_missing_column_is_named_and_nothing_is_written(october, column, monkeypatch, capsys):
    NOVEMBER.drop(columns=column).to_csv("november.csv", index=False)
    monkeypatch.setattr(sys, "argv", ["nodelens", "run", "whole.nodelens", "november.csv", "-o", "out.csv"])
    with pytest.raises(SystemExit) as stopped:
        cli.main()
    assert (stopped.value.code, Path("out.csv").exists()) == (2, False)
    assert f"'{column}'" in capsys.readouterr().err


def test_a_column_that_the_steps_delete_may_be_missing(october):
    NOVEMBER.drop(columns="memo").to_csv("november.csv", index=False)
    assert weights_of(nl.run("whole.nodelens", "november.csv").filtered) == by_pandas(NOVEMBER)


@pytest.mark.parametrize("out", ["out.nodelens", "out.csv", "out.svg", "out.html"])
def test_the_command_writes_each_kind_of_file(october, out):
    cli.cli(["run", "whole.nodelens", "november.csv", "-o", out], standalone_mode=False)
    if out in ("out.svg", "out.html"):
        assert ("p39" in Path(out).read_text(), "Secret" in Path(out).read_text()) == (True, False)
    else:
        graph = nl.read_work(out).filtered if out == "out.nodelens" else nl.read(out)
        assert weights_of(graph) == by_pandas(NOVEMBER)


def test_the_python_starts_from_the_files(october):
    script = {"nl": nl, "alg": nl.algorithms}
    october.filter([*october.state.filters, {"kind": "range", "column": "twice", "low": 22}], "filter")
    lines = start_of(october.shown, {"g"})
    exec("\n".join(lines), script)
    assert "nl.read(['october.csv', 'staff.csv']" in lines[0]
    assert weights_of(script["g"]) == weights_of(october.shown.graph)
    assert 0 < script["g"].m < len(by_pandas(OCTOBER))


def test_the_graph_of_groups_has_a_recipe_too(october):
    built = october.builder.build(acts.recipe_of_groups(october, "dept"))
    Path("groups.nodelens").write_bytes(write_project(Project(**built._asdict())))
    dept = STAFF.set_index("id")["dept"].astype(str)
    sums = pd.Series(by_pandas(NOVEMBER)).groupby(lambda pair: (dept[pair[0]], dept[pair[1]])).sum()
    assert weights_of(nl.run("groups.nodelens", "november.csv").graph) == sums.to_dict()


def test_groups_keep_their_names_and_colours(tmp_path):
    def month(name, sizes):
        teams = [[f"{team}{number}" for number in members] for team, members in sizes.items()]
        edges = [edge for team in teams for edge in nx.complete_graph(team).edges]
        pd.DataFrame(edges, columns=["source", "target"]).to_csv(tmp_path / name, index=False)
        return tmp_path / name

    def seen(document):
        codes, legend = wait_for_jobs(
            lambda: node_colours(document.shown, document.shown.columns.find("community"))
        )
        names, colours = (
            {code: name for code, name, _ in legend["entries"]},
            colours_by_code(legend, palette("safe")),
        )
        return {
            node[0]: (colours[code], names[code])
            for node, code in zip(document.shown.graph.ids, codes, strict=True)
        }

    first = document_from([month("1.csv", {"a": range(9), "b": range(6), "c": range(4)})])
    first.restyle({"group_names": {"b0": "Sales"}, "group_colours": {"c0": "#123456"}})
    later = month("2.csv", {"d": range(12), "c": range(1, 9), "b": range(1, 7), "a": range(5)})
    before, now = seen(first), seen(replay(first, files_at(later))[0])
    assert [now[team][0] for team in "abc"] == [before[team][0] for team in "abc"]
    assert (now["b"][1], len({colour for colour, _ in now.values()})) == ("Sales", 4)


def everything_in(content):
    """The text of each member of a .nodelens file, unpacked."""
    archive, texts = zipfile.ZipFile(io.BytesIO(content)), []
    for name in archive.namelist():
        data = archive.read(name)
        if name.endswith(".parquet"):
            data = pd.read_parquet(io.BytesIO(data)).to_csv().encode()
        elif name.endswith(".zst"):
            data = pa.CompressedInputStream(pa.BufferReader(data), "zstd").read()
        texts.append(data.decode())
    return "\n".join(texts)


REMOVED = ["Secret", "hush", "987601", "555444333"]


def test_what_was_removed_goes_out_only_if_asked(october, visit, tmp_path):
    visitor = visit(create_app("whole.nodelens", tmp_path / "data"))
    base = f"api/graphs/{visitor.value('graph')}"

    def exported(query):
        while json.loads(visitor.fetch("POST", f"{base}/export?{query}")).get("state") == "running":
            pass
        return visitor.fetch("GET", f"{base}/export?{query}")

    def linked(query):
        token = json.loads(visitor.fetch("POST", f"{base}/shares?{query}", json={}))["token"]
        return (tmp_path / "data" / "links" / f"{token}.nodelens").read_bytes()

    for content in (exported("suffix=.nodelens"), linked("")):
        assert [word for word in REMOVED if word in everything_in(content)] == []
    for content in (exported("suffix=.nodelens&sources=yes"), linked("sources")):
        assert [word for word in REMOVED if word in everything_in(content)] == REMOVED
    report = exported("suffix=.html").decode()
    assert ("Secret" in report, "are not in this report" in report) == (False, True)
    assert 'download="staff.csv"' in exported("suffix=.html&sources=yes").decode()
    recipe = exported("suffix=.recipe.json").decode()
    assert [word for word in (*REMOVED, "p7") if word in recipe] == ["Secret", "555444333"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda recipe: recipe["steps"].append({"kind": "eval", "code": "1"}), "kind must be one of"),
        (lambda recipe: recipe["reading"]["options"].update(thesaurus="staff.csv"), "thesaurus can't be"),
        (
            lambda recipe: recipe["reading"].update(made_by={"model": "print", "settings": {}}),
            "model must be",
        ),
        (lambda recipe: recipe["columns"][0].update(measure="open"), "measure must be one of"),
        (lambda recipe: recipe.pop("filters"), "'filters' is missing"),
        (lambda recipe: None, "'dept'"),  # it names staff.csv, which lies beside it and isn't opened
    ],
)
def test_a_recipe_runs_no_code_and_opens_no_file(october, change, cause):
    recipe = json.loads(Path("my.recipe.json").read_text())
    change(recipe)
    Path("my.recipe.json").write_text(json.dumps(recipe))
    with pytest.raises(nl.InputError, match=cause):
        nl.run("my.recipe.json", "november.csv")


def test_a_keyword_in_another_letter_case_is_the_same_node(tmp_path):
    def export(name, spell):
        lists = ["Graphs; Big Data; Noise", "Graphs; Big Data; Trees", "Trees; Noise; Graphs"]
        papers = [f"TY  - JOUR\nTI  - {name} {number}\nPY  - 2020\n" for number in range(3)]
        keywords = ["".join(f"KW  - {spell(one)}\n" for one in words.split("; ")) for words in lists]
        (tmp_path / name).write_text("".join(map("{}{}ER  - \n\n".format, papers, keywords)))
        return tmp_path / name

    document = document_from([export("may.ris", str)], network="keywords")
    document.edit(steps.RemoveNodes(("Noise",)), steps.RenameNode("Trees", "TREES"))
    document.edit(steps.SetNodeCell("TREES", "papers", "9"))
    wait_for_jobs(document.positions)
    again, troubles = replay(document, files_at(export("june.ris", str.lower)))
    assert (troubles, set(again.whole.graph.ids)) == ([], {"graphs", "big data", "TREES"})
    assert again.replayed.changes[0] == "3 nodes, where there were 3: 3 stayed, 0 came and 0 went."
    compared = nl.algorithms.compare_graphs(document.whole.graph, again.whole.graph)
    assert {*compared.nodes["change"], *compared.edges["change"]} == {"stayed"}


def test_the_look_the_filters_and_the_results_keep_no_trace_of_what_was_removed(tmp_path):
    OCTOBER.to_csv(tmp_path / "october.csv", index=False)
    STAFF.assign(team=["Spies" if "Secret" in one else "Cooks" for one in PEOPLE]).to_csv(
        tmp_path / "staff.csv", index=False
    )
    document = document_from(
        [tmp_path / "october.csv", tmp_path / "staff.csv"], source="payer", target="payee"
    )
    add_formula(document, "more", "pay + 1000")
    wait_for_jobs(document.shown.columns.refresh)
    document.filter(
        [
            {"kind": "edge_categories", "column": "memo", "values": ["hush"]},
            {"kind": "ego", "node": "Mr Secret", "hops": 3, "off": True},
            {"kind": "selection", "nodes": PEOPLE},
        ],
        "filter",
    )
    picked = {"team: Spies": "#ff0000", "team: Cooks": "#00ff00"}
    document.restyle({"always_named": ["Mr Secret", "p3"], "picked": picked})
    document.restyle({"group_names": {"Mr Secret": "The inner circle"}})
    groups = wait_for_jobs(lambda: document.whole.columns.values("community"))
    document.edit(
        steps.RemoveNodes(["Mr Secret"]), steps.DeleteColumn("pay"), steps.DeleteColumn("memo", True)
    )
    copy = copy_to_share(document)
    text = everything_in(write_project(copy))
    assert [word for word in ("Secret", "Spies", "hush", "988601") if word in text] == []
    assert (copy.look["always_named"], list(copy.look["picked"])) == (["p3"], ["team: Cooks"])
    ((heir, name),) = copy.look["group_names"].items()
    assert (groups[heir], name) == (groups["Mr Secret"], "The inner circle")


def test_a_node_table_that_was_not_given_is_named(october):
    with pytest.raises(nl.InputError, match=r"^The recipe joins the node table 'staff.csv'"):
        nl.run("my.recipe.json", "november.csv")


def test_a_joined_table_is_matched_with_the_same_column_each_time(tmp_path):
    (tmp_path / "may.csv").write_text("from,to,from name,to name\na,b,Ann,Bo\nb,c,Bo,Cy\n")
    (tmp_path / "june.csv").write_text("from,to,from name,to name\nx,y,Ann,Bo\ny,z,Bo,Cy\n")
    (tmp_path / "staff.csv").write_text("id,person,age\na,Ann,30\nb,Bo,40\nc,Cy,50\n")
    document = document_from([tmp_path / "may.csv"])
    (table,) = files_at(tmp_path / "staff.csv")
    document.revise("join", lambda recipe: with_node_table(recipe, document.whole.graph, table, {}))
    again, (trouble,) = replay(document, files_at(tmp_path / "june.csv"))
    assert "No id in the node table is in the graph" in trouble.sentence
    assert "No id is in both. These are like 'x', and those like 'a'." in again.replayed.changes

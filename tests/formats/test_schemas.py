"""Later files are read by the schema of the first. On the first itself, that must change nothing."""

import json
from pathlib import Path

import pandas as pd
import pytest

from nodelens.algorithms.errors import MissingColumn
from nodelens.formats.options import ReadOptions
from nodelens.formats.reading import open_work
from nodelens.formats.recipes.building import Builder
from nodelens.formats.recipes.finding import files_at
from nodelens.formats.recipes.other_data import build_on_other_files, with_other_files
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.recipes.revising import with_more_rows, with_node_table

FOLDER = Path(__file__).with_name("cases")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def assert_reads_the_same(paths, **options):
    first = open_work(Reading(files_at(paths), options=ReadOptions(**options)))
    again = build_on_other_files(with_other_files(first.recipe, files_at(paths))).graph
    assert again.directed == first.graph.directed
    pd.testing.assert_frame_equal(again.nodes, first.graph.nodes)
    pd.testing.assert_frame_equal(again.records, first.graph.records)
    pd.testing.assert_frame_equal(again.edge_data, first.graph.edge_data)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "error" not in case])
def test_a_case_reads_the_same_by_its_schema(name):
    assert_reads_the_same(FOLDER / name, **CASES[name].get("options", {}))


@pytest.mark.parametrize(
    "names",
    [
        "records/routes.dat records/airports.dat",
        "records/CollegeMsg.txt",
        "records/soc-sign-bitcoinotc.csv",
        "formats/matrix.xlsx",
        "formats/foodweb-baydry.konect",
        "formats/Padgett_Florentine_Families.paj",
    ],
)
def test_a_public_file_reads_the_same_by_its_schema(names, data):
    assert_reads_the_same([data / name for name in names.split()])


@pytest.mark.parametrize(
    "text",
    [
        "from,to,sign\na,b,+\nb,c,-\n",
        "source,target,Year,Month,Day\na,b,2020,3,4\nb,c,2021,5,6\n",
        "source,target,date\na,b,03/04/2023\nb,c,05/06/2023\n",
    ],
)
def test_what_no_option_says_is_read_the_same(text, tmp_path):
    (tmp_path / "ties.csv").write_text(text)
    assert_reads_the_same(tmp_path / "ties.csv")


def test_later_files_get_the_roles_of_the_first(tmp_path):
    (tmp_path / "1.csv").write_text("from,to,date,amount\na,b,25/04/2023,3\nb,a,26/04/2023,4\n")
    (tmp_path / "2.csv").write_text("from,to,weight,date,amount\na,b,70,01/05/2023,5\nb,c,80,02/05/2023,6\n")
    first = open_work(Reading(files_at(tmp_path / "1.csv")))
    later = build_on_other_files(with_other_files(first.recipe, files_at(tmp_path / "2.csv"))).graph
    both = Builder().read(with_more_rows(first.recipe, files_at(tmp_path / "2.csv"))).graph
    assert later.directed == both.directed == first.graph.directed
    assert both.records["weight"].tolist() == [3, 4, *later.records["weight"]] == [3, 4, 5, 6]
    assert both.records["time"].dt.month.tolist() == [4, 4, *later.records["time"].dt.month] == [4, 4, 5, 5]
    (tmp_path / "3.csv").write_text("from,to,date\na,c,01/06/2023\n")
    with pytest.raises(MissingColumn, match="'amount'"):
        with_more_rows(first.recipe, files_at(tmp_path / "3.csv"))


@pytest.mark.parametrize("header", ["", "from,to,amount\n"])
def test_more_rows_do_not_become_another_kind_of_tie(tmp_path, header):
    (tmp_path / "first.csv").write_text(header + "a,b,3\na,c,4\nb,c,5\n")
    (tmp_path / "rest.csv").write_text(header + "a,b,1\na,d,2\nc,d,6\n")
    first = open_work(Reading(files_at(tmp_path / "first.csv")))
    both = Builder().read(with_more_rows(first.recipe, files_at(tmp_path / "rest.csv"))).graph
    assert not both.kinds
    assert both.records["file"].tolist() == 3 * ["first.csv"] + 3 * ["rest.csv"]


def test_a_table_without_a_header_replaces_only_its_own_earlier_version(tmp_path):
    (tmp_path / "ties.csv").write_text("from,to\na,b\nb,c\n")
    for name, values in {"teams": "xyz", "floors": "uvw", "teams 2": "xxz"}.items():
        (tmp_path / f"{name}.csv").write_text("".join(map("{},{}\n".format, "abc", values)))
    built = open_work(Reading(files_at(tmp_path / "ties.csv")))
    recipe, graph = built.recipe, built.graph
    for name in ("teams", "floors", "teams 2"):
        recipe = with_node_table(recipe, graph, files_at(tmp_path / f"{name}.csv")[0], {})
        graph = Builder().read(recipe).graph
    assert sorted("".join(values) for _, values in graph.nodes.items()) == ["uvw", "xxz"]

"""Later files are read by the schema of the first. On the first itself, that must change nothing."""

import json
from pathlib import Path

import pandas as pd
import pytest

from nodelens.formats.options import ReadOptions
from nodelens.formats.reading import files_at, open_work
from nodelens.formats.recipes.other_data import build_on_other_files, with_other_files
from nodelens.formats.recipes.reading import Reading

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

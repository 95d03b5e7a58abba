"""A table that comes in pieces reads as it does whole."""

import numpy as np
import pandas as pd
import pytest

import nodelens as nl

RANDOM = np.random.default_rng(0)
LOG = pd.DataFrame(
    {
        "from": RANDOM.choice(list("abcdef"), 60),
        "to": RANDOM.choice(list("abcdefgh"), 60),
        "weight": RANDOM.integers(1, 9, 60) / 2,
        "date": pd.date_range("2024-01-01", periods=60),
    }
)
WAYS = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "tsv": lambda table, path: (
        table[table.columns[::-1]].rename(columns=str.upper).to_csv(path, sep="\t", index=False)
    ),
    "xlsx": lambda table, path: table.to_excel(path, index=False, engine="xlsxwriter"),
    "parquet": lambda table, path: table.to_parquet(path, index=False),
    "txt": lambda table, path: table.to_csv(path, index=False, header=False),
}


@pytest.mark.parametrize(
    "ways", ["csv csv", "csv tsv", "xlsx xlsx", "parquet parquet", "csv xlsx", "csv txt"]
)
def test_a_folder_of_pieces_equals_the_whole(ways, tmp_path):
    first, second = ways.split()
    WAYS[first](LOG[:25], tmp_path / f"1.{first}")
    WAYS[second](LOG[25:], tmp_path / f"2.{second}")
    (tmp_path / "README.md").write_text("About the log")
    records = nl.read(tmp_path).records
    assert records[["source", "target", "weight"]].to_numpy().tolist() == LOG.iloc[:, :3].to_numpy().tolist()
    assert records["time"].dt.tz_localize(None).tolist() == LOG["date"].tolist()
    assert records["file"].tolist() == [f"1.{first}"] * 25 + [f"2.{second}"] * 35


def test_pieces_without_a_header_get_the_roles_of_the_whole(data, tmp_path):
    lines = (data / "records/routes.dat").read_bytes().splitlines(keepends=True)
    (tmp_path / "first.dat").write_bytes(b"".join(lines[:30_000]))
    (tmp_path / "rest.dat").write_bytes(b"".join(lines[30_000:]))
    whole = nl.read([data / "records/routes.dat", data / "records/airports.dat"])
    pieces = nl.read([tmp_path, data / "records/airports.dat"])
    assert pieces.directed
    pd.testing.assert_frame_equal(pieces.edges.iloc[:, :3], whole.edges.iloc[:, :3])
    pd.testing.assert_frame_equal(pieces.nodes, whole.nodes)


def test_two_columns_without_a_header_stack_only_if_named_alike(tmp_path):
    for name in ("ties1.txt", "ties2.txt", "groups.txt"):
        (tmp_path / name).write_text("1 2\n1 3\n2 3\n")
    assert len(nl.read([tmp_path / "ties1.txt", tmp_path / "ties2.txt"]).records) == 6
    with pytest.raises(nl.InputError, match="could hold the edges"):
        nl.read([tmp_path / "ties1.txt", tmp_path / "groups.txt"])


def test_an_empty_folder_is_named(tmp_path):
    with pytest.raises(nl.InputError, match="holds no file of data"):
        nl.read(tmp_path)


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%d.%m.%Y", "%Y-%m-%d", "%d/%m/%y"])
def test_each_piece_may_spell_its_dates_in_its_own_way(tmp_path, spelling):
    LOG[:30].to_csv(tmp_path / "1.csv", index=False, date_format="%m/%d/%y")
    LOG[30:].to_csv(tmp_path / "2.csv", index=False, date_format=spelling)
    assert nl.read(tmp_path).records["time"].dt.date.tolist() == LOG["date"].dt.date.tolist()


def test_a_piece_whose_dates_could_follow_either_of_the_others_is_asked_about(tmp_path):
    LOG[:30].to_csv(tmp_path / "1.csv", index=False, date_format="%m/%d/%Y")
    LOG[31:40].to_csv(tmp_path / "2.csv", index=False, date_format="%d/%m/%Y")
    LOG[40:].to_csv(tmp_path / "3.csv", index=False, date_format="%d/%m/%Y")
    with pytest.raises(nl.InputError, match=r"'2.csv' could be either"):
        nl.read(tmp_path)
    days = nl.read(tmp_path, dayfirst=True).records["time"].dt.date
    assert days.tolist() == LOG["date"].drop(30).dt.date.tolist()

import gzip
import os
import subprocess
import sysconfig

import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.scale.clouds import point_cloud
from nodelens.formats.large import parquet_pieces, sampling, text_pieces

KINDS = np.array(["café", "b", "c, d", "e", "f", "g", "h", "i"], object)


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    monkeypatch.setattr(text_pieces, "PIECE_BYTES", 9000)
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 6000)
    monkeypatch.setattr(parquet_pieces, "CHUNK_CELLS", 2000)


@pytest.fixture(scope="module")
def rows():
    """The table, and its true labels."""
    points, classes = point_cloud("wide", 1200)
    table = pd.DataFrame(points[:, :6].astype(float).round(4)).add_prefix("x")
    table.insert(0, "id", [f"{at:05}" for at in range(1200)])
    return table.assign(kind=pd.Series(KINDS[classes], dtype="str").where(np.arange(1200) % 6 == 0)), KINDS[
        classes
    ]


def labelled(path, suffix="parquet", **options):
    out = path.with_name(f"out.{suffix}")
    done = nl.label_table(path, out, "Kind", method="eigenfunctions", **options)
    return done, pd.read_parquet(out) if suffix == "parquet" else pd.read_csv(
        out, dtype={"id": str}, sep=None, engine="python", encoding="utf-8-sig"
    )


@pytest.fixture(scope="module")
def clean(rows, tmp_path_factory):
    rows[0].to_parquet(path := tmp_path_factory.mktemp("clean") / "rows.parquet")
    return labelled(path)


def test_gaps_are_filled_and_the_rest_is_copied(rows, clean):
    (table, truth), (done, filled) = rows, clean
    gaps = table["kind"].isna()
    assert filled.iloc[:, :7].equals(table.iloc[:, :7])
    assert filled["kind"][~gaps].equals(table["kind"][~gaps])
    assert filled["kind origin"].tolist() == np.where(gaps, "predicted", "given").tolist()
    right = (filled["kind"] == truth)[gaps].mean()
    assert right > 0.9
    assert done.accuracy == pytest.approx(right, abs=0.05)
    assert filled["kind confidence"].mean() == pytest.approx(right, abs=0.05)
    assert (done.rows, done.predicted, done.tested, len(done.features)) == (1200, 1000, 200, 6)


def with_line(text, number, line):
    lines = text.split("\n")
    return "\n".join([*lines[: number - 1], line, *lines[number - 1 :]])


def as_csv(table, lineterminator="\n", **how):
    return table.to_csv(index=False, lineterminator=lineterminator, **how)


SAVED = {
    "plain": lambda t: as_csv(t).encode(),
    "windows": lambda t: as_csv(t, lineterminator="\r\n").encode("utf-8-sig"),
    "old mac": lambda t: as_csv(t, lineterminator="\r").encode(),
    "european": lambda t: as_csv(t, sep=";", decimal=",").encode("cp1252"),
    "quoted commas": lambda t: as_csv(t, decimal=",").encode(),
    "unicode text": lambda t: as_csv(t, sep="\t").encode("utf-16"),
    "all quoted": lambda t: as_csv(t, quoting=1).encode(),
    "title": lambda t: ("Survey of 2020\n\n" + as_csv(t)).encode(),
    "hint": lambda t: ("sep=;\n" + as_csv(t, sep=";")).encode(),
    "margin": lambda t: ("," + as_csv(t).replace("\n", "\n,")).encode(),
    "empty rows": lambda t: (with_line(with_line(as_csv(t), 900, ",,,,,,,"), 400, "") + "\n\n").encode(),
    "comments": lambda t: with_line(as_csv(t), 700, "# a, b, c, d, e, f, g, h").encode(),
    "short rows": lambda t: as_csv(t).replace(",\n", "\n").rstrip().encode(),
    "spaces": lambda t: as_csv(t, sep="|").replace("|", " | ").encode(),
    "total": lambda t: (as_csv(t) + "Total,900,900,900,900,900,900,\n").encode(),
    "question marks": lambda t: as_csv(t, na_rep="?").encode(),
    "letter case": lambda t: as_csv(t).replace(",b\n", ",B \n", 2).encode(),
    "fenced": lambda t: ("```csv\n" + as_csv(t) + "```\n").encode(),
    "packed": lambda t: gzip.compress(as_csv(t).encode()),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_csv_as_people_save_it_gives_the_same_labels(rows, clean, saved, tmp_path):
    (path := tmp_path / ("rows.csv" + ".gz" * (saved == "packed"))).write_bytes(SAVED[saved](rows[0]))
    # One accented letter could be of several code pages.
    filled = labelled(path, encoding="cp1252" if saved == "european" else None)[1]
    pd.testing.assert_frame_equal(filled.assign(kind=filled["kind"].str.lower().str.strip()), clean[1])
    assert {one.name for one in tmp_path.iterdir()} == {path.name, "out.parquet"}


def test_text_survives_csv_and_stays_text(rows, tmp_path):
    notes = np.resize(['two\nlines, "quoted"', "=1+1", "", "-5", "it's"], 1200)
    rows[0].assign(note=notes).to_csv(path := tmp_path / "rows.csv", index=False)
    filled = labelled(path, "csv")[1]
    assert filled["note"].fillna("").tolist() == [note.replace("=", "'=") for note in notes]
    assert filled.iloc[:, :7].equals(rows[0].iloc[:, :7])


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_folder_is_one_table(rows, clean, suffix, tmp_path):
    for part in range(12):
        table, folder = rows[0][100 * part : 100 * part + 100], tmp_path / "rows" / f"year={part}"
        folder.mkdir(parents=True)
        table = table.iloc[:, ::-1].rename(columns=str.upper) if part % 2 else table
        getattr(table, f"to_{suffix}")(folder / f"part.{suffix}", index=False)
    (tmp_path / "rows" / "_SUCCESS").touch()
    filled = labelled(tmp_path / "rows")[1]
    pd.testing.assert_frame_equal(filled.drop(columns="year"), clean[1])
    assert filled["year"].tolist() == [str(at // 100) for at in range(1200)]


@pytest.mark.parametrize("kind", ["int8", "float64", "category"])
def test_minus_one_is_a_gap_and_a_label_keeps_its_type(rows, kind, tmp_path):
    codes = pd.Series(pd.factorize(rows[0]["kind"])[0])
    rows[0].assign(kind=(codes.astype(str) if kind == "category" else codes).astype(kind)).to_parquet(
        path := tmp_path / "rows.parquet"
    )
    done, filled = labelled(path)
    assert (done.predicted, filled["kind"].dtype, set(filled["kind"].astype(int))) == (
        1000,
        kind,
        set(range(8)),
    )
    assert labelled(path, missing=[])[0].predicted == 0


def test_missing_features_are_counted_and_a_row_without_any_stays_unlabelled(rows, tmp_path):
    table = rows[0].copy()
    table.iloc[1, 1:7], table.iloc[1001, 2] = np.nan, np.nan
    (path := tmp_path / "rows.csv").write_text(as_csv(table, na_rep="n/a"), "utf-8")
    done, filled = labelled(path)
    assert filled["kind origin"][[1, 1001]].tolist() == ["no features", "predicted"]
    assert "Took 7 missing values" in " ".join(done.notes)


def test_a_rare_class_survives_sampling(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "_LABELLED_ROWS", 50)
    table = rows[0].assign(kind=np.where(rows[1] == "b", "b", "other"))
    table.loc[777, "kind"] = "rare"
    table.to_parquet(path := tmp_path / "rows.parquet")
    done = labelled(path)[0]
    assert "rare" in done.classes
    assert 50 < done.tested < 120


@pytest.mark.parametrize("labels", [2, 20])
def test_auto_takes_landmarks_for_circles(labels, tmp_path):
    points, classes = point_cloud("circles", 4000)
    table = pd.DataFrame(points, columns=["x", "y"]).assign(label=classes)
    table.assign(label=table["label"].where(table.groupby("label").cumcount() < labels // 2)).to_parquet(
        tmp_path / "in.parquet"
    )
    done = nl.label_table(tmp_path / "in.parquet", tmp_path / "out.parquet", "label")
    assert done.method == "landmarks"
    assert (pd.read_parquet(tmp_path / "out.parquet")["label"] == classes).mean() > 0.99


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda text: with_line(text, 1100, "x,1,oops,1,1,1,1,"),
            "Line 1100: The value in the column 'x1', 'oops' is not",
        ),
        (lambda text: with_line(text, 1100, "x,1,1,1,1,1,1,b,9"), "Line 1100: This row has 9 cells"),
        (lambda text: text + 'x,1,1,1,1,1,1,"cut', "Line 1202: A quote opens"),
        (lambda text: with_line(text, 1100, "x,1,1,1,1,1,1,\udce9"), "Line 1100: The file starts as UTF-8"),
        (lambda text: text.replace("kind", "sort"), "There is no column 'Kind'"),
        (lambda _: "x,kind\n1,a\n2,a\n4,\n", "holds one class"),
        (lambda _: "x,kind\n" + "".join(f"{at % 7},{at}.5\n" for at in range(30)), "holds amounts"),
        (lambda _: "name,kind\nx,a\ny,b\n", "No column holds numbers"),
        (lambda _: "x;kind\n1.234;a\n2.345;b\n", "could be a decimal one"),
        (lambda _: "PAR1 and no more", "damaged or cut short"),
        (lambda _: "", "at least two rows"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_bad_input_names_its_cause_and_leaves_the_output_as_it_was(rows, change, cause, line_end, tmp_path):
    text = change(as_csv(rows[0])).replace("\n", line_end)
    (path := tmp_path / "rows.csv").write_bytes(text.encode(errors="surrogateescape"))
    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(nl.InputError, match=cause):
        labelled(path, "csv")
    assert {one.name for one in tmp_path.iterdir()} == {"rows.csv", "out.csv"}
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_the_command_reports_and_never_overwrites_its_input(rows, tmp_path):
    rows[0].to_csv(path := tmp_path / "rows.csv", index=False)
    command = [
        os.path.join(sysconfig.get_path("scripts"), "nodelens"),
        "label",
        path,
        "--label",
        "kind",
        "-o",
    ]
    done = subprocess.run(
        [*command, tmp_path / "out.tsv"],
        capture_output=True,
        text=True,
        env=os.environ | {"FORCE_COLOR": "1"},
    )
    assert "1,000 of 1,200 rows labelled" in done.stdout
    assert "Held-out accuracy: " in done.stdout
    assert "Labelling" in done.stderr
    assert pd.read_csv(tmp_path / "out.tsv", sep="\t")["kind"].notna().all()
    refused = subprocess.run([*command, path], capture_output=True, text=True)
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)


def test_dask_gives_the_same_labels_and_outlives_a_worker(rows, clean, tmp_path):
    from distributed import Client, LocalCluster

    rows[0].to_csv(path := tmp_path / "rows.csv", index=False)
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        stopped = []

        def stop_a_worker(done):
            if done and 0.4 < done < 0.7 and not stopped:
                stopped.append(next(iter(client.run(os.getpid).values())))
                os.kill(stopped[0], 9)

        with progress.listening(stop_a_worker):
            filled = labelled(path, scheduler=cluster.scheduler_address)[1]
        assert stopped
        pd.testing.assert_frame_equal(filled, clean[1])
        path.write_text(with_line(as_csv(rows[0]), 1100, "x,1,oops,1,1,1,1,"), "utf-8")
        with pytest.raises(nl.InputError, match="Line 1100"):
            labelled(path, scheduler=cluster.scheduler_address)

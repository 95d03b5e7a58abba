"""Logs that are summed by DuckDB. The same rows, read into memory or grouped by pandas, are the check."""

import gzip
import os
import resource
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms import limits
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.temporal import summed_rows
from nodelens.algorithms.temporal.steps import offered_steps, usual_step
from nodelens.formats.large import parquet_pieces, text_pieces
from nodelens.formats.logs.network import FIRST_ROW, NoRowPasses
from nodelens.formats.logs.pair_rows import rows_of_records
from nodelens.formats.logs.plan import Plan
from nodelens.workspace.documents.from_files import document_from


def calls(rows=3000, people=12, seed=0, days=90):
    rng = np.random.default_rng(seed)
    seconds = np.sort(rng.integers(days * 86_400, size=rows))
    return pd.DataFrame(
        {
            "sender": [f"p{one}" for one in rng.integers(people, size=rows)],
            "receiver": [f"p{one}" for one in rng.integers(people, size=rows)],
            "time": pd.Timestamp("2023-01-01") + pd.to_timedelta(seconds, "s"),
            "kind": rng.choice(["call", "text"], rows),
            "amount": rng.integers(1, 400, rows) / 4,
            "country": rng.choice(["DE", "FR", "NA"], rows),
        }
    )


def saved(table, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        table.to_parquet(path, row_group_size=300)
    else:
        table.to_csv(path, index=False, **options)
    return path


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    monkeypatch.setattr(text_pieces, "PIECE_BYTES", 20_000)
    monkeypatch.setattr(parquet_pieces, "CHUNK_CELLS", 3000)


def assert_same(summed, whole):
    assert summed.directed == whole.directed
    assert summed.weighted == whole.weighted
    assert summed.ids.tolist() == whole.ids.tolist()
    columns = ["source", "target", "weight", *["kind"] * bool(whole.kinds)]
    ours, theirs = (one.edges.rename(columns={one.roles.kind: "kind"})[columns] for one in (summed, whole))
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False)
    assert summed.records["count"].sum() == len(whole.records)


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10_000),
    suffix=st.sampled_from([".csv", ".parquet"]),
    without=st.sets(st.sampled_from(["kind", "amount"])),
    step=st.sampled_from(["moment", "hour", "day", "week", "month"]),
    repeats=st.sampled_from([None, "mean", "max", "min", "first"]),
    directed=st.sampled_from([None, False]),
    has_gaps=st.booleans(),
)
def test_summing_gives_what_reading_into_memory_gives(
    tmp_path_factory, seed, suffix, without, step, repeats, directed, has_gaps
):
    table = calls(900, seed=seed)
    if has_gaps:
        table.loc[seed % 50 :: 53, "receiver"] = None
        table.loc[seed % 40 :: 41, "amount"] = np.nan
    path = saved(table.drop(columns=list(without)), tmp_path_factory.mktemp("log") / f"log{suffix}")
    whole = nl.read(path, repeats=repeats, directed=directed)
    summed = nl.read(path, repeats=repeats, directed=directed, step=step)
    assert_same(summed, whole)
    start, end = ("2023-02-06", "2023-03-06") if step == "week" else ("2023-02-01", "2023-03-01")
    ours, theirs = (one.between(start, end).edges for one in (summed, whole))
    assert ours["weight"].tolist() == pytest.approx(theirs["weight"].tolist())
    if "amount" in without:
        assert summed.edges["count"].tolist() == whole.edges["count"].tolist()


def german(table, path):
    table = table.assign(time=table["time"].dt.strftime("%d.%m.%Y %H:%M:%S"), sender=table["sender"] + "ü")
    text = table.to_csv(index=False, sep=";", decimal=",").replace("p", "Müller ")
    path.write_bytes(f"Calls of 2023\n\n{text}".replace("\n", "\r\n").encode("cp1252"))


def joined(table, path):
    path.write_text("".join(table[at : at + 1000].to_csv(index=False) for at in range(0, len(table), 1000)))


def unix(table):
    return table["time"].astype("M8[s]").astype(int)


SPELLINGS = {
    "German": german,
    "joined end to end": joined,
    "Unix times": lambda table, path: saved(table.assign(time=unix(table) * 1000), path),
    "offsets": lambda table, path: saved(table.assign(time=table["time"].dt.tz_localize("Asia/Tokyo")), path),
    "money": lambda table, path: saved(
        table.assign(amount=(table["amount"] * 99).map("${:,.2f}".format)), path
    ),
    "date and time": lambda table, path: saved(
        table.assign(date=table["time"].dt.date, time=table["time"].dt.time), path
    ),
    "year and month": lambda table, path: saved(
        table.assign(year=2023, month=table["time"].dt.month).drop(columns="time"), path
    ),
    "no header": lambda table, path: saved(
        table[["sender", "receiver"]].assign(time=unix(table)), path, header=False, sep=" "
    ),
    "recipients": lambda table, path: saved(
        table.assign(sender=table["sender"] + "@x.org", receiver=table["receiver"] + "@x.org; boss@x.org"),
        path,
    ),
    "signs": lambda table, path: saved(table.assign(sign=np.where(table["country"] == "DE", "-", "+")), path),
    "two modes": lambda table, path: saved(
        table.assign(user_id=table["sender"].str[1:], movie_id=table["receiver"].str[1:])[
            ["user_id", "movie_id", "time"]
        ],
        path,
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_log_as_people_save_it_gives_the_same_graph(tmp_path, spelling):
    SPELLINGS[spelling](calls(), tmp_path / "log.csv")
    whole = nl.read(tmp_path / "log.csv")
    summed = nl.read(tmp_path / "log.csv", step="hour")
    assert_same(summed, whole)
    assert set(summed.records["time"]) == set(whole.records["time"].dt.floor("h"))


def test_first_rows_of_one_day_dont_leave_the_order_of_dates_open(tmp_path, monkeypatch):
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 5000)
    table = calls()
    saved(table.assign(time=table["time"].dt.strftime("%d/%m/%Y")), tmp_path / "log.csv")
    summed = nl.read(tmp_path / "log.csv", step="day")
    assert (
        summed.records.groupby("time")["count"].sum().tolist()
        == table.groupby(table["time"].dt.date).size().tolist()
    )


@pytest.mark.parametrize("name", ["log.csv", "log.csv.gz", "log.parquet", "parts", "nested"])
def test_a_log_past_the_limit_is_summed_by_the_finest_step_that_fits(tmp_path, monkeypatch, name):
    table = calls(6000, people=8)
    whole = nl.read(saved(table, tmp_path / "whole.csv"))
    for month, rows in table.groupby(table["time"].dt.month):
        saved(rows, tmp_path / "parts" / f"{month}.csv")
        saved(rows, tmp_path / "nested" / f"month={month}" / "part.parquet")
    if "." in name:
        saved(table, tmp_path / name)
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 50_000)
    monkeypatch.setattr("nodelens.formats.logs.log._SAMPLED_ROWS", 1000)
    monkeypatch.setattr(limits, "EDGES", 5000)
    summed = nl.read(tmp_path / name)
    assert_same(summed, whole)
    assert (
        len(summed.records)
        == table.groupby(["sender", "receiver", "kind", table["time"].dt.to_period("W")]).ngroups
    )
    assert summed.notes[0].startswith("Summed 6,000 rows by pair, kind and week.")


@pytest.mark.parametrize("folders", [["date", "kind"], ["year", "month"]])
def test_the_folders_of_parquet_files_can_give_the_time_and_the_kind(tmp_path, folders):
    table = calls(days=45)
    dates = table.pop("time").dt
    table = table.assign(**{name: getattr(dates, name) for name in folders if name != "kind"})
    whole = nl.read(saved(table, tmp_path / "whole.csv"))
    table.to_parquet(tmp_path / "log", partition_cols=folders, index=False)
    summed = nl.read(tmp_path / "log")
    totals = [one.records.groupby(["time", "kind"])["weight"].sum().to_dict() for one in (summed, whole)]
    assert totals[0] == totals[1]


def test_a_list_that_its_comments_call_directed_is_undirected_if_all_of_it_is_mirrored(tmp_path, monkeypatch):
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 2000)
    ends = alg.watts_strogatz(300, 6, 0.5).edges[["source", "target"]].to_numpy().tolist()
    rows = sorted(f"{a}\t{b}\n" for pair in ends for a, b in (pair, pair[::-1]))
    (tmp_path / "log.txt").write_text("# Directed graph\n# Nodes: 300 Edges: 1800\n" + "".join(rows))
    assert_same(nl.read(tmp_path / "log.txt", where="source>=0"), nl.read(tmp_path / "log.txt"))


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize("column", ["amount", "time", "kind"])
def test_a_column_that_is_empty_in_the_first_rows_keeps_its_role(tmp_path, monkeypatch, column, suffix):
    table = calls()
    table.loc[:700, column] = None
    whole = nl.read(saved(table, tmp_path / f"log{suffix}"))
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 5000)
    monkeypatch.setattr("nodelens.formats.logs.log._SAMPLED_ROWS", 100)
    summed = nl.read(tmp_path / f"log{suffix}", step="day")
    assert_same(summed, whole)
    assert summed.roles.columns() == whole.roles.columns()
    assert set(summed.records["time"].dropna()) == set(whole.records["time"].dropna().dt.floor("D"))


def test_the_first_rows_dont_end_within_a_quoted_cell(tmp_path, monkeypatch):
    path = saved(calls(500).assign(body="Dear all,\n" * 20), tmp_path / "log.csv")
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 10_000)
    assert_same(nl.read(path, step="day"), nl.read(path))


def test_a_node_table_beside_a_log_is_joined(tmp_path):
    saved(calls(), tmp_path / "log.csv")
    saved(pd.DataFrame({"id": [f"p{one}" for one in range(12)], "team": [1, 2] * 6}), tmp_path / "people.csv")
    graph = nl.read(tmp_path, step="day", meanings={"team": "category", "amount": "sign"})
    assert graph.nodes["team"].value_counts().tolist() == [6, 6]
    assert graph.weights.sum() == 3000


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize(
    ("where", "query"),
    [
        (["time>=2023-01-15 12:30", "time<=2023-02"], "'2023-01-15 12:30' <= time < '2023-03-01'"),
        ("time = 2023-02-03", "'2023-02-03' <= time < '2023-02-04'"),
        ("KIND=Call", "kind == 'call'"),
        (["country != 'DE'", 'kind="call","text"', "amount>'50'"], "country != 'DE' and amount > 50"),
        ("time>=1675209600", "time >= '2023-02-01'"),
        (["Country = NA, FR", "weight>50"], "country != 'DE' and amount > 50"),
        (["country!=DE", "amount = 2.5,3"], "country != 'DE' and amount in (2.5, 3)"),
    ],
)
def test_rows_are_tested_before_they_are_summed(tmp_path, suffix, where, query):
    table = calls()
    summed = nl.read(saved(table, tmp_path / f"log{suffix}"), where=where, step="month")
    expected = table.query(query).groupby(["sender", "receiver"], sort=False)["amount"].sum()
    assert summed.edges.set_index(["source", "target"])["weight"].to_dict() == pytest.approx(
        expected.to_dict()
    )


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_truths_and_dates_in_parts_can_be_tested(tmp_path, suffix):
    table = calls()
    dates = table.pop("time").dt
    table = table.assign(year=dates.year, month=dates.month, day=dates.day, late=table["amount"] > 50)
    summed = nl.read(
        saved(table, tmp_path / f"log{suffix}"), where=["late=true", "date>=2023-02-10", "year=2023"]
    )
    assert summed.records["count"].sum() == (table["late"] & (dates.day_of_year >= 41)).sum()


def test_the_notes_say_what_became_of_weights_and_times(tmp_path):
    table = calls().rename(columns={"amount": "distance"})
    table["time"] = table["time"].dt.strftime("%d/%m/%Y")[2:]
    table.loc[:9, "distance"] = None
    table.loc[:2, "receiver"] = None
    notes = " ".join(nl.read(saved(table, tmp_path / "log.csv"), step="month", weight="distance").notes)
    for said in ("are the smallest", "with the day first", "weight 1 to 7 rows", "the 2 rows without a time"):
        assert said in notes


@pytest.mark.parametrize("options", [{}, {"step": "all"}, {"network": "two_mode"}])
def test_a_month_that_pandas_saved_with_decimals_has_the_same_nodes(tmp_path, options):
    ends = pd.DataFrame(np.random.default_rng(0).integers(1000, 1010, (600, 2)), columns=["source", "target"])
    saved(ends[:300], tmp_path / "1.csv")
    saved(ends[300:].astype(float), tmp_path / "2.csv")
    assert nl.read(tmp_path, **options).n == (20 if "network" in options else 10)


def test_a_name_in_a_log_is_never_sql(tmp_path):
    name = 'x"); DROP VIEW log; --'
    table = calls().rename(columns={"country": name}).replace("DE", "' OR ''='")
    summed = nl.read(saved(table, tmp_path / "log.csv"), where=f"{name}=' OR ''='")
    assert summed.records["count"].sum() == (calls()["country"] == "DE").sum()


@pytest.mark.parametrize(
    ("change", "options", "said"),
    [
        ({"amount": "lots"}, {}, "log.csv: Line 2902: The weight 'lots' is not a number"),
        ({"time": "soon"}, {}, "log.csv: Line 2902: In the column 'time', 'soon' is not a full date"),
        ({}, {"where": "amount>1000"}, "No row of the log passes amount > 1000"),
        ({}, {"where": "amount>much"}, "'much' is no number"),
        ({}, {"where": "colour=red"}, "colour"),
        ({}, {"where": "amount"}, "is no test of a column"),
        ({}, {"step": "fortnight"}, "A step is one of"),
    ],
)
def test_what_is_wrong_deep_in_a_log_is_named(tmp_path, monkeypatch, change, options, said):
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 5000)
    table = calls().astype(object)
    for name, value in change.items():
        table.loc[2900, name] = value
    with pytest.raises(nl.InputError, match=said):
        nl.read(saved(table, tmp_path / "log.csv"), **{"step": "day", **options})


def test_a_layout_that_summing_would_misread_is_refused(tmp_path):
    table = calls().rename(columns={"sender": "from", "receiver": "to"}).assign(cc="p1")
    with pytest.raises(nl.InputError, match="further recipients"):
        nl.read(saved(table, tmp_path / "log.csv"), step="day")


def test_a_cut_archive_is_not_taken_for_the_whole_log(tmp_path, monkeypatch):
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 5000)
    (tmp_path / "log.csv.gz").write_bytes(gzip.compress(calls(30_000).to_csv(index=False).encode())[:-5000])
    with pytest.raises(nl.InputError, match="Truncated"):
        nl.read(tmp_path / "log.csv.gz", step="day")


def test_too_many_pairs_are_refused_with_a_way_out(tmp_path, monkeypatch):
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 5000)
    monkeypatch.setattr(limits, "EDGES", 1000)
    with pytest.raises(limits.OverLimit, match="fewer rows with the option where"):
        nl.read(saved(calls(people=200), tmp_path / "log.csv"))


def test_summed_ratings_keep_their_scale(tmp_path):
    table = calls().assign(
        rating=lambda one: 1 + one["amount"] // 21, receiver=lambda one: "m" + one["receiver"]
    )
    table = table.rename(columns={"sender": "user", "receiver": "movie"})[["user", "movie", "rating", "time"]]
    assert alg.Recommender(nl.read(saved(table, tmp_path / "log.csv"), step="month")).market.liked_from == 3


def test_cancelling_stops_the_sum_and_leaves_no_file(tmp_path, monkeypatch):
    path = saved(calls(30_000), tmp_path / "log.csv")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("nodelens.formats.logs.engine._GLANCE", 0.001)

    def cancel(done):
        if done and 0.05 < done < 0.8:
            raise progress.Cancelled

    with pytest.raises(progress.Cancelled), progress.listening(cancel):
        nl.read(path, step="day")
    assert list(tmp_path.iterdir()) == [path]


def test_a_long_log_too_varied_for_any_step_keeps_its_pairs(tmp_path, monkeypatch):
    table = calls(30_000, people=20, days=400)
    whole = nl.read(saved(table, tmp_path / "log.parquet"))
    monkeypatch.setattr("nodelens.formats.logs.log._SAMPLED_ROWS", 1000)
    monkeypatch.setattr("nodelens.formats.logs.summing._SURVEYED_ROWS", 5000)
    monkeypatch.setattr(limits, "EDGES", 1500)
    summed = nl.read(tmp_path / "log.parquet")
    assert_same(summed, whole)
    assert summed.roles.time is None
    assert "The graph has no time" in summed.notes[1]


@pytest.mark.slow
def test_a_cluster_gives_the_same_sums_and_outlives_a_worker(tmp_path, monkeypatch):
    from distributed import Client, LocalCluster

    table = calls(20_000, people=8)
    table["sender_office"] = table["sender"].str.upper()
    path = saved(table, tmp_path / "log.csv")
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 50_000)
    monkeypatch.setattr(limits, "EDGES", 5000)
    monkeypatch.setattr("nodelens.formats.logs.engine._GLANCE", 0.001)
    alone = nl.read(path, where="amount>3", repeats="mean")
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**settings) as cluster, Client(cluster, set_as_default=False) as client:
        stopped = []

        def stop_a_worker(done):
            if done and 0.2 < done < 0.9 and not stopped:
                stopped.append(next(iter(client.run(os.getpid).values())))
                os.kill(stopped[0], signal.SIGKILL)

        with progress.listening(stop_a_worker):
            summed = nl.read(path, where="amount>3", repeats="mean", scheduler=cluster.scheduler_address)
        assert stopped
        pd.testing.assert_frame_equal(summed.records, alone.records)
        assert summed.notes == alone.notes
        assert summed.nodes["sender_office"].tolist() == summed.ids.str.upper().tolist()

        def stop_the_scheduler(done):
            if done == 0.2:  # between the two passes
                cluster.sync(cluster.scheduler.close)

        with pytest.raises(nl.InputError, match=r"scheduler|gave up"), progress.listening(stop_the_scheduler):
            nl.read(path, scheduler=cluster.scheduler_address)


@pytest.mark.slow
def test_a_full_disk_is_named(tmp_path):
    rng = np.random.default_rng(0)
    ends = rng.integers(3000, size=(2, 12_000_000))
    pd.DataFrame({"source": ends[0], "target": ends[1]}).to_parquet(tmp_path / "log.parquet")

    def with_little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    little_memory = {**os.environ, "NODELENS_MAX_EDGES": "1e7", "NODELENS_MAX_LOG_MEMORY_BYTES": "1"}
    command = [sys.executable, "-m", "nodelens", "summary", tmp_path / "log.parquet"]
    done = subprocess.run(
        command, capture_output=True, text=True, env=little_memory, preexec_fn=with_little_room
    )
    assert (done.returncode, "set TMPDIR" in done.stderr) == (2, True), done.stderr


@pytest.fixture
def bursts(tmp_path):
    """Pairs that talk many times on a few days, so that a day's sum hides most of the rows."""
    table = calls(600, people=40).drop(columns=["kind", "amount"])
    return saved(table.loc[table.index.repeat(1 + table.index % 9)], tmp_path / "log.csv")


@pytest.mark.parametrize("cumulative", [False, True])
@pytest.mark.parametrize("most_drawn_from", [10**9 - 1, 0])
def test_trends_count_and_shuffle_the_rows_of_a_summed_log(bursts, monkeypatch, cumulative, most_drawn_from):
    monkeypatch.setattr(summed_rows, "_MOST_DRAWN_FROM", most_drawn_from)
    figures = ["records", "edges", "clustering"]
    ours, theirs = (
        alg.snapshots(nl.read(bursts, step=step), "1W", figures=figures, shuffles=100, cumulative=cumulative)
        for step in ("day", None)
    )
    pd.testing.assert_frame_equal(ours[figures], theirs[figures])
    assert ours["edges shuffled"].tolist() == pytest.approx(theirs["edges shuffled"].tolist(), rel=0.03)
    if most_drawn_from:
        assert ours["edges sd"].mean() == pytest.approx(theirs["edges sd"].mean(), rel=0.1)


def test_the_moments_of_change_are_those_of_the_rows(bursts):
    ours, theirs = (alg.change_points(nl.read(bursts, step=step), "1W") for step in ("day", None))
    pd.testing.assert_frame_equal(ours, theirs)


def test_rows_of_one_moment_stay_apart(bursts):
    ours = nl.read(bursts, step="moment")
    theirs = nl.read(bursts)
    pd.testing.assert_frame_equal(alg.rhythm(ours), alg.rhythm(theirs))
    pd.testing.assert_series_equal(alg.burstiness(ours), alg.burstiness(theirs))
    assert alg.attachment(ours).exponent == alg.attachment(theirs).exponent


@pytest.mark.parametrize("measure", [alg.attachment, alg.shuffled_times, alg.rhythm])
def test_what_goes_by_the_order_of_rows_refuses_their_sums(bursts, measure):
    with pytest.raises(nl.InputError, match="summed by day"):
        measure(nl.read(bursts, step="day"))


def rows_read(monkeypatch):
    """Return a list that gets the number of rows of each chunk that is summed."""
    sizes = []
    rows_of = Plan.rows_of

    def counting(plan, chunk, lines_before):
        sizes.extend([len(chunk.table)] * bool(plan.tests))
        return rows_of(plan, chunk, lines_before)

    monkeypatch.setattr(Plan, "rows_of", counting)
    return sizes


@pytest.mark.parametrize(
    ("layout", "where", "query"),
    [
        ("time", "time=2023-02-03", "'2023-02-03' <= time < '2023-02-04'"),
        ("time", ["time>2023-02", "time<2023-03-10"], "'2023-03-01' <= time < '2023-03-10'"),
        ("seconds", "time<2023-01-20", "time < '2023-01-20'"),
        ("amount", "amount=2.5,3", "amount in (2.5, 3)"),
        ("country", "Country=fr", "country == 'FR'"),
        ("folders", ["country!=DE", "kind=CALL"], "country != 'DE' and kind == 'call'"),
    ],
)
def test_parts_in_which_no_row_can_pass_are_not_read(tmp_path, monkeypatch, layout, where, query):
    table = calls(6000)
    path = tmp_path / "log.parquet"
    if layout == "folders":
        table.to_parquet(path, partition_cols=["country", "kind"], index=False)
    elif layout == "seconds":
        saved(table.assign(time=unix(table)), path)
    else:
        saved(table.sort_values(layout).reset_index(drop=True), path)
    sizes = rows_read(monkeypatch)
    summed = nl.read(path, where=where, step="month")
    passing = table.query(query)
    assert summed.records["count"].sum() == len(passing)
    assert summed.weights.sum() == pytest.approx(passing["amount"].sum())
    assert len(passing) <= sum(sizes) <= len(passing) + 1200


@settings(max_examples=20)
@given(
    order=st.sampled_from(["time", "amount", "country", "batch"]),
    column=st.sampled_from(["time", "amount", "country", "batch"]),
    sign=st.sampled_from(["=", "!=", "<", "<=", ">", ">="]),
    row=st.sampled_from([1, 599, 600, 1199, 1200, 1799]),
    or_a_gap=st.booleans(),
)
def test_skipping_loses_no_row_that_passes(tmp_path_factory, order, column, sign, row, or_a_gap):
    table = calls(1800).assign(batch=pd.array(np.arange(1800) // 600, "Int64"))
    table = table.sort_values(order, kind="stable").reset_index(drop=True)
    table.loc[5::97, ["amount", "country", "batch"]] = None
    sign = "=" if column == "country" and sign not in ("=", "!=") else sign
    where = f"{column}{sign}{table[column][row]}" + "," * (or_a_gap and sign in ("=", "!="))
    folder = tmp_path_factory.mktemp("log")

    def passing(name):
        try:
            return nl.read(saved(table, folder / name), where=where, step="all").records["count"].sum()
        except NoRowPasses:
            return 0

    assert passing("log.parquet") == passing("log.csv")  # a text has no ranges to go by


@pytest.mark.parametrize("name", ["log.csv", "log.parquet"])
def test_rows_keep_their_times_if_few_enough_pass(tmp_path, monkeypatch, name):
    path = saved(calls(6000), tmp_path / name)
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 50_000)
    monkeypatch.setattr("nodelens.formats.logs.log._SAMPLED_ROWS", 1000)
    monkeypatch.setattr(limits, "EDGES", 5000)
    summed = nl.read(path, where="time<2023-01-10")
    assert (
        summed.records["time"].dt.tz_localize(None).tolist()
        == calls(6000).query("time < '2023-01-10'")["time"].tolist()
    )


def trips(rows=3000):
    """Rides between stations, each of which has a name, a place and a number of docks."""
    table = calls(rows, people=30).rename(columns={"sender": "from_station", "receiver": "to_station"})
    table.loc[rows - 1, "to_station"] = "p30"
    for end in ("from", "to"):
        number = table[f"{end}_station"].str[1:].astype(int)
        table[f"{end}_street"] = number.map("Street {}".format)
        table[f"{end}_lat"] = 40 + number / 8
        table[f"{end}_docks"] = (number % 7).astype("Int64").where(number % 5 > 0)
    return table.drop(columns="country")


@pytest.mark.parametrize(
    ("name", "spelling"), [("log.csv", {}), ("log.csv", {"sep": ";", "decimal": ","}), ("log.parquet", {})]
)
@pytest.mark.parametrize("is_renamed_later", [False, True])
def test_columns_that_describe_an_end_go_to_the_nodes(
    tmp_path, monkeypatch, name, spelling, is_renamed_later
):
    table = trips()
    if is_renamed_later:
        table.loc[2990, "from_street"] = "New Street"
    path = saved(table, tmp_path / name, **spelling)
    whole = nl.read(path)
    monkeypatch.setattr(text_pieces, "_HEAD_BYTES", 50_000)
    monkeypatch.setattr("nodelens.formats.logs.log._SAMPLED_ROWS", 1000)
    monkeypatch.setattr("nodelens.formats.logs.end_values._TELLING_RECORDS", 200)
    summed = nl.read(path, step="week")
    assert summed.nodes.loc["p30", "lat"] == 43.75
    pd.testing.assert_frame_equal(summed.nodes, whole.nodes)
    with pytest.raises(NoRowPasses):
        nl.read(path, where="amount>1000")


def test_the_pupils_of_a_summed_log_keep_their_classes(data):
    path = data / "records" / "primaryschool.csv"
    summed = nl.read(path, step="all")
    assert summed.nodes.shape == (242, 1)
    pd.testing.assert_frame_equal(summed.nodes, nl.read(path).nodes)


@pytest.mark.parametrize("step", ["second", "minute", "hour", "day", "week", "month", "year", "7", "0.1"])
@pytest.mark.parametrize("days", [3, 2000])
def test_every_window_on_offer_counts_its_own_rows(tmp_path, step, days):
    table = calls(400, days=days)
    if step[0].isdigit():
        table["time"] = (unix(table) - unix(table).min()) / 86_400 + 0.003
    path = saved(table, tmp_path / "log.csv")
    summed = nl.read(path, step=step)
    whole = nl.read(path)
    for every in {*offered_steps(summed, 300), usual_step(summed)}:
        ours, theirs = (alg.snapshots(one, every, figures=["records", "edges"]) for one in (summed, whole))
        ours, theirs = (one[one["records"] > 0].reset_index(drop=True) for one in (ours, theirs))
        pd.testing.assert_frame_equal(ours, theirs)


def test_a_window_that_would_cut_a_step_is_refused(bursts):
    weekly = nl.read(bursts, step="week")
    for cutting in (
        lambda: alg.snapshots(weekly, "1M"),
        lambda: weekly.between("2023-02-01"),
        lambda: alg.filter_graph(weekly, [{"kind": "time", "high": "2023-02-06"}]),
    ):
        with pytest.raises(
            nl.InputError, match="summed by week, and this would cut the one that starts at 202"
        ):
            cutting()
    until_sunday = [{"kind": "time", "low": "2020-01-01", "high": "2023-02-05"}]
    assert alg.filter_graph(weekly, until_sunday).m == alg.filter_graph(nl.read(bursts), until_sunday).m


@pytest.mark.parametrize(
    ("where", "said"), [("country!=DE and amount>5", "several tests"), ("country<FR", "^'FR' is no number")]
)
def test_a_test_that_could_be_misread_is_refused(tmp_path, where, said):
    with pytest.raises(nl.InputError, match=said):
        nl.read(saved(calls(), tmp_path / "log.csv"), where=where)


@pytest.mark.parametrize("name", ["log.csv", "log.parquet"])
def test_a_note_says_if_no_row_fails_the_tests(tmp_path, name):
    notes = nl.read(saved(calls(), tmp_path / name), where="sender!=P1").notes
    assert "No row was left out, since sender != 'P1' in all of them." in notes


@pytest.mark.parametrize("folder", ["month={}", "month=0{}"])
def test_the_numbers_in_folders_names_match_with_or_without_a_zero(tmp_path, folder):
    table = calls()
    for month, rows in table.groupby(table["time"].dt.month):
        saved(rows, tmp_path / folder.format(month) / "part.parquet")
    for where in ("month!=3", "month!=03"):
        assert nl.read(tmp_path, where=where).records["count"].sum() == (table["time"] < "2023-03").sum()


def test_a_log_that_is_sorted_by_its_senders_has_the_same_ends(tmp_path, monkeypatch):
    table = calls(6000, people=40).rename(columns={"sender": "origin", "receiver": "dest"})
    table = table.assign(origin=table["origin"].map(lambda name: f"p{int(name[1:]) % 3}"))
    table = table.query("origin != dest and (dest > 'p2' or origin == 'p2')")
    path = saved(table.sort_values(["origin", "dest"]).reset_index(drop=True), tmp_path / "log.parquet")
    whole = nl.read(path)
    monkeypatch.setattr("nodelens.formats.logs.log._SAMPLED_ROWS", 1000)
    summed = document_from([path], step="month")
    assert_same(summed.whole.graph, whole)
    assert not summed.whole.recipe.reading.schema.sides  # as the first rows would have
    summed.close()


@pytest.mark.parametrize("name", ["log.csv", "log.parquet"])
@pytest.mark.parametrize("step", ["moment", "hour", "week", "month", "all", "2629746"])
def test_the_fetched_rows_are_those_of_the_records_that_are_asked_for(tmp_path, name, step):
    table = calls(people=3).sample(frac=1, random_state=0).assign(serial=range(3000))
    periods = {"hour": "h", "week": "W", "month": "M"}
    if step.isdecimal():
        table["time"] = (table["time"] - pd.Timestamp("2023-01-01")).dt.seconds * 100
        spans = table["time"] // int(step)
    elif step in periods:
        spans = table["time"].dt.to_period(periods[step])
    else:
        spans = table["serial"] * (step == "moment")
    document = document_from([saved(table, tmp_path / name)], step=step, where=["country!=DE"])
    records = document.whole.graph.records.query("source == 'p0' and target == 'p1'")[1::2]
    found = rows_of_records(document.whole.recipe.reading.summed, records[FIRST_ROW].to_numpy())
    document.close()
    passing = table.assign(span=spans).query("country != 'DE' and sender == 'p0' and receiver == 'p1'")
    groups = passing.groupby(["kind", "span"], sort=False).ngroup()
    assert found.rows["serial"].astype(int).tolist() == passing["serial"][groups % 2 == 1].tolist()
    assert found.count == records["count"].sum() > 0


@pytest.mark.parametrize("name", ["log.csv", "log.parquet"])
@pytest.mark.parametrize("where", ["late=1", "late=Yes", "late!=0", "late != no"])
def test_a_truth_is_tested_in_any_spelling(tmp_path, name, where):
    table = calls().assign(late=lambda rows: rows["amount"] > 50)
    assert nl.read(saved(table, tmp_path / name), where=where).records["count"].sum() == table["late"].sum()

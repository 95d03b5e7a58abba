"""Reading the result of a query, from a PostgreSQL server that the tests start, and from SQLite."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import nodelens as nl
from nodelens.algorithms import limits
from nodelens.formats.projects.file import write_project
from nodelens.workspace.documents.from_files import document_from
from nodelens.workspace.documents.script_start import start_of

PASSWORD = "s3cret/w@rd"
TABLE = """
    CREATE TABLE payments AS SELECT
        md5((n % 7)::text)::uuid AS sender, md5((n % 11)::text)::uuid AS receiver,
        (n / 4.0)::numeric(12, 2) AS amount,
        timestamptz '2023-01-01 00:00+00' + n * interval '1 hour' AS time,
        (90000000000000000000 + n % 7)::numeric AS account, ('10.0.0.' || n % 11)::inet AS address
    FROM generate_series(1, 3000) AS n;
    CREATE FUNCTION clear() RETURNS int LANGUAGE sql AS 'DELETE FROM payments RETURNING 1';
"""
PAYMENTS = "select sender, receiver, amount, time from payments order by time;"


@pytest.fixture(scope="module")
def url():
    """A server that listens only on a socket in its own folder, and asks for a password."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    if not found[0]:
        pytest.skip("PostgreSQL is not installed")
    programs = Path(found[0]).parent
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            environment = {**os.environ, "PGPASSWORD": PASSWORD}
            command = [programs / program, *arguments]
            subprocess.run(
                command, cwd=folder, user=user, env=environment, check=True, stdout=subprocess.DEVNULL
            )

        run("initdb", "-D", "data", "-U", "ada", "-A", "scram-sha-256", "--pwfile", "password", "--no-sync")
        run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", f"-h '' -k {folder}")
        try:
            run("psql", "-h", folder, "-U", "ada", "postgres", "-c", TABLE)
            yield f"postgresql://ada:{PASSWORD}@/postgres?host={folder}"
        finally:
            run("pg_ctl", "stop", "-D", "data", "-m", "immediate")


def nodelens(*arguments):
    return subprocess.run([sys.executable, "-m", "nodelens", *arguments], capture_output=True, text=True)


def test_a_query_gives_its_rows_with_their_types(url):
    graph = nl.read(url, query=PAYMENTS)
    assert (graph.n, len(graph.records), graph.weights.sum()) == (11, 3000, 3000 * 3001 / 8)
    assert graph.ids[0] == "c4ca4238-a0b9-2382-0dcc-509a6f75849b"
    assert graph.records["time"].min() == pd.Timestamp("2023-01-01 01:00Z")
    others = nl.read(url, query="select account as source, address as target from payments")
    assert {"90000000000000000001", "90000000000000000002", "10.0.0.1"} < set(others.ids)


def test_a_long_result_is_summed(url, monkeypatch):
    whole = nl.read(url, query=PAYMENTS)
    monkeypatch.setattr("nodelens.formats.logs.log._SAMPLED_ROWS", 500)
    monkeypatch.setattr(limits, "EDGES", 2000)
    summed = nl.read(url, query=PAYMENTS)
    assert summed.notes[0].startswith("Summed 3,000 rows by pair and month")
    assert summed.edges["weight"].tolist() == whole.edges["weight"].tolist()


@pytest.mark.parametrize(
    "query",
    [
        "delete from payments returning sender, receiver",
        "select clear() as source, 1 as target",
        "with gone as (delete from payments returning *) select * from gone",
        "select 1) as a; commit; delete from payments; select * from (select 1, 2",
        "select set_config('transaction_read_only', 'off', true), clear()",
    ],
)
def test_the_connection_cant_write(url, query):
    with pytest.raises(nl.InputError, match="failed"):
        nl.read(url, query=query)
    assert len(nl.read(url, query=PAYMENTS).records) == 3000


def test_a_dropped_connection_gives_no_part_of_the_rows(url):
    ends = "case when n = 1500000 then pg_terminate_backend(pg_backend_pid())::int else n % 9 end"
    with pytest.raises(nl.InputError, match=r"The query of 'postgres' (broke off|failed)"):
        nl.read(url, query=f"select n as source, {ends} as target from generate_series(1, 3000000) as n")


@pytest.mark.parametrize(
    ("change", "options", "said"),
    [
        (("ada", "ben"), {"query": PAYMENTS}, "password authentication failed"),
        (("host=", "host=/nowhere"), {"query": PAYMENTS}, "Is the server running"),
        (("host=", "colour=red&host="), {"query": PAYMENTS}, "colour"),
        (("", ""), {"query": "select * from nothing"}, 'relation "nothing" does not exist'),
        (("", ""), {"query": "select 1 where false"}, "no rows"),
        (("", ""), {}, "query"),
        (("postgresql", "mysql"), {"query": PAYMENTS}, "PostgreSQL and SQLite"),
    ],
)
def test_a_failure_is_named_without_the_password(url, change, options, said):
    with pytest.raises(nl.InputError, match=said) as error:
        nl.read(url.replace(*change, 1), **options)
    assert "s3cret" not in str(error.value)
    assert error.value.__cause__ is None


@pytest.mark.parametrize("step", [None, "day"])
def test_no_password_is_saved_or_scripted(url, tmp_path, monkeypatch, step):
    document = document_from([url], query=PAYMENTS, step=step)
    script = "\n".join(start_of(document.shown, {"g"}))
    (tmp_path / "own.nodelens").write_bytes(write_project(document.project(with_history=True), is_own=True))
    document.close()
    with zipfile.ZipFile(tmp_path / "own.nodelens") as archive:
        assert "s3cret" not in script + archive.read("nodelens.json").decode()
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    names = {"nl": nl}
    exec(script, names)
    assert names["g"].weights.sum() == 3000 * 3001 / 8


def test_the_command_line_runs_saved_work_on_a_query(url, tmp_path):
    work = tmp_path / "work.nodelens"
    assert nodelens("convert", url, work, "--query", PAYMENTS, "--add", "degree").returncode == 0
    done = nodelens("run", work, url, "--query", "select * from payments limit 40", "-o", tmp_path / "a.csv")
    assert len(pd.read_csv(tmp_path / "a.csv")) == 40, done.stderr
    for failed in (
        nodelens("summary", url),
        nodelens("summary", url, "--each"),
        nodelens("--no-browser", "--port", "0", url),
    ):
        assert failed.returncode == 2
        assert "s3cret" not in failed.stdout + failed.stderr


def test_an_sqlite_file_is_queried_and_never_changed(tmp_path):
    path = tmp_path / "shop #1.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("create table t(a, b, w); insert into t values (1, 'x', 2), ('y', 1, 0.5);")
    query = "select a as source, b as target, w as weight from t"
    assert nl.read(path, query=query).edges.to_numpy().tolist() == [["1", "x", 2.0], ["y", "1", 0.5]]
    assert nl.read(f"sqlite:///{path}", query=query).m == 2
    for writing in ("delete from t returning a, b", f"vacuum into '{tmp_path}/copy'"):
        with pytest.raises(nl.InputError, match="failed"):
            nl.read(path, query=writing)
    with pytest.raises(nl.InputError, match="needs an SQLite file"):
        nl.read(tmp_path / "missing.sqlite", query=query)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("query", ["select 1", None])
@pytest.mark.parametrize(
    "given",
    [
        "jdbc:postgresql:///shop?host=FOLDER&password=hunter2",
        "host=FOLDER password=a/hunter2",
        "Pwd = hunter2",
        "postgresql:/ada:hunter2@FOLDER",
    ],
)
def test_no_other_spelling_of_a_connection_shows_its_password(tmp_path, given, query):
    with pytest.raises(nl.InputError) as error:
        nl.read(given.replace("FOLDER", str(tmp_path)), query=query)
    assert "hunter2" not in str(error.value)

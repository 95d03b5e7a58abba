import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from functools import partial
from pathlib import Path

import networkx as nx
import pytest

import nodelens as nl
from nodelens.cli import main


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("triangle.csv").write_text("source,target\na,b\nb,c\nc,a\n")
    Path("bad.csv").write_text("source,target,weight\na,b,heavy\n")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["nodelens", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    return run


def test_summary_follows_the_direction_asked_for(run):
    assert re.search(r"mean path length +1\n", run("summary", "triangle.csv")[1])
    assert re.search(r"mean path length +1.5\n", run("summary", "triangle.csv", "--directed")[1])


def test_convert_takes_reading_options_and_adds_columns(run):
    Path("trips.txt").write_text("km:to:from\n5:b:a\n7:c:b\n")
    Path("towns.csv").write_text("id,area\na,1\nb,2\nc,3\n")
    flags = ["--separator", ":", "--weight", "km", "--directed", "--add", "degree,layout"]
    code, out, _ = run("convert", "trips.txt", "towns.csv", "out.csv", *flags)
    assert (code, out.splitlines()[-1].partition(":")[0]) == (0, "Wrote out.csv and out-nodes.csv")
    assert Path("out.csv").read_text("utf-8-sig").split()[1:] == ["a,b,Directed,5.0", "b,c,Directed,7.0"]
    assert Path("out-nodes.csv").read_text("utf-8-sig").startswith("id,area,degree,x,y\na,1,1,")
    assert "'out-nodes.csv' lies beside this file" in run("summary", "out.csv")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summary", "bad.csv"], "Line 2: The weight 'heavy'"),
        (["bad.csv"], "Line 2: The weight 'heavy'"),
        (["absent.csv"], "Can't open 'absent.csv': "),
        (["convert", "triangle.csv", "out.pdf"], "must be one of .gexf"),
        (["convert", "triangle.csv", "triangle.csv"], "overwrite the input"),
        (["convert", "triangle.csv", "absent/out.gml"], "No such file"),
        (["convert", "triangle.csv", "out.gml", "--add", "fame"], "not 'fame'"),
        (["summary"], "Missing argument"),
        (["--port", "many"], "--port"),
        (["--data-dir", "triangle.csv"], "Can't use the folder"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(run, arguments, cause):
    code, out, error = run(*arguments)
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error


@pytest.mark.parametrize(
    "arguments",
    [
        "convert triangle.csv net-nodes.csv --nodes net-nodes.csv",
        "convert triangle.csv net.csv --nodes net-nodes.csv",
        "convert triangle.csv net-nodes.csv net.csv",
        "convert triangle.csv names.csv --thesaurus names.csv",
        "convert triangle.csv alias.csv",
        "report triangle.csv -o page.html --thesaurus page.html",
        "draw triangle.csv -o look.svg --look look.svg",
        "label net-nodes.csv -o net-nodes.csv --label age",
    ],
)
def test_no_command_writes_over_a_file_that_it_reads(run, arguments):
    Path("net-nodes.csv").write_text("id,age\na,30\nb,\nc,50\n")
    for name in ("names.csv", "page.html", "look.svg"):
        Path(name).write_text("label,replace by\na,A\n")
    Path("alias.csv").hardlink_to("triangle.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    code, _, error = run(*arguments.split())
    assert (code, "overwrite the input" in error) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".parquet"])
def test_a_node_table_is_replaced_only_with_the_edges_that_it_was_written_with(run, suffix):
    edges, nodes = Path(f"net{suffix}"), Path(f"net-nodes{suffix}")
    nodes.write_text("id,salary\nann,9\n")
    for _ in range(2):  # without an earlier output, and beside one that has no node table
        code, _, error = run("convert", "triangle.csv", edges.name, "--add", "degree")
        assert (code, nodes.name in error) == (2, True)
        assert run("convert", "triangle.csv", edges.name)[0] == 0
        assert nodes.read_text() == "id,salary\nann,9\n"

    nodes.unlink()
    Path("pair.csv").write_text("source,target\nx,y\n")
    assert run("convert", "triangle.csv", edges.name, "--add", "degree")[0] == 0
    assert run("convert", "pair.csv", edges.name)[0] == 0
    again = nl.read([edges, nodes])
    assert (again.ids.tolist(), list(again.nodes)) == (["x", "y"], [])

    os.utime(nodes, (later := edges.stat().st_mtime + 600, later))  # someone has added notes to it
    assert run("convert", "triangle.csv", edges.name, "--add", "degree")[0] == 2


@pytest.mark.skipif(os.name != "posix", reason="it needs file modes")
def test_a_private_file_stays_private_when_it_is_replaced(run):
    Path("out.gml").touch(0o600)
    assert run("convert", "triangle.csv", "out.gml")[0] == 0
    assert Path("out.gml").stat().st_mode & 0o777 == 0o600


def test_write_takes_a_graph_of_networkx(tmp_path):
    club = nx.karate_club_graph()
    again = nx.read_graphml(*nl.write(club, tmp_path / "club.graphml"), node_type=int)
    assert nx.utils.edges_equal(again.edges(data="weight"), club.edges(data="weight"))
    assert dict(again.nodes(data="club")) == dict(club.nodes(data="club"))


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        code, _, error = run("--port", port, "--no-browser")
    assert code == 2
    assert port in error


def test_app_py_serves_on_the_loopback_address():
    command = [sys.executable, Path(__file__).parents[2] / "app.py", "--port", "0", "--no-browser"]
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/\S*", server.stdout.readline())[0]
            with opener.open(url) as response:
                assert response.headers["Server"] == "waitress"
                assert b"<title>nodelens</title>" in response.read()
        finally:
            server.terminate()


BUSY_SERVER = """
import time
from nodelens import cli
from nodelens.algorithms.runtime.pool import map_chunks
from nodelens.workspace.jobs import Job

Job("Endless", lambda: list(map_chunks(time.sleep, [0.01] * 100_000)))
cli.main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it needs signals")
def test_ctrl_c_during_a_job_prints_no_traceback():
    command = [sys.executable, "-c", BUSY_SERVER, "--port", "0", "--no-browser"]
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background shell ignores it
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=heeding, **pipes) as server:
        server.stdout.readline()
        time.sleep(0.5)
        server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=120)[1] == ""

import re
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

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


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        code, _, error = run("--port", port, "--no-browser")
    assert code == 2
    assert port in error


def test_app_py_serves_on_the_loopback_address():
    command = [sys.executable, Path(__file__).parents[2] / "app.py", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
                assert response.headers["Server"] == "waitress"
                assert b"<title>nodelens</title>" in response.read()
        finally:
            server.terminate()

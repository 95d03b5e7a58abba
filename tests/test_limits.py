"""Past a limit the refusal names it, and needs little memory and time."""

import bz2
import gzip
import os
import re
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nodelens.algorithms import limits

ROOT = Path(__file__).parent.parent
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
# The caps count from the call. Going past either fails the work or kills the process.
CAPS = """
import re, resource, sys, time
import numpy as np
import nodelens as nl
from nodelens import algorithms as alg
from nodelens.server import create_app
from visitor import Visitor

def cap(megabytes, seconds):
    held = int(re.search(r"VmData:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
    resource.setrlimit(resource.RLIMIT_DATA, (held + megabytes * 1_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + seconds,) * 2)

def star():
    return nl.Graph(range(1_000_001), np.arange(1_000_000), np.full(1_000_000, 1_000_000))

def links_page(graph):
    client = create_app(graph).server.test_client()
    def send(method, path, **keywords):
        response = client.open(path, method=method, **keywords)
        return response.status_code, response.data
    visitor = Visitor(send)
    visitor.go("/links")
    return visitor
"""
REFUSALS = """
alg.predict_links(alg.example("karate"))
cap(600, 60)
for work in (
    *(lambda name=name: nl.read(name) for name in sys.argv[1:]),
    lambda: alg.erdos_renyi(100_000, 0.9),
    lambda: alg.predict_links(star(), top=None),
    lambda: len(alg.predict_links(star())),
    lambda: links_page(star()).text(),
):
    try:
        print(work())
    except nl.InputError as error:
        print(error)
"""
TRIAL = """
alg.evaluate_links(alg.example("karate"), repeats=1)
rim, hub = np.arange(500_000), np.full(500_000, 500_000)
graphs = {
    "star": star,
    "wheel": lambda: nl.Graph(range(500_001), np.r_[rim, rim], np.r_[hub, np.roll(rim, 1)]),
    "customers": lambda: nl.Graph(range(500_003), np.r_[rim, rim], np.r_[hub + rim % 3, hub + (rim + 1) % 3]),
}
visitor = links_page(graphs[sys.argv[1]]())
cap(1000, 60)
visitor.set("link-view", "value", "test")
print(visitor.text())
"""


def capped(script, arguments, folder):
    done = subprocess.run(
        [sys.executable, "-c", CAPS + script, *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        env=os.environ | {"NODELENS_MAX_UNPACKED_BYTES": "2e8", "PYTHONPATH": str(ROOT / "tests")},
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def lying_zip(path, method, packed):
    """Its one member claims to be ten bytes long."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("nodelens.json" if path.suffix == ".nodelens" else "edges.csv", packed)
    content = bytearray(path.read_bytes())
    for start in (0, content.rindex(b"PK\1\2") + 2):
        struct.pack_into("<H", content, start + 8, method)
        struct.pack_into("<I", content, start + 22, 10)
    path.write_bytes(content)


@only_on_linux
def test_refusals_under_a_cap_on_memory_and_time(tmp_path):
    zeros = gzip.compress(bytes(1 << 24))
    (tmp_path / "endless.gz").write_bytes(zeros * 500)
    lying_zip(tmp_path / "lying.zip", zipfile.ZIP_BZIP2, bz2.compress(bytes(1 << 24)) * 500)
    lying_zip(tmp_path / "lying.nodelens", zipfile.ZIP_BZIP2, bz2.compress(bytes(1 << 24)) * 500)
    packed = zlib.compress(bytes(1 << 24))
    header = b"MATLAB 5.0".ljust(124) + b"\0\1IM"
    (tmp_path / "endless.mat").write_bytes(header + (struct.pack("<II", 15, len(packed)) + packed) * 500)
    names = pa.DictionaryArray.from_arrays(pa.repeat(0, 100_000), ["a" * 100_000])
    pq.write_table(pa.table([names, names], ["from", "to"]), tmp_path / "endless.parquet", store_schema=False)
    laughs = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    texts = {
        "laughs.graphml": f'<!DOCTYPE graphml [<!ENTITY e0 "ha">{laughs}]><graphml>&e9;</graphml>',
        "billion.net": "*Vertices 1000000000\n*Edges\n1 2\n",
        "billion.mtx": "%%MatrixMarket matrix coordinate pattern general\n1000000000 1000000000 1\n1 2\n",
        "billion.dl": "DL N=1000000000 FORMAT=EDGELIST1\nDATA:\n1 2\n",
        "deep.gml": "graph [ " + "a [ " * 100_000,
        "deep.dot": "digraph " + "{ " * 100_000,
        "deep.gexf": "<gexf>" + "<a>" * 100_000,
        "wide.csv": "source,target"
        + "".join(f",c{column}" for column in range(3000))
        + "\na,b"
        + ",1" * 3000,
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    bombs = ["endless.gz", "lying.zip", "lying.nodelens", "endless.mat", "endless.parquet"]
    said = capped(REFUSALS, [*bombs, *texts], tmp_path)
    named = re.findall(r"(?m)(?<=NODELENS_MAX_)\w+|entities|^100$|20 predicted links", said)
    assert named == [
        *["UNPACKED_BYTES"] * 4,
        "PARQUET_BYTES",
        "entities",
        *["NODES"] * 3,
        *["NESTING"] * 3,
        "COLUMNS",
        "EDGES",
        "PREDICTED_LINKS",
        "100",
        "20 predicted links",
    ], said
    assert "200,000,000" in said


MORE_REFUSALS = """
graph = alg.example("karate")
cap(600, 60)
for work in (
    *(lambda name=name: nl.read(name) for name in sys.argv[1:]),
    lambda: nl.read("crowd.csv", link="Authors"),
    lambda: alg.formula(graph, "degree + " * 1_000_000),
    lambda: alg.formula(graph, "(" * 400 + "1" + ")" * 400),
    lambda: alg.formula(graph, "9 ^ 9 ^ 9 ^ 9").count(),
    lambda: alg.formula(graph, "'a' * 9999999999"),
):
    try:
        print("read", work())
    except nl.InputError as error:
        print(error)
"""


@only_on_linux
def test_tables_exports_and_formulas_under_a_cap(tmp_path):
    crowd = [f"Name{number}, A." for number in range(30_000)]
    cases = {
        "billion.dimacs": ("p edge 1000000000 1\ne 1 2\n", "NODES"),
        "billion.metis": ("1000000000 1\n2\n1\n", "NODES"),
        "deep.xgmml": ('<graph xmlns="http://www.cs.rpi.edu/XGMML">' + "<att>" * 100_000, "NESTING"),
        "deep.cx2": ('[{"CXVersion":"2.0"},' + "[" * 100_000, "nested too deeply"),
        "deep.ttl": ("@prefix a: <a:> . a:a a:b " + "[ a:b " * 100_000, "nested too deeply"),
        "wide.gdf": (
            "nodedef>name" + "".join(f",c{at} INT" for at in range(3000)) + "\na" + ",1" * 3000,
            "COLUMNS",
        ),
        "wide.vna": (
            "*Node data\nID" + "".join(f" c{at}" for at in range(3000)) + "\na" + " 1" * 3000,
            "COLUMNS",
        ),
        "crowd.ris": (
            "TY  - JOUR\nTI  - A\n" + "".join(f"AU  - {one}\n" for one in crowd) + "ER  - \n",
            "read",
        ),
        "deep.bib": ("@article{a, author={A, B and C, D}, title=" + "{" * 100_000 + "}" * 100_001, "read"),
    }
    for name, (text, _) in cases.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "crowd.csv").write_text(
        f'Title,Authors\nA,"{"; ".join(crowd)}"\nB,"{crowd[0]}; {crowd[1]}"\n'
    )
    said = capped(MORE_REFUSALS, cases, tmp_path).splitlines()
    expected = [
        *(words for _, words in cases.values()),
        "read",
        "FORMULA",
        "can't be read",
        "read 0",
        "needs numbers",
    ]
    assert [line for words, line in zip(expected, said, strict=True) if words not in line] == []


@pytest.mark.slow
@only_on_linux
@pytest.mark.parametrize("graph", ["star", "wheel", "customers"])
def test_every_score_is_tested_around_a_huge_hub(graph, tmp_path):
    said = capped(TRIAL, [graph], tmp_path)
    assert "100,000 edges hidden" in said
    assert "Learned" in said


@pytest.mark.parametrize("given", ["many", "0", "nan", "1e10"])
def test_a_limit_that_is_no_use_is_passed_over_with_a_warning(given, monkeypatch):
    monkeypatch.setenv("NODELENS_MAX_EDGES", given)
    with pytest.warns(UserWarning, match="NODELENS_MAX_EDGES"):
        assert limits._limit("EDGES", 30, 1e9) == 30


def test_the_docs_state_every_limit():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    stated = {
        name: int(value.replace(",", "")) for name, value in re.findall(r"\| `(\w+)` \| ([\d,]+) \|", page)
    }
    assert stated == {name: value for name, value in vars(limits).items() if isinstance(value, limits.Limit)}

"""The figures in expected.json are igraph's."""

import json
import statistics

import pytest
from typer.testing import CliRunner

import nodelens as nl
from nodelens.cli import cli


@pytest.fixture(scope="module")
def expected(data):
    figures = json.loads((data / "expected.json").read_text())
    assert len(figures) == 17
    return {data / "networks" / name: row for name, row in figures.items()}


def test_summary_reproduces_every_network(expected):
    for path, row in expected.items():
        printed = json.loads(CliRunner().invoke(cli, ["summary", str(path), "--undirected", "--json"]).stdout)
        wanted = {name: value for name, value in row.items() if not name.startswith("louvain")}
        assert {name: printed[name] for name in wanted} == pytest.approx(wanted, abs=1e-6), path.name


def test_louvain_is_as_good(expected):
    for path, row in expected.items():
        graph = nl.read(path, directed=False)
        median = statistics.median(
            nl.algorithms.louvain(graph, seed=seed, weighted=False).modularity for seed in range(10)
        )
        assert median > row["louvain_modularity_median"] - 0.005, path.name

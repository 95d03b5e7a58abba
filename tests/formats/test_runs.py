"""A long run of like edges is read by its samples. That must give just what reading each edge gives."""

import json
import random
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens.formats.documents import collector, runs

SUFFIXES = [".graphml", ".gexf", ".gml", ".json", ".net"]
ODD_NAMES = ["R&D", "a<b", "é", "007", "back\\slash", 'say "hi"', "true", "x y", "日本"]


def outcome(path):
    try:
        graph = nl.read(path)
    except nl.InputError as error:
        return str(error)
    tables = [
        (one.to_json(double_precision=15, date_format="iso"), str(one.dtypes))
        for one in (graph.records, graph.nodes)
    ]
    return tables, graph.directed, graph.notes


@pytest.fixture
def both_ways(monkeypatch):
    """Checks that they agree, and says how many edges came in runs."""
    taken, add_run = [], collector.Collector._add_run

    def counting(self, run):
        add_run(self, run)
        taken.append(len(run.form_of_edge))

    monkeypatch.setattr(collector.Collector, "_add_run", counting)

    def compare(path):
        taken.clear()
        monkeypatch.setattr(runs, "SHORTEST_RUN", 10**9)
        plain = outcome(path)
        monkeypatch.setattr(runs, "SHORTEST_RUN", 3)
        assert outcome(path) == plain, path.read_text("utf-8", "replace")
        return sum(taken)

    return compare


def sample(seed, columns=("weight", "count", "note", "flag", "time")):
    rng, size = np.random.default_rng(seed), 30
    data = pd.DataFrame(
        {
            "weight": rng.choice([1, 2.5, -3, 1e-7, 1e22], size),
            "count": pd.array(rng.choice([0, 7, -2, None], size), "Int64"),
            "note": pd.array(rng.choice([*ODD_NAMES, None], size), "str"),
            "flag": rng.random(size) < 0.5,
            "time": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(99, size=size), "D"),
        }
    )
    ids = [*ODD_NAMES[:5], *map(str, range(10))]
    return nl.Graph(
        ids, *rng.integers(len(ids), size=(2, size)), data[list(columns)], directed=bool(seed % 2)
    )


@pytest.mark.filterwarnings("ignore:This format has no place")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_our_own_files_are_read_in_runs(suffix, both_ways, tmp_path):
    path = tmp_path / f"graph{suffix}"
    for seed, columns in enumerate(
        [(), ("weight",), ("weight", "count"), ("time", "flag"), ("weight", "note")]
    ):
        nl.write(sample(seed, columns), path)
        in_runs = both_ways(path)
        assert in_runs >= 29 or "note" in columns or (suffix == ".net" and len(columns) > 1)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_files_of_networkx_are_read_in_runs(suffix, both_ways, tmp_path):
    writers = nx.write_graphml, nx.write_gexf, nx.write_gml, None, nx.write_pajek
    graph, path = nx.les_miserables_graph(), tmp_path / f"graph{suffix}"
    if write := writers[SUFFIXES.index(suffix)]:
        write(graph, path)
    else:
        path.write_text(json.dumps(nx.node_link_data(graph, edges="links"), indent=1))
    assert both_ways(path) >= 253
    assert nl.read(path).weights.sum() == graph.size("weight")


@pytest.mark.parametrize("ids", [list("abcdef"), [5, 4, 3, 2, 1, 0], [1, 2, 3, 4, 5, 6]])
def test_links_may_count_by_position(ids, both_ways, tmp_path):
    links = [{"source": one, "target": (one + 1) % 6, "value": one + 0.5} for one in range(6)]
    (path := tmp_path / "d3.json").write_text(
        json.dumps({"nodes": [{"id": one} for one in ids], "links": links})
    )
    assert both_ways(path) == 5


def test_edges_in_a_comment_or_a_text_are_no_edges(both_ways, tmp_path):
    edges = '<edge source="a" target="b"/>' * 9
    for body in (f"<!--{edges}-->", f'<node id="n"><data key="k"><![CDATA[{edges}]]></data></node>'):
        (path := tmp_path / "g.graphml").write_text(f'<graphml><graph>{body}<node id="a"/></graph></graphml>')
        assert both_ways(path) == 0


def test_values_that_steer_a_reader_keep_their_effect(both_ways, tmp_path):
    keys = "".join(f'<key id="{one}" attr.name="{one}" attr.type="int" for="edge"/>' for one in "rgb")
    colour = "".join(f'<data key="{one}">255</data>' for one in "rgb")
    files = {
        "a.graphml": (
            f"<graphml>{keys}<graph>",
            f'<edge source="a" target="b#">{colour}</edge>',
            "</graph></graphml>",
        ),
        "a.gml": ('Creator "Gephi"\ngraph [\n', "edge [\nsource 10\ntarget #\ndirected 1\n]\n", "]"),
        "a.json": (
            '{"nodes": [], "edges": [',
            '{"from": "a", "to": "b#", "arrows": "from"},',
            '["x", "y"]]}',
        ),
        "a.gexf": (
            "<gexf><graph><edges>",
            '<edge source="a" target="b#" type="mutual"/>',
            "</edges></graph></gexf>",
        ),
    }
    for name, (head, edge, tail) in files.items():
        (tmp_path / name).write_text(head + "".join(edge.replace("#", str(at)) for at in range(9)) + tail)
        assert both_ways(tmp_path / name) == 9
        assert nl.read(tmp_path / name).m >= 9


@pytest.mark.parametrize("suffix", [".gml", ".json"])
@pytest.mark.parametrize("count", ["NaN", "1e999"])
def test_a_gap_or_an_endless_number_among_whole_ones(suffix, count, both_ways, tmp_path):
    nl.write(sample(1, ("weight", "count")), path := tmp_path / f"graph{suffix}")
    path.write_text(re.sub(r'(count"?:? )7', rf"\g<1>{count}", path.read_text("utf-8"), count=1), "utf-8")
    both_ways(path)
    assert nl.read(path).m > 20


def test_a_file_that_is_cut_off_after_an_edge_names_its_last_line(both_ways, tmp_path):
    (path := tmp_path / "g.gml").write_text("graph [\n" + "edge [\nsource 1\ntarget 2\n]\n" * 9)
    both_ways(path)
    assert outcome(path).startswith("Line 38: The file ends inside")


def test_an_unknown_entity_in_an_unread_value_is_refused(both_ways, tmp_path):
    edges = "".join(f'<edge id="{one}" source="a" target="b"/>' for one in [*"12345", "&x;", *"678"])
    (path := tmp_path / "g.graphml").write_text(f"<graphml><graph>{edges}</graph></graphml>")
    both_ways(path)
    assert "entity" in outcome(path)


def test_public_files(data, both_ways):
    paths = [
        one for one in sorted(data.rglob("*")) if one.suffix in SUFFIXES and one.stat().st_size < 400_000
    ]
    assert sum(both_ways(path) > 0 for path in paths) >= 5


WORDS = [
    "null",
    "",
    "1.0",
    "01",
    "-0",
    "1e999",
    "inf",
    "NaN",
    "0x1F",
    "&amp;",
    "&x;",
    "\\",
    "\\u00e9",
    " 2",
    "+3",
    "9" * 20,
]


@pytest.mark.filterwarnings("ignore:This format has no place")
@pytest.mark.parametrize("rounds", [40, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_damaged_file_gives_the_same_graph_or_message(suffix, rounds, both_ways, tmp_path):
    rng, path, texts = random.Random(rounds), tmp_path / f"graph{suffix}", []
    for seed, columns in enumerate([("weight",), ("weight", "count"), ("time", "flag")]):
        nl.write(sample(seed, columns), path)
        texts.append(path.read_text("utf-8"))
    for _ in range(rounds):
        text = rng.choice(texts)
        start, end = rng.choice([one.span() for one in re.finditer(r"[-\d.]+|\w+|\W", text)][-400:])
        path.write_text(text[:start] + rng.choice([*WORDS, text[start:end] * 2]) + text[end:], "utf-8")
        both_ways(path)

"""Seeded damage to each kind of table, export and document, and random formulas. None may end in a fault."""

import contextlib
import random
import re
from pathlib import Path

import numpy as np
import pytest
from test_bibliographies import EXPORTS
from test_more_formats import CX2, FLOW, GDF, METIS, NEO4J, TURTLE, VNA, XGMML

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.attributes.formulas import FUNCTIONS

CASES = Path(__file__).parent / "cases"
SAMPLES = {
    **{f"{name}.txt": export[0] for name, export in EXPORTS.items()},
    **dict(
        zip(
            ["a.gdf", "a.vna", "a.dimacs", "a.metis", "a.xgmml", "a.cx2", "a.ttl"],
            (GDF, VNA, FLOW, METIS, XGMML, CX2, TURTLE),
            strict=True,
        )
    ),
    **NEO4J,
    **{path.name: path.read_bytes() for path in sorted(CASES.iterdir()) if path.suffix != ".json"},
}
PIECES = [
    *"\n\t\"',;|{}[]<>@=\\:- ",
    "",
    "",
    "-1",
    "0",
    "null",
    "[]",
    "{}",
    "1e999",
    "9" * 30,
    "\x1b[0m",
    "é",
    "0001-01-01",
]
ROUNDS = [8, pytest.param(150, marks=pytest.mark.slow)]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        start, end = rng.choice(
            [one.span() for one in re.finditer(rng.choice([r"\w+|\W", r".*\n?"]), text)] or [(0, 0)]
        )
        text = text[:start] + rng.choice([*PIECES, text[start:end] * 2]) + text[end:] * (rng.random() < 0.95)
    return text


@pytest.mark.parametrize("rounds", ROUNDS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_a_sound_graph_or_a_message(name, rounds, read):
    rng, sample = random.Random(f"{name} {rounds}"), SAMPLES[name]
    text = sample if isinstance(sample, str) else sample.decode("utf-8", "replace")
    networks = (
        ["coauthors", "keywords", "countries", "cocitation", "coupling"] if name[:-4] in EXPORTS else [None]
    )
    for _ in range(rounds):
        with contextlib.suppress(nl.InputError):
            graph = read(damaged(text, rng), name, network=rng.choice(networks))
            graph.adjacency().matrix().check_format()
            assert np.isfinite(graph.weights).all()
            assert len(graph.records) >= len(graph.edges)


TERMS = [
    "degree",
    "club",
    "id",
    "born",
    "gappy",
    "flag",
    "0",
    "-2.5",
    "1e308",
    "'Mr'",
    "'2020-01-01'",
    "true",
]


def any_formula(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(TERMS)
    a, b, c = (any_formula(rng, depth - 1) for _ in range(3))
    sign, function = (
        rng.choice(["+", "-", "*", "/", "//", "%", "^", "<", ">=", "=", "<>", "and", "or"]),
        rng.choice(list(FUNCTIONS)),
    )
    return rng.choice(
        [f"({a} {sign} {b})"] * 3
        + [f"{function}({a})", f"{function}({a}, {b})", f"({a} if {b} else {c})", f"(not {a})", f"-{a}"]
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rounds", ROUNDS)
def test_any_formula_gives_a_column_or_a_message(rounds):
    graph, rng, computed = alg.example("karate"), random.Random(rounds), 0
    count = np.arange(graph.n)
    more = {
        "born": np.datetime64("2019-12-20") + count,
        "gappy": np.where(count % 3, count, np.nan),
        "flag": count < 9,
    }
    graph = graph.with_nodes(graph.nodes.assign(**more))
    for _ in range(30 * rounds):
        text = any_formula(rng, rng.randint(1, 3))
        with contextlib.suppress(nl.InputError):
            found = alg.formula(graph, text if rng.random() < 0.8 else damaged(text, rng))
            assert found.index.equals(graph.ids), text
            computed += 1
    assert computed > 3 * rounds

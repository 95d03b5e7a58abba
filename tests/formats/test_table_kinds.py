"""Without a word on what a text holds, it is read rightly or the reader asks. It is never misread."""

import random

import networkx as nx
import pytest

import nodelens as nl
from nodelens.formats.options import AmbiguousInput
from samples import edge_set

NAMES = ["Ada", "Ben", "Cleo", "Dan", "Eve", "Fay", "Gus", "Hal"]
SPELLINGS = [
    str,
    lambda node: str(node + 1),
    NAMES.__getitem__,
    lambda node: NAMES[node].lower(),
    "n{}".format,
]
TITLES = [
    "", "", "", "Friends in class 7\n", "Friends\n\n", "Source: survey, 2020\n", "Exported 2024-03-01\n",
    "Trade, by port\n\n", "My network\n", "Table 1. Who talks to whom\nWave 2\n\n",
]  # fmt: skip
HEADERS = [[], ["Source", "Target"], ["node1", "node2"], ["u", "v"], ["person", "friend"], ["A", "B"]]


def edge_list(graph, separator, rng):
    header, weighted = rng.choice(HEADERS), rng.random() < 0.5
    for *_, values in graph.edges(data=True):
        values["weight"] = rng.choice([2, 3, 0.5]) if weighted else 1
    rows = [[*header, "weight"]] * bool(header) + list(graph.edges(data="weight"))
    return "".join(separator.join(map(str, row[: 2 + weighted])) + "\n" for row in rows)


def both_ways(graph, separator, rng):
    return "".join(separator.join([node, *graph[node]]) + "\n" for node in graph)


def one_way(graph, separator, rng):
    return "\n".join(nx.generate_adjlist(graph, separator)) + "\n"


def matrix(graph, separator, rng):
    table = nx.to_pandas_adjacency(graph, dtype=rng.choice([int, float]))
    return table.to_csv(
        sep=separator, index=rng.random() < 0.8, index_label=rng.choice([None, "name", False])
    )


@pytest.mark.parametrize("write", [edge_list, both_ways, one_way, matrix])
def test_kind_title_and_header_are_found(write, read):
    rng, doubts = random.Random(0), 0
    for seed in range(150):
        n = rng.choice([4, 5, 8])
        graph = nx.gnm_random_graph(n, rng.randint(3, 2 * n), seed)
        graph = nx.relabel_nodes(graph, rng.choice(SPELLINGS))
        text = rng.choice(TITLES) + write(graph, rng.choice(",; \t"), rng)
        try:
            assert edge_set(read(text)) == edge_set(nl.Graph.from_networkx(graph)), text
        except AmbiguousInput:
            doubts += 1
    assert doubts < 15

"""Writing node-link JSON, as NetworkX and D3 read it."""

import json
import math

from nodelens.algorithms.conversions import present_values
from nodelens.algorithms.graph import Graph
from nodelens.formats.listing import listed, with_dates_as_text


def _line(values: dict[str, object]) -> str:
    """JSON has no infinity, so that becomes text."""
    finite = {
        name: str(one) if isinstance(one, float) and math.isinf(one) else one for name, one in values.items()
    }
    return json.dumps(finite, ensure_ascii=False, default=str)


def write(graph: Graph) -> bytes:
    nodes = graph.nodes.rename(columns={"id": "original id"}).reset_index()
    records = listed(graph).with_ids(graph)
    if graph.repeated:  # of a pair's records with one key, NetworkX would keep only the last
        records = records.rename(columns={"key": "original key"})
    lists = [
        ",\n    ".join(map(_line, present_values(with_dates_as_text(table)))) for table in (nodes, records)
    ]
    multigraph = json.dumps(len(records) > len(graph.sources))
    return (
        f'{{\n  "directed": {json.dumps(graph.directed)},\n  "multigraph": {multigraph},\n  "graph": {{}},\n'
        f'  "nodes": [\n    {lists[0]}\n  ],\n  "edges": [\n    {lists[1]}\n  ]\n}}\n'
    ).encode()

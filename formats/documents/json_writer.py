"""Writing node-link JSON, as NetworkX and D3 read it."""

import json
import math

from nodelens.algorithms.graph import Graph, present_values


def _line(values: dict[str, object]) -> str:
    """JSON has no infinity, so that becomes text."""
    finite = {
        name: str(one) if isinstance(one, float) and math.isinf(one) else one for name, one in values.items()
    }
    return json.dumps(finite, ensure_ascii=False, default=str)


def write(graph: Graph) -> bytes:
    nodes = graph.nodes.rename(columns={"id": "original id"}).reset_index()
    lists = [",\n    ".join(map(_line, present_values(table))) for table in (nodes, graph.edges)]
    return (
        f'{{\n  "directed": {json.dumps(graph.directed)},\n  "multigraph": false,\n  "graph": {{}},\n'
        f'  "nodes": [\n    {lists[0]}\n  ],\n  "edges": [\n    {lists[1]}\n  ]\n}}\n'
    ).encode()

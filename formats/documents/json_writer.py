"""Writing node-link JSON, as NetworkX and D3 read it."""

import json
import math
from collections.abc import Iterator

from nodelens.algorithms.core.conversions import present_values
from nodelens.algorithms.graph import Graph
from nodelens.formats.listing import listed, with_dates_as_text


def _line(values: dict[str, object]) -> str:
    """Return the values as a JSON object on one line. JSON has no infinity, so that becomes text."""
    finite = {
        name: str(one) if isinstance(one, float) and math.isinf(one) else one for name, one in values.items()
    }
    return json.dumps(finite, ensure_ascii=False, default=str)


def lines(graph: Graph) -> Iterator[str]:
    nodes = graph.nodes.rename(columns={"id": "original id"}).reset_index()
    records = listed(graph).with_ids(graph)
    if graph.repeated:  # of a pair's records with one key, NetworkX would keep only the last
        records = records.rename(columns={"key": "original key"})
    multigraph = json.dumps(len(records) > len(graph.sources))
    yield f'{{\n  "directed": {json.dumps(graph.directed)},\n  "multigraph": {multigraph},\n  "graph": {{}},'
    for name, table, closing in (("nodes", nodes, "  ],"), ("edges", records, "  ]\n}")):
        yield f'  "{name}": ['
        for row, values in enumerate(present_values(with_dates_as_text(table)), 1):
            comma = "," if row < len(table) else ""
            yield f"    {_line(values)}{comma}"
        yield closing

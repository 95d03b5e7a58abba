"""The direction of a graph whose file doesn't state one."""

import pandas as pd

from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents.collector import Collector
from nodelens.formats.source import Source

_STRAY_SHARE = 0.05  # of the pairs: so few in both orders are slips in an undirected list


def _pairs_with_two_directions(graph: Graph) -> int:
    """Return how many pairs stand in both orders, or 0 if they are strays or the list is only mirrored."""
    sources, targets, data = graph.record_arrays
    arcs = pd.DataFrame({"tail": sources, "head": targets})
    arcs = arcs[sources != targets]
    distinct = len(arcs.drop_duplicates()) if graph.repeated else 0
    in_both_orders = distinct - int((graph.sources != graph.targets).sum())
    if in_both_orders <= _STRAY_SHARE * (distinct - in_both_orders) or not distinct:
        return 0
    for name in data.columns.drop(["id", "key"], errors="ignore"):
        arcs[f"value of {name}"] = data[name].to_numpy()[sources != targets]
    turned = arcs.rename(columns={"tail": "head", "head": "tail"})
    is_mirrored = len(pd.concat([arcs, turned]).drop_duplicates()) == len(arcs.drop_duplicates())
    return 0 if is_mirrored else in_both_orders


def graph_by_its_pairs(collector: Collector, source: Source) -> Graph:
    """Return an undirected graph, unless that would lose what the two orders of a pair say."""
    notes = list(source.notes)
    graph = collector.graph(directed=False)
    if graph.directed or source.options.directed is not None:
        return graph
    count = _pairs_with_two_directions(graph)
    if not count:
        return graph
    source.notes[:] = notes
    source.notes.append(
        f"Read as directed: the file states no direction, and has {counted(count, 'pair')} in both orders."
    )
    return collector.graph(directed=True)

"""The direction of a graph whose file doesn't state one."""

from nodelens.algorithms.graph import Graph
from nodelens.formats.documents.collector import Collector
from nodelens.formats.roles.direction import Listing, in_both_orders
from nodelens.formats.source import Source


def graph_by_its_pairs(collector: Collector, source: Source) -> Graph:
    """Return an undirected graph, unless that would lose what the two orders of a pair say."""
    notes = list(source.notes)
    graph = collector.graph(directed=False)
    if graph.directed or source.options.directed is not None:
        return graph
    choice = in_both_orders(Listing(graph.record_arrays, graph.roles, [], None))
    if not choice:
        return graph
    source.notes[:] = [*notes, f"The file states no direction. {choice.reason}"]
    return collector.graph(directed=True)

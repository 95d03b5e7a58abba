"""Filters that are worth trying on this graph."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nodelens.algorithms.communities.naming import LONGEST_NAME
from nodelens.algorithms.filters.applying import Outcome, apply_filters, columns_in
from nodelens.algorithms.filters.kinds import (
    Categories,
    EdgeRange,
    Ego,
    Filter,
    KCore,
    Kinds,
    LargestComponent,
    Linked,
    Time,
)
from nodelens.algorithms.filters.record_columns import record_column
from nodelens.algorithms.structure.cores import core_number
from nodelens.workspace.documents.open_graph import OpenGraph

_MOST = 6
_MOST_CATEGORIES = 30


class Suggestion(NamedTuple):
    title: str
    filter: Filter
    leaves: Outcome


def _candidates(opened: OpenGraph) -> Iterator[tuple[str, Filter]]:
    graph = opened.graph
    yield "The largest component", LargestComponent()
    yield "Nodes with an edge", Linked()
    if graph.roles.time and (times := graph.timeline.times.dropna()).size:
        start = times.quantile(0.75, interpolation="higher")
        start = start.strftime("%Y-%m-%d") if times.dtype.kind == "M" else float(start)
        yield f"The latest records, from {str(start).removesuffix('.0')}", Time(low=start)
    if graph.roles.kind and (kinds := record_column(graph, graph.roles.kind).dropna()).size:
        kind = str(kinds.mode().iloc[0])
        yield f"The commonest kind of tie: {kind}", Kinds(values=(kind,))
    if graph.signed:
        yield (
            "Negative edges",
            EdgeRange(high=float(graph.weights[graph.weights < 0].max(initial=graph.weights.min()))),
        )
    elif graph.weighted:
        least = float(f"{np.quantile(graph.weights, 0.8, method='higher'):.3g}")
        yield f"Strong ties: a weight of {least:g} or more", EdgeRange(low=least)
    cores = core_number(graph)
    k = int(cores.quantile(0.75, interpolation="lower"))
    yield f"The dense middle: the {k}-core", KCore(k=k)
    hub = graph.ids[graph.adjacency().degrees().argmax()]
    yield f"Around the largest hub, {opened.names[hub]}", Ego(node=hub)
    for name, column in opened.columns.of_file.items():
        values = graph.nodes[name]
        if (
            column.is_grouped
            and name != opened.file_look.colour
            and not name.startswith("column ")  # of a table without a header
            and 1 < values.nunique() <= min(_MOST_CATEGORIES, graph.n / 3)
        ):
            commonest = str(values.mode().iloc[0])
            if len(commonest) <= LONGEST_NAME:
                largest = Categories(column=name, values=(commonest,)).fitted_to(graph)
                yield f"The largest {name}: {commonest}", largest


def suggestions_for(opened: OpenGraph) -> list[Suggestion]:
    """Return a few filters to try.

    Each takes something away and leaves some edges, and no two leave the same.
    """
    graph = opened.graph
    found = list[Suggestion]()
    seen = {(graph.n, graph.m)}
    for title, step in _candidates(opened) if graph.m else ():
        [leaves] = apply_filters(graph, [step], columns_in(graph.nodes)).outcomes
        if leaves.edges and (leaves.nodes, leaves.edges) not in seen:
            seen.add((leaves.nodes, leaves.edges))
            found.append(Suggestion(title, step, leaves))
        if len(found) == _MOST:
            break
    return found

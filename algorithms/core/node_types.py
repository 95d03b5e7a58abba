"""Networks with several types of node, such as customers and invoices, and the kinds of tie between them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import category_texts
from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.runtime import progress

if TYPE_CHECKING:
    from nodelens.algorithms.graph import Graph

TYPE = "type"


class NodeTypes(NamedTuple):
    column: str
    codes: Array  # for each node, its place among the names
    names: list[str]

    def members(self, name: str) -> Array:
        """Return the positions of the nodes of one type."""
        return np.flatnonzero(self.codes == self.names.index(one_of("A type", name, self.names)))


def _start_with_their_types(nodes: pd.DataFrame) -> bool:
    """Return True if the ids are like "Album:1". Types then outlast a format that can't declare them."""
    if TYPE not in nodes or nodes[TYPE].dtype != "str":
        return False
    some = nodes[TYPE].iloc[:: max(len(nodes) // 200, 1)].dropna()
    return len(some) > 0 and all(node.startswith(f"{name}:") for node, name in some.items())


def types_in(nodes: pd.DataFrame, declared: str | None) -> NodeTypes | None:
    """Return the nodes' types, or None unless there are several."""
    if declared in nodes:
        column = str(declared)
    elif _start_with_their_types(nodes):
        column = TYPE
    else:
        return None
    codes, names = category_texts(nodes[column])
    return NodeTypes(column, codes, names) if len(names) > 1 else None


def schema_of(graph: "Graph") -> pd.DataFrame:
    """Return a row for each kind of tie and each pair of types that it joins."""
    sources, targets, data = graph.record_arrays
    types = graph.node_types or NodeTypes("", np.zeros(graph.n, int), [""])
    kinds, kind_names = np.zeros(len(sources), int), [""]
    if graph.roles.kind:
        kinds, kind_names = category_texts(data[graph.roles.kind])
    count = len(types.names)
    joined, keys = pd.factorize((kinds * count + types.codes[sources]) * count + types.codes[targets])
    rows = []
    for key, records in zip(keys.tolist(), np.bincount(joined).tolist(), strict=True):
        kind = kind_names[key // count**2]
        is_directed = graph.directed and kind not in graph.roles.undirected
        rows.append((kind, types.names[key // count % count], types.names[key % count], is_directed, records))
    return pd.DataFrame(rows, columns=["kind", "source_type", "target_type", "directed", "records"])


def _product(left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
    """Return the product in pieces, so that one which is too large is refused before it fills the memory."""
    work = np.cumsum(np.minimum(left.astype(bool) @ np.diff(right.indptr), right.shape[1]))
    bounds = np.r_[0, np.flatnonzero(np.diff(work // (limits.EDGES // 3 + 1))) + 1, left.shape[0]]
    pieces = []
    for first, last in pairwise(bounds):
        progress.report()
        pieces.append(left[first:last] @ right)
        limits.check("edges along these types", sum(piece.nnz for piece in pieces) // 2, limits.EDGES)
    return sparse.vstack(pieces, format="csr")


def paths_along(graph: "Graph", names: Sequence[str]) -> tuple[Array, sparse.coo_array]:
    """Return the nodes at the ends of the paths through these types, and how many paths join each two."""
    if graph.node_types is None:
        raise InputError("This graph has only one type of node.")
    if len(names) < 2:
        raise InputError("A path needs at least two types.")
    members = [graph.node_types.members(name) for name in names]
    linked = graph.adjacency().unweighted().matrix()
    hops = [linked[one][:, other] for one, other in pairwise(members)]
    for hop, (one, other) in zip(hops, pairwise(names), strict=True):
        if not hop.nnz:
            raise InputError(f"No tie joins the types {one} and {other}.")
    counts = hops[0]
    for hop in hops[1:]:
        counts = _product(counts, hop)
    if names[0] != names[-1]:
        cells = counts.tocoo()
        nodes = np.r_[members[0], members[-1]]
        ends = cells.row, cells.col + len(members[0])
        return nodes, sparse.coo_array((cells.data, ends), shape=(len(nodes), len(nodes)))
    if list(names) != list(reversed(names)):  # a path and its reverse are then different ones
        counts = counts + counts.T
    return members[0], sparse.triu(counts, 1, format="coo")


def type_path(graph: "Graph", first: str, last: str) -> list[str]:
    """Return a shortest chain of types from one to another. Of equals, it follows the most records."""
    schema = graph.schema.sort_values("records", ascending=False, kind="stable")
    pairs = list(zip(schema["source_type"], schema["target_type"], strict=True))
    paths = {first: [first]}
    waiting = [first]
    for name in waiting:
        for pair in pairs:
            if name in pair and (other := pair[pair[0] == name]) not in paths:
                paths[other] = [*paths[name], other]
                waiting.append(other)
    if last not in paths:
        raise InputError(f"No chain of ties leads from the type {first} to {last}.")
    return paths[last]

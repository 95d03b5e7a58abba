"""The one immutable graph type."""

from collections.abc import Hashable, Iterable
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, counted, one_of, quote
from nodelens.algorithms.merging import REPEATS, Edges, merge_repeats

if TYPE_CHECKING:
    import networkx as nx

Direction = Literal["both", "out", "in"]


class Graph:
    """A network: a table of nodes indexed by text id, and a table of edges.

    Most graphs come from ``nodelens.read``, a model, or ``from_networkx``, ``from_pandas`` and
    ``from_scipy``. The constructor takes the node table (or just the ids), each edge's ends as positions in
    it, and a row of ``edge_data`` for each edge. Repeated edges merge, their weights combined by ``repeats``.

    >>> g = Graph(["a", "b", "c"], [0, 1], [1, 2])
    >>> g.edges["target"].tolist()
    ['b', 'c']
    """

    def __init__(
        self,
        nodes: pd.DataFrame | Iterable[Hashable],
        sources: ArrayLike,
        targets: ArrayLike,
        edge_data: pd.DataFrame | None = None,
        *,
        directed: bool = False,
        name: str = "",
        notes: Iterable[str] = (),
        repeats: str = "sum",
    ) -> None:
        self._nodes = _node_table(nodes)
        edges = _edge_table(len(self._nodes), sources, targets, edge_data)
        self._edges, merges = merge_repeats(edges, directed, one_of("repeats", repeats, REPEATS))
        self._edges.sources.flags.writeable = self._edges.targets.flags.writeable = False
        self._directed = bool(directed)
        self._name = name
        self._notes = (*notes, *merges)
        self._adjacencies: dict[Direction, Adjacency] = {}

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<Graph {self.name!r}: {counted(self.n, 'node')}, {counted(self.m, 'edge')}, {kind}>"

    def size_in_words(self) -> str:
        kind = ["directed" if self.directed else "undirected", *["weighted"] * self.weighted]
        return " · ".join([counted(self.n, "node"), counted(self.m, "edge"), *kind])

    @property
    def name(self) -> str:
        return self._name

    @property
    def directed(self) -> bool:
        return self._directed

    @property
    def notes(self) -> list[str]:
        """What reading assumed, merged or skipped."""
        return list(self._notes)

    @property
    def ids(self) -> pd.Index:
        return self._nodes.index

    @property
    def nodes(self) -> pd.DataFrame:
        """Node attributes, indexed by id. Changing the result leaves the graph as it is."""
        return self._nodes.copy(deep=False)

    @property
    def edges(self) -> pd.DataFrame:
        """A row an edge: source, target, weight and any other attributes. Self-loops are here too."""
        ids = self.ids.array
        ends = {"source": ids.take(self.sources), "target": ids.take(self.targets), "weight": self.weights}
        return pd.concat(
            [pd.DataFrame(ends), self._edges.data.drop(columns="weight", errors="ignore")], axis=1
        )

    @property
    def edge_data(self) -> pd.DataFrame:
        """The edges' attributes alone, without the cost of spelling out their ends."""
        return self._edges.data.copy(deep=False)

    @property
    def sources(self) -> Array:
        """The position in ``ids`` of each edge's source."""
        return self._edges.sources

    @property
    def targets(self) -> Array:
        return self._edges.targets

    @property
    def weights(self) -> Array:
        data = self._edges.data
        return data["weight"].to_numpy() if "weight" in data else np.ones(len(data))

    @property
    def n(self) -> int:
        return len(self._nodes)

    @property
    def m(self) -> int:
        """The number of edges, without self-loops: no measure uses those."""
        return len(self.sources) - self.self_loops

    @cached_property
    def self_loops(self) -> int:
        return int(np.count_nonzero(self.sources == self.targets))

    @cached_property
    def weighted(self) -> bool:
        """Whether any weight differs from 1."""
        return bool((self.weights != 1).any())

    def positions(self, ids: Iterable[Hashable]) -> Array:
        """Where each id stands in the node table."""
        wanted = [str(node) for node in ids]
        found = self.ids.get_indexer(wanted)
        if (found < 0).any():
            raise InputError(f"The graph has no node {quote(wanted[found.argmin()])}.")
        return found

    def series(self, values: ArrayLike, name: str) -> pd.Series:
        """One value a node, indexed by id."""
        return pd.Series(values, index=self.ids, name=name)

    def adjacency(self, direction: Direction = "both") -> Adjacency:
        """Neighbours along edges that lead "out", come "in", or "both" (the undirected view).

        Self-loops are left out. In the undirected view of a weighted graph, opposite arcs add up.
        """
        if not self.directed:
            direction = "both"
        if direction not in self._adjacencies:
            links: Any = self.sources != self.targets if self.self_loops else slice(None)
            tails, heads = self.sources[links], self.targets[links]
            weights = self.weights[links] if self.weighted else np.ones(len(tails), bool)  # the least memory
            if direction == "in":
                tails, heads = heads, tails
            elif direction == "both":
                tails, heads, weights = np.r_[tails, heads], np.r_[heads, tails], np.r_[weights, weights]
            matrix = sparse.csr_array((weights, (tails, heads)), shape=(self.n, self.n))
            del tails, heads, weights
            built = Adjacency.from_matrix(matrix)
            self._adjacencies[direction] = built
        return self._adjacencies[direction]

    def strength_adjacency(self, weighted: bool, method: str, direction: Direction = "both") -> Adjacency:
        """The adjacency for a ``method`` that reads weights as strengths. Strength 0 means no edge."""
        adjacency = self.adjacency(direction)
        if not self.weighted:
            return adjacency
        if not weighted:
            return adjacency.unweighted()
        if (self.weights[self.sources != self.targets] < 0).any():
            raise InputError(
                f"{method} can't use negative weights. Switch off “Use weights”, or pass weighted=False."
            )
        if adjacency.weights.all():
            return adjacency
        matrix = adjacency.matrix().copy()
        matrix.eliminate_zeros()
        return Adjacency.from_matrix(matrix)

    def subgraph(self, nodes: ArrayLike | None = None, edges: ArrayLike | None = None) -> "Graph":
        """The nodes and edges whose flags are true, by default all. An edge goes with either of its ends.

        >>> Graph("abc", [0, 1], [1, 2]).subgraph([False, True, True]).edges["source"].tolist()
        ['b']
        """
        flags = []
        for given, count in ((nodes, self.n), (edges, len(self.sources))):
            flags.append(np.ones(count, bool) if given is None else np.asarray(given))
            if flags[-1].shape != (count,) or (count and flags[-1].dtype != bool):
                raise InputError("A subgraph takes true or false for each node, and for each edge.")
        has_node, has_edge = (one.astype(bool, copy=False) for one in flags)
        kept = self._edges.take(np.flatnonzero(has_edge & has_node[self.sources] & has_node[self.targets]))
        renumbered = np.cumsum(has_node, dtype=np.int32) - 1
        part = Graph((), [], [], directed=self.directed, name=self.name, notes=self._notes)
        part._nodes, part._edges = (
            self._nodes.loc[has_node],
            Edges(renumbered[kept.sources], renumbered[kept.targets], kept.data),
        )
        part.sources.flags.writeable = part.targets.flags.writeable = False
        return part

    def forget_adjacencies(self) -> None:
        """Frees their memory. They are built again when a measure needs them."""
        self._adjacencies = {}

    def with_note(self, note: str) -> "Graph":
        graph = copy(self)
        graph._notes = (*self._notes, note)
        return graph

    def with_nodes(self, nodes: pd.DataFrame, notes: Iterable[str] = ()) -> "Graph":
        """The same edges under a new node table, which starts with the present ids in their order."""
        graph = Graph(
            nodes, *self._edges, directed=self.directed, name=self.name, notes=[*self._notes, *notes]
        )
        if not graph.ids[: self.n].equals(self.ids):
            raise InputError("The new node table must start with the graph's ids, in their order.")
        return graph

    @classmethod
    def from_pandas(
        cls,
        edges: pd.DataFrame,
        source: str = "source",
        target: str = "target",
        weight: str | None = "weight",
        *,
        directed: bool = False,
        name: str = "",
    ) -> "Graph":
        """A graph from a table with a row an edge. Column names match in any letter case."""
        spelled = {str(column).strip().lower(): column for column in edges.columns}
        spelled |= {column: column for column in edges.columns}
        for column in (source, target) if weight in ("weight", None) else (source, target, weight):
            if column not in spelled:
                raise InputError(f"The table has no column {quote(column)}.")
        ends = edges[[spelled[source], spelled[target]]]
        if ends.isna().to_numpy().any():
            raise InputError(f"Row {quote(ends.isna().any(axis=1).idxmax())} lacks a source or a target.")
        if set(map(pd.api.types.is_float_dtype, ends.dtypes)) == {True, False}:
            ends = ends.convert_dtypes()  # else 1 in one column and 1.0 in the other would be two nodes
        codes, ids = pd.factorize(ends.astype(str).to_numpy().ravel())
        data = edges.drop(columns=list(ends.columns))
        if weight != "weight":
            data = data.rename(columns={"weight": "original weight"})
        if weight in spelled:
            data = data.rename(columns={spelled[weight]: "weight"})
        return cls(ids, codes[::2], codes[1::2], data, directed=directed, name=name)

    @classmethod
    def from_networkx(cls, graph: "nx.Graph") -> "Graph":
        """A graph with the same nodes, edges and attributes. Ids become text."""
        position = {node: index for index, node in enumerate(graph)}
        nodes = pd.DataFrame(
            [data for _, data in graph.nodes(data=True)], index=[str(node) for node in graph]
        )
        edges = list(graph.edges(data=True))
        data = pd.DataFrame([attributes for *_, attributes in edges], index=range(len(edges)))
        sources, targets = ([position[edge[end]] for edge in edges] for end in (0, 1))
        return cls(nodes, sources, targets, data, directed=graph.is_directed(), name=graph.name)

    @classmethod
    def from_scipy(
        cls, matrix: ArrayLike, ids: Iterable[Hashable] | None = None, *, directed: bool | None = None
    ) -> "Graph":
        """A graph from an adjacency matrix. Unless told, it is directed if the matrix is not symmetric."""
        rows = sparse.csr_array(matrix, dtype=np.float64, copy=True)
        if rows.ndim != 2 or rows.shape[0] != rows.shape[1]:
            raise InputError(f"An adjacency matrix must be square, not {' by '.join(map(str, rows.shape))}.")
        names = list(range(rows.shape[0]) if ids is None else ids)
        if len(names) != rows.shape[0]:
            raise InputError(f"The matrix has {rows.shape[0]:,} rows, but there are {len(names):,} ids.")
        rows.eliminate_zeros()
        symmetric = (rows != rows.T).nnz == 0
        directed = not symmetric if directed is None else directed
        cells = sparse.triu(rows, format="coo") if symmetric and not directed else rows.tocoo()
        return cls(names, cells.row, cells.col, pd.DataFrame({"weight": cells.data}), directed=directed)

    def to_networkx(self) -> "nx.Graph":
        """A NetworkX Graph or DiGraph with every attribute that has a value."""
        import networkx as nx  # slow to import, and seldom needed

        graph = nx.DiGraph(name=self.name) if self.directed else nx.Graph(name=self.name)
        graph.add_nodes_from(zip(self.ids, present_values(self._nodes), strict=True))
        edges = self.edges
        attributes = present_values(edges.iloc[:, 2:])
        graph.add_edges_from(zip(edges["source"], edges["target"], attributes, strict=True))
        return graph

    def to_scipy(self) -> sparse.csr_array:
        """The weighted adjacency matrix in the order of ``ids``, with self-loops on its diagonal."""
        back = np.zeros(len(self.sources), bool) if self.directed else self.sources != self.targets
        tails, heads = np.r_[self.sources, self.targets[back]], np.r_[self.targets, self.sources[back]]
        return Adjacency.from_arcs(self.n, tails, heads, np.r_[self.weights, self.weights[back]]).matrix()


def present_values(table: pd.DataFrame) -> Iterable[dict[str, object]]:
    """Each row as a dict of Python values, without the missing ones."""
    columns = [(name, column.tolist(), column.notna().tolist()) for name, column in table.items()]
    for row in range(len(table)):
        yield {name: values[row] for name, values, present in columns if present[row]}


def _node_table(nodes: pd.DataFrame | Iterable[Hashable]) -> pd.DataFrame:
    if not isinstance(nodes, pd.DataFrame):
        nodes = pd.DataFrame(index=nodes if isinstance(nodes, pd.Index | range) else list(nodes))
    limits.check("nodes", len(nodes), limits.NODES)
    ids = pd.Index(nodes.index, name="id").astype(str)
    if ids.hasnans:
        raise InputError("A node has no id.")
    if not isinstance(nodes.index, pd.RangeIndex) and not ids.is_unique:
        raise InputError(f"Two nodes have the id {quote(ids[ids.duplicated()][0])}.")
    return nodes.set_axis(ids).rename(columns=str)


def _edge_table(n: int, sources: ArrayLike, targets: ArrayLike, data: pd.DataFrame | None) -> Edges:
    tails, heads = np.asarray(sources), np.asarray(targets)
    data = pd.DataFrame(index=range(tails.size)) if data is None else data.reset_index(drop=True)
    if not tails.shape == heads.shape == (len(data),):
        raise InputError("Sources, targets and edge attributes must have one entry for each edge.")
    limits.check("edges", len(data), limits.EDGES)
    for end in (tails, heads):
        if end.size and (end.dtype.kind not in "iu" or end.min() < 0 or end.max() >= n):
            raise InputError(f"An edge's ends must be node positions from 0 to {n - 1}.")
    data = data.rename(columns=str).rename(columns={"source": "original source", "target": "original target"})
    if "weight" in data:
        given = data["weight"]
        weights = pd.to_numeric(given, errors="coerce").astype(np.float64)
        bad = given.notna() & ~np.isfinite(weights)
        if bad.any():
            raise InputError(f"The weight {quote(given[bad].iloc[0])} is not a finite number.")
        data["weight"] = weights.fillna(1.0)
    return Edges(tails.astype(np.int32), heads.astype(np.int32), data)

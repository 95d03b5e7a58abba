"""The one immutable graph type."""

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.core import conversions, merging, node_types
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.core.conversions import present_values
from nodelens.algorithms.core.merging import REPEATS, MergeRule, Pairs
from nodelens.algorithms.core.records import (
    Records,
    Roles,
    checked_records,
    named_by_role,
    with_text_headings,
)
from nodelens.algorithms.core.tables import category_texts
from nodelens.algorithms.core.windows import TimeLike, Timeline
from nodelens.algorithms.declarations.result_repr import as_html
from nodelens.algorithms.errors import InputError, counted, one_of, quote
from nodelens.algorithms.meanings.names import suggests_a_length
from nodelens.algorithms.meanings.rules import Meaning
from nodelens.algorithms.meanings.store import Meanings
from nodelens.algorithms.runtime.pool import side_by_side
from nodelens.algorithms.times.dates import in_utc

if TYPE_CHECKING:
    import networkx as nx

Direction = Literal["both", "out", "in"]


class Graph:
    """A network: a table of nodes indexed by text id, its records, and the edges that those merge into.

    Most graphs come from ``nodelens.read``, a model, or ``from_networkx``, ``from_pandas`` and
    ``from_scipy``. The constructor takes the node table (or just the ids), each record's ends as positions in
    it, and a row of ``edge_data`` for each record. The records of one pair merge into one edge, their weights
    combined by ``repeats``. Columns named time, end and kind have those roles, unless ``roles`` names others.

    Parameters
    ----------
    nodes : DataFrame or list of ids
        The node table indexed by id, or the ids alone.
    sources : array
        Each record's source, as a position among the nodes.
    targets : array
        Each record's target, likewise.
    edge_data : DataFrame, optional
        A row for each record, with any weight and other columns.
    directed : bool, default False
        Whether a record leads from its source to its target.
    name : str, default ""
        A title.
    notes : Iterable[str], default ()
        What was assumed in making it.
    repeats : str, default "sum"
        How the weights of a pair's records combine.
    roles : Roles, optional
        The columns of the time, the end and the kind.

    Examples
    --------
    >>> g = Graph(["a", "b", "c"], [0, 1, 1], [1, 2, 2])
    >>> g.edges["target"].tolist(), g.records["target"].tolist()
    (['b', 'c'], ['b', 'c', 'c'])
    """

    _keys: pd.Series | None = None  # by id, unless they are the ids
    _y_up: bool | None = None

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
        roles: Roles | None = None,
    ) -> None:
        nodes = _node_table(nodes)
        records = checked_records(len(nodes), sources, targets, edge_data, roles.weight if roles else None)
        pairs = merging.find_pairs(records, directed)
        self._directed = bool(directed)
        self._name = name
        self._roles = _checked_roles(roles or Roles.by_name(records.data), records)
        self._rule, merges = merging.rule_for(
            records, pairs, self._roles, directed, one_of("repeats", repeats, REPEATS)
        )
        self._notes = (*notes, *merges)
        self._store_tables(nodes, records, pairs)
        self._settle_meanings(Meanings(), Meanings())

    def _settle_meanings(self, of_nodes: Meanings, of_records: Meanings) -> None:
        """Set the meaning of every column.

        Columns keep the meanings that are given, and new ones get theirs.
        """
        records = self._records
        self._node_meanings = of_nodes.for_table(self._nodes, (records.sources, records.targets))
        weight_meaning: Meaning = "length" if suggests_a_length(self._roles.weight or "") else "quantity"
        by_role: dict[str | None, Meaning] = {
            self._roles.time: "date",
            self._roles.end: "date",
            self._roles.kind: "category",
            "weight": weight_meaning,
        }
        new = {name: by_role[name] for name in records.data if name in by_role and name not in of_records}
        self._record_meanings = of_records.for_table(records.data, of_records=True).with_given(new)

    def _store_tables(self, nodes: pd.DataFrame, records: Records, pairs: Pairs | None) -> None:
        """Store the nodes and the records, and work out the edges' ends.

        Without ``pairs``, each record is an edge, and the two share their arrays.
        """
        self._nodes = nodes
        self._records = records
        self._pairs = pairs
        self._sources = records.sources
        self._targets = records.targets
        if pairs is not None:
            self._sources = records.sources[pairs.first_record]
            self._targets = records.targets[pairs.first_record]
        for end in (self._sources, self._targets, *records[:2]):
            end.flags.writeable = False
        self._adjacencies: dict[Direction, Adjacency] = {}

    def _like_this(self, nodes: pd.DataFrame, records: Records, pairs: Pairs | None) -> "Graph":
        graph = Graph.__new__(Graph)
        graph._directed = self._directed
        graph._name = self._name
        graph._notes = self._notes
        graph._roles = self._roles
        graph._rule = self._rule
        graph._keys = self._keys
        graph._y_up = self._y_up
        graph._node_meanings = self._node_meanings
        graph._record_meanings = self._record_meanings
        graph._store_tables(nodes, records, pairs)
        return graph

    def _with_keys(self, keys: pd.Index) -> "Graph":
        self._keys = None if keys.dtype == "str" else pd.Series(keys, self.ids)
        return self

    def keys_of(self, ids: Iterable[str]) -> pd.Index:
        """Return what the NetworkX graph or the DataFrame that this graph came from calls these nodes."""
        asked = pd.Index(ids)
        if self._keys is None:
            return asked
        places = self._keys.index.get_indexer(asked)
        if (places >= 0).all():
            return pd.Index(self._keys.array.take(places), name=asked.name, tupleize_cols=False)
        keys = np.where(places >= 0, self._keys.to_numpy(object)[places], asked.to_numpy(object))
        return pd.Index(keys, object, name=asked.name, tupleize_cols=False)

    def with_original_keys(self, result: Any) -> Any:
        """Return a copy of a result, with the caller's own keys for the ids, so that it joins their tables.

        >>> g = Graph.from_pandas(pd.DataFrame({"source": [7], "target": [8]}))
        >>> g.with_original_keys(g.nodes).index.tolist()
        [7, 8]
        """
        return conversions.rekeyed(result, self.keys_of)

    def _repr_html_(self) -> str:
        edges = self._table_with_ids(
            self.sources[:5], self.targets[:5], self.weights[:5], self._edge_data[:5]
        )
        return as_html(f"{self.name or 'Graph'}: {self.size_in_words()}", edges, self.notes)

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<Graph {self.name!r}: {counted(self.n, 'node')}, {counted(self.m, 'edge')}, {kind}>"

    def size_in_words(self) -> str:
        words = [counted(self.n, "node"), counted(self.m, "edge")]
        if self.repeated:
            words.append(counted(len(self._records.sources), "record"))
        direction = "directed" if self.directed else "undirected"
        words.append(direction)
        if self.signed:
            words.append("signed")
        elif self.weighted:
            words.append("weighted")
        return " · ".join(words)

    @property
    def name(self) -> str:
        return self._name

    @property
    def directed(self) -> bool:
        return self._directed

    @property
    def notes(self) -> list[str]:
        """The notes on what reading assumed, merged or skipped."""
        return list(self._notes)

    @property
    def ids(self) -> pd.Index:
        return self._nodes.index

    @property
    def nodes(self) -> pd.DataFrame:
        """Node attributes, indexed by id. Changing the result leaves the graph as it is."""
        return self._nodes.copy(deep=False)

    def _table_with_ids(
        self, sources: Array, targets: Array, weights: Array, data: pd.DataFrame
    ) -> pd.DataFrame:
        ids = self.ids.array
        ends = pd.DataFrame({"source": ids.take(sources), "target": ids.take(targets), "weight": weights})
        return pd.concat([ends, data.drop(columns="weight", errors="ignore")], axis=1)

    @property
    def edges(self) -> pd.DataFrame:
        """The edges, a row a pair: source, target, weight and any other attributes.

        Self-loops are here too.
        """
        edges = self._table_with_ids(self.sources, self.targets, self.weights, self._edge_data)
        if self._roles.weight and self._roles.weight not in edges:
            edges[self._roles.weight] = self.weights
        return edges

    @property
    def records(self) -> pd.DataFrame:
        """The rows that were read: source, target, weight, any time, end and kind, and the rest."""
        records = self._records
        roles = self._roles.columns()
        data = named_by_role(records.data, roles)
        data = data.assign(**{role: in_utc(data[role]) for role in roles if role != "kind"})
        data = data[[*roles, *data.columns.drop(list(roles))]]
        return self._table_with_ids(records.sources, records.targets, records.weights, data)

    @property
    def record_arrays(self) -> Records:
        """The records with their ends as positions, and their columns under the file's own names."""
        return self._records._replace(data=self._records.data.copy(deep=False))

    @property
    def unmirrored_records(self) -> Records:
        """The ``record_arrays``, but with only one of a tie's two records where all are listed both ways."""
        if not self._rule.mirrored or self._pairs is None:
            return self.record_arrays
        return self._records.take(merging.one_way(self._records, self._pairs))

    @property
    def edge_of_record(self) -> Array:
        """For each record, its row in ``edges``."""
        return np.arange(len(self.sources)) if self._pairs is None else self._pairs.edge_of_record

    @property
    def roles(self) -> Roles:
        return self._roles

    @property
    def node_meanings(self) -> Meanings:
        """What each column of the nodes means: id, name, category, quantity, length, sign, date or text.

        >>> Graph(pd.DataFrame({"dept": [7, 7], "age": [30, 41]}), [0], [1]).node_meanings
        {'dept': 'category', 'age': 'quantity'}
        """
        return self._node_meanings

    @property
    def record_meanings(self) -> Meanings:
        """What each column of the records means, by the name that the file gave it."""
        return self._record_meanings

    def with_meanings(self, of_nodes: Mapping[str, Meaning], of_records: Mapping[str, Meaning]) -> "Graph":
        """Return the same graph, with these meanings for those of the named columns that it has."""
        graph = self._like_this(self._nodes, self._records, self._pairs)
        graph._node_meanings = self._node_meanings.with_given(
            {name: of_nodes[name] for name in self._node_meanings if name in of_nodes}
        )
        graph._record_meanings = self._record_meanings.with_given(
            {name: of_records[name] for name in self._record_meanings if name in of_records}
        )
        return graph

    def with_meanings_of(self, other: "Graph") -> "Graph":
        """Return the same graph, in which columns that the other has too mean what they do there."""
        graph = self._like_this(self._nodes, self._records, self._pairs)
        graph._settle_meanings(other._node_meanings, other._record_meanings)
        return graph

    @property
    def merge_rule(self) -> MergeRule:
        return self._rule

    @cached_property
    def _edge_data(self) -> pd.DataFrame:
        if self._pairs is None:
            return self._records.data
        return merging.merged_data(self._records, self._pairs, self._roles, self._rule, self._record_meanings)

    @property
    def edge_data(self) -> pd.DataFrame:
        """The edges' attributes alone, without the cost of spelling out their ends."""
        return self._edge_data.copy(deep=False)

    @property
    def sources(self) -> Array:
        """The position in ``ids`` of each edge's source."""
        return self._sources

    @property
    def targets(self) -> Array:
        return self._targets

    @cached_property
    def _merged_weights(self) -> Array:
        assert self._pairs
        weights = merging.merged_weights(self._records, self._pairs, self._roles, self._rule).view()
        weights.flags.writeable = False
        return weights

    @property
    def weights(self) -> Array:
        if "weight" not in self._records.data:
            return np.ones(len(self.sources))
        return self._records.weights if self._pairs is None else self._merged_weights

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
        return "weight" in self._records.data and bool((self.weights != 1).any())

    @cached_property
    def signed(self) -> bool:
        """Whether any edge has a negative weight."""
        return self.weighted and bool((self.weights < 0).any())

    @property
    def repeated(self) -> bool:
        """Whether any edge stands for more than one record."""
        return len(self._records.sources) > len(self.sources)

    @cached_property
    def timeline(self) -> Timeline:
        """When each record lives. Raises InputError if the records have no times that can be read."""
        data = self._records.data
        roles = self._roles
        if roles.time is None:
            raise InputError("This graph's records have no time. Choose its column when you open the file.")
        ends = None if roles.end is None else data[roles.end]
        return Timeline(data[roles.time], ends, self._of_undated_kinds(), roles.step)

    def _of_undated_kinds(self) -> Array | None:
        """Return a flag for each record: whether no record of its kind has a time. None if all kinds do."""
        if len(self.kinds) < 2:
            return None
        codes, names = self._kind_codes
        has_a_time = self._records.data[self._roles.time].notna().to_numpy()
        is_undated = np.bincount(codes, has_a_time, len(names)) == 0
        return is_undated[codes] if is_undated.any() else None

    @cached_property
    def node_types(self) -> node_types.NodeTypes | None:
        return node_types.types_in(self._nodes, self._roles.node_type)

    @cached_property
    def _schema(self) -> pd.DataFrame:
        return node_types.schema_of(self)

    @property
    def schema(self) -> pd.DataFrame:
        """A row for each kind of tie: its kind, source_type, target_type, whether directed, and its records.

        A kind that joins several pairs of types has a row for each pair.
        """
        return self._schema.copy()

    def along(self, *types: str) -> "Graph":
        """Return the graph that links the two ends of each path through these types of node.

        An edge's weight is the number of such paths. Arrows are ignored, and a path may pass a node twice.

        >>> nodes = pd.DataFrame({"type": ["Person", "Person", "Home"]}, ["Person:a", "Person:b", "Home:1"])
        >>> Graph(nodes, [0, 1], [2, 2]).along("Person", "Home", "Person").edges.to_numpy().tolist()
        [['Person:a', 'Person:b', 1.0]]
        """
        members, counts = node_types.paths_along(self, types)
        chain = " – ".join(types)
        graph = Graph(
            self._nodes.iloc[members].dropna(axis=1, how="all"),
            counts.row,
            counts.col,
            pd.DataFrame({"weight": counts.data}),
            name=f"{self.name} ({chain})",
            notes=[f"Linked along {chain}: an edge's weight is the number of such paths between its ends."],
            roles=Roles(node_type=self._roles.node_type),
        )
        return graph.with_meanings(self._node_meanings, {})

    def with_its_kinds_direction(self) -> "Graph":
        """Return the graph as undirected, if all the kinds of tie that it has are so."""
        if not self.directed or not self.kinds or not set(self.kinds) <= set(self._roles.undirected):
            return self
        roles = replace(self._roles, undirected=())
        graph = Graph(self._nodes, *self._records, name=self.name, repeats=self._rule.repeats, roles=roles)
        graph._notes = self._notes
        graph._y_up = self._y_up
        return graph.with_meanings_of(self)

    @cached_property
    def _kind_codes(self) -> tuple[Array, list[str]]:
        if self._roles.kind is None:
            raise InputError("This graph's records have no kind. Choose its column when you open the file.")
        codes, names = category_texts(self._records.data[self._roles.kind])
        return codes.astype(np.min_scalar_type(len(names))), names

    @property
    def kinds(self) -> list[str]:
        """The kinds of tie, in order of appearance. "" stands for the records without one."""
        return [] if self._roles.kind is None else list(self._kind_codes[1])

    def of_kind(self, kinds: Iterable[str]) -> Array:
        """Return a flag for each record: whether it is of one of these kinds."""
        codes, names = self._kind_codes
        return pd.Index(names, dtype=str).isin(list(kinds))[codes]

    def positions(self, ids: Iterable[Hashable]) -> Array:
        """Return the position of each id in the node table."""
        is_text = isinstance(ids, pd.Index | pd.Series) and ids.dtype == "str" and not ids.hasnans
        wanted = pd.Index(ids) if is_text else [str(node) for node in ids]
        found = self.ids.get_indexer(wanted)
        if (found < 0).any():
            raise InputError(f"The graph has no node {quote(wanted[found.argmin()])}.")
        return found

    def series(self, values: ArrayLike, name: str) -> pd.Series:
        """Return one value a node as a Series, indexed by id."""
        return pd.Series(values, index=self.ids, name=name)

    def adjacency(self, direction: Direction = "both") -> Adjacency:
        """Return the neighbours along edges that lead "out", come "in", or "both" (the undirected view).

        Self-loops are left out. In the undirected view, opposite arcs add up, unless all weights are equal:
        those say no more than no weights do, so a pair then counts once.
        """
        if not self.directed:
            direction = "both"
        if direction not in self._adjacencies:
            links: Array | slice = self.sources != self.targets if self.self_loops else slice(None)
            self._adjacencies[direction] = self._adjacency_of(links, direction)
        return self._adjacencies[direction]

    def _adjacency_of(self, edges: Array | slice, direction: Direction) -> Adjacency:
        tails = self.sources[edges]
        heads = self.targets[edges]
        weights = self.weights[edges] if self.weighted else None
        if direction == "in":
            tails, heads = heads, tails
        if not self.directed or direction != "both":
            return Adjacency.from_distinct(self.n, tails, heads, weights, direction == "both")
        if weights is None or (weights == weights[:1]).all():
            pattern = Adjacency.from_distinct(self.n, tails, heads, None, False).matrix().astype(bool)
            adjacency = Adjacency.from_matrix(pattern + pattern.T)
            if weights is None:
                return adjacency
            return adjacency._replace(weights=weights[:1] * adjacency.weights)
        # Opposite arcs may add up to 0, which SciPy's own sum would drop.
        return Adjacency.from_arcs(self.n, np.r_[tails, heads], np.r_[heads, tails], np.r_[weights, weights])

    def strength_adjacency(self, weighted: bool, method: str, direction: Direction = "both") -> Adjacency:
        """Return the adjacency of the positive edges alone, for a ``method`` that reads weights as strengths.

        Without ``weighted``, every edge counts as 1, whatever its sign.
        """
        if not self.weighted:
            return self.adjacency(direction)
        if not weighted:
            return self.adjacency(direction).unweighted()
        if (positive := self.weights > 0).all():
            return self.adjacency(direction)
        if not self.directed:
            direction = "both"
        return self._adjacency_of(positive & (self.sources != self.targets), direction)

    def subgraph(
        self, nodes: ArrayLike | None = None, edges: ArrayLike | None = None, records: ArrayLike | None = None
    ) -> "Graph":
        """Return the graph of the nodes, edges and records whose flags are true, by default all.

        A record goes with its edge, and with either of its ends. Those that stay merge again.

        >>> Graph("abc", [0, 1], [1, 2]).subgraph([False, True, True]).edges["source"].tolist()
        ['b']
        """
        has_node = _flags(nodes, self.n)
        has_edge = _flags(edges, len(self.sources))
        has_edge = has_edge & has_node[self.sources] & has_node[self.targets]
        kept = has_edge if self._pairs is None else has_edge[self._pairs.edge_of_record]
        if records is not None:
            kept = kept & _flags(records, len(kept))
        return self._part(np.flatnonzero(kept), has_node)

    def _part(self, rows: Array | slice, has_node: Array | None = None) -> "Graph":
        """Return the graph of some records. Without ``has_node``, its nodes are their ends."""

        def take() -> tuple[Records, Array]:
            kept = self._records.take(rows)
            if has_node is None:
                return kept, ends_among(kept, self.n)
            return kept, has_node

        def merge() -> Pairs | None:
            return None if self._pairs is None else merging.pairs_among(self._pairs, rows)

        both: list[Any] = side_by_side([take, merge])
        (kept, has_node), pairs = both
        assert has_node is not None
        if has_node.all():
            return self._like_this(self._nodes, kept, pairs)
        renumbered = np.cumsum(has_node, dtype=np.int32) - 1
        kept = Records(renumbered.take(kept.sources), renumbered.take(kept.targets), kept.data)
        return self._like_this(self._nodes.loc[has_node], kept, pairs)

    def between(self, start: TimeLike | None = None, end: TimeLike | None = None) -> "Graph":
        """Return the graph of the records that are alive in [start, end), and of the nodes that they join.

        The bounds are dates, or numbers where the times are such. None sets no bound.

        >>> g = Graph("abc", [0, 0, 1], [1, 1, 2], pd.DataFrame({"time": [1998, 2004, 2005]}))
        >>> g.between(2000, 2005).edges.to_numpy().tolist()
        [['a', 'b', 1.0, 2004, 1]]
        """
        return self._part(self.timeline.alive(start, end))

    def only(self, kind: Hashable | Iterable[Hashable], keep_nodes: bool = False) -> "Graph":
        """Return the graph of the records of one kind, or a list of kinds, and of the nodes they join.

        With ``keep_nodes``, all the nodes stay, so that the densities of two kinds can be compared.

        >>> g = Graph("abc", [0, 1], [1, 2], pd.DataFrame({"kind": ["trade", "treaty"]}))
        >>> g.only("trade").n, g.only("trade", keep_nodes=True).n
        (2, 3)
        """
        listed = kind if isinstance(kind, Iterable) and not isinstance(kind, str) else [kind]
        names = [one_of("kind", str(one), self._kind_codes[1]) for one in listed]
        rows = np.flatnonzero(self.of_kind(names))
        has_node = np.ones(self.n, bool) if keep_nodes else None
        return self._part(rows, has_node).with_its_kinds_direction()

    def forget_adjacencies(self) -> None:
        """Free the memory of the cached adjacencies. They are built again when a measure needs them."""
        self._adjacencies = {}

    def with_note(self, note: str) -> "Graph":
        return self.with_notes([*self._notes, note])

    def with_notes(self, notes: Iterable[str]) -> "Graph":
        """Return the same graph, with these notes in the place of its own."""
        graph = copy(self)
        graph._notes = tuple(notes)
        return graph

    @property
    def y_up(self) -> bool | None:
        """Whether y grows upward in the positions that were read from a file. None if none were."""
        return self._y_up

    def with_y_up(self, y_up: bool) -> "Graph":
        """Return the same graph, with another direction for its column y."""
        graph = copy(self)
        graph._y_up = y_up
        return graph

    def with_nodes(self, nodes: pd.DataFrame, notes: Iterable[str] = ()) -> "Graph":
        """Return the same edges under a new node table, which starts with the present ids in their order."""
        graph = self._like_this(_node_table(nodes), self._records, self._pairs)
        if not graph.ids[: self.n].equals(self.ids):
            raise InputError("The new node table must start with the graph's ids, in their order.")
        graph._notes = (*self._notes, *notes)
        graph._settle_meanings(self._node_meanings, self._record_meanings)
        return graph

    def with_records(
        self, nodes: pd.DataFrame, records: Records, rule: MergeRule | None = None, roles: Roles | None = None
    ) -> "Graph":
        """Return a graph of other nodes and records.

        It has this graph's rule for merging and its roles, unless others are given.
        """
        nodes = _node_table(nodes)
        rule = rule or self._rule
        records = checked_records(len(nodes), *records)
        pairs = merging.find_pairs(records, self.directed)
        if pairs is None and rule.count:
            pairs = Pairs(*[np.arange(len(records.sources), dtype=np.int32)] * 2)
        graph = self._like_this(nodes, records, pairs)
        graph._roles = _checked_roles(roles or self._roles, records)
        graph._rule = rule
        graph._settle_meanings(self._node_meanings, self._record_meanings)
        return graph

    def rebuilt(
        self, nodes: pd.DataFrame, records: Records, notes: Iterable[str], roles: Roles | None = None
    ) -> "Graph":
        """Return a graph as ``with_records`` does, for records whose pairs may repeat in new ways.

        Each of the records counts.
        """
        graph = Graph(
            nodes,
            *records,
            directed=self.directed,
            name=self.name,
            repeats=self._rule.repeats,
            roles=roles or self._roles,
        )
        if graph._rule.mirrored:  # by chance
            count = None if "weight" in records.data else merging.count_column(records)
            graph._rule = MergeRule(self._rule.repeats, False, count)
        graph._notes = (*self._notes, *notes)
        graph._y_up = self._y_up
        graph._settle_meanings(self._node_meanings, self._record_meanings)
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
        time: str | None = None,
        end: str | None = None,
        kind: str | None = None,
        dayfirst: bool | None = None,
    ) -> "Graph":
        """Make a graph from a table with a row a record. Column names match in any letter case.

        ``time``, ``end`` and ``kind`` name columns: by default those that are called so, and "" for none.
        Dates in text and Unix times become timestamps. ``dayfirst`` settles dates such as 03/04/2023.
        """
        *ends, data, keys = conversions.table_as_records(edges, source, target, weight)
        data, roles, notes = conversions.with_roles(data, {"time": time, "end": end, "kind": kind}, dayfirst)
        return cls(*ends, data, directed=directed, name=name, notes=notes, roles=roles)._with_keys(keys)  # type: ignore[misc]

    @classmethod
    def from_networkx(cls, graph: "nx.Graph") -> "Graph":
        """Make a graph with the same nodes, edges and attributes. Ids become text.

        The parallel edges of a MultiGraph are kept as records.
        """
        *ends, data, keys = conversions.networkx_as_records(graph)
        data, roles, notes = conversions.with_roles(data, dict.fromkeys(("time", "end", "kind")), None)
        made = cls(*ends, data, directed=graph.is_directed(), name=graph.name, notes=notes, roles=roles)  # type: ignore[misc]
        return made._with_keys(keys)

    @classmethod
    def from_scipy(
        cls, matrix: ArrayLike, ids: Iterable[Hashable] | None = None, *, directed: bool | None = None
    ) -> "Graph":
        """Make a graph from an adjacency matrix.

        Unless told, it is directed if the matrix is not symmetric.
        """
        rows = sparse.csr_array(matrix, dtype=np.float64, copy=True)
        if rows.ndim != 2 or rows.shape[0] != rows.shape[1]:
            raise InputError(f"An adjacency matrix must be square, not {' by '.join(map(str, rows.shape))}.")
        if ids is None:
            ids = range(rows.shape[0])
        names = list(ids)
        if len(names) != rows.shape[0]:
            raise InputError(f"The matrix has {rows.shape[0]:,} rows, but there are {len(names):,} ids.")
        rows.eliminate_zeros()
        symmetric = (rows != rows.T).nnz == 0
        if directed is None:
            directed = not symmetric
        cells = sparse.triu(rows, format="coo") if symmetric and not directed else rows.tocoo()
        return cls(names, cells.row, cells.col, pd.DataFrame({"weight": cells.data}), directed=directed)

    def to_networkx(self, records: bool = False, original_keys: bool = False) -> "nx.Graph":
        """Return a NetworkX Graph or DiGraph with every attribute that has a value.

        With ``records``, it is a MultiGraph or a MultiDiGraph with an edge for each record. With
        ``original_keys``, its nodes are those of the graph or the table that this came from.
        """
        import networkx as nx  # slow to import, and seldom needed

        if records:
            graph = nx.MultiDiGraph(name=self.name) if self.directed else nx.MultiGraph(name=self.name)
        else:
            graph = nx.DiGraph(name=self.name) if self.directed else nx.Graph(name=self.name)
        ids = self.ids
        edges = self.records if records else self.edges
        if original_keys:
            ids = self.keys_of(ids)
            edges = self.with_original_keys(edges)
        graph.add_nodes_from(zip(ids, present_values(self._nodes), strict=True))
        attributes = present_values(edges.iloc[:, 2:])
        graph.add_edges_from(zip(edges["source"], edges["target"], attributes, strict=True))
        return graph

    def to_scipy(self) -> sparse.csr_array:
        """Return the weighted adjacency matrix in the order of ``ids``, with self-loops on its diagonal."""
        back = np.zeros(len(self.sources), bool) if self.directed else self.sources != self.targets
        tails = np.r_[self.sources, self.targets[back]]
        heads = np.r_[self.targets, self.sources[back]]
        return Adjacency.from_arcs(self.n, tails, heads, np.r_[self.weights, self.weights[back]]).matrix()


@kernel
def _mark(nodes: Array, flags: Array) -> None:
    for node in nodes:
        flags[np.uint32(node)] = True


def ends_among(records: Records, n: int) -> Array:
    """Return a flag for each of ``n`` nodes: whether it is an end of one of the records."""
    flags = np.zeros(n, bool)
    for end in records[:2]:
        if len(end) < merging.KERNEL_FROM:
            flags[end] = True
        else:
            _mark(end, flags)
    return flags


def _flags(given: ArrayLike | None, count: int) -> Array:
    flags = np.ones(count, bool) if given is None else np.asarray(given)
    if flags.shape != (count,) or (count and flags.dtype != bool):
        raise InputError("A subgraph takes true or false for each node, for each edge, and for each record.")
    return flags.astype(bool, copy=False)


def _checked_roles(roles: Roles, records: Records) -> Roles:
    columns = list(roles.columns().values())
    for name in columns:
        if name not in records.data or name == "weight" or columns.count(name) > 1:
            raise InputError(
                f"The time, the end and the kind each need a column of their own, not {quote(name)}."
            )
    return roles


def _node_table(nodes: pd.DataFrame | Iterable[Hashable]) -> pd.DataFrame:
    if not isinstance(nodes, pd.DataFrame):
        ids_given = nodes if isinstance(nodes, pd.Index | range) else list(nodes)
        nodes = pd.DataFrame(index=ids_given)
    limits.check("nodes", len(nodes), limits.NODES)
    ids = pd.Index(nodes.index, name="id").astype(str)
    if ids.hasnans:
        raise InputError("A node has no id.")
    if not isinstance(nodes.index, pd.RangeIndex) and not ids.is_unique:
        raise InputError(f"Two nodes have the id {quote(ids[ids.duplicated()][0])}.")
    return with_text_headings(nodes.set_axis(ids))

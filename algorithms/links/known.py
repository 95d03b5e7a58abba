"""All that a link score may see. To hide an edge is to leave it out of here."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
import pandas as pd

from nodelens.algorithms.attributes.features import (
    Features,
    encode_features,
    feature_table,
    independent_columns,
    unit_rows,
)
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.pairs import nth_pair
from nodelens.algorithms.structure.two_mode import sides

Pairs: TypeAlias = tuple[Array, Array]
IdPairs: TypeAlias = pd.DataFrame | Iterable[tuple[Hashable, Hashable]]
Ranked: TypeAlias = tuple[Array, Array, Array]  # sources, targets and scores, in any order
FeatureChoice: TypeAlias = Sequence[str] | pd.DataFrame | None
_FEWEST_EDGES = 10  # with fewer, sources and targets are often two groups by chance


class Reason(NamedTuple):
    adds: float
    says: str = ""
    through: tuple[int, ...] = ()  # the nodes between the two ends


class Scorer(Protocol):
    def pairs(self, sources: Array, targets: Array) -> Array:
        """Return the scores of these absent pairs."""

    def best(self, top: int, floor: float) -> Ranked:
        """Return the ``top`` absent pairs that score above ``floor``."""

    def reasons(self, source: int, target: int) -> list[Reason]: ...


def ends_of(graph: Graph, pairs: IdPairs) -> Pairs:
    """Return the positions of the pairs' sources and of their targets.

    A table has the columns source and target, or else starts with those.
    """
    table = pairs if isinstance(pairs, pd.DataFrame) else pd.DataFrame(list(pairs), dtype=object)
    if table.empty:
        return np.empty(0, int), np.empty(0, int)
    if table.shape[1] < 2:
        raise InputError("Each pair needs a source and a target.")
    ends = table[["source", "target"]] if {"source", "target"} <= set(table) else table
    return graph.positions(ends.iloc[:, 0]), graph.positions(ends.iloc[:, 1])


def type_pairs(graph: Graph) -> list[list[str]]:
    """Return each pair of types that some tie joins, or a single type for ties within it."""
    pairs = zip(graph.schema["source_type"], graph.schema["target_type"], strict=True)
    return [sorted(pair) for pair in dict.fromkeys(map(frozenset, pairs))]


def mixes_types(graph: Graph) -> bool:
    """Return True if some pairs of nodes can't be linked, and two sides don't tell which."""
    return graph.node_types is not None and type_pairs(graph) != [sorted(graph.node_types.names)]


def between_types(graph: Graph, names: list[str]) -> Graph:
    """Return the graph of the ties between two types, or within one, with all the nodes of those types."""
    assert graph.node_types
    codes = graph.node_types.codes
    is_wanted = np.isin(codes, [graph.node_types.names.index(name) for name in names])
    is_across = codes[graph.sources] != codes[graph.targets]
    return graph.subgraph(is_wanted, is_across if len(names) > 1 else None)


def has_room_for_links(graph: Graph) -> bool:
    """Return False where no source has two ties, as an album has one artist. Another would be no link."""
    return not graph.directed or graph.adjacency("out").degrees().max(initial=0) > 1


def link_sides(graph: Graph, two_mode: bool | None = None) -> Array | None:
    """Return each node's side as 0 or 1, or −1 if it has none.

    Return None if links may join any two nodes.
    """
    found = None if two_mode is False else sides(graph)
    if found is None and two_mode:
        raise InputError("This graph doesn't have two modes: its edges don't all join two groups of nodes.")
    if found is None or (two_mode is None and found.name not in graph.nodes and graph.m < _FEWEST_EDGES):
        return None
    return pd.factorize(found)[0].astype(np.int8)


def feature_columns(graph: Graph, two_mode: bool | None = None) -> list[str]:
    """Return the columns that scores use by default.

    The column that gives the sides says nothing more, and is left out.
    """
    found = None if two_mode is False else sides(graph)
    return [name for name in independent_columns(graph) if found is None or name != found.name]


def _features(graph: Graph, choice: FeatureChoice, two_mode: bool | None) -> Features | None:
    if isinstance(choice, pd.DataFrame):
        graph.positions(choice.index)
        table = by_id(choice, graph.ids)
        found = encode_features(table, list(table.columns), "none")
    else:
        named = [choice] if isinstance(choice, str) else choice
        columns = feature_columns(graph, two_mode) if named is None else named
        if not len(columns):
            return None
        found = encode_features(feature_table(graph, columns), columns)
    return found._replace(values=unit_rows(found.values).astype(np.float32))


@dataclass(frozen=True)
class Known:
    adjacency: Adjacency  # undirected and unweighted
    side: Array | None
    features: Features | None  # with rows of length 1

    @classmethod
    def of(cls, graph: Graph, features: FeatureChoice, two_mode: bool | None) -> "Known":
        if mixes_types(graph):
            raise InputError(
                "This graph has ties between several types of node, "
                "and links are scored for one pair of types "
                "at a time. Keep one kind of tie first."
            )
        adjacency = graph.adjacency().unweighted() if graph.weighted else graph.adjacency()
        return cls(adjacency, link_sides(graph, two_mode), _features(graph, features, two_mode))

    @property
    def n(self) -> int:
        return self.adjacency.n

    def edges(self) -> Pairs:
        """Return each edge once, in order, with its lower end first."""
        rows = np.repeat(np.arange(self.n, dtype=np.int32), self.adjacency.degrees())
        upper = rows < self.adjacency.neighbours
        return rows[upper], self.adjacency.neighbours[upper]

    def with_edges(self, sources: Array, targets: Array) -> "Known":
        both = np.r_[sources, targets], np.r_[targets, sources]
        return replace(self, adjacency=Adjacency.from_arcs(self.n, *both, np.ones(2 * len(sources))))

    def with_more(self, pairs: Pairs) -> tuple["Known", Array]:
        """Return a copy with these edges too, and a flag for each of its ``edges`` that is one of them."""
        low, high = np.sort(np.stack(pairs), axis=0).astype(np.int64)
        given = (low * self.n + high)[low != high]
        sources, targets = self.edges()
        if not len(given):
            raise InputError("There are no pairs to test on.")
        keys = np.union1d(sources.astype(np.int64) * self.n + targets, given)
        return self.with_edges(*np.divmod(keys, self.n)), np.isin(keys, given)

    def possible(self) -> int:
        """Return how many pairs could be linked."""
        if self.side is None:
            return self.n * (self.n - 1) // 2
        return int((self.side == 0).sum()) * int((self.side == 1).sum())

    def absent(self) -> int:
        return self.possible() - len(self.adjacency.neighbours) // 2

    def are_absent(self, sources: Array, targets: Array) -> Array:
        """Return a flag for each pair that could be linked, and is not."""
        could = sources != targets if self.side is None else self.side[sources] + self.side[targets] == 1
        return could & ~self.adjacency.are_linked(sources, targets)

    def absent_among(self, numbers: Array) -> Pairs:
        """Return the unlinked pairs among those at these places in the sequence of all possible pairs."""
        if self.side is None:
            sources, targets = nth_pair(numbers)
        else:
            first, second = (np.flatnonzero(self.side == side) for side in (0, 1))
            sources = first[numbers // len(second)]
            targets = second[numbers % len(second)]
        kept = self.are_absent(sources, targets)
        return sources[kept], targets[kept]

    def random_absent(self, count: int, rng: np.random.Generator) -> Pairs:
        """Return ``count`` different absent pairs at random, or all if there are no more."""
        possible = self.possible()
        draws = min(possible, int(1.1 * (count + 50) * possible / max(self.absent(), 1)))
        sources, targets = self.absent_among(rng.choice(possible, draws, replace=False))
        return sources[:count], targets[:count]

"""The kinds of filter. Each says which nodes, or which records, pass it."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.plain_values import Bound, Numbers, PlainValue, Texts, from_dict
from nodelens.algorithms.core.tables import category_texts
from nodelens.algorithms.core.windows import as_date, close_of
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.filters.record_columns import (
    edge_column,
    is_merged_column,
    record_column,
    record_times,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.links.known import link_sides
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.cores import core_number
from nodelens.algorithms.times.dates import in_utc

Columns = Callable[[str], pd.Series]  # gives a column of the nodes by its key


@dataclass(frozen=True, kw_only=True)
class Filter(PlainValue):
    off: bool = False

    def for_a_script(self) -> dict[str, Any]:
        """Return the dict that a script gives to ``filter_graph`` for the same graph."""
        return self.as_dict()


class NodeFilter(Filter):
    def nodes_passing(self, graph: Graph, columns: Columns) -> Array:
        raise NotImplementedError


class RecordFilter(Filter):
    def records_passing(self, graph: Graph) -> Array:
        raise NotImplementedError

    @property
    def keeps_only_ends(self) -> bool:
        """Whether the nodes that lose all their records go too, as with Graph.between and Graph.only."""
        return False


@dataclass(frozen=True, kw_only=True)
class ByValues(Filter):
    """A filter that tests each value of a column."""

    def passing(self, values: pd.Series) -> Array:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Bounded(ByValues):
    """Both ends are included. A gap passes only a range without ends."""

    low: Bound = None
    high: Bound = None

    def passing(self, values: pd.Series) -> Array:
        return _within(values, self.low, self.high)


@dataclass(frozen=True, kw_only=True)
class Listed(ByValues):
    """Without any value listed, all pass."""

    values: Texts = ()

    def passing(self, values: pd.Series) -> Array:
        codes, texts = category_texts(values)
        if not self.values:
            return np.ones(len(codes), bool)
        return pd.Index(texts, dtype=str).isin(self.values)[codes]


@dataclass(frozen=True, kw_only=True)
class OfNodeColumn(NodeFilter, ByValues):
    column: str = ""
    keeps_other_sorts: bool = False  # so that a test of the films' genre leaves those who watch them

    def nodes_passing(self, graph: Graph, columns: Columns) -> Array:
        values = columns(self.column)
        passing = self.passing(values)
        return passing | of_sorts_without(graph, values) if self.keeps_other_sorts else passing

    def fitted_to(self, graph: Graph) -> Self:
        """Return the filter so that it keeps any sort of node to which its column doesn't apply."""
        is_of_some = self.column in graph.nodes and of_sorts_without(graph, graph.nodes[self.column]).any()
        return replace(self, keeps_other_sorts=bool(is_of_some))


@dataclass(frozen=True, kw_only=True)
class OfEdgeColumn(RecordFilter, ByValues):
    column: str = ""

    def is_of_merged_edges(self, graph: Graph) -> bool:
        return is_merged_column(graph, self.column)

    def tested(self, graph: Graph) -> pd.Series:
        """Return the values that it tests: those of the edges, or those of the records."""
        if self.is_of_merged_edges(graph):
            return edge_column(graph, self.column)
        return record_column(graph, self.column)

    def records_passing(self, graph: Graph) -> Array:
        passing = self.passing(self.tested(graph))
        return passing[graph.edge_of_record] if self.is_of_merged_edges(graph) else passing


@dataclass(frozen=True, kw_only=True)
class Range(OfNodeColumn, Bounded):
    kind = "range"


@dataclass(frozen=True, kw_only=True)
class Categories(OfNodeColumn, Listed):
    kind = "categories"


@dataclass(frozen=True, kw_only=True)
class EdgeRange(OfEdgeColumn, Bounded):
    kind = "edge_range"
    column: str = "weight"


@dataclass(frozen=True, kw_only=True)
class EdgeCategories(OfEdgeColumn, Listed):
    kind = "edge_categories"


@dataclass(frozen=True, kw_only=True)
class RecordRange(OfEdgeColumn, Bounded):
    kind = "record_range"
    column: str = "weight"

    def is_of_merged_edges(self, graph: Graph) -> bool:
        return False


@dataclass(frozen=True, kw_only=True)
class Dates(OfEdgeColumn, Bounded):
    kind = "dates"

    def is_of_merged_edges(self, graph: Graph) -> bool:
        return False

    def tested(self, graph: Graph) -> pd.Series:
        return record_times(graph, self.column)


@dataclass(frozen=True, kw_only=True)
class Time(RecordFilter, Bounded):
    kind = "time"

    def records_passing(self, graph: Graph) -> Array:
        return _flagged(graph, graph.timeline.alive(self.low, self.high, includes_end=True))

    @property
    def keeps_only_ends(self) -> bool:
        return self.low is not None or self.high is not None


@dataclass(frozen=True, kw_only=True)
class Window(RecordFilter):
    """The timeline's window, which leaves its end out."""

    kind = "window"
    start: Bound = None
    end: Bound = None

    def records_passing(self, graph: Graph) -> Array:
        return _flagged(graph, graph.timeline.alive(self.start, self.end))

    @property
    def keeps_only_ends(self) -> bool:
        return self.start is not None or self.end is not None


@dataclass(frozen=True, kw_only=True)
class Kinds(RecordFilter, Listed):
    kind = "kinds"

    def records_passing(self, graph: Graph) -> Array:
        return graph.of_kind(self.values or graph.kinds)

    @property
    def keeps_only_ends(self) -> bool:
        return bool(self.values)


@dataclass(frozen=True, kw_only=True)
class LargestComponent(NodeFilter):
    kind = "largest_component"

    def nodes_passing(self, graph: Graph, columns: Columns) -> Array:
        return components(graph).to_numpy() == 0


@dataclass(frozen=True, kw_only=True)
class Linked(NodeFilter):
    kind = "linked"

    def nodes_passing(self, graph: Graph, columns: Columns) -> Array:
        return graph.adjacency().degrees() > 0


@dataclass(frozen=True, kw_only=True)
class KCore(NodeFilter):
    kind = "k_core"
    k: int = 2

    def nodes_passing(self, graph: Graph, columns: Columns) -> Array:
        return core_number(graph).to_numpy() >= self.k


@dataclass(frozen=True, kw_only=True)
class Ego(NodeFilter):
    kind = "ego"
    node: str = ""
    hops: int = 1

    def nodes_passing(self, graph: Graph, columns: Columns) -> Array:
        if self.node not in graph.ids:
            raise InputError(f"The node {quote(self.node)} isn't there at this step.")
        return within_hops(graph, graph.positions([self.node]), self.hops)


@dataclass(frozen=True, kw_only=True)
class Selection(NodeFilter):
    kind = "selection"
    nodes: Texts = ()
    invert: bool = False

    def nodes_passing(self, graph: Graph, columns: Columns) -> Array:
        return graph.ids.isin(self.nodes) != self.invert

    def among(self, ids: Container[str]) -> Self:
        """Return the filter without any mention of a node that isn't among these."""
        return replace(self, nodes=tuple(node for node in self.nodes if node in ids))


@dataclass(frozen=True, kw_only=True)
class Explored(Selection):
    """The nodes that the user has brought onto an empty canvas, and where they stand."""

    kind = "explored"
    places: Numbers = field(default=(), compare=False)  # x and y of each. A drag changes no graph
    pinned: Texts = ()
    node: str = ""  # the one that was last found or expanded
    connected: Texts = ()  # those between which the shortest paths are shown
    avoids_hubs: bool = False

    def places_by_id(self) -> dict[str, Array]:
        if len(self.places) != 2 * len(self.nodes):
            return {}
        return dict(zip(self.nodes, np.reshape(self.places, (-1, 2)), strict=True))

    def at(self, places: dict[str, Array]) -> Self:
        """Return the filter with these nodes in these places, and without any mention of others."""
        return replace(
            self,
            nodes=tuple(places),
            places=tuple(round(float(value), 3) for place in places.values() for value in place),
            pinned=tuple(node for node in self.pinned if node in places),
            node=self.node if self.node in places else "",
            connected=self.connected if all(node in places for node in self.connected) else (),
        )

    def among(self, ids: Container[str]) -> Self:
        return self.at({node: place for node, place in self.places_by_id().items() if node in ids})

    def for_a_script(self) -> dict[str, Any]:
        return Selection(nodes=self.nodes, off=self.off).as_dict()


KINDS: tuple[type[Filter], ...] = (
    Range, Categories, EdgeRange, EdgeCategories, RecordRange, Time, Window, Kinds, Dates,
    LargestComponent, Linked, KCore, Ego, Selection, Explored,
)  # fmt: skip


def checked_filter(given: object) -> Filter:
    """Return the filter that a dict describes. A filter is returned as it is."""
    return given if isinstance(given, Filter) else from_dict(given, KINDS, "filter")


def of_sorts_without(graph: Graph, values: pd.Series) -> Array:
    """Return a flag for each node: whether no node of its type, or of its side, has any of these values."""
    has_a_value = values.notna().to_numpy()
    if has_a_value.all():
        return ~has_a_value
    sorts = graph.node_types.codes if graph.node_types else link_sides(graph)
    if sorts is None:
        return np.zeros(graph.n, bool)
    return (sorts >= 0) & ~np.isin(sorts, np.unique(sorts[has_a_value]))


def _flagged(graph: Graph, records: Array | slice) -> Array:
    flags = np.zeros(len(graph.record_arrays.sources), bool)
    flags[records] = True
    return flags


def _within(values: pd.Series, low: Bound, high: Bound) -> Array:
    inside = np.ones(len(values), bool)
    for bound, is_end in ((low, False), (high, True)):
        if bound is None:
            continue
        if isinstance(bound, float) and values.dtype.kind == "M":  # a Unix time, as the file had it
            bound = as_date(bound).isoformat()
        comparable_kinds = "M" if isinstance(bound, str) else "iufb"
        if values.dtype.kind not in comparable_kinds:
            raise InputError(f"The column's values can't be compared with {quote(bound)}.")
        if isinstance(bound, str):
            values = in_utc(values)
            bound = close_of(bound) if is_end else as_date(bound)
        passing = values <= bound if is_end else values >= bound
        inside &= passing.to_numpy(bool, na_value=False)
    return inside


def within_hops(graph: Graph, nodes: Array, hops: int) -> Array:
    """Return a flag for each node: whether it is within ``hops`` edges of one of ``nodes``, either way."""
    reached = np.zeros(graph.n, bool)
    reached[nodes] = True
    for _ in range(hops):
        leaving = reached[graph.sources] != reached[graph.targets]
        if not leaving.any():
            break
        reached[graph.sources[leaving]] = reached[graph.targets[leaving]] = True
    return reached

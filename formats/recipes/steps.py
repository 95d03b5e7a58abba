"""The steps that change a graph after it is read. Each is a small value that names nodes by their ids.

A step is applied by evaluating the call that Copy as Python writes for it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from nodelens.algorithms.cleaning.collapsing import collapse
from nodelens.algorithms.cleaning.thesaurus import Entries, entries_of, merge_nodes
from nodelens.algorithms.core.plain_values import PlainValue, Texts
from nodelens.algorithms.declarations.columns import input_expression
from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.filters.applying import filtering
from nodelens.algorithms.filters.kinds import Filter, checked_filter
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.structure.two_mode import project
from nodelens.formats.recipes import column_editing, editing
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.joining import join_table
from nodelens.formats.values.meanings import treat_as

_MOST_NAMED = 3


def _column(name: str, of_edges: bool) -> str:
    owners = "edges" if of_edges else "nodes"
    return f"the {owners}' column {quote(name)}"


def _setting(column: str, owner: str, text: str) -> str:
    return f"Set {quote(column)} of {owner} to {quote(text)}" if text else f"Clear {quote(column)} of {owner}"


@dataclass(frozen=True)
class Step(PlainValue):
    function: ClassVar[Callable[..., Graph]]  # it takes the graph, and then the step's fields in their order
    node_fields: ClassVar[Texts] = ()  # those that hold a node's id
    off: bool = field(default=False, kw_only=True)

    def in_words(self) -> str:
        raise NotImplementedError

    def call(self, graph: Variable) -> Expression:
        given = {name: value for name, value in vars(self).items() if name != "off"}
        flags = {name: value for name, value in given.items() if isinstance(value, bool)}
        return call(
            type(self).function, graph, *(given[name] for name in given if name not in flags), **flags
        )

    def apply(self, graph: Graph) -> Graph:
        """Return the changed graph. Raises InputError if the step doesn't apply to this one."""
        return self.call(Variable("g", value=graph)).evaluate()

    def with_ids(self, change: Callable[[str], str]) -> Self:
        """Return the step with each id that it names changed."""
        changes: dict[str, Any] = {name: change(getattr(self, name)) for name in self.node_fields}
        return replace(self, **changes)

    def ids(self) -> list[str]:
        """Return the ids that the step names."""
        return [getattr(self, name) for name in self.node_fields]


@dataclass(frozen=True)
class AddNode(Step):
    kind = "add_node"
    function = editing.add_node
    node_fields = ("node",)
    node: str

    def in_words(self) -> str:
        return f"Add the node {quote(self.node)}"


@dataclass(frozen=True)
class RenameNode(Step):
    kind = "rename_node"
    function = editing.rename_node
    node_fields = ("node", "name")
    node: str
    name: str

    def in_words(self) -> str:
        return f"Rename {quote(self.node)} to {quote(self.name)}"


@dataclass(frozen=True)
class RemoveNodes(Step):
    kind = "remove_nodes"
    function = editing.remove_nodes
    nodes: Texts

    def in_words(self) -> str:
        names = list(self.nodes[:_MOST_NAMED])
        if len(names) == len(self.nodes):
            return f"Remove {column_names.listed(names)}"
        return f"Remove {counted(len(self.nodes), 'node')}, such as {column_names.listed(names)}"

    def with_ids(self, change: Callable[[str], str]) -> Self:
        return replace(self, nodes=tuple(map(change, self.nodes)))

    def ids(self) -> list[str]:
        return list(self.nodes)


@dataclass(frozen=True)
class MergeNames(Step):
    kind = "merge_names"
    function = merge_nodes
    names: Entries  # each with the name that replaces it, or with "" to drop it

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "names", entries_of(self.names))

    def in_words(self) -> str:
        said = [
            f"{quote(name)} into {quote(into)}" if into else f"{quote(name)} is dropped"
            for name, into in self.names[:_MOST_NAMED]
        ]
        if len(self.names) == 1 and self.names[0][1]:
            return f"Merge {said[0]}"
        more = ", and so on" if len(self.names) > _MOST_NAMED else ""
        return f"Merge {counted(len(self.names), 'name')}: {', '.join(said)}{more}"

    def call(self, graph: Variable) -> Expression:
        return call(merge_nodes, graph, dict(self.names))

    def apply(self, graph: Graph) -> Graph:
        merged = super().apply(graph)
        if merged.ids.equals(graph.ids):
            raise InputError("No node has a name that it replaces.")
        return merged

    def with_ids(self, change: Callable[[str], str]) -> Self:
        names = {change(name): into and change(into) for name, into in self.names}
        return replace(self, names=tuple(names.items()))

    def ids(self) -> list[str]:
        return [name for pair in self.names for name in pair if name]


@dataclass(frozen=True)
class OfAPair(Step):
    node_fields = ("source", "target")
    source: str
    target: str

    @property
    def ends(self) -> str:
        return f"from {quote(self.source)} to {quote(self.target)}"


@dataclass(frozen=True)
class AddEdge(OfAPair):
    kind = "add_edge"
    function = editing.add_edge

    def in_words(self) -> str:
        return f"Add an edge {self.ends}"


@dataclass(frozen=True)
class RemoveEdge(OfAPair):
    kind = "remove_edge"
    function = editing.remove_edge

    def in_words(self) -> str:
        return f"Remove the edge {self.ends}"


@dataclass(frozen=True)
class SetNodeCell(Step):
    kind = "set_node_cell"
    function = editing.set_node_cell
    node_fields = ("node",)
    node: str
    column: str
    text: str

    def in_words(self) -> str:
        return _setting(self.column, quote(self.node), self.text)


@dataclass(frozen=True)
class SetEdgeCell(OfAPair):
    kind = "set_edge_cell"
    function = editing.set_edge_cell
    column: str
    text: str

    def in_words(self) -> str:
        return _setting(self.column, f"the edge {self.ends}", self.text)


@dataclass(frozen=True)
class SetRecordCell(OfAPair):
    kind = "set_record_cell"
    function = editing.set_record_cell
    known_by: dict[str, str]
    nth: int
    column: str
    text: str

    def in_words(self) -> str:
        return _setting(self.column, f"a record {self.ends}", self.text)


@dataclass(frozen=True)
class AddColumn(Step):
    kind = "add_column"
    function = editing.add_column
    column: str
    of_edges: bool = False
    numeric: bool = False

    def in_words(self) -> str:
        return f"Add {_column(self.column, self.of_edges)}"


@dataclass(frozen=True)
class RenameColumn(Step):
    kind = "rename_column"
    function = column_editing.rename_column
    column: str
    name: str
    of_edges: bool = False

    def in_words(self) -> str:
        return f"Rename {_column(self.column, self.of_edges)} to {quote(self.name)}"


@dataclass(frozen=True)
class TreatColumn(Step):
    kind = "treat_as"
    function = treat_as
    column: str
    meaning: str
    of_edges: bool = False

    def in_words(self) -> str:
        return f"Treat {_column(self.column, self.of_edges)} as {self.meaning}"


@dataclass(frozen=True)
class DeleteColumn(Step):
    kind = "delete_column"
    function = column_editing.delete_column
    column: str
    of_edges: bool = False

    def in_words(self) -> str:
        return f"Delete {_column(self.column, self.of_edges)}"


@dataclass(frozen=True)
class WeighByCount(Step):
    kind = "weigh_by_count"
    function = editing.weigh_by_count

    def in_words(self) -> str:
        return "Use the counts as weights"


@dataclass(frozen=True)
class SetDirection(Step):
    kind = "set_direction"
    function = editing.with_direction
    directed: bool

    def in_words(self) -> str:
        return "Make the graph directed" if self.directed else "Make the graph undirected"


@dataclass(frozen=True)
class JoinTable(Step):
    kind = "join_table"
    file: SourceFile
    options: Mapping[str, Any] = field(default_factory=dict)

    def in_words(self) -> str:
        return f"Join {quote(self.file.name)} to the nodes"

    def call(self, graph: Variable) -> Expression:
        file = Variable("", self.file.name, self.file)  # a script names it
        return call(join_table, graph, file, **self.options)


@dataclass(frozen=True)
class ProjectOnto(Step):
    kind = "project"
    function = project
    side: str

    def in_words(self) -> str:
        return f"Project onto {quote(self.side)}"


@dataclass(frozen=True)
class Along(Step):
    kind = "along"
    types: Texts

    def in_words(self) -> str:
        return f"Link along {' – '.join(self.types)}"

    def call(self, graph: Variable) -> Expression:
        return graph.method("along", *self.types)


@dataclass(frozen=True)
class Collapse(Step):
    """It collapses what ``filters`` leave. ``by`` and ``inputs`` are columns as ``as_input`` gives them."""

    kind = "collapse"
    by: str | list[Any]
    title: str
    filters: tuple[Filter, ...] = ()
    inputs: Mapping[str, list[Any]] = field(default_factory=dict)  # the computed columns that filters name
    follows_filters: bool = False  # ``by`` is computed on what the filters leave

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "filters", tuple(map(checked_filter, self.filters)))

    def in_words(self) -> str:
        what = f"what {counted(len(self.filters), 'filter')} left" if self.filters else "the nodes"
        return f"Collapse {what} by {quote(self.title)}"

    def call(self, graph: Variable) -> Expression:
        inputs = {key: input_expression(given, graph) for key, given in self.inputs.items()}
        kept = Variable("", filtering(graph, self.filters, inputs))
        if isinstance(self.by, str):
            return call(collapse, kept, self.by)
        measured = kept if self.follows_filters else graph
        values = input_expression(self.by, measured)
        return call(collapse, kept, values.method("rename", self.title))


@dataclass(frozen=True)
class Withheld(Step):
    """It stands for a step that names something which was removed, in a copy for other people."""

    kind = "withheld"
    what: str  # such as "Remove nodes"

    def in_words(self) -> str:
        return f"{self.what} (left out of this copy)"

    def call(self, graph: Variable) -> Expression:
        raise InputError(
            "It names something that was removed or renamed, and the work was exported without its sources. "
            "Use “All the work, with its sources” or “The recipe alone”."
        )


KINDS: tuple[type[Step], ...] = (
    AddNode, RenameNode, RemoveNodes, MergeNames, AddEdge, RemoveEdge, SetNodeCell, SetEdgeCell,
    SetRecordCell, AddColumn, RenameColumn, TreatColumn, DeleteColumn, WeighByCount, SetDirection, JoinTable,
    ProjectOnto, Along, Collapse, Withheld,
)  # fmt: skip

"""A menu of generated points, which also offers the open graph's rows under each of their class columns."""

from collections.abc import Mapping

from nodelens.algorithms.measure import Parameter
from nodelens.workspace.classed_rows import class_choices
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.point_sets import is_from_a_table

_OWN = "column:"


def source_menu(opened: OpenGraph, label: str, shapes: Mapping[str, str]) -> Parameter:
    own = {_OWN + name: f"The open table, by {name}" for name in class_choices(opened)}
    first = own if own and is_from_a_table(opened.graph) else shapes
    return Parameter("source", label, next(iter(first)), choices={**shapes, **own})


def own_column(source: str) -> str | None:
    return source.removeprefix(_OWN) if source.startswith(_OWN) else None

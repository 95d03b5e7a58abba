"""A menu of generated points, which also offers the open graph's rows under each of their class columns."""

from collections.abc import Mapping

import pandas as pd

from nodelens.algorithms.attributes.features import encode_features
from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.labels.tidying import tidy_labels
from nodelens.algorithms.measure import Parameter
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning.classed_rows import class_choices
from nodelens.workspace.learning.labelling import classes_in
from nodelens.workspace.learning.point_sets import is_from_a_table, usual_columns, usual_scale

_OWN = "column:"


def source_menu(opened: OpenGraph, label: str, shapes: Mapping[str, str]) -> Parameter:
    own = {_OWN + name: f"The open table, by {name}" for name in class_choices(opened)}
    first = own if own and is_from_a_table(opened) else shapes
    return Parameter("source", label, next(iter(first)), choices={**shapes, **own})


def own_column(source: str) -> str | None:
    if source.startswith(_OWN):
        return source.removeprefix(_OWN)
    return None


def row_variables(opened: OpenGraph, source: str, drawn: Expression) -> tuple[Expression, Expression]:
    """Return the points and their classes, for a script.

    ``drawn`` generates both, unless they are the graph's.
    """
    if (column := own_column(source)) is None:
        both = Variable("drawn", drawn)
        return both.item(0), both.item(1)
    nodes = opened.graph.nodes
    features = [name for name in usual_columns(nodes) if name != column]
    points = call(
        encode_features, opened.variable.attribute("nodes"), features, usual_scale(nodes)
    ).attribute("values")
    labels = call(tidy_labels, opened.columns.variable(column)).item(0).method("astype", str)
    return points, call(pd.Index, classes_in(opened, column)[1].index).method("get_indexer", labels)

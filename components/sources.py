"""A menu of generated points, which also offers the open graph's rows under each of their class columns."""

from collections.abc import Mapping

from nodelens.algorithms.features import encode
from nodelens.algorithms.measure import Parameter
from nodelens.workspace.documents import scripts
from nodelens.workspace.learning.classed_rows import class_choices
from nodelens.workspace.learning.labelling import classes_in
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning.point_sets import is_from_a_table, usual_columns, usual_scale

_OWN = "column:"


def source_menu(opened: OpenGraph, label: str, shapes: Mapping[str, str]) -> Parameter:
    own = {_OWN + name: f"The open table, by {name}" for name in class_choices(opened)}
    first = own if own and is_from_a_table(opened.graph) else shapes
    return Parameter("source", label, next(iter(first)), choices={**shapes, **own})


def own_column(source: str) -> str | None:
    return source.removeprefix(_OWN) if source.startswith(_OWN) else None


def note_rows(opened: OpenGraph, source: str, drawn: str) -> None:
    """Puts ``points`` and ``classes`` in the recipe. ``drawn`` is the code that generates them."""
    if (column := own_column(source)) is None:
        return recipes.do(f"points, classes = {drawn}")
    nodes, table = opened.graph.nodes, recipes.Code(f"{recipes.literal(recipes.GRAPH)}.nodes")
    features = [name for name in usual_columns(nodes) if name != column]
    recipes.note("points", recipes.call(encode, table, features, usual_scale(nodes)) + ".values")
    names = recipes.call("pd.Index", classes_in(opened, column)[1].index)
    recipes.note("classes", f"{names}.get_indexer(alg.tidy_labels({recipes.column(column)})[0].astype(str))")
    return None

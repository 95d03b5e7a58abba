"""How long an edge is: one hop, or its weight or another of its columns, where more is farther or nearer."""

import numpy as np

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, counted, one_of, quote
from nodelens.algorithms.graph import Direction, Graph
from nodelens.algorithms.measure import Parameter

_INVERSE = "1/"
_MOST_COLUMNS = 30


def length_columns(graph: Graph) -> list[str]:
    """Return the edges' columns of numbers, other than the weight and the times."""
    taken = ("weight", graph.roles.time, graph.roles.end)
    kinds = graph.record_arrays.data.dtypes
    own = [name for name, kind in kinds.items() if kind.kind in "iuf" and name not in taken]
    return [*own[:_MOST_COLUMNS], *filter(None, [graph.merge_rule.count])]


def usual_length(graph: Graph) -> str:
    """Return the ``length`` that "auto" stands for.

    A column that means a length is taken as one. Any other column is a strength, and so is inverted.
    """
    meanings = graph.record_meanings
    if graph.weighted and meanings["weight"] == "length":
        return "weight"
    columns = length_columns(graph)
    if lengths := [name for name in columns if meanings.get(name) == "length"]:
        return lengths[0]
    if graph.weighted or not columns:
        return "inverse"
    column = columns[-1] if graph.merge_rule.count else columns[0]
    return _INVERSE + column


def _column_and_sense(graph: Graph, length: str) -> tuple[str, bool]:
    """Return the column that ``length`` names, and whether more of it is nearer."""
    length = usual_length(graph) if length == "auto" else length
    if length in ("weight", "inverse"):
        return "weight", length == "inverse"
    columns = {name: name for name in length_columns(graph)} | {graph.roles.weight or "weight": "weight"}
    if length not in columns and str(length).removeprefix(_INVERSE) in columns:
        return columns[length.removeprefix(_INVERSE)], True
    return columns[one_of("length", length, ["weight", "inverse", *columns])], False


def has_lengths(graph: Graph, weighted: bool, length: str) -> bool:
    """Return whether paths measure more than hops. Naming a column asks for that as ``weighted`` does."""
    if not weighted and length in ("auto", "weight", "inverse"):
        return False
    return graph.weighted or _column_and_sense(graph, length)[0] != "weight"


def _bad_lengths(graph: Graph, name: str, tails: Array, heads: Array, first: float) -> InputError:
    """Return the refusal for the edges with these ends. ``first`` is the value that the first has."""
    edge = f"the edge from {quote(graph.ids[tails[0]])} to {quote(graph.ids[heads[0]])}"
    value = "is empty" if np.isnan(first) else f"is {first:g}"
    others = f" It is not above 0 in {counted(len(tails) - 1, 'more edge')}." if len(tails) > 1 else ""
    return InputError(
        f"A length must be above 0, but {quote(name)} {value} in {edge}.{others} "
        "Give each a length, filter them out, or count hops."
    )


def _adjacency_of_column(graph: Graph, name: str, is_inverse: bool, direction: Direction) -> Adjacency:
    """Return the adjacency with the values of the column ``name`` as its weights.

    Of a pair's records, a path takes the shortest.
    """
    if name == graph.merge_rule.count:
        values = graph.edge_data[name].to_numpy(float)
    else:
        records = graph.record_arrays.data[name].astype(float).groupby(graph.edge_of_record)
        shortest = records.max() if is_inverse else records.min()
        values = shortest.to_numpy()
    links = graph.sources != graph.targets
    tails = graph.sources[links]
    heads = graph.targets[links]
    values = values[links]
    if len(bad := np.flatnonzero(~(np.isfinite(values) & (values > 0)))):
        raise _bad_lengths(graph, name, tails[bad], heads[bad], values[bad[0]])
    if not graph.directed:
        return Adjacency.from_arcs(graph.n, np.r_[tails, heads], np.r_[heads, tails], np.r_[values, values])
    if direction == "in":
        return Adjacency.from_arcs(graph.n, heads, tails, values)
    return Adjacency.from_arcs(graph.n, tails, heads, values)


def edge_lengths(graph: Graph, length: str, direction: Direction = "out") -> Adjacency:
    """Return the adjacency with lengths in the place of weights.

    Of two opposite arcs, "both" keeps the shorter. A signed graph's weights give paths along its positive
    edges alone.
    """
    if direction == "both" and graph.directed:
        arcs = edge_lengths(graph, length).matrix().power(-1)
        return Adjacency.from_matrix(arcs.maximum(arcs.T).tocsr().power(-1))
    name, is_inverse = _column_and_sense(graph, length)
    if name != "weight":
        adjacency = _adjacency_of_column(graph, name, is_inverse, direction)
    elif graph.signed:
        adjacency = graph.strength_adjacency(True, "", direction)
    elif ((adjacency := graph.adjacency(direction)).weights <= 0).any():
        bad = (graph.weights <= 0) & (graph.sources != graph.targets)
        raise _bad_lengths(graph, graph.roles.weight or "weight", graph.sources[bad], graph.targets[bad], 0)
    return adjacency._replace(weights=1 / adjacency.weights) if is_inverse else adjacency


def path_adjacency(graph: Graph, weighted: bool, length: str, direction: Direction = "out") -> Adjacency:
    """Return the ``edge_lengths``, or the length 1 for each edge where paths count hops."""
    if has_lengths(graph, weighted, length):
        return edge_lengths(graph, length, direction)
    return graph.strength_adjacency(False, "", direction)


def describe_lengths(graph: Graph, weighted: bool, length: str) -> str:
    """Return the sentence in which a result says how it measured paths."""
    if not has_lengths(graph, weighted, length):
        return "Paths count hops along the arrows." if graph.directed else "Paths count hops."
    name, is_inverse = _column_and_sense(graph, length)
    said = "its weight" if name == "weight" else f"its {quote(name)}"
    return f"An edge's length is 1 / {said}." if is_inverse else f"An edge's length is {said}."


def _length_choices(graph: Graph) -> dict[str, str]:
    """Return the choices for ``length``: each column as farther and as closer.

    The usual choice comes first, as "auto".
    """
    choices = {}
    if graph.weighted:
        name = graph.roles.weight or "weight"
        choices = {"inverse": f"A larger {name} means closer", "weight": f"A larger {name} means farther"}
    for name in length_columns(graph):
        choices |= {name: f"A larger {name} means farther", _INVERSE + name: f"A larger {name} means closer"}
    return {"auto": choices.pop(usual_length(graph)), **choices} if choices else {}


PARAMETERS = (
    Parameter("weighted", "Use weights", False, "Otherwise paths count hops.", needs=_length_choices),
    Parameter(
        "length",
        "Length of an edge",
        "auto",
        "Which column gives an edge's length. Where larger means closer, the length is 1 over it.",
        choices={"auto": "as the columns' meanings say"},
        choices_in=_length_choices,
        needs=_length_choices,
        only_with="weighted",
    ),
)

"""Names for groups of nodes."""

import numpy as np
import pandas as pd

from nodelens.algorithms.cleaning.thesaurus import names_of
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.given_labels import Labels, labels_by_id
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.graph import Graph

_MOST_COLUMNS = 30
_MOST_VALUES = 300
LONGEST_NAME = 50  # a longer value, such as a paper's title, would fill the legend
_LEAST_HOLDERS = 4  # fewer agree by chance too often
_LEAST_SHARE_OF_GROUP = 0.7  # of a group's members, those that must have the value
_LEAST_SHARE_OF_HOLDERS = 0.5  # of a value's holders, those that must be in the group
_DRAWING_COLUMNS = ("color", "colour", "viz color", "shape", "x", "y")


def _leaders(graph: Graph, groups: Array) -> list[Array]:
    """Return each group's two members with the most weight on their edges inside it."""
    inside = (groups[graph.sources] == groups[graph.targets]) & (graph.sources != graph.targets)
    weights = abs(graph.weights[inside])
    strengths = sum(np.bincount(end[inside], weights, graph.n) for end in (graph.sources, graph.targets))
    members = np.flatnonzero(groups >= 0)
    order = members[np.lexsort((-np.asarray(strengths)[members], groups[members]))]
    sizes = np.bincount(groups[members])
    return [
        order[start : start + min(size, 2)]
        for start, size in zip(np.cumsum(sizes) - sizes, sizes, strict=True)
    ]


def _telling_values(graph: Graph, groups: Array) -> dict[int, tuple[str, bool]]:
    """Return, by group, any value that most of the group's members have, and that mostly they have.

    With the value comes whether it speaks for itself, as a word does and a code doesn't.
    """
    best: dict[int, tuple[float, str, bool]] = {}
    sizes = np.bincount(groups[groups >= 0])
    for name, column in graph.nodes.iloc[:, :_MOST_COLUMNS].items():
        if (
            graph.node_meanings[name] != "category"
            or name.lower() in _DRAWING_COLUMNS
            or column[: 3 * _MOST_VALUES].nunique() > _MOST_VALUES
        ):
            continue
        codes, values = pd.factorize(column)
        known = (codes >= 0) & (groups >= 0)
        pairs, counts = np.unique(
            groups[known].astype(np.int64) * len(values) + codes[known], return_counts=True
        )
        group, code = np.divmod(pairs, max(len(values), 1))
        holders = np.bincount(codes[known], minlength=1)[code]
        of_group = counts / sizes[group]
        of_value = counts / holders
        is_rare_elsewhere = (holders - counts) < 0.3 * (sizes.sum() - sizes[group])
        for at in np.flatnonzero(
            (counts >= _LEAST_HOLDERS)
            & (of_group >= _LEAST_SHARE_OF_GROUP)
            & (of_value > _LEAST_SHARE_OF_HOLDERS)
            & is_rare_elsewhere
        ):
            value = str(values[code[at]])
            if len(value) > LONGEST_NAME:
                continue
            speaks = column.dtype == "str" and (len(value) > 2 or len(name) < 2)
            if not speaks and name.startswith("column "):  # of a table without a header
                continue
            text = value if speaks else f"{name} {value}"
            best[group[at]] = max(
                best.get(group[at], (0.0, "", False)), (of_group[at] * of_value[at], text, speaks)
            )
    return {group: (text, speaks) for group, (_, text, speaks) in best.items()}


def name_groups(graph: Graph, labels: Labels, names: pd.Series | None = None) -> pd.DataFrame:
    """Return a row a group: its ``name``, the id of its ``leader``, and whether it is named ``by_value``.

    A group is named for a value in a node column if 70% of its members have it, and most who have it are
    members. Otherwise it is named for its two leading members, by their ``names``.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : str, Series, dict or list
        The groups: a column's name, values by id or in the nodes' order, or a list of sets.
    names : Series, optional
        The nodes' names by id. By default the column label or name, or else the ids.

    Returns
    -------
    DataFrame
        A row a group.

    Examples
    --------
    >>> name_groups(Graph(["Ada", "Ben", "Cy"], [0, 1], [1, 2]), [0, 0, 0])["name"].tolist()
    ['Ben, Ada']
    """
    column = by_id(labels_by_id(graph, labels), graph.ids)
    groups, titles = pd.factorize(column.astype(object), sort=True)
    if names is None:
        names = names_of(graph.nodes)
    elif not names.index.equals(graph.ids):
        names = by_id(names, graph.ids).astype(str).fillna(graph.ids.to_series())
    texts = names.array
    telling = _telling_values(graph, groups)
    rows = []
    for group, leaders in enumerate(_leaders(graph, groups)):
        first, *second = texts.take(leaders)
        between = "; " if "," in first + "".join(second) else ", "
        name = f"around {first}" if first.isdigit() else between.join([first, *second])
        by_value = False
        if group in telling:
            value, speaks = telling[group]
            by_value = speaks or first.isdigit()
            name = value if by_value else f"{first} ({value})"
        rows.append((name, graph.ids[leaders[0]], by_value))
    return pd.DataFrame(rows, titles, ["name", "leader", "by_value"])

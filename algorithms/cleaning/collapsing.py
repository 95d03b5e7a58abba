"""The graph of a graph's groups."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.records import Records
from nodelens.algorithms.core.tables import by_id, category_texts
from nodelens.algorithms.errors import MissingColumn, counted, quote
from nodelens.algorithms.graph import Graph


def _summed_up(nodes: pd.DataFrame, groups: pd.Series, count: int) -> pd.DataFrame:
    """Return a row a group: its size, the means of its members' numbers, and any text they all share."""
    members = nodes.set_axis(groups).groupby(level=0)
    table = pd.DataFrame({"nodes": np.bincount(groups, minlength=count)})
    for name, column in nodes.items():
        if column.dtype.kind in "iuf":
            is_a_place = name.lower() in ("x", "y", "latitude", "longitude", "lat", "lon")
            title = name if is_a_place else f"mean {name}"
            table[title] = members[name].mean().astype(float)
        elif name != "nodes" and (members[name].nunique() <= 1).all():
            table[name] = members[name].first()
    return table


def collapse(graph: Graph, by: str | pd.Series) -> Graph:
    """Return a graph with a node for each value of the column ``by``, or of a Series by id.

    Nodes without a value make one group. Records keep their times and kinds, and those inside a group are its
    self-loop. An edge's weight is the sum of its records' weights, or without weights their number.

    Parameters
    ----------
    graph : Graph
        The network.
    by : str or Series
        A column's name, or values by id.

    Returns
    -------
    Graph
        The graph of the groups.

    Examples
    --------
    >>> people = Graph(pd.DataFrame({"team": list("xxy")}, list("abc")), [0, 1, 0], [2, 2, 1])
    >>> collapse(people, "team").edges.to_numpy().tolist()
    [['x', 'y', 2.0], ['x', 'x', 1.0]]
    """
    nodes = graph.nodes
    if isinstance(by, str) and by not in nodes:
        raise MissingColumn(f"The nodes have no column {quote(by)}.")
    values = nodes.pop(by) if isinstance(by, str) else by_id(by, graph.ids)
    codes, texts = category_texts(values)
    merged, names = pd.factorize(pd.Index([text or "(none)" for text in texts], dtype=str))
    groups = merged[codes]
    title = str(values.name or "group")
    if graph.merge_rule.repeats == "sum":
        records = graph.unmirrored_records
    else:  # a sum of the records would not be that of the edges
        records = Records(graph.sources, graph.targets, graph.edge_data)
    tails = groups[records.sources]
    heads = groups[records.targets]
    if not graph.directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
    weight = "their summed weight" if "weight" in records.data else "their number"
    note = (
        f"Collapsed {counted(graph.n, 'node')} into {counted(len(names), 'group')} by "
        f"{quote(title)}. An edge "
        f"stands for the ties between two groups, and its weight is {weight}."
    )
    return Graph(
        _summed_up(nodes, pd.Series(groups, dtype=int), len(names)).set_axis(names),
        tails,
        heads,
        records.data.assign(weight=records.weights),
        directed=graph.directed,
        name=f"{graph.name} (by {title})".strip(),
        notes=[note],
        roles=graph.roles,
    )

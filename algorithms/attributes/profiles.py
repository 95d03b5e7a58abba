"""What the nodes' columns say about a grouping: as a whole, and group by group."""

import numpy as np
import pandas as pd
from scipy import special

from nodelens.algorithms.attributes.homophily import against_shuffles
from nodelens.algorithms.attributes.kinds import as_numbers, categories_of, is_categorical, telling_columns
from nodelens.algorithms.communities.quality import groups_of
from nodelens.algorithms.core.arrays import Array, ratio
from nodelens.algorithms.core.given_labels import Labels
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph

_LEAST_MEMBERS = 3
_SIGNIFICANCE_LEVEL = 0.01  # the chance of any false trait in a whole table
_COLUMNS = ["group", "column", "value", "inside", "outside", "p_value"]


def _entropy(codes: Array) -> float:
    return float(special.entr(np.unique(codes, return_counts=True)[1] / len(codes)).sum())


def explained(
    groups: Array, column: pd.Series, shuffles: int = 50, seed: int = 0, graph: Graph | None = None
) -> Comparison:
    """Return the share of the groups' entropy that the column removes, beside that for its shuffles.

    Numbers count by their tenth. A node without a group (−1) or a value is left out.
    """
    codes, names = categories_of(column, graph, 10)
    known = (groups >= 0) & (codes >= 0)
    groups, codes = groups[known].astype(np.int64), codes[known]
    if not (whole := _entropy(groups)):
        return Comparison(0, 0, 0, 1)
    own = _entropy(codes)
    return against_shuffles(
        lambda dealt: 1 - (_entropy(groups * len(names) + dealt) - own) / whole, codes, shuffles, seed
    )


def beyond_chance(share: Comparison) -> float:
    """Return the explained share on a scale where chance is 0 and everything is 1.

    A column of many values explains some of anything.
    """
    return float(ratio(share.difference, 1 - share.expected))


def _category_traits(group: Array, column: pd.Series) -> tuple[pd.DataFrame, int]:
    from scipy.stats import hypergeom  # slow to import

    codes, names = categories_of(column.astype("category"))
    group = group[codes >= 0]
    codes = codes[codes >= 0]
    cells, counts = np.unique(group.astype(np.int64) * len(names) + codes, return_counts=True)
    own, code = np.divmod(cells, max(len(names), 1))
    sizes = np.bincount(group)[own]
    holders = np.bincount(codes)[code]
    table = pd.DataFrame(
        {
            "group": own,
            "value": names.astype(str)[code],
            "inside": counts / sizes,
            "outside": ratio(holders - counts, len(group) - sizes),
        }
    )
    best = (
        (table["inside"] - table["outside"])[counts >= _LEAST_MEMBERS]
        .groupby(table["group"])
        .idxmax()
        .to_numpy(int)
    )
    return table.loc[best].assign(
        p_value=hypergeom.sf(counts[best] - 1, len(group), holders[best], sizes[best])
    ), len(names)


def _number_traits(group: Array, column: pd.Series) -> tuple[pd.DataFrame, int]:
    """Return a table of how each group's numbers differ from the rest, and 1 for the values tried.

    The test is Mann and Whitney's, by ranks, so that one outlier makes no trait.
    """
    values = pd.Series(as_numbers(column)).dropna()
    group = group[values.index]
    ranks = values.rank()
    n = len(values)
    sizes = values.groupby(group).size()
    sums = values.groupby(group).sum()
    z = (ranks.groupby(group).mean() - ranks.mean()) / (ranks.std() * np.sqrt(1 / sizes - 1 / max(n, 1)))
    columns = {
        "value": np.where(z > 0, "higher", "lower"),
        "inside": sums / sizes,
        "outside": (values.sum() - sums) / (n - sizes),
    }
    table = pd.DataFrame(columns).assign(p_value=2 * special.ndtr(-abs(z)))[sizes >= _LEAST_MEMBERS]
    return table.reset_index(names="group"), 1


def group_profiles(graph: Graph, labels: Labels) -> pd.DataFrame:
    """Return the traits that set each group apart, by the nodes' columns.

    There is a row for each trait, the clearest of a group first. For a category, ``inside`` and ``outside``
    are the shares that have the ``value``. For a number they are means, and the value is "higher" or "lower".
    ``p_value`` allows for all the groups and values that were tried, and a trait is listed if that is under
    0.01.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : str, Series, dict or list
        The groups: a column's name, values by id or in the nodes' order, or a list of sets.

    Returns
    -------
    DataFrame
        A row for each trait.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> g = alg.example("karate")
    >>> alg.group_profiles(g, alg.louvain(g).labels)["column"].unique().tolist()
    ['club']
    """
    group, names = groups_of(graph, labels, gaps=True)
    tables = []
    tried = 0
    grouping_name = labels if isinstance(labels, str) else getattr(labels, "name", None)
    for name in telling_columns(graph):
        if name != grouping_name and graph.nodes[name].dtype.kind != "M":
            column = graph.nodes[name]
            find_traits = _category_traits if is_categorical(column, graph) else _number_traits
            table, values = find_traits(group + 1, column)
            tables.append(table.assign(column=name)[_COLUMNS])
            tried += values * int((np.bincount(group + 1) >= _LEAST_MEMBERS).sum())
    if not tables:
        return pd.DataFrame(columns=_COLUMNS)
    found = pd.concat(tables)
    found = found[(found["p_value"] * tried < _SIGNIFICANCE_LEVEL) & (found["group"] > 0)].sort_values(
        ["group", "p_value"], ignore_index=True
    )
    return found.assign(group=names[found["group"].to_numpy(int) - 1], p_value=found["p_value"] * tried)


def association(first: pd.Series, second: pd.Series, seed: int = 0) -> Comparison:
    """Return the share of the second column's entropy that the first removes, beside that by chance.

    Parameters
    ----------
    first : Series
        The column that is known.
    second : Series
        The one to tell from it, in the same order.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Comparison
        The share, beside that by chance.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> g = alg.example("karate")
    >>> alg.association(g.nodes["club"], alg.louvain(g).labels.astype(str)).is_above
    True
    """
    return explained(
        categories_of(second, bins=10)[0], first, int(np.clip(2_000_000 // (len(first) + 1), 10, 100)), seed
    )

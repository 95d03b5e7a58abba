"""How far two partitions of the same nodes agree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.given_labels import Labels, groups_in_sets
from nodelens.algorithms.core.tables import by_id, with_text_ids
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.evidence import Comparison


@dataclass(frozen=True, repr=False)
class Agreement(Shown):
    nmi: float  # mutual information over the mean of the two entropies
    ari: float  # the Rand index, adjusted so that chance gives 0 (Hubert and Arabie 1985)
    nodes: int  # those with a label in both
    counts: pd.Series  # nodes by their pair of labels, for the pairs that occur

    def cross_table(self, most: int | None = None) -> pd.DataFrame:
        """Return the number of nodes by first and second label, for the ``most`` largest groups of each.

        Columns are ordered so that agreement runs down the diagonal.
        """
        rows, columns = (
            self.counts.groupby(level=side).sum().sort_values(ascending=False, kind="stable").index[:most]
            for side in (0, 1)
        )
        kept = self.counts.index.isin(rows, 0) & self.counts.index.isin(columns, 1)
        table = self.counts[kept].unstack(fill_value=0).reindex(index=rows, columns=columns, fill_value=0)
        cells = table.to_numpy()
        return table.iloc[
            :, np.argsort(np.where(cells.any(axis=0), cells.argmax(axis=0), len(rows)), kind="stable")
        ]

    def _headline(self) -> str:
        return f"NMI {self.nmi:.3f} and ARI {self.ari:.3f}, on {counted(self.nodes, 'node')}"

    def _table(self) -> pd.DataFrame:
        return self.cross_table(10)


def _entropy(counts: Array) -> float:
    return float(special.entr(counts / counts.sum()).sum())


def _count_pairs(counts: Array) -> int:
    return int(counts @ (counts - 1)) // 2


def compare_partitions(first: Labels, second: Labels) -> Agreement:
    """Return the NMI, the ARI and the cross-table of two partitions.

    Series and sets are matched by id. A node counts if it is in both partitions.

    Parameters
    ----------
    first : str, Series, dict or list
        Labels by id, in order, or as a list of sets.
    second : str, Series, dict or list
        Likewise.

    Returns
    -------
    Agreement
        Both scores, and the nodes in each pair of groups.

    References
    ----------
    Hubert and Arabie (1985). Comparing partitions.

    Examples
    --------
    >>> compare_partitions([0, 0, 1, 1], ["x", "x", "y", "y"]).ari
    1.0
    """
    if isinstance(first, str) or isinstance(second, str):
        raise InputError("A column's name says nothing without its graph. Give the column, as g.nodes[name].")
    first = groups_in_sets(first)
    second = groups_in_sets(second)
    sides = [pd.Series(labels) for labels in (first, second)]
    if all(isinstance(labels, pd.Series | dict) for labels in (first, second)):
        if not sides[0].index.equals(sides[1].index):
            sides[1] = by_id(sides[1], with_text_ids(sides[0]).index)
    elif len(sides[0]) != len(sides[1]):
        raise InputError(f"One partition has {len(sides[0]):,} labels, and the other {len(sides[1]):,}.")
    (rows, row_names), (columns, column_names) = (pd.factorize(side) for side in sides)
    known = (rows >= 0) & (columns >= 0)
    if not known.any():
        raise InputError("No node has a label in both partitions.")
    rows = rows[known]
    columns = columns[known]
    cells, joint = np.unique(rows * len(column_names) + columns, return_counts=True)
    margins = np.bincount(rows), np.bincount(columns)

    entropy = sum(map(_entropy, margins))
    one, other, total = *map(_count_pairs, margins), len(rows) * (len(rows) - 1) // 2
    room = (one + other) * total - 2 * one * other
    names = [pd.Index(list(side), dtype=object) for side in (row_names, column_names)]
    nmi = float(np.clip(2 - 2 * _entropy(joint) / entropy, 0, 1)) if entropy else 1.0
    ari = 2 * (_count_pairs(joint) * total - one * other) / room if room else 1.0
    return Agreement(
        nmi=nmi,
        ari=ari,
        nodes=len(rows),
        counts=pd.Series(joint, pd.MultiIndex(names, np.divmod(cells, len(column_names))), name="nodes"),
    )


def agreement_by_chance(first: pd.Series, second: pd.Series, draws: int) -> dict[str, Comparison]:
    """Return the "nmi" and "ari" of two partitions in one order, beside those with the second shuffled."""
    known = (first.notna() & second.notna()).to_numpy()
    rows, columns = (pd.factorize(side[known])[0] for side in (first, second))
    random = np.random.default_rng(0)
    own = compare_partitions(rows, columns)
    shuffled = [compare_partitions(rows, random.permutation(columns)) for _ in range(draws)]
    return {
        name: Comparison.with_draws(getattr(own, name), [getattr(one, name) for one in shuffled])
        for name in ("nmi", "ari")
    }

"""How far two per-node measures agree."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class RankAgreement(NamedTuple):
    spearman: float | None  # None if either column has a single value
    nodes: int  # those with a value in both
    shared_top: int  # how many of the first's top nodes are among the second's
    top: int


def rank_agreement(first: pd.Series, second: pd.Series, top: int = 10) -> RankAgreement:
    """Return Spearman's correlation, with ties given their mean rank, and the overlap of the top lists.

    Parameters
    ----------
    first : Series
        Scores by id.
    second : Series
        Other scores.
    top : int, default 10
        The length of the lists.

    Returns
    -------
    RankAgreement
        The correlation, and the nodes that both top lists hold.

    Examples
    --------
    >>> rank_agreement(pd.Series([1, 2, 3]), pd.Series([1, 10, 100])).spearman
    1.0
    """
    both = pd.concat([first, second], axis=1, keys=[0, 1]).astype(float).replace([np.inf, -np.inf], np.nan)
    # Symmetric nodes differ only by rounding, which must not count as an order.
    both = both.dropna()
    both = (both / both.abs().max().replace(0, 1)).round(13)
    ranks = both.rank()
    top = min(top, len(both))
    spearman = float(ranks[0].corr(ranks[1])) if (both.nunique() > 1).all() else None
    leaders = both[1].nlargest(top, keep="all").index
    shared = min(len(both[0].nlargest(top, keep="all").index.intersection(leaders)), top)
    return RankAgreement(spearman, len(both), shared, top)

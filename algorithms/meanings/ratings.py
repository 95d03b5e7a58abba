"""Which numbers are ratings, and which of those say that someone liked a thing."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.meanings import column_names

_NAMES = frozenset(("rating", "ratings", "star", "stars", "bewertung"))
_COUNTS = frozenset(("count", "number", "num", "n", "id", "time", "timestamp", "date", "year"))


def _names_ratings(name: object) -> bool:
    """Return True for "Book-Rating" or "stars", but not for "rating_count"."""
    words = column_names.words(str(name))
    return not _NAMES.isdisjoint(words) and _COUNTS.isdisjoint(words)


def _look_like_ratings(weights: Array) -> bool:
    """Return True for whole or half steps up to 5 or 10, of which clearly more are high than low.

    People mostly rate what they like, whereas most counts and quantities are small.
    """
    if weights.max() not in (5, 10) or weights.min() < 0 or (2 * weights % 1).any():
        return False
    middle = middle_of_scale(weights)
    return bool(len(np.unique(weights)) > 3 and (weights > middle).sum() > 1.5 * (weights < middle).sum())


def _are_ratings(weights: Array, name: str | None) -> bool:
    """Return True if the weights are ratings. ``name`` is their column's, unless that is "weight"."""
    if not len(weights):
        return False
    if name and _names_ratings(name):
        return True
    return (name is None or "score" in column_names.words(name)) and _look_like_ratings(weights)


def weight_for_a_gap(weights: pd.Series, name: str | None) -> float:
    """Return the weight of a record that has none: 1, but among ratings the middle of their scale.

    One star would say that the person disliked what they merely didn't rate.
    """
    given = weights.dropna().to_numpy(float)
    return middle_of_scale(given) if _are_ratings(given, name) else 1.0


def ratings_in(data: pd.DataFrame, weight_name: str | None, things: Array) -> Array | None:
    """Return each record's rating, or None if there are no ratings. ``things`` has each record's thing."""
    if weight_name and _names_ratings(weight_name):
        return data["weight"].to_numpy()
    for name, values in data.select_dtypes("number").items():
        # A number that is the same in all of a thing's records is its mean rating, and nobody's own.
        if _names_ratings(name) and (values.groupby(things).nunique() > 1).any():
            return values.to_numpy(float, na_value=np.nan)
    if "weight" in data and _are_ratings(data["weight"].to_numpy(), weight_name):
        return data["weight"].to_numpy()
    return None


def middle_of_scale(ratings: Array) -> float:
    """Return the lowest rating that counts as liking: 3 of five stars, and 5.5 of ten.

    Thumbs, as 0 and 1 or as signs, count if they are up.
    """
    highest = np.nanmax(ratings)
    if np.nanmin(ratings) < 0 or highest <= 1:
        return float(ratings[ratings > 0].min(initial=1))
    return float(1 + max(np.ceil(highest), 5)) / 2

"""Names that are probably the same."""

import re
import unicodedata
from functools import cache

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA

from nodelens.algorithms.cleaning.thesaurus import names_of
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress

_WINDOW = 12  # neighbours in alphabetical order with which a name is compared; all pairs would be n²
_ONE_SLIP_FROM = 5  # letters
_TWO_SLIPS_FROM = 14
_WITHOUT_DECOMPOSITION = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})

SAME = "the same name"
SPELLING = "case, spacing or accents"
ORDER = "order of words"
NEAR = "near spelling"


def _words(name: str) -> list[str]:
    """Return the words of a name, without case, accents and punctuation.

    Marks that tell names apart stay, as in C++, -1 and 1.5.
    """
    name = name.casefold()
    if not name.isascii():
        name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).translate(
            _WITHOUT_DECOMPOSITION
        )
    name = re.sub(r"(?<=\d)[\s.,:_/-]+(?=\d)|^-(?=\d)", "·", name)
    return re.sub(r"[\s.,;:_/'’\"“”()\[\]\u00ad\u200b-\u200f\u2010-\u2015-]+", " ", name).split() or [name]


def _telling_parts(words: list[str]) -> list[str]:
    """Return the parts of a name that must match exactly.

    One letter makes all the difference in a code, in initials, or at the start: Zeng is not Meng.
    """
    return [words[0][:1]] + [word for word in words if len(word) < 4 or re.search(r"\d", word)]


@cache
def _countries() -> frozenset[str]:
    """Return the English names of countries, spelled as the keys that are compared."""
    from babel import Locale  # slow to import, and seldom needed

    return frozenset("".join(_words(name)) for name in Locale("en").territories.values())


def _may_be_a_slip(first: list[str], second: list[str]) -> bool:
    """Return whether two names, a letter or two apart, could be one. Iceland is not Ireland."""
    if _telling_parts(first) != _telling_parts(second):
        return False
    return not {"".join(first), "".join(second)} <= _countries()


def are_spellings_of_one_name(first: str, second: str) -> bool:
    """Return True if two names differ only as those do that ``similar_names`` offers to merge."""
    one = _words(first)
    other = _words(second)
    keys = ["".join(one), "".join(other)]
    if keys[0] == keys[1] or sorted(one) == sorted(other):
        return True
    shorter = min(map(len, keys))
    slips = (shorter >= _ONE_SLIP_FROM) + (shorter >= _TWO_SLIPS_FROM)
    return OSA.distance(keys[0], keys[1]) <= slips and _may_be_a_slip(one, other)


def _near_pairs(keys: Array) -> set[tuple[int, int]]:
    """Return the pairs of positions whose keys are a slip or two apart.

    A slip spares a name's start or its end, so the two keys sort close, forwards or backwards.
    """
    lengths = np.array([len(key) for key in keys], int)
    pairs = set[tuple[int, int]]()
    long = np.flatnonzero(lengths >= _ONE_SLIP_FROM).tolist()
    for sort_key in (keys.__getitem__, lambda place: keys[place][::-1]):
        order = np.array(sorted(long, key=sort_key), int)
        for gap in range(1, min(_WINDOW + 1, len(order))):
            progress.report()
            first = order[:-gap]
            second = order[gap:]
            slips = process.cpdist(keys[first], keys[second], scorer=OSA.distance, score_cutoff=2)
            near = slips <= 1 + (np.minimum(lengths[first], lengths[second]) >= _TWO_SLIPS_FROM)
            pairs.update(
                zip(
                    np.minimum(first, second)[near].tolist(),
                    np.maximum(first, second)[near].tolist(),
                    strict=True,
                )
            )
    return pairs


def similar_names(graph: Graph, names: pd.Series | None = None) -> pd.DataFrame:
    """Return the nodes that are probably another under a second name: a row for each, the surest first.

    The columns are ``node`` and ``into``, both ids, and the ``reason``. ``into`` is the one with more
    records. ``names`` are by default the column label or name, or else the ids. ``merge_nodes`` takes the
    result.

    Parameters
    ----------
    graph : Graph
        The network.
    names : Series, optional
        The nodes' names by id. By default the column label or name, or else the ids.

    Returns
    -------
    DataFrame
        A row for each node that may be another.

    Examples
    --------
    >>> similar_names(Graph(["Zoë", "zoe", "Ben"], [0, 1, 0], [2, 2, 2])).to_numpy().tolist()
    [['zoe', 'Zoë', 'case, spacing or accents']]
    """
    sources, targets, _ = graph.record_arrays
    order = np.argsort(-np.bincount(np.r_[sources, targets], minlength=graph.n), kind="stable")
    names = names_of(graph.nodes) if names is None else names.reindex(graph.ids).astype(str)
    texts = names.iloc[order].tolist()
    words = [_words(text) for text in texts]
    found: dict[int, tuple[int, str]] = {}  # by place in that order
    spellings: dict[str, int] = {}
    wordings: dict[str, int] = {}
    for place, own in enumerate(words):
        if (other := spellings.setdefault("".join(own), place)) != place:
            reason = SAME if texts[place] == texts[other] else SPELLING
            found[place] = other, reason
        elif (other := wordings.setdefault(" ".join(sorted(own)), place)) != place:
            found[place] = other, ORDER
    left = {
        key: place
        for key, place in spellings.items()
        if place not in found and not re.search(r"\d{3}|^\d*$", key)
    }
    places = list(left.values())
    near = np.array(places, int)[np.array(sorted(_near_pairs(np.array(list(left), object))), int)]
    near = near.reshape(-1, 2)
    # Nobody writes to, or with, a misspelling of themselves.
    are_tied = graph.adjacency().are_linked(order[near[:, 0]], order[near[:, 1]])
    for other, place in near[~are_tied].tolist():
        if other not in found and _may_be_a_slip(words[place], words[other]):
            found.setdefault(place, (other, NEAR))
    surest = [SPELLING, ORDER, SAME, NEAR]
    rows = sorted(found.items(), key=lambda item: (surest.index(item[1][1]), item[1][0], item[0]))
    ids = graph.ids[order].tolist()
    return pd.DataFrame(
        [(ids[place], ids[other], reason) for place, (other, reason) in rows],
        None,
        ["node", "into", "reason"],
        "str",
    )

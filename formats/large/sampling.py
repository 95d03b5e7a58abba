"""The first pass: a sample of all rows, a sample of the labelled ones, and a count of each label.

A row's lot comes from its place alone, and samples keep the lowest lots, so they merge in any order.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.labels.tidying import GAP_MARKS, gap_marks, plain_label, usual_spellings
from nodelens.formats.large.chunks import Chunk

_SAMPLE_ROWS = 100_000
_LABELLED_ROWS = 50_000
_SAMPLE_CELLS = 10_000_000
_OF_EACH_CLASS = 30  # so that a rare class is never missed
_MINUS_ONE = ("-1", "-1.0")
_MAYBE_GAP = (*_MINUS_ONE, "NA")  # the other labels decide


@dataclass(frozen=True)
class Question:
    label: str
    features: list[str]
    missing: Sequence[str] | None
    rows: int
    seed: int

    def is_gap(self, spelling: str) -> bool:
        """Return True if a spelling stands for no label, as far as the spelling alone can tell."""
        if self.missing is not None:
            return spelling in ("", "nan", *self.missing)
        return not spelling or (spelling != "NA" and bool(re.fullmatch(GAP_MARKS, spelling, re.IGNORECASE)))

    def most(self, rows: int) -> int:
        return min(rows, _SAMPLE_CELLS // len(self.features))

    def lots(self, orders: Array) -> Array:
        return pd.util.hash_array(pd.util.hash_array(orders) + np.uint64(self.seed)) / 2.0**64


def _lowest(lots: Array, among: Array, count: int) -> Array:
    if among.sum() <= count:
        return among
    return among & (lots <= np.partition(lots[among], count - 1)[count - 1])


def _worth_keeping(lots: Array, codes: Array, pools: Array, most: int) -> Array:
    """Return a mask of the rows with the lowest lots in each sample, and of enough of each rare class.

    ``pools`` has an entry for each code: 0 for a gap, and otherwise the sample in which it competes.
    """
    pool = pools[codes]
    kept = _lowest(lots, pool == 1, most) | _lowest(lots, pool == 2, most)
    for code in np.flatnonzero(
        (np.bincount(codes[kept], minlength=len(pools)) < _OF_EACH_CLASS) & (pools > 0)
    ):
        kept |= _lowest(lots, codes == code, _OF_EACH_CLASS)
    return kept


@dataclass(frozen=True)
class Rows:
    orders: Array
    values: Array  # a row a feature
    spellings: Array

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            *(np.concatenate([getattr(part, name) for part in parts], axis=-1) for name in vars(parts[0]))
        )

    def take(self, kept: Array) -> Self:
        return type(self)(self.orders[kept], self.values[:, kept], self.spellings[kept])


def _pools(question: Question, spellings: Sequence[str]) -> Array:
    """Return for each spelling 0 if it is a gap, 2 if it may be one, and otherwise 1.

    Only the whole column tells whether −1 is a gap, so its rows must not crowd out the others.
    """
    return np.array([0 if question.is_gap(one) else 1 + (one in _MAYBE_GAP) for one in spellings], int)


def _check_classes(question: Question, spellings: int) -> None:
    if spellings > 4 * limits.CLASSES:
        raise InputError(
            f"The column {quote(question.label)} has over {4 * limits.CLASSES:,} different values, and the "
            f"limit is {limits.CLASSES} classes."
        )


def survey(question: Question, chunk: Chunk) -> tuple[Rows, Rows, Counter[str]]:
    encoded = chunk.texts(question.label).dictionary_encode()
    codes = encoded.indices.to_numpy()
    spellings = np.array(encoded.dictionary.to_pylist(), object)
    _check_classes(question, len(spellings))
    orders = chunk.order + np.arange(len(codes))
    lots = question.lots(orders)
    drawn = lots < question.most(_SAMPLE_ROWS) / question.rows
    labelled = _worth_keeping(
        lots, codes, _pools(question, spellings.tolist()), question.most(_LABELLED_ROWS)
    )
    read = np.flatnonzero(drawn | labelled)
    rows = Rows(orders[read], chunk.values(question.features, read), spellings[codes[read]])
    has_values = np.isfinite(rows.values).any(axis=0)
    counts = Counter(dict(zip(spellings, np.bincount(codes).tolist(), strict=True)))
    return rows.take(drawn[read] & has_values), rows.take(labelled[read] & has_values), counts


class Survey:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.counts = Counter[str]()
        self._drawn: list[Rows] = []
        self._labelled: list[Rows] = []

    def add(self, drawn: Rows, labelled: Rows, counts: Counter[str]) -> None:
        self.counts += counts
        _check_classes(self.question, len(self.counts))
        self._drawn.append(drawn)
        self._labelled.append(labelled)
        if sum(len(part.orders) for part in self._labelled) > 5 * self.question.most(_LABELLED_ROWS):
            rows = Rows.joined(self._labelled)
            codes, spellings = pd.factorize(rows.spellings)
            self._labelled = [rows.take(self._thinned(rows, codes, _pools(self.question, spellings)))]

    def _thinned(self, rows: Rows, codes: Array, pools: Array) -> Array:
        return _worth_keeping(
            self.question.lots(rows.orders), codes, pools, self.question.most(_LABELLED_ROWS)
        )

    def gaps(self) -> list[str]:
        """Return the spellings that stand for no label."""
        gaps = [spelling for spelling in self.counts if self.question.is_gap(spelling)]
        if self.question.missing is None and "NA" in gap_marks(
            pd.Series([*self.counts], name=self.question.label)
        ):
            gaps.append("NA")
        as_numbers = pd.to_numeric(
            pd.Series([*self.counts, *self.sample().spellings[:10_000]]), errors="coerce"
        )
        is_whole = self.question.missing is None and not gaps and not as_numbers.hasnans
        if is_whole and gap_marks(as_numbers):
            return [one for one in _MINUS_ONE if one in self.counts]
        return gaps

    def sample(self) -> Rows:
        self._drawn = [Rows.joined(self._drawn)]
        return self._drawn[0]

    def labelled(self) -> tuple[Rows, Array, list[str], list[str]]:
        """Return the sample of labelled rows, the code of each, the class of each code, and notes."""
        gaps = self.gaps()
        notes = []
        if marks := [gap for gap in gaps if gap not in ("", "nan")]:
            taken = counted(sum(self.counts[mark] for mark in marks), "row")
            notes.append(f"Took {', '.join(map(quote, marks))} for a gap, in {taken}.")
        counts = pd.Series(self.counts, dtype=int).drop(gaps).sort_index().rename(index=str)
        classes = {}
        if len(counts):
            classes = usual_spellings(counts.sort_values(ascending=False, kind="stable")).to_dict()
        usual = set(map(plain_label, classes.values()))
        notes += [f"Read {quote(odd)} as {quote(name)}." for odd, name in classes.items() if odd != name][:5]
        limits.check(f"classes in the column {quote(self.question.label)}", len(usual), limits.CLASSES)
        fractions = sum(bool(re.fullmatch(r"-?\d*[.,]\d+", name)) for name in usual)
        if fractions > max(sum(self.counts[one] for one in classes) / 2, 10):
            raise InputError(f"The column {quote(self.question.label)} holds amounts, and not classes.")
        rows = Rows.joined(self._labelled)
        rows = rows.take(~np.isin(rows.spellings, gaps))
        codes, names = pd.factorize(np.array([classes[one] for one in rows.spellings], object))
        if len(names) < 2:
            held = "one class" if len(names) else "no label"
            raise InputError(
                f"The column {quote(self.question.label)} holds {held}, and two classes are needed."
            )
        kept = self._thinned(rows, codes, np.ones(len(names), int))
        return rows.take(kept), codes[kept], list(names), notes

"""What the rules know of a table: its column names, and a sample of each column's values."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.errors import quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.times.dates import holds_dates, times_of_numbers
from nodelens.formats.options import Question
from nodelens.formats.tables.rows import Cells, Rows
from nodelens.formats.tables.values import is_missing, is_number, without_currency, without_decimals

_Value = TypeVar("_Value")
_Known = TypeVar("_Known")
_SAMPLED_ROWS = 20_000
_TYPED_ROWS = 1_000  # enough to tell what kind of values a column holds


@dataclass(frozen=True)
class Choice(Generic[_Value]):
    value: _Value
    reason: str  # a sentence
    is_noted: bool = False  # whether the graph's notes mention it, as they do all but the obvious
    question: Question | None = None  # where the rule is not sure
    is_sure: bool = False  # whether it stands however odd its values look


def first_choice(rules: Iterable[Callable[[_Known], Choice[_Value] | None]], known: _Known) -> Any:
    """Return the choice of the first rule that makes one, or None."""
    return next(filter(None, (rule(known) for rule in rules)), None)


@dataclass(eq=False)
class Sample:
    """Some of a column's cells, in their order, from all through the table."""

    place: int
    name: str
    read: Callable[[int], Cells]  # so many of them

    def __str__(self) -> str:
        return quote(self.name)

    @cached_property
    def cells(self) -> Cells:
        return self.read(_SAMPLED_ROWS)

    @cached_property
    def distinct(self) -> Cells:
        found = self.cells.unique()
        return without_decimals(found.filter(~is_missing(found))).unique()

    @cached_property
    def filled(self) -> Cells:
        cells = self.read(_TYPED_ROWS)
        return cells.filter(~is_missing(cells))

    @cached_property
    def plain_name(self) -> str:
        """Return the name without case, punctuation, or a unit such as that of "Weight (kg)"."""
        return column_names.plain(self.name.partition("(")[0].partition("[")[0])

    @cached_property
    def is_empty(self) -> bool:
        return len(self.cells) > 0 and pc.max(pc.binary_length(self.cells)).as_py() == 0

    @cached_property
    def is_mostly_empty(self) -> bool:
        return 2 * len(self.filled) < len(self.read(_TYPED_ROWS))

    @cached_property
    def share_of_numbers(self) -> float:
        return float(is_number(without_currency(self.filled)).sum() / max(len(self.filled), 1))

    @cached_property
    def numbers(self) -> pd.Series | None:
        """Return the cells that are filled in as numbers, or None unless all of them are."""
        if not len(self.filled) or not is_number(self.filled).all():
            return None
        texts = self.filled.to_pandas()
        found = pd.to_numeric(texts, errors="coerce")
        if found.hasnans:  # as marks that group digits, or else as decimal commas
            grouped = texts.str.fullmatch(r"\d{1,3}(\D\d{3})+").all()
            plain = texts.str.replace(r"\D", "", regex=True) if grouped else texts.str.replace(",", ".")
            found = pd.to_numeric(plain, errors="coerce")
        return found.dropna() if found.count() else None

    @cached_property
    def has_dates(self) -> bool:
        return self.numbers is None and holds_dates(self.filled.to_pandas(), self.name)

    @cached_property
    def has_numbered_dates(self) -> bool:
        """Return True if it holds numbers that could stand for dates, as Unix times do."""
        return self.numbers is not None and bool(times_of_numbers(self.numbers, self.name).how)

    @cached_property
    def has_fractions(self) -> bool:
        return self.numbers is not None and bool((self.numbers % 1).any())

    @cached_property
    def never_falls(self) -> bool:
        found = self.numbers
        return found is not None and found.is_monotonic_increasing and found.nunique() > 1

    def is_decided_by(self, other: "Sample") -> bool:
        """Return True if nearly each of the other's values goes with one of these, as ids do with names."""
        pairs = pc.binary_join_element_wise(self.cells, other.cells, pa.scalar("\0", self.cells.type))
        return len(pairs.unique()) <= 1.05 * len(other.cells.unique())

    def shared_with(self, other: "Sample") -> int:
        """Return how many distinct values both columns hold."""
        return int(pc.sum(pc.is_in(self.distinct, other.distinct), min_count=0).as_py())


def _spread(count: int, most: int) -> Any:
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


@dataclass
class Evidence:
    columns: list[Sample]
    has_header: bool
    rows: int
    taken: dict[str, Sample] = field(default_factory=dict)  # by role, as the rules choose them

    @classmethod
    def of_rows(cls, body: Rows, names: list[str], has_header: bool) -> "Evidence":
        def reader(place: int) -> Callable[[int], Cells]:
            return lambda most: body.take(_spread(len(body), most)).column(place)

        return cls(
            [Sample(place, name, reader(place)) for place, name in enumerate(names)], has_header, len(body)
        )

    @classmethod
    def of_table(cls, table: pd.DataFrame) -> "Evidence":
        def reader(column: pd.Series) -> Callable[[int], Cells]:
            given = column.dropna()
            return lambda most: pa.array(
                given.iloc[_spread(len(given), most)].astype(str).tolist(), pa.string()
            )

        samples = [Sample(place, name, reader(table[name])) for place, name in enumerate(table.columns)]
        return cls(samples, True, len(table))

    def on_rows(self, body: Rows) -> "Evidence":
        """Return the same roles on other rows, once some have turned out to be no records."""
        other = self.of_rows(body, self.names, self.has_header)
        other.taken = {role: other.columns[column.place] for role, column in self.taken.items()}
        return other

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def free(self) -> list[Sample]:
        """Return the columns that have no role yet."""
        return [column for column in self.columns if column not in self.taken.values()]

    def named(self, names: Iterable[str]) -> list[Sample]:
        """Return the free columns that the header calls so, in the order of ``names``."""
        free = self.free if self.has_header else []
        return [column for name in names for column in free if column.plain_name == name]

    def asked_for(self, name: str) -> Sample:
        return self.columns[column_names.choose(self.names, name, "column")]

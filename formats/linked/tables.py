"""One of several tables, with its name and its key."""

import calendar
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.meanings import column_names
from nodelens.formats.options import ReadReport
from nodelens.formats.registry import format_of
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table, find_table
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.tables.values import typed_column

KEY_WORDS = ("id", "key", "code", "no", "nr", "num", "number", "uuid", "pk", "ref")
_FIRST_ENDS = ("from", "source", "src", "sender", "payer", "origin")
_GAPS = ("", "NULL", "null", "\\N")
_SUFFIX = re.compile(
    r"\.(csv|tsv|txt|dat|parquet|json|jsonl|xlsx?|ods|tab|psv)( and [\d,]+ more)?$", re.IGNORECASE
)
_PREFIX = re.compile(r"^(nodes?|tbl|dim|fact)[-_. ]+(?=\w)", re.IGNORECASE)
_SINGULARS = {"people": "person", "children": "child"}


def singular(word: str) -> str:
    """Return a word without an English plural's ending. It is only for comparing two names."""
    word = _SINGULARS.get(word, word)
    return re.sub(
        r"(?<=ss)e$|(?<=[sx])e$|(?<=[cs]h)e$", "", re.sub(r"(?<!s)s$", "", re.sub("ies$|ie$", "y", word))
    )


def stem_of(name: str) -> str:
    """Return what a table's or a column's name is about, such as "mediatype" for MediaTypeId."""
    words = [word for word in column_names.words(name) if word not in KEY_WORDS]
    return "".join(map(singular, words))


@dataclass(eq=False)
class Listed:
    """A table, whose cells are compared as text."""

    name: str
    source: Source
    table: Table
    _texts: dict[str, pd.Series] = field(default_factory=dict)
    joined: list[str] = field(default_factory=list)  # the names that stand for several columns together

    @cached_property
    def columns(self) -> list[str]:
        return self.table.names()

    def __len__(self) -> int:
        return len(self.table.body)

    def texts(self, column: str) -> pd.Series:
        """Return a column's cells, with gaps. 7.0 becomes 7, as pandas writes keys so once one is missing."""
        if column not in self._texts:
            cells = self.table.body.column(self.columns.index(column))
            if pc.any(pc.ends_with(cells, ".0")).as_py():
                cells = pc.replace_substring_regex(cells, r"^(-?\d+)\.0$", r"\1")
            texts = pd.Series(pd.array(cells, dtype="str"))
            self._texts[column] = texts.mask(texts.isin(_GAPS))
        return self._texts[column]

    def join(self, columns: Sequence[str], name: str = "") -> str:
        """Return a name by which ``texts`` gives these columns together, as a key of several needs."""
        spelled = {column.lower(): column for column in self.columns}  # SQL's names have no letter case
        if unknown := [column for column in columns if column.lower() not in spelled]:
            raise InputError(f"The table {quote(self.name)} has no column {quote(unknown[0])} to be a key.")
        columns = [spelled[column.lower()] for column in columns]
        if len(columns) == 1:
            return columns[0]
        if not name or name in self.columns:
            name = " + ".join(columns)
        if name not in self.joined:
            first, *others = (self.texts(one).str.replace(r"([|\\])", r"\\\1", regex=True) for one in columns)
            self._texts[name] = first.str.cat(others, sep="|")
            self.joined.append(name)
        return name

    def values(self, column: str) -> pd.Series:
        """Return a column as numbers, dates or text."""
        values = typed_column(self.table.body, self.columns.index(column), column, self.source)
        return pd.Series(values).reset_index(drop=True)

    def is_unique(self, column: str) -> bool:
        texts = self.texts(column)
        return len(texts) > 0 and not texts.hasnans and texts.is_unique

    def is_named_for_it(self, column: str) -> bool:
        """Return True for a name such as id, or AlbumId in the table Album."""
        spelled = column_names.plain(column)
        own = stem_of(self.name)
        return spelled in (*KEY_WORDS, "nodeid", own + "id") or (bool(own) and stem_of(column) == own)

    @cached_property
    def key(self) -> str | None:
        """The column that tells its rows apart: the declared one, one named for it, or else the first."""
        if (declared := self.source.declared_keys) and len(declared.primary) == 1:
            return declared.primary[0]
        if declared and declared.primary:
            return None  # a part of the key may differ in every row by accident
        named = [column for column in self.columns if self.is_named_for_it(column)]
        named.sort(key=lambda column: not column_names.plain(column).endswith(KEY_WORDS))
        has_row_numbers = not (self.table.header or [""])[0]
        first = self.columns[has_row_numbers : has_row_numbers + 1]
        # The senders in a short list of ties may all differ, and are still no key.
        ends = [self.columns[place] for place in column_names.find_ends(self.columns) or ()]
        first = [
            name
            for name in first
            if name not in ends and set(_FIRST_ENDS).isdisjoint(column_names.words(name))
        ]
        return next((column for column in (*named[:2], *first) if self.is_unique(column)), None)

    @cached_property
    def other_keys(self) -> list[str]:
        """The further columns that could tell its rows apart, such as a customer's account number."""
        named_so = [column for column in self.columns if column_names.plain(column).endswith(KEY_WORDS)]
        return [column for column in named_so if column != self.key and self.is_unique(column)]

    @cached_property
    def repeated_key(self) -> str | None:
        """The column that would be its key, if a few of its rows weren't listed twice or without one."""
        for column in self.columns:
            if (
                self.key is None
                and self.is_named_for_it(column)
                and column_names.plain(column).endswith("id")
            ):
                return column if self.texts(column).nunique() >= 0.8 * len(self) else None
        return None

    @cached_property
    def keys(self) -> pd.Index:
        """Each row's key, or its number from 1 if the table has none."""
        if self.key is None:
            return pd.Index(np.arange(1, len(self) + 1)).astype("str")
        return pd.Index(self.texts(self.key))


def _titles(names: list[str]) -> list[str]:
    """Return the files' names without their endings, and without the words that all start or end with."""
    titles = [re.split("([-_. ]+)", _PREFIX.sub("", _SUFFIX.sub("", name))) for name in names]
    for place, kept in ((0, slice(2, None)), (-1, slice(-2))):
        while len(titles) > 1 and min(map(len, titles)) > 1 and len({one[place] for one in titles}) == 1:
            titles = [one[kept] for one in titles]
    return column_names.distinct(["".join(one).replace(":", " ") for one in titles], 0)


def apart_unless_pieces(part: Source) -> list[Source]:
    """Return the files of a stack if they hold different things, as allergies.csv and conditions.csv do."""
    if (
        not part.members
        or part.has_made_up_header
        or (part.rows and column_names.find_ends(part.rows.row(0)))
    ):
        return [part]
    months = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr)}
    names = [_PREFIX.sub("", _SUFFIX.sub("", one.name)) for one in part.members]
    words = [set(column_names.words(re.sub(r"\d+", " ", name))) - months for name in names]
    return part.members if all(words) and not set.intersection(*words) else [part]


def _headed(part: Source) -> Table:
    """Return a part's table. A first cell that is named for it shows a header, though all is text."""
    rows = rows_of(part)
    table = find_table(rows, part)
    if table.header or not len(rows) or not (own := stem_of(_SUFFIX.sub("", part.name))):
        return table
    return Table(rows.row(0), rows.take(slice(1, None)), 0) if stem_of(rows.row(0)[0]) == own else table


def tables_among(parts: list[Source]) -> list[Listed]:
    """Return the parts that are tables with a header."""
    found = []
    for part in parts:
        with suppress(InputError):  # it is reported if the part turns out to matter
            trial = replace(part, notes=[], report=ReadReport())
            if format_of(trial, as_a_table=True).is_table:
                if part.declared_keys is not None and part.rows is not None:
                    table = Table(part.rows.row(0), part.rows.take(slice(1, None)), 0)
                else:
                    table = _headed(trial)
                if table.header:
                    found.append((trial, table))
    titles = _titles([source.name for source, _ in found]) if found else []
    return [Listed(title, *one) for title, one in zip(titles, found, strict=True)]

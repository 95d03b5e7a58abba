"""Which columns refer to another table's key. Names propose, and values decide."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from nodelens.algorithms.core.tables import is_among
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.meanings import column_names
from nodelens.formats.linked.tables import KEY_WORDS, Listed, singular, stem_of

NEW = "new "  # starts the name of a type that is made of a column's values
ITS_NAME = "its name"  # in the place of a table, for the column that names the things
_FITS = 0.9  # the share of a column's values that must be keys, if its name doesn't say whose
_FITS_BY_NAME = 0.5
_FITS_IN_PART = 0.05  # fewer may match by accident
_COUNTING = ("num", "n", "number", "count", "total")
_FEWEST_SCATTERED = 20
_FEWEST_TELLING = 3  # distinct texts: fewer may match by accident
_STAFF = ("employee", "staff", "worker", "user", "person", "member")
_STAFF_ROLES = ("rep", "manager", "supervisor", "boss", "reports", "agent", "assignee", "assigned", "clerk")
_POINTING = (
    *KEY_WORDS, *_STAFF_ROLES, "from", "to", "by", "via", "source", "target", "src", "dst", "start", "end",
    "parent", "owner", "sender", "receiver", "recipient", "payer", "payee",
)  # fmt: skip


class Reference(NamedTuple):
    table: Listed
    column: str
    targets: tuple[Listed, ...] = ()  # several if they share one range of keys
    target_key: str | None = None  # if it is another column than their key
    new_type: str = ""
    is_by_values: bool = False  # its name says nothing of the target

    @property
    def name(self) -> str:
        return f"{self.table.name}.{self.column}"


class Doubt(NamedTuple):
    """A column that fits the keys of several tables."""

    name: str
    candidates: list[str]


def _share_in(values: pd.Index, *tables: Listed) -> float:
    if not len(values):
        return 0.0
    return sum(float(is_among(values, table.keys).mean()) for table in tables)


def _is_named_for(column: str, table: Listed) -> bool:
    """Return True for a name such as ArtistId, billing_address or the name of the table's own key."""
    if (
        table.key
        and stem_of(table.key) not in ("", "node", "name")
        and column_names.plain(column) == column_names.plain(table.key)
    ):
        return True
    own = stem_of(table.name)
    words = [
        singular(word) for word in column_names.words(column) if word not in KEY_WORDS and not word.isdigit()
    ]
    endings = ["".join(words[place:]) for place in range(len(words))]
    starts_so = len(words) > 1 and words[0] == own and words[1] in (*_POINTING, "a", "b")
    return bool(own) and (
        own in endings or starts_so or column_names.plain(column).rstrip("12") == own + "id"
    )


def _are_small_numbers(values: pd.Index) -> bool:
    return bool(values[:1000].str.fullmatch(r"-?\d{1,4}").mean() > 0.5) or bool(
        values.str.fullmatch(r"\d{1,2}").any()
    )


def _by_role(column: str, table: Listed, fitting: list[Listed]) -> list[Listed]:
    """Return the tables that a name such as ReportsTo, ShipVia or parent points to."""
    words = column_names.words(column)
    if "parent" in words and table in fitting:
        return [table]
    if set(words) & set(_STAFF_ROLES):
        for word in _STAFF:
            if staff := [one for one in fitting if stem_of(one.name) == word]:
                return staff
    long_words = tuple(word for word in words if len(word) >= 4 and word not in _POINTING)
    return [one for one in fitting if long_words and stem_of(one.name).startswith(long_words)]


def _share_one_range(tables: list[Listed]) -> bool:
    return pd.Index(pd.concat([one.keys.to_series() for one in tables])).is_unique


def _holding_the_rest(values: pd.Index, named: Listed, others: list[Listed]) -> list[Listed]:
    """Return the one table that has the codes which the ``named`` one lacks, if the two share no key."""
    rest = values[~is_among(values, named.keys)]
    if len(rest) < _FEWEST_TELLING or rest.str.fullmatch(r"-?\d+").any():
        return []
    holding = [one for one in others if _share_in(rest, one) >= _FITS and _share_one_range([named, one])]
    return holding if len(holding) == 1 else []


def _points(column: str) -> bool:
    """Return True for a name such as sender or userid, but not for grid, nor for a bare number or code."""
    words = column_names.words(column)
    spelled = column_names.plain(column)
    if spelled in ("code", "no", "nr", "num", "number"):
        return False
    return bool(set(words) & set(_POINTING)) or (spelled.endswith("id") and len(spelled) > len("valid"))


def _is_one_each(table: Listed, column: str) -> bool:
    """Return True for whole numbers that never repeat, such as the ids of capitals, and are no ranks."""
    cells = table.texts(column).dropna()
    cells = cells[cells != "0"]  # it often stands for none
    if len(cells) < _FEWEST_SCATTERED or not cells.is_unique or not cells.str.fullmatch(r"\d{1,9}").all():
        return False
    numbers = cells.astype(int)
    return bool(numbers.max() - numbers.min() > 2 * len(cells))


def _guessed(table: Listed, column: str, tables: list[Listed]) -> Reference | Doubt | None:
    words = column_names.words(column)
    if len(words) > 1 and words[0] in _COUNTING:  # num_parts counts parts, where part_num names one
        return None
    others = [one for one in tables if one.key and (one is not table or column != table.key)]
    named = [one for one in others if _is_named_for(column, one)]
    # film_id means the table film, though film_category may have it as its key too.
    named = [one for one in named if one.key and one.is_named_for_it(one.key)] or named
    if not named and any(one.key is None and stem_of(one.name) == stem_of(column) for one in tables):
        return None
    if column == table.key:  # it is a reference too only where it is another table's key
        named = [one for one in named if not table.is_named_for_it(column) and one.is_named_for_it(column)]
        others = []
    points = _points(column)
    first = pd.Index(table.texts(column)[:200].dropna().unique())
    if not named and len(first) and _share_in(first, *others) < _FITS_BY_NAME:
        return None  # spares most columns the full check
    values = pd.Index(table.texts(column).dropna().unique())
    if not len(values):
        return None
    is_an_id = column_names.plain(column).endswith(KEY_WORDS)  # ArtistId is believed while any key matches
    partly = [one.name for one in named if points and _share_in(values, one) > _FITS_IN_PART]
    matching = [one for one in named if _share_in(values, one) > (0 if is_an_id else _FITS_BY_NAME)]
    if named and not matching and points:
        return Doubt(f"{table.name}.{column}", partly) if partly else None
    named = matching
    if (
        named
        and column == table.key
        and stem_of(table.name).endswith(stem_of(column))
        and _are_small_numbers(values)
    ):
        return Doubt(f"{table.name}.{column}", [named[0].name])  # sprint_results may number its own results
    if named:
        best = max(named, key=lambda one: (_share_in(values, one), len(one.name)))
        return Reference(table, column, (best, *_holding_the_rest(values, best, others)))
    is_small = _are_small_numbers(values)
    if not points and ((is_small and not _is_one_each(table, column)) or len(values) < _FEWEST_TELLING):
        return None
    fitting = [one for one in others if _share_in(values, one) >= _FITS]
    if by_role := _by_role(column, table, fitting):
        if len(by_role) == 1:
            return Reference(table, column, tuple(by_role), is_by_values=True)
        fitting = by_role
    is_only_an_id = is_small and not set(words) & (set(_POINTING) - set(KEY_WORDS))
    if len(fitting) > 1 or (fitting and is_only_an_id):
        return Doubt(f"{table.name}.{column}", [one.name for one in fitting])
    if fitting:
        return Reference(table, column, tuple(fitting), is_by_values=True)
    some = [one for one in others if one is not table and _share_in(values, one) > 0]
    if points and len(some) > 1 and _share_in(values, *some) >= _FITS and _share_one_range(some):
        return Reference(table, column, tuple(some), is_by_values=True)
    return None


def _by_another_key(table: Listed, column: str, tables: list[Listed]) -> Reference | None:
    """Return a reference such as that of SenderAccountNumber to the customers' AccountNumber."""
    if not _points(column) or column == table.key:
        return None
    values = pd.Index(table.texts(column).dropna().unique())
    if len(values) < _FEWEST_TELLING or _are_small_numbers(values):
        return None
    found = [
        Reference(table, column, (other,), key)
        for other in tables
        if other is not table and other.key
        for key in other.other_keys
        # Where two tables have it as a key, the shorter refers to the longer.
        if not (column == key and column in table.other_keys and len(table) >= len(other))
        if stem_of(key) and column_names.plain(column).endswith(column_names.plain(key))
        if is_among(values, pd.Index(other.texts(key))).mean() >= _FITS
    ]
    return found[0] if len(found) == 1 else None


def _declared(table: Listed, tables: list[Listed]) -> list[Reference]:
    assert table.source.declared_keys
    by_name = {one.source.name.lower(): one for one in tables}  # SQL's names have no letter case
    foreign = table.source.declared_keys.foreign
    found = []
    for columns, name, keys in foreign:
        if (other := by_name.get(name.lower())) is None:
            continue
        if not keys and other.source.declared_keys:
            keys = other.source.declared_keys.primary
        is_only_one = sum(one.table == name for one in foreign) == 1
        column = table.join(columns, other.name if is_only_one else "")
        own = {one.lower() for one in other.columns}
        is_known = len(keys) == len(columns) and {key.lower() for key in keys} <= own
        found.append(Reference(table, column, (other,), other.join(keys) if is_known else None))
    return found


def _asked(table: Listed, column: str, answer: str, tables: list[Listed]) -> Reference | None:
    if answer.startswith(NEW):
        name = answer.removeprefix(NEW).strip().replace(":", " ")
        if not name or name in [one.name for one in tables]:
            raise InputError(f"A new type needs a name that no table has, and not {quote(name)}.")
        return Reference(table, column, new_type=name)
    if answer in ("", ITS_NAME):
        return None
    keyed = {one.name: one for one in tables if one.key}
    target = keyed[one_of(f"What {table.name}.{column} refers to", answer, keyed)]
    values = pd.Index(table.texts(column).dropna().unique())
    if _share_in(values, target) > _FITS_BY_NAME:
        return Reference(table, column, (target,))
    keys = [target.key, *(name for name in target.columns if target.is_unique(name))]
    best = max(filter(None, keys), key=lambda key: is_among(values, pd.Index(target.texts(key))).sum())
    return Reference(table, column, (target,), best)


def _unlisted_end(table: Listed, references: list[Reference], tables: list[Listed]) -> Reference | None:
    """Return a type for an id that has no table, such as userId in a table of ratings of movies."""
    referring = [one.column for one in references if one.table is table]
    if table.key or len(referring) != 1:
        return None
    listed = ("", *(stem_of(one.name) for one in tables))
    ids = [
        name for name in table.columns if column_names.words(name)[-1:] == ["id"] and name not in referring
    ]
    if len(ids) != 1 or stem_of(ids[0]) in listed:
        return None
    return Reference(table, ids[0], new_type=stem_of(ids[0]))


def references_among(tables: list[Listed], asked: Mapping[str, str]) -> tuple[list[Reference], list[Doubt]]:
    """Return the references, and the columns that can't be told. ``asked`` is the user's, by Table.column."""
    declares = any(table.source.declared_keys and table.source.declared_keys.foreign for table in tables)
    found: list[Reference | Doubt | None] = []
    for table in tables:
        is_declared = declares and table.source.declared_keys is not None
        declared = {one.column: one for one in _declared(table, tables)} if is_declared else {}
        for column in dict.fromkeys([*table.columns, *declared]):
            answer = asked.get(f"{table.name}.{column}")
            if column in declared and answer in (None, declared[column].targets[0].name):
                found.append(declared[column])
            elif answer is not None:
                found.append(_asked(table, column, answer, tables))
            elif not is_declared:
                found.append(_guessed(table, column, tables) or _by_another_key(table, column, tables))
    references = [one for one in found if isinstance(one, Reference)]
    doubts = [one for one in found if isinstance(one, Doubt)]
    unlisted = [one for table in tables if (one := _unlisted_end(table, references, tables))]
    unlisted = [one for one in unlisted if one.name not in asked]
    # The same id in two such tables is a type, and no question.
    names = [one.new_type for one in unlisted]
    unlisted = [one for one in unlisted if names.count(one.new_type) > 1]
    doubts = [doubt for doubt in doubts if doubt.name not in [one.name for one in unlisted]]
    references += unlisted

    def place(one: Reference) -> tuple[int, int]:
        return tables.index(one.table), [*one.table.columns, *one.table.joined].index(one.column)

    return sorted(references, key=place), doubts

"""What a database declares about one of its tables."""

from typing import NamedTuple


class ForeignKey(NamedTuple):
    columns: tuple[str, ...]
    table: str
    keys: tuple[str, ...]  # the columns of that table that they match; none for its primary key


class DeclaredKeys(NamedTuple):
    primary: tuple[str, ...]
    foreign: tuple[ForeignKey, ...]

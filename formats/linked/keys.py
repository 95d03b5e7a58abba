"""What a database declares about one of its tables."""

from typing import NamedTuple


class DeclaredKeys(NamedTuple):
    own: str | None  # the primary key, if that is one column
    foreign: dict[str, tuple[str, str | None]]  # by column, the table and the column that it refers to
    compound: tuple[str, ...] = ()  # the tables that it refers to by several columns together

"""SQLite: each table is a part, with the keys that the database declares."""

import sqlite3
from contextlib import closing
from itertools import groupby
from operator import itemgetter

import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.runtime import progress
from nodelens.formats.linked.keys import DeclaredKeys, ForeignKey
from nodelens.formats.source import Source
from nodelens.formats.storage.failures import unreadable
from nodelens.formats.tables.typed_rows import rows_from_frame

START = b"SQLite format 3\0"
# Views and virtual tables would run the file's own SQL, so only stored tables are read.
_TABLES = "select name from sqlite_master where type = 'table' and rootpage > 0 and name not glob 'sqlite_*'"
_FOREIGN_KEYS = 'select id, "table", "from", "to" from pragma_foreign_key_list(?) order by id, seq'


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _foreign_keys(database: sqlite3.Connection, name: str) -> tuple[ForeignKey, ...]:
    found = []
    for (_, table), rows in groupby(database.execute(_FOREIGN_KEYS, [name]), itemgetter(0, 1)):
        _, _, columns, keys = zip(*rows, strict=True)
        found.append(ForeignKey(columns, table, keys if all(keys) else ()))
    return tuple(found)


def _table(database: sqlite3.Connection, name: str, container: str) -> Source:
    columns = database.execute("select name, pk from pragma_table_info(?)", [name]).fetchall()
    (count,) = database.execute(f"select count(*) from {_quoted(name)}").fetchone()
    limits.check("cells (rows × columns)", count * len(columns), limits.TABLE_CELLS)
    # A picture or another blob is no value to show.
    cells = [
        f"case typeof({one}) when 'blob' then null else {one} end" for one in (_quoted(c[0]) for c in columns)
    ]
    rows = database.execute(f"select {', '.join(cells)} from {_quoted(name)}").fetchall()
    frame = pd.DataFrame(rows, columns=[column for column, _ in columns], dtype=object)
    primary = tuple(column for column, place in sorted(columns, key=itemgetter(1)) if place)
    keys = DeclaredKeys(primary, _foreign_keys(database, name))
    return Source(name, rows=rows_from_frame(frame), container=container, declared_keys=keys)


def tables(source: Source) -> list[Source]:
    data = bytearray(source.data)
    data[18:20] = b"\1\1"  # a database in memory can't have a write-ahead log
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(data)
            database.execute("pragma trusted_schema = off")
            database.text_factory = lambda text: text.decode(errors="replace")
            names = [name for (name,) in database.execute(_TABLES)]
            if not names:
                raise InputError("The database holds no table.")
            limits.check("tables in the database", len(names), limits.PARTS)
            found = []
            for name in names:
                progress.report()
                found.append(_table(database, name, source.container or source.name))
            return found
    except sqlite3.Error as error:
        raise unreadable("The SQLite database", error) from error

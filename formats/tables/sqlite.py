"""SQLite: each table is a part, with the keys that the database declares."""

import sqlite3
from contextlib import closing

import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.runtime import progress
from nodelens.formats.linked.keys import DeclaredKeys
from nodelens.formats.source import Source
from nodelens.formats.storage.failures import unreadable
from nodelens.formats.tables.typed_rows import rows_from_frame

START = b"SQLite format 3\0"
# Views and virtual tables would run the file's own SQL, so only stored tables are read.
_TABLES = "select name from sqlite_master where type = 'table' and rootpage > 0 and name not glob 'sqlite_*'"
_FOREIGN_KEYS = (
    """select "from", "table", "to" from pragma_foreign_key_list(?) group by id having count(*) = 1"""
)
_COMPOUND_KEYS = 'select "table" from pragma_foreign_key_list(?) group by id having count(*) > 1'


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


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
    primary = [column for column, place in columns if place]
    foreign = {column: (table, key) for column, table, key in database.execute(_FOREIGN_KEYS, [name])}
    compound = tuple(table for (table,) in database.execute(_COMPOUND_KEYS, [name]))
    keys = DeclaredKeys(primary[0] if len(primary) == 1 else None, foreign, compound)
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

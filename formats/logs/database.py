"""The result of a query, copied to temporary Parquet files. The connection can't write."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode
from urllib.parse import quote as escaped

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.runtime import progress
from nodelens.formats.logs.log import NamedPath, disk_errors

# The password runs to the last @, since people leave any in it unescaped.
_URL = re.compile(r"([A-Za-z][\w+]+)://(?:([^:@/?]*)(?::(.*))?@)?([^?]*)(?:\?(.*))?", re.DOTALL)
_PATIENCE = {"connect_timeout": 15, "keepalives_idle": 20, "keepalives_interval": 5, "keepalives_count": 4}
_ROWS_AT_ONCE = 500_000


class Query(NamedTuple):
    """Where rows came from, for a script. It has no password, and nothing runs it."""

    url: str
    sql: str


def names_a_database(given: str | os.PathLike[str]) -> bool:
    """Return True for a URL or a connection string, which no message may repeat."""
    return bool(
        re.search(r"(?i)://|^\w\w+:[/\\].*@|\b(password|pwd)\s*=", os.fspath(given))
    ) and not os.path.exists(given)


class Address:
    """A database's URL, or the path of an SQLite file."""

    def __init__(self, given: str) -> None:
        found = _URL.fullmatch(given.strip().removeprefix("jdbc:"))
        if not found and not os.path.isfile(given):
            raise InputError(
                "A query needs an SQLite file, or a URL such as postgresql://user@host/database."
            )
        scheme, user, password, place, settings = (
            found.groups("") if found else ("sqlite", "", "", f"/{given}", "")
        )
        self.kind = scheme.lower().partition("+")[0].replace("postgresql", "postgres")
        if self.kind not in ("postgres", "sqlite"):
            raise InputError(f"nodelens queries PostgreSQL and SQLite, and nothing at {scheme}://.")
        self._place = place
        self._user = user
        every = dict(parse_qsl(settings))
        self._settings = {name: one for name, one in every.items() if "password" not in name.lower()}
        self._secrets = {name: one for name, one in every.items() if name not in self._settings}
        if password:
            self._secrets["password"] = unquote(password)
        self.public = given if self.kind == "sqlite" else self._url(self._settings)
        self.name = Path(place.partition("/")[2] or "database").name

    def _url(self, settings: dict[str, Any]) -> str:
        user = f"{self._user}@" if self._user else ""
        return f"postgresql://{user}{self._place}?{urlencode(settings, quote_via=escaped)}".removesuffix("?")

    def batches(self, sql: str) -> Iterator[pa.Table]:
        # As a subquery it can be only one statement, and only one that selects.
        subquery = f"(\n{sql.strip().rstrip(';')}\n) AS query"
        if self.kind == "sqlite":
            return _from_sqlite(Path(self._place.removeprefix("/")), subquery)
        return _from_postgres(self._url(_PATIENCE | self._settings | self._secrets), subquery)

    def in_words(self, error: Exception) -> str:
        """Return what the database said, without the driver's wrapping and without any password."""
        said = re.sub(
            r"^[A-Z_]+: |\[libpq\] |Query was:.*|LINE \d+:.*|SQLSTATE.*", "", str(error), flags=re.DOTALL
        )
        for secret in filter(None, self._secrets.values()):
            said = said.replace(secret, "***").replace(escaped(secret, ""), "***")
        return " ".join(said.split())


class _Failure(Exception):
    """The database refused, or went away."""


def _typed(values: tuple[object, ...]) -> pa.Array:
    """Return a column of SQLite, in which each cell has a type of its own."""
    with suppress(pa.ArrowException):
        return pa.array(values)
    return pa.array([None if one is None else str(one) for one in values], pa.string())


def _from_sqlite(path: Path, subquery: str) -> Iterator[pa.Table]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            cursor = connection.execute(f"SELECT * FROM {subquery}")
            names = [column[0] for column in cursor.description]
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                yield pa.table([_typed(values) for values in zip(*rows, strict=True)], names)
    except sqlite3.Error as error:
        raise _Failure(error) from None


def _as_numbers(texts: pa.Array) -> pa.Array:
    """Return PostgreSQL's decimals as numbers. Long whole ones are ids, whose digits a float would lose."""
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.int64())
    return texts if pc.all(pc.utf8_is_digit(texts)).as_py() else texts.cast(pa.float64())


def _is_plain(kind: pa.DataType) -> bool:
    tests = (
        pa.types.is_integer,
        pa.types.is_floating,
        pa.types.is_timestamp,
        pa.types.is_date,
        pa.types.is_boolean,
    )
    return any(test(kind) for test in tests)


def _from_postgres(url: str, subquery: str) -> Iterator[pa.Table]:
    from adbc_driver_manager import Error
    from adbc_driver_postgresql import dbapi

    try:
        with dbapi.connect(url) as connection, connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION READ ONLY")
            schema = cursor.adbc_execute_schema(f"SELECT * FROM {subquery}")
            places = [f"c{place}" for place in range(len(schema))]
            # Such types as uuid and inet would come as bytes, so the server spells them out.
            columns = [
                at if _is_plain(one.type) else f"nullif(format('%s', {at}), '')"
                for at, one in zip(places, schema, strict=True)
            ]
            are_decimals = [
                (one.metadata or {}).get(b"ADBC:postgresql:typname") == b"numeric" for one in schema
            ]
            cursor.execute(f"SELECT {', '.join(columns)} FROM {subquery}({', '.join(places)})")
            for batch in cursor.fetch_record_batch():
                pairs = zip(batch.columns, are_decimals, strict=True)
                cells = [_as_numbers(column) if is_decimal else column for column, is_decimal in pairs]
                yield pa.table(cells, schema.names)
    except (Error, OSError, pa.ArrowException) as error:
        raise _Failure(error) from None


def copy_result(address: Address, sql: str, folder: Path) -> list[NamedPath]:
    """Write the query's rows to files in a folder, and return those. A part of the rows is never returned."""
    files: list[NamedPath] = []
    rows = 0
    try:
        for table in address.batches(sql):
            progress.report()
            limits.check("rows in the result", rows := rows + len(table), limits.LOG_ROWS)
            path = folder / f"{len(files) + 1}.parquet"
            with disk_errors():
                pq.write_table(table.rename_columns(column_names.distinct(table.column_names, 0)), path)
            files.append((path, f"part {len(files) + 1} of the result"))
    except _Failure as failure:
        when = f"broke off after {rows:,} rows" if rows else "failed"
        raise InputError(f"The query of {quote(address.name)} {when}. {address.in_words(failure)}") from None
    if not rows:
        raise InputError(f"The query of {quote(address.name)} gave no rows.")
    return files

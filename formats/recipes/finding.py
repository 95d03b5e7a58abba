"""The sources that a user names: files, folders, logs that are too long for memory, and queries."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.messages import Message, option
from nodelens.formats.large.dataset import SUFFIXES, tables_in
from nodelens.formats.logs.database import Address, Query, copy_result, names_a_database
from nodelens.formats.logs.log import Log, NamedPath, are_too_long, new_scratch
from nodelens.formats.recipes.files import LogFile, SourceFile
from nodelens.formats.recipes.log_parts import node_tables_among
from nodelens.formats.source import Source
from nodelens.formats.storage.unpacking import is_paperwork

FilePath = str | os.PathLike[str]
_OF_LOGS = SUFFIXES | {".log", ".dat", ".data", ".edges", ".edgelist", ".tab"}


def as_list(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def file_paths(given: Iterable[FilePath]) -> list[Path]:
    """Return the paths, with a folder's files in its place, in the order of their names."""
    paths = []
    for path in map(checked_path, given):
        try:
            inside = sorted(path.iterdir()) if path.is_dir() else None
        except OSError as error:
            raise InputError(f"Can't open {quote(path)}: {error.strerror}.") from error
        if inside is None:
            paths.append(path)
            continue
        files = [one for one in inside if one.is_file() and not is_paperwork(one.name)]
        if not files:
            raise InputError(f"The folder {quote(path)} holds no file of data.")
        limits.check("files in the folder", len(files), limits.PARTS)
        limits.check("bytes in the folder", sum(one.stat().st_size for one in files), limits.FILE_BYTES)
        paths += files
    if not paths:
        raise InputError("There is no file to read.")
    return paths


def checked_path(given: FilePath) -> Path:
    if names_a_database(given):  # a message about a missing file would show its password
        raise InputError(
            Message(
                "This names a database, where a file is needed. A database comes first, and needs ",
                option("query"),
                ".",
            )
        )
    return Path(given)


def files_at(paths: FilePath | Sequence[FilePath]) -> tuple[SourceFile, ...]:
    listed = as_list(paths)
    return tuple(map(SourceFile.at, file_paths(listed))) if listed else ()


def _tables_at(path: Path, whatever_its_name: bool) -> list[NamedPath]:
    """Return the files that could be parts of a log."""
    if not path.is_dir():
        suffixes = {suffix.lower() for suffix in path.suffixes}
        is_a_table = whatever_its_name or suffixes & _OF_LOGS or not suffixes
        return [(path, path.name)] if is_a_table and path.is_file() else []
    try:
        tables = [(one, str(one.relative_to(path))) for one in tables_in(path)[0]]
    except (InputError, OSError):  # reading it as a folder of other files says what is wrong
        return []
    # Beside tables of its own, a folder's other folders may hold anything, such as older copies.
    return [(one, name) for one, name in tables if one.parent == path or "=" in name] or tables


def _has_too_many_bytes(tables: list[NamedPath]) -> bool:
    return sum(path.stat().st_size for path, _ in tables) > limits.FILE_BYTES


def _is_only_a_log(path: Path, tables: list[NamedPath]) -> bool:
    """Return True for a folder whose tables are too many or too large for memory, or all in folders."""
    if not path.is_dir() or not tables:
        return False
    is_nested = all(table.parent != path for table, _ in tables)
    return is_nested or len(tables) > limits.PARTS or _has_too_many_bytes(tables)


def _are_too_long(tables: list[NamedPath]) -> bool:
    return are_too_long([path for path, _ in tables])


def _of_a_query(given: str, sql: str, scheduler: str | None, is_a_log: bool) -> SourceFile:
    address = Address(given)
    query = Query(address.public, sql)
    scratch = new_scratch()
    files = copy_result(address, sql, Path(scratch.name))
    name = f"{address.name} query"
    if is_a_log or _has_too_many_bytes(files) or _are_too_long(files):
        return LogFile(Log.of(name, files, scheduler=scheduler, scratch=scratch), query)
    with scratch:
        try:
            table = pa.concat_tables([pq.read_table(path) for path, _ in files], promote_options="permissive")
        except pa.ArrowException as error:
            raise InputError(
                f"A column of the result changes its type. Cast it in the query. ({error})"
            ) from error
    content = pa.BufferOutputStream()
    pq.write_table(table, content)
    source = Source(f"{name}.parquet", content.getvalue().to_pybytes())
    return SourceFile(source.name, lambda: source, query=query)


def sources_at(
    given: FilePath | Sequence[FilePath],
    query: str | None = None,
    scheduler: str | None = None,
    is_a_log: bool = False,
) -> tuple[SourceFile, ...]:
    """Return a network's sources. Only the one who runs nodelens may name them, and never a visitor.

    With ``is_a_log``, or on a cluster, tables are summed as a log however short they are.
    """
    listed = as_list(given)
    is_a_log = is_a_log or bool(scheduler)
    if query is not None and listed:
        return _of_a_query(os.fspath(listed[0]), query, scheduler, is_a_log), *files_at(listed[1:])
    found = {path: _tables_at(path, is_a_log) for path in map(checked_path, listed)}
    tables = [table for tables in found.values() for table in tables]
    is_a_log = is_a_log or any(_is_only_a_log(*pair) for pair in found.items())
    parts = tables if tables and (is_a_log or _are_too_long(tables)) else []
    if of_nodes := node_tables_among(parts):
        parts = [table for table in tables if table not in of_nodes]
    if not parts or (of_nodes and not is_a_log and not _are_too_long(parts)):
        return tuple(map(SourceFile.at, file_paths(listed)))
    named = [path for path, own in found.items() if set(own) - set(of_nodes)]
    names = [path.resolve().name for path in named]
    title = names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")
    log = Log.of(title, parts, names, scheduler)
    others = [path for path, _ in of_nodes] + [path for path, own in found.items() if not own]
    return LogFile(log), *files_at(others)

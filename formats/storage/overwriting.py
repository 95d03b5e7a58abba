"""Which files a write may replace: none that is read, and none that the user has not named."""

import re
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from nodelens.algorithms.errors import InputError, quote

_WRITTEN_TOGETHER = 60  # seconds between the last changes of an edge table and its node table


def _is_or_holds(read: Path, written: Path) -> bool:
    if read.is_dir():
        return written.resolve().is_relative_to(read.resolve())
    return read.exists() and written.exists() and written.samefile(read)


def check_apart(read: Iterable[Path], written: Iterable[Path]) -> None:
    """Refuse to write over a file that is read, under any of its names, or into a folder that is read."""
    inputs = list(read)
    for path in written:
        try:
            clashes = [one for one in inputs if _is_or_holds(one, path)]
        except OSError as error:
            raise InputError(f"Can't write {quote(path)}: {error.strerror}.") from error
        if clashes:
            raise InputError(
                f"Writing {quote(path)} would overwrite the input {quote(clashes[0])}, or lie in its folder. "
                "Give the output another name."
            )


def _starts_as_written(path: Path, first_column: str) -> bool:
    """Return True if the table begins as those that nodelens writes do."""
    if path.suffix.lower() == ".parquet":
        return pq.read_schema(path).names[:1] == [first_column]
    with path.open("rb") as file:
        start = file.read(20).decode(errors="replace")
    return bool(re.match(f'\ufeff"?{first_column}"?[,\t\r]', start))


def are_written_together(edge_file: Path, node_file: Path) -> bool:
    """Return True if both are an earlier output of nodelens, so that replacing one replaces the other."""
    try:
        seconds_apart = abs(edge_file.stat().st_mtime - node_file.stat().st_mtime)
        return (
            seconds_apart <= _WRITTEN_TOGETHER
            and _starts_as_written(edge_file, "source")
            and _starts_as_written(node_file, "id")
        )
    except (OSError, pa.ArrowException):
        return False

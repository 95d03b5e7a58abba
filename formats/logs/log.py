"""A log on disk, and how it is told from files that fit in memory."""

import hashlib
import io
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.large.dataset import is_parquet, values_in_folders
from nodelens.formats.large.text_pieces import head_of
from nodelens.formats.source import Source
from nodelens.formats.storage.failures import unreadable

NamedPath = tuple[Path, str]  # the name has the folders below the one that the user gave
_SAMPLED_ROWS = 50_000
_SAMPLED_CELLS = 1_000_000
_SHORTEST_ROW = 4  # bytes
_BEST_PACKING = 100  # how many times smaller a packed log may be
_PACKED = (".gz", ".bz2", ".zst", ".lz4")
_BLOCK = 1 << 24


def new_scratch() -> "tempfile.TemporaryDirectory[str]":
    """Return a private folder, which is deleted when nothing refers to it any more."""
    with disk_errors():
        return tempfile.TemporaryDirectory(prefix="nodelens-log-", ignore_cleanup_errors=True)


def full_disk(cause: object) -> InputError:
    return InputError(
        f"Can't write temporary files in {quote(tempfile.gettempdir())}: {cause}. "
        "Free some room there, or set TMPDIR to a folder on a larger disk."
    )


@contextmanager
def disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise full_disk(error.strerror or error) from error


def first_rows(path: Path, name: str) -> Source:
    """Return the start of a table as a file of its own, which the usual readers take."""
    try:
        if not is_parquet(path):
            head, is_whole, is_packed = head_of(path)
            return Source(name.removesuffix(path.suffix) if is_packed else name, head, is_whole=is_whole)
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file, io.BytesIO() as content:
            rows = min(_SAMPLED_ROWS, _SAMPLED_CELLS // max(file.metadata.num_columns, 1))
            first = next(file.iter_batches(rows), None)
            table = pa.Table.from_batches([first] if first else [], file.schema_arrow)
            for column, text in sorted(values_in_folders(name).items()):
                if column not in table.column_names:
                    table = table.append_column(
                        column, pa.repeat(int(text) if text.isdecimal() else text, len(table))
                    )
            pq.write_table(table.replace_schema_metadata(), content)
            return Source(name, content.getvalue())
    except (pa.ArrowException, OSError) as error:
        raise unreadable(f"{name}: The file", error) from error


def _rows_and_bytes(path: Path) -> tuple[int, int]:
    """Return a table's size. A text is counted only if it could be past a limit, and only until it is."""
    size = path.stat().st_size
    if is_parquet(path):
        about = pq.read_metadata(path)
        is_too_wide = about.num_rows * about.num_columns > limits.TABLE_CELLS
        return max(about.num_rows, is_too_wide * (limits.EDGES + 1)), size
    return _lines_and_bytes(path) if size <= limits.FILE_BYTES else (0, size)


def _lines_and_bytes(path: Path) -> tuple[int, int]:
    lines = 0
    size = 0
    with pa.input_stream(path) as stream:
        while lines <= limits.EDGES + 1 and size <= limits.FILE_BYTES and (block := stream.read(_BLOCK)):
            lines += block.count(b"\n")
            size += len(block)
    return lines - 1, size  # without the header


def are_too_long(paths: Sequence[Path]) -> bool:
    """Return True if these tables together have too many rows for memory, or one has too many bytes."""
    rows = 0
    with suppress(OSError, pa.ArrowException):  # the usual reader says what is wrong with such a file
        most_bytes = sum(
            one.stat().st_size * (_BEST_PACKING if one.suffix in _PACKED else 1) for one in paths
        )
        if most_bytes <= min(limits.EDGES * _SHORTEST_ROW, limits.FILE_BYTES) and not is_parquet(paths[0]):
            return False
        for path in paths:
            more_rows, size = _rows_and_bytes(path)
            rows += more_rows
            if rows > limits.EDGES or size > limits.FILE_BYTES:
                return True
    return False


def _stamp(files: Sequence[NamedPath]) -> str:
    found = [(name, path.stat().st_size, path.stat().st_mtime_ns) for path, name in files]
    return hashlib.sha256(repr(found).encode()).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Log:
    """Where a log lies. Only the one who runs nodelens gives its paths, and never a visitor or a file."""

    name: str
    files: tuple[NamedPath, ...]  # none where the work came from someone else
    stamp: str  # it changes when they do
    given: tuple[str, ...] = ()  # the names of the files or folders that the user gave, for a script
    scheduler: str | None = None
    scratch: object = field(default=None, repr=False)  # the folder of a temporary copy, which it keeps alive

    @classmethod
    def of(
        cls,
        name: str,
        files: Sequence[NamedPath],
        given: Sequence[str] = (),
        scheduler: str | None = None,
        scratch: object = None,
    ) -> Self:
        resolved = tuple((path.resolve(), called) for path, called in files)
        try:
            return cls(name, resolved, _stamp(resolved), tuple(given), scheduler, scratch)
        except OSError as error:
            raise InputError(f"Can't open {quote(error.filename)}: {error.strerror}.") from error

    @classmethod
    def copy_of(cls, sources: Sequence[Source]) -> Self:
        """Return the log in files that are only in memory, such as uploads."""
        scratch = new_scratch()
        files = []
        for number, source in enumerate(sources):
            suffix = source.suffix if source.suffix in _PACKED else ""
            path = Path(scratch.name, f"{number}{suffix}")
            with disk_errors():
                path.write_bytes(source.data)
            files.append((path, source.name))
        names = [source.name for source in sources]
        return cls.of(", ".join(names), files, names, scratch=scratch)

    def check_unchanged(self) -> None:
        """Raise InputError unless its rows are still those that were summed."""
        with suppress(OSError):
            if self.files and _stamp(self.files) == self.stamp:
                return
        raise InputError(
            f"The log {quote(self.name)} has changed since it was summed, or isn't here any more. "
            "The sums are as they were. For its rows, open the log again."
        )

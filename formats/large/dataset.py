"""A table in one file or in a folder of them, as pieces with the same columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.names import suggests_an_id
from nodelens.algorithms.meanings.rules import counts_the_rows
from nodelens.formats.large.chunks import Chunk, Piece
from nodelens.formats.large.parquet_pieces import parquet_pieces
from nodelens.formats.large.text_pieces import text_pieces
from nodelens.formats.options import ReadOptions

SUFFIXES = {".csv", ".tsv", ".txt", ".parquet", ".parq", ".pq"}
_ROOM = 2**36  # rows that a piece may have


@dataclass(frozen=True)
class Part:
    """A piece whose chunks come with the dataset's columns, in its order."""

    piece: Piece
    number: int
    schema: pa.Schema
    sources: list[int]  # where the file has each column
    constants: list[str | None]  # from folders named like year=2020
    lines_before: int  # in the earlier files

    def only(self, names: Sequence[str]) -> Self:
        """Return the part with these columns alone. The others are then not read."""
        kept = sorted(map(self.schema.get_field_index, set(names)))
        own = [self.sources[place] for place in kept if place < len(self.sources)]
        return replace(
            self,
            piece=self.piece.only(own),
            schema=pa.schema(map(self.schema.field, kept)),
            sources=list(range(len(own))),
            constants=[self.constants[place - len(self.sources)] for place in kept[len(own) :]],
        )

    def _conformed(self, chunk: Chunk) -> Chunk:
        constants = [pa.repeat(pa.scalar(value, pa.string()), len(chunk.table)) for value in self.constants]
        columns = [*(chunk.table.column(place) for place in self.sources), *constants]
        return replace(chunk, table=pa.table(columns, schema=self.schema))

    def loaders(self) -> Iterator[Callable[[], Chunk]]:
        for load in self.piece.loaders(self.number * _ROOM):
            yield lambda load=load: self._conformed(load())  # type: ignore[misc]


def tables_in(folder: Path) -> tuple[list[Path], list[str]]:
    """Return the tables in a folder, and a note on any other files.

    Spark and Dask leave files such as _SUCCESS beside the data.
    """
    found = sorted(
        (
            path
            for path in folder.rglob("*")
            if path.is_file() and not any(part[0] in "._" for part in path.relative_to(folder).parts)
        ),
        key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)),
    )
    tables = [
        path
        for path in found
        if SUFFIXES & {suffix.lower() for suffix in path.suffixes} and path.stem.lower() != "readme"
    ]
    if not tables:
        raise InputError(f"The folder {quote(folder)} holds no CSV or Parquet file.")
    if len(tables) == len(found):
        return tables, []
    kept = set(tables)
    others = [path.name for path in found if path not in kept]
    return tables, [f"Left out {counted(len(others), 'other file')}: {column_names.listed(others)}."]


def values_in_folders(name: str) -> dict[str, str]:
    """Return the columns that a file's folders give it, such as year=2020."""
    return dict(unquote(part).split("=", 1) for part in Path(name).parent.parts if "=" in part)


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _places(wanted: list[str], names: list[str], file: str) -> list[int]:
    """Return the place of each wanted column among a file's ``names``.

    Files may differ in the order and the letter case of their columns.
    """
    spell = str if set(wanted) == set(names) else column_names.plain
    places = {spell(name): place for place, name in enumerate(names)}
    if len(places) < len(names):
        raise InputError(f"{file}: Two columns have the same name.")
    if odd := sorted(set(places) ^ set(map(spell, wanted))):
        raise InputError(
            f"{file}: Its columns differ from those of the first file, in {column_names.listed(odd)}."
        )
    return [places[spell(name)] for name in wanted]


def _is_amount(kind: pa.DataType) -> bool:
    return any(
        test(kind)
        for test in (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    )


@dataclass(frozen=True)
class Dataset:
    parts: list[Part]
    schema: pa.Schema
    amounts: list[str]  # the columns of numbers
    separator: str  # "" for Parquet
    notes: list[str]

    @classmethod
    def open(cls, data: Path, options: ReadOptions, scratch: Path) -> Self:
        paths, notes = tables_in(data) if data.is_dir() else ([data], [])
        names = [path.name if path == data else str(path.relative_to(data)) for path in paths]
        found = cls.of_paths(list(zip(paths, names, strict=True)), options, scratch)
        return replace(found, notes=notes + found.notes)

    @classmethod
    def of_paths(cls, named: Sequence[tuple[Path, str]], options: ReadOptions, scratch: Path) -> Self:
        """Return the table in these files. Each comes with its name, which has any folders like year=2020."""
        notes: list[str] = []
        files: list[tuple[Sequence[Piece], list[int], dict[str, str]]] = []
        schemas = list[pa.Schema]()
        amounts = set[str]()
        separators = list[str]()
        for path, name in named:
            pieces: Sequence[Piece]
            try:
                if is_parquet(path):
                    pieces, schema = parquet_pieces(path, name)
                    numeric = [field.name for field in schema if _is_amount(field.type)]
                    separator = ""
                else:
                    pieces, said = texts = text_pieces(path, name, options, scratch)
                    dialect = texts[0][0].dialect
                    notes = notes + [one for one in said if one not in notes]
                    schema = pa.schema([(column, pa.string()) for column in dialect.names])
                    numeric = dialect.amounts
                    separator = dialect.separator
            except InputError as error:
                if str(error).startswith(name):
                    raise error from None
                raise error.detached(f"{name}: ") from None
            except (OSError, UnicodeError) as error:
                raise InputError(
                    f"Can't read {quote(name)}: {getattr(error, 'strerror', None) or error}."
                ) from error
            names = schemas[0].names if schemas else schema.names
            places = _places(names, schema.names, name)
            fields = [schema.field(place).with_name(new) for place, new in zip(places, names, strict=True)]
            schemas.append(pa.schema(fields, schema.metadata))
            amounts |= {
                new for place, new in zip(places, names, strict=True) if schema.names[place] in numeric
            }
            separators.append(separator)
            files.append((pieces, places, values_in_folders(name)))
        return cls._of_files(files, schemas, amounts, separators, notes)

    @classmethod
    def _of_files(
        cls,
        files: list[tuple[Sequence[Piece], list[int], dict[str, str]]],
        schemas: list[pa.Schema],
        amounts: set[str],
        separators: list[str],
        notes: list[str],
    ) -> Self:
        if any(separators) and not all(separators):
            raise InputError("The folder holds both text and Parquet files. Keep one kind in it.")
        try:
            schema = pa.unify_schemas(schemas, promote_options="permissive")
        except pa.ArrowException as error:
            raise InputError(f"The files give a column different types ({error}).") from error
        keys = sorted({key for *_, folders in files for key in folders} - set(schema.names))
        for key in keys:
            schema = schema.append(pa.field(key, pa.string()))
        parts: list[Part] = []
        lines = 0
        for pieces, places, folders in files:
            constants = [
                folders.get(key, "").replace("__HIVE_DEFAULT_PARTITION__", "") or None for key in keys
            ]
            parts += [
                Part(piece, len(parts) + at, schema, places, constants, lines)
                for at, piece in enumerate(pieces)
            ]
            lines += pieces[-1].last_line if pieces else 0
        if not parts:
            raise InputError("The table has no rows.")
        return cls(parts, schema, [name for name in schema.names if name in amounts], separators[0], notes)

    @property
    def rows(self) -> int:
        return sum(part.piece.rows for part in self.parts)

    def column(self, choice: str) -> str:
        return self.schema.names[column_names.choose(self.schema.names, choice, "column")]

    def usual_features(self, label: str) -> list[str]:
        """Return the names of the columns of numbers, without ids and without those that count the rows."""
        names = [name for name in self.amounts if name != label and not suggests_an_id(name)]
        first = next(self.parts[0].loaders())()
        starts = first.values(names, np.arange(min(len(first.table), 1000)))
        return [
            name
            for name, start in zip(names, starts, strict=True)
            if not counts_the_rows(pd.Series(start, name=name))
        ]

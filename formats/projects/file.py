"""The .nodelens file: a zip of Parquet tables, the sources, and a manifest. docs/saving.md describes it."""

import io
import json
import zipfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.runtime import progress
from nodelens.formats.projects.packing import Packer
from nodelens.formats.projects.project import Project
from nodelens.formats.projects.unpacking import Unpacker
from nodelens.formats.projects.version_1 import migrated, with_keys_for_headings
from nodelens.formats.source import Source
from nodelens.formats.storage.allowance import Allowance
from nodelens.formats.storage.failures import unreadable
from nodelens.formats.tables.arrow_tables import checked_parquet, read_parquet

SUFFIX = ".nodelens"
VERSION = 3
_MANIFEST = "nodelens.json"
_MOST_COLUMNS = limits.COLUMNS + 100  # with room for results


def write_project(project: Project, is_own: bool = False) -> bytes:
    """Return the file. Only with ``is_own``, for the data folder, does it hold the paths of a log."""
    packer = Packer(is_own)
    manifest = {"format": "nodelens", "version": VERSION, **packer.manifest(project)}
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            text = json.dumps(manifest, allow_nan=False)
            archive.writestr(zipfile.ZipInfo(_MANIFEST), text, zipfile.ZIP_DEFLATED)
            for name, content in packer.members.items():
                archive.writestr(zipfile.ZipInfo(name), content)
        return buffer.getvalue()


def write_for_others(project: Project) -> bytes:
    """Return the file, unless it would be refused as too large when it is opened."""
    content = write_project(project)
    try:
        limits.check("bytes in the file", len(content), limits.FILE_BYTES)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            Allowance().count_zip(archive)
            for name in archive.namelist():
                if name.startswith("graphs/"):
                    checked_parquet(archive.read(name), _MOST_COLUMNS, 2 * limits.TABLE_CELLS)
    except limits.OverLimit as error:
        raise error.detached("A file of this work could not be opened again. ") from error
    return content


def _limited_table(archive: zipfile.ZipFile, name: str) -> pd.DataFrame:
    data = archive.read(f"{name}.parquet")
    return read_parquet(data, _MOST_COLUMNS, 2 * limits.TABLE_CELLS).to_pandas()


def _own_table(archive: zipfile.ZipFile, name: str) -> pd.DataFrame:
    table = pq.ParquetFile(pa.BufferReader(archive.read(f"{name}.parquet"))).read()
    table.validate(full=True)
    return table.to_pandas()


def _checked(project: Project) -> Project:
    for state in (project, *project.past, *project.future):
        if state.positions is not None and not np.isfinite(state.positions).all():
            raise ValueError("a position is no number")
    if project.positions is not None and len(project.positions) != project.graph.n:
        raise ValueError("a position is missing")
    return project


def is_project(source: Source) -> bool:
    return source.suffix == SUFFIX or (source.data[:2], source.data[30:43]) == (b"PK", _MANIFEST.encode())


class Heading(NamedTuple):
    version: int
    name: str
    origin: str


def heading_of(path: Path) -> Heading | None:
    """Without reading the graph. None for a file that is absent or damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
        return Heading(int(manifest["version"]), str(manifest["name"]), str(manifest["origin"]))
    except Exception:  # as in _read
        return None


class NewerFile(InputError):
    """A later release wrote it."""


def _read(content: bytes, is_own: bool) -> Project:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if not is_own:
                Allowance().count_zip(archive)
            manifest = json.loads(archive.read(_MANIFEST))
            table = partial(_own_table if is_own else _limited_table, archive)
            if manifest["version"] > VERSION:
                raise NewerFile(
                    f"A newer nodelens saved this file, in format {quote(manifest['version'])}. This one "
                    f"reads up to format {VERSION}: upgrade it to open the file."
                )
            if manifest["version"] == 1:
                return _checked(with_keys_for_headings(migrated(manifest, table)))
            return _checked(with_keys_for_headings(Unpacker(manifest, table, archive.read, is_own).project()))
    except (NewerFile, limits.OverLimit, progress.Cancelled):
        raise
    except Exception as error:  # a zip, its JSON and pandas' metadata can each be damaged in any way
        raise unreadable("This nodelens file", error, KeyError, IndexError, ValueError) from error


def read_project(source: Source) -> Project:
    """Return the work in a file that may come from anyone."""
    return _read(source.data, is_own=False)


def read_own_project(path: Path) -> Project:
    """Return the work that a server saved itself. It held all that once, so no limit on files applies."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Can't open {quote(path)}: {error.strerror}.") from error
    return _read(content, is_own=True)

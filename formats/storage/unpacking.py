"""From the files that were given to the parts in them: archives are opened, and workbooks cut into sheets."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from types import ModuleType

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.formats.source import Source
from nodelens.formats.storage.allowance import Allowance
from nodelens.formats.storage.failures import unreadable
from nodelens.formats.storage.refusals import refuse_binary
from nodelens.formats.tables import parquet, sqlite, workbook

_STREAMS: dict[bytes, ModuleType] = {
    rb"\x1f\x8b": gzip,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2,
    rb"\xfd7zXZ\x00": lzma,
}
_FAILURES = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
PAPERWORK = re.compile(
    r"(^|/)(\.[^./]|__MACOSX/|~\$)|(^|/)(readme|licen[cs]e|meta\.)[^/]*$|\.(md|pdf|html?|docx?|png|jpe?g)$"
    r"|(^|/)(_SUCCESS|Thumbs\.db|desktop\.ini)$",
    re.IGNORECASE,
)


def is_paperwork(path: str) -> bool:
    """Return True for a file that lies beside data, and is none: a README, a picture, a hidden file."""
    return bool(PAPERWORK.search(path))


def is_a_description(part: Source) -> bool:
    """Return True for a file such as metadata.txt that says "nodes: 20,000". Others so named are tables."""
    is_named_so = re.fullmatch(r"(metadata|about|info|description)\.txt", part.name, re.IGNORECASE)
    return bool(is_named_so and re.match(rb"[A-Za-z ]+: ", part.data))


class _Unpacker:
    def __init__(self) -> None:
        self._allowance = Allowance()

    def _inflate(self, module: ModuleType, data: bytes) -> bytes:
        self._allowance.count(module.open(io.BytesIO(data)))
        return module.decompress(data)

    def _members(
        self, files: Sequence[tuple[str, Callable[[], bytes]]], archive: Source, depth: int
    ) -> Iterator[Source]:
        """Yield the parts in an archive's files of data.

        ``files`` has each member's path, and a function that reads it.
        """
        wanted = [(path, read) for path, read in files if not is_paperwork(path)]
        # Beside other data, a .bib file only says how to cite them.
        wanted = [(path, read) for path, read in wanted if not path.lower().endswith(".bib")] or wanted
        if not wanted:
            raise InputError("The archive holds no file of data.")
        limits.check("files in the archive", len(wanted), limits.PARTS)
        for path, read in wanted:
            name = PurePosixPath(path).name
            container = archive.container or archive.name
            yield from self.parts(Source(name, read(), container=container), depth + 1)

    def _unzip(self, source: Source, depth: int) -> Iterator[Source]:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if any(member.flag_bits & 1 for member in members):
            raise InputError("The archive needs a password. Unpack it first.")
        self._allowance.count_zip(archive)
        if workbook.is_in(archive):
            yield from workbook.sheets(source)
        elif members and all(member.filename.endswith(".npy") for member in members):
            yield source
        else:
            files = [(member.filename, lambda member=member: archive.read(member)) for member in members]
            yield from self._members(files, source, depth)

    def parts(self, source: Source, depth: int = 0) -> Iterator[Source]:
        limits.check("levels of nested archives", depth, limits.NESTED_ARCHIVES)
        refuse_binary(source)
        data = source.data
        if module := next((module for start, module in _STREAMS.items() if re.match(start, data)), None):
            name = re.sub(r"\.(gz|bz2|xz)$", "", source.name, flags=re.IGNORECASE)
            yield from self.parts(replace(source, name=name, data=self._inflate(module, data)), depth + 1)
        elif data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield from self._unzip(source, depth)
        elif data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:100]:
            with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
                plain = [member for member in tar if member.isfile() and not member.issparse()]
                files = [(member.name, file.read) for member in plain if (file := tar.extractfile(member))]
                yield from self._members(files, source, depth)
        elif data.startswith(workbook.OLD_EXCEL):
            yield from workbook.sheets(source)
        elif data.startswith(sqlite.START):
            yield from sqlite.tables(source)
        elif data.startswith(parquet.START):
            yield from parquet.tables(source)
        else:
            yield source


def unpack(source: Source) -> list[Source]:
    try:
        return list(_Unpacker().parts(source))
    except InputError:
        raise
    except (*_FAILURES, tarfile.TarError) as error:
        raise unreadable("The packed file", error) from error

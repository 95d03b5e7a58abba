"""Counts what packed data would unpack to, before any of it is kept."""

import bz2
import copy
import io
import zipfile
import zlib
from typing import IO, Any

from nodelens.algorithms import limits
from nodelens.algorithms.runtime import progress

_PIECE = 1 << 20
_LZMA_PIECE = 4096  # zipfile unpacks all of it at once, to at most 30 MB
_ZLIB_PIECE = 32_768  # likewise


class Allowance:
    def __init__(self) -> None:
        self._unpacked = 0

    def _check(self, more: int) -> None:
        if self._unpacked + more > limits.UNPACKED_BYTES:
            raise limits.OverLimit(
                f"Unpacked, this has too many bytes: {limits.in_words(limits.UNPACKED_BYTES)}."
            )

    def count(self, stream: IO[bytes] | Any, piece: int = _PIECE) -> None:
        with stream:
            while size := len(stream.read(piece)):
                progress.report()
                self._check(size)
                self._unpacked += size

    def count_zlib(self, data: memoryview) -> None:
        unpacker = zlib.decompressobj()
        for start in range(0, len(data), _ZLIB_PIECE):
            self.count(io.BytesIO(unpacker.decompress(data[start : start + _ZLIB_PIECE])))

    def count_zip(self, archive: zipfile.ZipFile) -> None:
        """Count the bytes that each member really unpacks to.

        A member may lie about its size, and not every reader stops at the size that it claims.
        """
        self._check(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            whole = copy.copy(member)
            del whole.CRC
            whole.file_size = 1 << 62
            if member.compress_type == zipfile.ZIP_BZIP2:  # zipfile would unpack gigabytes in one step
                whole.compress_type = zipfile.ZIP_STORED
                self.count(bz2.BZ2File(archive.open(whole)))
            else:
                piece = _LZMA_PIECE if member.compress_type == zipfile.ZIP_LZMA else _PIECE
                self.count(archive.open(whole), piece)

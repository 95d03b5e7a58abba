"""What to tell the user when a library fails to read a file."""

import gzip
import lzma
import tarfile
import zipfile
import zlib

import pyarrow as pa

from nodelens.algorithms.errors import InputError

# These errors say that the bytes break their format's rules. Others may have any cause.
_SIGNS_OF_DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    pa.ArrowInvalid,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
_LONGEST_CAUSE = 200  # characters, as a library may quote the whole file


def unreadable(what: str, error: BaseException, *signs_of_damage: type[BaseException]) -> InputError:
    """Return the refusal for a library's error. It calls the file damaged only if the error says so.

    ``what`` begins the sentence, as "The workbook". ``signs_of_damage`` adds the library's own such errors.
    """
    cause = str(error)[:_LONGEST_CAUSE] or type(error).__name__
    if isinstance(error, MemoryError):
        return InputError(f"{what} needs more memory than there is.")
    if isinstance(error, NotImplementedError):
        return InputError(f"{what} uses a feature that nodelens can't read ({cause}).")
    if isinstance(error, (*_SIGNS_OF_DAMAGE, *signs_of_damage)):
        return InputError(f"{what} is damaged or cut short ({cause}).")
    return InputError(f"{what} can't be read ({cause}).")

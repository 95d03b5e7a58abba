"""Files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from nodelens.algorithms.errors import InputError, quote

Content = bytes | Callable[[BinaryIO], object]  # or what writes it to a file


def discard(path: Path) -> None:
    """Delete a file if that can be done. It may have gone already, and its folder too."""
    with suppress(OSError):
        path.unlink()


def write_together(files: Mapping[Path, Content]) -> None:
    """Write a draft of each file, and then put them all in place.

    A kill, a full disk or a power cut at any moment leaves each file either old or new.
    """
    drafts = {path: path.with_name(f".{secrets.token_hex(6)}.part") for path in files}
    try:
        for path, draft in drafts.items():
            with draft.open("wb") as file:
                with suppress(OSError):  # a file that its owner made private stays so
                    shutil.copymode(path, draft)
                content = files[path]
                if callable(content):
                    content(file)
                else:
                    file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            discard(draft)


def save(files: Mapping[Path, Content]) -> None:
    """Write files that a user named as ``write_together`` does, and raise InputError if that fails."""
    try:
        write_together(files)
    except OSError as error:
        raise InputError(f"Can't write {quote(next(iter(files)))}: {error.strerror}.") from error

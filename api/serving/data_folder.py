"""The folder in which a server keeps its uploads and the saved work."""

import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from nodelens.algorithms.errors import InputError, quote

_UPLOADS = "nodelens-uploads-"
_ABANDONED_SECONDS = 24 * 3600  # a running server keeps touching its folder


def upload_folder(data_dir: Path | None) -> "tempfile.TemporaryDirectory[str]":
    """Return a new folder for uploads, and clear away those that killed servers left behind."""
    try:
        if data_dir:
            data_dir.mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(prefix=_UPLOADS, dir=data_dir, ignore_cleanup_errors=True)
    except OSError as error:
        raise InputError(f"Can't use the folder {quote(data_dir)}: {error.strerror}.") from error
    for other in Path(folder.name).parent.glob(f"{_UPLOADS}*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(other)
    return folder


def make_private(data_dir: Path) -> None:
    """Shut the machine's other accounts out of the saved work, which the token alone would not do."""
    for name in ("work", "links", "classes"):
        with suppress(OSError):
            (data_dir / name).chmod(0o700)

"""Whose work is in which folder of ``work/``.

The owner has one folder, and so has each visitor of a shared server. Formats 1 and 2 had a folder for each
browser, whoever sat at it. Those stay as they are, and the owner gets a copy of what they hold.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from nodelens.formats.projects.file import SUFFIX
from nodelens.workspace.visitors.store import oldest_first, write_whole

OWNER = "owner"
_GATHERED = "gathered"  # a file in the owner's folder, with a line for each browser's folder that was copied


def browser_folder(home: Path, secret: str) -> Path:
    """Return the folder that formats 1 and 2 gave a cookie. Its name doesn't give the secret away."""
    return home / hashlib.sha256(secret.encode()).hexdigest()[:24]


def browser_folders(home: Path) -> list[Path]:
    """Return all the folders of formats 1 and 2."""
    return [folder for folder in home.glob("*") if re.fullmatch("[0-9a-f]{24}", folder.name)]


def visitor_folder(home: Path, secret: str) -> Path:
    """Return a visitor's folder. A new one has a name that the owner never gathers."""
    older = browser_folder(home, secret)
    if older.exists():
        return older
    return older.with_name(f"visitor-{older.name}")


def _copy(folder: Path, own: Path) -> None:
    for path in filter(Path.is_file, [*folder.glob(f"*{SUFFIX}"), *folder.glob(f"closed/*{SUFFIX}")]):
        content = path.read_bytes()
        copy = own / path.relative_to(folder)
        if copy.exists() and copy.read_bytes() != content:
            copy = copy.with_stem(copy.stem + folder.name[:4])
        write_whole(copy, content)
        os.utime(copy, (path.stat().st_atime, path.stat().st_mtime))  # closed graphs are ordered by it
    if (folder / "current").is_file():
        write_whole(own / "current", (folder / "current").read_bytes())


def gather(folders: Iterable[Path], own: Path) -> list[str]:
    """Copy each folder's graphs to the owner's, once. Return a message for each folder where that fails."""
    gathered: list[str] = []
    with suppress(OSError):
        gathered = (own / _GATHERED).read_text("ascii", "replace").split()
    problems = []
    for folder in oldest_first(folders):
        if folder.name in gathered or not folder.is_dir():
            continue
        try:
            _copy(folder, own)
            gathered.append(folder.name)
            write_whole(own / _GATHERED, "\n".join(gathered).encode())
        except OSError as error:
            problems.append(
                f"The graphs in the data folder's work/{folder.name} can't be copied to your list: "
                f"{error.strerror}. They are untouched, and the next start tries again."
            )
    return problems

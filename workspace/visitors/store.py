"""A visitor's work on disk: a .nodelens file for each open graph."""

import logging
import os
import secrets
import threading
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nodelens.algorithms.errors import InputError
from nodelens.formats.drafts import write_together
from nodelens.formats.project_file import SUFFIX, VERSION, heading_of, read_project, write_project
from nodelens.formats.source import Source
from nodelens.workspace.documents.document import Document
from nodelens.workspace.visitors.unloaded import Unloaded, document_of

CLOSED_KEPT = 10
_LOADED_AT_ONCE = 200_000  # bytes: a larger file waits until it is wanted


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_together({path: content})


def load_document(path: Path, name: str | None = None) -> Document:
    return document_of(read_project(Source.load(path)), name)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        return (found := path.stat()).st_mtime_ns, found.st_size, found.st_ino
    return None


def oldest_first(paths: Iterable[Path]) -> list[Path]:
    """A link to nowhere, or a file that has just gone, comes first."""
    return sorted(paths, key=lambda path: _stamp(path) or ())


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem = ""  # why the last save failed
        self.refused: list[str] = []  # a message for each file that can't be opened
        self._saved: dict[str, Hashable] = {}
        self._stamps: dict[str, Hashable] = {}  # of each file as it was last read or written here
        self._forks: dict[str, str] = {}
        self._current = ""
        self._lock = threading.Lock()

    def path_of(self, name: str) -> Path:
        return self.folder / f"{self._forks.get(name, name)}{SUFFIX}"

    def load(self) -> Iterator[Document | Unloaded]:
        for draft in self.folder.glob(".*.part"):  # left by a kill
            with suppress(OSError):
                draft.unlink()
        for path in sorted(self.folder.glob(f"*{SUFFIX}")):
            if not path.is_file():
                self.refuse(path.stem, InputError("This is a broken link, or no file."))
                continue
            heading = heading_of(path)
            # The origin in a file of format 1 is known only once its graph has been read.
            if heading and heading.version > 1 and (_stamp(path) or (0, 0))[1] > _LOADED_AT_ONCE:
                self._saved[path.stem] = None
                yield Unloaded(path.stem, heading.name, heading.origin, path)
                continue
            try:
                document = load_document(path, path.stem)
            except InputError as error:
                self.refuse(path.stem, error)
                continue
            self.note_loaded(document)
            yield document

    def closed(self) -> Iterator[Unloaded]:
        """The longest closed first."""
        for path in oldest_first(self.folder.glob(f"closed/*{SUFFIX}")):
            if heading := heading_of(path):
                yield Unloaded(path.stem, heading.name, "", path)
            else:
                self.refuse(f"closed/{path.stem}", InputError("A graph that you closed can't be read."))

    def refuse(self, name: str, error: InputError) -> None:
        self._saved.pop(name, None)
        place = f"It is untouched, in the data folder as {self.folder.name}/{name}{SUFFIX}."
        self.refused.append(
            f"{error} {place}" if os.path.lexists(self.folder / f"{name}{SUFFIX}") else str(error)
        )

    def holds(self, document: Document) -> bool:
        """Whether its file is up to date, and nobody has deleted it."""
        return self._saved.get(document.id) == document.revision() and bool(_stamp(self.path_of(document.id)))

    def is_own(self, name: str) -> bool:
        """Whether no other server on this folder has changed the file since."""
        return _stamp(self.path_of(name)) in (None, self._stamps.get(name))

    def note_loaded(self, document: Document) -> None:
        self._saved[document.id], self._stamps[document.id] = (
            document.revision(),
            _stamp(self.path_of(document.id)),
        )

    def _keep_older_format(self, path: Path) -> None:
        """A migration never overwrites the only copy: the older release can still open this one."""
        if (heading := heading_of(path)) and heading.version < VERSION:
            write_whole(self.folder / f"version-{heading.version}" / path.name, path.read_bytes())

    def _write(self, document: Document) -> None:
        """What another server has saved stays, and this goes on in a file beside it."""
        revision, content = document.revision(), write_project(document.project(with_history=True))
        if not self.is_own(document.id):
            self._forks[document.id] = document.id + secrets.token_hex(2)
        self._keep_older_format(path := self.path_of(document.id))
        write_whole(path, content)
        self._saved[document.id], self._stamps[document.id] = revision, _stamp(path)
        self._keep_older_format(reopened := self.folder / "closed" / f"{document.id}{SUFFIX}")
        reopened.unlink(missing_ok=True)

    def current(self) -> str:
        with suppress(OSError):
            self._current = (self.folder / "current").read_text("ascii", "replace")
        return self._current

    def is_due(self, document: Document) -> bool:
        """The graph that the server starts with is saved once something has been done to it."""
        is_wanted = not document.is_lesson and (
            not document.origin or document.id in self._saved or document.is_touched()
        )
        return is_wanted and not self.holds(document)

    def save(self, documents: dict[str, Document], current: str, asleep: Collection[str] = ()) -> None:
        with self._lock:
            problem = ""
            for document in filter(self.is_due, documents.values()):
                try:
                    self._write(document)
                except OSError as error:
                    problem = error.strerror or str(error)
                except Exception as error:  # the other graphs must still be saved
                    problem = f"a fault in nodelens ({type(error).__name__})"
                    if problem != self.problem:
                        logging.getLogger("nodelens").exception("Saving failed")
            self.problem = problem
            with suppress(OSError):
                if self._saved and (current != self._current or not (self.folder / "current").exists()):
                    write_whole(self.folder / "current", current.encode())
                    self._current = current
                for closed in self._saved.keys() - documents.keys() - set(asleep):
                    self._put_away(closed)

    def _put_away(self, name: str) -> None:
        """Closing takes one click, so the last few closed graphs stay in a folder of their own."""
        del self._saved[name]
        self._stamps.pop(name, None)
        (closed := self.folder / "closed").mkdir(exist_ok=True)
        self._keep_older_format(self.path_of(name))
        self.path_of(name).replace(closed / f"{name}{SUFFIX}").touch()
        for old in oldest_first(closed.iterdir())[:-CLOSED_KEPT]:
            old.unlink()

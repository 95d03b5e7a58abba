"""A visitor's work on disk: a .nodelens file for each open graph.

Several servers may share a folder, so a file is only ever replaced by the server that last read or wrote it.
"""

import logging
import os
import secrets
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nodelens.algorithms.errors import InputError
from nodelens.formats.projects.file import SUFFIX, VERSION, heading_of, read_own_project, write_project
from nodelens.formats.storage.drafts import discard, write_together
from nodelens.workspace.documents.document import Document
from nodelens.workspace.visitors.unloaded import Unloaded, document_of, stamp_of

CLOSED_KEPT = 10
_LOADED_AT_ONCE = 200_000  # bytes: a larger file waits until it is wanted


def write_whole(path: Path, content: bytes) -> None:
    """Write a file in a folder that no other account on the machine can enter."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_together({path: content})


def load_document(path: Path, name: str | None = None) -> Document:
    return document_of(read_own_project(path), name)


def oldest_first(paths: Iterable[Path]) -> list[Path]:
    """Return the paths by age. A link to nowhere, or a file that has just gone, comes first."""
    return sorted(paths, key=lambda path: stamp_of(path) or ())


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem = ""  # why the last save failed
        self.refused: list[str] = []  # a message for each file that can't be opened
        self._saved: dict[str, Hashable] = {}
        self._stamps: dict[str, Hashable] = {}  # of each file as it was last read or written here
        self._forks: dict[str, str] = {}
        self._current = ""
        self._closed_folder = folder / "closed"

    def path_of(self, name: str) -> Path:
        return self.folder / f"{self._forks.get(name, name)}{SUFFIX}"

    def _closed_path_of(self, name: str) -> Path:
        return self._closed_folder / self.path_of(name).name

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
            if heading and heading.version > 1 and (stamp_of(path) or (0, 0))[1] > _LOADED_AT_ONCE:
                self._saved[path.stem] = None
                yield Unloaded(path.stem, heading.name, heading.origin, path)
                continue
            try:
                document = self.read(Unloaded(path.stem, "", "", path))
            except InputError as error:
                self.refuse(path.stem, error)
                continue
            yield document

    def closed(self) -> Iterator[Unloaded]:
        """Yield the closed graphs, the longest closed first."""
        for path in oldest_first(self._closed_folder.glob(f"*{SUFFIX}")):
            if heading := heading_of(path):
                # One server may have closed a graph that another went on with.
                is_also_open = self.path_of(path.stem).exists()
                yield Unloaded(path.stem + "c" * is_also_open, heading.name, "", path)
            else:
                self.refuse(f"closed/{path.stem}", InputError("A graph that you closed can't be read."))

    def refuse(self, name: str, error: InputError) -> None:
        self._saved.pop(name, None)
        place = f"It is untouched, in the data folder as {self.folder.name}/{name}{SUFFIX}."
        self.refused.append(
            f"{error} {place}" if os.path.lexists(self.folder / f"{name}{SUFFIX}") else str(error)
        )

    def _holds(self, document: Document) -> bool:
        """Return True if it has been saved as it is, and nobody has deleted its file."""
        exists = self.path_of(document.id).exists() or self._closed_path_of(document.id).exists()
        return exists and self._saved.get(document.id) == document.revision()

    def _is_own(self, name: str) -> bool:
        """Return True if the file is there as this server last read or wrote it."""
        stamp = stamp_of(self.path_of(name))
        return stamp is not None and stamp == self._stamps.get(name)

    def can_restore(self, document: Document) -> bool:
        """Return True if reading its file would give the document as it is now."""
        return self._holds(document) and self._is_own(document.id)

    def read(self, unloaded: Unloaded) -> Document:
        """Return the document in one of the store's files, which another server may have moved since."""
        places = (unloaded.path, self.path_of(unloaded.id), self._closed_path_of(unloaded.id))
        path = next(filter(Path.exists, places), unloaded.path)
        stamp = stamp_of(path)  # taken first, in case another server writes meanwhile
        document = replace(unloaded, path=path).load()
        self._saved[document.id] = document.revision()
        self._stamps[document.id] = stamp
        return document

    def _fork(self, name: str) -> None:
        """Go on in a new file, since the usual one holds another server's work."""
        self._forks[name] = name + secrets.token_hex(2)

    def _keep_older_format(self, path: Path) -> None:
        """Keep a copy of a file that has an older format.

        A migration never overwrites the only copy: the older release can still open this one.
        """
        if (heading := heading_of(path)) and heading.version < VERSION:
            write_whole(self.folder / f"version-{heading.version}" / path.name, path.read_bytes())

    def _write(self, document: Document) -> None:
        name = document.id
        revision = document.revision()
        draft = self.folder / f".{secrets.token_hex(6)}.part"
        try:
            write_whole(draft, write_project(document.project(with_history=True), is_own=True))
            # This is checked last, as another server may have saved during the slow write.
            is_taken = self.path_of(name).exists() or self._closed_path_of(name).exists()
            if is_taken and not self._is_own(name):
                self._fork(name)
            self._keep_older_format(self.path_of(name))
            stamp = stamp_of(draft)
            draft.replace(self.path_of(name))
        finally:
            discard(draft)
        self._saved[name] = revision
        self._stamps[name] = stamp

    def current(self) -> str:
        with suppress(OSError):
            self._current = (self.folder / "current").read_text("ascii", "replace")
        return self._current

    def is_due(self, document: Document) -> bool:
        """Return True if the document has changes to save.

        The graph that the server starts with is saved once something has been done to it.
        """
        is_wanted = not document.is_lesson and (
            not document.origin or document.id in self._saved or document.is_touched()
        )
        return is_wanted and not self._holds(document)

    def save(self, documents: dict[str, Document], current: str) -> None:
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
        current = self.path_of(current).stem
        with suppress(OSError):
            if self._saved and (current != self._current or not (self.folder / "current").exists()):
                write_whole(self.folder / "current", current.encode())
                self._current = current

    def put_away(self, document: Document) -> Unloaded | None:
        """Move its file among the closed ones, and return that. Return None if it has no file."""
        name = document.id
        if self.is_due(document):
            self._write(document)
        path = self.path_of(name)
        is_own = self._is_own(name)
        if path.exists():
            self._keep_older_format(path)
            self._closed_folder.mkdir(exist_ok=True)
            if self._closed_path_of(name).exists():
                self._fork(name)
            path.replace(self._closed_path_of(name)).touch()
            for old in oldest_first(self._closed_folder.iterdir())[:-CLOSED_KEPT]:
                discard(old)
        self._saved.pop(name, None)
        closed = self._closed_path_of(name)
        if not closed.exists():
            return None
        if is_own:
            return Unloaded.of(document, closed)
        return Unloaded(name, document.whole.graph.name, document.origin, closed)

    def bring_back(self, closed: Unloaded) -> Document:
        """Return a closed document, and move its file back among the open ones."""
        if not closed.path.is_relative_to(self._closed_folder):  # it has no file of the store's
            return closed.load()
        document = self.read(closed)
        if closed.path.exists():  # or else another server has reopened it
            if self.path_of(closed.id).exists():
                self._fork(closed.id)
            closed.path.replace(self.path_of(closed.id))
        return document

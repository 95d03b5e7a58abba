"""A visitor's work on disk: a .nodelens file for each open graph."""

import logging
import os
import secrets
import threading
from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import Path

from nodelens.algorithms.errors import InputError
from nodelens.formats.options import Account
from nodelens.formats.project import SUFFIX, read_project, write_project
from nodelens.formats.source import Source
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.reading import Reading
from nodelens.workspace.work import Work

_CLOSED_KEPT = 10


def write_whole(path: Path, content: bytes) -> None:
    """A kill or a power cut at any moment leaves either the old file or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load_work(path: Path, name: str | None = None) -> Work:
    project = read_project(Source.load(path))
    opened = OpenGraph(project.graph, Reading(project.graph), Account(y_up=project.y_up, project=project))
    return Work(opened, name, project.origin if name else "")


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem = ""  # why the last save failed
        self.refused: list[str] = []  # a message for each file that can't be opened
        self._saved: dict[str, Hashable] = {}
        self._current = ""
        self._lock = threading.Lock()

    def load(self) -> Iterator[Work]:
        for draft in self.folder.glob(".*.part"):  # left by a kill
            with suppress(OSError):
                draft.unlink()
        for path in sorted(self.folder.glob(f"*{SUFFIX}")):
            try:
                work = load_work(path, path.stem)
            except InputError as error:
                self.refused.append(
                    f"{error} It is untouched, in the data folder as {self.folder.name}/{path.name}."
                )
                continue
            self._saved[work.id] = work.revision()
            yield work

    def current(self) -> str:
        with suppress(OSError):
            self._current = (self.folder / "current").read_text("ascii", "replace")
        return self._current

    def is_due(self, work: Work) -> bool:
        """The graph that the server starts with is saved once something has been done to it."""
        is_wanted = not work.is_lesson and (not work.origin or work.id in self._saved or work.is_touched())
        return is_wanted and self._saved.get(work.id) != work.revision()

    def save(self, works: dict[str, Work], current: str) -> None:
        with self._lock:
            problem = ""
            for work in filter(self.is_due, works.values()):
                try:
                    revision = work.revision()
                    write_whole(self.folder / f"{work.id}{SUFFIX}", write_project(work.project()))
                    self._saved[work.id] = revision
                except OSError as error:
                    problem = error.strerror or str(error)
                except Exception as error:  # the other graphs must still be saved
                    problem = f"a fault in nodelens ({type(error).__name__})"
                    if problem != self.problem:
                        logging.getLogger("nodelens").exception("Saving failed")
            self.problem = problem
            with suppress(OSError):
                if current != self._current and self._saved:
                    write_whole(self.folder / "current", current.encode())
                    self._current = current
                for closed in self._saved.keys() - works.keys():
                    self._put_away(closed)

    def _put_away(self, name: str) -> None:
        """Closing takes one click, so the last few closed graphs stay in a folder of their own."""
        del self._saved[name]
        (closed := self.folder / "closed").mkdir(exist_ok=True)
        (self.folder / f"{name}{SUFFIX}").replace(closed / f"{name}{SUFFIX}").touch()
        for old in sorted(closed.iterdir(), key=os.path.getmtime)[:-_CLOSED_KEPT]:
            old.unlink()

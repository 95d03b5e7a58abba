"""Each browser has its own workspace of open graphs."""

import hashlib
import secrets
import threading
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import IO

from nodelens.algorithms import limits, progress
from nodelens.algorithms.errors import InputError
from nodelens.formats.options import Account
from nodelens.workspace.faces import Faces
from nodelens.workspace.jobs import Job, Jobs
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.reading import File, Reading
from nodelens.workspace.shelf import Shelf
from nodelens.workspace.work import Work, work_id

_IDLE_SECONDS = 24 * 3600
_SAVE_SECONDS = 0.5
_UPLOADS_KEPT = 2 * limits.DROPPED_FILES
_GONE = "This graph is no longer open on the server, or was changed in another tab. Reload the page."
EXAMPLE = "example"  # the origin of the graph that a server shows when it was given none


class Workspace:
    def __init__(
        self, first: OpenGraph, folder: Path, shelf: Shelf | None = None, origin: str = EXAMPLE
    ) -> None:
        """Saved work comes back. ``first`` joins it, unless that is the example or is among it already."""
        self.shelf = shelf
        self.works = {work.id: work for work in (shelf.load() if shelf else ())}
        self._current = shelf.current() if shelf else ""
        if not self.works or origin != EXAMPLE:
            same = [work for work in self.works.values() if work.origin == origin]
            work = same[-1] if same else Work(first, origin=origin)
            self.works[work.id], self._current = work, work.id
        self.jobs = Jobs()  # those that open a graph
        self.faces = Faces()
        self.last_seen = time.monotonic()
        self._replaced: list[Work] = []  # a lesson's last graph, about which requests may be on their way
        self._folder = folder
        self._uploads: dict[str, File] = {}
        self._lock = threading.Lock()

    @property
    def graphs(self) -> dict[str, OpenGraph]:
        """Those on show, by key."""
        return {work.shown.key: work.shown for work in self.works.values()}

    @property
    def current_work(self) -> Work:
        return self.works.get(self._current) or next(reversed(self.works.values()))

    @property
    def current(self) -> str:
        return self.current_work.shown.key

    @current.setter
    def current(self, key: str) -> None:
        self._current = work_id(key)

    def work(self, key: str | None) -> Work:
        """That of which ``key`` is, or once was, on show."""
        if not (work := self.works.get(work_id(key))):
            raise InputError(_GONE)
        return work

    def get(self, key: str | None) -> OpenGraph:
        """An open graph, or a stand-in of one."""
        if not (
            found := next(
                filter(None, (work.find(key) for work in (*self.works.values(), *self._replaced))), None
            )
        ):
            raise InputError(_GONE)
        return found

    def receive(self, name: str, stream: IO[bytes]) -> str:
        key, file = secrets.token_hex(8), File.received(name, stream, self._folder)
        with self._lock:
            self._uploads = dict([*self._uploads.items(), (key, file)][-_UPLOADS_KEPT:])
        return key

    def upload(self, key: str) -> File:
        if key not in self._uploads:
            raise InputError("The server no longer has this file. Drop it again.")
        return self._uploads[key]

    def _check_room(self) -> None:
        if len(self.works) >= limits.OPEN_GRAPHS:
            raise InputError(f"{limits.OPEN_GRAPHS} graphs are open, which is the limit. Close one first.")

    def add(self, work: Work) -> str:
        """It becomes the current one."""
        with self._lock:
            replaced = [one for one in self.works.values() if one.is_lesson and work.is_lesson]
            if not replaced:
                self._check_room()
            self.works = {one.id: one for one in (*self.works.values(), work) if one not in replaced}
            self._current, self._replaced = work.id, replaced
        for one in replaced:
            one.close()
        return work.shown.key

    def open(self, reading: Reading, replacing: str | None = None) -> str:
        """Read a graph and make it the current one. If reading fails, nothing changes."""
        if not replacing:
            self._check_room()
        account = Account()
        opened = OpenGraph(reading.read(account), reading, account)
        progress.report()
        if not replacing:
            return self.add(Work(opened))
        self.work(replacing).replace_graph(opened, "read the graph again")
        self.current = replacing
        return self.current

    def close(self, key: str) -> None:
        """The last graph stays, so that no page is ever empty."""
        with self._lock:
            if len(self.works) > 1 and (work := self.works.get(work_id(key))):
                work.close()
                self.works = {name: other for name, other in self.works.items() if other is not work}

    def _opened(self) -> set[OpenGraph]:
        return {opened for work in self.works.values() for opened in (work.shown, work.whole)}

    def find_job(self, job_id: str) -> Job | None:
        jobs = [*self.jobs.all(), *(job for opened in self._opened() for job in opened.all_jobs())]
        return next((job for job in jobs if job.id == job_id), None)

    def forget_job(self, job: Job) -> None:
        for jobs in (self.jobs, *(opened.jobs for opened in self._opened())):
            jobs.forget(job)

    def save(self) -> None:
        if self.shelf:
            self.shelf.save(self.works, self.current_work.id)


def _save_all(workspaces: dict[str, Workspace]) -> None:
    for space in list(workspaces.values()):
        space.save()


def _keep_saving(workspaces: dict[str, Workspace], ended: threading.Event) -> None:
    while not ended.wait(_SAVE_SECONDS):
        _save_all(workspaces)


class Visitors:
    """Workspaces by secret token. Each starts with ``first()``, and leaves memory after an idle day.

    With a ``home``, each is saved there as it changes. ``origin`` tells ``first()`` from other graphs.
    """

    def __init__(
        self, first: Callable[[], OpenGraph], folder: Path, home: Path | None = None, origin: str = EXAMPLE
    ) -> None:
        self._first, self._folder, self._home, self._origin = first, folder, home, origin
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.Lock()
        if home:
            ended = threading.Event()
            threading.Thread(
                target=_keep_saving, args=(self._workspaces, ended), name="nodelens-saver", daemon=True
            ).start()
            weakref.finalize(self, ended.set)
            weakref.finalize(self, _save_all, self._workspaces)  # also runs at exit

    def workspace(self, token: str) -> Workspace:
        with self._lock:
            now = time.monotonic()
            if token not in self._workspaces:
                for idle in [
                    key for key, space in self._workspaces.items() if now - space.last_seen > _IDLE_SECONDS
                ]:
                    del self._workspaces[idle]
                # A folder's name must not give the token away.
                name = hashlib.sha256(token.encode()).hexdigest()[:24]
                shelf = Shelf(self._home / name) if self._home else None
                self._workspaces[token] = Workspace(self._first(), self._folder, shelf, self._origin)
            self._workspaces[token].last_seen = now
            return self._workspaces[token]

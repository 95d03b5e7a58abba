"""Each browser has its own workspace of open graphs."""

import secrets
import threading
import time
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

_IDLE_SECONDS = 24 * 3600
_UPLOADS_KEPT = 2 * limits.DROPPED_FILES


class Workspace:
    def __init__(self, first: OpenGraph, folder: Path) -> None:
        self.graphs = {first.key: first}
        self.current = first.key
        self.jobs = Jobs()  # those that open a graph
        self.faces = Faces()
        self.last_seen = time.monotonic()
        self._folder = folder
        self._uploads: dict[str, File] = {}
        self._lock = threading.Lock()

    def get(self, key: str | None) -> OpenGraph:
        """An open graph, or a stand-in of one."""
        for known in (self.graphs, *(opened.stand_ins for opened in self.graphs.values())):
            if key in known:
                return known[key]
        raise InputError("This graph is no longer open on the server. Reload the page.")

    def receive(self, name: str, stream: IO[bytes]) -> str:
        key, file = secrets.token_hex(8), File.received(name, stream, self._folder)
        with self._lock:
            self._uploads = dict([*self._uploads.items(), (key, file)][-_UPLOADS_KEPT:])
        return key

    def upload(self, key: str) -> File:
        if key not in self._uploads:
            raise InputError("The server no longer has this file. Drop it again.")
        return self._uploads[key]

    def open(self, reading: Reading, replacing: str | None = None) -> str:
        """Read a graph and make it the current one. If reading fails, nothing changes."""
        if replacing not in self.graphs and len(self.graphs) >= limits.OPEN_GRAPHS:
            raise InputError(f"{limits.OPEN_GRAPHS} graphs are open, which is the limit. Close one first.")
        account = Account()
        opened = OpenGraph(reading.read(account), reading, account)
        progress.report()
        with self._lock:
            graphs = {key: opened if key == replacing else other for key, other in self.graphs.items()}
            if replacing in self.graphs:
                opened.inherit(self.graphs[replacing])
                self.graphs[replacing].close()
            self.graphs = {other.key: other for other in (*graphs.values(), opened)}
            self.current = opened.key
        return opened.key

    def close(self, key: str) -> None:
        """The last graph stays, so that no page is ever empty."""
        with self._lock:
            if key in self.graphs and len(self.graphs) > 1:
                self.graphs[key].close()
                self.graphs = {other: opened for other, opened in self.graphs.items() if other != key}
                if self.current == key:
                    self.current = next(reversed(self.graphs))

    def find_job(self, job_id: str) -> Job | None:
        jobs = [*self.jobs.all(), *(job for opened in self.graphs.values() for job in opened.all_jobs())]
        return next((job for job in jobs if job.id == job_id), None)

    def forget_job(self, job: Job) -> None:
        for jobs in (self.jobs, *(opened.jobs for opened in self.graphs.values())):
            jobs.forget(job)


class Visitors:
    """Workspaces by secret token. Each starts with ``first()``, and ends after a day without a visit."""

    def __init__(self, first: Callable[[], OpenGraph], folder: Path) -> None:
        self._first, self._folder = first, folder
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.Lock()

    def workspace(self, token: str) -> Workspace:
        with self._lock:
            now = time.monotonic()
            if token not in self._workspaces:
                active = self._workspaces.items()
                self._workspaces = {
                    key: space for key, space in active if now - space.last_seen < _IDLE_SECONDS
                }
                self._workspaces[token] = Workspace(self._first(), self._folder)
            self._workspaces[token].last_seen = now
            return self._workspaces[token]

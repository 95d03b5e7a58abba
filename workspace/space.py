"""One browser's open graphs, uploads and jobs."""

import secrets
import threading
import time
import weakref
from pathlib import Path
from typing import IO

from nodelens.algorithms import limits, progress
from nodelens.algorithms.errors import InputError
from nodelens.formats.options import ReadReport
from nodelens.formats.project_file import SUFFIX, write_project
from nodelens.workspace.faces import Faces
from nodelens.workspace.jobs import Job, Jobs
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.reading import File, Reading
from nodelens.workspace.shelf import Shelf, write_whole
from nodelens.workspace.sleeping import Sleeper
from nodelens.workspace.work import Work, work_id

_ABANDONED_SECONDS = 5  # a page that shows a job asks about it several times a second
_GONE = "This graph is no longer open on the server, or was changed in another tab. Reload the page."
EXAMPLE = "example"  # the origin of the graph that a server shows when it was given none


class Workspace:
    def __init__(
        self, first: OpenGraph, folder: Path, shelf: Shelf | None = None, origin: str = EXAMPLE
    ) -> None:
        """Saved work comes back. ``first`` joins it, unless that is the example or is among it already."""
        self.shelf = shelf
        self._open: dict[str, Work | Sleeper] = {work.id: work for work in (shelf.load() if shelf else ())}
        self._current = shelf.current() if shelf else ""
        if not self._open or origin != EXAMPLE:
            same = [work for work in self._open.values() if work.origin == origin]
            work = same[-1] if same else Work(first, origin=origin)
            self._open[work.id], self._current = work, work.id
        self.jobs = Jobs()  # those that open a graph
        self.faces = Faces()
        self.last_seen = time.monotonic()
        self._first, self._origin = first, origin  # in case all that was saved turns out damaged
        self._replaced: list[Work] = []  # a lesson's last graph, about which requests may be on their way
        self._folder = folder
        self._uploads: dict[str, File] = {}
        self._lock = threading.RLock()

    @property
    def works(self) -> dict[str, Work]:
        """Those in memory."""
        return {name: work for name, work in self._open.items() if isinstance(work, Work)}

    def titles(self) -> dict[str, str]:
        """Every open graph's name, by key."""
        named = (
            (one.shown.key, one.whole.graph.name) if isinstance(one, Work) else (one.key or one.id, one.title)
            for one in self._open.values()
        )
        return {key: name or "Untitled" for key, name in named}

    def has(self, key: str | None) -> bool:
        return work_id(key) in self._open

    @property
    def current_work(self) -> Work:
        with self._lock:
            while not (work := self._awake(self._current)):
                if not self._open:
                    self.add(Work(self._first, origin=self._origin))
                self._current = next(reversed(self._open))
            return work

    @property
    def current(self) -> str:
        return self.current_work.shown.key

    @current.setter
    def current(self, key: str) -> None:
        self._current = work_id(key)

    def _awake(self, name: str) -> Work | None:
        with self._lock:
            if isinstance(work := self._open.get(name), Sleeper):
                return self._wake(work)
            if work:
                work.used_at = time.monotonic()
            return work

    def _wake(self, sleeper: Sleeper) -> Work | None:
        try:
            work = sleeper.wake()
        except InputError as error:
            if self.shelf:
                self.shelf.refuse(sleeper.id, error)
            self._open = {name: other for name, other in self._open.items() if other is not sleeper}
            return None
        if self.shelf and sleeper.path == self.shelf.path_of(work.id):
            self.shelf.note_loaded(work)
        self._open = self._open | {work.id: work}
        return work

    def put_to_sleep(self, work: Work) -> bool:
        """Unless it is used meanwhile, or can't be written."""
        as_found = work.used_at, work.revision()
        if self.shelf and self.shelf.holds(work) and self.shelf.is_own(work.id):
            sleeper = Sleeper.of(work, self.shelf.path_of(work.id))
        elif self.shelf and self.shelf.is_due(work):
            return False
        else:
            sleeper = Sleeper.of(work, self._folder / f"{secrets.token_hex(8)}{SUFFIX}")
            weakref.finalize(sleeper, sleeper.path.unlink, missing_ok=True)
            try:
                write_whole(sleeper.path, write_project(work.project()))
            except OSError:
                return False
        with self._lock:
            if self._open.get(work.id) is not work or as_found != (work.used_at, work.revision()):
                return False
            self._open, self._replaced = self._open | {work.id: sleeper}, []
        work.close()
        return True

    def work(self, key: str | None) -> Work:
        """That of which ``key`` is, or once was, on show."""
        if not (work := self._awake(work_id(key))):
            raise InputError(_GONE)
        return work

    def shown(self, key: str | None) -> OpenGraph | None:
        """The graph of this key, unless it has been changed or closed."""
        work = self._awake(work_id(key))
        return work.shown if work and work.shown.key == key else None

    def get(self, key: str | None) -> OpenGraph:
        """An open graph, or a stand-in of one."""
        if (own := self._awake(work_id(key))) and key == own.id:  # as ``titles`` names one never woken
            return own.shown
        for work in (*self.works.values(), *self._replaced):
            if found := work.find(key):
                work.used_at = time.monotonic()
                return found
        raise InputError(_GONE)

    def receive(self, name: str, stream: IO[bytes]) -> str:
        key, file = secrets.token_hex(8), File.received(name, stream, self._folder)
        with self._lock:
            self._uploads = dict([*self._uploads.items(), (key, file)][-2 * limits.DROPPED_FILES :])
        return key

    def upload(self, key: str) -> File:
        if key not in self._uploads:
            raise InputError("The server no longer has this file. Drop it again.")
        return self._uploads[key]

    def _check_room(self) -> None:
        if len(self._open) >= limits.OPEN_GRAPHS:
            raise InputError(
                f"{len(self._open)} graphs are open, and {limits.in_words(limits.OPEN_GRAPHS)}. Close one "
                "first."
            )

    def add(self, work: Work) -> str:
        """It becomes the current one."""
        with self._lock:
            lessons = [one for one in self._open.values() if one.is_lesson and work.is_lesson]
            if not lessons:
                self._check_room()
            self._open = {one.id: one for one in (*self._open.values(), work) if one not in lessons}
            replaced = self._replaced = [one for one in lessons if isinstance(one, Work)]
            self._current = work.id
        for one in replaced:
            one.close()
        return work.shown.key

    def open(self, reading: Reading, replacing: str | None = None) -> str:
        """Read a graph and make it the current one. If reading fails, nothing changes."""
        if not replacing:
            self._check_room()
        read_report = ReadReport()
        opened = OpenGraph(reading.read(read_report), reading, read_report)
        progress.report()
        if not replacing:
            return self.add(Work(opened))
        self.work(replacing).replace_graph(opened, "read the graph again")
        self.current = replacing
        return self.current

    def close(self, key: str) -> None:
        """The last graph stays, so that no page is ever empty."""
        with self._lock:
            if len(self._open) > 1 and (work := self._open.get(work_id(key))):
                if isinstance(work, Work):
                    work.close()
                self._open = {name: other for name, other in self._open.items() if other is not work}

    def _opened(self) -> set[OpenGraph]:
        return {opened for work in self.works.values() for opened in (work.shown, work.whole)}

    def _all_jobs(self) -> list[Job]:
        return [*self.jobs.all(), *(job for opened in self._opened() for job in opened.all_jobs())]

    def admit_job(self) -> None:
        """At the limit, jobs that no page is waiting for give way."""
        running = sorted(
            (job for job in self._all_jobs() if job.state == "running"), key=lambda job: job.asked_at
        )
        layouts = {opened.layout_job for opened in self._opened()}
        running = [job for job in running if job not in layouts]
        while len(running) >= limits.JOBS and time.monotonic() - running[0].asked_at > _ABANDONED_SECONDS:
            self.forget_job(running.pop(0))
        limits.check("jobs at once", len(running) + 1, limits.JOBS)

    def find_job(self, job_id: str) -> Job | None:
        return next((job for job in self._all_jobs() if job.id == job_id), None)

    def forget_job(self, job: Job) -> None:
        for jobs in (self.jobs, *(opened.jobs for opened in self._opened())):
            jobs.forget(job)

    def save(self) -> None:
        if self.shelf:
            opened = self._open
            awake = {name: work for name, work in opened.items() if isinstance(work, Work)}
            self.shelf.save(awake, self._current, opened.keys())

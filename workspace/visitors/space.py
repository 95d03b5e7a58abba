"""One person's open graphs, uploads and jobs."""

import secrets
import threading
import time
import weakref
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import IO

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.measure import Settings
from nodelens.algorithms.runtime import progress
from nodelens.formats.projects.file import SUFFIX, write_project
from nodelens.formats.reading import open_work
from nodelens.formats.recipes.building import Recipe
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.storage.drafts import discard
from nodelens.workspace.documents.document import Document, document_id
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.result_budget import drop_spare_results
from nodelens.workspace.jobs import Job, Jobs
from nodelens.workspace.learning.faces import Faces
from nodelens.workspace.on_show import PanelsOnShow
from nodelens.workspace.visitors.store import CLOSED_KEPT, Store, write_whole
from nodelens.workspace.visitors.unloaded import Unloaded
from nodelens.workspace.visitors.uploads import Upload

_ABANDONED_SECONDS = 5  # a page that shows a job asks about it several times a second
_GONE = "This graph is no longer open on the server, or was changed in another tab. Reload the page."
EXAMPLE = "example"  # the origin of the graph that a server shows when it was given none


def _distinct_titles(documents: Mapping[str, Document | Unloaded]) -> dict[str, str]:
    titles: dict[str, str] = {}
    for name, one in documents.items():
        title = (one.whole.graph.name if isinstance(one, Document) else one.title) or "Untitled"
        numbered = (title if number == 1 else f"{title} ({number})" for number in count(1))
        titles[name] = next(free for free in numbered if free not in titles.values())
    return titles


class Workspace:
    def __init__(
        self, first: OpenGraph, folder: Path, store: Store | None = None, origin: str = EXAMPLE
    ) -> None:
        """Bring back the saved work.

        ``first`` joins it, unless that is the example or is among it already.
        """
        self.store = store
        self.refused = store.refused if store else []  # a message for each graph that can't be loaded
        self._open: dict[str, Document | Unloaded] = {
            document.id: document for document in (store.load() if store else ())
        }
        self._closed = {one.id: one for one in (store.closed() if store else ())}
        self._current = store.current() if store else ""
        if not self._open or origin != EXAMPLE:
            same = [document for document in self._open.values() if document.origin == origin]
            document = same[-1] if same else Document(first, origin=origin)
            self._open[document.id], self._current = document, document.id
        self.jobs = Jobs()  # those that open a graph
        self.on_show = PanelsOnShow()
        self.faces = Faces()
        self.last_seen = time.monotonic()
        self._first, self._origin = first, origin  # in case all that was saved turns out damaged
        self._replaced: list[Document] = []  # a lesson's last graph, about which requests may be on their way
        self._folder = folder
        self._uploads: dict[str, Upload] = {}
        self._lock = threading.RLock()
        self._saving = threading.RLock()  # taken before _lock, by all that writes or moves the store's files

    @property
    def documents(self) -> dict[str, Document]:
        """Those in memory."""
        return {name: document for name, document in self._open.items() if isinstance(document, Document)}

    def titles(self) -> dict[str, str]:
        """Return every open graph's name, by the id of its document. Equal names get a number."""
        return _distinct_titles(self._open)

    def closed(self) -> dict[str, str]:
        """Return the names of the graphs that can be reopened, the last closed first."""
        return dict(reversed(_distinct_titles(self._closed).items()))

    def has_work(self) -> bool:
        """Return True if it holds more than a new visitor gets."""
        document = self.current_document
        return bool(len(self._open) > 1 or self._closed or document.past or not document.origin)

    def has(self, key: str | None) -> bool:
        return document_id(key) in self._open

    @property
    def current_document(self) -> Document:
        with self._lock:
            while not (document := self._loaded(self._current)):
                if not self._open:
                    self.add(Document(self._first, origin=self._origin))
                self._current = next(reversed(self._open))
            return document

    @property
    def current(self) -> str:
        return self.current_document.shown.key

    @current.setter
    def current(self, key: str) -> None:
        self._current = document_id(key)

    def _loaded(self, name: str) -> Document | None:
        with self._lock:
            if isinstance(document := self._open.get(name), Unloaded):
                return self._load(document)
            if document:
                document.used_at = time.monotonic()
            return document

    def _load(self, unloaded: Unloaded) -> Document | None:
        try:
            if self.store and unloaded.path == self.store.path_of(unloaded.id):
                document = self.store.read(unloaded)
            else:
                document = unloaded.load()
        except InputError as error:
            if unloaded.path.exists():
                cause = str(error)
            else:
                cause = "Its file has been deleted from the server."
            named = InputError(f"{quote(unloaded.title)} was taken off the list. {cause}")
            if self.store:
                self.store.refuse(unloaded.id, named)
            else:
                self.refused.append(str(named))
            self._open = {name: other for name, other in self._open.items() if other is not unloaded}
            return None
        self._open = self._open | {document.id: document}
        return document

    def _set_aside(self, document: Document) -> Unloaded:
        """Write a document to a file that lasts as long as the stub which is returned."""
        path = self._folder / f"{secrets.token_hex(8)}{SUFFIX}"
        write_whole(path, write_project(document.project(with_history=True), is_own=True))
        unloaded = Unloaded.of(document, path)
        weakref.finalize(unloaded, discard, path)
        return unloaded

    def unload(self, document: Document) -> bool:
        """Move a document to disk and return True, unless it is used meanwhile or can't be written."""
        as_found = document.used_at, document.revision()
        if self.store and self.store.can_restore(document):
            unloaded = Unloaded.of(document, self.store.path_of(document.id))
        elif self.store and self.store.is_due(document):
            return False
        else:
            try:
                unloaded = self._set_aside(document)
            except OSError:
                return False
        with self._lock:
            if self._open.get(document.id) is not document or as_found != (
                document.used_at,
                document.revision(),
            ):
                return False
            self._open = self._open | {document.id: unloaded}
            self._replaced = []
        document.close()
        return True

    def document(self, key: str | None) -> Document:
        """Return the document whose graph has this key, or once had it."""
        if not (document := self._loaded(document_id(key))):
            raise InputError(_GONE)
        return document

    def shown(self, key: str | None) -> OpenGraph | None:
        """Return the graph of this key, unless it has been changed or closed."""
        document = self._loaded(document_id(key))
        if document and key in (document.id, document.shown.key):
            return document.shown
        return None

    def get(self, key: str | None) -> OpenGraph:
        """Return an open graph, or a stand-in of one. A document's id gives the graph that it shows."""
        if (own := self._loaded(document_id(key))) and key == own.id:
            return own.shown
        for document in (*self.documents.values(), *self._replaced):
            if found := document.find(key):
                document.used_at = time.monotonic()
                return found
        raise InputError(_GONE)

    def receive(self, name: str, stream: IO[bytes]) -> str:
        key = secrets.token_hex(8)
        file = Upload.received(name, stream, self._folder)
        with self._lock:
            self._uploads = dict([*self._uploads.items(), (key, file)][-2 * limits.DROPPED_FILES :])
        return key

    def upload(self, key: str) -> Upload:
        if key not in self._uploads:
            raise InputError("The server no longer has this file. Drop it again.")
        return self._uploads[key]

    def check_room(self) -> None:
        if len(self._open) >= limits.OPEN_GRAPHS:
            raise InputError(
                f"{len(self._open)} graphs are open, and {limits.in_words(limits.OPEN_GRAPHS)}. Close one "
                "first."
            )

    def add(self, document: Document) -> str:
        """Make a document the current one, and return its graph's key."""
        with self._lock:
            lessons = [one for one in self._open.values() if one.is_lesson and document.is_lesson]
            if not lessons:
                self.check_room()
            self._open = {one.id: one for one in (*self._open.values(), document) if one not in lessons}
            replaced = self._replaced = [one for one in lessons if isinstance(one, Document)]
            self._current = document.id
        for one in replaced:
            one.close()
        return document.shown.key

    def open(self, reading: Reading, settings: Settings | None = None) -> str:
        """Read a graph and make it the current one. If reading fails, nothing changes."""
        self.check_room()
        opened = OpenGraph.of_work(open_work(reading))
        progress.report()
        return self.add(Document(opened, settings=settings))

    def open_beside(self, document: Document, recipe: Recipe) -> str:
        """Open the graph of a recipe that goes on from a document's, such as the graph of its groups."""
        self.check_room()
        built = document.builder.build(recipe)
        for problem in filter(None, built.problems[-1:]):
            raise InputError(problem.message)
        progress.report()
        return self.add(Document(OpenGraph.of_built(built)))

    def _put_away(self, document: Document) -> Unloaded:
        try:
            saved = self.store.put_away(document) if self.store else None
            return saved or self._set_aside(document)
        except OSError as error:
            raise InputError(f"The graph stays open, as it can't be stored: {error.strerror}.") from error

    def close(self, key: str) -> None:
        """Close a graph. The last graph stays, so that no page is ever empty."""
        with self._saving:
            if len(self._open) < 2 or not (document := self._loaded(document_id(key))):
                return
            closed = {} if document.is_lesson else {document.id: self._put_away(document)}
            with self._lock:
                self._closed = dict([*self._closed.items(), *closed.items()][-CLOSED_KEPT:])
                self._open = {name: other for name, other in self._open.items() if other is not document}
        document.close()

    def reopen(self, name: str) -> None:
        with self._saving, self._lock:
            self.check_room()
            closed = self._closed[name]
            try:
                document = self.store.bring_back(closed) if self.store else closed.load()
            except OSError as error:
                raise InputError(f"The graph can't be reopened: {error.strerror}.") from error
            document.changes += 1  # so that it is saved, even if it is the graph that the server starts with
            self._closed = {other: one for other, one in self._closed.items() if other != name}
            self.add(document)

    def _opened(self) -> set[OpenGraph]:
        return {opened for document in self.documents.values() for opened in (document.shown, document.whole)}

    def _all_jobs(self) -> list[Job]:
        return [*self.jobs.all(), *(job for opened in self._opened() for job in opened.all_jobs())]

    def drop_spare_results(self) -> None:
        for opened in self._opened():
            drop_spare_results(opened, self.on_show)

    def admit_job(self) -> None:
        """Raise InputError if there is no room for another job.

        At the limit, jobs that no page is waiting for give way.
        """
        running = sorted(
            (job for job in self._all_jobs() if job.state == "running"), key=lambda job: job.asked_at
        )
        layouts = {opened.positions.job for opened in self._opened()}
        running = [job for job in running if job not in layouts]
        while len(running) >= limits.JOBS and time.monotonic() - running[0].asked_at > _ABANDONED_SECONDS:
            self.forget_job(running.pop(0))
        limits.check("jobs at once", len(running) + 1, limits.JOBS)

    def find_job(self, job_id: str) -> Job | None:
        return next((job for job in self._all_jobs() if job.id == job_id), None)

    def forget_job(self, job: Job) -> None:
        for jobs in (self.jobs, *(opened.results.jobs for opened in self._opened())):
            jobs.forget(job)

    def save(self) -> None:
        if self.store:
            with self._saving:
                self.store.save(self.documents, self._current)

"""Slow work runs on a thread, reports its progress, can be cancelled, and is remembered."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from functools import partial
from typing import Any, Literal, TypeVar

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.runtime import progress
from nodelens.workspace.tabs import Kept, Use, asking_tab

_Result = TypeVar("_Result")
_KEPT_IN_A_SLOT = 3
_PATIENCE = 0.4  # seconds: work that ends sooner never shows a progress bar

# Called before a request starts a job, which it may refuse. A job's own jobs need no leave.
admission: ContextVar[Callable[[], None] | None] = ContextVar("admission", default=None)


def as_fault(title: str, error: Exception) -> str:
    """Log an error that no input should cause, and return what to tell the user."""
    if isinstance(error, MemoryError):
        return "The server has too little memory for this."
    logging.getLogger("nodelens").error("%s failed", title, exc_info=error)
    return f"A fault in nodelens stopped this ({type(error).__name__}). See the server's log."


class Job:
    def __init__(self, title: str, work: Callable[[], Any]) -> None:
        self.id = secrets.token_hex(8)
        self.title = title
        self.state: Literal["running", "done", "failed", "cancelled"] = "running"
        self.fraction: float | None = None
        self.result: Any = None
        self.error = ""
        self.refusal: InputError | None = None
        self.tabs = {asking_tab.get()}  # those that wait for it
        self.asked_at = time.monotonic()
        self.use = Use()
        self.seconds = 0.0  # that it ran, once it has ended
        self._ended = threading.Event()
        threading.Thread(
            target=self._run, args=(work, asking_tab.get()), name=f"nodelens-job {title}", daemon=True
        ).start()

    def cancel(self) -> None:
        """Mark the job as cancelled at once. Its thread stops at its next report."""
        if self.state == "running":
            self.state = "cancelled"
            self._ended.set()

    def wait(self, seconds: float | None) -> bool:
        return self._ended.wait(seconds)

    def _listen(self, fraction: float | None) -> None:
        if self.state == "cancelled":
            raise progress.Cancelled
        if fraction is not None:
            self.fraction = fraction

    def _run(self, work: Callable[[], Any], tab: str) -> None:
        asking_tab.set(tab)
        started_at = time.monotonic()
        try:
            with progress.listening(self._listen):
                self.result = work()
        except progress.Cancelled:
            return
        except InputError as error:
            self.error = error.message
            self.refusal = error.detached()
        except Exception as error:
            self.error = as_fault(self.title, error)
        self.seconds = time.monotonic() - started_at
        if self.state == "running":
            self.state = "failed" if self.error else "done"
        self._ended.set()


class Pending(Exception):
    """The result isn't there: its job is still running, or the user cancelled it."""

    def __init__(self, job: Job) -> None:
        super().__init__(job.title)
        self.job = job


class Jobs:
    """Jobs by slot and parameters. A slot is one question, so it runs only each tab's newest job."""

    def __init__(self) -> None:
        self._slots: dict[str, dict[Hashable, Job]] = {}
        self._lock = threading.Lock()

    def start(self, slot: str, key: Hashable, title: str, work: Callable[[], Any]) -> Job:
        with self._lock:
            jobs = self._slots.setdefault(slot, {})
            for other_key, other in list(jobs.items()):
                if other_key != key:
                    other.tabs.discard(asking_tab.get())
                    if not other.tabs:
                        other.cancel()
                    is_surplus = other.state == "done" and len(jobs) + (key not in jobs) > _KEPT_IN_A_SLOT
                    if is_surplus or (other.state != "done" and not other.tabs):
                        del jobs[other_key]
            is_new = key not in jobs
        if is_new and (admit := admission.get()):
            admit()
        with self._lock:
            jobs = self._slots.setdefault(slot, {})
            job = jobs.pop(key) if key in jobs else Job(title, work)
            jobs[key] = job
            job.tabs.add(asking_tab.get())
            job.asked_at = time.monotonic()
            job.use.note_asker()
            return job

    def result(self, slot: str, key: Hashable, title: str, work: Callable[[], _Result]) -> _Result:
        """Return what ``work`` returns for ``key``.

        Raises Pending until then, and InputError if it failed.
        """
        job = self.start(slot, key, title, work)
        job.wait(_PATIENCE)
        if job.state == "failed":
            raise job.refusal.detached() if job.refusal else InputError(job.error)
        if job.state != "done":
            raise Pending(job)
        return job.result

    def latest(self, slot: str) -> tuple[Any, Any]:
        """Return the key and the result of the slot's newest job that is done, or None twice."""
        with self._lock:
            done = [
                (key, job.result) for key, job in self._slots.get(slot, {}).items() if job.state == "done"
            ]
        return done[-1] if done else (None, None)

    def done(self, key: Hashable) -> Job | None:
        """Return the job of any slot that has a result for ``key``."""
        with self._lock:
            found = [jobs[key] for jobs in self._slots.values() if key in jobs]
        return next((job for job in found if job.state == "done"), None)

    def all(self) -> list[Job]:
        with self._lock:
            return [job for jobs in self._slots.values() for job in jobs.values()]

    def kept(self) -> list[Kept]:
        """Return the results of the jobs that are done."""
        done = [job for job in self.all() if job.state == "done"]
        return [Kept(job.result, job.use, job.seconds, partial(self.forget, job)) for job in done]

    def forget(self, job: Job) -> None:
        """Cancel and drop a job, so that the next request for its result starts it again."""
        job.cancel()
        with self._lock:
            for slot, jobs in self._slots.items():
                self._slots[slot] = {key: other for key, other in jobs.items() if other is not job}

    def clear(self, slot: str) -> None:
        with self._lock:
            for job in self._slots.pop(slot, {}).values():
                job.cancel()


def wait_for_jobs(get: Callable[[], _Result], with_progress: bool = False) -> _Result:
    """Return what ``get`` returns, once the jobs that it waits for have ended.

    ``with_progress`` reports the progress of each job as that of the caller.
    """
    while True:
        try:
            return get()
        except Pending as pending:
            while not pending.job.wait(0.1):
                progress.report(pending.job.fraction if with_progress else None)
            if pending.job.state == "cancelled":
                raise InputError(f"{pending.job.title} was cancelled.") from None

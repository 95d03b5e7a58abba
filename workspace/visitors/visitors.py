"""Each browser has its own workspace. A thread saves them, and keeps them all within the memory budget."""

import gc
import hashlib
import logging
import os
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from nodelens.algorithms import limits
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.visitors.heap import return_freed_memory
from nodelens.workspace.visitors.space import EXAMPLE, Workspace
from nodelens.workspace.visitors.store import Store
from nodelens.workspace.visitors.unloaded import bytes_held

__all__ = ["EXAMPLE", "Visitors", "Workspace"]

_GONE_SECONDS = 24 * 3600
_IDLE_SECONDS = 30
_SAVE_SECONDS = 0.5
_SAVES_A_TIDYING = 4


def _save_all(workspaces: dict[str, Workspace]) -> None:
    for space in list(workspaces.values()):
        space.save()


def keep_to_budget(workspaces: list[Workspace], idle_seconds: float = _IDLE_SECONDS) -> None:
    """Idle graphs go to disk, the longest idle first."""
    documents = [(document, space) for space in workspaces for document in space.documents.values()]
    held = before = sum(bytes_held(document) for document, _ in documents)
    documents.sort(key=lambda pair: -pair[0].used_at)
    while documents and held > limits.MEMORY_BYTES:
        document, space = documents.pop()
        is_busy = any(
            job.state == "running" for one in (document.shown, document.whole) for job in one.all_jobs()
        )
        if not is_busy and time.monotonic() - document.used_at >= idle_seconds and space.unload(document):
            held -= bytes_held(document)
        del document
    if held < before:
        gc.collect()  # a graph and its jobs refer to each other


def _keep_house(workspaces: dict[str, Workspace], folder: Path, ended: threading.Event) -> None:
    rounds = 0
    while not ended.wait(_SAVE_SECONDS):
        try:
            _save_all(workspaces)
            if (rounds := rounds + 1) % _SAVES_A_TIDYING == 0:
                keep_to_budget(list(workspaces.values()))
                return_freed_memory()
                with suppress(OSError):
                    os.utime(folder)  # or another server would take it for abandoned
        except Exception:  # saving must go on
            logging.getLogger("nodelens").exception("Housekeeping failed")


class Visitors:
    """Workspaces by secret token. Each starts with ``first()``, and leaves memory after an idle day.

    With a ``home``, each is saved there as it changes. ``origin`` tells ``first()`` from other graphs.
    """

    def __init__(
        self, first: Callable[[], OpenGraph], folder: Path, home: Path | None = None, origin: str = EXAMPLE
    ) -> None:
        self._first, self._folder, self._home, self._origin = first, folder, home, origin
        self._workspaces: dict[str, Workspace] = {}
        self._arriving: dict[str, threading.Lock] = {}  # so that no one else waits
        ended = threading.Event()
        arguments = (self._workspaces, folder, ended)
        threading.Thread(target=_keep_house, args=arguments, name="nodelens-saver", daemon=True).start()
        weakref.finalize(self, ended.set)
        weakref.finalize(self, _save_all, self._workspaces)  # also runs at exit

    def _new_workspace(self, token: str) -> Workspace:
        for other, space in list(self._workspaces.items()):
            if time.monotonic() - space.last_seen > _GONE_SECONDS and not (
                space.store and space.store.problem
            ):
                self._workspaces.pop(other, None)
        name = hashlib.sha256(token.encode()).hexdigest()[:24]  # a folder's name must not give the token away
        return Workspace(
            self._first(), self._folder, Store(self._home / name) if self._home else None, self._origin
        )

    def workspace(self, token: str) -> Workspace:
        with self._arriving.setdefault(token, threading.Lock()):
            space = self._workspaces.get(token) or self._new_workspace(token)
            space.last_seen, self._workspaces[token] = time.monotonic(), space
            return space

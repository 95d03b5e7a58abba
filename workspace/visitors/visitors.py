"""Everyone's workspaces. A thread saves them, and keeps them within the memory budget."""

import gc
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
from nodelens.workspace.visitors import folders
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
    """Move idle graphs to disk, the longest idle first, until the rest fit in the memory budget."""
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
                for space in list(workspaces.values()):
                    space.drop_spare_results()
                keep_to_budget(list(workspaces.values()))
                return_freed_memory()
                with suppress(OSError):
                    os.utime(folder)  # or another server would take it for abandoned
        except Exception:  # saving must go on
            logging.getLogger("nodelens").exception("Housekeeping failed")


class Visitors:
    """The owner's workspace, and the visitors' by their secrets.

    Each starts with ``first()``, and leaves memory after an idle day.
    With a ``home``, each is saved there as it changes. ``origin`` tells ``first()`` from other graphs.
    """

    def __init__(
        self, first: Callable[[], OpenGraph], folder: Path, home: Path | None = None, origin: str = EXAMPLE
    ) -> None:
        self._first = first
        self._folder = folder
        self._home = home
        self._origin = origin
        self.is_shared = False  # whether others than the owner can come
        self._workspaces: dict[str, Workspace] = {}
        self._arriving: dict[str, threading.Lock] = {}  # so that no one else waits
        ended = threading.Event()
        arguments = (self._workspaces, folder, ended)
        threading.Thread(target=_keep_house, args=arguments, name="nodelens-saver", daemon=True).start()
        weakref.finalize(self, ended.set)
        weakref.finalize(self, _save_all, self._workspaces)  # also runs at exit

    def _forget_the_gone(self) -> None:
        for other, space in list(self._workspaces.items()):
            is_unsaved = space.store and space.store.problem
            if time.monotonic() - space.last_seen > _GONE_SECONDS and not is_unsaved:
                self._workspaces.pop(other, None)

    def _workspace(self, name: str, store_in: Callable[[Path], Store]) -> Workspace:
        with self._arriving.setdefault(name, threading.Lock()):
            if not (space := self._workspaces.get(name)):
                self._forget_the_gone()
                store = store_in(self._home) if self._home else None
                space = Workspace(self._first(), self._folder, store, self._origin)
            space.last_seen = time.monotonic()
            self._workspaces[name] = space
            return space

    def workspace(self, secret: str) -> Workspace:
        return self._workspace(secret, lambda home: Store(folders.visitor_folder(home, secret)))

    def owners_workspace(self, secret: str | None) -> Workspace:
        """Return the owner's workspace. ``secret`` is in the cookie of the owner's browser."""

        def store_in(home: Path) -> Store:
            if self.is_shared:  # the other browsers may be the class's
                older = [folders.browser_folder(home, secret)] if secret else []
            else:
                older = folders.browser_folders(home)
            store = Store(home / folders.OWNER)
            store.refused += folders.gather(older, store.folder)
            return store

        return self._workspace(folders.OWNER, store_in)

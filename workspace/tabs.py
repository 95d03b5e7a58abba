"""The browser tab that a request came from. Two tabs share their graphs, but not what each has on show."""

import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Generic, NamedTuple, TypeVar

_Value = TypeVar("_Value")
_TABS_KEPT = 3

asking_tab: ContextVar[str] = ContextVar("asking_tab", default="")
asking_panel: ContextVar[str] = ContextVar("asking_panel", default="")  # empty outside a panel


class Use:
    """Who has asked for a value that is kept."""

    def __init__(self) -> None:
        self.askers: dict[tuple[str, str], float] = {}  # when each panel of each tab last did
        self.size: int | None = None  # in bytes, once the value has been weighed
        self.note_asker()

    def note_asker(self) -> None:
        # A new dict, since another thread may be going through the old one.
        self.askers = self.askers | {(asking_tab.get(), asking_panel.get()): time.monotonic()}


class Kept(NamedTuple):
    """A value that can be dropped, and made again."""

    value: object
    use: Use
    seconds: float  # that it took to compute
    drop: Callable[[], None]


class ByTab(Generic[_Value]):
    """Values by name, apart for each tab. A tab that has stored none gets the newest."""

    def __init__(self) -> None:
        self._values: dict[str, dict[str, tuple[_Value, Use]]] = {}
        self._lock = threading.Lock()

    def __setitem__(self, name: str, value: _Value) -> None:
        with self._lock:
            others = [item for item in self._values.get(name, {}).items() if item[0] != asking_tab.get()]
            self._values[name] = dict([*others, (asking_tab.get(), (value, Use()))][-_TABS_KEPT:])

    def __getitem__(self, name: str) -> _Value:
        by_tab = self._values[name]
        value, _ = by_tab.get(asking_tab.get(), next(reversed(by_tab.values())))
        return value

    def get(self, name: str) -> _Value | None:
        with self._lock:
            return self[name] if name in self._values else None

    def kept(self) -> list[Kept]:
        with self._lock:
            return [
                Kept(value, use, 0, partial(self._drop, name, use))
                for name, by_tab in self._values.items()
                for value, use in by_tab.values()
            ]

    def _drop(self, name: str, use: Use) -> None:
        with self._lock:
            others = {tab: entry for tab, entry in self._values.pop(name, {}).items() if entry[1] is not use}
            if others:
                self._values[name] = others

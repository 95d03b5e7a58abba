"""Which panels the browser's tabs have on show. What only other panels have asked for can be dropped."""

import time
from collections.abc import Collection
from typing import NamedTuple

from nodelens.workspace.tabs import Use, asking_tab

_TABS_KEPT = 20
_SETTLING_SECONDS = 1  # a list that was made while the page changed is corrected by then


class _Report(NamedTuple):
    panels: frozenset[str]
    received_at: float


class PanelsOnShow:
    def __init__(self) -> None:
        self._reports: dict[str, _Report] = {}

    def report(self, panels: Collection[str]) -> None:
        """Take note of all the panels that the asking tab has on show."""
        tab = asking_tab.get()
        others = [item for item in self._reports.items() if item[0] != tab]
        newest = tab, _Report(frozenset(panels), time.monotonic())
        self._reports = dict([*others, newest][-_TABS_KEPT:])

    def _has_left(self, tab: str, panel: str, asked_at: float) -> bool:
        report = self._reports.get(tab)
        if not panel or not report or panel in report.panels:
            return False
        return asked_at <= report.received_at <= time.monotonic() - _SETTLING_SECONDS

    def is_spare(self, use: Use) -> bool:
        """Return True if only panels have asked for a value, and all are known to have left the screen."""
        return all(self._has_left(*asker, asked_at) for asker, asked_at in use.askers.items())

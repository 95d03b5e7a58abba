"""What the server holds for the panels on show. It is dropped when their graph leaves the screen."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from nodelens.algorithms.ties.paper import Paper
from nodelens.workspace.tabs import ByTab, Kept
from nodelens.workspace.views.appearance import Colouring
from nodelens.workspace.views.scatter import Scatter
from nodelens.workspace.views.tables import Table

if TYPE_CHECKING:
    from nodelens.workspace.views.sheets import Sheet

_Value = TypeVar("_Value")


@dataclass
class ViewCaches:
    tables: ByTab[Table] = field(default_factory=ByTab)  # those on show, for paging and download
    attachments: ByTab[bytes] = field(default_factory=ByTab)  # arrays that a page hands to the canvas
    scatters: ByTab[Scatter] = field(default_factory=ByTab)  # for brushing
    papers: ByTab[Paper] = field(default_factory=ByTab)  # for download
    colourings: dict[str, Colouring] = field(default_factory=dict)  # a stand-in's, lent by its graph
    sheet: "Sheet | None" = None  # the Table page's
    _remembered: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    def kept(self) -> list[Kept]:
        """Return what may be large, and is stored again whenever its panel is drawn."""
        return [*self.tables.kept(), *self.attachments.kept(), *self.scatters.kept()]

    def remembered(self, name: str, key: Hashable, make: Callable[[], _Value]) -> _Value:
        """Return ``make()``, and keep the last value of each name. It is for work too quick for a job."""
        known = self._remembered.get(name)
        if known is None or known[0] != key:
            known = self._remembered[name] = key, make()
        return known[1]

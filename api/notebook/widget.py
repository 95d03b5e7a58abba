"""The widget that ``nodelens.view`` returns. assets/standalone/widget.mjs is its other end."""

import base64
import os
import tempfile
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import numpy as np
import pandas as pd
import traitlets

from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import InputError, one_of, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.components.network_view.scene import look_of
from nodelens.components.network_view.standalone import asset, standalone
from nodelens.formats.storage import drafts
from nodelens.workspace.documents.naming import restyle_by_names, stored_values, values_by_id
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.column_styles import look_in_use
from nodelens.workspace.visitors.space import Workspace

if TYPE_CHECKING:
    from nodelens.notebook.channel import Channel

_WIDTH = 1000
_STILL_PIXELS = 800
_UPWARD = np.array([1, -1], np.float32)  # on the canvas, y grows downward


class View(anywidget.AnyWidget):
    """A network in a notebook. Its ``colour``, ``selection``, ``positions`` and more can be set."""

    _esm = asset("standalone/widget.mjs")
    _page = traitlets.Unicode().tag(sync=True)
    _state = traitlets.Dict().tag(sync=True)
    _selected: Any = traitlets.List().tag(sync=True)  # positions in the graph on show
    camera: Any = traitlets.List().tag(sync=True)  # x, y and the scale; empty while the whole graph fits
    height = traitlets.Int(560).tag(sync=True)
    selection = traitlets.Any()  # ids, as a trait that can be observed

    def __init__(
        self, graph: Graph, positions: pd.DataFrame | None, height: int, look: dict[str, Any]
    ) -> None:
        opened = OpenGraph(graph)
        self._space = Workspace(opened, Path(tempfile.gettempdir()))
        self._document = self._space.current_document
        if positions is not None:
            self._place(positions)
        self._restyle(look)
        self._key = self._document.shown.key
        page = standalone(self._document.shown, in_notebook=True)
        state = {"look": look_of(self._document.shown), "revision": 0}
        super().__init__(_page=page, _state=state, height=whole_number("height", height, 100), selection=[])
        self.on_msg(self._answer)

    def __repr__(self) -> str:
        return f"<View of {self._document.shown.graph!r}>"

    def _repr_mimebundle_(self, **keywords: Any) -> Any:
        """Return the widget with a still picture, for where the notebook is read without a kernel."""
        data, metadata = super()._repr_mimebundle_(**keywords)
        return data | {"image/png": base64.b64encode(self._painted(".png", _STILL_PIXELS)).decode()}, metadata

    # What the browser asks

    @cached_property
    def _channel(self) -> "Channel":
        from nodelens.notebook.channel import Channel  # slow to import, and a first picture needs none

        return Channel(self._space)

    def _answer(self, _view: Any, request: dict[str, Any], _buffers: Any) -> None:
        answer, packets = self._channel.answer(request["method"], request["path"], request.get("body"))
        self.send(answer | {"id": request["id"], "asker": request["asker"]}, packets)
        if request["method"] == "POST":
            self._changed()

    def _changed(self) -> None:
        """Send the document's state to the view.

        Another window of time has other nodes, among which the selected ones are found again.
        """
        shown = self._document.shown
        chosen = self.selection
        with self.hold_sync():
            self._state = {"look": look_of(shown), "revision": self._state["revision"] + 1}
            if shown.key != self._key:
                self._key = shown.key
                self._selected = np.flatnonzero(shown.graph.ids.isin(chosen)).tolist()

    @traitlets.observe("_selected")
    def _follow_the_hand(self, change: Any) -> None:
        self.selection = self.graph.ids[change["new"]].tolist()

    @traitlets.validate("selection")
    def _as_ids(self, proposal: Any) -> list[str]:
        given: Iterable[Hashable] = (
            [proposal["value"]] if isinstance(proposal["value"], str) else proposal["value"]
        )
        return self.graph.ids[self.graph.positions(given)].tolist()

    @traitlets.observe("selection")
    def _select(self, change: Any) -> None:
        self._selected = self.graph.positions(change["new"]).tolist()

    # What a program sets

    @property
    def graph(self) -> Graph:
        """What is on show: under the timeline's window, a part of the whole."""
        return self._document.shown.graph

    def _restyle(self, look: dict[str, Any]) -> None:
        document = self._document
        look = dict(look)
        labels = look.pop("labels", None)
        if isinstance(labels, bool):
            look["names"] = labels
        elif isinstance(labels, str):
            look |= {"label": labels, "names": True}
        elif labels is not None:
            names = values_by_id(document, labels)
            whole = document.whole
            wait_for_jobs(whole.positions.placement().settled)
            document.start_from(
                whole.graph.with_nodes(whole.graph.nodes.assign(labels=names)), "name the nodes"
            )
            look |= {"label": "labels", "names": True}
        for role in ("colour", "size", "shape"):
            if not isinstance(look.get(role), str | None):
                look[role] = stored_values(document, role, look[role])
        restyle_by_names(document, look)

    def restyle(self, **look: Any) -> None:
        """Change any part of the look. The keywords are those of ``nodelens.view``."""
        self._restyle(look)
        self._changed()

    @property
    def colour(self) -> str | None:
        return look_in_use(self._document.shown).colour

    @colour.setter
    def colour(self, given: Any) -> None:
        self.restyle(colour=given)

    @property
    def size(self) -> str | None:
        return look_in_use(self._document.shown).size

    @size.setter
    def size(self, given: Any) -> None:
        self.restyle(size=given)

    @property
    def labels(self) -> pd.Series:
        return self._document.shown.names

    @labels.setter
    def labels(self, given: Any) -> None:
        self.restyle(labels=given)

    def _place(self, positions: pd.DataFrame) -> None:
        shown = self._document.shown
        places = by_id(positions.iloc[:, :2], shown.graph.ids).to_numpy(np.float32, na_value=np.nan)
        if places.shape[1] != 2 or not np.isfinite(places).all():
            raise InputError("The positions need an x and a y for every node.")
        shown.positions.place(places * _UPWARD)

    @property
    def positions(self) -> pd.DataFrame:
        """x and y by id, with y upward, as the user has left them."""
        places = wait_for_jobs(self._document.shown.positions.placement().settled)
        return pd.DataFrame(places * _UPWARD, self.graph.ids, ["x", "y"])

    @positions.setter
    def positions(self, given: pd.DataFrame) -> None:
        self._place(given)
        self._changed()

    def _painted(self, suffix: str, pixels: int) -> bytes:
        from nodelens.workspace.drawing.painting import painted  # slow to import
        from nodelens.workspace.drawing.scene import scene_of

        shown = self._document.shown
        return painted(scene_of(shown, look_in_use(shown), (_WIDTH, None)), suffix, pixels)

    def save(self, path: str | os.PathLike[str], columns: Sequence[str] = ()) -> Path:
        """Save the view as an .html file that works offline, or as a picture: .svg, .pdf or .png.

        The .html file holds the nodes' columns that are drawn, and any others in ``columns``.
        """
        path = Path(path)
        suffix = one_of("A view's suffix", path.suffix.lower(), (".html", ".svg", ".pdf", ".png"))
        if suffix == ".html":
            content = standalone(self._document.shown, added=columns).encode(errors="replace")
        else:
            content = self._painted(suffix, 2400)
        drafts.save({path: content})
        return path

    def follow(self, other: "View") -> None:
        """Make this view and the other share one camera from now on."""
        traitlets.link((other, "camera"), (self, "camera"))

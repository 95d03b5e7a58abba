"""A story: saved views in an order, each with a caption. It is kept among the document's settings.

A view's nodes have a setting of their own, by id, so that they follow a renamed node and lose a removed one.
"""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.measure import Settings
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.history import NODE_SETTINGS
from nodelens.workspace.documents.look import Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.column_styles import look_in_use

_STORY = "story"
_NODES_OF = f"{NODE_SETTINGS}{_STORY} "
_OF_THE_LOOK = ("colour", "size", "shape", "label", "edge_colour", "edge_label")
_MOST_EDGES = 10_000
_LONGEST_CAPTION = 2_000


class SavedNode(NamedTuple):
    number: int
    x: float
    y: float
    is_marked: bool
    leads_to: list[int]  # the numbers of the nodes to which an edge of it was on show
    on_paths_to: Sequence[int] = ()  # those to which a marked shortest path led from it


class SavedView(NamedTuple):
    name: str
    caption: str
    look: dict[str, Any]

    def nodes(self, opened: OpenGraph) -> dict[str, SavedNode]:
        """Return those of its nodes that the graph still has, by id."""
        ids = (opened.whole or opened).graph.ids
        saved = opened.settings.get(_NODES_OF + self.name, {})
        return {node: SavedNode(*given) for node, given in saved.items() if node in ids}

    def removed_nodes(self, opened: OpenGraph) -> int:
        return len(opened.settings.get(_NODES_OF + self.name, {})) - len(self.nodes(opened))

    def look_in(self, look: Look) -> Look:
        return look.changed(self.look)


def views_in(settings: Settings) -> list[SavedView]:
    return [SavedView(*one) for one in settings.get(_STORY, [])]


def without_story(settings: Settings) -> dict[str, Any]:
    """Return the settings that could apply to other data."""
    return {
        name: value for name, value in settings.items() if name != _STORY and not name.startswith(_NODES_OF)
    }


def _keep(document: Document, views: Sequence[SavedView], what: str, **nodes: object) -> bool:
    return document.set_settings({_STORY: [list(view) for view in views], **nodes}, what=what)


def _checked(caption: str) -> str:
    limits.check("characters in a caption", len(caption), _LONGEST_CAPTION)
    return caption.strip()


def add_view(
    document: Document, caption: str, marked: Sequence[int], path_steps: Sequence[tuple[int, int]] = ()
) -> bool:
    """Add what is on show as the last view. The ``marked`` nodes get a ring, and the steps a thick line."""
    shown = document.shown
    graph = shown.graph
    views = views_in(shown.settings)
    limits.check("views in a story", len(views) + 1, limits.STORY_VIEWS)
    if not graph.n:
        raise InputError("There is no node on show to save.")
    if graph.n > limits.EXPLORED_NODES or graph.m > _MOST_EDGES:
        raise InputError(
            f"A view holds up to {limits.EXPLORED_NODES:,} nodes and {_MOST_EDGES:,} edges. "
            "Explore from a name, or filter the graph first."
        )
    positions = np.round(wait_for_jobs(shown.positions.placement().settled).astype(float), 3).tolist()
    out = graph.adjacency("out")
    onward: list[list[int]] = [[] for _ in graph.ids]
    for one, other in path_steps:
        onward[one].append(other)
    nodes = {
        node: [number, *positions[number], number in marked, out.around(number).tolist(), onward[number]]
        for number, node in enumerate(graph.ids)
    }
    look = look_in_use(shown)
    view = SavedView(
        secrets.token_hex(4), _checked(caption), {name: getattr(look, name) for name in _OF_THE_LOOK}
    )
    return _keep(document, [*views, view], "save a view", **{_NODES_OF + view.name: nodes})


def set_caption(document: Document, name: str, caption: str) -> bool:
    views = views_in(document.state.settings)
    changed = [view._replace(caption=_checked(caption)) if view.name == name else view for view in views]
    return _keep(document, changed, "change a caption")


def move_view(document: Document, name: str, by: int) -> bool:
    views = views_in(document.state.settings)
    for place, view in enumerate(views):
        if view.name == name and 0 <= place + by < len(views):
            views.insert(place + by, views.pop(place))
            return _keep(document, views, "move a view")
    return False


def remove_view(document: Document, name: str) -> bool:
    views = [view for view in views_in(document.state.settings) if view.name != name]
    return _keep(document, views, "remove a view", **{_NODES_OF + name: {}})

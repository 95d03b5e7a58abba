"""The values that panels take and return."""

from typing import Any, NotRequired, TypedDict

from dash.development.base_component import Component

Child = Component | str | None  # None takes no place on the page
Children = list[Child]


class Selected(TypedDict):
    """What the canvas, the charts and the tables have selected together."""

    kind: str  # "node", "nodes", "link", or a page's own, such as "community"
    key: Any  # a position, several, or whatever that page knows the thing by
    row: NotRequired[bool]  # whether it was made in a table

"""What a legend holds. It goes to the canvas as it is, and scripts/browser_types.py declares it there."""

from collections.abc import Mapping
from typing import Literal, TypedDict

LegendEntry = tuple[int, str, int]  # a colour code, its name, and how many have it (0 if that isn't said)


class Legend(TypedDict, total=False):
    """It explains colours or sizes. A legend of sizes has only its title and its ends."""

    kind: Literal["categories", "scale", "none"]
    title: str
    note: str
    # Of categories
    entries: list[LegendEntry]
    colours: list[str | None]  # by code, where they aren't the palette's
    keys: dict[int, str]  # by code, the key under which the look keeps a picked colour
    picked: dict[int, str]
    groups: bool  # whether the categories are communities, which get hulls and names
    of: str  # the column that a file's own colours stand for
    # Of a scale
    low: float | str  # a date is given as text
    high: float | str
    clipped: bool  # whether some values lie beyond those ends
    scale: str
    stops: Literal["scale", "split"]  # the ramp's name among the style sheet's colours
    stretch: list[int]  # under a filter, the first and the last code in use
    missing: int


def legend_of(title: str, names: Mapping[int, str]) -> Legend:
    """Return a legend of categories without counts, as a film has. ``names`` go by colour code."""
    return {"title": title, "entries": [(code, name, 0) for code, name in names.items()]}

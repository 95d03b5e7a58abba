"""How a graph is drawn. assets/canvas reads these fields, and colours.css declares the palettes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from nodelens.algorithms.errors import InputError, one_of, quote, real_number, whole_number

CHOICES = {
    "palette": {"safe": "Colour-blind safe", "muted": "Muted", "bright": "Bright"},
    "ramp": {"ocean": "Green to purple", "heat": "Yellow to red", "blues": "Blues", "greys": "Greys"},
    "scale": {
        "auto": "Automatic",
        "linear": "Linear",
        "log": "Logarithmic",
        "square root": "Square root",
        "rank": "By rank",
    },
}
SPANS = {
    "node_size": (0.3, 3.0),
    "size_range": (0.2, 3.0),
    "edge_width": (0.2, 5.0),
    "edge_opacity": (0.0, 3.0),
    "name_size": (0.6, 2.5),
    "name_count": (0.0, 5.0),
    "backbone": (0.01, 1.0),
    "pixels": (400, 6000),
}
_LONGEST_TEXT = 20_000  # characters: beneath a picture, more would not fit in an image file
HUES = 20  # in each palette
SHAPES = "●■▲◆▼⬢"
BY_SOURCE = "source"  # no edge attribute can have this name


def category_key(column: str, value: object) -> str:
    return f"{column}: {value}"


def entries_of(column: str, by_key: Mapping[str, Any]) -> dict[str, Any]:
    """Return the entries that are about one column, each by its category alone."""
    start = category_key(column, "")
    return {key.removeprefix(start): value for key, value in by_key.items() if key.startswith(start)}


def _lines(value: Any) -> str:
    """Return a text with its line breaks, and with single spaces between its words."""
    text = str(value).strip()
    if len(text) > _LONGEST_TEXT:
        raise InputError(
            f"This text has {len(text):,} characters, and a picture has room for {_LONGEST_TEXT:,}. "
            "Shorten it to have it kept."
        )
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _text(value: Any) -> str:
    """Return a text as one line."""
    return " ".join(_lines(value).split())


def _colour(value: Any) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", str(value)):
        raise InputError(f"A colour is written like #1a9e77, not {quote(value)}.")
    return str(value).lower()


def _range(value: Any) -> list[float | None]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"A range is its lowest and its highest value, not {quote(value)}.")
    low, high = (None if end is None else real_number("A range's end", end, -1e300, 1e300) for end in value)
    if low is not None and high is not None and low >= high:
        raise InputError("A range must end above its start.")
    return [low, high]


_ENTRIES: dict[str, Callable[[Any], Any]] = {
    "group_names": _text,
    "group_colours": _colour,
    "picked": _colour,
    "ranges": _range,
    "hues": lambda value: whole_number("A hue", value, 0, HUES - 1),
    "shapes": lambda value: whole_number("A shape", value, 0, len(SHAPES) - 1),
}


@dataclass(frozen=True)
class Look:
    colour: str | None = None  # a column; "" is none, and None leaves it to the file
    size: str | None = None
    label: str | None = None  # "" is the id
    palette: str = "safe"
    ramp: str = "ocean"
    scale: str = "auto"
    node_size: float = 1.0  # these three are factors
    edge_width: float = 1.0
    edge_opacity: float = 1.0
    edge_colour: str = ""  # an edge column, or BY_SOURCE
    by_weight: bool = True
    names: bool = True
    name_size: float = 1.0  # factors too
    name_count: float = 1.0
    always_named: list[str] = field(default_factory=list)  # names or ids
    size_range: float = 1.0  # a factor for how much larger the largest node is than the smallest
    shape: str = ""  # a node column
    edge_size: str = ""  # an edge column, which takes the place of the weight
    edge_label: str = ""
    backbone: float | None = None  # the share of the edges that is drawn; None leaves it to their number
    bundled: bool = False
    picked: dict[str, str] = field(default_factory=dict)  # a category's own colour, by ``category_key``
    ranges: dict[str, list[float | None]] = field(default_factory=dict)  # a scale's ends, by column name
    curved: bool = False
    hulls: bool = True  # behind communities
    tinted: bool = True  # an edge inside a community has its colour, unless a column colours the edges
    group_names: dict[str, str] = field(default_factory=dict)  # by the id of a member, as numbers may change
    group_colours: dict[str, str] = field(default_factory=dict)  # likewise
    # The hue and the shape that a category had before an edit, by ``category_key``.
    hues: dict[str, int] = field(default_factory=dict)
    shapes: dict[str, int] = field(default_factory=dict)
    pixels: float = 2400  # the width of a saved PNG
    title: str = ""
    notes: str = ""

    def changed(self, changes: Mapping[str, Any]) -> Self:
        checked, now = dict[str, Any](), asdict(self)
        for name, value in changes.items():
            if one_of("A setting of the look", name, now) in CHOICES:
                checked[name] = one_of(name, value, CHOICES[name])
            elif name in _ENTRIES:
                if not isinstance(value, Mapping):
                    raise InputError(f"{name} must be a mapping, not {quote(value)}.")
                checked[name] = {str(key): _ENTRIES[name](one) for key, one in value.items()}
            elif name == "always_named":
                if not isinstance(value, list | tuple):
                    raise InputError(f"{name} must be a list, not {quote(value)}.")
                checked[name] = list(map(_text, value))
            elif name == "title":
                checked[name] = _text(value or "")
            elif name == "notes":
                checked[name] = _lines(value or "")
            elif name in SPANS and not (name == "backbone" and value is None):
                checked[name] = real_number(name, value, *SPANS[name])
            elif isinstance(now[name], bool):
                checked[name] = bool(value)
            else:
                checked[name] = getattr(Look, name) if value is None else str(value)
        return replace(self, **checked)

"""How a graph is drawn. assets/canvas reads these fields, and colours.css declares the palettes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from nodelens.algorithms.errors import InputError, one_of, real_number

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
    "edge_width": (0.2, 5.0),
    "edge_opacity": (0.0, 3.0),
    "name_size": (0.6, 2.5),
    "name_count": (0.0, 5.0),
    "backbone": (0.01, 1.0),
    "pixels": (400, 6000),
}
_LONGEST_TEXT, _MOST_NAMES = 600, 200
BY_SOURCE = "source"  # no edge attribute can have this name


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
    backbone: float | None = (
        None  # the share of the edges that is drawn; None leaves it to the graph's density
    )
    curved: bool = False
    hulls: bool = True  # behind communities
    tinted: bool = True  # an edge inside a community has its colour, unless a column colours the edges
    group_names: dict[str, str] = field(default_factory=dict)  # by the id of a member, as numbers may change
    pixels: float = 2400  # the width of a saved PNG
    title: str = ""
    notes: str = ""

    def changed(self, changes: Mapping[str, Any]) -> Self:
        checked, now = dict[str, Any](), asdict(self)
        for name, value in changes.items():
            if one_of("A setting of the look", name, now) in CHOICES:
                checked[name] = one_of(name, value, CHOICES[name])
            elif name == "group_names":
                if not isinstance(value, Mapping):
                    raise InputError("The groups' names must be a mapping from a member's id to a name.")
                checked[name] = {
                    str(node): str(text)[:_LONGEST_TEXT] for node, text in list(value.items())[-_MOST_NAMES:]
                }
            elif name in ("title", "notes"):
                checked[name] = " ".join(str(value or "").split())[:_LONGEST_TEXT]
            elif name in SPANS and not (name == "backbone" and value is None):
                checked[name] = real_number(name, value, *SPANS[name])
            elif isinstance(now[name], bool):
                checked[name] = bool(value)
            else:
                checked[name] = getattr(Look, name) if value is None else str(value)
        return replace(self, **checked)

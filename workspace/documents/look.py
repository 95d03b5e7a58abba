"""How a graph is drawn. assets/canvas reads these fields, and colours.css declares the palettes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

from nodelens.algorithms.errors import InputError, bad_parameter, one_of, quote, real_number, whole_number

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


def _texts(value: Any) -> list[str]:
    if not isinstance(value, list | tuple):
        raise bad_parameter("always_named", f"must be a list, not {quote(value)}.")
    return list(map(_text, value))


@dataclass(frozen=True)
class Setting:
    """All that is declared about one field of the look. Its control, its check and its saving follow."""

    label: str = ""  # of its control, if the Look tool makes one for it
    group: Literal["Nodes", "Edges", "Picture"] = "Nodes"
    help: str = ""
    advanced: bool = False
    needs: Literal["weighted"] | None = None
    choices: Mapping[str, str] = field(default_factory=dict)
    span: tuple[float, float, float] | None = None  # a number's lowest value, highest value and step
    column_of: Literal["nodes", "edges"] | None = None  # if its value names a column
    check: Callable[[Any], Any] | None = None  # returns the value as it is kept, or each entry of a mapping
    undone_as: str = ""  # what Undo calls it, if not by its name
    is_typed_or_dragged: bool = False  # so quick changes are one act, as a number's are
    is_of_one_graph: bool = False  # so a saved look leaves it out


def _setting(default: Any, label: str = "", **more: Any) -> Any:
    metadata = {"setting": Setting(label, **more)}
    if isinstance(default, list | dict):
        return field(default_factory=type(default), metadata=metadata)
    return field(default=default, metadata=metadata)


_PALETTES = {"safe": "Colour-blind safe", "muted": "Muted", "bright": "Bright"}
_RAMPS = {"ocean": "Green to purple", "heat": "Yellow to red", "blues": "Blues", "greys": "Greys"}
_SCALES = {
    "auto": "Automatic",
    "linear": "Linear",
    "log": "Logarithmic",
    "square root": "Square root",
    "rank": "By rank",
}
_STROKES_ONLY = "Above 2,500 edges, lines are straight and one pixel wide."


@dataclass(frozen=True)
class Look:
    """In the order of the controls. For a column, "" is none, and None leaves the choice to the file."""

    colour: str | None = _setting(None, column_of="nodes")
    size: str | None = _setting(None, column_of="nodes")
    palette: str = _setting("safe", "Category colours", choices=_PALETTES)
    ramp: str = _setting("ocean", "Number colours", choices=_RAMPS)
    scale: str = _setting(
        "auto",
        "Scale of the colours",
        choices=_SCALES,
        help="Where a value is 0 or less, a square root stands in for the logarithm.",
    )
    node_size: float = _setting(1.0, "Size", span=(0.3, 3.0, 0.1))
    label: str | None = _setting(None, "Names from", column_of="nodes")  # "" is the id
    shape: str = _setting("", "Shape by", column_of="nodes", advanced=True)
    size_range: float = _setting(
        1.0,
        "Range of sizes",
        span=(0.2, 3.0, 0.1),
        help="How much larger the largest nodes are.",
        advanced=True,
    )
    names: bool = _setting(True)
    name_count: float = _setting(
        1.0, "How many names", span=(0.0, 5.0, 0.1), help="The largest nodes are named first.", advanced=True
    )
    name_size: float = _setting(1.0, "Size of the names", span=(0.6, 2.5, 0.1), advanced=True)
    always_named: list[str] = _setting(
        [], "Always name", check=_texts, help="Names or ids.", advanced=True, undone_as="names"
    )
    hulls: bool = _setting(True, "A hull behind each community", advanced=True)
    # None leaves the share to the number of edges.
    backbone: float | None = _setting(
        None,
        "Share of edges drawn",
        group="Edges",
        span=(0.01, 1.0, 0.01),
        help="The backbone: those that matter most to their ends. The measures still use all.",
    )
    edge_colour: str = _setting("", "Edge colour", group="Edges", column_of="edges")  # or BY_SOURCE
    edge_width: float = _setting(1.0, "Width", group="Edges", span=(0.2, 5.0, 0.1), help=_STROKES_ONLY)
    edge_opacity: float = _setting(1.0, "Opacity", group="Edges", span=(0.0, 3.0, 0.1))
    by_weight: bool = _setting(True, "Heavier edges are wider", group="Edges", needs="weighted")
    curved: bool = _setting(
        False, "Curved, so that directions and kinds part", group="Edges", undone_as="curves"
    )
    bundled: bool = _setting(
        False, "Bundled, where they run the same way", group="Edges", undone_as="bundling"
    )
    edge_size: str = _setting(
        "", "Width by", group="Edges", column_of="edges", help=_STROKES_ONLY, advanced=True
    )
    edge_label: str = _setting(
        "", "Labels from", group="Edges", column_of="edges", help="Where there is room.", advanced=True
    )
    tinted: bool = _setting(
        True, "Edges inside a community take its colour", group="Edges", advanced=True, undone_as="tint"
    )
    pixels: float = _setting(2400, "PNG width", group="Picture", span=(400, 6000, 100), help="In pixels.")
    title: str = _setting(
        "", check=lambda text: _text(text or ""), is_typed_or_dragged=True, is_of_one_graph=True
    )
    notes: str = _setting(
        "", check=lambda text: _lines(text or ""), is_typed_or_dragged=True, is_of_one_graph=True
    )
    # A category's own colour, by ``category_key``.
    picked: dict[str, str] = _setting({}, check=_colour, undone_as="colours", is_typed_or_dragged=True)
    ranges: dict[str, list[float | None]] = _setting({}, check=_range)  # a scale's ends, by column name
    # These two go by the id of a member, as a group's number may change.
    group_names: dict[str, str] = _setting({}, check=_text, is_of_one_graph=True)
    group_colours: dict[str, str] = _setting(
        {}, check=_colour, undone_as="colours", is_typed_or_dragged=True, is_of_one_graph=True
    )
    # The hue and the shape that a category had before an edit, by ``category_key``.
    hues: dict[str, int] = _setting(
        {}, check=lambda hue: whole_number("A hue", hue, 0, HUES - 1), is_of_one_graph=True
    )
    shapes: dict[str, int] = _setting(
        {}, check=lambda shape: whole_number("A shape", shape, 0, len(SHAPES) - 1), is_of_one_graph=True
    )

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Return the look with these settings, each checked."""
        names = [one_of("A setting of the look", name, SETTINGS) for name in changes]
        return replace(self, **{name: _checked(name, changes[name]) for name in names})


SETTINGS: dict[str, Setting] = {one.name: one.metadata["setting"] for one in fields(Look)}
_USUAL = Look()


def _checked(name: str, value: Any) -> Any:
    setting = SETTINGS[name]
    usual = getattr(_USUAL, name)
    if setting.choices:
        return one_of(name, value, setting.choices)
    if setting.check and isinstance(usual, dict):
        if not isinstance(value, Mapping):
            raise bad_parameter(name, f"must be a mapping, not {quote(value)}.")
        return {str(key): setting.check(one) for key, one in value.items()}
    if setting.check:
        return setting.check(value)
    if isinstance(usual, bool):
        return bool(value)
    if setting.span and not (value is None and usual is None):
        return real_number(name, value, *setting.span[:2])
    return usual if value is None else str(value)


def roles_of_columns(of: Literal["nodes", "edges"]) -> list[str]:
    """Return the settings that name a column of the nodes, or of the edges."""
    return [name for name, setting in SETTINGS.items() if setting.column_of == of]

"""Each kind of filter: its entry in the menu, its first settings, its controls, and its description."""

from dataclasses import asdict
from typing import Any, NamedTuple

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import category_texts
from nodelens.algorithms.core.windows import as_date, close_of
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.filters.kinds import (
    Bounded,
    Dates,
    Ego,
    Explored,
    Filter,
    Kinds,
    Listed,
    OfEdgeColumn,
    OfNodeColumn,
    Selection,
    Time,
    Window,
    checked_filter,
)
from nodelens.algorithms.filters.record_columns import (
    date_columns,
    is_merged_column,
    record_column,
)
from nodelens.algorithms.times.dates import in_utc, time_text
from nodelens.components.attributes import labelled, marked
from nodelens.components.frame.callback_types import Children
from nodelens.components.text import hint, icon, row
from nodelens.formats.logs.network import FIRST_ROW
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs

_STOPS = 60
_FEW_NUMBERS = 12
_MOST_VALUES = 1000
_SHAPES = {
    "largest_component": "Largest component",
    "linked": "Nodes with an edge",
    "k_core": "k-core",
    "ego": "Ego network of the selected node",
    "selection": "The selected nodes",
}


_HOW_TO_TYPE = "Type a day, a month or a year. Both ends are included."
_OF_RECORDS = {"time": "A span of time", "window": "The timeline's window", "kinds": "Kinds of tie"}


def menu(whole: OpenGraph) -> list[dict[str, Any]]:
    """Return the menu of filters. Each value is a kind, a colon and a column."""
    graph = whole.graph
    roles = whole.graph.roles
    of_records: dict[str, str] = {}
    of_edges: dict[str, str] = {}
    is_summed = bool(whole.recipe.reading.summed)  # its rows are tested in the log, where they are exact
    if roles.time and not is_summed:
        of_records["time:"] = _OF_RECORDS["time"]
    if roles.kind:
        of_records["kinds:"] = _OF_RECORDS["kinds"]
    if graph.repeated and "weight" in graph.record_arrays.data and not is_summed:
        of_records["record_range:weight"] = "weight of each record"
    dates = date_columns(graph)
    for key, column in whole.columns.of_edges.items():
        if column.source != "file" or key in (roles.time, roles.kind) or (is_summed and key == FIRST_ROW):
            continue
        if graph.repeated and not is_merged_column(graph, key):
            listed = of_records
        else:
            listed = of_edges
        if key in dates:
            listed[f"dates:{key}"] = f"{key}, with a player"
        else:
            listed[f"edge_{'categories' if column.is_grouped else 'range'}:{key}"] = key
    groups = {
        "Records by": of_records,
        "By shape": {f"{kind}:": title for kind, title in _SHAPES.items()},
        "Edges by": of_edges,
        "Nodes by": {
            f"{'categories' if column.is_grouped else 'range'}:{key}": whole.columns.title(column)
            for key, column in whole.columns.offered().items()
        },
    }
    return [
        {"group": group, "items": [{"value": value, "label": label} for value, label in items.items()]}
        for group, items in groups.items()
        if items
    ]


def first_settings(choice: str, shown: OpenGraph, selected: list[int]) -> Filter:
    kind, _, column = choice.partition(":")
    if kind == "selection":
        if not selected:
            raise InputError("Select some nodes first: Shift-drag around them in the picture.")
        return Selection(nodes=shown.graph.ids[selected])
    if kind == "ego" and shown.graph.n:
        return Ego(
            node=shown.graph.ids[selected[0] if selected else shown.graph.adjacency().degrees().argmax()]
        )
    step = checked_filter({"kind": kind, "column": column} if column else {"kind": kind})
    return step.fitted_to((shown.whole or shown).graph) if isinstance(step, OfNodeColumn) else step


def _values(step: Filter, whole: OpenGraph) -> pd.Series:
    """Return the values among which the filter chooses."""
    graph = whole.graph
    if isinstance(step, OfNodeColumn):
        return wait_for_jobs(lambda: whole.columns.values(step.column))
    if isinstance(step, OfEdgeColumn):
        return step.tested(graph)
    if isinstance(step, Kinds):
        return record_column(graph, graph.roles.kind or "kind")
    return pd.concat(
        [one for one in (graph.timeline.times, graph.timeline.ends) if one is not None and one.count()]
        or [graph.timeline.times]
    )


def _even_steps(values: Array, unit: int | None, may_stretch: bool = False) -> Array:
    """Return a slider's stops: the values, if they are few. A long tail gets steps that grow."""
    distinct = np.unique(values)
    if len(distinct) <= (_FEW_NUMBERS if may_stretch else _STOPS):
        return distinct
    low = distinct[0]
    middle = distinct[len(distinct) // 2]
    high = distinct[-1]
    if may_stretch and np.median(values) - low < 0.1 * (high - low):
        first = unit or (middle - low) / 10
        return np.unique(low + _in_units(np.geomspace(first, high - low + first, _STOPS) - first, unit))
    if unit is None:
        step = (high - low) / (_STOPS - 1)
    else:
        step = unit * np.ceil((high - low) / unit / (_STOPS - 1))
    return np.unique(np.minimum(low + step * np.arange(_STOPS), high))


def _in_units(values: Array, unit: int | None) -> Array:
    if unit is None:
        return values
    return unit * np.rint(values / unit)


def _counts(values: Array, stops: Array) -> list[int]:
    """Return how many values are nearest to each stop."""
    return np.bincount(np.searchsorted((stops[1:] + stops[:-1]) / 2, values), minlength=len(stops)).tolist()


class Stops(NamedTuple):
    """What a range's slider and its histogram stand for: a column's values, or even steps among them."""

    values: list[Any]
    counts: list[int]

    @classmethod
    def of(cls, step: Filter, whole: OpenGraph) -> "Stops":
        column = _values(step, whole).dropna()
        if column.dtype.kind == "M":
            column = in_utc(column)
            by_day = (column.max() - column.min()) > pd.Timedelta(days=5)
            ticks = column.dt.floor("D" if by_day else "s").dt.as_unit("s").astype("int64").to_numpy()
            stops = _even_steps(ticks, 86_400 if by_day else 1)
            texts = pd.to_datetime(stops, unit="s").strftime("%Y-%m-%d" if by_day else "%Y-%m-%d %H:%M:%S")
            return cls(texts.tolist(), _counts(ticks, stops))
        if column.dtype.kind not in "iufb":
            raise InputError("This column no longer holds numbers.")
        numbers = column.to_numpy(float)
        numbers = numbers[np.isfinite(numbers)]
        stops = _even_steps(numbers, None if (numbers % 1).any() else 1, may_stretch=True)
        rounded = np.unique(
            [stop if stop % 1 == 0 or abs(stop) >= 1000 else float(f"{stop:.4g}") for stop in stops]
        )
        return cls(rounded.tolist(), _counts(numbers, rounded))

    def bounds(self, places: list[int]) -> dict[str, Any]:
        """Return the bounds for the slider's places. At its end, the slider sets no bound."""
        low, high = (min(place, len(self.values) - 1) for place in places)
        return {
            "low": self.values[low] if low else None,
            "high": self.values[high] if high < len(self.values) - 1 else None,
        }

    @property
    def are_dates(self) -> bool:
        return isinstance(self.values[0], str)

    def _comparable(self) -> pd.Index:
        if self.are_dates:
            return pd.to_datetime(self.values, utc=True)
        return pd.Index(self.values)

    def _bound(self, bound: Any, is_end: bool = False) -> Any:
        if self.are_dates:
            if is_end and isinstance(bound, str):
                return close_of(bound)
            return as_date(bound)
        if isinstance(bound, str):
            raise InputError(f"This column holds numbers, and {quote(bound)} is none.")
        return bound

    def places(self, step: Bounded) -> list[int]:
        last = len(self.values) - 1
        if step.low is None:
            low = 0
        else:
            low = int((self._comparable() < self._bound(step.low)).sum())
        high = last
        if step.high is not None:
            high = int((self._comparable() <= self._bound(step.high, is_end=True)).sum()) - 1
        return [min(low, last), max(high, min(low, last))]


def field(number: int, name: str) -> dict[str, Any]:
    return {"filter": number, "field": name}


def _named(label: str) -> dict[str, Any]:
    return labelled(label) | {"size": "xs"}


def histogram(stops: Stops, places: list[int] | None = None, **sets: Any) -> html.Div:
    """Return a histogram. assets/histograms.mjs turns a drag over it into the places of a range."""
    low, high = places or (0, len(stops.values))
    bars = [
        html.Span(
            style={"height": f"{max(100 * count / max(stops.counts), 4) if count else 0:.0f}%"},
            className="" if low <= place <= high else "outside",
            title=f"{str(value).removesuffix('.0')}: {count:,}",
        )
        for place, (value, count) in enumerate(zip(stops.values, stops.counts, strict=True))
    ]
    return html.Div(bars, className="histogram", **marked(**sets))


def _range_form(number: int, step: Bounded, whole: OpenGraph) -> Children:
    if not (stops := Stops.of(step, whole)).values:
        raise InputError("This column has no values.")
    box = dmc.TextInput if stops.are_dates else dmc.NumberInput
    more: dict[str, Any] = (
        {} if box is dmc.TextInput else {"hideControls": True, "allowedDecimalSeparators": [".", ","]}
    )
    low, high = (
        box(
            id=field(number, end),
            value="" if bound is None else bound,
            placeholder=str(stops.values[at]).removesuffix(".0"),
            debounce=700,
            w=max(92, 20 + 7 * len(str(stops.values[-1]))),
            **more,
            **_named(label),
        )
        for end, bound, at, label in (("low", step.low, 0, "From"), ("high", step.high, -1, "To"))
    )
    slider = dmc.RangeSlider(
        id=field(number, "places"),
        min=0,
        max=max(len(stops.values) - 1, 1),
        minRange=0,
        value=stops.places(step),
        size="sm",
        className="no-bubble",
        thumbFromLabel="From",
        thumbToLabel="To",
    )
    player = html.Button(
        [icon("play"), "Play"],
        className="tool",
        title="The end moves on. Where the range has a start, that follows.",
        **marked(plays=number),
    )
    return [
        html.Div(
            [
                low,
                html.Div(
                    [
                        html.Div(histogram(stops, stops.places(step), slider=number), id={"bars": number}),
                        slider,
                    ]
                ),
                high,
            ],
            className="range",
        ),
        row(
            hint(_HOW_TO_TYPE if stops.are_dates else "Both ends are included."),
            player if isinstance(step, Dates) else None,
        )
        if isinstance(step, Time | Dates)
        else None,
    ]


def form(number: int, step: Filter, whole: OpenGraph) -> Children:
    if isinstance(step, Bounded):
        return _range_form(number, step, whole)
    if isinstance(step, Window):
        return [hint(f"From {time_text(step.start)} until {time_text(step.end)}. Move it under the picture.")]
    if isinstance(step, Listed):
        codes, texts = category_texts(_values(step, whole))
        counts = np.bincount(codes, minlength=len(texts))
        listed = {
            "=" + texts[at]: f"{texts[at] or 'no value'} ({counts[at]:,})"
            for at in np.argsort(-counts, kind="stable")[:_MOST_VALUES]
        }
        chosen = ["=" + value for value in step.values]  # a menu's value can't be empty
        data = [
            {"value": value, "label": listed.get(value, value[1:])}
            for value in dict.fromkeys([*listed, *chosen])
        ]
        return [
            dmc.MultiSelect(
                id=field(number, "values"),
                data=data,
                value=chosen,
                placeholder="Choose what to keep",
                searchable=True,
                limit=100,
                **_named("Values to keep"),
            )
        ]
    if isinstance(step, Explored):
        return [hint("Explore adds nodes to these, and takes them away.")]
    if isinstance(step, Selection):
        choices = [{"value": "keep", "label": "Keep them"}, {"value": "hide", "label": "Hide them"}]
        return [
            dmc.SegmentedControl(
                id=field(number, "invert"),
                data=choices,
                value="hide" if step.invert else "keep",
                size="xs",
            )
        ]
    boxes = [
        (name, label) for name, label in (("k", "Least degree, k"), ("hops", "Hops")) if hasattr(step, name)
    ]
    return [
        html.Div(
            [
                html.Span(label),
                dmc.NumberInput(
                    id=field(number, name),
                    value=getattr(step, name),
                    min=0,
                    allowDecimal=False,
                    debounce=300,
                    w=84,
                    **_named(label),
                ),
            ],
            className="control choice",
        )
        for name, label in boxes
    ]


def title(step: Filter, whole: OpenGraph) -> str:
    if isinstance(step, OfNodeColumn):
        return f"Nodes by {step.column}"
    if isinstance(step, OfEdgeColumn):
        is_of_edges = step.is_of_merged_edges(whole.graph) or not whole.graph.repeated
        return f"{'Edges' if is_of_edges else 'Records'} by {step.column}"
    if isinstance(step, Ego):
        return f"Around {whole.names.get(step.node, step.node)}"
    if isinstance(step, Explored):
        return counted(len(step.nodes), "explored node")
    if isinstance(step, Selection):
        return counted(len(step.nodes), "selected node")
    return (_OF_RECORDS | _SHAPES)[step.kind]


def describe(step: Filter, whole: OpenGraph) -> str:
    words = {
        "low": "from {}",
        "high": "up to {}",
        "start": "from {}",
        "end": "until {}",
        "k": "k = {}",
        "hops": "within {} hops",
        "invert": "hidden",
    }
    fields = asdict(step)
    said = [
        text.format(fields[name])
        for name, text in words.items()
        if fields.get(name) is not None and fields[name] is not False
    ]
    return ", ".join([title(step, whole), *said, *fields.get("values", ())])

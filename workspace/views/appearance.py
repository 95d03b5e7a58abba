"""From a column to what the canvas shows: a colour code or a size for each node, and a name."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.times.dates import date_texts, in_utc
from nodelens.formats.values import looks
from nodelens.workspace.documents.look import HUES, SHAPES
from nodelens.workspace.views.legends import Legend
from nodelens.workspace.views.style_constants import STYLE

OTHER: int = STYLE.OTHER
MISSING: int = STYLE.MISSING
TOP_OF_SCALE: int = STYLE.TOP_OF_SCALE


Span = Sequence[float | None] | None  # the ends that the user gave a scale
Earlier = Mapping[str, int] | None  # the hues or the shapes that categories had before an edit


class Colouring(NamedTuple):
    codes: Array  # uint8: a hue or a place on the scale, OTHER or MISSING
    legend: Legend


def are_numbers(names: pd.Series) -> bool:
    """Return True if the names are mere numbers. Such names say little, so fewer of them are drawn."""
    return bool(names[:100].str.isdigit().all())


def hues_of(counts: Array) -> Array:
    """Return a hue for each category, in their order. When hues run out, only the largest get one."""
    coloured = np.sort(np.argsort(-counts, kind="stable")[:HUES])
    if len(counts) > HUES and counts.max() > 1:
        coloured = coloured[counts[coloured] > 1]
    hues = np.full(len(counts), OTHER, np.uint8)
    hues[coloured] = np.arange(len(coloured))
    return hues


def _with_earlier(codes: Array, names: Sequence[Any] | pd.Index, earlier: Earlier, count: int) -> Array:
    """Return the codes, changed so that each category has the one that it had before an edit.

    Only codes below ``count`` belong to a single category. A newcomer gets the lowest one that is free.
    """
    if not earlier:
        return codes
    codes = codes.copy()
    free = list(range(count))
    newcomers = []
    for place in np.flatnonzero(codes < count):
        code = earlier.get(str(names[int(place)]))
        if code in free:
            codes[place] = code
            free.remove(code)
        else:
            newcomers.append(place)
    codes[newcomers] = free[: len(newcomers)]
    return codes


def name_of_the_rest(names: pd.Index) -> str:
    """Return the legend's text for the categories that share grey. A single one keeps its name."""
    if len(names) == 1:
        return str(names[0])
    return f"{len(names):,} more"


def category_legend(
    names: Sequence[Any] | pd.Index, counts: Array, missing: int = 0, earlier: Earlier = None
) -> Legend:
    hues = _with_earlier(hues_of(counts), names, earlier, HUES)
    rest = hues == OTHER
    entries = [
        (int(hues[place]), str(names[int(place)]), int(counts[place])) for place in np.flatnonzero(~rest)
    ]
    if rest.any():
        entries.append((OTHER, name_of_the_rest(pd.Index(names)[rest]), int(counts[rest].sum())))
    if missing:
        entries.append((MISSING, "no value", missing))
    return {"kind": "categories", "entries": entries}


def categories_of(column: pd.Series) -> tuple[Array, pd.Index, Array]:
    """Return each node's category (-1 for none), the categories in order, and their sizes."""
    codes, names = pd.factorize(column.astype(object), sort=True)
    return codes, names, np.bincount(codes[codes >= 0], minlength=len(names))


def by_category(column: pd.Series, earlier: Earlier = None) -> Colouring:
    codes, names, counts = categories_of(column)
    hues = np.append(_with_earlier(hues_of(counts), names, earlier, HUES), np.uint8(MISSING))
    return Colouring(hues[codes], category_legend(names, counts, int((codes < 0).sum()), earlier))


def by_shape(column: pd.Series, earlier: Earlier = None) -> tuple[Array, dict[int, str]]:
    """Return each node's shape, and what each shape stands for.

    The commonest categories get a shape each. Where there are too many, the rest share the last.
    """
    values = column.astype(object).fillna("no value").astype(str)
    names = values.value_counts().index
    own = len(SHAPES) if len(names) <= len(SHAPES) else len(SHAPES) - 1
    shapes = _with_earlier(np.minimum(np.arange(len(names)), own), names, earlier, own)
    titles = dict(zip(shapes[:own].tolist(), names[:own], strict=True))
    if len(names) > own:
        titles[own] = "other"
    return shapes[names.get_indexer(values)].astype(np.uint8), titles


def by_known_category(column: pd.Series, known: pd.Series, earlier: Earlier = None) -> Colouring:
    """Return a colouring in the hues that the categories have in ``known``."""
    _, names, counts = categories_of(known)
    places = names.get_indexer(column.astype(object))
    codes = np.append(_with_earlier(hues_of(counts), names, earlier, HUES), np.uint8(OTHER))[places]
    codes[column.isna().to_numpy()] = MISSING
    listed = category_legend(names, counts, earlier=earlier)["entries"]
    entries = [entry for entry in listed if entry[0] != OTHER]
    entries += (OTHER, "other", 0), (MISSING, "no value", 0)
    return among(codes, {"kind": "categories", "entries": entries})


def by_edge_sign(signs: pd.Series) -> Colouring:
    """Return a colouring of edges by their signs.

    Negative edges are usually few, so they get vermilion among grey.
    """
    entries = [(OTHER, "positive", 0), (5, "negative", 0), (MISSING, "zero", 0)]
    codes = np.select([signs == "positive", signs == "negative"], [OTHER, 5], MISSING).astype(np.uint8)
    return among(codes, {"kind": "categories", "entries": entries})


def _entries_by(column: pd.Series, codes: Array) -> list[tuple[int, str, int]]:
    """Return a legend, if each of the column's values has its own colour. The rarest values may share one."""
    values, names = pd.factorize(column[codes >= 0], use_na_sentinel=False)
    pairs = pd.DataFrame({"code": codes[codes >= 0], "value": values}).drop_duplicates()
    sharing = pairs["code"].value_counts()
    has_run_out = len(sharing) > HUES and (sharing > 1).sum() == 1
    if not pairs["value"].is_unique or not (sharing.max() == 1 or has_run_out):
        return []
    texts = ["no value" if pd.isna(name) else str(name) for name in names]
    return [
        (code, texts[value] if sharing[code] == 1 else f"{sharing[code]:,} more", int((codes == code).sum()))
        for code, value in pairs.drop_duplicates("code").to_numpy().tolist()
    ]


def by_own_colour(colours: pd.Series, nodes: pd.DataFrame) -> Colouring:
    """Return the colours that a file gives its nodes, named by any column that they stand for."""
    for kept in (0xF0, 0xE0, 0xC0):  # a gradient has more colours than there are codes
        if colours.nunique() > OTHER:
            middle = (0x100 - kept) // 2
            rounded = {
                one: looks.hex_of_channels(*(part & kept | middle for part in bytes.fromhex(one[1:])))
                for one in colours.dropna().unique()
            }
            colours = colours.map(rounded)
    codes, palette = pd.factorize(colours)
    entries = []
    about: Legend = {"note": "as in the file"}
    for name, column in nodes.items() if len(palette) <= HUES + 2 else ():
        if name != colours.name and (entries := _entries_by(column, codes)):
            about = {"note": f"as in the file, by {name}", "of": name}
            break
    legend: Legend = {"kind": "categories", "entries": entries, "colours": palette.tolist(), **about}
    return Colouring(np.where(codes < 0, MISSING, codes).astype(np.uint8), legend)


def colouring(
    column: pd.Series,
    categorical: bool,
    nodes: pd.DataFrame,
    scale: str = "auto",
    span: Span = None,
    earlier: Earlier = None,
) -> Colouring:
    if not categorical:
        if column.attrs.get("signed") and not span:
            return by_sign(column)
        return by_scale(column, scale, span)
    if column.name == looks.column_for(nodes, "color"):
        own = looks.colours_of(column)
    else:
        own = None
    if own is None:
        return by_category(column, earlier)
    return by_own_colour(own, nodes)


def among(codes: Array, legend: Legend) -> Colouring:
    """Return the legend of a larger graph, with only the categories that occur in ``codes``."""
    counts = np.bincount(codes, minlength=256).tolist()
    entries = [(code, name, counts[code]) for code, name, *_ in legend.get("entries", ()) if counts[code]]
    legend = legend | {"entries": entries}
    for part in ("keys", "picked"):
        if part in legend:
            legend[part] = {code: value for code, value in legend[part].items() if counts[code]}
    return Colouring(codes, legend)


def _numbers(column: pd.Series) -> tuple[Array, Array]:
    """Return the values as numbers, and which of them are known. Dates count in seconds."""
    if column.dtype.kind == "M":
        column = (in_utc(column) - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds()
    values = column.to_numpy(np.float64, na_value=np.nan)
    return values, np.isfinite(values)


def _extremes(column: pd.Series, low: float, high: float) -> Legend:
    """Return the ends of a scale for a legend, which shows dates as text."""
    if column.dtype.kind != "M" or not column.count():
        return {"low": float(low), "high": float(high)}
    ends = pd.Series([column.min(), column.max()])
    first, last = date_texts(ends.dt.floor("D" if high - low > 5 * 86_400 else "s"))
    return {"low": first, "high": last}


def _within(column: pd.Series, span: Span) -> tuple[Array, Array, float, float, Legend]:
    """Return the values clipped to the scale, which of them are known, its ends, and those for a legend."""
    values, known = _numbers(column)
    least, most = (values[known].min(), values[known].max()) if known.any() else (0, 0)
    first, last = span if span and column.dtype.kind != "M" else (None, None)
    if first is None:
        low = least if last is None else min(least, last)
    else:
        low = first
    high = max(most, low) if last is None else last
    ends = _extremes(column, low, high)
    if least < low or most > high:
        ends["clipped"] = True
    return np.clip(values, low, high), known, low, high, ends


def ends_among(column: pd.Series, legend: Legend, span: Span = None) -> Legend:
    """Return the ends of a larger graph's scale, drawn in to these values. An end that was typed stays."""
    values, known = _numbers(column)
    if not known.any():
        return {"low": "none", "high": "none", "clipped": False}
    least = values[known].min()
    most = values[known].max()
    if column.dtype.kind == "M":
        return _extremes(column, least, most)
    low, high = np.clip([least, most], legend["low"], legend["high"]).tolist()
    first, last = span or (None, None)
    return {
        "low": low if first is None else first,
        "high": high if last is None else last,
        "clipped": bool(legend.get("clipped") and (least < low or most > high)),
    }


def scale_among(column: pd.Series, codes: Array, legend: Legend, span: Span = None) -> Legend:
    """Return a larger graph's legend for these values. Its ramp runs only through the ``codes`` they have."""
    on_scale = codes[codes != MISSING]
    first, last = span if span and column.dtype.kind != "M" else (None, None)
    stretch = [
        int(on_scale.min(initial=TOP_OF_SCALE)) if first is None else 0,
        int(on_scale.max(initial=0)) if last is None else TOP_OF_SCALE,
    ]
    changes: Legend = {"stretch": stretch, "missing": len(codes) - len(on_scale)}
    return legend | ends_among(column, legend, span) | changes


def by_scale(column: pd.Series, scale: str = "auto", span: Span = None) -> Colouring:
    """Return a colouring along a ramp.

    A long tail would leave most nodes one colour, so it gets a logarithmic or square-root scale.
    """
    values, known, low, high, extremes = _within(column, span)
    middle = np.median(values[known]) if known.any() else low
    share = (np.where(known, values, low) - low) / ((high - low) or 1)
    if scale == "auto":
        has_tail = column.dtype.kind != "M" and low >= 0 and middle - low < 0.12 * (high - low)
        if not has_tail:
            scale = "linear"
        elif low > 0 and middle**2 < low * high:
            scale = "log"
        else:
            scale = "square root"
    if scale == "log" and 0 < low < high:
        share = np.log1p(share * (high / low - 1)) / np.log(high / low)
    elif scale in ("log", "square root"):  # a logarithm has no place for 0
        scale = "square root"
        share = np.sqrt(share)
    elif scale == "rank":
        ranks = pd.Series(values).where(known).rank(method="min").fillna(1).to_numpy() - 1
        share = ranks / (ranks.max(initial=0) or 1)
    codes = np.where(known, np.rint(share * TOP_OF_SCALE), MISSING).astype(np.uint8)
    legend: Legend = {
        "kind": "scale",
        **extremes,
        "scale": scale,
        "missing": int((~known).sum()),
    }
    return Colouring(codes, legend)


def by_sign(column: pd.Series) -> Colouring:
    """Return a colouring in two hues that meet at 0.

    The scale stops short of outliers, or they would leave the rest blank.
    """
    values, known = _numbers(column)
    most, top = np.quantile(np.abs(values[known]), [0.9, 1]) if known.any() else (0, 0)
    end = (min(top, 1.5 * most) if most > 1e-6 * top else top) or 1
    share = np.clip(np.nan_to_num(values) / end, -1, 1) / 2 + 0.5
    legend: Legend = {
        "kind": "scale",
        "stops": "split",
        "low": -float(end),
        "high": float(end),
        "scale": "clipped" if end < top else "linear",
        "missing": int((~known).sum()),
    }
    return Colouring(np.where(known, np.rint(share * TOP_OF_SCALE), MISSING).astype(np.uint8), legend)


def sizes(column: pd.Series, as_width: bool = False, span: Span = None) -> tuple[Array, Legend]:
    """Return sizes from 0 to 1, and their legend.

    A node's area grows with its value, or with ``as_width`` its width.
    """
    values, known, low, high, extremes = _within(column, span)
    if high > low:
        share = (np.where(known, values, low) - low) / (high - low)
    else:
        share = np.full(len(values), 0.1)
    return (share if as_width else np.sqrt(share)).astype(np.float32), extremes


def pixel_columns(table: pd.DataFrame) -> list[str]:
    """Return the columns that are named like pixel 0, pixel 1, ..., if they make a square."""
    names = [name for name in table if re.fullmatch(r"pixel[ _]?\d+(_\d+)?", name, re.IGNORECASE)]
    is_square = len(names) >= 16 and math.isqrt(len(names)) ** 2 == len(names)
    if is_square and all(table[name].dtype.kind in "iuf" for name in names):
        return names
    return []


def inks(pixels: pd.DataFrame) -> list[int]:
    """Return one row's values, stretched from 0 to 255."""
    values = np.nan_to_num(pixels.to_numpy(np.float64, na_value=0)[0], posinf=0, neginf=0)
    return np.rint(255 * (values - values.min()) / (np.ptp(values) or 1)).astype(int).tolist()


def ends_in_words(legend: Legend) -> list[str]:
    """Return a scale's lowest and highest value, with as many digits as tell them apart."""
    low = legend["low"]
    high = legend["high"]
    if isinstance(low, str) or isinstance(high, str):
        return [str(low), str(high)]
    digits = next((count for count in range(3, 12) if f"{low:.{count}g}" != f"{high:.{count}g}"), 3)
    return [
        f"{end:,.0f}" if abs(end) >= 10_000 else f"{end:.{max(digits, len(str(int(abs(end)))))}g}"
        for end in (low, high)
    ]


def size_note(what: str, title: str, extremes: Legend) -> str:
    return f"{what}: {title}, {' to '.join(ends_in_words(extremes))}" + (
        ", clipped" if extremes.get("clipped") else ""
    )

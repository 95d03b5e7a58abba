"""The seeds that a visitor has chosen, and their spreading in the form that the player takes."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.recording import UNREACHED, Recording
from nodelens.algorithms.labels.seeds import sample_labels
from nodelens.algorithms.labels.tidying import gap_marks, tidy_labels
from nodelens.algorithms.points.similarity import is_named_like_a_label
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import (
    MISSING,
    TOP_OF_SCALE,
    categories_of,
    category_legend,
    hues_of,
    pixel_columns,
)
from nodelens.workspace.views.film import Film, Shot, quickening
from nodelens.workspace.views.legends import Legend

Seeds = tuple[tuple[int, str | float], ...]  # each seed's position and label
_MOST_LABELS = 50  # a file with more columns of categories holds features, such as words


def _labels_first(names: list[str]) -> list[str]:
    return sorted(names, key=lambda name: not is_named_like_a_label(name))


def _own_columns(opened: OpenGraph) -> pd.DataFrame:
    return opened.graph.nodes.drop(columns=pixel_columns(opened.graph.nodes))


def class_columns(opened: OpenGraph) -> list[str]:
    """Return the columns that can be the truth: the file's own first, and then the communities."""
    columns = opened.columns.of_file
    own = [
        name
        for name, column in _own_columns(opened).items()
        if columns[name].is_grouped and 2 <= column.nunique() <= min(limits.CLASSES, column.count() / 2)
    ]
    community = [opened.columns.key_of("community")]
    if len(own) > _MOST_LABELS and not any(map(is_named_like_a_label, own)):
        return [*community, *own]
    return [*_labels_first(own), *community]


def number_columns(opened: OpenGraph) -> list[str]:
    columns = opened.columns.of_file
    own = _own_columns(opened).items()
    return _labels_first(
        [name for name, column in own if columns[name].kind == "number" and column.min() < column.max()]
    )


def columns_with_gaps(opened: OpenGraph) -> list[str]:
    """Return the columns that have gaps.

    Names and other text that never repeats can't be predicted, so they come last.
    """
    gappy = {
        name: column.dtype.kind not in "iuf" and column.nunique() > max(0.7 * column.count(), 20)
        for name, column in _own_columns(opened).items()
        if column.count() and (column.hasnans or gap_marks(column))
    }
    return sorted(_labels_first(list(gappy)), key=gappy.__getitem__)


def numbers_in(opened: OpenGraph, column: str) -> pd.Series:
    values = opened.columns.values(column).astype(float)
    return values.where(np.isfinite(values))


def classes_in(opened: OpenGraph, column: str) -> tuple[pd.Series, pd.Series]:
    """Return each node's class as text, and the size of each class in the legend's order.

    Past the limit, nodes of the smallest classes count as unknown.
    """
    codes, names, counts = categories_of(tidy_labels(opened.columns.values(column))[0])
    kept = np.sort(np.argsort(-counts, kind="stable")[: limits.CLASSES])
    texts = names.astype(str)
    truth = opened.graph.series(texts.array.take(codes, allow_fill=True), column)
    return truth.where(np.isin(codes, kept)), pd.Series(counts[kept], texts[kept])


def choose_seeds(
    graph: Graph, truth: pd.Series | None, per_class: int, seed: int, clicked: dict[int, Hashable | None]
) -> Seeds:
    """Return a sample of the truth, and the user's clicks over it.

    Lone nodes spread nothing, so none is drawn.
    Numbers count as one class.
    """
    sampled: dict[int, Any] = {}
    numeric = truth is not None and truth.dtype.kind == "f"
    if truth is not None:
        known = truth.reset_index(drop=True)[graph.adjacency().degrees() > 0]
        sampled = known[sample_labels(0 * known if numeric else known, per_class, seed).index].to_dict()
    chosen: Any = (sampled | clicked).items()
    return tuple(
        sorted((node, label if numeric else str(label)) for node, label in chosen if label is not None)
    )


def player_packet(recording: Recording, sizes: pd.Series | None, key: str, rests: bool = False) -> bytes:
    """Return the film of labels spreading.

    Classes take the hues that their column has. ``sizes`` is from ``classes_in``; None for numbers.
    """
    shots = [
        Shot(
            caption=f"step {step}",
            title=f"Labels spreading from the seeds, at step {step}",
            wait=quickening(shot),
        )
        for shot, step in enumerate(recording.steps)
    ]
    settled = "Labels spread from the seeds, until they no longer change"
    shots.append(Shot(caption="limit", title=settled, wait=quickening(len(shots))))
    classes = recording.result.scores.columns
    winners = recording.frames[:, 0]
    shares = recording.frames[:, 1]
    if sizes is None:
        scale: Legend = {
            "title": "predicted",
            "kind": "scale",
            "low": classes[0],
            "high": classes[1],
            "scale": "linear",
            "missing": 1,
        }
        codes = np.where(winners == UNREACHED, MISSING, np.minimum(winners, TOP_OF_SCALE))
        return Film(shots, scale, codes, column=key, rests=rests).packet()
    hues = np.full(UNREACHED + 1, MISSING, np.uint8)
    hues[: len(classes)] = hues_of(sizes.to_numpy())[sizes.index.get_indexer(classes)]
    chance = 255 / len(classes) if len(classes) > 1 else 0  # the least share that a winning class can have
    intensity = (50 + 205 * np.maximum(np.arange(256) - chance, 0) / (255 - chance)).round().astype(np.uint8)
    entries = [(hue, name, 0) for hue, name, _ in category_legend(sizes.index, sizes.to_numpy())["entries"]]
    legend: Legend = {
        "title": "predicted",
        "entries": [*entries, (MISSING, "not reached", 0)],
        "note": "paler: less confident",
    }
    return Film(shots, legend, hues[winners], intensity[shares], column=key, rests=rests).packet()

"""The seeds that a visitor has chosen, and their spreading in the form that the player takes."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.recording import UNREACHED, Recording
from nodelens.algorithms.labels.seeds import sample_labels
from nodelens.workspace.appearance import MISSING, categories_of, category_legend, hues_of
from nodelens.workspace.film import Film, Shot, quickening
from nodelens.workspace.open_graph import OpenGraph

Seeds = tuple[tuple[int, str], ...]  # each seed's position and class


def class_columns(opened: OpenGraph) -> list[str]:
    """Columns that can be the truth: the file's own first, and then the communities."""
    categorical = opened.columns()
    own = [
        name
        for name, column in opened.graph.nodes.items()
        if categorical[name] and 2 <= column.nunique() <= min(limits.CLASSES, column.count() / 2)
    ]
    return [*own, opened.computed_name("community")]


def classes_in(opened: OpenGraph, column: str) -> tuple[pd.Series, pd.Series]:
    """Each node's class as text, and the size of each class in the legend's order.

    Past the limit, nodes of the smallest classes count as unknown.
    """
    codes, names, counts = categories_of(opened.column(column))
    kept = np.sort(np.argsort(-counts, kind="stable")[: limits.CLASSES])
    texts = names.astype(str)
    truth = opened.graph.series(texts.array.take(codes, allow_fill=True), column)
    return truth.where(np.isin(codes, kept)), pd.Series(counts[kept], texts[kept])


def choose_seeds(
    graph: Graph, truth: pd.Series | None, per_class: int, seed: int, clicked: dict[int, Hashable | None]
) -> Seeds:
    """A sample of the truth, and the user's clicks over it. Lone nodes spread nothing, so none is drawn."""
    linked = graph.adjacency().degrees() > 0
    sampled = (
        {}
        if truth is None
        else dict(sample_labels(truth.reset_index(drop=True)[linked], per_class, seed).items())
    )
    return tuple(
        sorted((node, str(label)) for node, label in (sampled | clicked).items() if label is not None)
    )


def player_packet(recording: Recording, sizes: pd.Series, column: str) -> bytes:
    """Classes take the hues that their column has. ``sizes`` is as from ``classes_in``."""
    hues = np.full(UNREACHED + 1, MISSING, np.uint8)
    classes = recording.result.scores.columns
    hues[: len(classes)] = hues_of(sizes.to_numpy())[sizes.index.get_indexer(classes)]
    chance = 255 / len(classes) if len(classes) > 1 else 0  # the least share that a winning class can have
    intensity = (50 + 205 * np.maximum(np.arange(256) - chance, 0) / (255 - chance)).round().astype(np.uint8)
    captions = [*(f"step {step}" for step in recording.steps), "limit"]
    shots = [Shot(caption=caption, wait=quickening(shot)) for shot, caption in enumerate(captions)]
    entries = [(hue, name) for hue, name, _ in category_legend(sizes.index, sizes.to_numpy())["entries"]]
    legend = {
        "title": column,
        "entries": [*entries, (MISSING, "not reached")],
        "note": "paler: less confident",
    }
    winners, shares = recording.frames[:, 0], recording.frames[:, 1]
    return Film(shots, legend, hues[winners], intensity[shares], column=column).packet()

"""Label spreading step by step, kept small enough to play in a browser."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms import progress
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.propagate import Propagation, decide
from nodelens.algorithms.labels.seeds import Labels, Seeds
from nodelens.algorithms.labels.spreading import Spreading

UNREACHED = 255
_MOST_STEPS = 120
_FRAME_BYTES = 16_000_000
_SETTLED = 1e-3


@dataclass(frozen=True)
class Recording:
    result: Propagation  # the exact limit, which is also the last frame
    frames: Array  # uint8, frame × (class, confidence in 255ths) × node
    steps: list[int]  # the step that each frame but the last shows
    curves: pd.DataFrame  # by step: distance from the limit, share of nodes reached, and accuracy
    accuracy: float | None  # of the limit, on nodes whose truth is known and that are not seeds
    commonest: float | None  # what always guessing their commonest class would score
    tested: int


def _frame(scores: Array) -> Array:
    codes, confidence = decide(scores)
    return np.array([np.where(codes < 0, UNREACHED, codes), np.rint(255 * confidence)], np.uint8)


def record_spreading(
    graph: Graph, labels: Labels, alpha: float = 0.9, weighted: bool = True, truth: pd.Series | None = None
) -> Recording:
    """Iterate until within 0.1% of the limit, or for 120 steps. A large graph keeps fewer late frames."""
    seeds = Seeds.of(graph, labels)
    problem = Spreading(graph, seeds, alpha, weighted)
    with progress.stage(0, 0.5):
        limit = problem.limit()

    known = pd.Series(index=graph.ids, dtype=object) if truth is None else truth.reindex(graph.ids)
    tested = np.setdiff1d(np.flatnonzero(known.notna()), seeds.nodes)
    answers = seeds.classes.get_indexer(known.iloc[tested].astype(object))

    def accuracy(frame: Array) -> float | None:
        return float((frame[0, tested] == answers).mean()) if len(tested) else None

    room = max(_FRAME_BYTES // (2 * graph.n) - 2, 2)
    worth_keeping = (
        {0, *np.geomspace(1, _MOST_STEPS, room).round()} if room < _MOST_STEPS else range(_MOST_STEPS + 1)
    )
    frames, steps, rows = [], [], []
    for step, scores in enumerate(problem.iterates()):
        progress.report(0.5 + 0.5 * step / _MOST_STEPS)
        frame = _frame(scores)
        distance = float(np.linalg.norm(scores - limit) / np.linalg.norm(limit))
        rows.append((distance, float((frame[0] != UNREACHED).mean()), accuracy(frame)))
        if step in worth_keeping:
            frames.append(frame)
            steps.append(step)
        if distance < _SETTLED or step == _MOST_STEPS:
            break
    frames.append(_frame(limit))
    return Recording(
        result=Propagation.from_scores(graph, seeds.classes, limit),
        frames=np.array(frames),
        steps=steps,
        curves=pd.DataFrame(rows, columns=["distance", "reached", "accuracy"]).rename_axis("step"),
        accuracy=accuracy(frames[-1]),
        commonest=float(known.iloc[tested].value_counts().max() / len(tested)) if len(tested) else None,
        tested=len(tested),
    )

"""Labelling step by step, kept small enough to play in a browser."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.labels.propagate import Propagation, Solution, decide
from nodelens.algorithms.runtime import progress

UNREACHED = 255
_MOST_STEPS = 120
_FRAME_BYTES = 16_000_000
_SETTLED = 1e-3


@dataclass(frozen=True)
class Recording:
    result: Propagation  # the exact limit, which is also the last frame
    frames: Array  # uint8, frame × (class, confidence in 255ths) × node; a number is a class in 254ths
    steps: list[int]  # the step that each frame but the last shows
    curves: pd.DataFrame  # by step: distance from the limit, share of nodes reached, and accuracy
    accuracy: float | None  # of the limit, on nodes whose truth is known and that are not seeds
    tested: int


def _frame(shares: Array, numeric: bool) -> Array:
    codes, confidence = decide(shares)
    shown = np.rint((UNREACHED - 1) * shares[:, 1]) if numeric else codes
    return np.array([np.where(codes < 0, UNREACHED, shown), np.rint(255 * confidence)], np.uint8)


def _last_frame(solution: Solution) -> Array:
    result = solution.result
    if solution.seeds.blend is not None:
        return _frame(solution.problem.shares(result.scores.to_numpy()), numeric=True)
    codes = solution.seeds.classes.get_indexer(result.labels.astype(object))
    return np.array([np.where(codes < 0, UNREACHED, codes), np.rint(255 * result.confidence)], np.uint8)


def affordable_steps(solution: Solution) -> int:
    """Return as many steps as take a few seconds."""
    return int(
        np.clip(
            4e8 / ((solution.graph.m + 5 * solution.graph.n) * len(solution.seeds.classes)), 12, _MOST_STEPS
        )
    )


def record(solution: Solution, truth: pd.Series | None = None, most_steps: int = _MOST_STEPS) -> Recording:
    """Iterate until within 0.1% of the limit, or for ``most_steps``. A large graph skips late frames."""
    graph = solution.graph
    seeds = solution.seeds
    problem = solution.problem
    limit = solution.result.scores.to_numpy()
    numeric = seeds.blend is not None
    known = pd.Series(index=graph.ids, dtype=object) if truth is None or numeric else by_id(truth, graph.ids)
    tested = np.setdiff1d(np.flatnonzero(known.notna()), seeds.nodes)
    answers = seeds.classes.get_indexer(known.iloc[tested].astype(object))

    def accuracy(frame: Array) -> float | None:
        return float((frame[0, tested] == answers).mean()) if len(tested) else None

    room = max(_FRAME_BYTES // (2 * graph.n) - 2, 2)
    worth_keeping: Container[int] = range(most_steps + 1)
    if room < most_steps:
        worth_keeping = {0, *np.geomspace(1, most_steps, room).round()}
    frames = []
    steps = []
    rows = []
    iterates = problem.iterates() if most_steps else ()
    for step, scores in enumerate(iterates):
        progress.report(step / most_steps)
        frame = _frame(problem.shares(scores, settled=False), numeric)
        distance = float(np.linalg.norm(scores - limit) / (np.linalg.norm(limit) or 1))
        rows.append((distance, float((frame[0] != UNREACHED).mean()), accuracy(frame)))
        if step in worth_keeping:
            frames.append(frame)
            steps.append(step)
        if distance < _SETTLED or step == most_steps:
            break
    frames.append(_last_frame(solution))
    return Recording(
        result=solution.result,
        frames=np.array(frames),
        steps=steps,
        curves=pd.DataFrame(rows, columns=["distance", "reached", "accuracy"]).rename_axis("step"),
        accuracy=accuracy(frames[-1]),
        tested=len(tested),
    )

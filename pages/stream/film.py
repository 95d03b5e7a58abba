"""A stream's run as a film: what the learner holds in memory, and the points that have just passed."""

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import counted
from nodelens.algorithms.streams.run import Run
from nodelens.workspace.views.appearance import OTHER, hues_of
from nodelens.workspace.views.film import Film, Shot, most_shots, quickening
from nodelens.workspace.views.legends import Legend

_FAINT = 110


def pauses(n: int) -> list[int]:
    """Return the numbers of points after which a picture is taken.

    The first points come singly, and the strides then grow.
    """
    return (
        np.unique(np.ceil(n * np.linspace(0, 1, min(most_shots(2 * n), 110))[1:] ** 2)).astype(int).tolist()
    )


def stream_film(run: Run, names: list[str], sizes: Array, unit: float | None) -> Film:
    """Return the film of a stream.

    ``sizes`` are the classes'. ``unit`` is the picture's length for 1, if it keeps distances.
    """
    hues = np.append(hues_of(sizes), np.uint8(OTHER))
    heaviest = max(one.counts.max() for one in run.moments)
    codes = hues[run.answers] * np.ones((len(run.moments), 1), np.uint8)
    areas = []
    shots = []
    before = 0
    intensities = np.full(codes.shape, _FAINT, np.uint8)
    for at, moment in enumerate(run.moments):
        area = np.zeros(len(run.answers), np.uint8)
        free = moment.centres[~moment.labelled]
        area[before : moment.seen] = 1
        area[moment.centres] = 20 + 235 * np.sqrt(moment.counts / max(heaviest, 10))
        codes[at, moment.centres], intensities[at, moment.centres] = hues[moment.classes], 255
        says = f"Memory holds {counted(len(free), 'centre')} and {counted(moment.labelled.sum(), 'label')}."
        shots.append(
            Shot(
                caption=f"{moment.seen:,} seen",
                says=says
                + (
                    f" A point within R = {moment.radius:.3g} of a centre joins it."
                    if moment.radius
                    else " There is still room for every point."
                ),
                wait=max(quickening(at), 160),
                rings=moment.centres[moment.labelled].tolist(),
                discs=free.tolist() if unit and moment.radius else [],
                radius=moment.radius * (unit or 0),
                at=moment.seen,
            )
        )
        areas.append(area)
        before = moment.seen
    entries = [(int(hue), name, 0) for hue, name in zip(hues, names, strict=False) if hue != OTHER]
    unknown = "unknown" if len(entries) == len(names) else "unknown, or a small class"
    legend: Legend = {
        "title": "Answer",
        "entries": [*entries, (OTHER, unknown, 0)],
        "note": "pale: just passed" + "; discs: R" * bool(unit),
    }
    by_count: Legend = {"title": "count", "low": 1, "high": int(heaviest)}
    return Film(
        shots, legend, codes, intensities, np.array(areas), by_count, chart="stream-accuracy stream-radius"
    )

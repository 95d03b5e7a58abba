"""Edge bundling by kernel density (Hurter, Ersoy and Telea 2012): lines drift to where many others run."""

import numpy as np
import scipy

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime import progress

_CELLS = 256  # across the picture
_ROUNDS = 10
_FIRST_REACH = 7.0  # in cells
_NARROWING = 0.82  # the factor on the reach in each round


def _drifted(lines: Array, reach: float) -> Array:
    inner = lines[:, 1:-1]
    along = lines[:, 2:] - lines[:, :-2]
    spacing = np.hypot(along[..., 0], along[..., 1]) / 2
    ink = np.histogramdd(inner.reshape(-1, 2), _CELLS, [(0, _CELLS)] * 2, weights=spacing.ravel())[0]
    density = scipy.ndimage.gaussian_filter(ink, reach, mode="constant")
    places = np.moveaxis(inner, 2, 0) - 0.5
    height, *slopes = (
        scipy.ndimage.map_coordinates(one, places, order=1, mode="nearest")
        for one in (density, *np.gradient(density))
    )
    # The shift leads to the mean of the points nearby.
    shift = np.stack(slopes, axis=-1) * (reach**2 / np.maximum(height, 1e-12))[..., None]
    sideways = along[..., ::-1] * [1, -1] / np.maximum(2 * spacing, 1e-9)[..., None]
    most = np.minimum(reach, spacing)  # or a short edge would curl up
    moved = lines.copy()
    moved[:, 1:-1] += sideways * np.clip(2 * (shift * sideways).sum(axis=-1), -most, most)[..., None]
    for _ in range(2):
        moved[:, 1:-1] = (moved[:, :-2] + 2 * moved[:, 1:-1] + moved[:, 2:]) / 4
    return moved


def bundled(lines: Array) -> Array:
    """Return the lines, bent into bundles.

    ``lines`` holds the same number of points for each line. Their ends stay, and so does a line with a NaN.
    """
    whole = np.isfinite(lines).all(axis=(1, 2))
    if not whole.any():
        return lines
    points = lines[whole].astype(float)
    corner = points.min(axis=(0, 1))
    cell = (np.ptp(points, axis=(0, 1)).max() or 1) / _CELLS
    points = (points - corner) / cell
    for done in range(_ROUNDS):
        progress.report(done / _ROUNDS)
        points = _drifted(points, _FIRST_REACH * _NARROWING**done)
    lines = lines.copy()
    lines[whole, 1:-1] = points[:, 1:-1] * cell + corner
    return lines

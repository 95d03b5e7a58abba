"""Places on the globe as points on a map, and the shortest ways between them. All angles are in degrees."""

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError

_EQUAL_EARTH = (1.340264, -0.081106, 0.000893, 0.003796)  # Šavrič, Patterson and Jenny (2019)
_WORLD_FROM = 100  # degrees of longitude


def are_degrees(places: Array) -> bool:
    """Return True if the rows of ``places`` could each be a longitude and a latitude."""
    return not (abs(places) > [360, 90]).any()


def _within_a_turn(places: Array) -> Array:
    return np.where(places > [180, np.inf], places - [360, 0], places)


def is_worldwide(places: Array) -> bool:
    known = _within_a_turn(places[np.isfinite(places).all(axis=1)])
    return bool(len(known) and np.ptp(known[:, 0]) > _WORLD_FROM)


def projected(places: Array, worldwide: bool) -> Array:
    """Return the places as points on a map: by Equal Earth if ``worldwide``, and otherwise by Mercator.

    Equal Earth keeps the areas of continents. Mercator keeps the shapes of a region.
    """
    longitudes = np.radians(places[..., 0])
    latitudes = np.radians(places[..., 1])
    if not worldwide:
        return np.stack([longitudes, np.arcsinh(np.tan(np.clip(latitudes, -1.48, 1.48)))], axis=-1)
    angle = np.arcsin(np.sqrt(3) / 2 * np.sin(latitudes))
    a1, a2, a3, a4 = _EQUAL_EARTH
    slope = a1 + 3 * a2 * angle**2 + 7 * a3 * angle**6 + 9 * a4 * angle**8
    across = 2 / np.sqrt(3) * longitudes * np.cos(angle) / slope
    return np.stack([across, a1 * angle + a2 * angle**3 + a3 * angle**7 + a4 * angle**9], axis=-1)


def on_a_map(places: Array) -> Array:
    if not are_degrees(places):
        raise InputError("These are no degrees of longitude and latitude. Are the two swapped?")
    return projected(_within_a_turn(places), is_worldwide(places))


def great_circles(starts: Array, ends: Array, pieces: int) -> Array:
    """Return, for each start and end, ``pieces`` + 1 places at even steps along the shortest way."""

    def in_space(places: Array) -> Array:
        longitudes, latitudes = np.radians(places).T
        return np.c_[
            np.cos(latitudes) * np.cos(longitudes), np.cos(latitudes) * np.sin(longitudes), np.sin(latitudes)
        ]

    first = in_space(starts)[:, None]
    last = in_space(ends)[:, None]
    angle = np.clip(np.arccos(np.clip((first * last).sum(axis=2, keepdims=True), -1, 1)), 1e-9, np.pi - 1e-6)
    along = np.linspace(0, 1, pieces + 1)[None, :, None]
    x, y, z = np.moveaxis(np.sin((1 - along) * angle) * first + np.sin(along * angle) * last, 2, 0)
    return np.degrees(np.stack([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))], axis=-1))

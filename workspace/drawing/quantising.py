"""A bitmap in the 256 colours of a GIF.

The commonest colours are those of areas, such as nodes and hulls, and stay exact. The others are mostly
smoothed edges, for which Pillow's quickest method is good enough. Its usual one is many times slower.
"""

import numpy as np
import pandas as pd
from PIL import Image

from nodelens.algorithms.core.arrays import Array

_WHITE = 0xFFFFFFFF
_EXACT_COLOURS = 64


def _channels(words: Array) -> Array:
    """Return a row of red, green and blue for each RGBA word."""
    return words.view(np.uint8).reshape(-1, 4)[:, :3]


def in_a_palette(bitmap: Array) -> Image.Image:
    """Return opaque RGBA pixels as an image with a palette, whose first colour is white."""
    words = bitmap.view(np.uint32)[..., 0]
    is_inked = words != _WHITE
    colour_of_pixel, colours = pd.factorize(words[is_inked])
    commonest_first = np.argsort(-np.bincount(colour_of_pixel), kind="stable")
    exact = commonest_first[:_EXACT_COLOURS]
    others = commonest_first[_EXACT_COLOURS:]
    palette = [255, 255, 255, *_channels(colours[exact]).ravel().tolist()]
    place_of_colour = np.empty(len(colours), np.uint8)
    place_of_colour[exact] = 1 + np.arange(len(exact))
    if len(others):
        strip = Image.fromarray(_channels(colours[others])[None])
        reduced = strip.quantize(255 - _EXACT_COLOURS, Image.Quantize.FASTOCTREE)
        place_of_colour[others] = 1 + _EXACT_COLOURS + np.asarray(reduced)[0]
        palette += (reduced.getpalette() or [])[: 3 * (255 - _EXACT_COLOURS)]
    places = np.zeros(words.shape, np.uint8)
    places[is_inked] = place_of_colour[colour_of_pixel]
    image = Image.fromarray(places)
    image.putpalette(palette)
    return image

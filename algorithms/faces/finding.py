"""Finding faces with OpenCV's cascade (Viola and Jones; trained by Lienhart), and describing each."""

import os
import threading
from importlib.util import find_spec
from types import ModuleType
from typing import NamedTuple

import numpy as np
import scipy

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError

HOW_TO_INSTALL = "pip install '.[faces]'"
_LONGEST_SIDE = 360  # pixels: a larger picture is only slower
_SIDE = 48
_CELLS = 6
_DIRECTIONS = 12
_per_thread = threading.local()  # a cascade can't be shared between threads


class Face(NamedTuple):
    box: tuple[float, ...]  # left, top, width and height, as shares of the picture's
    features: Array
    thumbnail: bytes  # a JPEG of 48 × 48 pixels


def is_installed() -> bool:
    return find_spec("cv2") is not None


def _opencv() -> ModuleType:
    if not is_installed():
        raise InputError(f"Finding faces needs OpenCV. Install nodelens with its extra: {HOW_TO_INSTALL}")
    os.environ.setdefault("OPENCV_IO_MAX_IMAGE_PIXELS", str(limits.PICTURE_PIXELS))
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    import cv2

    return cv2


def describe(crop: Array) -> Array:
    """Return a face's features: how much edge runs in each direction in each cell of a grid.

    Light changes those less than it changes pixels. The mirror image is added in, so that a head turned left
    is like the same one turned right.
    """
    both = _edge_histograms(crop) + _edge_histograms(crop[:, ::-1])
    return both / (np.linalg.norm(both) or 1)


def _edge_histograms(crop: Array) -> Array:
    down, across = np.gradient(scipy.ndimage.gaussian_filter(crop.astype(float), 0.7))
    turns = np.arctan2(down, across) - np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False)[:, None, None]
    edges = scipy.ndimage.gaussian_filter(
        np.hypot(down, across) ** 0.5 * np.exp(8 * (np.cos(turns) - 1)), (0, 2, 2)
    )
    cells = np.sqrt(edges.reshape(_DIRECTIONS, _CELLS, _SIDE // _CELLS, _CELLS, -1).mean(axis=(2, 4))).ravel()
    return (cells - cells.mean()) / (np.linalg.norm(cells - cells.mean()) or 1)


def _grey(cv2: ModuleType, picture: bytes) -> Array:
    try:
        grey = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    except cv2.error:
        grey = None
    if grey is None:
        raise InputError(f"This is no picture, or has over {limits.PICTURE_PIXELS:,} pixels.")
    size = np.maximum(np.array(grey.shape[::-1]) * min(_LONGEST_SIDE / max(grey.shape), 1), 1)
    return cv2.resize(grey, size.astype(int), interpolation=cv2.INTER_AREA)


def as_jpeg(picture: bytes) -> bytes:
    """Return the picture as a grey JPEG, for kinds of picture that browsers can't show."""
    cv2 = _opencv()
    return cv2.imencode(".jpg", _grey(cv2, picture))[1].tobytes()


def find_faces(picture: bytes) -> list[Face]:
    """Return the faces in the bytes of a picture file, from the largest down."""
    cv2 = _opencv()
    if not hasattr(_per_thread, "cascade"):
        _per_thread.cascade = cv2.CascadeClassifier(
            cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml"
        )
    grey = _grey(cv2, picture)
    margin = 24  # the cascade misses a face that fills its picture
    padded = np.pad(grey, margin, "edge")
    faces = []
    found = _per_thread.cascade.detectMultiScale(padded, 1.1, 3, minSize=(40, 40))
    for left, top, width, height in sorted(map(tuple, found), key=lambda box: (-box[2], box)):
        crop = cv2.resize(
            padded[top : top + height, left : left + width], (_SIDE, _SIDE), interpolation=cv2.INTER_AREA
        )
        box = np.array([left - margin, top - margin, width, height]) / np.tile(grey.shape[::-1], 2)
        faces.append(Face(tuple(box.tolist()), describe(crop), cv2.imencode(".jpg", crop)[1].tobytes()))
    return faces

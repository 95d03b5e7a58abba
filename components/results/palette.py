"""The light theme's colours, read from the stylesheet that declares them."""

from nodelens.workspace.views.appearance import HUES, OTHER
from nodelens.workspace.views.palettes import palette


def hue(code: int) -> str:
    """Return a category's colour. Those past the last hue share a grey."""
    return palette()[f"hue-{code if code < HUES else OTHER}"]


def translucent(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*bytes.fromhex(colour[1:]), opacity)

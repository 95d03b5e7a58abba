"""The light theme's colours, read from the stylesheet that declares them."""

import re
from functools import cache
from importlib import resources

from nodelens.workspace.views.appearance import HUES, OTHER


@cache
def palette(categories: str = "", ramp: str = "") -> dict[str, str]:
    """Such as "hue-0" or "scale-6" to #rrggbb. The arguments are the look's ``palette`` and ``ramp``."""
    usual, others = (
        resources.files("nodelens.assets").joinpath(f"{name}.css").read_text("utf-8")
        for name in ("colours", "palettes")
    )
    chosen = re.findall(rf'(?:palette="{categories}"|ramp="{ramp}")\]\[lang\]([^}}]*)', others)
    return dict(re.findall(r"--([\w-]+): (#[0-9a-f]{6})", usual.partition("}")[0] + "".join(chosen)))


def hue(code: int) -> str:
    """A category's colour. Those past the last hue share a grey."""
    return palette()[f"hue-{code if code < HUES else OTHER}"]


def translucent(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*bytes.fromhex(colour[1:]), opacity)

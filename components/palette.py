"""The light theme's colours, read from the stylesheet that declares them."""

import re
from functools import cache
from importlib import resources


@cache
def palette() -> dict[str, str]:
    """Such as "hue-0" or "scale-6" to #rrggbb."""
    light = resources.files("nodelens.assets").joinpath("colours.css").read_text("utf-8").partition("}")[0]
    return dict(re.findall(r"--([\w-]+): (#[0-9a-f]{6})", light))

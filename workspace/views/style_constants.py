"""The numbers that both painters use. They are declared once, in assets/canvas/style_constants.mjs."""

import re
from ast import literal_eval
from importlib import resources
from types import SimpleNamespace

_TEXT = resources.files("nodelens.assets.canvas").joinpath("style_constants.mjs").read_text("utf-8")

STYLE = SimpleNamespace(
    **{name: literal_eval(number) for name, number in re.findall(r"export const (\w+) = (.+?);", _TEXT)}
)

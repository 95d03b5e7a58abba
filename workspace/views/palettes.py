"""The light theme's colours. They are declared once, in the style sheets."""

import re
from functools import cache
from importlib import resources

import numpy as np

from nodelens.formats.values import looks
from nodelens.workspace.views.appearance import TOP_OF_SCALE
from nodelens.workspace.views.legends import Legend


@cache
def palette(categories: str = "", ramp: str = "") -> dict[str, str]:
    """Return each colour as #rrggbb, by a name such as "hue-0".

    The arguments are the look's ``palette`` and ``ramp``.
    """
    usual, others = (
        resources.files("nodelens.assets").joinpath(f"{name}.css").read_text("utf-8")
        for name in ("colours", "palettes")
    )
    chosen = re.findall(rf'(?:palette="{categories}"|ramp="{ramp}")\]\[lang\]([^}}]*)', others)
    return dict(re.findall(r"--([\w-]+): (#[0-9a-f]{6})", usual.partition("}")[0] + "".join(chosen)))


def colours_by_code(legend: Legend, colours: dict[str, str]) -> list[str | None]:
    """Return the colour of each code in a legend. ``colours`` is a ``palette``."""
    table: list[str | None] = [colours.get(f"hue-{code}") for code in range(256)]
    for code, own in enumerate(legend.get("colours", ())):
        table[code] = own or table[code]
    if legend["kind"] == "scale":
        stops = np.array(
            [
                list(bytes.fromhex(one[1:]))
                for name, one in colours.items()
                if name.startswith(legend.get("stops", "scale"))
            ]
        )
        places = np.linspace(0, len(stops) - 1, TOP_OF_SCALE + 1)
        channels = [np.interp(places, range(len(stops)), channel) for channel in stops.T]
        table[: TOP_OF_SCALE + 1] = map(looks.hex_of_channels, *channels)
    return table

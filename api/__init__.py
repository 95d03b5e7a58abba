"""nodelens: explore networks from Python or in the browser.

>>> import nodelens as nl
>>> nl.algorithms.summary(nl.algorithms.example("karate"))["triangles"]
45
"""

from typing import TYPE_CHECKING

from nodelens.algorithms.runtime.exporting import exported

if TYPE_CHECKING:
    from nodelens import algorithms, edits
    from nodelens.algorithms.errors import InputError
    from nodelens.algorithms.graph import Graph
    from nodelens.drawing import draw
    from nodelens.formats.documents.papers import write_paper
    from nodelens.formats.large.labelling import label_table
    from nodelens.formats.reading import read, read_table, read_work
    from nodelens.formats.writing import write
    from nodelens.notebook.viewing import view
    from nodelens.reporting import report
    from nodelens.running import run
    from nodelens.showing import show
else:  # hidden from mypy, which would accept any misspelt name

    def __getattr__(name: str) -> object:
        """Import a name on first use, so that a program loads only what it calls."""
        return globals().setdefault(name, exported(__name__, name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


__all__ = [
    "Graph",
    "InputError",
    "algorithms",
    "draw",
    "edits",
    "label_table",
    "read",
    "read_table",
    "read_work",
    "report",
    "run",
    "show",
    "view",
    "write",
    "write_paper",
]

"""From running a cell until its network is drawn, in JupyterLab, beside ipysigma.

python benchmarks/notebook.py
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from driving import chromium
from reporting import heading, row, run

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from lab import command, jupyter_lab, printed_by, until

# Each cell, and when it has appeared. ipysigma then shows random positions, and nodelens a finished layout.
_CELLS = {
    "nodelens": (
        "nl.view(network)",
        """const viewer = document.querySelector("iframe[title=Network]")?.contentWindow?.canvas?.viewer;
        return viewer?.stage?.scene?.legend && viewer.stage.scene.placed && viewer.stage.edges.drawn > 0""",
    ),
    "ipysigma": ("ipysigma.Sigma(network)", 'return document.querySelector("canvas.sigma-nodes")'),
}
_TWO_FRAMES = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"


def _seconds(browser: Any, appeared: str) -> float:
    command(browser, "notebook:clear-all-cell-outputs")
    until(lambda: not browser.execute_script(appeared))
    time.sleep(2)
    start = time.perf_counter()
    command(browser, "notebook:run-all-cells")
    until(lambda: browser.execute_script(appeared))
    browser.execute_async_script(_TWO_FRAMES)
    return time.perf_counter() - start


def appearing(data: Path) -> bool:
    heading("facebook, from NetworkX", "seconds, the first time", "the median of three more")
    path, later = data.resolve() / "networks/facebook_combined.txt", {}
    for name, (cell, appeared) in _CELLS.items():
        with (
            tempfile.TemporaryDirectory() as folder,
            chromium() as browser,
            jupyter_lab(browser, Path(folder), cell),
        ):
            printed_by(
                browser,
                f"import ipysigma, networkx, nodelens as nl; network = networkx.read_edgelist({str(path)!r})",
            )
            first, *others = (_seconds(browser, appeared) for _ in range(4))
        later[name] = statistics.median(others)
        row(name, f"{first:.2f}", f"{later[name]:.2f}")
    return later["ipysigma"] >= 5 * later["nodelens"]


if __name__ == "__main__":
    run(appearing)

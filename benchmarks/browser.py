"""The dashboard in headless Chromium, beside Plotly and NetworkX.

python benchmarks/browser.py [drawing] [large [million]] [answers]
"""

import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

import graphs
import networkx as nx
from driving import chromium, seconds_until, seconds_until_idle, serving
from plotly.offline import get_plotlyjs
from reporting import heading, megabytes, row, run, timed

STAGE = 'document.getElementById("canvas")?.viewer?.stage'
CLICK = """if (arguments[0] === "chance") dash_clientside.set_props("topic-overview-view", {value: "chance"});
else if (arguments[0] !== "auto") document.getElementById(arguments[0]).click();
else dash_clientside.set_props({controls: "labels", name: "method", slides: false}, {value: "auto"});"""


def in_page(browser: Any, function: str) -> Any:
    module = (
        Path(__file__).with_name("canvas.mjs").read_text().replace("`/assets", "`${location.origin}/assets")
    )
    script = f"return import(arguments[0]).then((module) => module.{function}({STAGE}))"
    return browser.execute_script(script, "data:text/javascript," + quote(module))


def drawing(data: Path) -> bool:
    with serving(data / "networks" / graphs.PUBLIC["facebook"]) as server, chromium() as browser:
        browser.get(server.url)
        seconds_until_idle(browser)
        browser.execute_script(get_plotlyjs())
        ours, theirs = in_page(browser, "race")
    heading("88,234 edges", "seconds", "Scattergl", "its time over ours", "target")
    jobs = list(zip(("first picture", "recolour"), ours, theirs, (8, 40), strict=True))
    for job, own, other, target in jobs:
        row(job, f"{own:.3f}", f"{other:.2f}", f"{other / own:.0f}", target)
    return all(other / own >= target for _, own, other, target in jobs)


def _with_networkx(path: Path) -> None:
    nx.triangles(nx.read_edgelist(path))


def large(_data: Path) -> bool:
    heading(
        "edges", "seconds from the drop to a coloured picture", "NetworkX", "until settled",
        "frames a second: pan", "zoom", "hover", "seconds to fill in", "to recolour", "server's peak MB",
    )  # fmt: skip
    passed = True
    for edges in [
        edges for name, edges in graphs.GENERATED.items() if name in sys.argv
    ] or graphs.GENERATED.values():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "edges.txt")
            graphs.generated(edges).edges[["source", "target"]].to_csv(
                path, sep=" ", index=False, header=False
            )
            theirs = timed(_with_networkx, path)[1] if edges <= 1e6 else None
            with serving() as server, chromium() as browser:
                browser.get(server.url)
                seconds_until_idle(browser)
                dropping = timed(browser.find_element("id", "file-picker").send_keys, str(path))[1]
                shows = f"{STAGE}.scene.n > 1000 && {STAGE}.scene.legend && {STAGE}.edges.drawn > 0"
                ours = dropping + seconds_until(browser, shows)
                settled = ours + seconds_until_idle(browser)
                rates, peak = in_page(browser, "fluidity"), megabytes("VmHWM", server.process)
        row(
            f"{edges:,}",
            *(f"{x:.3g}" if x else "not run" for x in (ours, theirs, settled, *rates)),
            f"{peak:.0f}",
        )
        passed &= not theirs or ours < theirs
    return passed


def answers(_data: Path) -> bool:
    """From the last click, on a million edges. The labels are the graph's 67 communities."""
    jobs = {  # the clicks, and the most seconds for the whole answer
        "Compare methods": (["to-labels", "label-view-tab-compare"], 63 / 4),
        "automatic labels": (["label-view-tab-spread", "auto"], 31 / 4),
        "Chance": (["to-structure", "chance"], 41 / 4),
        "spectral clusters": (["to-spectrum", "spectral-tab-clusters"], 22 / 4),
    }
    is_rough, passed = 'document.body.textContent.includes("A first answer")', True
    heading("tab", "seconds to a first answer", "target", "to the whole one", "target")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        graphs.generated(1_000_000).edges[["source", "target"]].to_csv(path, index=False)
        with serving(path) as server, chromium() as browser:
            browser.get(server.url)
            for name, (clicks, target) in jobs.items():
                for click in clicks:
                    seconds_until_idle(browser)
                    browser.execute_script(CLICK, click)
                first = seconds_until(browser, is_rough)
                whole = first + seconds_until(browser, f"!{is_rough}")
                row(name, *(f"{one:.1f}" for one in (first, 0.4 * target, whole, target)))
                passed &= first <= 0.4 * target and whole <= target
    return passed


if __name__ == "__main__":
    run(drawing, large, answers)

"""The dashboard in headless Chromium, beside Plotly, NetworkX and a bare Dash app.

python benchmarks/browser.py [drawing] [large [million]] [starting] [answers]
"""

import statistics
import sys
import tempfile
import time
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import Request, urlopen

import graphs
import networkx as nx
from driving import Server, chromium, running, seconds_until, seconds_until_idle, serving
from plotly.offline import get_plotlyjs
from reporting import heading, megabytes, row, run, timed

STAGE = 'document.getElementById("canvas")?.viewer?.stage'
CLICK = """if (arguments[0] === "chance") dash_clientside.set_props("topic-overview-view", {value: "chance"});
else if (arguments[0] !== "auto") document.getElementById(arguments[0]).click();
else dash_clientside.set_props({controls: "labels", name: "method", slides: false}, {value: "auto"});"""
BARE_DASH = """import dash, waitress
app = dash.Dash()
app.layout = dash.html.Div("Hello")
server = waitress.create_server(app.server, host="127.0.0.1", port=0)
print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
server.run()"""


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


def _first_answer(starting: AbstractContextManager[Server]) -> float:
    start = time.perf_counter()
    with starting as server:
        home, _, token = server.url.partition("?token=")
        for path in ("", "_dash-layout"):
            urlopen(Request(home + path, headers={"Authorization": f"Bearer {token}"})).read()
        return time.perf_counter() - start


def _steps_of_a_start(name: str, kernels: str) -> float:
    """Returns the seconds until the example is laid out and coloured."""
    conditions = {
        "the nodes show": f"{STAGE}?.scene?.placed",
        "it is laid out and coloured": f"{STAGE}.scene.legend && "
        'document.getElementById("canvas").viewer.idle',
        "all is compiled": 'document.getElementById("compiling").hidden',
    }
    with chromium() as browser:
        start, times = time.perf_counter(), []
        with serving(NUMBA_CACHE_DIR=kernels) as server:
            browser.get(server.url)
            for what, condition in conditions.items():
                seconds_until(browser, condition)
                times.append(time.perf_counter() - start)
                row(f"{name}, until {what}", f"{times[-1]:.1f}")
    return times[1]


def starting(_data: Path) -> bool:
    rounds = [
        (_first_answer(serving()), _first_answer(running(sys.executable, "-c", BARE_DASH))) for _ in range(5)
    ]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    heading("start", "seconds")
    row("to the first page", f"{ours:.2f}, which is {ours / theirs:.1f} times a bare Dash app's {theirs:.2f}")
    with tempfile.TemporaryDirectory() as empty:
        first, later = (_steps_of_a_start(name, empty) for name in ("the very first", "a later one"))
    return ours <= 2 * theirs and first <= 2 * later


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
    run(drawing, large, starting, answers)

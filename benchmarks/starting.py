"""How long one waits on a small graph, beside release e4840c9 and a bare Dash app.

python benchmarks/starting.py FOLDER [installing] [starting] [pages] [summary]

``installing`` puts that release and the last commit into FOLDER, and the other parts run them by turns.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from urllib.request import Request, urlopen

from driving import Server, chromium, running, seconds_until, seconds_until_idle
from reporting import heading, row, timed

RELEASES = {"before": "e4840c9", "now": "HEAD"}
ROUNDS = 5
PAGES = ("findings", "structure", "communities", "centrality", "links", "labels", "data")
VIEWER = 'document.getElementById("canvas")?.viewer'
COLOURED = f"{VIEWER}?.stage?.scene?.placed && {VIEWER}.stage.scene.legend"
FETCHED = """const all = performance.getEntriesByType("resource");
const files = all.filter(({name}) => /\\.(m?js|css)/.test(name));
return [files.length, files.reduce((sum, file) => sum + file.transferSize, 0) / 1e6]"""
BARE_DASH = """import dash, waitress
app = dash.Dash()
app.layout = dash.html.Div("Hello")
server = waitress.create_server(app.server, host="127.0.0.1", port=0)
print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
server.run()"""
# Each clone runs its own code, and keeps its bytecode.
OWN_CODE = {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""}
Figures = dict[str, float]


@contextmanager
def dashboard(program: Path, **environment: str) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as data:
        flags = "--port", 0, "--no-browser", "--data-dir", data
        with running(program, *flags, **OWN_CODE, **environment) as server:
            yield server


def fetch(server: Server, path: str) -> bytes:
    home, _, token = server.url.partition("?token=")
    return bytes(urlopen(Request(home + path, headers={"Authorization": f"Bearer {token}"})).read())


def medians(measure: Callable[[Path], Figures], folder: Path, rounds: int) -> tuple[Figures, Figures]:
    """Return the figures of the old release and of the new one."""
    found: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in RELEASES}
    for _ in range(rounds):
        for name in RELEASES:
            for title, figure in measure(folder / name).items():
                found[name][title].append(figure)
    before, now = ({title: median(runs) for title, runs in one.items()} for one in found.values())
    return before, now


def compare(title: str, before: Figures, now: Figures) -> None:
    heading(title, "e4840c9", "now", "as a share")
    for name in before:
        row(name, f"{before[name]:.3g}", f"{now[name]:.3g}", f"{now[name] / before[name]:.2f}")


def _picture(program: Path, **environment: str) -> Figures:
    with chromium() as browser:
        start = time.perf_counter()
        with dashboard(program, **environment) as server:
            browser.get(server.url)
            seconds_until(browser, COLOURED)
            coloured = time.perf_counter() - start
            seconds_until(browser, f"{VIEWER}.idle")
            at_rest = time.perf_counter() - start
            files, megabytes = browser.execute_script(FETCHED)
    return {"coloured": coloured, "at rest": at_rest, "scripts and styles": files, "their MB": megabytes}


def _fresh_clone(clone: Path) -> Figures:
    shutil.rmtree(clone, ignore_errors=True)
    clone.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", RELEASES[clone.name]], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "-x", "-C", clone], input=archive, check=True)
    with tempfile.TemporaryDirectory(dir=clone.parent) as empty:
        return _picture(clone / "scripts/run", PIP_CACHE_DIR=empty, UV_CACHE_DIR=empty)


def installing(folder: Path) -> bool:
    before, now = medians(_fresh_clone, folder, 1)
    compare("seconds from a fresh clone, with empty caches", before, now)
    return now["at rest"] <= before["at rest"] / 3


def _compile_kernels(folder: Path) -> None:
    for name in RELEASES:
        with dashboard(folder / name / ".venv/bin/nodelens") as server:
            time.sleep(3)
            while json.loads(fetch(server, "api/compiling"))["topic"] is not None:
                time.sleep(1)


def _answers(starting: Any) -> Figures:
    start = time.perf_counter()
    with starting as server:
        fetch(server, "")
        page = time.perf_counter() - start
        fetch(server, "_dash-layout")
        return {"the page": page, "its layout": time.perf_counter() - start}


def _later_start(clone: Path) -> Figures:
    bare = _answers(running(clone / ".venv/bin/python", "-c", BARE_DASH))["its layout"]
    program = clone / ".venv/bin/nodelens"
    return {"bare Dash": bare} | _answers(dashboard(program)) | _picture(program)


def starting(folder: Path) -> bool:
    _compile_kernels(folder)
    before, now = medians(_later_start, folder, ROUNDS)
    compare("seconds of a later start", before, now)
    bare = (before["bare Dash"] + now["bare Dash"]) / 2
    targets = {"the page": 2, "its layout": 2, "coloured": 6, "at rest": 6}
    heading("times bare Dash's first answer", "e4840c9", "now", "target")
    for name, target in targets.items():
        row(name, f"{before[name] / bare:.1f}", f"{now[name] / bare:.1f}", target)
    return all(now[name] <= target * bare for name, target in targets.items())


def _page_changes(clone: Path) -> Figures:
    script = Path(__file__).with_name("page_change.js").read_text()
    with chromium() as browser, dashboard(clone / ".venv/bin/nodelens") as server:
        browser.get(server.url)
        seconds_until_idle(browser)
        time.sleep(2)  # a person looks at the picture first
        return {page: browser.execute_async_script(script, f"to-{page}") for page in PAGES}


def pages(folder: Path) -> bool:
    _compile_kernels(folder)
    before, now = medians(_page_changes, folder, ROUNDS)
    compare("seconds for the first visit to a page", before, now)
    return all(now[page] <= before[page] / 3 for page in PAGES)


def _summary(clone: Path) -> Figures:
    path = clone.parent / "three.csv"
    path.write_text("source,target\na,b\nb,c\n")
    command = ["env", *(f"{name}=" for name in OWN_CODE), clone / ".venv/bin/nodelens", "summary", path]
    return {"three nodes": timed(partial(subprocess.check_output, command))[1]}


def summary(folder: Path) -> bool:
    medians(_summary, folder, 1)  # which compiles its kernels
    before, now = medians(_summary, folder, 2 * ROUNDS)
    compare("seconds of `nodelens summary`", before, now)
    return now["three nodes"] <= before["three nodes"] / 2


if __name__ == "__main__":
    parts = [installing, starting, pages, summary]
    chosen = [part for part in parts if part.__name__ in sys.argv[2:]] or parts
    missed = [part.__name__ for part in chosen if not part(Path(sys.argv[1]).resolve())]
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)

"""The server's peak memory while Chromium goes through every page on a million edges.

    python benchmarks/memory.py

It needs Linux, and the browser that scripts/test installs.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from selenium import webdriver

import nodelens as nl

PAGES = {
    "structure": ("topic", "degrees power-law clustering paths cores chance compare"),
    "communities": ("grouping", "steps robustness hierarchy criteria compare"),
    "centrality": ("measure", "eigenvector closeness betweenness harmonic hits core"),
    "paths": ("journey", "distance diameter components search tour matrix"),
    "spectrum": ("spectral", "matrices smoothness eigenmaps clusters"),
    "links": ("link-view", "test"),
    "labels": ("label-view", "fill compare"),
    "points": ("point-view", "boundary"),
    "stream": ("stream-view", "errors"),
    "curve": ("", ""),
    "scale": ("scale-view", "limit race"),
    "models": ("experiment", "giant scaling"),
}
STEPS = [
    step
    for page, (group, tabs) in PAGES.items()
    for step in (f"to-{page}", *(f"{group}-tab-{tab}" for tab in tabs.split()))
]
STEPS.insert(STEPS.index("to-paths"), "centrality-view-tab-scatter")
IDLE = """return document.getElementById("canvas")?.viewer?.idle
    && !document.querySelector("[data-state=running], [data-dash-is-loading=true]")"""


def seconds_until_idle(browser: webdriver.Chrome) -> float:
    start = last_busy = time.perf_counter()
    while time.perf_counter() - last_busy < 1:
        time.sleep(0.1)
        for button in browser.find_elements("css selector", ".player [title=Pause]"):
            browser.execute_script("arguments[0].click()", button)  # a film would play on
        last_busy = last_busy if browser.execute_script(IDLE) else time.perf_counter()
    return last_busy - start


def peak_megabytes(process: subprocess.Popen[str]) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) * 1024 / 1e6


def main() -> int:
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--enable-unsafe-swiftshader", "--window-size=1280,860"):
        options.add_argument(flag)
    with tempfile.TemporaryDirectory() as folder:
        graph, path = (
            nl.algorithms.planted_partition(20, 5000, 18 / 5000, 2 / 95_000),
            Path(folder, "million.csv"),
        )
        graph.edges[["source", "target"]].to_csv(path, index=False)
        print(graph)
        command = [
            str(Path(sys.executable).with_name("nodelens")),
            str(path),
            "--port",
            "0",
            "--no-browser",
            "--data-dir",
            folder,
        ]
        with (
            webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser,
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        ):
            try:
                assert server.stdout
                browser.get(re.findall(r"http\S+", server.stdout.readline())[0])
                for step in ("open", *STEPS):
                    if step != "open":
                        browser.find_element("id", step).click()
                    print(
                        f"{step:30}{seconds_until_idle(browser):6.1f} s{peak_megabytes(server):7.0f} MB",
                        flush=True,
                    )
                return int(peak_megabytes(server) >= 2000)
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())

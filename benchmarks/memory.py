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

STEPS = (
    "to-structure topic-tab-degrees topic-tab-clustering topic-tab-paths to-communities to-centrality "
    "measure-tab-eigenvector measure-tab-closeness measure-tab-betweenness to-links to-labels"
)
IDLE = """return document.getElementById("canvas")?.viewer?.idle
    && !document.querySelector("[data-state=running], [data-dash-is-loading=true]")"""


def seconds_until_idle(browser: webdriver.Chrome) -> float:
    start = last_busy = time.perf_counter()
    while time.perf_counter() - last_busy < 1:
        time.sleep(0.1)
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
        command = [str(Path(sys.executable).with_name("nodelens")), str(path), "--port", "0", "--no-browser"]
        with (
            webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser,
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        ):
            try:
                assert server.stdout
                browser.get(re.findall(r"http\S+", server.stdout.readline())[0])
                for step in ("open", *STEPS.split()):
                    if step != "open":
                        browser.find_element("id", step).click()
                    print(
                        f"{step:26}{seconds_until_idle(browser):6.1f} s{peak_megabytes(server):7.0f} MB",
                        flush=True,
                    )
                return int(peak_megabytes(server) >= 1000)
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())

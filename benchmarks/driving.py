"""A server and a browser for a benchmark. The browser is the one that scripts/test installs."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from selenium import webdriver

_IDLE = """return document.getElementById("canvas")?.viewer?.idle
    && !document.querySelector("[data-state=running], [data-dash-is-loading=true]")"""


class Server(NamedTuple):
    url: str
    process: int


@contextmanager
def running(*command: Any, **environment: str) -> Iterator[Server]:
    """A program that prints its address first. It keeps its bytecode, as an installed one does."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, text=True, env=environment
    ) as program:
        try:
            assert program.stdout
            yield Server(re.findall(r"http\S+", program.stdout.readline())[0], program.pid)
        finally:
            program.terminate()


@contextmanager
def serving(*arguments: Any, **environment: str) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        command = Path(sys.executable).with_name("nodelens"), *arguments, "--port", 0, "--no-browser"
        environment = {"NODELENS_MAX_PICTURED_EDGES": "1e9"} | environment  # the picture is what is timed
        with running(*command, "--data-dir", folder, **environment) as server:
            yield server


def chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--enable-unsafe-swiftshader", "--window-size=1280,860"):
        options.add_argument(flag)
    browser = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
    browser.set_script_timeout(300)
    return browser


def seconds_until(browser: webdriver.Chrome, condition: str) -> float:
    start = time.perf_counter()
    while not browser.execute_script(f"return {condition}"):
        time.sleep(0.05)
    return time.perf_counter() - start


def seconds_until_idle(browser: webdriver.Chrome) -> float:
    start = last_busy = time.perf_counter()
    while time.perf_counter() - last_busy < 1:
        time.sleep(0.1)
        for button in browser.find_elements("css selector", ".player [title=Pause]"):
            browser.execute_script("arguments[0].click()", button)  # a film would play on
        last_busy = last_busy if browser.execute_script(_IDLE) else time.perf_counter()
    return last_busy - start


def open_place(browser: Any, place: tuple[str, ...]) -> None:
    """Open a page and its tabs by their titles. A tool that was open is closed."""
    script = """const [page, tabs, done] = arguments;
        dash_clientside.set_props("tool", {data: null});
        import("./assets/teaching/views.mjs").then(({setUp}) => setUp({page, tabs})).then(done)"""
    browser.set_script_timeout(3600)
    browser.execute_async_script(script, place[0], place[1:])

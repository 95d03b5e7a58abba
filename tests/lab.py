"""A real JupyterLab on a notebook of given cells, in a Selenium browser."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.request import urlopen

import nbformat

OPEN = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
RUN = """const [code, done] = arguments, {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    let printed = "";
    const run = kernel.requestExecute({code});
    run.onIOPub = ({content}) => printed += content.text ?? content.traceback ?? "";
    run.done.then(() => done(printed.trim()));"""


@contextmanager
def jupyter_lab(browser, folder, *cells):
    """It asks no other host for news or updates."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, folder / "test.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = [
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--IdentityProvider.token=test",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
    ]
    homes = {f"JUPYTER_{name}_DIR": str(folder / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    environment = os.environ | homes | {"IPYTHONDIR": str(folder / "ipython")}
    command = [sys.executable, "-m", "jupyterlab", *flags]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            until(lambda: urlopen(f"http://127.0.0.1:{port}/api").status == 200)
            browser.get(f"http://127.0.0.1:{port}/doc/tree/test.ipynb?token=test")
            until(lambda: browser.execute_script(f"return {OPEN}"))
            yield
        finally:
            browser.switch_to.default_content()
            browser.execute_script(
                "try { jupyterapp.shell.currentWidget.context.model.dirty = false } catch {}"
            )
            browser.get("about:blank")
            server.terminate()


def until(condition):
    end = time.monotonic() + float(os.environ.get("PATIENCE", 120))
    while time.monotonic() < end:
        with suppress(OSError):
            if found := condition():
                return found
        time.sleep(0.03)
    raise TimeoutError


def command(browser, name):
    browser.execute_script("jupyterapp.commands.execute(arguments[0])", name)


def printed_by(browser, code):
    """In the notebook's kernel."""
    browser.switch_to.default_content()
    return browser.execute_async_script(RUN, code)

"""The Dash app without its pages. It needs none of the numeric libraries, so it is quick to make."""

import mimetypes
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import dash
import flask

import nodelens.assets
from nodelens.serving.access import Access

_ASSETS = Path(nodelens.assets.__file__).parent
_CALLBACKS = "callbacks.js"
# Dash puts the scripts of those that have been imported into the page.
_COMPONENT_LIBRARIES = ("dash_mantine_components", "dash_ag_grid")
# Each tab names itself in its callbacks. assets/server.mjs does so in its own requests.
_RENDERER = """window.nodelensTab = Math.random().toString(36).slice(2);
var renderer = new DashRenderer({request_pre: (payload) => { payload.tab = window.nodelensTab; }});"""
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
{%metas%}
<title>{%title%}</title>
<link rel="icon" href="assets/logo.svg">
{%css%}
<script>
// Mantine sets the theme only once the layout is there, and a dark screen would be white until then.
try {
  const chosen = localStorage.getItem("mantine-color-scheme-value") ?? "auto";
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.documentElement.dataset.mantineColorScheme = chosen === "auto" ? usual : chosen;
} catch {} // a browser may refuse its storage
</script>
</head>
<body>
{%app_entry%}
<footer>
{%config%}
{%scripts%}
MODULES
<script src="CALLBACKS"></script>
{%renderer%}
</footer>
</body>
</html>"""


@contextmanager
def _without_dash_variables() -> Iterator[None]:
    """Hide the DASH_ environment variables meanwhile.

    They are meant for the user's own Dash apps, and no argument overrules some of them.
    """
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("DASH_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _module_links() -> str:
    """Return links to the modules of the frame, the canvas and teaching, which every page imports.

    The browser would otherwise learn of each only from the one that imports it, in six rounds of requests.
    """
    modules = sorted(
        module for folder in ("", "canvas", "teaching") for module in (_ASSETS / folder).glob("*.mjs")
    )
    paths = [module.relative_to(_ASSETS).as_posix() for module in modules]
    return "\n".join(f'<link rel="modulepreload" href="assets/{path}">' for path in paths)


def empty_app(access: Access, on_error: Callable[[Exception], None] | None = None) -> dash.Dash:
    """Return an app that serves the page, its scripts and its styles, to those whom ``access`` lets in."""
    for library in _COMPONENT_LIBRARIES:
        import_module(library)
    dash._dash_renderer._set_react_version("19.2.4")  # Mantine needs it, and Dash defaults to 18
    for suffix, kind in ((".mjs", "javascript"), (".js", "javascript"), (".css", "css")):
        mimetypes.add_type(f"text/{kind}", suffix)  # Windows's registry may call them plain text
    with _without_dash_variables():
        app = dash.Dash(
            "nodelens",
            title="nodelens",
            update_title="",
            index_string=_PAGE.replace("MODULES", _module_links()).replace("CALLBACKS", _CALLBACKS),
            assets_folder=str(_ASSETS),
            assets_ignore=r".*\.mjs$",  # callbacks import the modules that they need
            assets_path_ignore=["standalone", "student"],
            suppress_callback_exceptions=True,
            on_error=on_error,
            requests_pathname_prefix=access.prefix,
            routes_pathname_prefix="/",
            meta_tags=[{"name": "viewport", "content": "width=device-width, initial-scale=1"}],
        )
    app.renderer = _RENDERER
    app.layout = dash.html.Div()
    access.register(app.server)
    # lesson_routes decides who gets a lesson.
    app.server.get("/assets/lessons/<name>")(lambda name: flask.abort(404))
    return app


def serve_callbacks_apart(app: dash.Dash) -> None:
    """Move the code of the clientside callbacks out of the page, into a script of its own.

    The page is then the same with and without pages, and so can be served before they are loaded.
    """
    code = "\n".join(app._inline_scripts)
    app._inline_scripts.clear()

    @app.server.get(f"/{_CALLBACKS}")
    def callbacks() -> flask.Response:
        return flask.Response(code, mimetype="text/javascript", headers={"Cache-Control": "no-store"})

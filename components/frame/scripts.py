"""Callbacks that run in the browser."""

from dash import Output


def effect(name: str) -> Output:
    """Return an output for a callback that only acts.

    Without one, Dash doesn't call it when its inputs appear.
    """
    return Output("frame", f"data-{name}")


def script(module: str, function: str) -> str:
    """Return a clientside callback that calls ``function`` of assets/``module``.mjs.

    Importing on call means that it can't run before its module has loaded. Dash's context is gone after
    the first ``await``, so it is passed as ``this``. Calls wait for one shared import, since separate
    imports can end in any order, and an older call would then undo a newer one.
    """
    return f"""async function (...values) {{
        const context = window.dash_clientside.callback_context;
        const loaded = ((window.nodelensImports ??= {{}})["{module}"] ??= import("./assets/{module}.mjs"));
        return (await loaded).{function}.apply(context, values);
    }}"""

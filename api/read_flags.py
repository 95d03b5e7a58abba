"""The flags of every command that reads a file. They derive from the options of ``nodelens.read``."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from nodelens.formats.options import ReadOptions


def _flag(name: str, kind: Any, help: str) -> inspect.Parameter:
    spelling = "--directed/--undirected" if name == "directed" else f"--{name}"
    option = typer.Option(spelling, help=help, show_default=False, rich_help_panel="Reading")
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
    )


def with_read_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The command takes them as ``**options``."""
    *own, _options = inspect.signature(command).parameters.values()
    flags = [_flag(option.name, option.type, option.metadata["help"]) for option in fields(ReadOptions)]
    nodes = _flag("nodes", list[Path] | None, "A table of node attributes, joined by id. It may repeat.")
    setattr(command, "__signature__", inspect.Signature([*own, nodes, *flags]))  # noqa: B010
    command.__annotations__ = {one.name: one.annotation for one in (*own, nodes, *flags)}
    return command

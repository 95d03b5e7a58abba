"""The flags of every command that reads a file. They derive from the options of ``nodelens.read``."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from nodelens.formats.options import LISTS, TEXT_OPTIONS, ReadOptions

SOURCE_FLAGS = ("nodes", "query", "scheduler")  # they say where the data are, and not how to read them
_TYPES = {**dict.fromkeys(LISTS, list[str] | None), "thesaurus": Path | None}
_SWITCHES = {
    "directed": "--directed/--undirected",
    "dayfirst": "--dayfirst/--monthfirst",
    "yearfirst": "--yearfirst/--yearlast",
}


def _flag(name: str, kind: Any, help: str) -> inspect.Parameter:
    spelling = _SWITCHES.get(name, f"--{name.replace('_', '-')}")
    option = typer.Option(spelling, help=help, show_default=False, rich_help_panel="Reading")
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
    )


def _with_flags(command: Callable[..., None], flags: list[inspect.Parameter]) -> Callable[..., None]:
    *own, _options = inspect.signature(command).parameters.values()
    setattr(command, "__signature__", inspect.Signature([*own, *flags]))  # noqa: B010
    command.__annotations__ = {one.name: one.annotation for one in (*own, *flags)}
    return command


def _option_flags() -> list[inspect.Parameter]:
    return [
        _flag(option.name, _TYPES.get(option.name, option.type), option.metadata["help"])
        for option in fields(ReadOptions)
    ]


def with_read_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Return the command with a flag for each reading option. It takes them as ``**options``."""
    nodes = _flag("nodes", list[Path] | None, "A table of node attributes, joined by id. It may repeat.")
    query = _flag("query", str | None, "SQL that selects the rows, from a PostgreSQL URL or an SQLite file.")
    scheduler = _flag("scheduler", str | None, "The address of a Dask scheduler, whose workers sum the log.")
    return _with_flags(command, [nodes, query, scheduler, *_option_flags()])


def with_table_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Return the command with the reading flags that apply to a table without edges."""
    return _with_flags(command, [flag for flag in _option_flags() if flag.name in TEXT_OPTIONS])

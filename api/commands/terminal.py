"""What the commands share: a progress bar, tables on standard output, and care for the input.

Every command imports this, so what is slow to import is imported where it is used.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nodelens.algorithms.runtime import progress

if TYPE_CHECKING:
    import pandas as pd


def path(given: str) -> Path | str:
    """Return an argument as a path, unless it is a database's URL, of whose slashes a path would drop one."""
    return given if "://" in given else Path(given)


def sources(help: str) -> Any:
    return typer.Argument(help=help, parser=path)


Files = Annotated[list[str], sources("A network file or a database, and any tables of its nodes.")]


def sparing_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Return the command with a check that it writes over none of its inputs.

    A command's output is its parameter ``out``. Every other path that it is given counts as an input.
    """

    @wraps(command)
    def checked(**given: Any) -> None:
        if "out" in given:
            from nodelens.formats.storage.overwriting import check_apart
            from nodelens.formats.writing import paths_written

            inputs = []
            for name, value in given.items():
                values = value if isinstance(value, list) else [value]
                inputs += [one for one in values if isinstance(one, Path) and name != "out"]
            check_apart(inputs, paths_written(given["out"]))
        command(**given)

    return checked


@contextmanager
def progress_bar(title: str) -> Iterator[None]:
    """Show a progress bar on stderr, if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if not console.is_terminal:  # in some versions of Rich, even a disabled bar prints an empty line
        yield
        return
    with Progress(console=console, transient=True) as bar:
        task = bar.add_task(title, total=1)
        with progress.listening(lambda done: bar.update(task, completed=done)):
            yield


def listed(names: str | None) -> list[str] | None:
    if names is None:
        return None
    return [name.strip() for name in names.split(",") if name.strip()]


def print_table(table: "pd.DataFrame", notes: Iterable[str] = ()) -> None:
    """Print the table as CSV, and the notes on stderr."""
    from nodelens.formats.tables.spreadsheet_text import to_csv

    for note in filter(None, notes):
        print(f"Note: {note}", file=sys.stderr)
    print(to_csv(table).decode("utf-8-sig").replace("\r\n", "\n"), end="")

"""The command line."""

import io
import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import nodelens as nl
from nodelens.algorithms.columns import computed_columns
from nodelens.formats.writing import writer_for
from nodelens.read_flags import with_read_flags

cli = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    help="Explore networks in the browser. `nodelens FILE` is short for `nodelens open FILE`.",
)
Files = Annotated[list[Path], typer.Argument(help="A network file, and any tables of its nodes.")]


@cli.command("open")
@with_read_flags
def open_dashboard(
    files: Annotated[list[Path] | None, typer.Argument(help="The network. Without one, an example.")] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8050, or any free one.")
    ] = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
    data_dir: Annotated[
        Path | None, typer.Option(help="Where uploads are held while the server runs.")
    ] = None,
    **options: Any,
) -> None:
    """Start the dashboard."""
    from nodelens.server import create_app, serve, share_one_heap  # Dash is slow to import

    share_one_heap()
    serve(create_app(files or None, data_dir, **options), host, port, browser)


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "undefined" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.6g}"


@cli.command()
@with_read_flags
def summary(
    files: Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    samples: Annotated[int | None, typer.Option(help="Estimate path lengths from so many nodes.")] = None,
    **options: Any,
) -> None:
    """Print a network's size, clustering and path lengths."""
    graph = nl.read(files, **options)
    figures = nl.algorithms.summary(graph, samples)
    if as_json:
        print(json.dumps({**figures, "notes": graph.notes}, indent=2))
        return
    for name, value in figures.items():
        print(f"{name.replace('_', ' '):20}{_in_words(value)}")
    for note in graph.notes:
        print(f"Note: {note}")


@cli.command()
@with_read_flags
def convert(
    files: Files,
    out: Annotated[Path, typer.Argument(help="Its suffix names the format.")],
    add: Annotated[
        str, typer.Option(help="Columns to compute, such as community,pagerank,layout.", show_default=False)
    ] = "",
    **options: Any,
) -> None:
    """Save a network in another format."""
    writer_for(out.name)
    if any(out.exists() and file.exists() and out.samefile(file) for file in files):
        raise nl.InputError("The output would overwrite the input. Give it another name.")
    graph = nl.read(files, **options)
    written = nl.write(graph, out, computed_columns(graph, add.replace(",", " ").split()))
    for note in graph.notes:
        print(f"Note: {note}")
    print(f"Wrote {' and '.join(map(str, written))}: {graph.size_in_words()}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack the letters of a name
    arguments = sys.argv[1:]
    commands = [
        command.name or getattr(command.callback, "__name__", "") for command in cli.registered_commands
    ]
    if not arguments or arguments[0] not in (*commands, "--help"):
        arguments = ["open", *arguments]
    try:
        sys.exit(cli(arguments, prog_name="nodelens", standalone_mode=False))
    except (nl.InputError, typer.TyperException) as error:
        message = error.format_message() if hasattr(error, "format_message") else str(error)
        print("nodelens:", *message.split(), file=sys.stderr)
        sys.exit(2)
    except typer.Abort:
        sys.exit(130)

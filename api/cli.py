"""The command line."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import nodelens as nl

cli = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    help="Explore networks in the browser. `nodelens FILE` is short for `nodelens open FILE`.",
)
Directed = Annotated[
    bool | None, typer.Option("--directed/--undirected", help="Overrule the file.", show_default=False)
]
Nodes = Annotated[Path | None, typer.Option(help="A table of node attributes, joined by id.")]


@cli.command("open")
def open_dashboard(
    file: Annotated[Path | None, typer.Argument(help="The network to show. Without one, an example.")] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8050, or any free one.")
    ] = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
    data_dir: Annotated[
        Path | None, typer.Option(help="Where uploads are held while the server runs.")
    ] = None,
    nodes: Nodes = None,
    directed: Directed = None,
) -> None:
    """Start the dashboard."""
    from nodelens.server import create_app, serve, share_one_heap  # Dash is slow to import

    share_one_heap()
    serve(create_app(file, data_dir, nodes=nodes, directed=directed), host, port, browser)


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "undefined" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.6g}"


@cli.command()
def summary(
    file: Path,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    nodes: Nodes = None,
    directed: Directed = None,
    samples: Annotated[int | None, typer.Option(help="Estimate path lengths from so many nodes.")] = None,
) -> None:
    """Print a network's size, clustering and path lengths."""
    graph = nl.read(file, nodes, directed)
    figures = nl.algorithms.summary(graph, samples)
    if as_json:
        print(json.dumps({**figures, "notes": graph.notes}, indent=2))
        return
    for name, value in figures.items():
        print(f"{name.replace('_', ' '):20}{_in_words(value)}")
    for note in graph.notes:
        print(f"Note: {note}")


def main() -> None:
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

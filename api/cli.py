"""The command line.

A command imports what it needs when it runs, so that none waits for the libraries of the others.
"""

import io
import json
import os
import signal
import sys
import warnings
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from platformdirs import user_data_path

import nodelens as nl
from nodelens.algorithms.errors import counted
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.runtime import progress
from nodelens.commands.on_demand import ON_DEMAND, Commands
from nodelens.commands.read_flags import SOURCE_FLAGS, with_read_flags, with_table_flags
from nodelens.commands.terminal import Files, listed, print_table, progress_bar, sources, sparing_inputs
from nodelens.workspace.visitors.heap import quick_imports

cli = typer.Typer(
    cls=Commands,
    add_completion=False,
    pretty_exceptions_enable=False,
    help="Explore networks in the browser. `nodelens FILE` is short for `nodelens open FILE`.",
)


def _exit_cleanly_on_request() -> None:
    """Exit in order on SIGTERM, so that the last changes are saved and drafts are cleared away."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))


def _usual_data_dir() -> Path | None:
    """Return the user's data folder, or None if it can't be written. Nothing is then kept."""
    with suppress(OSError):
        if os.access(folder := user_data_path("nodelens", appauthor=False, ensure_exists=True), os.W_OK):
            return folder
    return None


@cli.command("open")
@with_read_flags
def open_dashboard(
    files: Annotated[list[str] | None, sources("The network. Without one, an example.")] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8050, or any free one.")
    ] = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets in those who have the join link.")] = "127.0.0.1",
    public_url: Annotated[str | None, typer.Option(help="Where a reverse proxy shows the server.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
    data_dir: Annotated[
        Path | None, typer.Option(help="Where work is saved. By default, your own data folder.")
    ] = None,
    **options: Any,
) -> None:
    """Start the dashboard."""
    with quick_imports():
        from nodelens.launching import launch

    _exit_cleanly_on_request()
    options["read_as"] = options.pop("network")
    reading = partial(progress_bar, "Reading")
    launch(files or None, data_dir or _usual_data_dir(), public_url, host, port, browser, reading, **options)


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "undefined"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.6g}"


def _summarise_each(files: list[str], samples: int | None, as_json: bool, options: dict[str, Any]) -> None:
    """Print a row of statistics for each file.

    A file that can't be read gets its reason in its row, and the others go on.
    """
    import pandas as pd

    rows: list[dict[str, Any]] = []
    with progress_bar("Measuring"):
        for done, file in enumerate(files):
            try:
                with progress.part(done, len(files)):
                    graph = nl.read(file, **options)
                    rows.append(
                        {
                            "file": str(file),
                            **nl.algorithms.summary(graph, samples),
                            "notes": " ".join(graph.notes),
                        }
                    )
            except nl.InputError as error:
                rows.append({"file": str(file), "error": str(error)})
    if as_json:
        print(json.dumps(rows, indent=2))
    else:
        print_table(pd.DataFrame(rows).convert_dtypes())
    if failed := sum("error" in row for row in rows):
        raise nl.InputError(
            f"{counted(failed, 'file')} of {len(rows):,} can't be read. The column error says why."
        )


@cli.command()
@with_read_flags
def summary(
    files: Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    samples: Annotated[int | None, typer.Option(help="Estimate path lengths from so many nodes.")] = None,
    findings: Annotated[
        bool, typer.Option("--findings", help="Also what is most worth knowing, in sentences.")
    ] = False,
    each: Annotated[
        bool, typer.Option("--each", help="Each file is a network, and gets a row of CSV.")
    ] = False,
    **options: Any,
) -> None:
    """Print a network's size, clustering and path lengths."""
    if each:
        if findings:
            raise nl.InputError("--findings is for one network, so it doesn't go with --each.")
        if not all(isinstance(file, Path) for file in files):
            raise nl.InputError("--each is for files, and not for a database.")
        _summarise_each(files, samples, as_json, options)
        return
    from nodelens.algorithms.runtime.interpreting import for_one_use  # it imports numba

    with progress_bar("Measuring"):
        graph = nl.read(files, **options)
        with for_one_use(graph.n + graph.m):
            figures = nl.algorithms.summary(graph, samples)
    found = []
    if findings:
        with progress_bar("Looking for findings"):
            found = nl.algorithms.findings(graph)
    if as_json:
        said = [
            {name: getattr(one, name) for name in ("topic", "title", "sentence", "evidence", "p_value")}
            for one in found
        ]
        print(
            json.dumps({**figures, "notes": graph.notes} | ({"findings": said} if findings else {}), indent=2)
        )
        return
    for name, value in figures.items():
        print(f"{name.replace('_', ' '):20}{_in_words(value)}")
    for note in graph.notes:
        print(f"Note: {note}")
    for one in found:
        print(f"\n{one}")


@cli.command()
@with_read_flags
def convert(
    files: Files,
    out: Annotated[Path, typer.Argument(help="Its suffix names the format.")],
    add: Annotated[
        str, typer.Option(help="Columns to compute, such as community,pagerank,layout.", show_default=False)
    ] = "",
    formula: Annotated[
        list[str] | None, typer.Option(help="A column to compute, such as 'ratio=pagerank/degree'.")
    ] = None,
    records: Annotated[
        bool, typer.Option("--records/--edges", help="Write a row for each record, or for each merged edge.")
    ] = True,
    **options: Any,
) -> None:
    """Save a network in another format."""
    from nodelens.algorithms.declarations.columns import computed_columns, with_edge_columns
    from nodelens.formats.reading import read_options
    from nodelens.formats.writing import write_as_read, writer_for

    writer_for(out.name)
    chosen = read_options(**{name: one for name, one in options.items() if name not in SOURCE_FLAGS})
    with progress_bar("Computing"):
        graph = nl.read(files, **options)
        columns, of_edges = computed_columns(graph, add.replace(",", " ").split())
    for name, _, text in (one.partition("=") for one in formula or ()):
        if not name.strip() or not text.strip():
            raise nl.InputError("A formula needs a name and an equals sign, such as ratio=pagerank/degree.")
        columns[name.strip()] = nl.algorithms.formula(graph, text, **columns)
    with warnings.catch_warnings(record=True) as losses:
        written = write_as_read(with_edge_columns(graph, of_edges), out, columns, records, chosen)
    for note in (*graph.notes, *(loss.message for loss in losses)):
        print(f"Note: {note}")
    print(f"Wrote {' and '.join(map(str, written))}: {graph.size_in_words()}")


@cli.command()
@with_read_flags
def report(
    files: Files,
    out: Annotated[Path, typer.Option("--out", "-o", help="An .html file.")],
    sections: Annotated[
        str | None, typer.Option(help="Only these, such as findings,size,communities.")
    ] = None,
    columns: Annotated[
        str | None, typer.Option(help="The nodes' columns that go into it. By default those on show.")
    ] = None,
    add: Annotated[
        str, typer.Option(help="Measures to add, such as betweenness,core.", show_default=False)
    ] = "",
    **options: Any,
) -> None:
    """Write a report with the network, its charts and their readings, in one file that works offline."""
    from nodelens.reporting import write_report

    with progress_bar("Measuring"):
        withheld = write_report(
            files, out, sections=listed(sections), columns=listed(columns), add=listed(add) or (), **options
        )
    if withheld and columns is None:
        print(f"Note: It holds no node's {column_names.listed(withheld)}. --columns chooses what goes in.")
    print(f"Wrote {out}")


@cli.command()
@with_read_flags
def draw(
    files: Files,
    out: Annotated[
        Path, typer.Option("--out", "-o", help="An .svg, .pdf or .png file, or a .gif that plays time.")
    ],
    colour: Annotated[
        str | None, typer.Option("--colour", "--color", help="A node column or a measure.")
    ] = None,
    size: Annotated[str | None, typer.Option(help="A node column or a measure.")] = None,
    labels: Annotated[str | None, typer.Option(help="The column of names, or '' for none.")] = None,
    edge_colour: Annotated[str | None, typer.Option(help="An edge column.")] = None,
    backbone: Annotated[float | None, typer.Option(help="The share of the edges to draw, up to 1.")] = None,
    look: Annotated[Path | None, typer.Option(help="A look that was saved from the dashboard.")] = None,
    title: str | None = None,
    notes: str | None = None,
    width: Annotated[int, typer.Option(help="In points.")] = 1000,
    height: Annotated[int | None, typer.Option(help="By default it suits the layout.")] = None,
    pixels: Annotated[int, typer.Option(help="The width of a PNG.")] = 2400,
    every: Annotated[str | None, typer.Option(help="In a GIF, a window's length, such as 1W.")] = None,
    cumulative: Annotated[bool, typer.Option("--cumulative", help="In a GIF, the window grows.")] = False,
    **options: Any,
) -> None:
    """Save the picture that the dashboard would show."""
    from nodelens.drawing import draw_files

    settings: dict[str, Any] = {
        "colour": colour,
        "size": size,
        "edge_colour": edge_colour,
        "backbone": backbone,
        "title": title,
        "notes": notes,
    }
    settings |= {"names": False} if labels == "" else {"label": labels}
    given = {name: one for name, one in settings.items() if one is not None}
    with progress_bar("Drawing"):
        draw_files(files, out, given, (width, height), pixels, look, (every, cumulative), **options)
    print(f"Wrote {out}")


@cli.command("label")
@with_table_flags
def label_rows(
    data: Annotated[Path, typer.Argument(help="A CSV or Parquet file, or a folder of them.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="A .csv, .tsv or .parquet file.")],
    label: Annotated[str, typer.Option(help="The column with gaps.")] = "label",
    columns: Annotated[
        str | None, typer.Option(help="Those to learn from, as a,b,c. By default all numbers.")
    ] = None,
    method: Annotated[str, typer.Option(help="eigenfunctions, landmarks, or auto for the better.")] = "auto",
    scale: Annotated[bool, typer.Option(help="Turn each column into standard scores.")] = True,
    missing: Annotated[
        str | None, typer.Option(help="What stands for a gap, as a,b. By default ?, NA and the like.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler.")] = None,
    seed: int = 0,
    **options: Any,
) -> None:
    """Fill in the missing labels of a table of any length."""
    _exit_cleanly_on_request()
    with progress_bar("Labelling"):
        done = nl.label_table(
            data,
            out,
            label,
            columns=listed(columns),
            method=method,
            scale=scale,
            missing=listed(missing),
            scheduler=scheduler,
            seed=seed,
            **options,
        )
    for note in done.notes:
        print(f"Note: {note}")
    print(
        f"Wrote {out}: {done.predicted:,} of {done.rows:,} rows labelled, by {done.method} of "
        f"{counted(len(done.features), 'column')}."
    )
    if done.accuracy is None:
        print("No held-out accuracy: each class has only one label.")
    else:
        print(
            f"Held-out accuracy: {done.accuracy:.1%}, on {counted(done.tested, 'label')} of "
            f"{len(done.classes)} classes."
        )


for _command in cli.registered_commands:
    _command.callback = _command.callback and sparing_inputs(_command.callback)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack the letters of a name
    arguments = sys.argv[1:]
    commands = [
        command.name or getattr(command.callback, "__name__", "") for command in cli.registered_commands
    ]
    if not arguments or arguments[0] not in (*commands, *ON_DEMAND, "--help"):
        arguments = ["open", *arguments]
    if arguments[0] != "open" and "--help" not in arguments:
        with quick_imports():
            import_module("nodelens.formats.reading")  # which every other command needs
    try:
        sys.exit(cli(arguments, prog_name="nodelens", standalone_mode=False))
    except (nl.InputError, typer.TyperException) as error:
        if hasattr(error, "format_message"):
            message = error.format_message()
        else:
            message = str(error)
        print("nodelens:", *message.split(), file=sys.stderr)
        sys.exit(2)
    except typer.Abort:
        sys.exit(130)

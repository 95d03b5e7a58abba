"""The files behind an open graph, kept so that they can be read again in another way."""

import shutil
import tempfile
import weakref
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import IO, NamedTuple

from nodelens.algorithms.cleaning.appending import append_records
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.expressions import Expression, Variable, call
from nodelens.algorithms.graph import Graph
from nodelens.formats.drafts import discard
from nodelens.formats.options import ReadOptions, ReadReport
from nodelens.formats.reading import file_paths, read_files
from nodelens.formats.source import Source
from nodelens.workspace.views.sketch import Sketch, sketch_of

PASTED = "Pasted text"


@dataclass(frozen=True)
class File:
    name: str
    path: Path

    @classmethod
    def received(cls, name: str, stream: IO[bytes], folder: Path) -> "File":
        """A copy of an upload, which is deleted when nothing refers to it any more."""
        folder.mkdir(0o700, parents=True, exist_ok=True)  # someone may have deleted it
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
            file = cls(name, Path(copy.name))
            weakref.finalize(file, discard, file.path)
            shutil.copyfileobj(stream, copy)
        return file


def files_at(paths: Path | str | Sequence[Path]) -> tuple[File, ...]:
    listed = [paths] if isinstance(paths, Path | str) else paths
    return tuple(File(path.name, path) for path in (file_paths(listed) if listed else ()))


class Preview(NamedTuple):
    """What a reading would give, without the graph itself."""

    read_report: ReadReport
    size: str = ""
    notes: tuple[str, ...] = ()
    error: InputError | None = None
    sketch: Sketch | None = None


def _loaded(files: tuple[File, ...]) -> list[Source]:
    return [Source.load(file.path, file.name) for file in files]


@dataclass(frozen=True)
class Reading:
    network: tuple[File, ...] | Graph  # a generated graph has no files
    node_tables: tuple[File, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    made_by: Expression | None = None  # of a generated graph
    before_edits: "Reading | None" = None  # of an edited graph, which is then the ``network``
    onto: Graph | None = None  # that to which the files add their rows

    @property
    def of_files(self) -> "Reading | None":
        """That which can be done again in another way, if the files are still there."""
        return self.before_edits if isinstance(self.network, Graph) and not self.node_tables else self

    @property
    def name(self) -> str:
        network = self.network
        return network.name if isinstance(network, Graph) else ", ".join(file.name for file in network)

    def read(self, read_report: ReadReport) -> Graph:
        read_report.y_up = isinstance(self.network, Graph)  # as in a chart; a file's reader knows better
        network = self.network if isinstance(self.network, Graph) else _loaded(self.network)
        if self.onto is None:
            return read_files(network, _loaded(self.node_tables), self.options, read_report)
        more = read_files(network, [], self.options, read_report)
        graph = append_records(self.onto.with_notes([*self.onto.notes, *more.notes]), more)
        read_report.counts = None  # they can no longer be counted again
        return read_files(
            graph, _loaded(self.node_tables), replace(self.options, project=None, thesaurus=None), read_report
        )

    def expression(self) -> Expression | None:
        """How a script gets the graph. None if only the saved work holds it."""
        options = {name: value for name, value in asdict(self.options).items() if value is not None}
        if isinstance(self.network, Graph):
            return None if self.node_tables or options else self.made_by
        files, tables = ([file.name for file in listed] for listed in (self.network, self.node_tables))
        if PASTED in files or self.onto is not None:
            return None
        if tables:
            options = {"nodes": tables, **options}
        return call(Variable("nl").attribute("read"), files if len(files) > 1 else files[0], **options)

    @classmethod
    def generated(cls, expression: Expression) -> "Reading":
        return cls(expression.evaluate(), made_by=expression)

    def preview(self) -> Preview:
        read_report = ReadReport()
        try:
            graph = self.read(read_report)
        except InputError as error:
            return Preview(read_report, error=error.detached())
        return Preview(read_report, graph.size_in_words(), tuple(graph.notes), sketch=sketch_of(graph))

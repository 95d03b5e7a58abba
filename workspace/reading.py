"""The files behind an open graph, kept so that they can be read again in another way."""

import shutil
import tempfile
import weakref
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from nodelens.algorithms.graph import Graph
from nodelens.formats.registry import add_node_table, load, read_source
from nodelens.formats.source import ReadOptions


@dataclass(frozen=True)
class File:
    name: str
    path: Path

    @classmethod
    def received(cls, name: str, stream: IO[bytes], folder: Path) -> "File":
        """A copy of an upload, which is deleted when nothing refers to it any more."""
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
            file = cls(name, Path(copy.name))
            weakref.finalize(file, file.path.unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)
        return file


@dataclass(frozen=True)
class Reading:
    network: File | Graph  # a generated graph has no file
    node_tables: tuple[File, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)

    def read(self) -> Graph:
        network = self.network
        graph = (
            network
            if isinstance(network, Graph)
            else read_source(load(network.path, self.options, network.name))
        )
        for table in self.node_tables:
            graph = add_node_table(graph, load(table.path, name=table.name))
        return graph

"""The work that a server starts with, which each new visitor sees."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nodelens.algorithms.graph import Graph
from nodelens.formats.projects.project import fingerprint
from nodelens.formats.reading import files_at, open_work, read_options
from nodelens.formats.recipes.reading import Reading


class FirstWork:
    """Reads the network, or else makes the example. The arguments are those of ``create_app``."""

    def __init__(
        self,
        network: Graph | Path | str | Sequence[Path] | None,
        nodes: Path | Sequence[Path] | None = None,
        read_as: str | None = None,
        **options: Any,
    ) -> None:
        if network is None:
            reading = Reading.generated(example="les_miserables")
        else:
            reading = Reading(network if isinstance(network, Graph) else files_at(network))
        self._reading = replace(
            reading, node_tables=files_at(nodes or ()), options=read_options(network=read_as, **options)
        )
        self.is_the_example = network is None
        self.project = open_work(self._reading)

    def fingerprint(self) -> str:
        """Return what tells this work from any other.

        Two .nodelens files may hold one graph, and different work on it.
        """
        if self.project.has_more_than_a_graph:
            return hashlib.sha256(self._reading.network_files[0].load().data).hexdigest()[:16]
        return fingerprint(self.project.graph)

"""The work that a server starts with, which each new visitor sees."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.formats.projects.project import fingerprint
from nodelens.formats.reading import open_work, read_options, sources_and_options
from nodelens.formats.recipes.finding import files_at
from nodelens.formats.recipes.reading import Reading
from nodelens.workspace.views.overview import is_too_large_to_draw


class FirstWork:
    """Reads the network, or else makes the example. The arguments are those of ``create_app``."""

    def __init__(
        self,
        network: Graph | Path | str | Sequence[Path | str] | None,
        nodes: Path | Sequence[Path] | None = None,
        read_as: str | None = None,
        **options: Any,
    ) -> None:
        if network is None or isinstance(network, Graph):
            if any([options.pop("query", None), options.pop("scheduler", None)]):
                raise InputError("A query needs a database, and a scheduler needs a log.")
            reading = Reading.generated(example="les_miserables") if network is None else Reading(network)
            chosen = read_options(network=read_as, **options)
        else:
            sources, chosen = sources_and_options(network, network=read_as, **options)
            reading = Reading(sources)
        self._reading = replace(reading, node_tables=files_at(nodes or ()), options=chosen)
        self.is_the_example = network is None
        self.project = open_work(self._reading)

    @property
    def first_page(self) -> str:
        """The path at which the browser opens."""
        if self.is_the_example:
            return ""
        return "explore" if is_too_large_to_draw(self.project.graph) else "findings"

    def fingerprint(self) -> str:
        """Return what tells this work from any other.

        Two .nodelens files may hold one graph, and different work on it.
        """
        if self.project.has_more_than_a_graph:
            return hashlib.sha256(self._reading.network_files[0].load().data).hexdigest()[:16]
        return fingerprint(self.project.graph)

"""A graph's sources, and how they are read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from nodelens.algorithms.cleaning.appending import append_records
from nodelens.algorithms.cleaning.thesaurus import Entries
from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.examples import EXAMPLES, example
from nodelens.formats.assembling import read_files
from nodelens.formats.logs.database import Query
from nodelens.formats.logs.log import Log, are_too_long
from nodelens.formats.logs.opening import Summed, for_the_sums, open_log
from nodelens.formats.options import ReadOptions, ReadReport, options_as_dict
from nodelens.formats.recipes.files import PASTED, LogFile, SourceFile
from nodelens.formats.recipes.log_parts import copied_log
from nodelens.formats.recipes.schema import Schema

_READ = Variable("nl").attribute("read")
# What is done once all the rows are together.
_AFTER_THE_ROWS = ("meanings", "project", "key", "on", "unmatched")


class MoreRows(NamedTuple):
    """Files that don't stack with the first ones. They are read on their own, and their records are added."""

    files: tuple[SourceFile, ...]
    options: ReadOptions


def generating(made_by: Mapping[str, Any]) -> Expression:
    """Return the call that makes an example, a model with its settings, or an empty drawing."""
    if "example" in made_by:
        return call(example, one_of("An example", made_by["example"], EXAMPLES))
    if "model" in made_by:
        models = measures("models")
        return models[one_of("A model", made_by["model"], models)].call(dict(made_by["settings"]))
    return call(Graph, [], [], [], name=str(made_by["drawing"]))


def _names(files: tuple[SourceFile, ...]) -> str | list[str]:
    return files[0].name if len(files) == 1 else [file.name for file in files]


@dataclass(frozen=True, eq=False)
class Reading:
    network: tuple[SourceFile, ...] | Graph  # a graph that was generated, or saved without its files
    node_tables: tuple[SourceFile, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    more: tuple[MoreRows, ...] = ()
    made_by: Mapping[str, Any] | None = None  # of a generated graph, for ``generating``
    schema: Schema = field(default_factory=Schema)  # as it was last read
    is_bound: bool = False  # its files are new, and must be read as the schema says
    summed: Summed | None = None  # if ``network`` is the graph of a log's sums

    @classmethod
    def generated(cls, **made_by: Any) -> "Reading":
        return cls(generating(made_by).evaluate(), made_by=made_by)

    @property
    def network_files(self) -> tuple[SourceFile, ...]:
        return () if isinstance(self.network, Graph) else self.network

    @property
    def files(self) -> tuple[SourceFile, ...]:
        added = [file for rows in self.more for file in rows.files]
        return *self.network_files, *added, *self.node_tables

    @property
    def name(self) -> str:
        network = self.network
        return network.name if isinstance(network, Graph) else ", ".join(file.name for file in network)

    @property
    def is_only_a_graph(self) -> bool:
        """Return True if it is a graph already, with no files to read and no options to apply."""
        return isinstance(self.network, Graph) and not self.files and self.options == ReadOptions()

    def with_thesaurus(self, entries: Entries) -> "Reading":
        """Return the reading in which these names are merged too, after those of its own thesaurus."""
        merged = dict(self.options.thesaurus or ())
        for name, into in entries:
            if merged.get(into) == name:  # the earlier merge is turned round
                del merged[into]
            merged[name] = into
        return replace(self, options=replace(self.options, thesaurus=tuple(merged.items()) or None))

    def with_choices(self, choices: Mapping[str, Any]) -> "Reading":
        """Return the reading with these as its options, where it has none of its own."""
        return replace(self, options=ReadOptions(**{**choices, **options_as_dict(self.options)}))

    def _split_options(self) -> tuple[ReadOptions, ReadOptions]:
        """Return the options for the first rows, and those for all the rows together."""
        last = {name: getattr(self.options, name) for name in _AFTER_THE_ROWS}
        return replace(self.options, **dict.fromkeys(last)), ReadOptions(**last)

    def _log_and_tables(self) -> tuple[Log, Query | None, tuple[SourceFile, ...]] | None:
        """Return the log that must be summed, if there is one, with its query and the files beside it."""
        if self.summed:
            is_outdated = self.summed.options != for_the_sums(self.options)
            return (self.summed.log, self.summed.query, ()) if is_outdated else None
        files = self.network_files
        for file in files:
            if isinstance(file, LogFile):
                return file.log, file.query, tuple(other for other in files if other is not file)
        if files and (self.options.step or self.options.where):
            log, tables = copied_log(files)
            return log, files[0].query, tables
        return None

    def with_sums(self, report: ReadReport) -> "Reading":
        """Return the reading with the graph of a log's sums in the place of the log."""
        if not (found := self._log_and_tables()):
            return self
        log, query, tables = found
        graph, summed = open_log(log, self.options, report)
        return replace(
            self, network=graph, node_tables=(*tables, *self.node_tables), summed=summed._replace(query=query)
        )

    def log_of_its_files(self) -> tuple[Log, tuple[SourceFile, ...]] | None:
        """Return its files as a log and node tables, if they have too many rows and aren't one already."""
        files = self.network_files
        if not files or any(isinstance(file, LogFile) for file in files):
            return None
        log, tables = copied_log(files)
        return (log, tables) if are_too_long([path for path, _ in log.files]) else None

    def read(self, report: ReadReport) -> Graph:
        reading = self.with_sums(report)
        if reading.summed:
            report.chosen |= reading.summed.choices
            reading = replace(reading, options=reading.summed.for_the_graph(reading.options))
        return reading._read(report)

    def _read(self, report: ReadReport) -> Graph:
        if isinstance(self.network, Graph):
            report.y_up = self.schema.y_up
        network = self.network if isinstance(self.network, Graph) else [file.load() for file in self.network]
        tables = [file.load() for file in self.node_tables]
        if not self.more:
            return read_files(network, tables, self.options, report)
        first, last = self._split_options()
        graph = read_files(network, [], first, report)
        for files, options in self.more:
            directed = replace(options, directed=graph.directed)
            graph = append_records(
                graph, read_files([one.load() for one in files], [], directed, ReadReport())
            )
        return read_files(graph, tables, last, report)

    def expression(self) -> Expression | None:
        """Return how a script gets the graph, or None if only the saved work holds it."""
        if any(file.name == PASTED for file in self.files):
            return None
        network: object = None
        query = self.summed.query if self.summed else None
        if self.summed:
            network = (
                [*self.summed.log.given] if len(self.summed.log.given) > 1 else "".join(self.summed.log.given)
            )
        elif not isinstance(self.network, Graph):
            network = _names(self.network)
            query = self.network[0].query if len(self.network) == 1 else None
        elif self.made_by:
            network = generating(self.made_by)
        else:
            return None
        network = query or network
        options = self.options
        if self.more:
            first, options = self._split_options()
            network = _read(network, first)
            as_found = self.schema.choices.get("directed")
            if isinstance(self.network, Graph):
                as_found = self.network.directed
            directed = as_found if first.directed is None else first.directed
            for files, own in self.more:
                network = call(append_records, network, _read(_names(files), replace(own, directed=directed)))
        return _read(network, options, self.node_tables)


def _read(network: object, options: ReadOptions, tables: tuple[SourceFile, ...] = ()) -> Expression:
    keywords = options_as_dict(options)
    if tables:
        keywords = {"nodes": _names(tables)} | keywords
    if isinstance(network, Query):
        return call(_READ, network.url, query=network.sql, **keywords)
    if isinstance(network, Expression) and not keywords:
        return network
    return call(_READ, network, **keywords)

"""What reading worked out about some files. Later files are read by it, so that nothing is guessed twice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.rules import Meaning
from nodelens.formats.options import ReadReport

# The choices that say what the data mean. How a file is spelled, such as its separator, may differ each time.
_OF_THE_DATA = (
    "network", "source", "target", "weight", "time", "end", "kind", "directed", "link", "by", "split",
    "zeros", "within", "threshold", "relation", "ends", "dayfirst",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Schema:
    choices: Mapping[str, Any] = field(default_factory=dict)  # as reading options
    node_meanings: Mapping[str, Meaning] = field(default_factory=dict)
    record_meanings: Mapping[str, Meaning] = field(default_factory=dict)
    format: str = ""
    counts: str | None = None  # where nodes are linked by what they share, how often each occurs
    y_up: bool = True  # whether y grows upward in the nodes' own columns, as it does in a chart
    sides: tuple[str, ...] = ()  # of a two-mode graph
    node_files: tuple[str, ...] = ()  # of the files that came together, those that describe the nodes
    skipped_files: tuple[str, ...] = ()  # and those that hold another network
    files_are_kinds: bool = False  # each of the stacked files holds one kind of tie
    has_questions: bool = False  # the reading is sound, but the user may want another
    has_numbered_rows: bool = False  # it is a matrix without names, so a node table may go by its order

    def choices_unlike(self, other: "Schema") -> dict[str, Any]:
        """Return the choices that another reading made differently."""
        theirs = {**other.choices, "kind": "file"} if other.files_are_kinds else other.choices
        return {name: value for name, value in self.choices.items() if theirs.get(name, "") != value}

    @classmethod
    def of(cls, graph: Graph, report: ReadReport) -> "Schema":
        return cls(
            _choices(report),
            graph.node_meanings,
            graph.record_meanings,
            report.chosen.get("format") or "",
            report.counts,
            report.y_up,
            tuple(map(str, report.offered.get("project", ()))),
            tuple(report.node_files),
            tuple(report.skipped_files),
            _files_are_kinds(report),
            bool(report.questions),
            report.has_numbered_rows,
        )


def _files_are_kinds(report: ReadReport) -> bool:
    return bool(report.file_column) and report.chosen.get("kind") == report.file_column


def _choices(report: ReadReport) -> dict[str, Any]:
    chosen = report.chosen
    choices = {name: chosen[name] for name in _OF_THE_DATA if chosen.get(name) is not None}
    if chosen.get("format") in ("adjlist", "matrix"):
        choices["format"] = chosen["format"]
    if _files_are_kinds(report):  # one file alone has no such column
        del choices["kind"]
    if len(choices.get("link", ())) > 1:  # each column may have a separator of its own
        choices.pop("split", None)
    return choices

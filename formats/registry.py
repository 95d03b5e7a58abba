"""Every format that nodelens reads, and how a file's format is recognised."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats import arrays, matrix_market
from nodelens.formats.documents import dl, dot, gexf, gml, graphml, json_graphs, sif
from nodelens.formats.documents.pajek import reader as pajek
from nodelens.formats.source import Source
from nodelens.formats.tables import kinds

_HEAD = 20_000


@dataclass(frozen=True)
class Format:
    title: str
    read: Callable[[Source], Graph]
    suffixes: tuple[str, ...] = ()  # for a file whose content says nothing
    recognises: Callable[[str], bool] | None = None  # from the start of the text

    @property
    def is_table(self) -> bool:
        return self.read is kinds.read


FORMATS = {
    **{kind: Format(title, kinds.read) for kind, title in kinds.KINDS.items()},
    "graphml": Format("GraphML", graphml.read, (".graphml",), graphml.recognises),
    "gexf": Format("GEXF", gexf.read, (".gexf",), gexf.recognises),
    "json": Format("JSON", json_graphs.read, (".json", ".cyjs"), json_graphs.recognises),
    "mtx": Format("Matrix Market", matrix_market.read, (), matrix_market.recognises),
    "dl": Format("UCINET DL", dl.read, (".dl",), dl.recognises),
    "dot": Format("DOT", dot.read, (".dot", ".gv"), dot.recognises),
    "pajek": Format("Pajek", pajek.read, (".paj",), pajek.recognises),
    "gml": Format("GML", gml.read, (".gml",), gml.recognises),
    "sif": Format("SIF", sif.read, (".sif",), sif.recognises),
}
_ARRAYS = Format("NumPy or MATLAB", arrays.read)
# Starts of files that would otherwise pass for a table of nonsense.
_FOREIGN = {
    r"<!doctype html|<html": "a web page. Was the download of the real file refused?",
    r"version https://git-lfs": "only a Git LFS pointer to the real file.",
    r"%pdf": "a PDF document.",
    r"\{\\rtf": "an RTF document. Save it as plain text.",
    r"nodedef>": "GDF, which nodelens doesn't read. Save it as GEXF.",
    r"<\?xml|<!--|<[a-z][\w:]*(\s+[\w:]+=|>\s*<)": "XML, but neither GraphML nor GEXF.",
}


def _recognise(source: Source) -> str:
    head = source.text[:_HEAD].lstrip()
    for name, format in FORMATS.items():
        if format.recognises and format.recognises(head):
            return name
    for name, format in FORMATS.items():
        if source.suffix in format.suffixes and not re.match(next(iter(_FOREIGN)), head, re.IGNORECASE):
            return name
    for start, kind in _FOREIGN.items():
        if re.match(start, head, re.IGNORECASE):
            raise InputError(f"The file starts with {quote(head[:30])}, so it is {kind}", 1)
    return "edgelist"


def format_of(source: Source) -> Format:
    """A table's kind is left to its reader."""
    report, name = source.report, source.options.format
    if source.rows is not None:
        report.record("format", None, kinds.KINDS)
        return FORMATS[one_of("The format of a sheet", name or "edgelist", kinds.KINDS)]
    if arrays.recognises(source.data):
        return _ARRAYS
    if not source.data or not source.text or source.text.isspace():
        raise InputError("The file is empty.")
    report.rows = [(line, [text[:300]]) for line, text in enumerate(source.text[:_HEAD].split("\n")[:30], 1)]
    report.record("format", None, FORMATS)
    name = one_of("format", name, FORMATS) if name else _recognise(source)
    report.record("format", name)
    return FORMATS[name]

"""Every format that nodelens reads, and how a file's format is recognised."""

from collections.abc import Callable
from dataclasses import dataclass

from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.graph import Graph
from nodelens.formats.bibliographies import networks as bibliographies
from nodelens.formats.bibliographies.exports import export_of
from nodelens.formats.documents import (
    cx2,
    dl,
    dot,
    gdf,
    gexf,
    gml,
    graphml,
    json_graphs,
    neo4j,
    rdf,
    sif,
    vna,
    xgmml,
)
from nodelens.formats.documents.pajek import reader as pajek
from nodelens.formats.numeric import arrays, matrix_market, numbered_lists
from nodelens.formats.options import TABLE_NETWORKS
from nodelens.formats.source import Source
from nodelens.formats.storage import refusals
from nodelens.formats.tables import kinds

_HEAD = 20_000


@dataclass(frozen=True)
class Format:
    title: str
    read: Callable[..., Graph]  # of a Source
    suffixes: tuple[str, ...] = ()  # for a file whose content says nothing
    recognises: Callable[[str], bool] | None = None  # from the start of the text
    in_several_files: bool = False  # ``read`` then takes all that have this format

    @property
    def is_table(self) -> bool:
        return self.read is kinds.read


FORMATS = {
    **{kind: Format(title, kinds.read) for kind, title in kinds.KINDS.items()},
    "graphml": Format("GraphML", graphml.read, (".graphml",), graphml.recognises),
    "gexf": Format("GEXF", gexf.read, (".gexf",), gexf.recognises),
    "xgmml": Format("XGMML", xgmml.read, (".xgmml",), xgmml.recognises),
    "cx2": Format("CX2", cx2.read, (".cx2",), cx2.recognises),
    "bibliography": Format("Bibliography", bibliographies.read, (), None, in_several_files=True),
    "neo4j": Format("Neo4j", neo4j.read, (), neo4j.recognises, in_several_files=True),
    "turtle": Format("Turtle or N-Triples", rdf.read, (".ttl", ".nt"), rdf.recognises),
    "json": Format("JSON", json_graphs.read, (".json", ".cyjs"), json_graphs.recognises),
    "mtx": Format("Matrix Market", matrix_market.read, (), matrix_market.recognises),
    "dl": Format("UCINET DL", dl.read, (".dl",), dl.recognises),
    "dot": Format("DOT", dot.read, (".dot", ".gv"), dot.recognises),
    "pajek": Format("Pajek", pajek.read, (".paj",), pajek.recognises),
    "gml": Format("GML", gml.read, (".gml",), gml.recognises),
    "gdf": Format("GDF", gdf.read, (".gdf",), gdf.recognises),
    "vna": Format("VNA", vna.read, (".vna",), vna.recognises),
    "dimacs": Format("DIMACS", numbered_lists.read_dimacs, (".dimacs",), numbered_lists.is_dimacs),
    "metis": Format("METIS", numbered_lists.read_metis, (".metis",)),
    "sif": Format("SIF", sif.read, (".sif",), sif.recognises),
}
_ARRAYS = Format("NumPy or MATLAB", arrays.read)


def _is_a_bibliography(source: Source) -> bool:
    """Return True for an export of papers, unless the options ask to link its columns as any table's."""
    options = source.options
    if options.source or options.target or options.link or options.by or options.network in TABLE_NETWORKS:
        return False
    return export_of(source) is not None


def _recognise(source: Source, as_a_table: bool) -> str:
    head = source.text[:_HEAD].lstrip()
    refusals.refuse_text(head[:5000], source.suffix)
    if not as_a_table and _is_a_bibliography(source):
        return "bibliography"
    for name, format in FORMATS.items():
        if format.recognises and format.recognises(head) and not (as_a_table and format.in_several_files):
            return name
    for name, format in FORMATS.items():
        if source.suffix in format.suffixes:
            return name
    refusals.refuse_other_xml(head)
    return "metis" if numbered_lists.is_metis(source) else "edgelist"


def format_of(source: Source, as_a_table: bool = False) -> Format:
    """Return the format of a source.

    A table's kind is left to its reader. With ``as_a_table``, one that lists papers is like any other.
    """
    report = source.report
    name = source.options.format
    if source.rows is not None:
        report.record("format", None, [*kinds.KINDS, "bibliography"])
        if name == "bibliography" or (not name and not as_a_table and _is_a_bibliography(source)):
            report.record("format", "bibliography")
            return FORMATS["bibliography"]
        return FORMATS[one_of("The format of a sheet", name or "edgelist", kinds.KINDS)]
    if arrays.recognises(source.data):
        return _ARRAYS
    if not source.data or not source.text or source.text.isspace():
        raise InputError("The file is empty.")
    report.rows = [(line, [text[:300]]) for line, text in enumerate(source.text[:_HEAD].split("\n")[:30], 1)]
    report.record("format", None, FORMATS)
    name = one_of("format", name, FORMATS) if name else _recognise(source, as_a_table)
    report.record("format", name)
    return FORMATS[name]

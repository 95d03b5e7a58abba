"""Formats that nodelens doesn't read. Many would otherwise pass for a table of nonsense."""

import re
from typing import NamedTuple

from nodelens.algorithms.errors import InputError
from nodelens.formats.source import Source

_AS_GRAPHML = "Save it as GraphML or GEXF."
_AS_CSV = "Save it as CSV."
_AS_RIS = "Export it as RIS."
_AS_TURTLE = "Save it as Turtle."


class Foreign(NamedTuple):
    title: str
    advice: str
    start: str = ""  # a pattern
    suffixes: tuple[str, ...] = ()


def _xml(root: str) -> str:
    return rf"(<[?!][^>]*>\s*)*<(\w+:)?({root})[\s>]"


_BINARY = (
    Foreign("a PDF document", "", "%PDF"),
    Foreign("a graph-tool file", "Save it as GraphML.", "\xe2\x9b\xbe gt"),
    Foreign("a Python pickle, which could run any code", _AS_GRAPHML, "\x80[\x02-\x05]"),
    Foreign("a file of R's", _AS_CSV, "(RD[XA][23]\n)|X\n\x00\x00\x00"),
    Foreign("an HDF5 file", _AS_CSV, "\x89HDF"),
    Foreign("an Arrow or Feather file", "Save it as Parquet.", "ARROW1\x00|FEA1"),
    Foreign("an SPSS file", _AS_CSV, r"\$FL[23]@"),
    Foreign("a Stata file", _AS_CSV, "<stata_dta>"),
    Foreign("a picture, which is binary", "", "\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    Foreign("a Gephi project", "In Gephi, export the graph as GEXF.", suffixes=(".gephi",)),
    Foreign("a Cytoscape session", "In Cytoscape, export the network as CX2.", suffixes=(".cys",)),
    Foreign("a dataset of UCINET's", "In UCINET, export it as DL.", suffixes=(".##h", ".##d")),
    Foreign("a Word document", "", suffixes=(".docx",)),
)
_TEXTS = (
    Foreign("a web page", "Was the download of the real file refused?", "<!doctype html|<html"),
    Foreign("only a Git LFS pointer to the real file", "", "version https://git-lfs"),
    Foreign("an RTF document", "Save it as plain text.", r"\{\\rtf"),
    Foreign("Tulip's TLP", _AS_GRAPHML, r"(;.*\n\s*)*\(tlp\s"),
    Foreign("LEDA's format", _AS_GRAPHML, r"(#.*\n\s*)*LEDA\.GRAPH"),
    Foreign("graph6 or sparse6", _AS_GRAPHML, ">>(graph|sparse|digraph)6<<", (".g6", ".s6", ".d6")),
    Foreign(
        "Trivial Graph Format",
        _AS_GRAPHML,
        r"[01]( \D.*)?\n[12]( \D.*)?\n(\d+( .*)?\n)*+#[ \t]*\n\d+ \d+",
        (".tgf",),
    ),
    Foreign("LGL", "Save it as an edge list.", r"(# \S+\n(\w+\n)++){2}", (".lgl",)),
    Foreign("GraphStream's DGS", _AS_GRAPHML, r"DGS00\d\n"),
    Foreign("Network Workbench's NWB", _AS_GRAPHML, r"(#.*\n\s*)*\*nodes\b"),
    Foreign("a formula in DIMACS CNF, and no network", "", r"(c.*\n\s*)*+p w?cnf\s+\d"),
    Foreign("DIMACS coordinates, without the arcs", "Open the .gr file.", r"(c.*\n\s*)*+p aux sp "),
    Foreign("TSPLIB", "Save it as an edge list.", r"NAME\s*:.*\n(COMMENT.*\n)*TYPE\s*:\s*(A?TSP|CVRP|HCP)"),
    Foreign("TNTP", _AS_CSV, "<NUMBER OF (ZONES|NODES)>"),
    Foreign(
        "Harwell–Boeing", "Save it as Matrix Market.", r".*\n[ \d]+\n[rpic][suhzr][ae] +\d+ +\d+.*\n *\("
    ),
    Foreign("a Mermaid diagram", "Save it as DOT.", r"(graph|flowchart) (TD|TB|BT|LR|RL);?\s*\n", (".mmd",)),
    Foreign("a PlantUML diagram", "Save it as DOT.", "@startuml"),
    Foreign(
        "a tree in Newick or NEXUS",
        "Save it as an edge list.",
        r"#NEXUS|\(+[^\n]*\)[^\n,()]*;\s*$",
        (".nwk",),
    ),
    Foreign("a family tree in GEDCOM", "Save it as Pajek.", r"0 HEAD\b"),
    Foreign("an ontology in OBO", _AS_TURTLE, r"format-version: 1\."),
    Foreign(
        "a Cypher script",
        "Export the graph as CSV or JSON.",
        r"(//.*\n\s*)*(:begin\b|(CREATE|MERGE) *\(|UNWIND \[|CREATE (CONSTRAINT|INDEX) )",
        (".cypher", ".cql"),
    ),
    Foreign("an SQL script", _AS_CSV, r"(--.*\n\s*)*(CREATE TABLE|INSERT INTO|DROP TABLE) ", (".sql",)),
    Foreign(
        "N-Quads or TriG",
        _AS_TURTLE,
        r"(<\S*>|_:\S+) <\S*> (<\S*>|_:\S+|\".*\"\S*) <\S*> ?\.",
        (".nq", ".trig"),
    ),
    Foreign("JSON-LD", _AS_TURTLE, r'\[?\s*\{\s*"@(context|graph|id)"'),
    Foreign(
        "GraphSON", "Save it as GraphML.", r'\{\s*"@type"\s*:\s*"tinker:|\{\s*"id"\s*:.*"(inE|outE)"\s*:'
    ),
    Foreign("CX, version 1", "Export it as CX2.", r'\[\s*\{\s*"numberVerification"'),
    Foreign("YAML", "Save it as JSON.", r"%YAML|(---\n)?(nodes|edges|graph):\s*\n\s*- ", (".yaml", ".yml")),
    Foreign("EndNote's tagged format", _AS_RIS, r"%0 [A-Z].*\n%\w "),
    Foreign("EndNote's XML", _AS_RIS, _xml("xml") + r"\s*<records>"),
    Foreign("PubMed's XML", "Save it in the format PubMed.", _xml("PubmedArticleSet")),
    Foreign("RDF/XML", _AS_TURTLE, _xml("RDF")),
    Foreign("GXL", _AS_GRAPHML, _xml("gxl")),
    Foreign("DGML", _AS_GRAPHML, _xml("DirectedGraph")),
    Foreign("SBML", _AS_GRAPHML, _xml("sbml")),
    Foreign("KGML", _AS_GRAPHML, _xml("pathway")),
    Foreign("a drawing in SVG, and neither GraphML nor GEXF", "", _xml("svg")),
)
_OTHER_XML = Foreign(
    "XML, but neither GraphML nor GEXF nor XGMML", "", r"<\?xml|<!--|<[a-z][\w:]*(\s+[\w:]+=|>\s*<)"
)


def _refuse(among: tuple[Foreign, ...], head: str, suffix: str, flags: int, line: int | None = None) -> None:
    for foreign in among:
        if suffix in foreign.suffixes or (foreign.start and re.match(foreign.start, head, flags)):
            raise InputError(
                f"nodelens can't read this file: it is {foreign.title}. {foreign.advice}".strip(), line
            )


def refuse_binary(source: Source) -> None:
    _refuse(_BINARY, source.data[:20].decode("latin-1"), source.suffix, re.NOFLAG)


def refuse_text(head: str, suffix: str) -> None:
    _refuse(_TEXTS, head, suffix, re.IGNORECASE, 1)


def refuse_other_xml(head: str) -> None:
    _refuse((_OTHER_XML,), head, "", re.IGNORECASE, 1)

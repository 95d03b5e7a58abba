"""The patterns among three nodes, beside those of rewired graphs."""

from nodelens.algorithms.structure.chance import affordable_draws
from nodelens.algorithms.structure.measures import TRIADS as MEASURE
from nodelens.algorithms.structure.triads import TRIADS, UNDIRECTED
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.numbers import number, signed
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.text import formula, hint, reading
from nodelens.components.verdicts.inference import read_triads
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("triads", "Triads", words=("Triad census", "Motifs"), lay_out=lambda _: [slot("triads")])


@tab.panel("triads")
def results(opened: OpenGraph) -> Children:
    graph = opened.graph
    found = opened.results.measure(MEASURE, {"repeats": min(affordable_draws(graph), 30)}).value
    names = TRIADS if graph.directed else UNDIRECTED
    rows = [
        (
            f"{name}\u2003{names[name]}" if graph.directed else names[name],
            number(row["observed"]),
            number(row["mean"]),
            signed(row["z"]),
        )
        for name, row in found.iterrows()
    ]
    shown = results_table(["Pattern", "Count", "Rewired", "z"], rows)
    return [
        reading(read_triads(found, names)),
        with_download(opened, "triads", "Every three nodes", shown, found.reset_index()),
        hint(what_chance_keeps(graph, "returned")),
        formula(MEASURE.formula, MEASURE.meaning),
    ]


tab.reports(MEASURE, "triads", results)

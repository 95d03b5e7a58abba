"""The measures of the nodes' own columns, as the registry lists them."""

from nodelens.algorithms.attributes.formulas import formula
from nodelens.algorithms.attributes.homophily import homophily
from nodelens.algorithms.attributes.profiles import group_profiles
from nodelens.algorithms.declarations.columns import input_expression
from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.measure import NO_GRAPH, Measure, Output, Settings, no_columns

HOMOPHILY = Measure(
    "homophily",
    "Who ties with whom",
    "Assortativity is 1 if ties join only equals, 0 by chance, and below that if they join opposites.",
    "r = (Σᵢ eᵢᵢ − Σᵢ aᵢ bᵢ) / (1 − Σᵢ aᵢ bᵢ),  for a number the correlation at an edge's ends\n"
    "E–I = (ties between − ties within) / all ties",
    homophily,
    topic="attributes",
    outputs=no_columns,
    needs="a choice",
    in_report=10,
)
PROFILES = Measure(
    "profiles",
    "Profiles of the groups",
    "A trait is a value that a group has more often than the rest, "
    "or a number that is higher or lower in it.",
    "Fisher's exact test for a value, and Mann and Whitney's for a number",
    group_profiles,
    topic="attributes",
    outputs=no_columns,
    needs="a choice",
    in_report=9,
)


class _Formula(Measure):
    """Its settings are its ``name``, ``text`` and ``kind``, and the ``inputs`` that aren't the file's."""

    def call(
        self, settings: Settings, graph: Variable = NO_GRAPH, on: Expression | None = None
    ) -> Expression:
        inputs = {name: input_expression(given, graph) for name, given in settings.get("inputs", {}).items()}
        return call(formula, graph, settings.get("text", ""), **inputs)


FORMULA = _Formula(
    "formula",
    "Formula",
    "A formula over other columns.",
    "pagerank / degree",
    formula,
    topic="attributes",
    outputs=lambda result, settings: [
        Output(settings.get("name", "formula"), result, settings.get("kind", "number"))
    ],
    needs="a choice",
    reads_columns=True,
    in_menus=False,
)
MEASURES = (HOMOPHILY, PROFILES, FORMULA)

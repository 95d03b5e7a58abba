"""Which models the user has set up.

They are among the document's settings, so Undo and a restart keep them.
"""

from typing import NamedTuple

from nodelens.algorithms.declarations.expressions import Variable, call
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.ties.ergm import TieModel, ergm
from nodelens.algorithms.ties.suggestions import first_terms, formula_of
from nodelens.components.forms.controls import saved_values, settings
from nodelens.components.results.kinds import kinds_in_a_steady_order
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

GROUP = "ergm"
KEPT = "ergm models"
MOST_KEPT = 4


class Chosen(NamedTuple):
    kind: str | None
    formula: str


def kind_menu(opened: OpenGraph) -> Parameter | None:
    if not (kinds := kinds_in_a_steady_order(opened)):
        return None
    choices = {f"={kind}": kind or "no kind" for kind in kinds}
    return Parameter("kind", "Ties to explain", next(iter(choices)), choices=choices)


def kind_in(opened: OpenGraph, values: Settings) -> str | None:
    if (menu := kind_menu(opened)) is None:
        return None
    return (values["kind"] if values.get("kind") in menu.choices else menu.default)[1:]


def terms_setting(kind: str | None) -> str:
    return f"ergm terms {kind or ''}"


def terms_of(opened: OpenGraph, kind: str | None) -> list[str]:
    """Return the ticked terms, or until the user ticks any, those of a sensible first model."""
    if (saved := opened.settings.get(terms_setting(kind))) is not None:
        return list(saved)
    return opened.results.run("first terms", "Choosing a first model", first_terms, kind=kind)


def kept_models(saved: Settings) -> list[Chosen]:
    return [Chosen(*one) for one in saved.get(KEPT, [])]


def with_the_kept(opened: OpenGraph, present: Chosen) -> list[Chosen]:
    return list(dict.fromkeys([*kept_models(opened.settings), present]))


def present_model(opened: OpenGraph) -> Chosen:
    kind = kind_in(opened, saved_values(GROUP, opened.settings))
    return Chosen(kind, formula_of(terms_of(opened, kind)))


def fitted(opened: OpenGraph, chosen: Chosen, number: int, values: Settings) -> Variable[TieModel]:
    of_a_kind = {} if chosen.kind is None else {"kind": chosen.kind}
    fitting = call(ergm, opened.variable, chosen.formula, **settings([SEED], values), **of_a_kind)
    fit = opened.results.compute(f"model {number}", f"Fitting model {number}", fitting, printed=False)
    scripts.show(f"table {number}", fit.attribute("table"))
    return fit


def all_fitted(
    opened: OpenGraph, models: list[Chosen], values: Settings
) -> tuple[dict[int, Variable[TieModel]], dict[int, str]]:
    """Return the models that have estimates, and why the others have none, each by its number."""
    fits = {}
    faults: dict[int, str] = {}
    for number, chosen in enumerate(models, 1):
        try:
            fits[number] = fitted(opened, chosen, number, values)
        except InputError as error:
            faults[number] = error.message
    return fits, faults

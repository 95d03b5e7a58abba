"""Results as a journal wants them: tables with their notes, a methods section and its references."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.positions.core_periphery import CorePeriphery
from nodelens.algorithms.positions.roles import Roles
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.ties import methods_text
from nodelens.algorithms.ties.descriptives import COUNTS, SILENT, descriptives
from nodelens.algorithms.ties.ergm import TieModel
from nodelens.algorithms.ties.qap import Qap

_STARS = "* p < .05, ** p < .01, *** p < .001."


class PaperTable(NamedTuple):
    title: str
    cells: pd.DataFrame  # as text, ready to print
    numbers: pd.DataFrame  # the same in full precision, for a spreadsheet
    note: str
    footer: int = 0  # how many of the last rows stand below a rule


@dataclass(frozen=True, repr=False)
class Paper(Shown):
    tables: list[PaperTable]
    methods: list[str]  # paragraphs
    references: list[str]

    def _headline(self) -> str:
        return f"{counted(len(self.tables), 'table')} and their methods"

    def _table(self) -> pd.DataFrame:
        return self.tables[-1].cells


def _decimal(value: float, places: int) -> str:
    return "" if np.isnan(value) else f"{value:z,.{places}f}".replace("-", "−")


def _places_for(value: float, fewest: int) -> int:
    """Return enough decimals to show two digits of a small number."""
    return int(np.clip(1 - np.floor(np.log10(abs(value))), fewest, 12)) if abs(value) > 1e-12 else fewest


def _stars(p_value: float) -> str:
    return "*" * sum(p_value < level for level in (0.05, 0.01, 0.001))


def _of_descriptives(numbers: pd.DataFrame) -> PaperTable:
    def text(name: str, value: float) -> str:
        if name in COUNTS:
            return _decimal(value, 0)
        return _decimal(value, 2 if name.startswith("Mean") else _places_for(value, 3))

    rows = {str(name): [text(str(name), value) for value in row] for name, row in numbers.iterrows()}
    directed = numbers.attrs["directed"]
    cells = pd.DataFrame({"Directed": np.where(directed, "yes", "no"), **rows}, numbers.columns).T
    note = "Weights and self-loops are ignored. Distances are within the largest component."
    if any(directed):
        note += (
            " They follow the arrows, which components and transitivity ignore. Mean degree counts ties out."
        )
    if numbers.attrs["is_sampled"]:
        note += " In a large network, the mean distance is estimated from a sample of nodes."
    if SILENT in numbers.index:
        note += " Ties that nobody reported count as absent here."
    return PaperTable(
        "Descriptive statistics",
        cells,
        numbers.rename_axis("figure").reset_index(allow_duplicates=True),
        note,
    )


def row_titles(fits: Sequence[TieModel]) -> dict[str, str]:
    """Return a title for each term of any model.

    Those that plain words leave open have statnet's name too.
    """
    statistics = {one.name: one for fit in fits for one in fit.model.statistics}
    titles = {}
    for name, one in sorted(statistics.items(), key=lambda item: item[1].of_pairs is None):
        weighted, _, decay = name.partition(".fixed.")
        titles[name] = "Edges" if name == "edges" else one.words.label
        if one.of_the_graph and decay:
            titles[name] += f" ({weighted}, decay {float(decay):.3g})"
    is_repeated = pd.Series(titles).duplicated(keep=False)
    return {name: f"{title} ({name})" if is_repeated[name] else title for name, title in titles.items()}


def _of_models(fits: Sequence[TieModel]) -> PaperTable:
    titles = row_titles(fits)
    columns = {}
    numbers = []
    for number, fit in enumerate(fits, 1):
        population = fit.model.population
        with progress.part(number - 1, len(fits)):
            likelihood = fit.log_likelihood
        below = {
            "Nodes": population.n,
            "Ties": len(population.tails),
            "Known pairs": population.known_pairs,
            "Log-likelihood": likelihood,
            "AIC": fit.aic,
            "BIC": fit.bic,
        }
        column = dict.fromkeys(titles.values(), "")
        for name, row in fit.table.iterrows():
            places = _places_for(row["se"], 2)
            column[titles[str(name)]] = (
                f"{_decimal(row['estimate'], places)}{_stars(row['p_value'])} ({_decimal(row['se'], places)})"
            )
        title = f"Model {number}" + (f": {' or '.join(fit.model.kinds)}" if fit.model.kinds else "")
        columns[title] = [
            *column.values(),
            *(_decimal(value, int(isinstance(value, float))) for value in below.values()),
        ]
        of_the_model = pd.DataFrame({"term": list(below), "estimate": list(below.values())})
        numbers.append(pd.concat([fit.table.reset_index(), of_the_model]).assign(model=title))
    note = f"Coefficients are log-odds, with standard errors in parentheses. {_STARS}"
    if errors := [fit.log_likelihood_error for fit in fits if fit.log_likelihood_error > 0]:
        note += (
            f" A simulated log-likelihood has a Monte Carlo error of up to {max(errors):.2g}, and "
            "its AIC and BIC twice that."
        )
    cells = pd.DataFrame(columns, [*titles.values(), *below])
    tidy = pd.concat(numbers).set_index("model").reset_index()
    return PaperTable("Exponential random graph models", cells, tidy, note, len(below))


def _p_text(p_value: float) -> str:
    if np.isnan(p_value):
        return ""
    return "< .001" if p_value < 0.001 else f"{p_value:.3f}".removeprefix("0")


def _of_qap(found: Qap) -> PaperTable:
    rows = [
        (
            _decimal(row.estimate, _places_for(row.estimate, 3)) + _stars(row.p_value),
            _p_text(row.p_value),
            _decimal(row.correlation, 3),
        )
        for row in found.table.itertuples()
    ]
    below = {
        "McFadden's R²" if found.logistic else "R²": _decimal(found.r_squared, 3),
        "Pairs": f"{found.pairs:,}",
    }
    rows += [(value, "", "") for value in below.values()]
    cells = pd.DataFrame(rows, [*found.labels[1:], *below], ["Coefficient", "p", "Correlation"])
    how = "log-odds" if found.logistic else "by least squares"
    note = (
        f"Coefficients are {how}. The p-values are from {found.permutations:,} permutations of the "
        f"nodes. {_STARS}"
    )
    return PaperTable(
        f"QAP regression of {found.labels[0]}", cells, found.table.reset_index(), note, len(below)
    )


def _of_an_image(found: CorePeriphery | Roles) -> PaperTable:
    sizes = found.labels.value_counts()
    image = found.image
    is_of_roles = isinstance(found, Roles)
    names = {one: f"Role {one}" if is_of_roles else one.capitalize() for one in image.columns}
    rows = {}
    for key, densities in image.iterrows():
        *kind, own = key if isinstance(key, tuple) else (key,)
        rows[": ".join([*kind, names[own]])] = [f"{sizes[own]:,}", *(_decimal(one, 3) for one in densities)]
    cells = pd.DataFrame.from_dict(rows, "index", columns=["Nodes", *names.values()])
    title = "Image matrix of the roles" if is_of_roles else "Core and periphery"
    note = "A cell is the density of ties from its row to its column."
    return PaperTable(title, cells, image.rename(columns=names).reset_index(), note)


def paper(
    graph: Graph, results: Sequence[TieModel | Qap | CorePeriphery | Roles] = (), others: Sequence[Graph] = ()
) -> Paper:
    """Return a table of descriptives, the tables of the models, and a methods section with its references.

    ``nodelens.write_paper`` saves them for Word, for LaTeX or as CSV.

    Parameters
    ----------
    graph : Graph
        The network.
    results : list, optional
        What ``ergm``, ``qap``, ``core_periphery`` and ``roles`` returned. The ERGMs stand side by side.
    others : list of Graph, optional
        Further networks to describe.

    Returns
    -------
    Paper
        Its ``tables``, ``methods`` and ``references``.

    Examples
    --------
    >>> paper(Graph("abc", [0, 1], [1, 2])).tables[0].title
    'Descriptive statistics'
    """
    if not all(isinstance(one, TieModel | Qap | CorePeriphery | Roles) for one in results):
        raise InputError("A paper takes a list of what ergm, qap, core_periphery and roles return.")
    with progress.aside():
        tables = [_of_descriptives(descriptives(graph, others))]
    methods = [
        f"The networks were analysed with nodelens {metadata.version('nodelens')}. Centralisation is "
        "Freeman's index (Freeman 1979)."
    ]
    if fits := [one for one in results if isinstance(one, TieModel)]:
        tables.append(_of_models(fits))
        methods.append(methods_text.of_models(fits))
    for one in results:
        if isinstance(one, Qap):
            tables.append(_of_qap(one))
            methods.append(methods_text.of_qap(one))
        elif not isinstance(one, TieModel):
            tables.append(_of_an_image(one))
            methods.append(methods_text.of_positions(one, len(graph.kinds)))
    return Paper(tables, methods, methods_text.references_in(" ".join(methods)))

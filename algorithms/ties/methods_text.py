"""The methods section of a paper: what was run, with its settings, its seed and its sources."""

from collections.abc import Sequence

from nodelens.algorithms.errors import counted
from nodelens.algorithms.positions.core_periphery import CorePeriphery
from nodelens.algorithms.positions.roles import CLUSTERED, Roles
from nodelens.algorithms.ties.ergm import TieModel
from nodelens.algorithms.ties.estimation import CHAINS
from nodelens.algorithms.ties.qap import Qap

# By the words with which the text cites each.
_REFERENCES = {
    "Borgatti and Everett 2000": "Borgatti, S. P., and Everett, M. G. (2000). Models of core/periphery "
    "structures. Social Networks, 21(4), 375–395.",
    "Burt 1976": "Burt, R. S. (1976). Positions in networks. Social Forces, 55, 93–122.",
    "Dekker, Krackhardt and Snijders 2007": "Dekker, D., Krackhardt, D., and Snijders, T. A. B. (2007). "
    "Sensitivity of MRQAP tests to collinearity and autocorrelation conditions. Psychometrika, "
    "72(4), 563–581.",
    "Freeman 1979": "Freeman, L. C. (1979). Centrality in social networks: Conceptual clarification. "
    "Social Networks, 1, 215–239.",
    "Geyer and Thompson 1992": "Geyer, C. J., and Thompson, E. A. (1992). Constrained Monte Carlo maximum "
    "likelihood for dependent data. Journal of the Royal Statistical Society, Series B, 54(3), 657–699.",
    "Handcock and Gile 2010": "Handcock, M. S., and Gile, K. J. (2010). Modeling social networks from "
    "sampled data. Annals of Applied Statistics, 4(1), 5–25.",
    "Hunter and Handcock 2006": "Hunter, D. R., and Handcock, M. S. (2006). Inference in curved exponential "
    "family models for networks. Journal of Computational and Graphical Statistics, 15(3), 565–583.",
    "Krackhardt 1988": "Krackhardt, D. (1988). Predicting with networks: Nonparametric multiple regression "
    "analysis of dyadic data. Social Networks, 10(4), 359–381.",
    "Morris, Handcock and Hunter 2008": "Morris, M., Handcock, M. S., and Hunter, D. R. (2008). "
    "Specification of exponential-family random graph models: Terms and computational aspects. "
    "Journal of Statistical "
    "Software, 24(4), 1–24.",
}


def references_in(text: str) -> list[str]:
    return [reference for cited, reference in _REFERENCES.items() if cited in text]


def _of_a_model(title: str, fit: TieModel) -> str:
    population = fit.model.population
    kinds = f" of {' or '.join(fit.model.kinds)}" if fit.model.kinds else ""
    direction = "directed" if population.directed else "undirected"
    said = [
        f"{title} explains {counted(len(population.tails), f'{direction} tie')}{kinds} among "
        f"{counted(population.n, 'node')} by {fit.formula}.",
        *fit.notes,
    ]
    if population.known_pairs < population.pairs:
        unknown = counted(population.pairs - population.known_pairs, "unknown pair")
        said.append(f"It takes {unknown} to be missing at random (Handcock and Gile 2010).")
    if (simulated := fit.simulated) is None:
        said.append("No term depends on other ties, so it was fitted exactly, as a logistic regression.")
    else:
        said.append(
            f"Its last sample had {simulated.draws:,} networks from {CHAINS} chains, "
            f"{simulated.steps_between:,} "
            f"proposals apart, with an effective size of at least {int(simulated.worth):,} for each "
            f"coefficient (seed {fit.seed})."
        )
    return " ".join(said)


def of_models(fits: Sequence[TieModel]) -> str:
    said = [
        "Ties were modelled with exponential random graph models, whose terms are defined as in statnet "
        "(Morris, Handcock and Hunter 2008)."
    ]
    if any(fit.simulated for fit in fits):
        said.append(
            "Models with dependence between ties were fitted by Markov chain Monte Carlo maximum likelihood "
            "(Geyer and Thompson 1992; Hunter and Handcock 2006), starting from pseudo-likelihood "
            "and stochastic "
            "approximation. Their log-likelihoods were estimated by path sampling."
        )
    said.append("Standard errors are from the Fisher information, and p-values from two-sided Wald tests.")
    return " ".join([*said, *(_of_a_model(f"Model {number}", fit) for number, fit in enumerate(fits, 1))])


def of_qap(found: Qap) -> str:
    how = "logistic regression" if found.logistic else "least squares"
    statistic = "score statistics" if found.logistic else "t statistics"
    said = (
        f"In a QAP regression (Krackhardt 1988), “{found.labels[0]}” was regressed on "
        f"{', '.join(f'“{label}”' for label in found.labels[2:])} by {how}, over "
        f"{counted(found.pairs, 'pair')} of "
        f"{counted(found.nodes, 'node')}. Two-sided p-values are from the {statistic} of "
        f"{found.permutations:,} "
        "permutations of the nodes, with double semi-partialling (Dekker, Krackhardt and Snijders 2007; "
        f"seed {found.seed})."
    )
    return " ".join([said, *found.notes])


def _beside_rewired(found: CorePeriphery | Roles) -> str:
    if found.chance is None:
        return f" (seed {found.seed})."
    return (
        f", beside {found.chance.expected:.3f} (SD {found.chance.spread:.3f}) for the same search in "
        f"{found.rewired:,} random networks that keep the degrees (seed {found.seed})."
    )


def of_positions(found: CorePeriphery | Roles, kinds: int) -> str:
    """``kinds`` is the graph's number of kinds of tie."""
    pooled = f"With the {kinds:,} kinds of tie together, a" if kinds > 1 else "A"
    over = " over the kinds of tie" if kinds > 1 else ""
    if isinstance(found, CorePeriphery):
        return (
            f"{pooled} core of {counted(int((found.labels == 'core').sum()), 'node')} was found by a local "
            "search for the "
            "best correlation with the ideal pattern, leaving out the ties between core and "
            "periphery (Borgatti "
            f"and Everett 2000). The correlation is {found.fit:.3f}{_beside_rewired(found)}"
        )
    sample = f" on a sample of {CLUSTERED:,} nodes" if len(found.labels) > CLUSTERED else ""
    chosen = ", a number chosen by the integrated classification likelihood" if found.is_chosen else ""
    return (
        f"Structural equivalence was measured by Euclidean distance{over} (Burt 1976), and Ward's clustering"
        f"{sample} gave {counted(found.count, 'role')}{chosen}. The share of the ties' variance that "
        "their image "
        f"matrix explains is {found.fit:.3f}{_beside_rewired(found)}"
    )

"""The measures of signed networks, as the registry lists them."""

from functools import partial

from nodelens.algorithms.measure import Measure, Output, no_columns
from nodelens.algorithms.signs.balance import balance
from nodelens.algorithms.signs.camps import camps
from nodelens.algorithms.signs.fairness import fairness_goodness
from nodelens.algorithms.signs.prediction import evaluate_signs

_measure = partial(Measure, topic="signs", needs="signs", in_menus=False)

BALANCE = _measure(
    "balance",
    "Balance",
    "In a balanced triangle, a friend's friend is a friend, and an enemy's enemy too.",
    "a triangle is balanced if its three signs multiply to +",
    balance,
    outputs=no_columns,
    in_report=15,
)
CAMPS = _measure(
    "camp",
    "Camps",
    "Groups with friendly ties inside and hostile ones between. Frustration counts the edges that disagree.",
    "Q = (m⁺Q⁺ − m⁻Q⁻) / (m⁺ + m⁻)",
    camps,
    outputs=lambda found, _: [Output("camp", found.attribute("labels"), "category")],
    in_report=16,
)
FAIRNESS = _measure(
    "goodness",
    "Fairness and goodness",
    "A good node is rated well by fair ones. A fair one rates others about as good as they are.",
    "g(v) = mean of f(u) w(u, v)\nf(u) = 1 − mean of |w(u, v) − g(v)| / 2",
    fairness_goodness,
    outputs=lambda table, _: [
        Output("goodness", table.item("goodness"), signed=True),
        Output("fairness", table.item("fairness")),
    ],
    in_report=17,
)
SIGN_TRIAL = _measure(
    "sign_trial",
    "Predicting signs",
    "A fifth of the edges are hidden, and their signs are predicted from the rest alone.",
    "AUC = the chance that a positive edge scores above a negative one",
    evaluate_signs,
    outputs=no_columns,
    in_report=21,
)
MEASURES = (BALANCE, CAMPS, FAIRNESS, SIGN_TRIAL)

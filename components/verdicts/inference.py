"""Verdicts on blocks, mixing, signs and triads."""

import pandas as pd

from nodelens.algorithms.attributes.homophily import Homophily
from nodelens.algorithms.blocks.model import BlockModel
from nodelens.algorithms.errors import counted
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.signs.prediction import SCORES
from nodelens.components.results.numbers import number, percent
from nodelens.components.verdicts.wording import otherwise

_DECISIVE = 7  # nats, which are odds of a thousand to one


def read_blocks(fit: BlockModel) -> str:
    saved = fit.one_group - fit.description_length
    if fit.groups == 1:
        return (
            "No blocks were found that describe this graph more briefly. Any communities in it may be chance."
        )
    if saved < _DECISIVE:
        return f"The blocks save only {number(saved)} nats, which is weak evidence."
    inside, expected = (table.to_numpy().diagonal() for table in (fit.matrix, fit.expected))
    outward = int((inside < expected).sum())
    said = f"The blocks are real: with them, the network is {percent(saved / fit.one_group)} shorter "
    said += "to describe. "
    if not outward:
        return said + "Each has more ties inside than chance would give it."
    return (
        said
        + f"In {outward:,} of them, nodes are alike in whom they tie with outside, and are no dense group."
    )


def read_homophily(found: Homophily) -> str:
    if not found.chance.is_clear or abs(found.assortativity) < 0.03:
        alike = "This column says next to nothing about who ties with whom."
        return otherwise(found.chance, alike, "Whether this column matters to the ties")
    size = abs(found.assortativity)
    if size >= 0.5:
        how = "strongly"
    elif size >= 0.15:
        how = "clearly"
    else:
        how = "slightly"
    return f"Nodes {how} prefer those {'like' if found.assortativity > 0 else 'unlike'} themselves."


def read_balance(found: Comparison) -> str:
    if found.is_above:
        return "More triangles are balanced than by chance: friends tend to agree about others."
    if found.is_below:
        return "Fewer triangles are balanced than by chance."
    return otherwise(found, "About as many triangles are balanced as by chance.", "Whether it is balanced")


def read_sign_trial(table: pd.DataFrame) -> tuple[str, str]:
    """Return a title, and the sentence that follows it."""
    own = table.loc["learned"]
    said = (
        f"Of {counted(int(own['hidden']), 'hidden edge')}, "
        f"it gets {percent(own['accuracy'])} of the signs right, "
        f"where always saying the usual sign gets {percent(own['usual'])}. "
        f"It ranks a friendly edge above a hostile one {percent(own['auc'])} of the time"
    )
    rivals = table["auc"].drop("learned")
    said += f", and the best simple rule, “{SCORES[rivals.idxmax()]}”, {percent(rivals.max())}."
    is_better = Comparison.with_error(own["auc"], 0.5, own["error"]).is_above
    return "It tells friends from foes" if is_better else "Not clearly better than guessing", said


def read_triads(table: pd.DataFrame, names: dict[str, str]) -> str:
    """Return a sentence on the triads whose nodes are all joined.

    Many are tested, and a small count is far from normal.
    """
    rows = table.drop(["003", "012", "102"], errors="ignore")
    more = [
        name
        for name, row in rows.iterrows()
        if Comparison.of_row(row).p_value < 0.002
        and row["observed"] > 1.2 * row["mean"] + 4 * row["mean"] ** 0.5 + 3
    ]
    if not more:
        return "No pattern is clearly a fifth or more above its count in rewired graphs."
    best = rows.loc[more, "z"].nlargest(3).index
    unbroken = (names[name].replace(" ", "\N{NO-BREAK SPACE}") for name in best)
    return f"Clearly more common than in rewired graphs: {'; '.join(unbroken)}."


def read_association(found: Comparison, across: str, up: str, beyond: float) -> str:
    if not found.is_above or beyond < 0.01:
        return otherwise(found, "One says next to nothing about the other.", "Whether the two are related")
    return (
        f"Knowing {across} removes {percent(round(beyond, 2))} "
        f"of the doubt about {up}, beyond what chance does."
    )

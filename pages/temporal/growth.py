"""Whether new ties go to those who have many."""

from typing import Any

import numpy as np

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.temporal.measures import GROWTH
from nodelens.algorithms.temporal.snapshots import shuffled_times
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import (
    chart,
    dots,
    line,
    log_axis,
)
from nodelens.components.text import card, figure, formula, reading
from nodelens.components.verdicts.timing import read_attachment
from nodelens.pages.temporal.shared import (
    FOLLOWS,
    over_all_time,
    with_times,
)
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("growth", "Growth", words=("Preferential attachment",), lay_out=with_times(slot("attachment")))


@tab.panel("attachment", FOLLOWS)
def results(opened: OpenGraph, _key: Any = None) -> Children:
    found = opened.results.over_time("growth", GROWTH.title, lambda log: GROWTH.call({}, log)).value
    shuffled = opened.results.over_time(
        "shuffled growth",
        "Replaying shuffled times",
        lambda log: GROWTH.call({}, log, call(shuffled_times, log)),
    ).value
    curves = [found.curve, shuffled.curve]
    traces = [
        dots("this graph", found.curve["degree"], found.curve["rate"]),
        line("shuffled times", shuffled.curve["degree"], shuffled.curve["rate"]),
    ]
    x, y = (
        log_axis(title, np.concatenate([curve[name] for curve in curves]))
        for name, title in (("degree", "degree so far"), ("rate", "new ties, over an even draw"))
    )
    return [
        card(
            [
                figure(
                    "Exponent, α",
                    f"{found.exponent:.2f} ± {found.error:.2f}",
                    f"shuffled times: {shuffled.exponent:.2f}",
                ),
                figure("Ends of new ties", found.choices),
            ],
            reading(read_attachment(found, shuffled)),
            formula(
                GROWTH.formula,
                GROWTH.meaning,
                "Arrows and repeated records are ignored. A node that has left for good still counts.",
            ),
        ),
        chart("attachment", "Who gains ties", traces, x, y, hovermode="closest"),
        over_all_time(opened),
    ]


tab.reports_over_time(7, "Growth", results)

"""Four solvers on ever more points."""

from typing import Any

from dash import html

from nodelens.algorithms.declarations.expressions import Variable, call
from nodelens.algorithms.measure import Settings
from nodelens.algorithms.scale.racing import SOLVERS, race_solvers
from nodelens.components.forms.controls import Controls
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import EXPECTED, FOURTH, OBSERVED, THIRD, axis, chart, line, log_axis
from nodelens.components.results.numbers import number, percent
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.text import hint, reading
from nodelens.pages.scale.choosing import chosen_rows, chosen_variables
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("race", "Race", full=True)
_COLOURS = {"exact": FOURTH, "eigenvectors": EXPECTED, "eigenfunctions": OBSERVED, "landmarks": THIRD}


@tab.layout
def layout(_opened: OpenGraph) -> Children:
    return [slot("race")]


@tab.panel("race", Controls("scale"))
def results(opened: OpenGraph, values: Settings) -> Children:
    rows, given, key = chosen_rows(opened, values)
    table = opened.results.jobs.result(
        "race", key, "Racing", lambda: race_solvers(rows.points, rows.classes, given)
    )
    raced = Variable("race", call(race_solvers, *chosen_variables(opened, key)), table)
    scripts.show(
        "first accuracies", raced.item("accuracy").item(slice(None, 4))
    )  # how far it gets depends on the machine
    runs = dict(list(table.groupby("solver", sort=False)))
    across = log_axis("points", table["points"])

    def plot(column: str, title: str, factor: int, up: dict[str, Any]) -> html.Div:
        traces = [
            line(SOLVERS[name], run["points"], factor * run[column], _COLOURS[name])
            | {"mode": "lines+markers"}
            for name, run in runs.items()
        ]
        return chart(f"race-{column}", title, traces, across, up, 240)

    last = table.groupby("solver", sort=False).tail(1).set_index("solver").loc[list(SOLVERS)]
    lines = [
        [SOLVERS[name], number(n), number(seconds), percent(right) if right >= 0 else "–"]
        for name, n, seconds, right in last.itertuples()
    ]
    shared = table[table["points"] == last.loc["exact", "points"]].set_index("solver").reindex(list(SOLVERS))
    said = reading(
        f"On {last.loc['exact', 'points']:,} points, eigenfunctions took "
        f"{shared.loc['eigenfunctions', 'seconds']:.2g} s, and the exact solver "
        f"{shared.loc['exact', 'seconds']:.2g} s."
    )
    how = hint(
        "Exact is the harmonic solution on the graph of ten nearest neighbours, and Eigenvectors a fit on "
        "that graph's 20 smoothest. Their times include building it. A solver drops out once it takes over "
        "1.5 s, and those two stop at 100,000 points. Each time is one run on this server."
    )
    plots = [
        plot("seconds", "Time", 1, log_axis("seconds", table["seconds"])),
        plot(
            "accuracy",
            "Accuracy on the unlabelled points",
            100,
            axis("%", range=[min(90, 100 * table["accuracy"].fillna(1).min() - 3), 101]),
        ),
    ]
    largest = with_download(
        opened,
        "race",
        "Each solver's largest run",
        results_table(["Solver", "Points", "Seconds", "Right"], lines),
        table,
    )
    return [html.Div([*plots, largest, html.Div([said, how], className="stack")], className="pair")]

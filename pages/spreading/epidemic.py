"""What if something spread: many outbreaks, one of them in the player, and whom it pays to protect."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.times.dates import time_text
from nodelens.algorithms.what_if.epidemics import Epidemic, compare_protection, whom_to_protect
from nodelens.algorithms.what_if.measures import EPIDEMIC
from nodelens.algorithms.what_if.rankings import RANKINGS
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import FOURTH, NEUTRAL, axis, band, chart, line, rule
from nodelens.components.results.numbers import number, percent
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import card, figure, formula, reading, verdict
from nodelens.pages.temporal.shared import positions_of
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import MISSING
from nodelens.workspace.views.film import Film, Shot, most_shots

tab = Section(
    "epidemic",
    "Epidemic",
    words=(
        "SI, SIR and SIS",
        "Contagion",
        "Whom to protect",
        "Who should be vaccinated",
        "Immunise",
        "Disease outbreak",
        "Diffusion of a rumour",
    ),
)
_WHOM = {"nobody": "Nobody"} | RANKINGS
_PROTECTION = (
    Parameter("protect", "Protect", "nobody", choices=_WHOM),
    Parameter("share", "Share protected", 0.1, span=(0, 0.5, 0.01), advanced=True),
)
_ILL = 5
_RECOVERED = 0
_PROTECTED = 2
_MOST_SHOTS = 50
_NEARLY_CERTAIN = 0.9


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, nothing spreads.")]
    form = controls("epidemic", (*EPIDEMIC.parameters, *_PROTECTION), opened.graph, opened.settings)
    return [*form, slot("epidemic"), slot("protection")]


def _settings(opened: OpenGraph, values: Settings) -> dict[str, Any]:
    runs = int(np.clip(10_000_000 // (opened.graph.n + opened.graph.m), 10, 100))
    return settings(EPIDEMIC.parameters, values) | {"runs": runs}


def _film(opened: OpenGraph, found: Epidemic, safe: pd.Index, model: str) -> Film:
    graph = opened.graph
    run = found.example
    times = found.curve["time"]
    nodes = graph.ids.get_indexer(run["node"])
    x = positions_of(times)
    moments = np.unique(
        np.linspace(0, len(times) - 1, min(_MOST_SHOTS, most_shots(graph.n))).astype(int)
    ).tolist()
    codes = np.full((len(moments), graph.n), MISSING, np.uint8)
    shots = list[Shot]()
    codes[:, graph.ids.get_indexer(safe)] = _PROTECTED
    for shot, moment in enumerate(moments):
        began = (run["start"] <= moment).to_numpy()
        ill = nodes[began & (run["end"] > moment).to_numpy()]
        codes[shot, nodes[began]] = _RECOVERED
        codes[shot, ill] = _ILL
        if times.dtype.kind == "M":
            caption = time_text(times[moment].floor("s"))
        else:
            caption = number(times[moment])
        says = (
            f"A typical run: {len(ill):,} ill, and {np.count_nonzero(codes[shot] == _RECOVERED):,} no longer."
        )
        shots.append({"caption": caption, "wait": 180, "says": says, "at": x[moment]})
    entries = [(MISSING, "not yet", 0), (_ILL, "ill", 0)]
    if model != "SI":
        entries.append((_RECOVERED, "recovered" if model == "SIR" else "well again", 0))
    if len(safe):
        entries.append((_PROTECTED, "protected", 0))
    return Film(shots, {"kind": "categories", "title": model, "entries": entries}, codes, chart="epidemic")


def _r0_warning(asked: float, found: Epidemic, is_timed: bool) -> html.P | None:
    """Return a warning if the R₀ that was asked for is beyond the most that the graph allows, or near it."""
    if found.r0 <= asked * (1 - 1e-9):
        return verdict(
            f"This ran at R₀ = {found.r0:.3g}, not {asked:g}",
            "A case has too few ties here to cause more, even though nearly every contact passes it on.",
        )
    # That a contact passes it on. Without times, infection races recovery, whose rate is 1.
    chance = found.rate if is_timed else found.rate / (found.rate + 1)
    if chance < _NEARLY_CERTAIN:
        return None
    if is_timed:
        effect = f"It takes {percent(chance)} of an ill node's records to pass it on."
    else:
        effect = f"It takes β = {number(found.rate)}, so nearly every contact passes it on, almost at once."
    return verdict(
        f"R₀ = {asked:g} is near this graph's ceiling of {found.r0 / chance:.3g}",
        f"{effect} A lower R₀ gives a slower outbreak.",
    )


def _protected_nodes(opened: OpenGraph, ids: pd.Index) -> pd.DataFrame:
    nodes = opened.graph.positions(ids)
    contacts = opened.graph.adjacency().degrees()[nodes]
    return pd.DataFrame(
        {"rank": np.arange(1, len(nodes) + 1), **node_columns(opened, nodes), "contacts": contacts}
    )


def _listed(
    opened: OpenGraph, ids: pd.Index, name: str = "protected", title: str = "Who is protected"
) -> html.Div:
    frame = _protected_nodes(opened, ids)
    nodes = opened.graph.positions(ids)
    return table(opened, name, title, frame, "node", nodes, rows=5, download_only=["node id"])


@tab.panel("epidemic", Controls("epidemic"))
def results(opened: OpenGraph, values: Settings) -> Children:
    graph = opened.graph
    chosen = _settings(opened, values)
    whom, share = settings(_PROTECTION, values).values()
    safe = graph.ids[:0]
    keep = None
    if whom == "nobody":
        result = opened.results.measure(EPIDEMIC, chosen)
        keep = keep_button(opened, *opened.columns.preview(EPIDEMIC, chosen, result))
    else:
        protected = opened.results.compute(
            "protected", "Ranking", call(whom_to_protect, opened.variable, whom, share), printed=False
        )
        safe = protected.value
        result = opened.results.measure(EPIDEMIC, chosen | {"protected": protected})
    found = result.value
    is_timed = chosen["timed"]
    curve = found.curve
    low, middle, high = found.sizes.quantile([0.05, 0.5, 0.95]) / graph.n
    low_peak, peak, high_peak = found.peaks.quantile([0.05, 0.5, 0.95]) / graph.n
    x = positions_of(curve["time"])
    traces = [
        *band(x, curve["low"], curve["high"], FOURTH),
        line("ill now", x, curve["median"], FOURTH),
        line("ever ill", x, curve["reached"], NEUTRAL, "dash"),
    ]
    across = axis(
        "" if is_timed else "time (an illness lasts 1 on average)",
        type="date" if curve["time"].dtype.kind == "M" else "linear",
        exponentformat="none",
    )
    opened.caches.attachments["epidemic"] = _film(opened, found, safe, chosen["model"]).packet()
    if is_timed:
        how = (
            f"A record passes it on with probability {number(found.rate)}, "
            "and an illness lasts a fifth of the log on average."
        )
    else:
        how = f"Here β = {number(found.rate)}."
    return [
        card(
            [
                figure(
                    "Ever ill, median", percent(middle), f"9 runs in 10: {percent(low)} to {percent(high)}"
                ),
                figure(
                    "Ill at the peak, median",
                    percent(peak),
                    f"9 runs in 10: {percent(low_peak)} to {percent(high_peak)}",
                ),
            ],
            _r0_warning(chosen["r0"], found, is_timed),
            formula(EPIDEMIC.formula, EPIDEMIC.meaning, how, "Arrows are followed, and weights are ignored."),
        ),
        chart(
            "epidemic",
            f"The median of {len(found.sizes)} runs",
            traces,
            across,
            axis("nodes", rangemode="tozero"),
            180,
            shapes=[rule(x[0])],
        ),
        keep,
        _listed(opened, safe) if len(safe) else None,
        show("epidemic", recording="epidemic"),
    ]


@tab.panel("protection", Controls("epidemic"))
def protection(opened: OpenGraph, values: Settings) -> Children:
    whom, share = settings(_PROTECTION, values).values()
    found = opened.results.run(
        "protection",
        "Comparing whom to protect",
        compare_protection,
        share=share,
        **_settings(opened, values),
    )
    best = found["ill"].idxmin()
    chance = found.loc["random"]
    gain = Comparison.with_error(
        found.loc[best, "ill"], chance["ill"], np.hypot(found.loc[best, "error"], chance["error"])
    )
    said = "No ranking is clearly a tenth or more better than protecting at random."
    advice = None
    if gain.is_below and best != "nobody" and gain.ratio < 0.9:
        if best != whom:  # or they are listed above
            ranking = call(whom_to_protect, opened.variable, best, share)
            ids = opened.results.compute("best protected", "Ranking", ranking).value
            advice = _listed(opened, ids, "whom-to-protect", f"Whom to protect: “{_WHOM[best]}”")
        said = (
            f"“{_WHOM[best]}” does best: {percent(round(1 - gain.ratio, 2))} "
            "fewer fall ill than if as many are protected at random."
        )
    rows = [
        (_WHOM[name], percent(row["ill"]), f"± {100 * row['error']:.1f}") for name, row in found.iterrows()
    ]
    shown = results_table(["Protect", "Ever ill, mean", "Error"], rows)
    return [
        with_download(
            opened, "protection", f"If {percent(share)} can be protected", shown, found.reset_index()
        ),
        reading(said),
        advice,
    ]


def for_a_report(opened: OpenGraph, values: Settings) -> Children:
    return [*results(opened, values), *protection(opened, values)]


tab.reports(EPIDEMIC, "epidemic", for_a_report, "epidemic")

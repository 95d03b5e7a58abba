"""Odds ratios with their intervals, for one model or several, as a chart and as a table."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.ties.column_terms import label_with_unit
from nodelens.algorithms.ties.ergm import TieModel
from nodelens.algorithms.ties.paper import row_titles
from nodelens.components.results.chart import axis, chart, dots, log_axis, plain, rule
from nodelens.components.results.palette import hue
from nodelens.components.results.results_table import noted, results_table, with_download
from nodelens.components.verdicts.ties import odds_ratios, odds_texts
from nodelens.workspace.documents.open_graph import OpenGraph


def _labels(fits: dict[int, TieModel]) -> pd.Series:
    """Return each term's label by its name. Two that read alike, as with two decays, get longer ones."""
    longer = pd.Series(row_titles(list(fits.values())))
    labels = {one.name: label_with_unit(one.words) for fit in fits.values() for one in fit.model.statistics}
    short = pd.Series(labels)[longer.index]
    return short.mask(short.duplicated(keep=False), longer)


def _title(number: int, fit: TieModel) -> str:
    return f"Model {number}" + (f": {fit.model.kinds[0]}" if fit.model.kinds else "")


def _numbers(fits: dict[int, TieModel]) -> pd.DataFrame:
    labels = _labels(fits)
    tables = {
        _title(number, fit): pd.concat(
            [
                labels[fit.table.index].rename("label"),
                odds_ratios(fit),
                fit.table[["estimate", "se", "p_value"]],
            ],
            axis=1,
        )
        for number, fit in fits.items()
    }
    return pd.concat(tables, names=["model", "term"]).reset_index()


def forest_plot(fits: dict[int, TieModel]) -> html.Div:
    """The baseline is left out: it is no ratio, and would squeeze the others together."""
    labels = _labels(fits).drop("edges", errors="ignore")
    traces = []
    ends = [0.8, 1.25]
    for place, (number, fit) in enumerate(fits.items()):
        ratios = odds_ratios(fit).drop("edges", errors="ignore").clip(1e-6, 1e6)
        rows = labels.index.get_indexer(ratios.index) + 0.7 * (place - (len(fits) - 1) / 2) / len(fits)
        bars = {
            "symmetric": False,
            "array": (ratios["high"] - ratios["odds_ratio"]).tolist(),
            "arrayminus": (ratios["odds_ratio"] - ratios["low"]).tolist(),
            "color": hue(number - 1),
            "width": 0,
        }
        texts = ["{} ({})".format(*odds_texts(*row)) for row in ratios.to_numpy()]
        trace = dots(_title(number, fit), ratios["odds_ratio"], rows, hue(number - 1))
        traces.append(trace | {"error_x": bars, "text": texts, "hoverinfo": "text"})
        ends += ratios.to_numpy().ravel().tolist()
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(labels))),
        "ticktext": [plain(label) for label in labels],
    }
    return chart(
        "forest",
        "Odds ratios, with 95% intervals",
        traces,
        log_axis("← fewer ties     more ties →", np.array(ends)),
        axis("", range=[len(labels) - 0.5, -0.5], showgrid=False, **ticks),
        70 + 20 * (len(fits) > 1) + len(labels) * (14 + 7 * len(fits)),
        _numbers(fits),
        shapes=[rule(x=1)],
        hovermode="closest",
    )


def odds_table(opened: OpenGraph, fits: dict[int, TieModel]) -> html.Div:
    ratios = [odds_ratios(fit) for fit in fits.values()]
    rows = [
        [
            label + " odds" * (name == "edges"),
            *(noted(*odds_texts(*one.loc[name])) if name in one.index else "" for one in ratios),
        ]
        for name, label in _labels(fits).items()
    ]
    shown = results_table(["Term", *(_title(number, fit) for number, fit in fits.items())], rows)
    return with_download(
        opened, "odds", "Side by side" if len(fits) > 1 else "As a table", shown, _numbers(fits)
    )

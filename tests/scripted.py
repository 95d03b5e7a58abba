"""For tests that run a page's Python, and compare what it gives with what the page showed."""

import dataclasses

import numpy as np
import pandas as pd
from scipy import sparse

import nodelens as nl
from nodelens.components.frame import page as panels


def noted_scripts(monkeypatch):
    """A dict that fills, as panels draw, with each script and the page's values of its variables."""
    noted, script_text = {}, panels.script_text

    def noting(opened, script):
        noted[text := script_text(opened, script)] = {name: one.value for name, one in script.results.items()}
        return text

    monkeypatch.setattr(panels, "script_text", noting)
    return noted


def assert_same(found, shown):
    if dataclasses.is_dataclass(shown):
        found, shown = (
            vars(found),
            {field.name: getattr(shown, field.name) for field in dataclasses.fields(shown)},
        )
    if isinstance(shown, dict):
        for name in shown:
            assert_same(found[name], shown[name])
    elif isinstance(shown, tuple | list):
        for pair in zip(found, shown, strict=True):
            assert_same(*pair)
    elif isinstance(shown, pd.DataFrame):
        pd.testing.assert_frame_equal(found, shown, check_names=False, check_dtype=False)
    elif isinstance(shown, pd.Series):
        pd.testing.assert_series_equal(found, shown, check_names=False, check_dtype=False)
    elif isinstance(shown, nl.Graph):
        assert_same(found.edges, shown.edges)
    elif sparse.issparse(shown):
        assert_same(found.toarray(), shown.toarray())
    elif np.asarray(shown).dtype.kind == "f":
        np.testing.assert_allclose(found, shown, rtol=1e-6, atol=1e-9)
    else:
        np.testing.assert_equal(np.asarray(found), np.asarray(shown))

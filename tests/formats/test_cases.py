"""Small files, each of which stands for a way in which real ones go wrong. cases.json says how each reads."""

import json
from pathlib import Path

import pandas as pd
import pytest

import nodelens as nl
from samples import edge_set

FOLDER = Path(__file__).with_name("cases")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_each_case_reads_as_described(name):
    case = CASES[name]
    if "error" in case:
        with pytest.raises(nl.InputError, match=".*".join(case["error"])):
            nl.read(FOLDER / name)
        return
    graph = nl.read(FOLDER / name, **case.get("options", {}))
    records = graph.records
    assert (graph.directed, sorted(graph.ids)) == (case["directed"], sorted(case["nodes"]))
    assert edge_set(graph) == {
        (*((u, v) if graph.directed else sorted((u, v))), w) for u, v, w in case["edges"]
    }
    if "records" in case:
        assert len(records) == case["records"]
    assert sorted(set(records.get("kind", []))) == case.get("kinds", [])
    if "span" in case:
        span = [pd.Timestamp(one, tz="UTC") if isinstance(one, str) else one for one in case["span"]]
        assert [records["time"].min(), records.get("end", records["time"]).max()] == span
    for word in case.get("note", []):
        assert word in " ".join(graph.notes)

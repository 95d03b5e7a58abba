"""Small files beside the public data, each of which stands for a way in which real ones go wrong."""

import json

import pytest

import nodelens as nl
from samples import edge_set


def test_each_case_reads_as_described(data):
    folder = data.parent / "cases"
    if not folder.is_dir():
        pytest.skip("no cases lie beside the public data")
    for name, case in json.loads((folder / "cases.json").read_text(encoding="utf-8")).items():
        if "error" in case:
            with pytest.raises(nl.InputError, match=".*".join(case["error"])):
                nl.read(folder / name)
            continue
        graph = nl.read(folder / name)
        assert (graph.directed, sorted(graph.ids)) == (case["directed"], sorted(case["nodes"])), name
        wanted = {(*((u, v) if graph.directed else sorted((u, v))), w) for u, v, w in case["edges"]}
        assert edge_set(graph) == wanted, name

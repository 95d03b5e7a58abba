import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import linalg

import nodelens as nl

pytestmark = pytest.mark.slow


def test_the_matrices_and_eigenvalues_of_a_textbook_graph(start):
    edges = [(1, 2, 1), (1, 4, 1), (1, 5, 2), (2, 3, 3), (2, 4, 4), (3, 4, 2), (4, 5, 5), (6, 7, 9)]
    oracle = nx.Graph()
    oracle.add_nodes_from((node, {"age": node**2}) for node in range(1, 8))
    oracle.add_weighted_edges_from(edges)
    laplacian = nx.laplacian_matrix(oracle).toarray()
    app = start(nl.Graph.from_networkx(oracle))
    app.go("Spectrum")
    assert app.figure("Zero eigenvalues") == 2
    assert app.trace("eigenvalues")["y"] == pytest.approx(nx.normalized_laplacian_spectrum(oracle), abs=1e-9)
    app.press("L")
    values, vectors = linalg.eigh(laplacian)
    assert app.trace("eigenvalues")["y"] == pytest.approx(values, abs=1e-9)
    app.chart_pointer("eigenvalues", (3, values[3]))
    app.shows("Eigenvector 4")
    assert abs(np.corrcoef(app.view("[...scene.paint.subarray(0, 7)]"), vectors[:, 3])[0, 1]) > 0.999

    app.tab("Matrices")
    sheets = [
        [cell.text for cell in sheet.find_elements("css selector", ".entry")] for sheet in app.all(".matrix")
    ]
    assert sheets[1] == ["4", "8", "5", "12", "7", "9", "9"]
    assert sorted(int(text.replace("−", "-")) for text in sheets[2]) == sorted(laplacian[laplacian != 0])
    assert "−.18" in sheets[3]  # −1 / √(4 × 8)

    app.tab("Smoothness")
    app.pick("input[aria-label='Column, f']", "age")
    assert app.figure("Roughness, fᵀLf") == sum(weight * (u**2 - v**2) ** 2 for u, v, weight in edges)


def test_eigenmaps_lay_the_graph_out_and_clusters_follow_the_gap(start, tmp_path):
    oracle = nx.planted_partition_graph(3, 15, 0.7, 0.03, seed=1)
    app = start(nl.Graph.from_networkx(oracle))
    positions = "[...scene.positions]"
    own = app.view(positions)
    app.go("Spectrum")
    app.tab("Eigenmaps")
    degrees = np.diag([degree for _, degree in oracle.degree])
    vectors = linalg.eigh(nx.laplacian_matrix(oracle).toarray(), degrees)[1][:, 1:3]
    borrowed = app.view(positions)
    for axis in (0, 1):
        assert abs(np.corrcoef(borrowed[axis::2], vectors[:, axis])[0, 1]) > 0.999
    saved = app.download("a[title='Download this table']", f"{oracle.name}-eigenmaps.csv", tmp_path)
    assert pd.read_csv(io.BytesIO(saved))[["eigenmap_1", "eigenmap_2"]].abs().to_numpy() == pytest.approx(
        np.abs(vectors), abs=1e-6
    )

    app.tab("Clusters")
    assert app.view(positions) == own
    app.shows("after number 3, which suggests")
    assert sorted(sorted(map(int, members)) for members in app.groups().values()) == list(
        map(sorted, oracle.graph["partition"])
    )
    app.chart_pointer("eigengap", (1, app.trace("eigengap")["y"][1]))
    assert len(app.groups()) == 2

    app.tab("Eigenmaps")
    app.press("Keep this layout")
    app.click(".interactive [id*=keeps]")
    app.go("Data")
    assert app.view(positions) == pytest.approx(borrowed)
    assert "eigenmap_2" in app.text("select[name=colour]")
    app.driver.refresh()
    app.settle()
    assert app.view(positions) == pytest.approx(borrowed)

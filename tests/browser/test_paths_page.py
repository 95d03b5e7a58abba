from itertools import pairwise, permutations

import networkx as nx
import numpy as np
import pytest

import nodelens as nl

pytestmark = pytest.mark.slow

TOWNS = nx.florentine_families_graph()
nx.set_edge_attributes(
    TOWNS,
    dict(zip(TOWNS.edges, np.random.default_rng(0).integers(1, 30, 20).tolist(), strict=True)),
    "weight",
)
TOWNS.add_edge("Pucci", "Rucellai", weight=1)


def test_routes_distances_and_components(start):
    app = start(nl.Graph.from_networkx(TOWNS))
    app.tab("Route")
    app.click_node("Pazzi")
    app.shows("Now click where to go")
    app.click_node("Lamberteschi")
    assert app.figure("Length") == nx.shortest_path_length(TOWNS, "Pazzi", "Lamberteschi")
    assert app.inked("strokes", app.hue("link")) > 500
    app.press("Use weights")
    cheapest = nx.shortest_path(TOWNS, "Pazzi", "Lamberteschi", lambda _u, _v, data: 1 / data["weight"])
    assert [row[1] for row in app.rows()] == cheapest
    assert app.pairs("marks") == list(pairwise(cheapest))
    app.press("Use weights")
    app.find(".search input").send_keys("Pucci\n")
    app.shows("From Pucci")
    app.click_node("Medici")
    app.shows("No path leads from Pucci to Medici")

    app.tab("Distance")
    app.click_node("Pazzi")
    groups = app.groups()
    assert groups.pop(255) == {"Pucci", "Rucellai"}
    assert [groups[code] for code in sorted(groups)] == list(map(set, nx.bfs_layers(TOWNS, "Pazzi")))
    app.tab("Diameter")
    path = [row[1] for row in app.rows()]
    assert nx.is_path(TOWNS, path)
    assert len(path) - 1 == nx.shortest_path_length(TOWNS, path[0], path[-1]) == 5
    app.tab("Components")
    app.click(".ag-row[row-index='1'] .ag-cell")
    assert app.lit() == {"Pucci", "Rucellai"}

    app.tab("Matrix and lists")
    app.click_node("Salviati")
    assert [one.text.split(" (")[0] for one in app.all(".lines .chosen")] == [
        "Medici – Salviati",
        "Salviati – Pazzi",
        "Salviati: Medici, Pazzi",
    ]
    weight = TOWNS["Strozzi"]["Ridolfi"]["weight"]
    app.click(f".entry[title='Strozzi, Ridolfi: {weight}']")
    assert app.lit() == {"Strozzi", "Ridolfi"}
    assert len(app.all(".entry")) == 2 * len(TOWNS.edges)


def test_searches_and_a_tour_are_played(start):
    app = start(nl.Graph.from_networkx(TOWNS))
    in_order = {"sort_neighbors": lambda nodes: sorted(nodes, key=list(TOWNS).index)}
    app.tab("Search")
    app.click_node("Strozzi")
    queue, seen = ["Strozzi"], {"Strozzi"}
    for _ in app.film():
        assert [chip.get_attribute("textContent") for chip in app.all(".narration li:not(.title)")] == queue
        assert app.groups().get(1, set()) == set(queue)
        fresh = in_order["sort_neighbors"](set(TOWNS[queue[0]]) - seen) if queue else []
        queue, seen = queue[1:] + fresh, seen | set(fresh)
    assert app.pairs("marks") == list(nx.bfs_edges(TOWNS, "Strozzi", **in_order))

    app.pick("input[aria-label=Search]", "Depth-first")
    pushed = [said.split()[1].rstrip(",") for said in app.film() if said.startswith("Push")]
    assert pushed == list(nx.dfs_preorder_nodes(TOWNS, "Strozzi", **in_order))[1:]
    app.pick("input[aria-label=Search]", "Dijkstra")
    app.press("Use weights")
    app.click(".side-panel summary")
    app.pick('input[aria-label="Length of an edge"]', "A larger weight means farther")
    taken = {
        words[1].rstrip(","): float(words[4].rstrip(".")) for words in map(str.split, list(app.film())[1:])
    }
    assert taken == nx.single_source_dijkstra_path_length(TOWNS, "Strozzi")
    assert list(taken.values()) == sorted(taken.values())

    app.tab("Tour")
    stops, apart = (
        ["Pazzi", "Ginori", "Peruzzi", "Ridolfi", "Lamberteschi"],
        dict(nx.all_pairs_dijkstra_path_length(TOWNS)),
    )
    for stop in stops:
        app.click_node(stop)
    best = min(sum(apart[a][b] for a, b in pairwise([*trip, trip[0]])) for trip in permutations(stops))
    assert app.figure("Length") == best == app.trace("tour")["y"][-1] > app.trace("tour", 1)["y"][0]
    app.seek(-1)
    assert sum(TOWNS[a][b]["weight"] for a, b in app.pairs("marks")) == best
    app.click_node("Pucci")
    app.shows("No path joins")
    app.click_node("Pucci")
    app.press("Straight")
    app.seek(-1)
    drawn = sum(np.hypot(*np.subtract(app.place(a), app.place(b))) for a, b in app.pairs("marks"))
    assert app.figure("Length") == pytest.approx(drawn / app.view("camera.scale"), rel=0.01)


def test_a_larger_graph_gets_a_heat_map_and_a_corner_of_its_laplacian(start):
    caves = nx.connected_caveman_graph(6, 25)
    order = np.random.default_rng(0).permutation(150).tolist()
    app = start(nl.Graph.from_scipy(nx.to_scipy_sparse_array(caves, order), order))
    app.tab("Matrix and lists")
    blocks = np.array(app.trace("blocks")["z"]).reshape(6, 25, 6, 25).sum(axis=(1, 3))
    assert np.diag(blocks).tolist() == [25 * 24 - 2] * 6
    assert blocks.sum() == 2 * len(caves.edges)
    app.go("Spectrum")
    app.tab("Matrices")
    app.find(".search input").send_keys("149\n")
    app.shows("the rows of 149")
    assert app.all(f".entry[title='149, 149: {caves.degree[149]}']")

"""Each number in a sentence is counted again from the sentence's own words, with NetworkX or pandas."""

import io
import re
import threading
from itertools import combinations, permutations

import by_design
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import homogeneity_score

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.runtime import progress
from nodelens.components.verdicts import structure, timing
from nodelens.pages.report import report_of
from nodelens.server import create_app
from nodelens.serving import download_routes
from nodelens.workspace.documents.look import HUES
from nodelens.workspace.views import appearance, column_styles, remarks
from nodelens.workspace.views.disclosure import Disclosure

NUMBER = r"(-?\d[\d,]*(?:\.\d+)?%?)"


def check(text, words, *values):
    """Each # in the words must be its value, to the digits that are shown."""
    found = re.search(NUMBER.join(map(re.escape, words.split("#"))), text)
    assert found, (words, text)
    for shown, value in zip(found.groups(), values, strict=True):
        digits = shown.rstrip("%,").replace(",", "")
        half_a_digit = 0.501 * 10.0 ** -len(digits.partition(".")[2])
        scale = 100 if shown.endswith("%") else 1
        assert float(digits) == pytest.approx(scale * value, abs=half_a_digit), (words, found[0])


def by_topic(graph, kind=None):
    return {one.topic: one for one in alg.findings(graph, most=20)[::-1] if one.kind == kind}


def members_of(labels):
    return [set(ids) for ids in labels.groupby(labels, observed=True).groups.values()]


def closed_chains(network):
    chains = [pair for node in network for pair in combinations(network[node], 2)]
    return np.mean([network.has_edge(*pair) for pair in chains])


@pytest.fixture(scope="module")
def firm():
    """Three teams with a hub and a loop, a clique on one tie, five pairs apart, and lone nodes."""
    network = nx.planted_partition_graph(3, 25, 0.3, 0.01, seed=0)
    network.add_edges_from(("unknown", node) for node in range(0, 75, 2))
    network.add_edges_from([*combinations(range(75, 83), 2), (75, 1), (3, 3)])
    network.add_edges_from(
        edge for first in (83, 88, 93) for edge in combinations(range(first, first + 5), 2)
    )
    network.add_nodes_from([98, 99])
    graph = nl.Graph.from_networkx(network)
    teams = pd.Series({str(node): "xyzw"[node // 25] for node in range(100) if node != 7}, name="team")
    return graph.with_nodes(teams.reindex(graph.ids).to_frame())


def simple(graph):
    network = graph.to_networkx()
    network.remove_edges_from(list(nx.selfloop_edges(network)))
    return network


@pytest.fixture
def page(visit):
    """Opens a graph, and gives a function that returns the text of a tab."""

    def open_graph(graph):
        visitor = visit(create_app(graph))

        def text(path, tab=None):
            visitor.go(path)
            if tab:
                visitor.open(tab)
            return visitor.text()

        def choose(group, name, value, slides=False):
            visitor.set({"controls": group, "name": name, "slides": slides}, "value", value)
            return visitor.text()

        text.visitor, text.choose = visitor, choose
        return text

    return open_graph


def test_findings(firm):
    found, network, teams = by_topic(firm), simple(firm), firm.nodes["team"]
    degrees = pd.Series(dict(network.degree))
    linked = degrees[degrees > 0]

    groups, labels = found["groups"].groups, alg.louvain(firm).labels
    said = str(found["groups"])
    assert all(group in members_of(labels) for group in members_of(groups))
    check(said, "# groups", groups.nunique())
    assert groups.nunique() == labels[linked.index].nunique()
    check(said, "leaves out # nodes without a tie", 2)
    assert "Self-loops are not counted." in said
    check(said, "# of the ties stay", np.mean([groups[a] == groups[b] for a, b in network.edges]))
    check(said, "modularity #", nx.community.modularity(network, members_of(labels)))
    table = pd.crosstab(groups, teams)
    check(said, "# of the members with a value have", table.max(axis=1).sum() / table.sum().sum())

    check(
        str(found["hubs"]),
        "contacts (#), where the median among linked nodes is #",
        linked.max(),
        linked.median(),
    )
    check(str(found["triangles"]), "A to B to C, # are closed", closed_chains(network))
    check(str(found["placeholder"]), "It joins # nodes", degrees["unknown"])
    check(
        str(found["placeholder"]),
        "on # of the linked pairs, and number # of #",
        38 / network.size(),
        1,
        len(network),
    )

    pieces = [len(piece) for piece in nx.connected_components(network) if len(piece) > 1]
    check(str(found["pieces"]), "in # pieces", len(pieces))
    check(str(found["pieces"]), "holds # of the linked nodes. Besides, #", max(pieces) / len(linked), 2)

    without = nx.restricted_view(network, [], found["bridge"].pairs)
    sides = [len(nx.node_connected_component(without, end)) for end in found["bridge"].pairs[0]]
    check(str(found["bridge"]), ", # nodes would be cut off", min(sides))
    broker = found["brokers"].nodes[0]
    check(str(found["brokers"]), f"of {broker} is #", nx.betweenness_centrality(network)[broker])

    valued = network.subgraph(teams.dropna().index)
    ends = teams[[end for edge in valued.edges for end in edge]]
    alike = np.mean([teams[a] == teams[b] for a, b in valued.edges])
    check(str(found["mixing"]), "# of the ties between nodes with a value join two", alike)
    check(str(found["mixing"]), "chance would give #", (ends.value_counts(normalize=True) ** 2).sum())
    check(str(found["mixing"]), "assortativity #", nx.attribute_assortativity_coefficient(valued, "team"))


def test_findings_about_weights_and_places():
    graph = by_design.flows(0, regions=3)
    found, edges = by_topic(graph), graph.edges.query("source != target")
    groups, total = found["groups"].groups, edges["weight"].sum()
    inside = groups[edges["source"]].to_numpy() == groups[edges["target"]].to_numpy()
    check(str(found["groups"]), "By weight, # of the arcs", edges["weight"][inside].sum() / total)
    heaviest = max(weight for _, weight in simple(graph).degree(weight="weight"))
    check(str(found["heavyweight"]), "the most: # of all", heaviest / total)

    network = nx.random_geometric_graph(200, 0.14, seed=0)
    points = np.array([network.nodes[node].pop("pos") for node in network])
    nx.set_edge_attributes(network, 1.5, "length")
    graph = nl.Graph.from_networkx(network)
    graph = graph.with_nodes(pd.DataFrame(points, graph.ids, ["x", "y"]))
    nearest = np.argsort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1:11]
    near = np.mean([a in nearest[b] or b in nearest[a] for a, b in network.edges])
    check(str(by_topic(graph)["nearness"]), "# of the ties between placed nodes", near)


def test_a_finding_about_a_change():
    rng, times = np.random.default_rng(0), np.arange(40).repeat(300)
    pairs = rng.integers(100, size=(2, 400, 2))[(times >= 25) * 1, rng.integers(400, size=len(times))]
    said = str(by_topic(nl.Graph(range(100), *pairs.T, pd.DataFrame({"time": times})))["change"])
    before, after = (
        {frozenset(pair) for pair in pairs[times == time] if len(set(pair)) == 2} for time in (24, 25)
    )
    check(said, "It changed at #", 25)
    check(said, "moment: # of the # just after", len(before & after), len(after))


@pytest.fixture(scope="module")
def relations():
    """Advice that is seldom returned, and friendship that mostly is, among only some of the nodes."""
    advice = list(nx.gnm_random_graph(60, 300, 0, directed=True).edges)
    advice += [(b, a) for a, b in advice[::5] if (b, a) not in advice]
    friendship = list(nx.gnm_random_graph(40, 120, 1).edges)
    friendship += [(b, a) for a, b in friendship[:80]]
    kinds = pd.DataFrame({"kind": ["advice"] * len(advice) + ["friendship"] * len(friendship)})
    nodes = pd.DataFrame({"office": list("ab") * 30})
    graph = nl.Graph(nodes, *np.array(advice + friendship).T, kinds, directed=True)
    return graph, {"advice": nx.DiGraph(advice), "friendship": nx.DiGraph(friendship)}


def test_each_kind_has_its_own_figures(relations, page):
    graph, networks = relations
    assert "returned" not in by_topic(graph)
    text = page(graph)
    size, degrees = (text("/structure", tab) for tab in ("size", "degrees"))
    mixing = text("/ties", "mixing")
    for kind, network in networks.items():
        network.add_nodes_from(range(60))
        nx.set_node_attributes(network, dict(enumerate(graph.nodes["office"])), "office")
        check(str(by_topic(graph, kind)["returned"]), "For # of the arcs", nx.reciprocity(network))
        check(size, f"{kind} # #", network.size(), nx.density(network))
        check(degrees, f"{kind} #", nx.reciprocity(network))
        check(mixing, f"{kind} #", nx.attribute_assortativity_coefficient(network, "office"))
    check(degrees, "Of all arcs, # are returned", nx.reciprocity(nx.compose_all(networks.values())))
    assert "count the 2 kinds of tie together" in degrees
    assert (graph.only("friendship").n, graph.only("friendship", keep_nodes=True).n) == (40, 60)


def test_signs_are_heeded(page):
    network = nx.gnm_random_graph(40, 400, 0)
    nx.set_node_attributes(network, {node: "ab"[node % 2] for node in network}, "party")
    for place, (a, b, values) in enumerate(network.edges(data=True)):
        values["weight"] = 1 if ((a - b) % 2 == 0) != (place % 10 == 0) else -1
    friendly, hostile = (
        network.edge_subgraph((a, b) for a, b, weight in network.edges(data="weight") if weight == sign)
        for sign in (1, -1)
    )
    graph = nl.Graph.from_networkx(network)
    triangles = [three for three in nx.enumerate_all_cliques(network) if len(three) == 3]
    balanced = np.mean(
        [np.prod([network[a][b]["weight"] for a, b in combinations(t, 2)]) > 0 for t in triangles]
    )
    found, text = by_topic(graph), page(graph)
    check(
        str(found["balance"]),
        "# of the triangles are balanced. # of the edges",
        balanced,
        hostile.size() / 400,
    )
    check(
        str(found["mixing"]), "# of the friendly ties", np.mean([(a - b) % 2 == 0 for a, b in friendly.edges])
    )
    mixing = text("/ties", "mixing")
    check(mixing, "Assortativity #", nx.attribute_assortativity_coefficient(friendly, "party"))
    check(
        mixing,
        "negative edges, the assortativity is #",
        nx.attribute_assortativity_coefficient(hostile, "party"),
    )
    check(text("/structure", "cliques"), "Largest clique #", max(map(len, nx.find_cliques(friendly))))
    check(text("/ties", "signs"), "Balanced #", balanced)
    camps = alg.camps(graph).labels.rename(int)
    check(
        text.choose("signs", "view", "camps"),
        "# of the hostile ties run between camps, and # of the friendly",
        np.mean([camps[a] != camps[b] for a, b in hostile.edges]),
        np.mean([camps[a] == camps[b] for a, b in friendly.edges]),
    )


def test_the_silo_score_is_colemans_index(firm):
    teams = firm.nodes["team"].dropna()
    network, silos = simple(firm).subgraph(teams.index), alg.homophily(firm, "team").groups["silo"]
    for team, members in teams.groupby(teams).groups.items():
        inside = np.mean([teams[other] == team for node in members for other in network[node]])
        expected = (len(members) - 1) / (len(teams) - 1)
        assert silos[team] == pytest.approx((inside - expected) / (1 - expected))


def test_structure(firm, page):
    network, text = simple(firm), page(firm)
    giant = network.subgraph(max(nx.connected_components(network), key=len))
    size = text("/structure", "size")
    check(size, "About 1 in # possible links", 1 / nx.density(network))
    check(
        size,
        "holds # of the nodes, which leaves # nodes",
        len(giant) / len(network),
        len(network) - len(giant),
    )
    check(text("/structure", "clustering"), "all nodes, # of a node's pairs", nx.average_clustering(network))
    check(text("/structure", "paths"), "takes # steps", nx.average_shortest_path_length(giant))
    core = nx.k_core(network)
    check(
        text("/structure", "cores"),
        "# nodes each have at least # links",
        len(core),
        min(dict(core.degree).values()),
    )
    pieces = sorted(map(len, nx.connected_components(network)))
    check(
        text("/structure", "components"),
        "holds # of the nodes, and the second #",
        *np.divide(pieces[:-3:-1], len(network)),
    )


def test_brokers_and_bridges(firm, page):
    network, text = simple(firm), page(firm)
    ranks = pd.Series(nx.pagerank(network, tol=1e-10))
    check(
        text("/centrality", "ranking"),
        f"{ranks.idxmax()} leads with #, # times",
        ranks.max(),
        ranks.max() / ranks.mean(),
    )
    sizes = pd.Series(nx.effective_size(network))
    said = text("/centrality", "brokers")
    check(said, f"{sizes.idxmax()} leads, with # on # contacts", sizes.max(), network.degree[sizes.idxmax()])
    check(
        text.choose("brokers", "measure", "cuts_off"),
        "are # cut nodes",
        len(list(nx.articulation_points(network))),
    )
    check(
        text("/centrality", "bridges"),
        "is # bridge, and the worst loss would cut off #",
        len(list(nx.bridges(network))),
        8,
    )


@pytest.mark.parametrize("directed", [False, True])
def test_a_ties_share_of_the_shortest_paths(directed, page):
    network = nx.gnm_random_graph(30, 28, 2, directed)
    said = page(nl.Graph.from_networkx(network))("/centrality", "bridges")
    tie = tuple(map(int, re.search(r"(\d+) (?:and|to) (\d+) carries", said).groups()))
    shares = [
        np.mean(
            [
                nx.path_graph(path, type(network)).has_edge(*tie)
                for path in nx.all_shortest_paths(network, *pair)
            ]
        )
        for pair in permutations(network, 2)
        if nx.has_path(network, *pair)
    ]
    assert len(shares) < 0.7 * 30 * 29
    check(said, "carries # of the shortest paths", np.mean(shares))


@pytest.mark.parametrize("graph", [alg.example("les_miserables"), alg.school_day()], ids=["weighted", "log"])
def test_one_partition_has_one_modularity(graph, page):
    text = page(graph)
    for resolution in (1, 0.8):
        text("/communities", "find")
        find = text.choose("louvain", "resolution", resolution, slides=True)
        labels = alg.louvain(graph, resolution).labels
        modularity = nx.community.modularity(simple(graph), members_of(labels), resolution=resolution)
        check(find, "Communities # ", labels.nunique())
        check(find, "Modularity, Q #", modularity)
        check(text("/communities", "criteria"), "have a modularity of #", modularity)
        check(text("/communities", "robustness"), "Modularity, Q #", modularity)
        check(text("/findings"), "Modularity #, and", modularity)


def test_compare_opens_on_a_telling_column_and_offers_the_block_model(firm, page):
    names = [f"Person {min(place, 98)}" for place in range(firm.n)]
    graph = firm.with_nodes(pd.DataFrame({"person": names, "team": firm.nodes["team"]}, firm.ids))
    text = page(graph)
    text("/communities", "compare")
    assert text.visitor.value('{"controls":"partitions","name":"second","slides":false}') == "column:team"
    agreement = alg.compare_partitions(alg.louvain(graph).labels, alg.block_model(graph).labels)
    check(text.choose("partitions", "second", "run:block"), "NMI #", agreement.nmi)


def test_a_column_removes_a_share_of_the_doubt(firm):
    teams = firm.nodes["team"].dropna()
    labels = alg.louvain(firm).labels[teams.index]
    assert alg.association(teams, labels.astype(str)).observed == pytest.approx(
        homogeneity_score(labels, teams)
    )


def test_removal_and_distance(firm, page):
    network, text = simple(firm), page(firm)
    said = text("/explore", "distance")
    source = re.search(r"that (\w+) reaches", said)[1]
    away = pd.Series(nx.shortest_path_length(network, source)).drop(source)
    within = int(re.search(r"lie within (\d+)", said)[1])
    check(said, f"Of the # that {source} reaches, # lie", len(away), (away <= within).mean())

    def largest():
        return max(map(len, nx.connected_components(network)))

    order, half = iter(alg.remove_nodes(firm)["node"][1:]), largest() / 2
    while largest() > half:
        network.remove_node(next(order))
    check(text("/spreading", "removal"), "halved once # of the nodes", 1 - len(network) / firm.n)


def test_the_peak_is_that_of_a_run(page):
    graph = alg.example("les_miserables")
    for model, seed in (("SIR", 0), ("SIR", 1), ("SIS", 2)):
        one = alg.epidemic(graph, model, runs=1, seed=seed)
        assert 0 <= one.peaks[0] - one.curve["median"].max() <= 3  # the curve only samples the run
    # Two ill nodes are there at once only if the first passes it on before it recovers.
    pair = alg.epidemic(nl.Graph("ab", [0], [1]), rate=3, sources=["a"], runs=400)
    assert pair.peaks.equals(pair.sizes.rename("peak"))
    many = alg.epidemic(graph)
    assert many.peaks.median() > many.curve["median"].max()
    check(page(graph)("/spreading", "epidemic"), "Ill at the peak, median #", many.peaks.median() / graph.n)


def test_an_r0_beyond_reach_is_not_claimed(page):
    graph = nl.Graph.from_networkx(nx.random_regular_graph(4, 60, seed=0))  # a case can pass it on to three
    assert [alg.epidemic(graph, r0=r0, runs=2).r0 for r0 in (2, 2.9, 10)] == pytest.approx([2, 2.9, 2.97])
    text = page(graph)
    assert "This ran at" not in text("/spreading", "epidemic")
    assert "This ran at R₀ = 2.97, not 10" in text.choose("epidemic", "r0", 10, slides=True)


def test_whom_to_protect_can_be_downloaded(page):
    graph = alg.barabasi_albert(200, 2)
    text = page(graph)
    assert "Whom to protect: “By" in text("/spreading", "epidemic")
    text.choose("epidemic", "protect", "degree")
    link = next(
        one["props"]["href"]
        for one in text.visitor.components()
        if "protected.csv" in one["props"].get("href", "")
    )
    listed = pd.read_csv(io.BytesIO(text.visitor.fetch("GET", link)), dtype=str)
    degrees = pd.Series(dict(graph.to_networkx().degree))
    assert degrees[listed["node id"]].tolist() == degrees.nlargest(20).tolist()


def test_the_forecast_is_set_against_its_best_rival():
    table = pd.DataFrame(
        {"ap": [0.9, 0.93, 0.76, 0.6], "gain_p_value": 1e-6, "chance_p_value": 0, "records": 100},
        ["learned", "recency", "memory", "activity"],
    )
    title, said = timing.read_forecast(table.assign(auc=table["ap"], ap_known=np.nan))
    assert title == "A simple rule does better"
    assert "0.930 for the best simple rule, “The pairs that met most lately”" in said


def test_a_clear_difference_is_never_called_unclear():
    graph = alg.planted_partition(2, 60, 0.6, 0.15)
    nulls = alg.against_null_models(graph, 10)
    row = nulls.loc["mean_clustering", "random"]
    assert row["z"] > 10
    check(structure.read_world(nulls)[1], "only # times as clustered", row["observed"] / row["mean"])
    lone = nulls.loc[["mean_clustering", "max_degree"]]
    assert Comparison.of_row(lone.loc["mean_clustering", "rewired"]).is_clear
    assert "too close" not in structure.read_rewired(lone)


def test_no_hub_is_named_that_chance_could_give():
    network = nx.gnm_random_graph(40, 36, 3)
    network.add_edges_from(("hub", node) for node in range(17))
    network.add_edges_from(("busy", node) for node in range(20, 26))
    assert by_topic(nl.Graph.from_networkx(network))["hubs"].nodes == ("hub",)


def test_groups_through_time_have_names_of_their_own(data):
    names = alg.communities_over_time(nl.read(data / "records/primaryschool.csv")).groups["name"]
    assert names.is_unique
    assert names.str.endswith("(2)").any()


def test_a_directed_graphs_sentences_say_what_they_count(page):
    network = nx.complete_graph(4, nx.DiGraph)
    network.add_edges_from([(3, 4), (4, 3), (4, 5), (6, 5)])
    text = page(nl.Graph.from_networkx(network))
    check(text("/centrality", "bridges"), "There are # bridges", len(list(nx.bridges(nx.Graph(network)))))
    check(text("/structure", "cores"), "# nodes each have at least # arcs, in and out together", 4, 6)
    joined = sum(nx.has_path(network, *pair) for pair in permutations(network, 2))
    check(text("/structure", "paths"), "along the arrows: # of its # ordered pairs", joined, 7 * 6)


def test_a_directed_graphs_findings_say_what_they_count():
    network = nx.planted_partition_graph(3, 20, 0.3, 0.01, seed=0, directed=True)
    graph = nl.Graph.from_networkx(network)
    graph = graph.with_nodes(pd.DataFrame({"team": np.repeat(list("xyz"), 20)}, graph.ids))
    found = by_topic(graph)
    groups = found["groups"].groups.rename(int)
    inside = np.mean([groups[a] == groups[b] for a, b in network.edges])
    check(str(found["groups"]), "# of the arcs stay inside one of these #", inside, 3)
    check(str(found["mixing"]), "# of the arcs join", np.mean([a // 20 == b // 20 for a, b in network.edges]))
    check(str(found["triangles"]), "# are closed", closed_chains(nx.Graph(network)))
    assert "Arrows are ignored." in found["triangles"].sentence


def test_all_of_the_ties_is_not_over_99_percent():
    sizes = [3, 4, 5, 6, 7, 8, 9]
    graph = nl.Graph.from_networkx(nx.disjoint_union_all(map(nx.complete_graph, sizes)))
    graph = graph.with_nodes(pd.DataFrame({"team": np.repeat(list("abcdefg"), sizes)}, graph.ids))
    assert alg.homophily(graph, "team").ei_index == -1
    [said] = [one.sentence for one in alg.findings(graph, thorough=False) if one.topic == "mixing"]
    assert said.startswith("100% of the ties")
    assert "keeps most to itself" not in said  # they all do alike


@pytest.mark.parametrize(
    ("sizes", "said", "ringed"),
    [
        ([17, 15, 14, 14, 12], "a, b, c and d have the most contacts (17, 15, 14, 14)", "abcd"),
        (
            [17, *[14] * 6],
            "a, b, c, d and 3 others have the most contacts (17, 14, 14, 14, 14 each)",
            "abcdefg",
        ),
    ],
)
def test_hubs_that_are_level_are_named_alike(sizes, said, ringed):
    stars = zip("abcdefg", sizes, strict=False)
    network = nx.Graph((hub, f"{hub}{leaf}") for hub, size in stars for leaf in range(size))
    nx.add_cycle(network, "xyz")  # or it would have two modes, of which the hubs are one
    [found] = alg.findings(nl.Graph.from_networkx(network), thorough=False)
    assert found.sentence.startswith(said)
    assert found.nodes == tuple(ringed)


def test_only_unreached_nodes_with_a_true_label_count_as_wrong(page):
    graph = nl.Graph.from_networkx(nx.disjoint_union(nx.barbell_graph(8, 0), nx.empty_graph(5)))
    labels = ["x"] * 8 + ["y"] * 10 + [None] * 3
    text = page(graph.with_nodes(pd.DataFrame({"label": labels}, graph.ids)))
    said = text("/labels", "spread")
    check(said, "No seed reaches # nodes: left unlabelled. A true label is known for # of those", 5, 2)


def test_an_r0_near_the_ceiling_is_pointed_out(page):
    text = page(nl.Graph.from_networkx(nx.random_regular_graph(4, 60, seed=0)))
    assert "ceiling" not in text("/spreading", "epidemic")
    said = text.choose("epidemic", "r0", 2.9, slides=True)
    check(said, "ceiling of #", 3)
    check(said, "It takes β = #", 29)


def test_nodes_without_a_tie_are_not_counted_as_communities():
    parts = [*map(nx.complete_graph, (12, 12, 12, 2, 2)), nx.empty_graph(20)]
    said = by_topic(nl.Graph.from_networkx(nx.disjoint_union_all(parts)))["groups"].sentence
    check(said, "of # communities, and hold # of the linked nodes. That leaves out #", 5, 36 / 40, 20)


def test_a_kind_without_a_row_is_named(page):
    ends = np.array(nx.gnm_random_graph(30, 62, 0).edges).T
    kinds = pd.DataFrame({"kind": [*np.repeat(list("abcdef"), 10), "rare", "rare"]})
    text = page(nl.Graph(pd.DataFrame({"office": list("xy") * 15}), *ends, kinds))
    said = text("/ties", "mixing")
    assert said.index("count the 7 kinds of tie together") < said.index("Assortativity")
    assert "Not measured apart: 'rare'." in said


def test_a_filtered_report_says_what_its_figures_are_of(relations, page):
    document = page(relations[0]).visitor.workspace.current_document
    assert not remarks.filter_remark(document.shown)
    document.filter([{"kind": "ego", "node": "0", "hops": 1}], "filter")
    part = document.shown.graph
    check(remarks.filter_remark(document.shown), "filtered: # of # nodes, # of", part.n, 60, part.m)
    report = report_of(document, Disclosure(), ["degrees", "communities"]).decode()
    assert "keep the number of edges in each kind of tie" in report
    assert "one random graph" in report
    assert "random (binomial)" not in report
    assert "found anew in the filtered graph" in report


def test_a_legend_names_its_one_last_entry(page):
    names = [f"kind {place:02}" for place in range(HUES + 1)]
    assert appearance.by_category(pd.Series(names * 2)).legend["entries"][-1][1] == names[-1]
    pairs = nx.Graph((f"a{place}", f"b{place}") for place in range(HUES + 1))
    document = page(nl.Graph.from_networkx(pairs)).visitor.workspace.current_document
    for filters in ([], [{"kind": "selection", "nodes": ["a0"], "invert": True}]):
        document.filter(filters, "filter")
        shown = document.shown
        entries = column_styles.node_colours(shown, shown.columns.find("community")).legend["entries"]
        assert re.fullmatch(r"a(\d+), b\1", entries[-1][1])


def test_an_export_does_not_cancel_another(page, monkeypatch):
    may_end = threading.Event()

    def slow_report(*_):
        while not may_end.wait(0.01):
            progress.report()
        return b"the report"

    monkeypatch.setattr(download_routes, "report_of", slow_report)
    visitor = page(alg.example("karate")).visitor
    shown = visitor.workspace.current_document.shown
    address = f"/api/graphs/{shown.key}/export?suffix="
    first = visitor.client.post(f"{address}.html").json["id"]
    assert visitor.fetch("GET", f"{address[1:]}.graphml")
    assert visitor.client.post(f"{address}.html").json["id"] == first
    may_end.set()
    assert visitor.fetch("GET", f"{address[1:]}.html") == b"the report"

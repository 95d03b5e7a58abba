"""Search, and the tools that open beside a page."""

import networkx as nx
from selenium.webdriver import Keys

from nodelens import algorithms as alg

SOUGHT = {
    "who should be vaccinated": "Spreading › Epidemic",
    "an ego network": "Filter",
    "compare two relations": "Structure › Compare › What came and went",
    "small world": "Structure › Overview › Beside chance",
    "tie with own department": "Ties › Mixing",
    "who connects separate groups": "Centrality › Brokers",
    "save picture for paper": "Look",
    "change month by month": "Time › Trends",
    "hubs fail": "Spreading › Removing nodes",
    "recommend friends": "Links › Predict",
    "market basket": "Links › Recommend",
    "modularity class": "Communities › Find",
    "betweenness_centrality": "Centrality › Ranking",
    "ForceAtlas2": "Look",
    "data laboratory": "Table",
    "giant connected component": "Filter",
    "shortest path between two nodes": "Explore › Ways between › Route",
    "merge duplicates": "Clean",
    "scale-free": "Structure › Degrees › Power law",
    "homophily": "Ties › Mixing",
    "most influential": "Centrality › Ranking",
    "delete a node": "Edit",
    "neighbors": "Explore › Node",
}


def search(app, text):
    box = app.find(".search input")
    box.click()
    box.send_keys(Keys.CONTROL, "a")
    box.send_keys(text)
    return box


def test_search_knows_the_words_that_people_use(start):
    app = start(alg.example("karate"))
    missed = {}
    for text, place in SOUGHT.items():
        search(app, text)
        app.until(lambda: app.all("#found-nodes small"))
        first_three = [one.text for one in app.all("#found-nodes small")[:3]]
        if not any(one.startswith(place) for one in first_three):
            missed[text] = first_three
    assert missed == {}
    search(app, "scale-free").send_keys(Keys.ENTER)
    app.shows("Power law", ".views [data-active]")


def test_a_filter_beside_a_page_changes_its_figures_and_refits_the_picture(start):
    app = start(alg.example("les_miserables"))
    app.tab("Size")
    app.go("Filter")
    scale = app.view("camera.scale")
    app.pick("#add-filter", "k-core")
    core = nx.k_core(nx.les_miserables_graph(), 2)
    app.shows(f"For the filtered graph: {len(core)} of 77 nodes", "#page")
    assert (app.figure("Edges"), app.view("camera.following")) == (core.size(), True)

    app.click("#to-explore")
    app.press("Node", "#page [role=tablist]")
    app.press("Filter to its neighbours")
    app.until(lambda: len(app.all("[title='Remove this filter']")) == 2)
    app.settle()
    assert app.view("camera.scale") > 1.2 * scale
    app.driver.refresh()
    app.shows("Filter", "#tool-panel")
    app.click("#to-filter")
    assert app.all("#tool-panel h1") == []

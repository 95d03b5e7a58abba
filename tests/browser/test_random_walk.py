"""A seeded walk through the dashboard. After each step, the document must equal a plain model of it."""

import copy
import random
from contextlib import suppress
from dataclasses import dataclass, field

import networkx as nx
import pytest

import nodelens as nl

START = nx.relabel_nodes(nx.florentine_families_graph(), str)


@dataclass
class Model:
    steps: list[list] = field(
        default_factory=list
    )  # each a method of the graph, its nodes, and whether it is on
    filters: list[str] = field(default_factory=list)
    resolution: float = 1
    colour: str = "community"

    @property
    def graph(self):
        """A step that is off, or whose node or edge is missing, is passed over."""
        graph = START.copy()
        for method, nodes, is_on in self.steps:
            if is_on and (method == "add_node" or all(node in graph for node in nodes)):
                with suppress(nx.NetworkXError):
                    getattr(graph, method)(*nodes)
        return graph

    def shown(self):
        graph = self.graph
        for kind in self.filters:
            graph = nx.k_core(graph, 2 if kind == "k-core" else 1)
        return graph


def pairs(edges):
    return {frozenset(edge) for edge in edges}


class Walk:
    def __init__(self, start, site, folder, seed):
        self.random, self.site, self.folder, self.start = random.Random(seed), site, folder, start
        self.app = start(nl.Graph.from_networkx(START), folder)
        self.past, self.now, self.future = [], Model(), []

    @property
    def workspace(self):
        (space,) = self.site.app.server.extensions["nodelens.visitors"]._workspaces.values()
        return space

    def changed(self):
        self.past.append(copy.deepcopy(self.now))
        self.future = []
        return self.now

    def type_edit(self, button, *ends):
        self.app.go("Edit")
        fold = self.app.find(".side-panel .fold")
        self.app.driver.execute_script("arguments[0].open = true", fold)
        for label, end in zip(("A node", "Another"), (*ends, " "), strict=False):
            self.app.type(label, end, waits=False)
        self.app.click(button)

    def toggle_an_edge(self):
        one, other = self.random.sample([*sorted(self.now.graph), f"New {len(self.past)}"], 2)
        graph, steps = self.now.graph, self.changed().steps
        is_linked = graph.has_edge(one, other)
        steps += [["add_node", [node], True] for node in (one, other) if node not in graph]
        steps.append(["remove_edge" if is_linked else "add_edge", [one, other], True])
        self.type_edit("#typed-remove" if is_linked else "#typed-add", one, other)

    def remove_a_node(self):
        node = self.random.choice(sorted(self.now.graph))
        self.changed().steps.append(["remove_node", [node], True])
        self.type_edit("#typed-remove", node)

    def switch_a_step(self):
        if self.now.steps:
            place = self.random.randrange(len(self.now.steps))
            self.changed().steps[place][2] ^= True
            self.app.go("Data")
            self.app.all("#steps label")[place].click()
            self.app.settle()

    def remove_a_step(self):
        if self.now.steps:
            place = self.random.randrange(len(self.now.steps))
            del self.changed().steps[place]
            self.app.go("Data")
            self.app.all("[title='Remove this step']")[place].click()
            self.app.settle()

    def change_the_filters(self):
        self.app.go("Filter")
        if self.now.filters and self.random.random() < 0.5:
            self.changed().filters.pop(0)
            self.app.click("[title='Remove this filter']")
        else:
            self.changed().filters.append(kind := self.random.choice(["k-core", "Nodes with an edge"]))
            self.app.pick("#add-filter", kind)

    def set_the_resolution(self):
        self.app.go("Communities")
        assert (
            self.app.find('input[aria-label="Resolution, γ"]').get_attribute("value")
            == f"{self.now.resolution:g}"
        )
        self.workspace.current_document._changed_at = 0  # or two quick changes would be one step
        self.changed().resolution = value = self.now.resolution % 3 + 1
        self.app.type("Resolution, γ", value)

    def choose_a_colour(self):
        self.app.go("Data")
        self.changed().colour = colour = self.random.choice(
            sorted({"degree", "pagerank", "core"} - {self.now.colour})
        )
        self.app.choose("colour", colour)

    def look_at_a_page(self):
        self.app.go(self.random.choice(["Table", "Explore", "Structure", "Centrality", "Spreading", "Links"]))

    def undo(self):
        if self.past:
            self.future.append(self.now)
            self.now = self.past.pop()
            self.app.click("#undo")

    def redo(self):
        if self.future:
            self.past.append(self.now)
            self.now = self.future.pop()
            self.app.click("#redo")

    def reload(self):
        self.app.driver.refresh()
        self.app.settle()

    def restart(self):
        self.app.driver.get("about:blank")
        self.workspace.save()
        self.app = self.start(nl.Graph.from_networkx(START), self.folder)

    def check(self):
        document, shown = self.workspace.current_document, self.now.shown()
        whole = document.whole.graph
        assert (set(whole.ids), pairs(whole.to_networkx().edges)) == (
            set(self.now.graph),
            pairs(self.now.graph.edges),
        )
        assert [not step.off for step in document.state.recipe.steps] == [
            is_on for *_, is_on in self.now.steps
        ]
        assert (len(document.past), len(document.future)) == (len(self.past), len(self.future))
        assert document.state.settings.get("louvain.resolution", 1) == self.now.resolution
        assert (document.state.look.colour or "community") == self.now.colour
        assert (set(self.app.view("scene.names")), pairs(self.app.pairs("ends"))) == (
            set(shown),
            pairs(shown.edges),
        )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_the_document_equals_its_model_after_each_step(seed, start, site, tmp_path):
    walk = Walk(start, site, tmp_path, seed)
    edits = [walk.toggle_an_edge, walk.toggle_an_edge, walk.remove_a_node, walk.change_the_filters]
    edits += [walk.switch_a_step, walk.remove_a_step]
    looks = [walk.set_the_resolution, walk.choose_a_colour, walk.look_at_a_page]
    steps = 3 * [*edits, *looks, walk.undo, walk.undo, walk.redo, walk.reload, walk.restart]
    walk.random.shuffle(steps)
    for step in steps:
        print(step.__name__)  # pytest shows the way to a failure
        step()
        walk.check()

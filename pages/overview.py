"""What the canvas shows at first of a graph that has too many edges for one picture: its largest groups."""

from nodelens.algorithms.communities.measures import COMMUNITY
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.network_view.canvas import show
from nodelens.components.text import reading
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.overview import Overview, is_too_large_to_draw, overview_of

_TIES_A_GROUP = 2


def layout(opened: OpenGraph, name: str) -> Children:
    if not is_too_large_to_draw(opened.graph):
        return []
    return [show("too-large", waits=True), slot(name)]


def largest_groups(opened: OpenGraph) -> Overview:
    communities = opened.results.measure(COMMUNITY, printed=False).value.labels
    return opened.results.jobs.result(
        "overview",
        opened.look.label,
        "Naming the largest groups",
        lambda: overview_of(opened.graph, communities, opened.names),
    )


def shown(opened: OpenGraph) -> Children:
    groups, count = largest_groups(opened)
    backbone = min(1.0, max(0.05, _TIES_A_GROUP * groups.n / max(groups.m, 1)))
    stand_in = opened.stand_in(groups, label="name", size_range=1.4, backbone=backbone)
    share = groups.nodes["nodes"].sum() / opened.graph.n
    which = (
        f"its {count:,} communities"
        if count == groups.n
        else f"the {groups.n} largest of its {count:,} communities, which hold {share:.0%} of the nodes"
    )
    return [
        reading(
            f"With {opened.graph.m:,} edges, the graph is too large for one picture. The canvas shows "
            f"{which}. "
            "Every page still measures all of it."
        ),
        show("overview", graph=stand_in.key, colour="group", size="nodes"),
    ]

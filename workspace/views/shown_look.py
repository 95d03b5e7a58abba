"""A look without what the picture doesn't show, for a file that goes to other people."""

from dataclasses import replace

from nodelens.workspace.documents.look import BY_SOURCE, Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views import column_styles


def named_on_show(opened: OpenGraph) -> list[str]:
    """Return those of the look's names and ids to draw whose nodes are on show."""
    asked = opened.look.always_named
    if not asked:
        return []
    names = opened.names
    present = {*names[names.isin(asked)], *names.index[names.index.isin(asked)]}
    return [name for name in asked if name in present]


def shown_look(opened: OpenGraph) -> Look:
    """Return the look with only the names, colours and ends of scales that are in the picture.

    A community's colour goes by its number, as another graph has other members. Raises Pending until the
    colours are computed.
    """
    look = column_styles.look_in_use(opened)
    legends = []
    if look.colour:
        legends.append(column_styles.node_colours(opened, opened.columns.find(look.colour)).legend)
    if look.edge_colour not in ("", BY_SOURCE):
        strands = column_styles.edge_strands(opened, look.edge_colour)
        if strands:
            colouring = strands.colouring
        else:
            colouring = column_styles.edge_colours(opened, look.edge_colour)
        legends.append(colouring.legend)
    picked = {
        legend["keys"][code]: colour
        for legend in legends
        for code, colour in legend.get("picked", {}).items()
    }
    in_use = [opened.columns.find(key).name for key in (look.colour, look.size) if key]
    in_use += [look.edge_colour, look.edge_size]
    ranges = {name: ends for name, ends in look.ranges.items() if name in in_use}
    return replace(opened.look, always_named=named_on_show(opened), picked=picked, ranges=ranges)

"""NodeXL's workbooks. Most of their sheets hold settings, and one of those gives the direction."""

from dataclasses import replace

from nodelens.formats.source import Source

_OF_THE_GRAPH = ("Edges", "Vertices", "Group Vertices")
_SETTINGS = 500  # rows


def _stated_direction(settings: Source) -> bool | None:
    if not settings.rows:
        return None
    for row in settings.rows.head(_SETTINGS):
        if "Graph Directedness" in row[:-1]:
            return row[row.index("Graph Directedness") + 1] == "Directed"
    return None


def sheets_of_the_graph(sheets: dict[str, Source]) -> list[Source] | None:
    """Return the sheets with the edges, the nodes and their groups, or None if it is no such workbook."""
    if not {"Edges", "Vertices", "Misc"} <= set(sheets):
        return None
    directed = _stated_direction(sheets["Misc"])
    filled = [name for name in _OF_THE_GRAPH if name in sheets and len(sheets[name].rows or ()) > 2]
    return [replace(sheets[name], declared_direction=directed) for name in filled or ["Edges"]]

"""Communities are found anew in other data. Each keeps the name and the colour of the one that it was."""

from dataclasses import replace

import pandas as pd

from nodelens.algorithms.core.same_nodes import respellings
from nodelens.workspace.documents.look import HUES, Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.column_styles import are_communities, colour_codes, coloured_groups, look_in_use
from nodelens.workspace.views.palettes import palette


def _successors(old: pd.Series, new: pd.Series) -> dict[int, int]:
    """Return each old group's new code. Of the nodes in both graphs, the two share half of the smaller."""
    from scipy.optimize import linear_sum_assignment  # it is slow to import, and seldom needed

    both = pd.concat({"old": old, "new": new}, axis=1, join="inner")
    shared = pd.crosstab(both["old"], both["new"])
    old_sizes = shared.sum(axis=1)
    new_sizes = shared.sum(axis=0)
    shared = shared.loc[shared.index < HUES, shared.columns < HUES]
    rows, columns = linear_sum_assignment(shared, maximize=True)
    return {
        int(was): int(now)
        for was, now in zip(shared.index[rows], shared.columns[columns], strict=True)
        if 2 * shared.loc[was, now] >= min(old_sizes[was], new_sizes[now])
    }


def _by_code(codes: pd.Series, by_member: dict[str, str]) -> dict[int, str]:
    return {int(codes[node]): value for node, value in by_member.items() if node in codes.index}


def with_lasting_groups(old: OpenGraph, new: OpenGraph) -> tuple[Look, list[str]]:
    """Return the look for ``new``, and the names that were given to groups that it doesn't have."""
    look = new.look
    columns = []
    for opened in (old, new):
        key = look_in_use(opened).colour
        is_coloured = key and are_communities(opened.columns.find(key))
        if not (is_coloured or look.group_names or look.group_colours):
            return look, []
        columns.append(opened.columns.find(key if key and is_coloured else "community"))
    if not all(map(are_communities, columns)) or not (old.graph.n and new.graph.n):
        return look, []
    before = wait_for_jobs(lambda: colour_codes(old, columns[0]))
    now = wait_for_jobs(lambda: colour_codes(new, columns[1]))
    leaders = coloured_groups(new, columns[1])["leader"]
    respelled = before.rename(respellings(before.index, new.graph))
    successors = {was: code for was, code in _successors(respelled, now).items() if code in leaders}

    typed = _by_code(before, old.look.group_names)
    names = {leaders[successors[was]]: name for was, name in typed.items() if was in successors}
    hues = [palette(look.palette)[f"hue-{code}"] for code in range(HUES)]
    picked = _by_code(before, old.look.group_colours)
    colours = {code: picked.get(was, hues[was]) for was, code in successors.items()}
    free = [
        hue
        for code, hue in enumerate(hues)
        if hue not in colours.values() and (code in colours or code not in leaders)
    ]
    for code in leaders.index:
        if code not in colours and hues[code] in colours.values() and free:
            colours[code] = free.pop(0)
    by_leader = {leaders[code]: colour for code, colour in colours.items() if colour != hues[code]}
    lost = [name for was, name in typed.items() if was not in successors]
    return replace(look, group_names=names, group_colours=by_leader), lost

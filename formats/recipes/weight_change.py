"""The column that is the weight is called "weight", so edits of cells must follow when another is chosen."""

from dataclasses import replace

from nodelens.formats.recipes.steps import RenameColumn, SetEdgeCell, SetRecordCell, Step


def with_another_weight(steps: tuple[Step, ...], old: str, new: str) -> tuple[Step, ...]:
    """Return the steps, each for the same column of the file as before. "" stands for no weight."""
    if old == new:
        return steps
    names = {"weight": old} if old else {}
    if new:
        names[new] = "weight"
    followed = []
    for step in steps:
        if isinstance(step, RenameColumn) and step.of_edges and not step.off:
            if names.get(step.column) == "weight":
                names[step.name] = "weight"
            if names.get("weight") == step.column:
                names["weight"] = step.name
        if isinstance(step, SetRecordCell):
            step = replace(
                step, known_by={names.get(name, name): text for name, text in step.known_by.items()}
            )
        if isinstance(step, SetEdgeCell | SetRecordCell):
            step = replace(step, column=names.get(step.column, step.column))
        followed.append(step)
    return tuple(followed)

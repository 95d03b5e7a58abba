"""Applies the rules in their order, lets the user's options overrule them, and says what was chosen."""

from typing import Any

from nodelens.algorithms.errors import InputError
from nodelens.formats.roles import attributes
from nodelens.formats.roles.ends import END_RULES, Ends, candidates
from nodelens.formats.roles.evidence import Choice, Evidence, Sample, first_choice
from nodelens.formats.source import Source

_RULES = {
    "time": attributes.TIME_RULES,
    "end": attributes.END_OF_TIME_RULES,
    "kind": attributes.KIND_RULES,
    "weight": attributes.WEIGHT_RULES,
}
_NONE_FOUND = {
    "time": "No column is named as a time, or holds dates.",
    "end": "No column is named as an end, so each record is an instant.",
    "kind": "No column is named as a kind of tie.",
    "weight": "No column is named like a weight, so each edge has the weight 1.",
}
AS_ASKED = "You chose this."


def explain(choice: Choice[Any], option: str, note: str, source: Source) -> None:
    """A choice that is in doubt always leaves a note, which names the option that settles it."""
    source.report.reasons[option] = choice.reason
    if choice.question:
        source.report.questions.append(choice.question)
        source.notes.append(
            f"{choice.question.text} {note} To change that, set {choice.question.settled_by}."
        )
    elif choice.is_noted:
        source.notes.append(note)


def reserve_asked(table: Evidence, roles: tuple[str, ...], source: Source) -> None:
    """The columns that the user names get their roles first, so that no rule gives them another."""
    for role in roles:
        if asked := getattr(source.options, role):
            column = table.asked_for(asked)
            for other_role, other in table.taken.items():
                if other is column:
                    raise InputError(f"The {other_role} and the {role} are the same column, {column}.")
            table.taken[role] = column


def choose_ends(table: Evidence, source: Source) -> Choice[Ends] | None:
    """Sets the source and the target in ``table.taken``. Returns the rules' choice, if they were needed."""
    asked = {role: table.taken.pop(role) for role in ("source", "target") if role in table.taken}
    choice: Choice[Ends] | None = None if len(asked) == 2 else first_choice(END_RULES, table)
    found = list(choice.value) if choice else candidates(table)
    if choice and len(asked) == 1:  # the rules' pair stands as far as it can
        found = [
            column for column in (found[::-1] if "source" in asked else found) if column not in asked.values()
        ]
    if len(asked) + len(found) < 2:
        raise InputError("An edge list needs two columns, a source and a target, and this has one.")
    for role in ("source", "target"):
        table.taken[role] = asked.get(role) or found.pop(0)
        source.report.record(role, table.taken[role].name)
    if choice and not asked:
        explain(choice, "source", f"Took {choice.value} as an edge's ends.", source)
    else:
        source.report.reasons["source"] = AS_ASKED
        if len(asked) == 1:
            source.notes.append(
                f"Took {table.taken['source']} and {table.taken['target']} as an edge's ends."
            )
    return choice


def choose_columns(table: Evidence, roles: tuple[str, ...], source: Source) -> None:
    """Sets those of ``roles`` in ``table.taken`` for which there is a column."""
    ends = [column for role, column in table.taken.items() if role not in _RULES]
    offered = ["", *(column.name for column in table.columns if column not in ends)]
    for role in roles:
        if role == "end" and "time" not in table.taken:
            if "end" in table.taken:
                raise InputError("Records that have an end need a time too. Choose its column.")
            continue
        if getattr(source.options, role) is not None:
            source.report.reasons[role] = AS_ASKED
        elif role in table.taken:
            source.report.reasons[role] = "The format says so."
        elif choice := first_choice(_RULES[role], table):
            table.taken[role] = choice.value
            explain(choice, role, f"Took {choice.value} as the {role}.", source)
        else:
            source.report.reasons[role] = _NONE_FOUND[role]
        column: Sample | None = table.taken.get(role)
        if len(offered) > 1:
            source.report.record(role, column.name if column else "", offered)

"""Applies the rules in their order, lets the user's options overrule them, and says what was chosen."""

from dataclasses import replace
from typing import Any

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.messages import Message, how_to_change
from nodelens.formats.options import Question
from nodelens.formats.roles import attributes
from nodelens.formats.roles.ends import best_ends, candidates
from nodelens.formats.roles.evidence import Choice, Evidence, Sample, first_choice
from nodelens.formats.roles.pairs import Ends
from nodelens.formats.source import Source

_RULES = {
    "time": attributes.TIME_RULES,
    "end": attributes.END_OF_TIME_RULES,
    "kind": attributes.KIND_RULES,
    "weight": attributes.WEIGHT_RULES,
}
_FITTING = {
    "time": ("date",),
    "end": ("date",),
    "kind": ("category",),
    "weight": ("quantity", "length", "sign"),
}
_NONE_FOUND = {
    "time": "No column is named as a time, or holds dates.",
    "end": "No column is named as an end, so each record is an instant.",
    "kind": "No column is named as a kind of tie.",
    "weight": "No column is named like a weight, so each edge has the weight 1.",
}
AS_ASKED = "You chose this."


def explain(choice: Choice[Any], option: str, note: str, source: Source) -> None:
    """Give the preview the choice's reason, and the graph its note. A choice that is in doubt is asked."""
    source.report.reasons[option] = choice.reason
    if choice.question:
        source.report.ask(choice.question)
    if choice.is_noted:
        source.notes.append(note)


def offer(question: Question, note: str, source: Source) -> None:
    """Add a question to the preview, and a note, where the reading is right but the user may want another."""
    source.report.questions.append(question)
    source.notes.append(Message(f"{question.text} {note} ", how_to_change(question.option)))


def reserve_asked(table: Evidence, roles: tuple[str, ...], source: Source) -> None:
    """Give the columns that the user names their roles first, so that no rule gives them another."""
    for role in roles:
        if asked := getattr(source.options, role):
            column = table.asked_for(asked)
            for other_role, other in table.taken.items():
                if other is column:
                    raise InputError(f"The {other_role} and the {role} are the same column, {column}.")
            table.taken[role] = column


def choose_ends(table: Evidence, source: Source) -> Choice[Ends] | None:
    """Set the source and the target in ``table.taken``. Return the rules' choice, unless the user chose."""
    asked = {role: table.taken.pop(role) for role in ("source", "target") if role in table.taken}
    choice: Choice[Ends] | None = None if len(asked) == 2 else best_ends(table)
    found = list(choice.value) if choice else candidates(table)
    if choice and len(asked) == 1:  # the rules' pair stands as far as it can
        if "source" in asked:
            found.reverse()
        found = [column for column in found if column not in asked.values()]
    if len(asked) + len(found) < 2:
        raise InputError("An edge list needs two columns, a source and a target, and this has one.")
    for role in ("source", "target"):
        table.taken[role] = asked.get(role) or found.pop(0)
        source.report.record(role, table.taken[role].name)
    if asked:
        source.report.reasons["source"] = AS_ASKED
        if len(asked) == 1:
            source.notes.append(
                f"Took {table.taken['source']} and {table.taken['target']} as an edge's ends."
            )
    return None if asked else choice


def _by_meaning(role: str, table: Evidence, source: Source) -> Choice[Sample] | None:
    """Return the rules' choice among the columns to which the user gives no meaning that rules it out."""
    meanings = {column: source.options.meaning_of(column.name) for column in table.free}
    unfit = {
        f"unfit {one.place}": one
        for one, meaning in meanings.items()
        if meaning not in (None, *_FITTING[role])
    }
    choice: Choice[Sample] | None = first_choice(_RULES[role], replace(table, taken=table.taken | unfit))
    dates = [column for column, meaning in meanings.items() if meaning == "date"]
    if choice is None and role == "time" and dates:
        return Choice(dates[0], "You said that it holds dates.")
    return choice


def choose_columns(table: Evidence, roles: tuple[str, ...], source: Source) -> None:
    """Set those of ``roles`` in ``table.taken`` for which there is a column."""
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
        elif choice := _by_meaning(role, table, source):
            table.taken[role] = choice.value
            explain(choice, role, f"Took {choice.value} as the {role}.", source)
        else:
            source.report.reasons[role] = _NONE_FOUND[role]
        column: Sample | None = table.taken.get(role)
        if len(offered) > 1:
            name = column.name if column else ""
            source.report.record(role, name, offered)

"""What each of several tables is: things of one type, ties of one kind, or no part of the network."""

from dataclasses import dataclass, field

from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.meanings import column_names
from nodelens.formats.linked.references import ITS_NAME, Doubt, Reference, references_among
from nodelens.formats.linked.tables import Listed, stem_of
from nodelens.formats.options import ReadOptions, TableSummary

THINGS = "things"
TIES = "ties"
LEFT_OUT = "out"
_NAMES = ("name", "fullname", "displayname", "label", "title")
_OF_SOMEBODY_ELSE = ("ship", "shipping", "bill", "billing", "contact", "customer", "recipient", "sender")
_GIVEN_NAMES = ("firstname", "givenname", "forename", "first")
_FAMILY_NAMES = ("lastname", "surname", "familyname", "last")


def name_columns(table: Listed) -> list[str]:
    """Return the column that names the table's things, or a first and a last name, or none."""
    columns = table.columns
    given, family = (column_names.find(columns, names) for names in (_GIVEN_NAMES, _FAMILY_NAMES))
    own = stem_of(table.name)
    if (place := column_names.find(columns, (*_NAMES[:3], own + "name", own + "title"))) is not None:
        return [columns[place]]
    if given is not None and family is not None:
        return [columns[given], columns[family]]
    others = (*_NAMES[3:], "companyname", "username", own, own + "description", own + "longname", "street")
    if (place := column_names.find(columns, others)) is not None:
        return [columns[place]]
    for name in columns:
        is_its_number = column_names.plain(name) == "number" and table.is_unique(name)
        if is_its_number or column_names.plain(name) == column_names.plain(table.name):
            return [name]
    ending_so = [name for name in columns if column_names.words(name)[-1:] == ["name"]]
    if len(ending_so) == 1 and column_names.words(ending_so[0])[0] not in _OF_SOMEBODY_ELSE:
        return ending_so
    return []


@dataclass
class Plan:
    tables: list[Listed]
    references: list[Reference]
    doubts: list[Doubt]
    roles: dict[Listed, str] = field(default_factory=dict)
    chosen_names: frozenset[str] = frozenset()  # the columns, as Table.column, that the user says are names

    def names_of(self, table: Listed) -> list[str]:
        chosen = [column for column in table.columns if f"{table.name}.{column}" in self.chosen_names]
        return chosen or name_columns(table)

    def references_of(self, table: Listed) -> list[Reference]:
        return [one for one in self.references if one.table is table]

    def with_role(self, role: str) -> list[Listed]:
        return [table for table in self.tables if self.roles[table] == role]

    def is_referred_to(self, table: Listed) -> bool:
        return any(table in one.targets for one in self.references)

    @property
    def types(self) -> list[str]:
        made = [one.new_type for one in self.references if one.new_type]
        return list(dict.fromkeys([*(table.name for table in self.with_role(THINGS)), *made]))


def _usual_role(plan: Plan, table: Listed) -> str:
    own = plan.references_of(table)
    to_tables = [one for one in own if one.targets]
    is_in_doubt = any(doubt.name.startswith(f"{table.name}.") for doubt in plan.doubts)
    if plan.is_referred_to(table):
        return THINGS
    if not own and not is_in_doubt:
        return LEFT_OUT
    if table.key is None and len(own) == 2 and to_tables:
        return TIES
    if len(to_tables) == 2 and not (table.key and name_columns(table) and table.is_named_for_it(table.key)):
        return TIES
    return THINGS


def plan_for(tables: list[Listed], options: ReadOptions) -> Plan:
    """Return what the tables are, as the options say and else as their keys do."""
    names = [table.name for table in tables]
    asked = {one_of("A table's name", name, names): role for name, role in options.tables or ()}
    refers = dict(options.refers or ())
    references, doubts = references_among(tables, refers)
    columns = [f"{table.name}.{column}" for table in tables for column in (*table.columns, *table.joined)]
    for name in refers:
        if name not in columns:
            raise InputError(
                f"There is no column {quote(name)}. Write it as Table.column, such as {columns[0]}."
            )
    left_out = [table for table in tables if asked.get(table.name) == LEFT_OUT]
    declared = Plan(tables, references, doubts)
    left_out += [  # ties go with the things that they join
        table
        for table in tables
        if table.name not in asked
        and _usual_role(declared, table) == TIES
        and any(one.targets and set(one.targets) <= set(left_out) for one in declared.references_of(table))
    ]
    no_things = [table for table in tables if asked.get(table.name) in (LEFT_OUT, TIES)]
    references = [
        one._replace(targets=tuple(other for other in one.targets if other not in no_things))
        for one in references
        if one.table not in left_out
    ]
    doubts = [one for one in doubts if not any(one.name.startswith(f"{table.name}.") for table in left_out)]
    plan = Plan(tables, [one for one in references if one.targets or one.new_type], doubts)
    plan.chosen_names = frozenset(name for name, answer in refers.items() if answer == ITS_NAME)
    for table in tables:
        role = asked.get(table.name) or _usual_role(plan, table)
        plan.roles[table] = one_of(f"What the table {table.name} holds", role, (THINGS, TIES, LEFT_OUT))
    return plan


def summaries(plan: Plan) -> list[TableSummary]:
    found = []
    for table in plan.tables:
        refers = dict.fromkeys(table.columns, "")
        if plan.roles[table] == THINGS:
            refers |= dict.fromkeys(plan.names_of(table), ITS_NAME)
        for one in plan.references_of(table):
            refers[one.column] = one.new_type or " or ".join(target.name for target in one.targets)
        found.append(TableSummary(table.name, len(table), plan.roles[table], table.key, refers))
    return found

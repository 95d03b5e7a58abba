"""The library's messages name its arguments. On a page, they name the controls that stand for those."""

import re
from dataclasses import fields

from dash import ctx
from dash.exceptions import MissingCallbackContextException

from nodelens.algorithms.measure import Parameter
from nodelens.formats.options import ReadOptions

_MENUS = {option.name: option.metadata["label"] for option in fields(ReadOptions)}
_OPTION = "|".join(_MENUS)
_ADVICE = re.compile(
    rf"the options? ({_OPTION})\b(?: (and|or) ({_OPTION})\b)?(?: to (?:True|'\.')[^;]*(?=\.))?"
)
_ARGUMENT = re.compile(r"^(Line \d+: )?([a-z][a-z0-9_]*)(?= must be )")
_labels: dict[tuple[str, str], str] = {}  # by a control's group and its parameter's name


def note_label(group: str, parameter: Parameter) -> None:
    if not isinstance(parameter.default, bool):  # a switch's label may hold a user's text
        _labels[group, parameter.name] = parameter.label


def _groups_in_use() -> list[str]:
    """Those whose controls the present callback reads."""
    try:
        listed = [one for one in (*ctx.inputs_list, *ctx.states_list) if isinstance(one, list)]
    except (MissingCallbackContextException, LookupError):  # a report
        return []
    return [control["id"].get("controls") for controls in listed for control in controls]


def _label_of(name: str) -> str:
    groups = (*_groups_in_use(), "model")
    found = next((_labels[group, name] for group in groups if (group, name) in _labels), None)
    return found or name.replace("_", " ").capitalize()


def _menus(advice: re.Match[str]) -> str:
    first, joined, second = advice.groups()
    return f"“{_MENUS[first]}”" + (f" {joined} “{_MENUS[second]}”" if second else "") + " under Adjust"


def in_page_words(message: str) -> str:
    message = _ARGUMENT.sub(lambda found: (found[1] or "") + _label_of(found[2]), message)
    return _ADVICE.sub(_menus, message)

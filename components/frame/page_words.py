"""The library's messages name its arguments. On a page, they name the controls that stand for those."""

from dataclasses import fields

from dash import ctx
from dash.exceptions import MissingCallbackContextException

from nodelens.algorithms.measure import Parameter
from nodelens.algorithms.messages import Mention, Message
from nodelens.formats.options import ReadOptions

_MENUS = {option.name: option.metadata["label"] for option in fields(ReadOptions)}
_labels: dict[tuple[str, str], str] = {}  # by a control's group and its parameter's name


def note_label(group: str, parameter: Parameter) -> None:
    if not isinstance(parameter.default, bool):  # a switch's label may hold a user's text
        _labels[group, parameter.name] = parameter.label


def _groups_in_use() -> list[str]:
    """Return the groups whose controls the present callback reads."""
    try:
        listed = [one for one in (*ctx.inputs_list, *ctx.states_list) if isinstance(one, list)]
    except (MissingCallbackContextException, LookupError):  # a report
        return []
    return [control["id"].get("controls") for controls in listed for control in controls]


def _label_of(name: str) -> str:
    groups = (*_groups_in_use(), "model")
    found = next((_labels[group, name] for group in groups if (group, name) in _labels), None)
    return found or name.replace("_", " ").capitalize()


def _control_for(mention: Mention) -> str:
    if mention.is_for_reading:
        return f"“{_MENUS.get(mention.name, mention.name)}” under Adjust"
    return _label_of(mention.name)


def in_page_words(message: str) -> str:
    """Return the message with each option that it mentions named as the page labels it."""
    return Message(message).worded(_control_for)

"""Ids of buttons that hold a value. Dash can't take every character in an id, so the value is coded."""

import json
from typing import Any

from dash import ctx


def coded(role: str, value: object) -> dict[str, str]:
    return {role: json.dumps(value).encode().hex()}


def decoded(id: dict[str, str], role: str) -> Any:
    return json.loads(bytes.fromhex(id[role]))


def pressed(role: str) -> Any:
    """Return the value in the id of the button that was pressed, or None if buttons have only appeared."""
    if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"] or not isinstance(ctx.triggered_id, dict):
        return None
    return decoded(ctx.triggered_id, role)

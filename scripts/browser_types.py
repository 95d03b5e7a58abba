"""Declares for TypeScript what the server sends to the canvas, from the types that it has in Python.

Its output is not kept. `.ci/run` writes it before it checks the JavaScript.
"""

import sys
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from nodelens.components.frame.callback_types import Selected
from nodelens.components.network_view.canvas import Request
from nodelens.components.network_view.scene import LookExtras
from nodelens.workspace.documents.look import Look
from nodelens.workspace.views.legends import Legend
from nodelens.workspace.views.scenery import Group

SIMPLE = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}
INTERFACES = {
    "Legend": [Legend],
    "LookSettings": [Look, LookExtras],
    "CanvasRequest": [Request],
    "Selected": [Selected],
    "NodeGroup": [Group],
}


def in_typescript(kind: Any) -> str:
    origin = get_origin(kind)
    arguments = get_args(kind)
    if origin is Literal:
        return " | ".join(map(repr, arguments))
    if origin in (Union, UnionType):
        return " | ".join(map(in_typescript, arguments))
    if origin is list:
        return f"({in_typescript(arguments[0])})[]"
    if origin is tuple:
        return f"[{', '.join(map(in_typescript, arguments))}]"
    if origin is dict:
        return f"Record<{in_typescript(arguments[0])}, {in_typescript(arguments[1])}>"
    return SIMPLE[kind]


def interface(name: str, kinds: list[Any]) -> str:
    fields = [
        f"  {field}?: {in_typescript(kind)};" for one in kinds for field, kind in get_type_hints(one).items()
    ]
    return "\n".join([f"interface {name} {{", *fields, "}", ""])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(interface(*one) for one in INTERFACES.items()), "utf-8")

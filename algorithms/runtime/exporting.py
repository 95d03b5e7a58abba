"""Lets a package import each of its public names on first use, as PEP 562 describes.

The package lists them as ordinary imports under ``if TYPE_CHECKING:``, where mypy and editors see them too.
"""

import ast
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any


@cache
def _homes(package: str) -> dict[str, str]:
    """Return the module of each name that the package imports under ``if TYPE_CHECKING:``."""
    source = Path(str(import_module(package).__file__)).read_bytes()
    homes: dict[str, str] = {}
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            for line in statement.body:
                assert isinstance(line, ast.ImportFrom)
                homes |= {imported.name: str(line.module) for imported in line.names}
    return homes


def exported(package: str, name: str) -> Any:
    """Import one of the package's public names, and return what it stands for."""
    home = _homes(package).get(name)
    if home is None:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    if home == package:
        return import_module(f"{package}.{name}")
    return getattr(import_module(home), name)

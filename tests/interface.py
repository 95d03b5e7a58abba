"""What the user docs show of the interface, as data. Run this file to add what is new to the pinned copy."""

import dataclasses
import inspect
import json
import runpy
from pathlib import Path

import typer

import nodelens as nl
from nodelens import cli, server

is_documented = runpy.run_path(str(Path(__file__).parent.parent / "scripts/docs_site.py"))["is_documented"]
PINNED = Path(__file__).with_name("public_interface.json")


def _parameters(function):
    """Those that may be given by position come first. The others start with a star."""
    for one in inspect.signature(function).parameters.values():
        default = "" if one.default is one.empty else f"={one.default!r}".partition(" at 0x")[0]
        yield ("" if one.kind <= one.POSITIONAL_OR_KEYWORD else "*") + one.name + default


def _members(name, kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("nodelens")]
    members = {member for base in own for member in vars(base) if is_documented(member)}
    fields = {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    yield name, [*_parameters(kind.__init__), *sorted(f".{member}" for member in members | fields)]
    for member in sorted(members):
        if callable(getattr(kind, member)):
            yield f"{name}.{member}", list(_parameters(getattr(kind, member)))


def described():
    found = {}
    for module, names in (
        (nl, nl.__all__),
        (nl.algorithms, nl.algorithms.__all__),
        (nl.edits, nl.edits.__all__),
        (server, ["create_app", "listen", "serve"]),
    ):
        for name in names:
            thing, name = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(thing):
                found |= dict(_members(name, thing))
            else:
                found[name] = list(_parameters(thing)) if callable(thing) else []
    commands = typer.main.get_command(cli.cli)
    for name in commands.list_commands(None):
        command = commands.get_command(None, name)
        flags = (flag for one in command.params for flag in (*one.opts, *one.secondary_opts))
        found[f"nodelens {name}"] = [flag for flag in flags if flag.startswith("-")]
    return found


if __name__ == "__main__":
    pinned = json.loads(PINNED.read_text("utf-8")) if PINNED.exists() else {}
    for name, parts in described().items():
        pinned[name] = list(dict.fromkeys([*pinned.get(name, []), *parts]))
    lines = (f" {json.dumps(name)}: {json.dumps(parts)}" for name, parts in sorted(pinned.items()))
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")

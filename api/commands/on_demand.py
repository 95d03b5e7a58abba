"""The commands that have modules of their own. Each is imported only when it is asked for."""

from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from nodelens.commands.terminal import sparing_inputs

# Each command's module and function.
ON_DEMAND = {
    "run": ("replaying", "run_recipe"),
    "time": ("over_time", "over_time"),
    "compare": ("over_time", "compare"),
    "links": ("predicting", "links"),
    "recommend": ("predicting", "recommend"),
    "embed": ("predicting", "embed"),
    "fill": ("predicting", "fill"),
}


class Commands(TyperGroup):
    """The commands of cli.py, and those of ``ON_DEMAND``."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(dict.fromkeys([*self.commands, *ON_DEMAND]))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in ON_DEMAND and cmd_name not in self.commands:
            module, function = ON_DEMAND[cmd_name]
            callback = getattr(import_module(f"nodelens.commands.{module}"), function)
            alone = typer.Typer(add_completion=False)
            alone.command(cmd_name)(sparing_inputs(callback))
            self.add_command(typer.main.get_command(alone))
        return super().get_command(ctx, cmd_name)

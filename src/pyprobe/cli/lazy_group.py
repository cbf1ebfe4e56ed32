"""A group of commands that are imported on use, so that each pays only for itself."""

from importlib import import_module

import click


class LazyGroup(click.Group):
    def __init__(self, name: str, package: str, modules: dict[str, str], help: str) -> None:
        """`modules` names, for each command, the module of `package` that has it as `command`."""
        super().__init__(name, help=help, context_settings={"help_option_names": ["-h", "--help"]})
        self._package, self._modules = package, modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules:
            return None
        command: click.Command = import_module(f"{self._package}.{self._modules[cmd_name]}").command
        return command

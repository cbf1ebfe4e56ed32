"""The `pyprobe` command."""

import io
import sys
import warnings
from importlib import import_module

import click

from pyprobe.errors import PyprobeError, PyprobeWarning
from pyprobe.reports.terminal import printable
from pyprobe.version import __version__

BAD_INPUT = 2
INTERRUPTED = 130


class LazyGroup(click.Group):
    """A group whose commands are imported on use: `command` in the module of the same name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["slots", "memory", "dice", "info"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"pyprobe.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        with warnings.catch_warnings():
            warnings.simplefilter("default", PyprobeWarning)
            warnings.showwarning = lambda message, *_, **__: _say("Warning", message)
            try:
                return super().invoke(ctx)
            except PyprobeError as error:
                _say("Error", error)
                ctx.exit(BAD_INPUT)
            except MemoryError:
                _say("Error", "this machine ran out of memory")
                ctx.exit(BAD_INPUT)
            except KeyboardInterrupt:
                click.echo("Stopped.", err=True)
                ctx.exit(INTERRUPTED)


def _say(kind: str, message: object) -> None:
    click.echo(f"{kind}: " + "\n".join(map(printable, str(message).split("\n"))), err=True)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pyprobe")
def main() -> None:
    """Exact probability for games of chance."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not cost the user a result.
        sys.stdout.reconfigure(errors="backslashreplace")

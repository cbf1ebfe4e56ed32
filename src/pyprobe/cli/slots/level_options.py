"""The flags that set the level of the volatility index."""

import click

from pyprobe.cli.common import Command


def level_options(command: Command) -> Command:
    confidence = click.option(
        "--confidence", type=float, help="The level of the volatility index.  [default: 0.95]"
    )
    z = click.option("--z", type=float, help="A literal z, such as 1.65, in place of --confidence.")
    return confidence(z(command))

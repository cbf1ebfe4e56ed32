"""The forms in which `analyze` and `simulate` take a game."""

import re

from pyprobe.dice.bundled import EXAMPLES
from pyprobe.dice.expression import Game, Total
from pyprobe.dice.notation import read_game
from pyprobe.dice.pool import Pool
from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.stats.distribution import Distribution

GameLike = str | Pool | Distribution
"""Notation, the name of an example, a pool or any distribution."""

_A_NAME = re.compile(r"(?![cd]f)[a-z]{3}[a-z-]*")


def notation_of(game: GameLike) -> str | None:
    if not isinstance(game, str):
        return None
    return EXAMPLES[game].notation if game in EXAMPLES else game


def to_game(game: GameLike) -> Game:
    if (notation := notation_of(game)) is not None:
        if _A_NAME.fullmatch(notation):
            raise InputError(
                f"{shown(notation)} is neither dice notation, such as 2d6 + 3, nor the name of an "
                f"example: {', '.join(EXAMPLES)}"
            )
        return read_game(notation)
    if isinstance(game, Pool | Distribution):
        return Game(Total(0, ((1, game if isinstance(game, Pool) else Pool(game, 1)),)))
    raise InputError(f"a game is dice notation, a pool or a distribution, not {shown(game)}")

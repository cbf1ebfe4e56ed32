"""`slots.export`."""

import json
import re
from pathlib import Path

from pyprobe.backends.selector import select
from pyprobe.errors import BackendError, InputError, naming
from pyprobe.exact import shown, to_whole
from pyprobe.files import PathLike
from pyprobe.progress import Progress, portion
from pyprobe.slots.api.analysis import analyze
from pyprobe.slots.game import Game, to_game
from pyprobe.slots.handoff.exported import BookMode, Export, VectorSet
from pyprobe.slots.handoff.output_folder import new_folder
from pyprobe.slots.model.rules import BASE
from pyprobe.stats.generator import choose_seed

FORMATS = ("json", "stake")
DEFAULT_BOOKS = 100_000
MAX_BOOKS = 10_000_000


def export(
    game: Game,
    folder: PathLike,
    *,
    format: str = "json",
    books: int | None = None,
    seed: int | None = None,
    replace: bool = False,
    progress: Progress | None = None,
) -> Export:
    """Write the files that a game server needs into a new folder.

    "json" is the resolved game, its strips and test vectors. "stake" is the index, lookup tables
    and `books` (100,000 by default) for each bet that Stake Engine takes. The folder appears only
    once it is complete, and an earlier export gives way only with `replace`.
    """
    game = to_game(game, "export")
    if format not in FORMATS:
        raise InputError(f'format must be "json" or "stake", not {shown(format)}')
    if format == "json" and (books is not None or seed is not None):
        raise InputError('books and seed are for the format "stake"')
    bets = _by_file_name(game)
    modes: list[BookMode] = []
    vectors: list[VectorSet] = []
    with new_folder(folder, replace, game._inputs) as scratch:
        if format == "stake":
            books = to_whole(DEFAULT_BOOKS if books is None else books, "books", 1, MAX_BOOKS)
            modes = _write_books(scratch, bets, books, seed := choose_seed(seed), progress)
        else:
            vectors = _write_json(scratch, bets, progress)
        paths = (path for path in scratch.rglob("*") if path.is_file())
        files = sorted(path.relative_to(scratch).as_posix() for path in paths)
    return Export(Path(folder), tuple(files), tuple(modes), seed, tuple(vectors))


def _write_books(
    folder: Path, bets: dict[str, Game], books: int, seed: int, progress: Progress | None
) -> list[BookMode]:
    for name, bet in bets.items():
        if counters := bet._rules.modes[BASE].counters:
            with naming(_place(name)):
                raise InputError(
                    "Stake Engine draws each round by itself, and this game keeps state between "
                    f"paid spins: the counters {', '.join(map(shown, counters))}"
                )
    if (backend := select()).name != "cpp":
        raise BackendError(
            f"books need the C++ core; the backend is {backend.name} ({backend.reason})"
        )
    from pyprobe.slots.handoff.stake_books import mode_entry, write_mode

    modes = []
    for number, (name, bet) in enumerate(bets.items()):
        part = portion(progress, number / len(bets), 1 / len(bets))
        with naming(_place(name)):
            figures = analyze(bet, progress=portion(part, 0, 0.1))
            rest = portion(part, 0.1, 0.9)
            modes.append(
                write_mode(folder, name, figures, bets[BASE].bet, books, (seed, number), rest)
            )
    index = {"modes": [mode_entry(mode.name, mode.cost) for mode in modes]}
    (folder / "index.json").write_bytes(json.dumps(index, indent=2).encode() + b"\n")
    return modes


def _write_json(folder: Path, bets: dict[str, Game], progress: Progress | None) -> list[VectorSet]:
    from pyprobe.slots.handoff.server_files import write_bet, write_checksums

    sets = []
    for number, name in enumerate(bets):
        with naming(_place(name)):
            part = portion(progress, number / len(bets), 1 / len(bets))
            sets.append(write_bet(folder, name, bets, part))
    write_checksums(folder)
    return sets


def _by_file_name(game: Game) -> dict[str, Game]:
    """The game and its other bets, under names that are safe in any file system."""
    bets = {BASE: game}
    for name, bet in game.bets.items():
        plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:40] or "bet"
        while plain in bets:
            plain += "_2"
        bets[plain] = bet
    return bets


def _place(bet: str) -> str:
    return "" if bet == BASE else f"in the bet {bet}"

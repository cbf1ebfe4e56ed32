"""`slots.audit`."""

from pathlib import Path

from pyprobe.errors import InputError, naming
from pyprobe.exact import to_whole
from pyprobe.files import PathLike
from pyprobe.progress import Progress
from pyprobe.slots.api.analysis import Analysis, analyze
from pyprobe.slots.game import Game, to_game
from pyprobe.slots.handoff.auditor import Auditor
from pyprobe.slots.handoff.findings import Audit
from pyprobe.slots.handoff.log_rows import read_rows
from pyprobe.slots.handoff.logged_rounds import RoundReader
from pyprobe.stats.uncertain import to_confidence


def audit(
    game: Game | Analysis,
    log: PathLike,
    *,
    confidence: float = 0.95,
    first_stop: int = 0,
    wins_only: bool = False,
    progress: Progress | None = None,
) -> Audit:
    """Hold a server's log, CSV or JSON lines, to the game.

    Spins with stops are played again, and each reel's stops are tested for bias. The RTP and the
    win bands are tested in any case. A sound server passes at least `confidence` of its audits.
    `first_stop` is the number that the log gives to a strip's first stop, 0 or 1.
    """
    confidence, first_stop = to_confidence(confidence), to_whole(first_stop, "first_stop", 0, 1)
    if not Path(log).is_file():
        raise InputError(f"{log}: there is no such file")
    figures = game if isinstance(game, Analysis) else analyze(to_game(game, "audit"))
    reader = RoundReader(figures.game._rules, first_stop, wins_only)
    auditor = Auditor(figures, reader.modes, first_stop)
    with naming(log):
        for rounds in reader.read(read_rows(Path(log), progress)):
            auditor.add(rounds)
        return auditor.findings(confidence)

"""The reference backend: a round played with names and fractions, written to be read.

It shares no rule code with the kernels or the lowering, which are tested against it. To follow a
round, start at `whole_round.play_round`.
"""

from pyprobe.slots.reference.chooser import (
    Chooser,
    Drawn,
    Question,
    Recorder,
    Replay,
    Stops,
    every_outcome,
)
from pyprobe.slots.reference.enumeration import count, prize_of
from pyprobe.slots.reference.evaluator import evaluate, read
from pyprobe.slots.reference.playing import Screens, Step, play_screens, screens_from
from pyprobe.slots.reference.seeded import Seeded
from pyprobe.slots.reference.settling import (
    RanEvent,
    State,
    first_counters,
    possible_variants,
    try_event,
)
from pyprobe.slots.reference.tiles import TOP, Tile, size_of
from pyprobe.slots.reference.whole_round import (
    PaidPrize,
    PlayedSpin,
    outcomes_of,
    play_round,
    play_spin,
)
from pyprobe.slots.reference.wins import Win

__all__ = [
    "TOP",
    "Chooser",
    "Drawn",
    "PaidPrize",
    "PlayedSpin",
    "Question",
    "RanEvent",
    "Recorder",
    "Replay",
    "Screens",
    "Seeded",
    "State",
    "Step",
    "Stops",
    "Tile",
    "Win",
    "count",
    "evaluate",
    "every_outcome",
    "first_counters",
    "outcomes_of",
    "play_round",
    "play_screens",
    "play_spin",
    "possible_variants",
    "prize_of",
    "read",
    "screens_from",
    "size_of",
    "try_event",
]

"""How a run that aims at a precision grows from one look at its result to the next."""

from pyprobe.errors import LimitError
from pyprobe.progress import Progress, never_falling

MAX_ROUNDS = 10**15
GROWTH = 8
"""The most by which one look may multiply the work so far."""
MARGIN = 1.05
"""A run plans for so much more than seems needed, which mostly spares it another look."""
PATIENCE = 1 << 29
"""After so many rounds or spins, a run no longer waits for wins that have not shown."""


def while_growing(progress: Progress | None) -> Progress | None:
    """Only the last look knows that the run is done."""
    return never_falling(progress, 0.99)


def refuse_too_many(needed: float, what: str, precision: str) -> None:
    if needed > MAX_ROUNDS:
        raise LimitError(
            f"{precision} needs about {needed:.0e} {what}, past the limit of {MAX_ROUNDS:.0e}"
        )

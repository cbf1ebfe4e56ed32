"""The example games that ship with the package."""

from pathlib import Path
from typing import NamedTuple


class Example(NamedTuple):
    notation: str
    summary: str
    results: Path
    """A file of observed totals to hold against it."""


_MATCHES = Path(__file__).parent.parent / "examples" / "two-dice-and-a-card.csv"

EXAMPLES = {
    "two-dice-and-a-card": Example("2d6 + c13 >= 15", "Two dice and one of 13 cards", _MATCHES),
    "doubles-only": Example("2*d6 + c13 >= 15", "A wrong model of it, with doubles only", _MATCHES),
}

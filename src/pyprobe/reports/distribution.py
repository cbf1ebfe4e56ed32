"""A distribution of any of the three kinds, as blocks."""

from typing import Protocol

from pyprobe.exact import Exact
from pyprobe.reports.document import Block, Facts, Table
from pyprobe.reports.numbers import Figure, amount, decimal, fraction, percent

MOST_ROWS = 60
_LEVELS = ("0.001", "0.01", "0.05", "0.25", "0.5", "0.75", "0.95", "0.99", "0.999")


class Summarised(Protocol):
    @property
    def outcomes(self) -> tuple[Exact, ...]: ...
    @property
    def mean(self) -> Figure: ...
    @property
    def standard_deviation(self) -> Figure: ...
    def probability(self, outcome: Exact, /) -> Figure: ...
    def at_least(self, outcome: Exact, /) -> Figure: ...
    def quantile(self, level: str, /) -> Figure: ...


def distribution_blocks(values: Summarised, outcome_count: int) -> list[Block]:
    """The mean and spread, and every outcome, or quantiles where outcomes are many."""
    mean = values.mean
    facts = Facts(
        repr(values).strip("<>"),
        [
            ("Mean", fraction(mean) if isinstance(mean, Exact) else decimal(mean)),
            ("Standard deviation", decimal(values.standard_deviation)),
        ],
    )
    if outcome_count > MOST_ROWS:
        return [facts, quantiles_table(values, "Outcome")]
    rows = [
        [amount(x), percent(values.probability(x)), percent(values.at_least(x))]
        for x in values.outcomes
    ]
    return [facts, Table("", ["Outcome", "Chance", "This or more"], rows, left=())]


def quantiles_table(values: Summarised, label: str) -> Table:
    quantiles = map(values.quantile, _LEVELS)
    rows = [
        [f"{100 * float(level):g}%", amount(x) if isinstance(x, Exact) else decimal(x, 2)]
        for level, x in zip(_LEVELS, quantiles, strict=True)
    ]
    return Table("Quantiles", ["Level", label], rows, left=())

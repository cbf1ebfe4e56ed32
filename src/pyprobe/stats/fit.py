"""Theory against experiment: do observed results fit a distribution?"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import fsum, log, log1p
from typing import TYPE_CHECKING, TypeAlias

from pyprobe.errors import InputError
from pyprobe.exact import Exact, shown, to_exact, to_whole
from pyprobe.stats.base import Number
from pyprobe.stats.distribution import Distribution
from pyprobe.stats.estimated import estimate_chance
from pyprobe.stats.pooling import group_starts
from pyprobe.stats.sample import MAX_ROUNDS, Observed, to_counts
from pyprobe.stats.uncertain import Estimate, to_confidence

if TYPE_CHECKING:
    from pyprobe.stats.bounded import BoundedDistribution

Model: TypeAlias = "Distribution | BoundedDistribution"


@dataclass(frozen=True)
class Group:
    """The outcomes `low` to `high`, pooled. `high` is None where the model has no last outcome.

    `expected` is a fraction if the model is exact.
    """

    low: Exact
    high: Exact | None
    observed: int
    expected: Fraction | float


@dataclass(frozen=True)
class Significance:
    """A test's statistic, and the chance of one at least as large if the model is true."""

    statistic: float
    p_value: float


@dataclass(frozen=True)
class Fit:
    """Observed counts held against a model.

    `chi_square` and `g_test` are None if the rounds are too few for two groups, or if the model
    cannot produce the observed outcomes listed in `impossible`. `rival` is the fit of a second
    model to the same groups.
    """

    model: Model
    observed: Distribution
    confidence: float
    groups: tuple[Group, ...]
    chi_square: Significance | None
    g_test: Significance | None
    impossible: tuple[Exact, ...] = ()
    rival: Fit | None = None

    @property
    def rounds(self) -> int:
        """The number of observed results."""
        return self.observed.total

    @property
    def degrees_of_freedom(self) -> int:
        """One less than the number of groups, since no parameter is fitted to the data."""
        return len(self.groups) - 1

    @property
    def consistent(self) -> bool | None:
        """Whether chi-square lets the model stand at `confidence`; None if there is no test."""
        if self.impossible:
            return False
        return None if self.chi_square is None else self.chi_square.p_value >= 1 - self.confidence


@dataclass(frozen=True)
class BinomialTest:
    """Wins held against their chance. `p_value` is two-sided, and `share` is the observed one."""

    wins: int
    rounds: int
    probability: Fraction
    share: Estimate
    p_value: float

    @property
    def expected(self) -> Fraction:
        """The mean number of wins."""
        return self.probability * self.rounds

    @property
    def consistent(self) -> bool:
        """Whether the test lets the chance stand, at the confidence of `share`."""
        return self.p_value >= 1 - self.share.confidence


def goodness_of_fit(
    model: Model, observed: Observed, *, rival: Model | None = None, confidence: float = 0.95
) -> Fit:
    """Pearson's chi-square test and the G test of observed results against a model.

    `observed` is a list of outcomes, a dict of counts or a simulation. Neighbouring outcomes are
    pooled until each group expects at least 5. An outcome that no model can produce is an error.

    >>> fit = goodness_of_fit(Distribution({0: 1, 1: 1}), {0: 40, 1: 60})
    >>> fit.chi_square.statistic, fit.consistent
    (4.0, False)
    """
    confidence, counts = to_confidence(confidence), to_counts(observed)
    models = [_checked(model)] if rival is None else [_checked(model), _checked(rival)]
    impossible = [_impossible(each, counts) for each in models]
    if nowhere := sorted(set(impossible[0]).intersection(*impossible)):
        subject = "the model cannot" if rival is None else "neither model can"
        raise InputError(f"{subject} produce the observed {outcomes_text(nowhere)}")
    standing = [each for each, strays in zip(models, impossible, strict=True) if not strays]
    spans = _spans(standing or [counts], models, counts.total)
    fits = [
        _fit(each, counts, spans, strays, confidence)
        for each, strays in zip(models, impossible, strict=True)
    ]
    return fits[0] if rival is None else replace(fits[0], rival=fits[1])


def binomial_test(
    wins: int, rounds: int, probability: Number, *, confidence: float = 0.95
) -> BinomialTest:
    """The exact two-sided test: the chance of every number of wins no likelier than `wins`.

    >>> round(binomial_test(57, 100, "6/13").p_value, 4)
    0.0348
    """
    rounds = to_whole(rounds, "rounds", 1, MAX_ROUNDS)
    if (wins := to_whole(wins, "wins")) > rounds:
        raise InputError(f"wins must be at most the {rounds:,} rounds, not {shown(wins)}")
    if not 0 <= (chance := Fraction(to_exact(probability, "probability"))) <= 1:
        raise InputError(f"probability must be from 0 to 1, not {shown(probability)}")
    share = estimate_chance(wins, rounds, confidence)

    from scipy.stats import binomtest

    # A float holds a chance near 0 far better than one near 1.
    count, rarer = (wins, chance) if 2 * chance <= 1 else (rounds - wins, 1 - chance)
    if rarer * rounds < 1e-100:
        p_value = float(rarer * rounds) if count == 1 else float(count == 0)
    else:
        p_value = float(binomtest(count, rounds, float(rarer)).pvalue)
    return BinomialTest(wins, rounds, chance, share, p_value)


def outcomes_text(outcomes: Sequence[Exact]) -> str:
    """A few outcomes as a message names them."""
    more = f" and {len(outcomes) - 5:,} more" if len(outcomes) > 5 else ""
    return f"outcome{'s' * (len(outcomes) > 1)} {', '.join(map(shown, outcomes[:5]))}{more}"


def _checked(model: Model) -> Model:
    if not isinstance(model, Distribution):
        from pyprobe.stats.bounded import BoundedDistribution

        if not isinstance(model, BoundedDistribution):
            raise InputError(
                f"a model must be an exact or bounded distribution, not {shown(model)}"
            )
    return model


def _impossible(model: Model, counts: Distribution) -> tuple[Exact, ...]:
    if isinstance(model, Distribution):
        return tuple(sorted(set(counts.outcomes).difference(model.outcomes)))
    return tuple(x for x in counts.outcomes if model.probability(x).high == 0)


def _spans(
    models: Sequence[Model], covered: Sequence[Model], rounds: int
) -> list[tuple[Exact, Exact | None]]:
    """The ends of the groups that suit `models`, and that leave out no outcome of `covered`."""
    expected = {outcome: [0.0] * len(models) for model in covered for outcome in model.outcomes}
    for index, model in enumerate(models):
        chances = model.to_arrays()[1]
        if not isinstance(model, Distribution):
            chances[-1] += model.remaining
        for outcome, chance in zip(model.outcomes, chances.tolist(), strict=True):
            expected.setdefault(outcome, [0.0] * len(models))[index] = chance * rounds
    outcomes = sorted(expected)
    # Past the last outcome computed for a model, nothing can be told apart.
    known = min((m.outcomes[-1] for m in models if m.maximum is None), default=None)
    rows = [expected[outcome] for outcome in outcomes]
    if known is not None:
        last = bisect_right(outcomes, known) - 1
        rows[last:] = [[sum(column) for column in zip(*rows[last:], strict=True)]]
    starts = group_starts(rows)
    highs = [outcomes[start - 1] for start in starts[1:]]
    ends = [*highs, outcomes[-1] if known is None else None]
    return [(outcomes[start], end) for start, end in zip(starts, ends, strict=True)]


def _fit(
    model: Model,
    counts: Distribution,
    spans: Sequence[tuple[Exact, Exact | None]],
    impossible: tuple[Exact, ...],
    confidence: float,
) -> Fit:
    groups = []
    for index, (low, high) in enumerate(spans):
        # The outer groups are open-ended, so that every model's chances add up to 1.
        start = low if index else min(low, model.minimum)
        end = high if index < len(spans) - 1 else None
        seen = counts.at_least(start) if end is None else counts.between(start, end)
        chance = model.at_least(start) if end is None else model.between(start, end)
        share = chance if isinstance(chance, Fraction) else chance.value
        groups.append(Group(low, high, int(seen * counts.total), share * counts.total))
    if impossible or len(groups) < 2:
        return Fit(model, counts, confidence, tuple(groups), None, None, impossible)
    pearson = fsum((group.observed - group.expected) ** 2 / group.expected for group in groups)
    ratio = max(0.0, 2 * fsum(map(_log_ratio, groups)))
    tests = (_significance(statistic, len(groups) - 1) for statistic in (pearson, ratio))
    return Fit(model, counts, confidence, tuple(groups), next(tests), next(tests))


def _log_ratio(group: Group) -> float:
    if not group.observed:
        return 0.0
    excess = (group.observed - group.expected) / group.expected
    return group.observed * (log1p(excess) if excess > -0.5 else log(1 + excess))


def _significance(statistic: float, degrees_of_freedom: int) -> Significance:
    from scipy.special import chdtrc

    return Significance(statistic, float(chdtrc(degrees_of_freedom, statistic)))

"""A weighted set of a spin's screens, known by their credits and the sums of their values."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import compress, repeat
from math import floor, lcm
from typing import Any, NamedTuple

from pyprobe.exact import Exact, simplest
from pyprobe.slots.round.state.polynomials import (
    Monomial,
    Polynomial,
    Range,
    Value,
    from_terms,
    magnitude,
    terms_of,
    unknown,
)
from pyprobe.stats.distribution import Distribution, as_terms, common_denominator, from_sorted

COMPARE: Mapping[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class NotFreeError(Exception):
    """A formula is no polynomial in these free unknowns.

    It may become one if the unknown starts `shift` higher, or counts in steps of `stride`.
    """

    def __init__(
        self, unknowns: Collection[int], shift: int | None = None, stride: Fraction | None = None
    ) -> None:
        self.unknowns, self.shift, self.stride = unknowns, shift, stride


class Table:
    """The joint weights of some unknowns, each a column of whole multiples of `unit`."""

    def __init__(
        self, columns: Mapping[int, Sequence[int]], weights: Sequence[int], unit: Exact
    ) -> None:
        self.names = frozenset(columns)
        self.columns = columns
        self.weights = weights
        self.unit = unit
        self.total = sum(weights)
        self._sums: dict[Monomial, Exact] = {(): self.total}

    @classmethod
    def of(cls, name: int, values: Distribution) -> Table:
        numerators, weights = as_terms(values)
        denominator = common_denominator(values)
        return cls({name: numerators}, weights, 1 if denominator == 1 else Fraction(1, denominator))

    @cached_property
    def ranges(self) -> dict[int, Range]:
        unit = self.unit
        return {name: (min(c) * unit, max(c) * unit) for name, c in self.columns.items()}

    def sum_of(self, monomial: Monomial) -> Exact:
        """The sum of weight × the product of those of these unknowns that are the table's."""
        if monomial not in self._sums:
            own = tuple(name for name in monomial if name in self.names)
            if own not in self._sums:
                self._sums[own] = self._whole_sum(own) * self.unit ** len(own)
            self._sums[monomial] = self._sums[own]
        return self._sums[monomial]

    def divided(self, value: Polynomial, key: Callable[[Value], Value]) -> dict[Value, Table]:
        """The rows, by the key of what is left of the value on each."""
        names = [name for name in value.unknowns if name in self.names]
        alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for row, cells in enumerate(zip(*(self.columns[name] for name in names), strict=True)):
            alike[cells].append(row)
        parts: dict[Value, list[int]] = defaultdict(list)
        for cells, rows in alike.items():
            known = {name: cell * self.unit for name, cell in zip(names, cells, strict=True)}
            parts[key(value.given(known))] += rows
        if len(parts) == 1:
            return dict.fromkeys(parts, self)
        return {found: self._only(rows) for found, rows in parts.items()}

    def compared(self, value: Polynomial, comparison: str) -> dict[Value, Table]:
        """The rows, by whether a sum of multiples of the columns compares so with 0."""
        sums, denominator = self._row_sums({m[0]: c for m, c in value.terms.items() if m})
        limit = simplest(-value.terms.get((), 0) * denominator)
        truths = list(map(COMPARE[comparison], sums, repeat(limit)))
        if len(found := set(truths)) == 1:
            return dict.fromkeys(found, self)
        rows = range(len(truths))
        others = map(operator.not_, truths)
        return {
            True: self._only(list(compress(rows, truths))),
            False: self._only(list(compress(rows, others))),
        }

    def weight_of_zeros(self, names: frozenset[int]) -> int:
        """Of the rows on which all of these that are the table's are 0."""
        if any(self.ranges[name][0] for name in names & self.names):
            return 0
        columns = [self.columns[name] for name in names & self.names]
        if not columns:
            return self.total
        return self.total - sum(compress(self.weights, map(any, zip(*columns, strict=True))))

    def combined(self, factors: Mapping[int, Exact]) -> Distribution:
        """The weights of a sum of multiples of the columns."""
        sums, denominator = self._row_sums(factors)
        weights: dict[int, int] = defaultdict(int)
        for outcome, weight in zip(sums, self.weights, strict=True):
            weights[outcome] += weight
        outcomes = sorted(weights)
        return from_sorted(outcomes, map(weights.__getitem__, outcomes), denominator)

    def _row_sums(self, factors: Mapping[int, Exact]) -> tuple[Iterator[int], int]:
        """For each row a sum of multiples of the columns, as numerators over one denominator."""
        scale = lcm(*(factor.denominator for factor in factors.values()))
        sums: Iterator[int] = repeat(0, len(self.weights))
        for name, factor in factors.items():
            times = int(factor * scale) * self.unit.numerator
            sums = map(operator.add, sums, map(times.__mul__, self.columns[name]))
        return sums, scale * self.unit.denominator

    def _whole_sum(self, monomial: Monomial) -> int:
        terms: Iterator[int] = iter(self.weights)
        for name in monomial:
            terms = map(operator.mul, terms, self.columns[name])
        return sum(terms)

    def _only(self, rows: list[int]) -> Table:
        columns = {name: [column[row] for row in rows] for name, column in self.columns.items()}
        return Table(columns, [self.weights[row] for row in rows], self.unit)


class Block(NamedTuple):
    """Screens whose unknowns come from independent tables.

    The first table has the credits and the screens' weights, which count `share` times.
    """

    tables: tuple[Table, ...]
    kept: Hashable = None
    """What these screens leave to later spins, which no formula of this spin sees."""
    share: Exact = 1

    @property
    def weight(self) -> Exact:
        return self.share * self.tables[0].total

    @property
    def ranges(self) -> Mapping[int, Range]:
        if len(self.tables) == 1:
            return self.tables[0].ranges
        return {name: span for table in self.tables for name, span in table.ranges.items()}

    def sum_of(self, monomial: Monomial) -> Exact:
        total = self.share * self.tables[0].sum_of(monomial)
        for table in self.tables[1:] if monomial and total else ():
            if (own := table.sum_of(monomial)) != table.total:
                total = Fraction(total * own, table.total)
        return total

    def weight_of_zeros(self, names: frozenset[int]) -> Exact:
        weight = self.share * self.tables[0].weight_of_zeros(names)
        for table in self.tables[1:]:
            if weight and not names.isdisjoint(table.names):
                weight = Fraction(weight * table.weight_of_zeros(names), table.total)
        return weight

    def divided(self, value: Value, comparison: str | None) -> Iterator[tuple[Value, Block]]:
        """Its parts, by whether the value compares so with 0, or else by the value."""
        ranges = self.ranges
        if isinstance(value, Polynomial):
            value = value.given({name: low for name, (low, high) in ranges.items() if low == high})
        if (verdict := _verdict(value, comparison, ranges)) is not None:
            yield verdict, self
            return
        assert isinstance(value, Polynomial)
        places = self._places(value)
        if not places:
            raise _not_free(value)
        place = min(places, key=lambda place: len(self.tables[place].weights))
        if len(places) == 1:
            table = self.tables[place]
            if comparison and value.degree == 1 and min(value.unknowns) >= 0:
                parts = table.compared(value, comparison)
            else:
                parts = table.divided(value, lambda rest: _sure(rest, comparison))
            yield from ((verdict, self._with(place, part)) for verdict, part in parts.items())
            return
        for rest, part in self.tables[place].divided(value, lambda rest: rest).items():
            yield from self._with(place, part).divided(rest, comparison)

    def distributions(self, value: Value) -> Iterator[tuple[Exact, Distribution]]:
        """Parts of it, each with its weight and the value's distribution."""
        if not isinstance(value, Polynomial):
            yield self.weight, from_sorted([value.numerator], [1], value.denominator)
        elif value.degree == 1:
            sums = []
            for table in map(self.tables.__getitem__, self._places(value)):
                factors = {m[0]: c for m, c in value.terms.items() if m and m[0] in table.names}
                sums.append(table.combined(factors))
            total = reduce(operator.add, sums)
            yield self.weight, total + value.terms[()] if () in value.terms else total
        else:
            multiplied = {name for m in value.terms if len(m) > 1 for name in m}
            places = [p for p in self._places(value) if multiplied & self.tables[p].names]
            place = min(places, key=lambda place: len(self.tables[place].weights))
            for rest, part in self.tables[place].divided(value, lambda rest: rest).items():
                yield from self._with(place, part).distributions(rest)

    def _places(self, value: Polynomial) -> list[int]:
        names = value.unknowns
        return [p for p, table in enumerate(self.tables) if not names.isdisjoint(table.names)]

    def _with(self, place: int, part: Table) -> Block:
        share = self.share * Fraction(part.total, self.tables[place].total) if place else self.share
        return Block((*self.tables[:place], part, *self.tables[place + 1 :]), self.kept, share)


class ScreenSet:
    """Blocks with the same unknowns. What is worked out for one state serves all the others."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.weight = sum(block.weight for block in blocks)
        self._sums: dict[Monomial, Exact] = {(): self.weight}
        self._zeros: dict[frozenset[int], Exact] = {}
        self._divisions: dict[Hashable, Sequence[tuple[Value, ScreenSet]]] = {}

    @cached_property
    def ranges(self) -> Mapping[int, Range]:
        if len(self.blocks) == 1:
            return self.blocks[0].ranges
        found: dict[int, Range] = {}
        for table in {table for block in self.blocks for table in block.tables}:
            for name, (low, high) in table.ranges.items():
                least, most = found.get(name, (low, high))
                found[name] = min(least, low), max(most, high)
        return found

    @cached_property
    def by_kept(self) -> Mapping[Hashable, ScreenSet]:
        parts = defaultdict(list)
        for block in self.blocks:
            parts[block.kept].append(block)
        if len(parts) == 1:
            return dict.fromkeys(parts, self)
        return {kept: ScreenSet(blocks) for kept, blocks in parts.items()}

    def value(self, name: int) -> Value:
        low, high = self.ranges[name]
        return simplest(low) if low == high else unknown(name)

    def sum_of(self, value: Value) -> Value:
        """The sum of weight × value, in which only the free unknowns are left."""
        if not isinstance(value, Polynomial):
            return value and value * self.weight
        terms: dict[Monomial, Exact] = {}
        for monomial, factor in value.terms.items():
            free = 0
            while free < len(monomial) and monomial[free] < 0:
                free += 1
            rest, random = monomial[:free], monomial[free:]
            if random not in self._sums:
                self._sums[random] = sum(block.sum_of(random) for block in self.blocks)
            term = factor * self._sums[random]
            terms[rest] = terms[rest] + term if rest in terms else term
        return from_terms(terms)

    def weight_above_zero(self, value: Value) -> Exact:
        """The weight of the screens on which the value is above 0."""
        terms = terms_of(value)
        if all(factor > 0 for factor in terms.values()):
            # Only which terms there are matters then, so many states share one division.
            value = 1 if () in terms else from_terms(dict.fromkeys(terms, 1))
            if isinstance(value, Polynomial) and value.degree == 1 and min(value.unknowns) >= 0:
                return self.weight - self._weight_of_zeros(frozenset(value.unknowns))
        if not isinstance(value, Polynomial):
            return self.weight if value > 0 else 0
        return sum(part.weight for wins, part in self.divided(value, ">") if wins)

    def _weight_of_zeros(self, names: frozenset[int]) -> Exact:
        if names not in self._zeros:
            self._zeros[names] = sum(block.weight_of_zeros(names) for block in self.blocks)
        return self._zeros[names]

    def divided(
        self, value: Polynomial, comparison: str | None
    ) -> Sequence[tuple[Value, ScreenSet]]:
        """Its parts, by whether the value compares so with 0, or else by the value."""
        if (verdict := _verdict(value, comparison, self.ranges)) is not None:
            return [(verdict, self)]
        if (value, comparison) not in self._divisions:
            parts = defaultdict(list)
            for block in self.blocks:
                for verdict, part in block.divided(value, comparison):
                    parts[verdict].append(part)
            self._divisions[value, comparison] = [
                (verdict, ScreenSet(blocks) if len(parts) > 1 else self)
                for verdict, blocks in parts.items()
            ]
        return self._divisions[value, comparison]


def one_screen() -> list[Block]:
    """The blocks for formulas that have no random unknown."""
    return [Block((Table({}, [1], 1),))]


def _verdict(value: Value, comparison: str | None, ranges: Mapping[int, Range]) -> Value | None:
    """What a division asks for, if it is the same wherever the unknowns lie in their ranges."""
    if not isinstance(value, Polynomial):
        return COMPARE[comparison](value, 0) if comparison else simplest(value)
    if comparison is None:
        return value if max(value.unknowns) < 0 else None
    low, high = value.range(ranges)
    compare = COMPARE[comparison]
    verdicts = {compare(low, 0), compare(high, 0), compare(min(max(low, 0), high), 0)}
    return verdicts.pop() if len(verdicts) == 1 else None


def _sure(value: Value, comparison: str | None) -> Value:
    if (verdict := _verdict(value, comparison, {})) is None:
        assert isinstance(value, Polynomial)
        raise _not_free(value)
    return verdict


def _not_free(value: Polynomial) -> NotFreeError:
    names = value.unknowns
    if len(names) > 1:
        return NotFreeError(names)
    # Past Cauchy's bound on the roots, the leading term decides the sign.
    terms = dict(value.terms)
    leading = magnitude(terms.pop(max(terms, key=len)))
    ratio = max((Fraction(magnitude(factor), leading) for factor in terms.values()), default=0)
    return NotFreeError(names, floor(ratio) + (1 if value.degree == 1 else 2))

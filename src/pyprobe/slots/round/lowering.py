"""From a game's rules and its spins' outcomes to the graph of a round.

Variants, and the awards and caps of `awards`, end here. Modes with events, counters or held cells
are handed to `states`, which comes back here for their awards.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from pyprobe.errors import LimitError
from pyprobe.exact import Exact
from pyprobe.slots.model.mechanics import Effect, has
from pyprobe.slots.model.rules import BASE, Award, Awards, Mode, Rules, Spin
from pyprobe.slots.round.awards import given_awards, payouts_of, within_cap
from pyprobe.slots.round.bonuses import bonus_moments, scaled_bonus
from pyprobe.slots.round.graph import (
    CappedSpins,
    Child,
    Credits,
    Edge,
    Form,
    Graph,
    Label,
    Means,
    Multiplied,
    Node,
    Paid,
    Picks,
    Played,
    Pooled,
    Retriggered,
    Step,
    Won,
    explore,
)
from pyprobe.slots.round.ranges import product
from pyprobe.slots.spin.methods import is_independent_cascade
from pyprobe.stats.distribution import Distribution

Place = tuple[str, int]
"""A mode, and the index of one of its variants."""

Outcomes = Iterable[tuple[Fraction, Credits, Awards]]
"""For each set of awards that a spin lists: its chance, and the credits that come with it."""

MAX_EXACT_CAP = 5000
"""Each spin that a feature may last adds the digits of a whole cycle to its fractions."""

_LONG_CAP = 500  # The least `max_spins` whose fractions can take a tenth of a second.
_SURE = Fraction(1)


class _Node(NamedTuple):
    """The method of `Lowering` that expands it, and that method's arguments."""

    method: Callable[..., Form]
    arguments: tuple[object, ...]


class StateLowering(Protocol):
    """The lowering of the modes that are not plain."""

    def start(self) -> Node: ...

    def feature(self, mode: str, spins: int, factor: Exact, carried: Any) -> tuple[Node, Exact]: ...

    def expand(self, node: Any) -> Form: ...


class Lowering:
    """Expands each node of a round into its edges or its closed form.

    `outcomes` serves the plain modes. `states` is called only if there are others.
    """

    def __init__(
        self,
        rules: Rules,
        outcomes: Callable[[Place], Outcomes],
        states: Callable[[Lowering], StateLowering] | None = None,
    ) -> None:
        self.rules, self.payouts = rules, payouts_of(rules)
        self._outcomes, self._make_states = outcomes, states
        self._with_states = {name for name in rules.modes if not is_plain(rules, name)}
        self._bonuses: dict[Award, tuple[Fraction, Fraction]] = {}
        self._capped_spins: dict[tuple[str, Exact], dict[int, tuple[Fraction, Step]]] = {}

    def graph(self, *modes: str) -> Graph:
        """The graph of a round, or of all that can follow from a spin of some plain modes."""
        if not modes and BASE in self._with_states:
            return explore([self._states.start()], self.expand)
        return explore([_Node(Lowering.spin, (m, 1)) for m in modes or [BASE]], self.expand)

    def expand(self, node: Node) -> Form:
        if isinstance(node, _Node):
            return node.method(self, *node.arguments)
        return self._states.expand(node)

    def children(
        self,
        awards: Awards,
        mode: str,
        multiplier: Exact,
        factor: Exact,
        carried: object = None,
    ) -> tuple[Child, ...]:
        """What the awards of a spin start. `factor` is the multiplier that its feature drew.

        `carried` is handed on to the features of modes that are not plain.
        """
        children = []
        for award, number in given_awards(awards, self.rules.modes[mode]):
            payout = self.payouts[award]
            node: Node
            times: Exact = number
            if payout.options:
                node = _Node(Lowering._draw, (award, carried))
            elif payout.mode:
                node, times = self.feature(payout.mode, number, factor, carried)
            elif payout.bonus:
                node = _Node(Lowering._bonus, (mode, award, multiplier * factor))
            else:
                node = _Node(Lowering._jackpot, (mode, award))
            children.append(Child(node, times, award, number))
        return tuple(children)

    def feature(
        self, mode: str, spins: int, factor: Exact, carried: object = None
    ) -> tuple[Node, Exact]:
        """The node at which free spins begin, and how many independent plays of it they are."""
        if mode in self._with_states:
            return self._states.feature(mode, spins, factor, carried)
        rules = self.rules.modes[mode]
        if rules.max_spins is None:
            return _Node(Lowering.spin, (mode, factor)), spins
        if within_cap(rules, 0, spins + 1) > spins and any(self._by_added_spins(mode, factor)):
            return _Node(Lowering._capped, (mode, spins, factor)), 1
        return _Node(Lowering._spin_at_cap, (mode, factor)), within_cap(rules, 0, spins)

    def spin(self, mode: str, factor: Exact) -> Step:
        """One spin of a plain mode, as if it had no cap."""
        rules, own = self.rules.modes[mode], Award("spins", mode)
        edges = []
        means: dict[Label, Exact] = {}
        for index, share in enumerate(variant_chances(rules)):
            multiplier = rules.variants[index].spin.multiplier
            scale = multiplier * factor
            means[Played(mode, index)] = share
            means[Multiplied(mode, index)] = share if scale == 1 else share * scale
            for chance, credits, awards in self._outcomes((mode, index)):
                children = self._unstarted(awards, mode, multiplier, factor) if awards else ()
                marks = tuple(Retriggered(mode) for child in children if child.award == own)
                chance = chance if share is _SURE else share * chance
                paid, origin = scaled_credits(credits, scale), (mode, index, awards)
                edges.append(Edge(chance, paid, children, None, marks, origin))
        return Step(mode, edges, means)

    @cached_property
    def _states(self) -> StateLowering:
        assert self._make_states is not None
        return self._make_states(self)

    def _unstarted(
        self, awards: Awards, mode: str, multiplier: Exact, factor: Exact
    ) -> tuple[Child, ...]:
        """Like `children`, but a capped mode's own spins get no node: they join its feature."""
        if self.rules.modes[mode].max_spins is None:
            return self.children(awards, mode, multiplier, factor)
        own = Award("spins", mode)
        others = tuple(entry for entry in awards if entry[0] != own)
        given = given_awards(awards, self.rules.modes[mode])
        added = (Child(None, 0, own, number) for award, number in given if award == own)
        return (*self.children(others, mode, multiplier, factor), *added)

    def _by_added_spins(self, mode: str, factor: Exact) -> dict[int, tuple[Fraction, Step]]:
        """The chance that a spin of a capped mode awards so many more, and the spin if it does."""
        if (mode, factor) not in self._capped_spins:
            step = self.spin(mode, factor)
            groups: dict[Any, list[Edge]] = defaultdict(list)
            for edge in step.edges:
                groups[edge.children[-1].number if edge.marks else 0].append(_without_own(edge))
            # The means are those of any spin, which is right once the cases are added up.
            cases = self._capped_spins[mode, factor] = {}
            for added, group in groups.items():
                chance, edges = given_any(group)
                cases[added] = chance, step._replace(edges=edges)
        return self._capped_spins[mode, factor]

    def _capped(self, mode: str, spins: int, factor: Exact) -> CappedSpins:
        cap = self.rules.modes[mode].max_spins
        assert cap is not None
        if cap > MAX_EXACT_CAP:
            raise LimitError(
                f"modes.{mode}.max_spins is {cap:,}, past the limit of "
                f"{MAX_EXACT_CAP:,} for exact figures; lower it, leave it out, or simulate"
            )
        cases = tuple(
            (added, chance, _Node(Lowering._spin_that_adds, (mode, factor, added)))
            for added, (chance, _) in self._by_added_spins(mode, factor).items()
        )
        return CappedSpins(mode, spins, cap, cases)

    def _spin_that_adds(self, mode: str, factor: Exact, added: int) -> Step:
        return self._by_added_spins(mode, factor)[added][1]

    def _spin_at_cap(self, mode: str, factor: Exact) -> Step:
        step = self.spin(mode, factor)
        return step._replace(edges=[_without_own(edge)._replace(marks=()) for edge in step.edges])

    def _draw(self, award: Award, carried: object) -> Step:
        mode, options, _, _ = self.payouts[award]
        assert mode is not None
        total, edges = sum(option.weight for option in options), []
        for weight, spins, factor in options:
            if weight and spins:
                node, times = self.feature(mode, spins, factor, carried)
                start = Child(node, times, Award("spins", mode), spins)
                edges.append(Edge(Fraction(weight, total), children=(start,)))
            elif weight:
                edges.append(Edge(Fraction(weight, total)))
        return Step(None, edges)

    def _bonus(self, mode: str, award: Award, scale: Exact) -> Picks:
        bonus = self.payouts[award].bonus
        assert bonus is not None
        if award not in self._bonuses:
            self._bonuses[award] = bonus_moments(bonus)
        mean, variance = self._bonuses[award]
        if scale != 1:
            mean, variance = mean * scale, variance * scale * scale
        means: Means = {Paid(mode, "bonus", award.name): mean, Won(award): 1}
        return Picks(scaled_bonus(bonus, scale), mean, variance, means)

    def _jackpot(self, mode: str, award: Award) -> Step:
        credits = self.payouts[award].credits
        means: Means = {Paid(mode, "jackpot", award.name): credits, Won(award): 1}
        return Step(None, [Edge(_SURE, Distribution({credits: 1}))], means)


def _without_own(edge: Edge) -> Edge:
    """An edge of a capped mode, without the spins that it adds to its own feature."""
    return edge._replace(children=edge.children[:-1]) if edge.marks else edge


def is_plain(rules: Rules, name: str) -> bool:
    """Whether all spins of a mode are alike, pay from a table of counts, and hand on no cells."""
    mode = rules.modes[name]
    if mode.retrigger and any(
        other.hold and other.hold.from_trigger for other in rules.modes.values()
    ):
        return False
    return not (mode.counters or mode.hold) and not any(
        spin.events or spin.when or is_independent_cascade(spin) or has(spin, Effect.LASTS)
        for _, spin in mode.variants
    )


def has_independent_spins(rules: Rules, name: str) -> bool:
    """Whether n spins of a mode are worth n times one."""
    return rules.modes[name].max_spins is None and is_plain(rules, name)


def is_slow_to_solve(rules: Rules) -> bool:
    """Whether the round can take a time worth showing, once its plain spins are counted."""
    return any(
        (mode.max_spins or 0) >= _LONG_CAP or not is_plain(rules, name)
        for name, mode in rules.modes.items()
    )


def spins_of(rules: Rules) -> Iterator[tuple[Place, Spin]]:
    for name, mode in rules.modes.items():
        for index, variant in enumerate(mode.variants):
            yield (name, index), variant.spin


def variant_chances(mode: Mode) -> list[Fraction]:
    if len(mode.variants) == 1:
        return [_SURE]
    total = sum(variant.weight for variant in mode.variants)
    return [Fraction(variant.weight, total) for variant in mode.variants]


def given_any(edges: Iterable[Edge]) -> tuple[Any, list[Edge]]:
    """The chance of any of these edges, and the edges given that one of them is taken."""
    listed: list[Any] = list(edges)
    total = sum((edge.chance for edge in listed), Fraction(0))
    return total, [edge._replace(chance=edge.chance / total) for edge in listed]


def scaled_credits(credits: Credits, scale: Exact) -> Credits:
    if scale == 1:
        return credits
    if isinstance(credits, Distribution):
        return credits * scale
    mean, variance, hit_rate, table = credits
    return Pooled(
        product(mean, scale),
        product(variance, scale * scale),
        hit_rate if scale else 0,
        table and (lambda: table() * scale),
    )


def label_of(rules: Rules, place: Place) -> str:
    name, index = place
    label = "the paid spin" if name == BASE else f"mode {name!r}"
    return f"variant {index + 1} of {label}" if len(rules.modes[name].variants) > 1 else label

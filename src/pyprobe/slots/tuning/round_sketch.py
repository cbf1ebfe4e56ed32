"""A sketch of a whole round: each target's figure as a formula of what the reels show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from pyprobe.errors import InputError
from pyprobe.exact import Exact
from pyprobe.slots.model import values
from pyprobe.slots.model.formulas import Formula, Reading
from pyprobe.slots.model.rules import BASE, Award, DrawOption, Event, Prize, Spin
from pyprobe.slots.reference.evaluator import evaluate
from pyprobe.slots.round.awards import given_awards, payouts_of
from pyprobe.slots.round.bonuses import bonus_moments
from pyprobe.slots.round.lowering import has_independent_spins
from pyprobe.slots.tuning.brief import Target
from pyprobe.slots.tuning.checking import awards_named
from pyprobe.slots.tuning.circuit import Symbolic, kept, log, reciprocal, total
from pyprobe.slots.tuning.reel_chances import Inputs, ReelChances
from pyprobe.slots.tuning.spin_sketch import (
    SketchedWin,
    SpinSketch,
    by_count,
    is_exact,
    sketch_spin,
)
from pyprobe.slots.tuning.strip_sets import Use, uses_of

Outline = Mapping[tuple[str, ...], Symbolic]
"""The few amounts from which the figures follow: formulas, or their values for one design."""

# What the sketch cannot see is given this much, so that the true figures can scale it up.
_UNSEEN = 1e-20
_RARE_START = 1e-3


class RoundSketch:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._rules = rules = inputs.space.game._rules
        self._payouts = payouts_of(rules)
        self._targets = inputs.space.brief.targets
        self._uses = list(uses_of(inputs.space.game))
        self._terms: defaultdict[tuple[str, ...], list[Symbolic]] = defaultdict(list)
        self._sketches: dict[object, tuple[SpinSketch, list[ReelChances]]] = {}
        for use in self._uses:
            self._add(use)
        outline: dict[tuple[str, ...], Symbolic] = {("hit_rate",): self._sum("hit_rate", BASE)}
        played = self._spins("spins")
        for mode, spins in self._spins("multiplied").items():
            mean = kept(self._sum("mean", mode) + _UNSEEN)
            outline["rtp", mode] = spins * mean + played[mode] * self._sum("jackpots", mode)
            outline["size", mode] = self._sum("square", mode) * reciprocal(mean)
            outline["starts", mode] = self._starts(mode)
            for bets in (each.name for each in self._targets if each.kind == "win_odds"):
                outline["wins", bets, mode] = played[mode] * self._sum("wins", bets, mode)
        for target in self._targets:
            if target.kind == "feature_odds":
                outline["starts", target.name] = self._starts(target.name)
        self.outline: Outline = {key: kept(amount) for key, amount in outline.items()}
        self.exact_means = (
            not inputs.choices
            and all(has_independent_spins(rules, name) for name in rules.modes)
            and all(is_exact(use.spin) for use in self._uses)
        )
        """Whether each mode's part of the RTP is the true one, but for rounding."""

    def is_exact(self, target: Target) -> bool:
        if target.kind == "feature_odds":
            return self.exact_means and self._starts_one_way(target.name)
        uncapped = target.kind == "rtp" and self._rules.max_win is None
        return self.exact_means and (uncapped or target.kind == "rtp_by_mode")

    def log_figures(self, outline: Outline, scales: Mapping[str, float]) -> list[Symbolic]:
        """For each target. `scales` bring each mode's part of the RTP to its true size."""
        parts = {m: kept(outline["rtp", m] * scales.get(m, 1.0)) for m in self._rules.modes}
        # The mean win of a feature, in bets.
        features = {
            mode: part * reciprocal(outline["starts", mode] + _RARE_START)
            for mode, part in parts.items()
            if mode != BASE
        }

        def figure(target: Target) -> Symbolic:
            match target.kind:
                case "rtp":
                    return log(total(parts.values()))
                case "rtp_by_mode":
                    return log(parts[target.name])
                case "hit_rate":
                    return log(outline["hit_rate",])
                case "feature_odds":
                    return log(outline["starts", target.name])
                case "standard_deviation":
                    sizes = (outline["size", m] + features.get(m, 0.0) for m in parts)
                    return (
                        log(total(p * s for p, s in zip(parts.values(), sizes, strict=True))) * 0.5
                    )
                case "win_odds":
                    bets = float(Fraction(target.name))
                    spins = (outline["wins", target.name, mode] for mode in parts)
                    whole = (outline["starts", m] * _reaches(w, bets) for m, w in features.items())
                    return log(total([*spins, *whole]))

        return list(map(figure, self._targets))

    def _sum(self, *key: str) -> Symbolic:
        return kept(total(self._terms[key]))

    def _add(self, use: Use) -> None:
        """What one variant adds to a spin of its mode. Amounts are in bets."""
        rules, mode, terms = self._rules, use.mode, self._terms
        share = use.weight / sum(variant.weight for variant in rules.modes[mode].variants)
        factor = float(use.spin.multiplier / rules.bet)
        sketch, reels = self._sketch(use)
        terms["hit_rate", mode].append(sketch.hit_rate * share)
        terms["mean", mode].append(sketch.mean * (share * factor))
        terms["square", mode].append(sketch.square * (share * factor**2))
        events = [win for event in use.spin.events for win in self._event_wins(use, event, reels)]
        for win in events:
            self._add_prize(mode, win.frequency * share, win.credits * factor)
        for frequency, credits, awards in (*sketch.symbol_wins, *sketch.scatter_wins, *events):
            for bets in (each.name for each in self._targets if each.kind == "win_odds"):
                reaches = _reaches(credits * factor, float(Fraction(bets)))
                terms["wins", bets, mode].append(frequency * reaches * share)
            for award, number in given_awards(awards, rules.modes[mode]):
                self._add_award(mode, award, number, frequency * share, factor)

    def _add_prize(self, mode: str, frequency: Symbolic, bets: Symbolic, spread: float = 0) -> None:
        self._terms["mean", mode].append(frequency * bets)
        self._terms["square", mode].append(frequency * (bets * bets + spread))

    def _add_award(
        self, mode: str, award: Award, number: int, frequency: Symbolic, factor: float
    ) -> None:
        starts, options, bonus, credits = self._payouts[award]
        self._terms["won", mode, *award].append(frequency)
        if starts:
            options = options or (DrawOption(weight=1, spins=1, multiplier=1),)
            for weight, spins, multiplier in options:
                mean = number * spins * weight / sum(option.weight for option in options)
                self._terms["spins", mode, starts].append(frequency * mean)
                self._terms["multiplied", mode, starts].append(frequency * float(mean * multiplier))
        elif bonus:
            bets, variance = map(float, bonus_moments(bonus))
            self._add_prize(mode, frequency * number, bets * factor, variance * factor**2)
        else:
            bets = float(credits / self._rules.bet)
            self._terms["jackpots", mode].append(frequency * (number * bets))
            self._terms["square", mode].append(frequency * (number * bets**2))

    def _sketch(self, use: Use) -> tuple[SpinSketch, list[ReelChances]]:
        spin = replace(use.spin, multiplier=1, events=(), when=None)
        key = spin, use.reels_from, use.weights_from, use.pays_from
        if key not in self._sketches:
            reels = [ReelChances(self._inputs, use, reel) for reel in range(len(spin.reels))]
            open_pays: dict[tuple[str, int], Symbolic] = {}
            tables = {name: list(table) for name, table in spin.pays.items()}
            for name, count, pay, largest in () if use.pays_from else self._open_pays(spin):
                open_pays[name, count] = pay
                tables[name][count] = tables[name][count]._replace(credits=largest)
            spin = replace(spin, pays={name: tuple(table) for name, table in tables.items()})
            self._sketches[key] = sketch_spin(spin, reels, open_pays), reels
        return self._sketches[key]

    def _open_pays(self, spin: Spin) -> Iterator[tuple[str, int, Symbolic, Exact]]:
        inputs = self._inputs
        for (name, keys, options), slots in zip(
            inputs.space.brief.pays, inputs.choices, strict=True
        ):
            for key, pays in zip(keys, zip(*options, strict=True), strict=True):
                taken = zip(slots, pays, strict=True)
                pay = kept(total(inputs.circuit.read(slot) * float(each) for slot, each in taken))
                (span,) = values.by_count({key: 0}, "pays", values.amount)
                for count in range(span.low, min(span.high + 1, len(spin.pays.get(name, ())))):
                    yield name, count, pay, max(pays)

    def _event_wins(
        self, use: Use, event: Event, reels: Sequence[ReelChances]
    ) -> list[SketchedWin]:
        """An event that counts one set of symbols is sketched like a scatter."""
        readings = [reading for formula in event.formulas for reading in formula.readings]
        if len({(r.symbols, r.reels) for r in readings}) != 1 or readings[0].kind == "stacked":
            return []
        first = readings[0]
        counts = [reels[reel].counts(first.symbols, False) for reel in first.reels]
        if first.kind == "reels":
            counts = [[each[0], 1.0 - each[0]] for each in counts]
        most = sum(len(each) - 1 for each in counts)
        counters = self._rules.modes[use.mode].counters
        # Each counter has its first value, and a drawn one each of them in turn.
        draws = min(max(map(len, counters.values()), default=1), 16)
        found: list[SketchedWin] = []
        for draw in range(draws):
            known = {name: own[draw % len(own)][0] for name, own in counters.items()}
            prizes = tuple(_event_prize(use.spin, event, known, count) for count in range(most + 1))
            found += (
                SketchedWin(chance * (1 / draws), float(prize.credits), prize.awards)
                for chance, prize in by_count(counts, prizes)
            )
        return found

    def _spins(self, key: str) -> dict[str, Symbolic]:
        """Each mode's mean number of spins in a round, or the sum of their drawn factors."""
        modes = [name for name in self._rules.modes if name != BASE]
        links = {(a, b): self._sum(key, a, b) for a in (BASE, *modes) for b in modes}
        loops = {}
        for place, mode in enumerate(modes):
            again = kept(links[mode, mode])
            if self._rules.modes[mode].has_state:  # Its state ends what would go on for ever.
                loops[mode] = (again * (again + 1.0) + 1.0) * again + 1.0
            else:
                loops[mode] = reciprocal(1.0 - again)
            for a in (BASE, *modes[place + 1 :]):
                for b in modes[place + 1 :]:
                    links[a, b] = links[a, b] + links[a, mode] * loops[mode] * links[mode, b]
        spins: dict[str, Symbolic] = {BASE: 1.0}
        for mode in reversed(modes):
            awarded = total(number * links[source, mode] for source, number in spins.items())
            spins[mode] = kept((awarded + _UNSEEN) * loops[mode])
        return spins

    def _starts(self, name: str) -> Symbolic:
        awards = sorted(awards_named(self._rules, name))
        return total(self._sum("won", BASE, *award) for award in awards)

    def _starts_one_way(self, name: str) -> bool:
        """Whether no paid spin can win a feature twice, so that its frequency is its chance."""
        awards = awards_named(self._rules, name)

        def gives(prizes: Iterable[Prize]) -> int:
            return max((sum(a in awards for a, _ in prize.awards) for prize in prizes), default=0)

        return all(
            sum(gives(scatter.prizes) for scatter in spin.scatters.values()) <= 1
            and not gives(spin.symbol_prizes)
            for _, spin in self._rules.modes[BASE].variants
        )


def _event_prize(spin: Spin, event: Event, counters: Mapping[str, Exact], count: int) -> Prize:
    def read(reading: Reading) -> Exact:
        if reading.kind not in ("total", "new_total"):
            return count
        drawn = [each for name in reading.symbols for each in spin.values.get(name, ())]
        weights = sum(weight for _, weight in drawn)
        return Fraction(count * sum(value * weight for value, weight in drawn), weights or 1)

    def value(formula: Formula | None, default: Exact) -> Exact:
        variables = {"win": 0, "cascades": 0, "left": 1, "played": 1, **counters}
        return default if formula is None else evaluate(formula, variables, read)

    try:
        if not value(event.when, 1):
            return Prize()
        spins = int(value(event.spins, 0))
        more = ((Award("spins", event.mode), spins),) if event.mode and spins > 0 else ()
        return Prize(max(value(event.pay, 0), 0), event.awards + more)
    except InputError:  # A fault at a count or in a state that the game may never reach.
        return Prize()


def _reaches(mean: Symbolic, bets: float) -> Symbolic:
    """A smooth stand-in for the chance that wins of this size come to so many bets."""
    square = mean * mean
    return square * reciprocal(square + bets**2)

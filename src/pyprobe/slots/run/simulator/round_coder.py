"""A plan as the C++ simulator's tables, and that simulator's sums as totals."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, lcm, prod

from pyprobe.backends.round_tables import (
    AWARD_KINDS,
    TOO_MUCH,
    AwardDigit,
    BonusTable,
    CyclesTable,
    ModeTable,
    RawSums,
    RoundTables,
    VariantTable,
)
from pyprobe.exact import Exact, common_unit, simplest
from pyprobe.slots.model.rules import BASE, Award
from pyprobe.slots.round.awards import payouts_of, possible_awards
from pyprobe.slots.round.lowering import Place, spins_of
from pyprobe.slots.run.simulator.plan import Plan
from pyprobe.slots.run.simulator.programs import ModeProgram, Scales, counter_scales
from pyprobe.slots.run.simulator.totals import Key, Part, Sums, Totals, band_starts, by_key

# For each of the CycleSums, how many wins its terms are a product of.
_CYCLE_POWERS = (0, 0, 0, 1, 2, 1, 1, 2, 1)


def first_scales(plan: Plan) -> Scales:
    """The coarsest scales that hold all that is known before formulas are evaluated."""
    rules, scales = plan.rules, counter_scales(plan.rules)
    for place, _ in spins_of(rules):
        win, unit = (place[0], "win"), plan.screens[place].encoded.unit
        scales[win] = lcm(scales.get(win, 1), unit.denominator)
    if plan.cycles and plan.cycles.home:
        for name, value in zip(rules.modes[BASE].counters, plan.cycles.home, strict=True):
            scales[BASE, name] = lcm(scales[BASE, name], value.denominator)
    return scales


class RoundCoder:
    def __init__(self, plan: Plan, scales: Scales) -> None:
        self._plan = plan
        self._rules = rules = plan.rules
        self._scales = scales
        spins = dict(spins_of(rules))
        self._event_units = {
            place: Fraction(1, scales[place[0], "win"]) for place in spins if spins[place].events
        }
        self.unit = plan.unit(self._event_units)
        self._factor_unit = plan.factor_unit
        self._bets = Fraction(self.unit, rules.bet)
        """The bets that the core counts as 1."""
        self._bonus_units = {
            name: common_unit(prize.credits for prize in bonus.prizes)
            for name, bonus in rules.bonuses.items()
        }
        events = (Part("event", e.name, m) for (m, _), spin in spins.items() for e in spin.events)
        self.parts = [
            *(Part("mode", name) for name in rules.modes),
            *(Part("bonus", name) for name in rules.bonuses),
            *(Part("jackpot", name) for name in rules.jackpots),
            *dict.fromkeys(events),
        ]
        self._awards = {
            place: sorted(possible_awards(spin, rules.modes[place[0]]))
            for place, spin in spins.items()
        }
        """All that each spin can give, in the order in which they are given."""
        self._payouts = payouts_of(rules)
        self.triggers = sorted({award for awards in self._awards.values() for award in awards})
        readings = max(len(screens.readings) for screens in plan.screens.listed)
        self.programs = {
            name: ModeProgram(rules, name, scales, self.parts, readings) for name in rules.modes
        }
        self.tables = self._tables()

    def counters(self, registers: Iterable[int]) -> tuple[Exact, ...]:
        """The values of the top-level counters."""
        pairs = zip(registers, self._counter_scales(), strict=True)
        return tuple(simplest(Fraction(number, scale)) for number, scale in pairs)

    def totals(self, raw: RawSums, stretches: list[int]) -> Totals:
        scales = [simplest(self._bets**power) for power in range(5)]

        def in_bets(
            keys: Iterable[Key], rows: Iterable[Sequence[int]], powers: Iterable[int] = range(5)
        ) -> dict[Key, Sums]:
            return by_key(
                (key, tuple(total * scales[p] for total, p in zip(sums, powers, strict=False)))
                for key, sums in zip(keys, rows, strict=True)
                if sums[0]
            )

        wins = zip(raw.part_wins, raw.part_losses, strict=True)
        return Totals(
            hits=raw.hits,
            losses=raw.bands[0][0],
            largest=simplest(raw.largest * self._bets),
            bands=in_bets(band_starts(self._rules), raw.bands[1:]),
            wins=in_bets(self.parts, ((n, x - 2 * lost, xx) for (n, x, xx), lost in wins)),
            plays=by_key(zip(self.parts, map(tuple, raw.part_plays), strict=True)),
            triggers=by_key(zip(self.triggers, zip(raw.triggers), strict=True)),
            stretches=in_bets(stretches, raw.stretches),
            cycles=in_bets(stretches, raw.cycles, _CYCLE_POWERS),
        )

    def _tables(self) -> RoundTables:
        rules, bets = self._rules, self._bets
        return RoundTables(
            screens=[screens.tables for screens in self._plan.screens.listed],
            modes=list(map(self._mode, rules.modes)),
            draws=[
                [(weight, spins, _word(x / self._factor_unit)) for weight, spins, x in draw.options]
                for draw in rules.draws.values()
            ],
            bonuses=list(map(self._bonus, rules.bonuses)),
            parts=len(self.parts),
            triggers=len(self.triggers),
            plain_factor=_word(1 / self._factor_unit),
            band_starts=[0, *(max(1, _word(start / bets)) for start in band_starts(rules))],
            cap=TOO_MUCH if rules.max_win is None else _word(rules.max_win / bets),
            cycles=self._cycles(),
        )

    def _counter_scales(self) -> list[int]:
        return [self._scales[BASE, name] for name in self._rules.modes[BASE].counters]

    def _cycles(self) -> CyclesTable | None:
        if self._plan.cycles is None:
            return None
        home, warm_up, longest = self._plan.cycles
        scaled = home and [int(x * n) for x, n in zip(home, self._counter_scales(), strict=True)]
        return CyclesTable(scaled or None, warm_up, longest)

    def _bonus(self, name: str) -> BonusTable:
        bonus, unit = self._rules.bonuses[name], Fraction(self._bonus_units[name] or 1)
        prizes = [(weight, _word(x / unit), int(stops)) for weight, x, stops in bonus.prizes]
        return BonusTable(prizes, bonus.replace, bonus.count)

    def _mode(self, name: str) -> ModeTable:
        mode, program = self._rules.modes[name], self.programs[name]
        return ModeTable(
            variants=[self._variant((name, index)) for index in range(len(mode.variants))],
            max_spins=mode.max_spins or TOO_MUCH,
            counters=program.first_values(),
            hold=self._plan.screens.hold(mode),
            conditions=program.add_conditions(),
            program=program.table(),
        )

    def _variant(self, place: Place) -> VariantTable:
        name, all_screens = place[0], self._plan.screens
        weight, spin = self._rules.modes[name].variants[place[1]]
        screens, program, own = all_screens[place], self.programs[name], Award("spins", name)
        awards = [award for award in self._awards[place] if award != own]

        readings = {
            reading: all_screens.value_scale if reading.kind in ("total", "new_total") else 1
            for reading in screens.readings
        }
        events = sorted(spin.events, key=lambda event: event.on == "spin")
        early = sum(event.on == "screen" for event in events) if screens.tables.by_screen else 0
        screen_events = program.add_events(events[:early], readings, awards)
        spin_events = program.add_events(events[early:], readings, awards)

        scale = spin.multiplier * self._factor_unit / self.unit
        unit = self._event_units.get(place, screens.encoded.unit)
        digits = {award: self._digit(place, award, scale) for award in self._awards[place]}
        return VariantTable(
            weight=weight,
            screens=all_screens.index[place],
            scale=_word(unit * scale),
            awards=[digits[award] for award in awards],
            own_spins=digits.get(own),
            win_scale=_word(Fraction(screens.encoded.unit, unit)),
            screen_events=screen_events,
            spin_events=spin_events,
            by_readings=not early and not any(e.when and e.when.variables for e in events),
        )

    def _digit(self, place: Place, award: Award, scale: Fraction) -> AwardDigit:
        (kind, name), payout = award, self._payouts[award]
        part = Part("mode", payout.mode) if payout.mode else Part(kind, name)  # type: ignore[arg-type]
        table, worth, starts = 0, payout.credits / self.unit, []
        if payout.options:
            table = list(self._rules.draws).index(name)
        elif payout.mode:
            starts = self.programs[place[0]].starts(name)
        elif payout.bonus:
            table, worth = list(self._rules.bonuses).index(name), self._bonus_units[name] * scale
        radixes = self._plan.screens[place].encoded.awards
        lower = list(radixes.values())[: list(radixes).index(award)] if award in radixes else []
        indexes = table, self.parts.index(part), self.triggers.index(award)
        return AwardDigit(
            prod(lower),
            radixes.get(award, 1),
            AWARD_KINDS.index(kind),
            *indexes,
            _word(worth),
            starts,
        )


def _word(amount: Exact) -> int:
    return min(ceil(amount), TOO_MUCH)

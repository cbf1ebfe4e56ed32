"""From each spin's mean to the RTP of a round, as formulas."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from pyprobe.reports.slots.wording import mode_title
from pyprobe.reports.workbook.capped import write_lengths
from pyprobe.reports.workbook.combinations import Awarded, ParTable
from pyprobe.reports.workbook.formulas import NotLive, Ref, Term, dot, span, sum_of, term, total
from pyprobe.reports.workbook.inputs import Inputs
from pyprobe.reports.workbook.places import Played
from pyprobe.reports.workbook.prizes import write_prizes
from pyprobe.reports.workbook.sheet import Sheet, Styled, styled
from pyprobe.slots.model.plain import Spec
from pyprobe.slots.model.rules import BASE, Rules
from pyprobe.slots.round.awards import given_awards

ABOUT = (
    "A round is a paid spin with all that follows from it. Its RTP is the sum, over the modes, of "
    "the mean credits of a spin times the mean number of those spins, divided by the bet."
)


class SpinCells(NamedTuple):
    played: Played
    table: ParTable
    chance: Term
    multiplier: Term


class Round(NamedTuple):
    rtp: Ref
    rtp_by_mode: dict[str, Ref]
    spins: list[SpinCells]
    endless: Term
    """1 if the mean number of free spins is not finite, else 0."""


class RoundWriter:
    def __init__(
        self, sheet: Sheet, capped_sheet: Sheet, spec: Spec, rules: Rules, inputs: Inputs
    ) -> None:
        self._sheet, self._capped_sheet = sheet, capped_sheet
        self._spec, self._rules, self._inputs = spec, rules, inputs
        self._free = [mode for mode in rules.modes if mode != BASE]
        self._lengths: dict[str, dict[int, Term]] = {}

    def write(self, tables: Sequence[tuple[Played, ParTable]]) -> Round:
        sheet, rules = self._sheet, self._rules
        # The result stands first, but is filled in last.
        sheet.heading("The round")
        drawn = ["The same, by drawn multiplier"] * bool(rules.draws)
        fixed = ["Jackpot credits a spin"] * bool(rules.jackpots)
        sheet.header("Mode", "Spins a round", *drawn, "Credits a spin", *fixed, "RTP")
        rows = {mode: sheet.add(mode_title(mode))[0].row for mode in rules.modes}
        total_row = sheet.add(*styled("total", ["Total", *[None] * (2 + len(drawn + fixed))]))[
            0
        ].row
        spins = [self._spin(*spin, [other for other, _ in tables]) for spin in tables]
        credits = self._write_credits(spins)
        plain, weighted, endless = self._write_plays(spins)
        bet, rtps = self._inputs.numbers["bet",], {}
        for mode, row in rows.items():
            terms = [plain[mode], *[weighted[mode]] * len(drawn), *credits[mode][: 1 + len(fixed)]]
            cells = [sheet.put(row, at, Styled(t, "decimal")) for at, t in enumerate(terms, 1)]
            scaled = cells[len(drawn)]
            won = scaled * cells[len(drawn) + 1] + (cells[0] * cells[-1] if fixed else 0)
            rtps[mode] = sheet.put(row, len(cells) + 1, Styled(won / bet, "percent"))
            for played, table, chance, multiplier in spins:
                if played.mode == mode:
                    table.add_rtps(played, scaled * chance * multiplier / bet)
        rtp = Styled(sum_of(list(rtps.values())), "total percent")
        return Round(sheet.put(total_row, rtps[BASE].column, rtp), rtps, spins, endless)

    def _spin(self, played: Played, table: ParTable, spins: Sequence[Played]) -> SpinCells:
        numbers = self._inputs.numbers
        chance, multiplier = term(1), term(1)
        if played.variant:
            variants = (other.variant or () for other in spins if other.mode == played.mode)
            weights = [numbers[*variant, "weight"] for variant in variants]
            chance = numbers[*played.variant, "weight"] / sum_of(weights)
        if "multiplier" in played.keys:
            multiplier = numbers[*played.keys["multiplier"].table, "multiplier"]
        return SpinCells(played, table, chance, multiplier)

    def _write_credits(self, spins: list[SpinCells]) -> dict[str, tuple[Term, Term]]:
        """For a spin of each mode: the credits that a drawn multiplier scales, and the jackpots."""
        sheet = self._sheet
        prizes = write_prizes(sheet, self._spec, self._rules, self._inputs)
        kinds = [kind for kind in ("bonus", "jackpot") if any(a.kind == kind for a in prizes)]
        sheet.heading("The mean credits of each spin")
        headers = (f"From {kind} awards" for kind in kinds)
        sheet.header("Spin", "Chance in its mode", "Multiplier", "From its wins", *headers)
        scaled: dict[str, list[list[Ref]]] = {}
        for at, (played, table, chance, multiplier) in enumerate(spins):
            awarded = (
                total(
                    a.chance * a.number * prizes[a.award]
                    for a in table.awarded
                    if a.award.kind == k
                )
                for k in kinds
            )
            row = sheet.add(
                played.title,
                Styled(chance, "percent"),
                Styled(multiplier, "general"),
                *styled("decimal", [table.credits, *awarded]),
            )
            spins[at] = SpinCells(played, table, row[1], row[2])
            scaled.setdefault(played.mode, []).append(row[1:])
        means = {}
        for mode, rows in scaled.items():
            chances, multipliers, wins, *rest = zip(*rows, strict=True)
            columns = dict(zip(kinds, rest, strict=True))
            paid = [wins, columns["bonus"]] if "bonus" in columns else [wins]
            jackpots = dot(chances, columns["jackpot"]) if "jackpot" in columns else term(0)
            means[mode] = total(dot(chances, multipliers, column) for column in paid), jackpots
        return means

    def _write_plays(self, spins: list[SpinCells]) -> tuple[dict[str, Term], dict[str, Term], Term]:
        """The spins of each mode in a round: plainly, and each by its drawn multiplier."""
        sheet, free = self._sheet, self._free
        if not free:
            return {BASE: term(1)}, {BASE: term(1)}, term(0)
        awards = [
            (spin, awarded)
            for spin in spins
            for awarded in spin.table.awarded
            if awarded.award.starts_spins
            and given_awards(((awarded.award, 1),), self._rules.modes[spin.played.mode])
        ]
        self._write_lengths(awards)
        draws = {name: self._write_draw(name) for name in self._rules.draws}
        rates = self._write_awards(awards, draws)
        sheet.heading("The mean spins that one spin awards")
        sheet.header("A spin of", *(mode_title(mode) for mode in free))
        labels = {mode: mode_title(mode) for mode in self._rules.modes}
        labels |= {"": "Paid spin, by drawn multiplier"} if draws else {}
        matrix = {
            mode: sheet.add(
                label, *styled("decimal", (total(rates.get((mode, to), ())) for to in free))
            )[1:]
            for mode, label in labels.items()
        }
        visits, endless = self._write_visits([matrix[mode] for mode in free])
        plain, weighted = (
            {BASE: term(1)}
            | {
                mode: total(first * row[at] for first, row in zip(start, visits, strict=True))
                for at, mode in enumerate(free)
            }
            for start in (matrix[BASE], matrix.get("", matrix[BASE]))
        )
        return plain, weighted, endless

    def _write_lengths(self, awards: Sequence[tuple[SpinCells, Awarded]]) -> None:
        for name, mode in self._rules.modes.items():
            if mode.max_spins is None:
                continue
            if any(s.played.mode == name != a.award.name for s, a in awards):
                raise NotLive("a mode with a cap on its spins awards spins in another mode")
            into = [(spin, a) for spin, a in awards if a.award == ("spins", name)]
            if len({(id(s), a.source) for s, a in into}) > len({id(s) for s, _ in into}):
                raise NotLive("several scatters of one spin award spins in a mode with a cap")
            firsts = {a.number.value for s, a in into if s.played.mode != name}
            for draw in self._rules.draws.values():
                firsts.update(option.spins for option in draw.options if draw.mode == name)
            retriggers: dict[int, Term] = {}
            for spin, (*_, number, chance) in into:
                if spin.played.mode == name:
                    retriggers[number.value] = spin.chance * chance + retriggers.get(
                        number.value, 0
                    )
            self._lengths[name] = write_lengths(
                self._capped_sheet, name, mode.max_spins, retriggers, firsts
            )

    def _played(self, mode: str, spins: Term) -> Term:
        """What an award adds: its spins, or under a cap the mean length of its whole feature."""
        return self._lengths[mode][spins.value] if mode in self._lengths else spins

    def _write_draw(self, name: str) -> tuple[Ref, Ref]:
        sheet, draw = self._sheet, self._rules.draws[name]
        sheet.heading(f"Draw {name}")
        sheet.header("Option", "Weight", "Spins", "Multiplier")
        rows = [
            sheet.add(
                f"Option {at}",
                weight,
                *styled("general", [self._played(draw.mode, term(spins)), factor]),
            )
            for at, (weight, spins, factor) in enumerate(draw.options, 1)
        ]
        _, weights, spins, factors = zip(*rows, strict=True)
        plain, weighted = (
            sheet.add(label, None, Styled(dot(weights, *more) / sum_of(weights), "decimal"))[2]
            for label, more in (("Mean", [spins]), ("Mean, by multiplier", [spins, factors]))
        )
        return plain, weighted

    def _write_awards(
        self, awards: Iterable[tuple[SpinCells, Awarded]], draws: dict[str, tuple[Ref, Ref]]
    ) -> dict[tuple[str, str], list[Term]]:
        """The parts of each rate, by the modes from and to. From "" is the weighted paid spin."""
        sheet = self._sheet
        note = "Under a cap, an award counts as the mean length of its feature, retriggers and all."
        sheet.heading("Awards of free spins", note if self._lengths else "")
        sheet.header("Spin and scatter", "Mode", "Chance", "Spins", "Mean spins", left=(0, 1))
        rates: dict[tuple[str, str], list[Term]] = {}
        for spin, (source, length, award, number, chance) in awards:
            played = spin.played
            if played.mode in self._lengths:
                continue
            mode = award.name if award.kind == "spins" else self._rules.draws[award.name].mode
            given = self._played(mode, number) if award.kind == "spins" else draws[award.name][0]
            given *= 1 if award.kind == "spins" else number
            chance *= spin.chance
            row = sheet.add(
                f"{played.title}: {length} × {source}",
                mode,
                Styled(chance, "chance"),
                Styled(given, "general"),
                Styled(
                    sheet.next_cell(2, chance.value) * sheet.next_cell(3, given.value), "decimal"
                ),
            )
            rates.setdefault((played.mode, mode), []).append(row[4])
            if played.mode == BASE:
                scaled = row[4] if award.kind == "spins" else row[2] * number * draws[award.name][1]
                rates.setdefault(("", mode), []).append(scaled)
        return rates

    def _write_visits(self, rates: list[list[Ref]]) -> tuple[list[list[Ref]], Term]:
        """The spins that come of one awarded spin: 1 ÷ (1 − q), or its like for a matrix."""
        sheet, free = self._sheet, self._free
        size, headers = len(free), [mode_title(mode) for mode in free]
        left = [[term(int(i == j)) - cell for j, cell in enumerate(r)] for i, r in enumerate(rates)]
        inverse = [[term(1) / left[0][0]]]
        if size > 1:
            sheet.heading("The identity matrix, less the awards among the free modes")
            sheet.header("A spin of", *headers)
            cells = [
                sheet.add(mode_title(mode), *styled("decimal", row))[1:]
                for mode, row in zip(free, left, strict=True)
            ]
            solved = f"MINVERSE({span(cells[0][0], cells[-1][-1])})"
            inverse = [
                [Term(f"INDEX({solved},{i},{j})", value) for j, value in enumerate(row, 1)]
                for i, row in enumerate(_inverse([[c.value for c in row] for row in cells]), 1)
            ]
        sheet.heading("The mean spins that come of one awarded spin, itself included")
        sheet.header("A spin of", *headers)
        visits = [
            sheet.add(mode_title(mode), *styled("decimal", row))[1:]
            for mode, row in zip(free, inverse, strict=True)
        ]
        least = f"MIN({span(visits[0][0], visits[-1][-1])})"
        return visits, Term(f"IFERROR(IF({least}<-0.000000001,1,0),1)", 0)


def _inverse(matrix: list[list[Any]]) -> list[list[Any]]:
    """By elimination. Free spins that end leave no pivot at 0."""
    size = len(matrix)
    rows: list[list[Any]] = [
        [*map(Fraction, row), *(int(i == j) for j in range(size))] for i, row in enumerate(matrix)
    ]
    for at in range(size):
        pivot = rows[at] = [value / rows[at][at] for value in rows[at]]
        rows = [
            row if row is pivot else [a - row[at] * b for a, b in zip(row, pivot, strict=True)]
            for row in rows
        ]
    return [row[size:] for row in rows]

"""The game itself, as tables: pays, paylines, symbol counts and strips."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from typing import NamedTuple

from pyprobe.reports.document import Marked, Table, marked
from pyprobe.reports.numbers import amount, counted, whole
from pyprobe.reports.slots.wording import awards_text, shared_title, spin_title, titled
from pyprobe.slots.figures.prizes import won_awards
from pyprobe.slots.figures.rule_changes import symbol_weights
from pyprobe.slots.model.rules import NO_PRIZE, Prize, PrizeTable, Reel, Rules, Spin
from pyprobe.slots.round.awards import given_awards

ROLE_NOTE = "Wilds are bold on orange, and scatters italic on green."


class Paylines(NamedTuple):
    title: str
    heights: list[int]
    lines: tuple[tuple[int, ...], ...]


def pay_tables(rules: Rules) -> Iterator[Table]:
    for title, spin in _distinct(rules, lambda spin: (spin.wins, *spin.pays.items())):
        unit = {"lines": "for each line", "ways": "for each way", "clusters": "for each cluster"}
        note = f"In credits {unit.get(spin.wins, 'for the screen')}, before any multiplier."
        yield from _by_count(titled("Symbols", title), "Symbol", spin.pays, note)
    for title, spin in _distinct(rules, lambda spin: spin.patterns):
        prizes = {pattern.name: _prize_text(pattern.prize) for pattern in spin.patterns}
        if prizes:
            columns = ["Pattern", "Pay"]
            yield Table(titled("Patterns", title), columns, list(prizes.items()), "In credits.")
    users: dict[tuple[tuple[str, PrizeTable], ...], list[str]] = {}
    for name, mode in rules.modes.items():
        for number, (_, spin) in enumerate(mode.variants, 1):
            given = tuple(
                (key, tuple(p._replace(awards=given_awards(p.awards, mode)) for p in s.prizes))
                for key, s in spin.scatters.items()
            )
            users.setdefault(given, []).append(spin_title(rules, name, number))
    for given, titles in users.items():
        note = "In credits for the screen, before any multiplier."
        yield from _by_count(
            titled("Scatters", shared_title(titles, rules)), "Scatter", dict(given), note
        )


def paylines(rules: Rules) -> Iterator[Paylines]:
    for title, spin in _distinct(rules, lambda s: (s.lines, *(r.tallest for r in s.reels))):
        if spin.lines:
            yield Paylines(title, [reel.tallest for reel in spin.reels], spin.lines)


def count_tables(rules: Rules) -> Iterator[Table]:
    for title, spin in _distinct(rules, reel_set):
        strips, role = named_strips(spin), roles(spin)
        counts = [symbol_weights(zip(r.symbols, r.weights, strict=True)) for r in strips.values()]
        rows: list[list[str]] = [
            [
                marked(symbol, role.get(symbol, "")),
                *(whole(count[symbol]) if count[symbol] else "–" for count in counts),
            ]
            for symbol in in_order(spin, {symbol for count in counts for symbol in count})
        ]
        rows.append(["Total", *(whole(count.total()) for count in counts)])
        note = "Each stop counts by its weight." if is_weighted(spin) else ""
        yield Table(title, ["Symbol", *strips], rows, note, has_total=True)
    for title, spin in _distinct(rules, lambda s: tuple(reel.heights for reel in s.reels)):
        if any(len(reel.heights) > 1 for reel in spin.reels):
            drawn = [dict(reel.heights) for reel in spin.reels]
            rows = [
                [str(height), *(whole(d[height]) if height in d else "–" for d in drawn)]
                for height in sorted(set().union(*drawn))
            ]
            columns = ["Rows", *(f"Reel {n}" for n in range(1, len(drawn) + 1))]
            yield Table(titled("Weights of the heights", title), columns, rows)


def strip_tables(rules: Rules, left_out: Collection[Hashable] = ()) -> Iterator[Table]:
    """One for each `reel_set` that has an order."""
    for title, spin in _distinct(rules, reel_set):
        strips, weighted = named_strips(spin), is_weighted(spin)
        columns = [stop_cells(reel, spin, weighted) for reel in strips.values()]
        if any(columns) and reel_set(spin) not in left_out:
            yield strip_table(title, list(strips), columns, strip_note(weighted))


def other_strip_tables(rules: Rules) -> Iterator[Table]:
    for title, spin in _distinct(rules, lambda spin: tuple(spin.other_strips.items())):
        for name, strip in list(named_strips(spin).items())[len(spin.reels) :]:
            weighted = set(strip.weights) != {1} or not strip.ordered
            cells = stop_cells(replace(strip, ordered=True), spin, weighted)
            yield strip_table(titled(name, title), [name], [cells], strip_note(weighted))


def strip_table(
    title: str, headers: Sequence[str], columns: Sequence[Sequence[str]], note: str
) -> Table:
    rows = [[whole(n), *stops] for n, stops in enumerate(zip_longest(*columns, fillvalue=""))]
    return Table(title, ["Stop", *headers], rows, note, left=range(len(headers) + 1))


def strip_note(weighted: bool) -> str:
    return f"Stops count from 0, top down. {ROLE_NOTE}" + " A weight follows its ×." * weighted


def stop_cells(reel: Reel, spin: Spin, weighted: bool) -> list[Marked]:
    role = roles(spin)
    return [
        marked(f"{symbol} ×{whole(weight)}" if weighted else symbol, role.get(symbol, ""))
        for symbol, weight in zip(reel.symbols, reel.weights, strict=True)
        if reel.ordered
    ]


def roles(spin: Spin) -> dict[str, str]:
    scatters = {s: "scatter" for scatter in spin.scatters.values() for s in sorted(scatter.symbols)}
    return scatters | dict.fromkeys(spin.wilds, "wild")


def named_strips(spin: Spin) -> dict[str, Reel]:
    strips = {f"Reel {number}": reel for number, reel in enumerate(spin.reels, 1)}
    return strips | {k.replace("_", " ").capitalize(): s for k, s in spin.other_strips.items()}


def in_order(spin: Spin, symbols: Collection[str]) -> list[str]:
    """The wilds, then those that pay, then the rest."""
    return [s for s in dict.fromkeys([*spin.wilds, *spin.pays, *sorted(symbols)]) if s in symbols]


def reel_set(spin: Spin) -> Hashable:
    return tuple((reel.symbols, reel.weights) for reel in spin.strips)


def is_weighted(spin: Spin) -> bool:
    return any(reel.ordered and set(reel.weights) != {1} for reel in spin.strips)


def _distinct(rules: Rules, part: Callable[[Spin], Hashable]) -> Iterator[tuple[str, Spin]]:
    """One spin for each different value of a part of the rules, titled by all that share it."""
    found: dict[Hashable, tuple[list[str], Spin]] = {}
    for name, mode in rules.modes.items():
        for number, (_, spin) in enumerate(mode.variants, 1):
            found.setdefault(part(spin), ([], spin))[0].append(spin_title(rules, name, number))
    for titles, spin in found.values():
        yield shared_title(titles, rules), spin


def _by_count(title: str, head: str, rows: Mapping[str, PrizeTable], note: str) -> Iterator[Table]:
    """A column for each run of counts over which no prize changes."""
    rows = {name: row for name, row in rows.items() if set(row) != {NO_PRIZE}}
    by_count = list(zip_longest(*rows.values(), fillvalue=NO_PRIZE))
    columns = {}
    for prizes, alike in groupby(range(len(by_count)), by_count.__getitem__):
        low, *higher = alike
        if set(prizes) != {NO_PRIZE}:
            end = "" if not higher else "+" if higher[-1] == len(by_count) - 1 else f"–{higher[-1]}"
            columns[f"{low}{end}"] = list(map(_prize_text, prizes))
    if columns:
        yield Table(title, [head, *columns], list(zip(rows, *columns.values(), strict=True)), note)


def _prize_text(prize: Prize) -> str:
    if not prize.awards:
        return amount(prize.credits) if prize.credits else "–"
    credits = f"{counted(prize.credits, 'credit')}; " if prize.credits else ""
    return credits + awards_text(won_awards(prize.awards))

"""What is allowed in a game but looks like a mistake.

A key that several spins inherit gets a warning only if it is of no use in any of them.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from pyprobe.slots.model import values
from pyprobe.slots.model.mechanics import named_symbols, special_symbols
from pyprobe.slots.model.outranked import better_than_pattern, better_than_run, has_rivals
from pyprobe.slots.model.reach import Reach
from pyprobe.slots.model.rules import NO_PRIZE, Prize, Spin
from pyprobe.slots.model.spellings import misspelt_blanks, on_no_reel
from pyprobe.slots.model.spin_keys import ReadSpin
from pyprobe.slots.model.values import Entry


def find_mistakes(spins: list[ReadSpin]) -> list[str]:
    windows: dict[tuple[int, frozenset[str]], int] = {}
    unlike = {_what_can_win(read): read for read in spins}
    reaches = [Reach(read, windows) for read in unlike.values()]
    survey = _Survey(spins)
    found: list[str] = []
    for key, check in (
        ("pays", survey.pays),
        ("patterns", survey.patterns),
        ("groups", survey.groups),
        ("wilds", survey.wilds),
        ("scatters", survey.scatters),
        ("lines", _repeated_lines),
    ):
        users: dict[str, list[Reach]] = {}
        for reach in reaches:
            # Spins that leave a key out share its place with those that give it at the top level.
            if getattr(reach.spin, key):
                users.setdefault(reach.read.place(key), []).append(reach)
        for place, sharing in users.items():
            found += check(place, sharing)
    for read in spins:
        found += chain(survey.other_keys(read), _scatters_with_rows(read))
    ruled = set().union(*map(_ruled, spins))
    return list(dict.fromkeys([*found, *misspelt_blanks(spins, survey.on_reels, ruled)]))


class _Survey:
    def __init__(self, spins: list[ReadSpin]) -> None:
        strips = {id(read.strips): read.strips for read in spins}.values()
        self.on_reels = frozenset().union(
            *(strip.distinct for each in strips for strip in each),
            *(_brought_in(read.spin) for read in spins),
        )

    def pays(self, place: str, spins: list[Reach]) -> Iterator[str]:
        first = spins[0]
        settled = frozenset() if has_rivals(first) else first.any_run
        for name, row in first.read.pays.entries.items():
            if not row or (name in settled and row[-1].low <= len(first.shows)):
                continue
            if not (paying := [entry for entry in row if entry.value != NO_PRIZE]):
                continue
            if name not in self.on_reels and all(name not in s.spin.groups for s in spins):
                yield from self._missing(f"{place}.{name}", [name])
            else:
                yield from _unpaid(f"{place}.{name}", name, paying, spins)

    def patterns(self, place: str, spins: list[Reach]) -> Iterator[str]:
        groups = {name for reach in spins for name in reach.spin.groups}
        first = spins[0].read.patterns
        for label, group in groupby(enumerate(first.orders), lambda pair: pair[1].name):
            orders, where = dict(group), first.places[label]
            named = {name for order in orders.values() for name in order.match if name} - groups
            if not named <= self.on_reels:
                yield next(self._missing(where, named))
                continue
            rivals = (
                better_than_pattern(reach, index)
                for reach in spins
                for index, order in orders.items()
                if _can_match(reach, order.match)
            )
            if (better := next(rivals, "")) == "":
                yield f"{where} cannot occur: a reel lacks the symbol that it needs"
            elif better and all(rivals) and next(iter(orders.values())).prize != NO_PRIZE:
                yield f"{where} is never paid: on any line that has it, {better!r} pays instead"

    def groups(self, place: str, spins: list[Reach]) -> Iterator[str]:
        for name, members in spins[0].spin.groups.items():
            yield from self._missing(f"{place}.{name}", members)

    def wilds(self, place: str, spins: list[Reach]) -> Iterator[str]:
        groups = {name for reach in spins for name in reach.spin.groups}
        wilds = spins[0].spin.wilds
        for name, wild in wilds.items():
            yield from self._missing(f"{place}.{name}", [name])
            yield from self._missing(f"{place}.{name}.except", wild.barred - groups - wilds.keys())
            for other in sorted(wild.barred & wilds.keys()):
                yield (
                    f"{place}.{name}.except: {other!r} is a wild, and 'except' has no effect on "
                    "a wild's own pays; 'not_for' has"
                )

    def scatters(self, place: str, spins: list[Reach]) -> Iterator[str]:
        for name, tables in spins[0].read.scatters.entries.items():
            symbols = spins[0].spin.scatters[name].symbols
            yield from self._missing(f"{place}.{name}", symbols)
            if symbols.isdisjoint(self.on_reels):
                continue
            landing = max(reach.landing_scatters(name) for reach in spins)
            highest = max((row[-1].high for row in tables.values() if row), default=0)
            for key, row in tables.items():
                paying = [entry for entry in row if entry.value != NO_PRIZE]
                top = paying[-1].low if paying else 0
                if top > landing and top > (most := max(r.most_scatters(name) for r in spins)):
                    beyond = [entry for entry in paying if entry.low > most]
                    yield _cannot_occur(f"{place}.{name}.{key}", beyond, most)
                # A bonus or a jackpot often gives way to another prize at a higher count.
                elif row and (highest if key in ("bonus", "jackpot") else row[-1].high) < landing:
                    last = row[-1].high
                    yield (
                        f"{place}.{name}.{key} ends at {last}, but {landing} can land, and "
                        f'a count that is not listed gives nothing; "{last}+" would cover them'
                    )

    def other_keys(self, read: ReadSpin) -> Iterator[str]:
        for place, symbols in named_symbols(read.spin, read.place):
            yield from self._missing(place, symbols)
        yield from self._missing("hold.symbols", read.held)
        for formula in read.spin.formulas:
            for reading in formula.readings:
                symbols = reading.symbols.difference(*read.spin.groups.values())
                yield from self._missing(formula.place, symbols)

    def _missing(self, place: str, symbols: Iterable[str]) -> Iterator[str]:
        for name in sorted(set(symbols) - self.on_reels):
            yield f"{place}: {on_no_reel(name, self.on_reels)}"


def _brought_in(spin: Spin) -> set[str]:
    """The symbols that reach the screen without standing on one of its reels."""
    return spin.put_on().union(
        *(dict(reveal.into) for reveal in spin.reveals.values()),
        *(strip.symbols for strip in spin.other_strips.values()),
        *(spin.names_of(name)[1:] for name in special_symbols(spin)),
    )


def _what_can_win(read: ReadSpin) -> object:
    """The same for spins that inherit all that decides it."""
    idle = ("multiplier", "when", "events", "values")
    layers = (id(layer) for key, layer in read.layers.items() if key not in idle)
    return read.held, id(read.pays), id(read.patterns), *layers


def _unpaid(place: str, name: str, row: list[Entry[Prize]], spins: list[Reach]) -> Iterator[str]:
    most = 0
    rivals: dict[int, str | None] = {}
    for reach in spins:
        counts = reach.counts(name)
        most = max([most, *counts])
        unpaid = []
        for entry in row:
            found = [
                better_than_run(reach, name, n) for n in counts if entry.low <= n <= entry.high
            ]
            if all(found):
                unpaid.append(entry)
                rivals |= {entry.low: found[0]} if found else {}
        if not (row := unpaid):
            return
    if impossible := [entry for entry in row if entry.low not in rivals]:
        yield _cannot_occur(place, impossible, most)
    for entry in row:
        if entry.low in rivals:
            yield (
                f"{place}.{values.span_text(entry)} is never paid: "
                f"on any line that has it, {rivals[entry.low]!r} pays instead"
            )


def _cannot_occur(place: str, entries: list[Entry[Prize]], most: int) -> str:
    why = f"; the reels allow at most {most}" if entries[0].low > most else " on these reels"
    return f"{place}: a count of {', '.join(map(values.span_text, entries))} cannot occur{why}"


def _can_match(reach: Reach, match: tuple[str | None, ...]) -> bool:
    cells = zip(match, reach.shows, strict=True)
    return all(name is None or not shows.isdisjoint(reach.fitting(name)) for name, shows in cells)


def _scatters_with_rows(read: ReadSpin) -> Iterator[str]:
    spin = read.spin
    for name, scatter in spin.scatters.items():
        if not (row := spin.pays.get(name)):
            continue
        # A wild often pays on lines and starts a feature too.
        pays_twice = name not in spin.wilds or any(prize.credits for prize in scatter.prizes)
        if name in scatter.symbols and pays_twice and any(prize.credits for prize in row):
            yield (
                f"{read.place('scatters')}.{name} also has the row {read.place('pays')}.{name}, "
                "which pays as a symbol win on top of it; if both are meant, give the scatter "
                f"another name and symbols = [{name!r}]"
            )


def _repeated_lines(place: str, spins: list[Reach]) -> Iterator[str]:
    lines = max((reach.spin.lines for reach in spins), key=len)
    if len(set(lines)) < len(lines):
        first: dict[tuple[int, ...], int] = {}
        index = next(i for i, line in enumerate(lines) if first.setdefault(line, i) != i)
        yield f"{place}[{index}] repeats {place}[{first[lines[index]]}], and pays again"


def _ruled(read: ReadSpin) -> set[str]:
    spin = read.spin
    return {*spin.pays, *spin.wilds, *read.held}.union(
        *spin.groups.values(),
        *(scatter.symbols for scatter in spin.scatters.values()),
        *(filter(None, order.match) for order in spin.patterns),
        *(symbols for _, symbols in named_symbols(spin, read.place)),
        *(reading.symbols for formula in spin.formulas for reading in formula.readings),
    )

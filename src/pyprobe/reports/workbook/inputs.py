"""The input sheets of pays, lines and settings, with the map by which they are read back."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pyprobe.exact import Exact, exact_text, to_exact
from pyprobe.reports.workbook.formulas import Ref
from pyprobe.reports.workbook.places import Path, Played, key_text, table_words
from pyprobe.reports.workbook.sheet import Rule, Sheet, Styled, numbered
from pyprobe.reports.workbook.strips import strip_sheets
from pyprobe.slots.files.workbook.manifest import KEY_HEADER, Field, InputRow, Manifest
from pyprobe.slots.model import keys, values
from pyprobe.slots.model.plain import Spec
from pyprobe.slots.model.rules import Rules

Counts = tuple[int, int]
"""The lowest and highest count of a column."""


class Block(NamedTuple):
    """A rectangle of input cells."""

    first: Ref
    last: Ref
    whole: bool
    required: bool
    """Whether a cell must be filled. Otherwise an empty one is 0."""


class ScatterInputs(NamedTuple):
    counts: list[Counts]
    pays: list[Ref]
    times_bet: bool
    spins: list[Ref] | None
    """None where they cannot be edited."""


class Inputs:
    """Every cell that may be edited. A key that modes inherit has its cells only once."""

    def __init__(self, spec: Spec, rules: Rules, spins: Sequence[Played]) -> None:
        self.strips = strip_sheets(spins)
        self.pays_sheet = Sheet(
            "Pays", "input", "Change any pay, or fill an empty cell, which pays nothing."
        )
        self.lines_sheet = Sheet(
            "Lines", "input", "The row that each line reads on each reel. The top row is 0."
        )
        self.settings_sheet = Sheet("Settings", "input", "The game's other numbers.")
        self.manifest = Manifest(spec, {s.sheet.name: s.entry for s in self.strips.values()}, {})
        self.blocks: dict[str, list[Block]] = {}
        self.pays: dict[Path, dict[str, list[Ref]]] = {}
        """By the table that gives them, and by name: a cell for each count from 1."""
        self.scatters: dict[tuple[Path, str], ScatterInputs] = {}
        self.lines: dict[Path, list[list[Ref]]] = {}
        self.numbers: dict[Path, Ref] = {}
        """The single numbers, by their places in the game file."""
        self._rules = rules
        for table, users in _by_table(spins, "pays").items():
            self._add_pays(table, users)
        for table, users in _by_table(spins, "patterns").items():
            self._add_patterns(table, users[0])
        for table, users in _by_table(spins, "scatters").items():
            for name, scatter in users[0].keys["scatters"].value.items():
                self._add_scatter(
                    table, name, scatter, max(user.spin.largest_count for user in users)
                )
        for table, users in _by_table(spins, "lines").items():
            self._add_lines(table, users)
        self._add_settings(spec, spins)

    @property
    def sheets(self) -> list[Sheet]:
        others = (self.pays_sheet, self.lines_sheet, self.settings_sheet)
        return [s.sheet for s in self.strips.values()] + [s for s in others if s.cells]

    def _add_pays(self, table: Path, users: Sequence[Played]) -> None:
        rows = users[0].keys["pays"].value
        in_runs = [user for user in users if user.spin.wins in ("lines", "ways")]
        longest = max((len(row) for user in in_runs for row in user.spin.pays.values()), default=0)
        counts = [(n, n) for n in range(1, longest)]
        if len(in_runs) < len(users):
            counts = _count_columns(rows.values(), max(user.spin.largest_count for user in users))
        if not rows:
            return
        sheet = self.pays_sheet
        what = "the length of the run" if in_runs else "the number of cells"
        self._start(sheet, f"Credits by {what}", table, "Symbol", _count_headers(counts))
        self.pays[table] = {
            name: self._by_count(sheet, name, (*table, "pays", name), row, counts, whole=False)
            for name, row in rows.items()
        }

    def _add_patterns(self, table: Path, user: Played) -> None:
        names = dict.fromkeys(pattern.name for pattern in user.spin.patterns)
        if names:
            self._start(self.pays_sheet, "Patterns", table, "Pattern", ["Credits"])
        for at, (name, pattern) in enumerate(zip(names, user.keys["patterns"].value, strict=True)):
            path = (*table, "patterns", at, "pay")
            self._number(self.pays_sheet, name, path, pattern.get("pay", 0), header="Credits")

    def _add_scatter(self, table: Path, name: str, scatter: Spec, cells: int) -> None:
        sheet, path = self.pays_sheet, (*table, "scatters", name)
        counts = _count_columns([scatter[k] for k in keys.SCATTER_TABLES if k in scatter], cells)
        title = f"Scatter {name}, by the number of cells"
        self._start(sheet, title, table, "Prize", _count_headers(counts))
        key = "pays" if "pays" in scatter else "pays_times_bet"
        label = "Credits" if key == "pays" else "Times the bet"
        pays = self._by_count(sheet, label, (*path, key), scatter.get(key, {}), counts, whole=False)
        spins, awarded = None, scatter.get("spins")
        # The table of a capped feature has columns only for the awards that were written.
        capped = any(mode.max_spins for mode in self._rules.modes.values())
        plain = awarded and all(isinstance(number, int) for number in awarded.values())
        if plain and not capped and str(scatter.get("mode", keys.FREE)) in self._rules.modes:
            spins = self._by_count(
                sheet, "Free spins", (*path, "spins"), awarded, counts, whole=True
            )
        self.scatters[table, name] = ScatterInputs(counts, pays, key != "pays", spins)

    def _add_lines(self, table: Path, users: Sequence[Played]) -> None:
        sheet, spin = self.lines_sheet, users[0].spin
        headers = numbered("Reel", len(spin.reels))
        self._start(sheet, "Paylines", table, "Line", headers)
        self.lines[table] = []
        for index, line in enumerate(spin.lines):
            path = (*table, "lines", index)
            fields = [Field([*path, reel], str(row)) for reel, row in enumerate(line)]
            self.lines[table].append(self._row(sheet, f"Line {index + 1}", path, headers, fields))
        first, last = self.lines[table][0], self.lines[table][-1]
        self.blocks.setdefault(sheet.name, []).append(Block(first[0], last[-1], True, True))
        for at, (top, bottom) in enumerate(zip(first, last, strict=True)):
            lowest = min(user.spin.reels[at].tallest for user in users) - 1
            sheet.rules.append(Rule(top, bottom, whole=True, highest=lowest))

    def _add_settings(self, spec: Spec, spins: Sequence[Played]) -> None:
        sheet = self.settings_sheet
        self._start(sheet, "", (), "Setting", ["Value"])
        self._number(sheet, "Bet, in credits", ("bet",), self._rules.bet)
        for table, users in _by_table(spins, "multiplier").items():
            label = _of("Multiplier", table)
            self._number(sheet, label, (*table, "multiplier"), users[0].spin.multiplier)
        for played in spins:
            if played.variant:
                label = _of("Weight", played.variant)
                self._number(sheet, label, (*played.variant, "weight"), played.weight, whole=True)
        for played in spins:
            for at, reel in enumerate(played.spin.reels):
                for height, weight in reel.heights if len(reel.heights) > 1 else ():
                    path = height_path(played, at)
                    where = f" on reel {at + 1}" if isinstance(path[-1], int) else ""
                    label = _of(f"Weight of height {height}{where}", played.keys["rows"].table)
                    field = Field(list(path), str(weight), (height, height))
                    self._number(sheet, label, (*path, str(height)), weight, True, field=field)
        for name in self._rules.jackpots:
            self._add_credits(f"Jackpot {name}", ("jackpots", name), spec["jackpots"][name])
        for name in self._rules.bonuses:
            for index, prize in enumerate(spec["bonuses"][name]["prizes"]):
                label, path = f"Bonus {name}, prize {index + 1}", ("bonuses", name, "prizes", index)
                self._add_credits(label, path, prize)
                weight = prize.get("weight", 1)
                self._number(sheet, f"{label}: weight", (*path, "weight"), weight, whole=True)

    def _add_credits(self, label: str, path: Path, prize: Spec) -> None:
        key = "pay_times_bet" if "pay_times_bet" in prize else "pay"
        unit = "credits" if key == "pay" else "times the bet"
        self._number(self.settings_sheet, f"{label}: {unit}", (*path, key), prize.get(key, 0))

    def _start(self, sheet: Sheet, title: str, table: Path, first: str, headers: list[str]) -> None:
        sheet.heading(_of(title, table))
        sheet.header(first, *headers, KEY_HEADER, left=(0, len(headers) + 1))

    def _number(
        self,
        sheet: Sheet,
        label: str,
        path: Path,
        value: object,
        whole: bool = False,
        header: str = "Value",
        field: Field | None = None,
    ) -> None:
        if path not in self.numbers:
            field = field or Field(list(path), exact_text(to_exact(value, label)))
            (self.numbers[path],) = cells = self._row(sheet, label, path, [header], [field])
            self._allow(sheet, cells, whole, required=True)

    def _by_count(
        self, sheet: Sheet, label: str, path: Path, table: Any, counts: list[Counts], whole: bool
    ) -> list[Ref]:
        entries = values.by_count(table, label, _amount, lowest=0)
        amounts = values.spread(entries, counts[-1][0], 0)
        fields = [Field(list(path), exact_text(amounts[low]), (low, high)) for low, high in counts]
        cells = self._row(sheet, label, path, _count_headers(counts), fields)
        self._allow(sheet, cells, whole, required=False)
        return cells

    def _row(
        self, sheet: Sheet, label: str, path: Path, headers: list[str], fields: list[Field]
    ) -> list[Ref]:
        rows = self.manifest.rows.setdefault(sheet.name, {})
        key = " ".join("".join(filter(str.isprintable, key_text(path))).split())
        while key in rows:
            key += "+"
        rows[key] = InputRow(label, dict(zip(headers, fields, strict=True)))
        amounts = [to_exact(field.value, label) for field in fields]
        cells = [
            Styled(amount if amount or field.counts is None else None, "input general")
            for amount, field in zip(amounts, fields, strict=True)
        ]
        return sheet.add(label, *cells, Styled(key, "quiet spill"))[1:-1]

    def _allow(self, sheet: Sheet, cells: list[Ref], whole: bool, required: bool) -> None:
        """Say what a row may hold, together with the row above where that is the same."""
        blocks = self.blocks.setdefault(sheet.name, [])
        first = cells[0]
        if blocks and blocks[-1][2:] == (whole, required) and blocks[-1].last.row == first.row - 1:
            first = blocks.pop().first
            sheet.rules.pop()
        blocks.append(Block(first, cells[-1], whole, required))
        sheet.rules.append(Rule(first, cells[-1], whole))


def height_path(played: Played, reel: int) -> Path:
    rows, table = played.keys["rows"]
    return (*table, "rows", reel) if isinstance(rows, list) else (*table, "rows")


def count_text(counts: Counts) -> str:
    return values.span_text(values.Entry(*counts, None))


def _count_headers(counts: list[Counts]) -> list[str]:
    return list(map(count_text, counts))


def _count_columns(tables: Iterable[Spec], cells: int) -> list[Counts]:
    """A column for each count, up to one that stands for all the rest."""
    entries = [e for t in tables for e in values.by_count(t, "", lambda *_: None, lowest=0)]
    ends = (e.low if e.high == values.OPEN_END else e.high + 1 for e in entries)
    first = min([1, *(entry.low for entry in entries)])
    last = min(max(ends, default=1), cells)
    counts = [(count, count) for count in range(first, last)]
    return [*counts, (last, values.OPEN_END if last < cells else last)]


def _by_table(spins: Sequence[Played], key: str) -> dict[Path, list[Played]]:
    users: dict[Path, list[Played]] = {}
    for played in spins:
        if key in played.keys:
            users.setdefault(played.keys[key].table, []).append(played)
    return users


def _amount(value: object, place: str) -> Exact:
    return to_exact(value.get("pay", 0) if isinstance(value, dict) else value, place)


def _of(label: str, table: Path) -> str:
    return f"{label} ({table_words(table)})" if table else label

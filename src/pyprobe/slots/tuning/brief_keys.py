"""Reading a brief. Its names are checked against the game that it is for."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar, get_args

from pyprobe.errors import InputError, naming
from pyprobe.exact import Exact, exact_text, shown, simplest, to_whole, without_percent
from pyprobe.files import PathLike
from pyprobe.slots.files.documents import read_document
from pyprobe.slots.game import Game
from pyprobe.slots.model import limits, values
from pyprobe.slots.model.rules import BASE, Rules
from pyprobe.slots.tuning.brief import ODDS, Brief, ByReel, PayChoice, Span, Target, TargetKind
from pyprobe.slots.tuning.contradictions import refuse_contradictions
from pyprobe.slots.tuning.pay_entries import pay_entries
from pyprobe.slots.tuning.strip_sets import changeable_sets

T = TypeVar("T")
BriefSource = PathLike | Mapping[str, Any]

MAX_PAY_OPTIONS = 100

_TARGETS = frozenset(get_args(TargetKind))
_NAMED = ("feature_odds", "rtp_by_mode", "win_odds")
_BY_REEL = ("length", "weights", "total_weight")
_STRIPS = frozenset(
    ("modes", "counts", "stacks", "most_in_window", "no_repeats", "locked", *_BY_REEL)
)
_TOP = frozenset(("targets", "strips", "pays"))
_REEL = re.compile(r"(?:reel *)?([0-9]{1,4})", re.IGNORECASE)
_LARGEST_BARE_RTP = 2


def read_brief(source: BriefSource, game: Game) -> Brief:
    """Raises `InputError` for a wrong key, and for a brief that contradicts itself."""
    if not isinstance(source, Mapping | str | os.PathLike):
        raise InputError(f"a brief is a dict or the path of a file, not {shown(source)}")
    with naming("the brief" if isinstance(source, Mapping) else os.fspath(source)):
        brief = _read(source if isinstance(source, Mapping) else _document(Path(source)), game)
        refuse_contradictions(brief, game._rules.max_win)
    return brief


def read_share(value: object, place: str, largest_bare: int = _LARGEST_BARE_RTP) -> Exact:
    """A chance or an RTP, as 0.96 or "96%"."""
    digits, unit = without_percent(value)
    share = simplest(values.amount(digits, place) * unit)
    if unit == 1 and share > largest_bare:
        raise InputError(f'{place} is {shown(value)}; write 0.96 or "96%" for 96 percent')
    return share


def _document(path: Path) -> object:
    if path.suffix.lower() in (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".yaml", ".yml"):
        raise InputError("a brief is a TOML or JSON file")
    return read_document(path)


def _read(document: object, game: Game) -> Brief:
    if not (top := _known(document, "", _TOP)):
        raise InputError("it is empty; give it [targets] or [strips]")
    strips = _known(top.get("strips", {}), "strips", _STRIPS)
    modes = _names(strips.get("modes", [BASE]), "strips.modes", "mode", game._rules.modes)
    sets = changeable_sets(game, modes)
    symbols = {symbol for each in sets for reel in each.reels for symbol in reel.symbols}
    reels = max((len(each.reels) for each in sets), default=0)

    def by_symbol(key: str, read: Callable[[Any, str], T]) -> dict[str, T]:
        place = f"strips.{key}"
        return {
            _one_of(symbol, place, "symbol", symbols): read(value, f"{place}.{symbol}")
            for symbol, value in _table(strips.get(key, {}), place).items()
        }

    length, weights, total_weight = (
        _by_reel(strips[key], f"strips.{key}", reels, 1) if key in strips else {}
        for key in _BY_REEL
    )
    return Brief(
        targets=tuple(_targets(_known(top.get("targets", {}), "targets", _TARGETS), game._rules)),
        modes=modes,
        length=length,
        counts=_counts(_table(strips.get("counts", {}), "strips.counts"), symbols, reels),
        stacks=by_symbol("stacks", lambda value, place: _span(value, place, 1)),
        most_in_window=by_symbol("most_in_window", _whole),
        no_repeats=values.flag(strips.get("no_repeats", False), "strips.no_repeats"),
        locked=frozenset(_names(strips.get("locked", []), "strips.locked", "symbol", symbols)),
        weights=weights,
        total_weight=total_weight,
        pays=tuple(_pay_choices(_table(top.get("pays", {}), "pays"), game)),
    )


def _targets(table: Mapping[str, Any], rules: Rules) -> Iterator[Target]:
    features = {*rules.modes, *rules.draws, *rules.bonuses} - {BASE}
    for kind in get_args(TargetKind):
        place = f"targets.{kind}"
        if kind not in table:
            continue
        if kind not in _NAMED:
            yield Target(kind, "", *_range(kind, table[kind], place))
            continue
        for key, value in _table(table[kind], place).items():
            if kind == "win_odds":
                if isinstance(value, Mapping):  # What TOML makes of the key 2.5.
                    raise InputError(f'{place}.{key} is a table; put a key such as "2.5" in quotes')
                name = exact_text(values.positive_amount(key, f"{place}: a number of bets"))
            elif kind == "rtp_by_mode":
                name = _one_of(key, place, "mode", rules.modes)
            else:
                name = _one_of(key, place, "feature", features)
            yield Target(kind, name, *_range(kind, value, f"{place}.{key}"))


def _range(kind: TargetKind, value: object, place: str) -> tuple[Exact, Exact]:
    def read(end: object) -> Exact:
        if kind == "standard_deviation":
            return values.amount(end, place)
        if kind in ODDS:
            if (odds := values.amount(end, place)) < 1:
                raise InputError(f"{place} is the n of 'one in n', at least 1, not {shown(end)}")
            return odds
        share = read_share(end, place, 1 if kind == "hit_rate" else _LARGEST_BARE_RTP)
        if kind == "hit_rate" and share > 1:
            raise InputError(f"{place} is {shown(end)}, but no chance is above 100%")
        return share

    if _is_list(value):
        return _ends(value, place, read)
    middle = read(value)
    digits, unit = without_percent(value)
    half = 0 if "/" in str(digits) else unit * _last_digit(digits) / 2
    return simplest(max(middle - half, 0)), simplest(middle + half)


def _last_digit(number: object) -> Fraction:
    return Fraction(10) ** min(0, int(Decimal(str(number)).as_tuple().exponent))


def _ends(value: Any, place: str, read: Callable[[object], Any]) -> tuple[Any, Any]:
    if len(value) != 2:
        raise InputError(f"{place} must be one value or [low, high], not {shown(value)}")
    low, high = map(read, value)
    if low > high:
        raise InputError(f"{place} runs from {shown(value[0])} down to {shown(value[1])}")
    return low, high


def _whole(value: object, place: str, lowest: int = 0) -> int:
    number = values.number(value, place)
    return to_whole(number if isinstance(number, int) else value, place, lowest, limits.WEIGHT)


def _span(value: object, place: str, lowest: int) -> Span:
    ends = value if _is_list(value) else (value, value)
    return Span(*_ends(ends, place, lambda end: _whole(end, place, lowest)))


def _by_reel(value: object, place: str, reels: int, lowest: int) -> ByReel:
    if not isinstance(value, Mapping):
        return {None: _span(value, place, lowest)}
    spans: dict[int | None, Span] = {}
    for key, span in _table(value, place).items():
        if (number := _reel_number(key, reels)) is None:
            raise InputError(f"{place}: {shown(key)} is not a reel's number, from 1 to {reels}")
        spans[number] = _span(span, f"{place}.{key}", lowest)
    return spans


def _reel_number(key: str, reels: int) -> int | None:
    match = _REEL.fullmatch(key.strip())
    return int(match[1]) if match and 1 <= int(match[1]) <= reels else None


def _counts(table: Mapping[str, Any], symbols: set[str], reels: int) -> dict[str, ByReel]:
    """Both `counts.SYMBOL.REEL` and `counts.REEL.SYMBOL` are read."""
    counts: dict[str, dict[int | None, Span]] = {}
    for key, value in table.items():
        place = f"strips.counts.{key}"
        number = _reel_number(key, reels) if isinstance(value, Mapping) else None
        if number and key in symbols:
            inner = _table(value, place)
            if not symbols.issuperset(inner):
                number = None
            elif all(_reel_number(each, reels) for each in inner):
                raise InputError(f'{place}: is {key} a symbol or a reel? Write a reel as "reel 1"')
        if number is None:
            spans = _by_reel(value, place, reels, 0)
            counts.setdefault(_one_of(key, "strips.counts", "symbol", symbols), {}).update(spans)
            continue
        for symbol, span in _table(value, place).items():
            own = counts.setdefault(_one_of(symbol, place, "symbol", symbols), {})
            own[number] = _span(span, f"{place}.{symbol}", 0)
    return dict(counts)


def _pay_choices(table: Mapping[str, Any], game: Game) -> Iterator[PayChoice]:
    entries = pay_entries(game._spec)
    for symbol, row in table.items():
        place = f"pays.{_one_of(symbol, 'pays', 'row', {name for name, _ in entries})}"
        keys = [key for name, key in entries if name == symbol]
        if not _is_list(row):
            for key, pays in _table(row, place).items():
                listed = _listed(pays, f"{place}.{key}")
                options = tuple((values.amount(pay, f"{place}.{key}"),) for pay in listed)
                yield PayChoice(symbol, (_one_of(key, place, "count", keys),), options)
            continue
        rows = [_table(option, f"each entry of {place}") for option in _listed(row, place)]
        named = tuple(dict.fromkeys(_one_of(k, place, "count", keys) for r in rows for k in r))
        yield PayChoice(
            symbol,
            named,
            tuple(
                tuple(values.amount(r.get(k, entries[symbol, k]), f"{place}.{k}") for k in named)
                for r in rows
            ),
        )


def _listed(value: Any, place: str) -> list[Any]:
    options = list(value) if _is_list(value) else [value]
    return values.listed(options, place, "values", MAX_PAY_OPTIONS)


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _table(value: object, place: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{place or 'it'} must be a table, not {shown(value)}")
    return {str(key): item for key, item in value.items()}


def _known(value: object, place: str, keys: frozenset[str]) -> dict[str, Any]:
    def home(key: str) -> str:
        tables = {"targets": _TARGETS, "strips": _STRIPS}
        return next((f"; it belongs under [{n}]" for n, own in tables.items() if key in own), "")

    table = _table(value, place)
    values.check_keys(table, place, keys, home, home_first=True)
    return table


def _names(value: Any, place: str, what: str, known: Collection[str]) -> tuple[str, ...]:
    listed = value if _is_list(value) else [value]
    return tuple(_one_of(values.name(name, place), place, what, known) for name in listed)


def _one_of(name: str, place: str, what: str, known: Collection[str]) -> str:
    if name not in known:
        holder = "the strips that may change have" if what == "symbol" else "the game has"
        hint = values.suggestion(name, known) or values.choices(known)
        raise InputError(f"{place}: {holder} no {what} {shown(name)}{hint}")
    return name

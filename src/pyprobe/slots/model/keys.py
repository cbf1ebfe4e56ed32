"""The table of the game file's keys.

The reader, the JSON Schema, the hash, the TOML writer and `compare` all go by it. A new key of a
spin is an entry here, a field of the same name in `Spin`, and an entry in `mechanics.MECHANICS`.
"""

from functools import partial
from typing import Any

from pyprobe.errors import InputError
from pyprobe.exact import shown
from pyprobe.slots.model import limits, rules, screen_keys, shapes, values
from pyprobe.slots.model.formulas import Formula, spelled
from pyprobe.slots.model.plain import Spec
from pyprobe.slots.model.shapes import (
    AMOUNT,
    FLAG,
    NAME,
    NUMBER,
    POSITIVE,
    REQUIRED,
    WEIGHT,
    Key,
    Shape,
    by_count,
    drawn,
    either,
    later,
    list_of,
    named,
    or_false,
    symbols,
    then,
    whole,
    word,
)

FREE = "free"
"""The mode that spins are played in unless another is named. It need not be listed."""


def _home(key: str) -> str:
    if key not in TABLE:
        return ""
    if key in SPIN:
        return "; it belongs at the top level, in a mode or in a variant"
    homes = {"at the top level": GAME, "directly in a mode": MODE, "in a variant": VARIANT}
    found = " or ".join(home for home, names in homes.items() if key in names)
    return f"; it belongs {found or 'in an entry of bets'}"


def known_table(value: object, place: str, known: frozenset[str]) -> Spec:
    """The top level, a mode, a variant or a bet, if it has only the keys that belong there."""
    table = values.table(value, place)
    values.check_keys(table, place, known, _home, home_first=True)
    return table


def _format(value: object, place: str) -> int:
    if type(value) is not int or value != 1:
        raise InputError(f"{place} is {shown(value)}, but this release reads format 1 only")
    return value


def _address(value: object, place: str) -> str:
    if type(value) is not str or not value.isprintable():
        raise InputError(f"{place} must be a path or an address, not {shown(value)}")
    return value


def _label(value: object, place: str) -> str:
    return "" if value == "" else values.name(value, place)


def _remark(value: object, place: str) -> object:
    if type(value) is str:
        return _label(value, place)
    if type(value) not in (int, float):
        raise InputError(f"{place} must be text or a number, not {shown(value)}")
    values.number(value, place)
    return value


def _formula(value: object, place: str) -> str:
    if type(value) not in (str, int, float, bool):
        raise InputError(f"{place} must be a number or a formula in quotes, not {shown(value)}")
    return value if type(value) is str else shown(value, width=limits.FORMULA_LENGTH)


def _reel_indexes(numbers: tuple[int, ...], place: str) -> tuple[int, ...]:
    if len(set(numbers)) < len(numbers):
        raise InputError(f"{place} lists a reel twice: {shown(list(numbers))}")
    return tuple(sorted(number - 1 for number in numbers))


def _offsets(cells: tuple[tuple[int, ...], ...], place: str) -> tuple[tuple[int, ...], ...]:
    for index, cell in enumerate(cells):
        if len(cell) != 2:
            raise InputError(f"{place}[{index}] must be [reels to the right, rows down]")
    return tuple(sorted(set(cells) - {(0, 0)}))


def _without_repeated_end(steps: tuple[int, ...], _: str) -> tuple[int, ...]:
    return values.without_repeated_end(steps)


def _table_of(part: str) -> Shape:
    """A mode, a variant or a bet, which holds keys of this table and is read key by key."""
    return later(Shape(values.table, {"$ref": f"#/definitions/{part}"}))


_record = partial(shapes.record, home=_home)
_per_reel = partial(list_of, what="reels", limit=limits.REELS)

_LABEL = Shape(_label, {"type": ["string", "integer"]})
_REMARK = Shape(_remark, {"type": ["string", "number"]})
_FACTOR = whole(1, limits.WILD_MULTIPLIER)
_COMBINE = word("largest", "product", "sum")
_SPINS = whole(0, limits.SPINS)
_REEL_NUMBERS = then(_per_reel(whole(1, limits.REELS)), _reel_indexes)._replace(
    write=lambda reels: [reel + 1 for reel in reels]
)
_STRIP = Shape(
    screen_keys.read_strip,
    {
        "anyOf": [
            {"type": "string", "pattern": r"\S"},
            list_of(NAME, "stops", limits.STOPS).schema,
            named(WEIGHT, limits.SYMBOLS).schema | {"minProperties": 1},
        ]
    },
)
_STOP_WEIGHTS = later(list_of(WEIGHT, "weights", limits.STOPS))
_HEIGHT = either(dict, by_count(WEIGHT), whole(1, limits.ROWS))
_FORMULA = Shape(
    _formula,
    {"type": ["string", "number", "boolean"], "maxLength": limits.FORMULA_LENGTH},
    lambda formula: spelled(formula.root),
)
_ASSIGNED = either(dict, drawn(NUMBER), _FORMULA)._replace(
    write=lambda value: (_FORMULA if isinstance(value, Formula) else drawn(NUMBER)).write(value)
)

_PAY = Key("pay", AMOUNT, "Credits.")
_PAY_TIMES_BET = Key("pay_times_bet", AMOUNT, "A multiple of the bet.")
_MODE = Key("mode", NAME, "The mode of those spins.")
_BONUS = Key("bonus", NAME, "The bonus that it starts.")
_JACKPOT = Key("jackpot", NAME, "The jackpot that it wins.")
_PRIZE = (_PAY, Key("spins", _SPINS, "The free spins that it awards."), _MODE, _BONUS, _JACKPOT)
_SPARE = Key("spare", symbols(empty=True), "The symbols that are never covered.", [])

_DRAW_OPTION = _record(
    Key("weight", WEIGHT, "Its weight in the draw.", 1),
    Key("spins", whole(1, limits.SPINS), "The number of spins.", REQUIRED),
    Key("multiplier", POSITIVE, "A further factor for the whole feature.", 1),
    make=rules.DrawOption,
)
_SPINS_OR_DRAW = either(
    list, then(list_of(_DRAW_OPTION, "options", limits.DRAW_OPTIONS), values.drawable), _SPINS
)
_PATTERN = _record(
    Key("match", later(_per_reel(NAME)), 'A symbol, a group or "*" for each reel.', REQUIRED),
    Key("any_order", FLAG, "Whether it matches in every order along the line.", False),
    *_PRIZE,
)
_OFFSET = list_of(whole(1 - limits.REELS, limits.REELS - 1), "numbers", 2)
_SPREAD = _record(
    Key(
        "cells",
        then(list_of(_OFFSET, "offsets", 4 * limits.REELS * limits.ROWS), _offsets),
        "The cells that it covers, each as [reels to the right, rows down].",
        REQUIRED,
    ),
    _SPARE,
    make=rules.Spread,
)
_WILD = _record(
    Key("multiplier", drawn(_FACTOR), "The factor on its wins, or a draw.", 1, "multipliers"),
    Key("except", symbols(empty=True), "What it does not stand for.", [], "barred"),
    Key("not_for", symbols(empty=True), "The wilds that it does not stand for.", []),
    Key("expands", FLAG, "Whether it covers its whole reel.", False),
    Key("spreads", _SPREAD, "The shape that it covers."),
    make=rules.Wild,
)
SCATTER_TABLES = ("pays", "pays_times_bet", "spins", "bonus", "jackpot")
_SCATTER = _record(
    Key("symbols", symbols(), "The symbols that are counted, if not the scatter's own name."),
    Key("on_reels", later(_per_reel(FLAG)), "For each reel, whether they count there."),
    Key("pays", by_count(AMOUNT, 0), "Count to credits."),
    Key("pays_times_bet", by_count(AMOUNT, 0), "Count to a multiple of the bet."),
    Key("spins", by_count(_SPINS_OR_DRAW, 0), "Count to free spins, or to options for them."),
    _MODE,
    Key("bonus", by_count(NAME, 0), "Count to the name of a bonus."),
    Key("jackpot", by_count(NAME, 0), "Count to the name of a jackpot."),
    not_both=("pays", "pays_times_bet"),
)
_CASCADE = _record(
    Key(
        "multipliers",
        list_of(POSITIVE, "multipliers", limits.CASCADE_MULTIPLIERS),
        "The factor on each screen's wins. The last one repeats.",
        [1],
    ),
    Key("count_scatters", word("last", "each"), "On which screens scatters count.", "last"),
    make=rules.Cascade,
)
_REVEAL = _record(
    Key("into", drawn(NAME), "The symbols that it may turn into, with weights.", REQUIRED),
    Key("per", word("spin", "reel", "cell"), "Which cells share one draw.", "spin"),
    make=rules.Reveal,
)
_EVENT = _record(
    Key("name", _LABEL._replace(write=lambda _: None), "Its label in reports."),
    Key("on", word("spin", "screen"), "After the last screen, or after each.", "spin"),
    Key("when", _FORMULA, "The condition on which it happens."),
    Key("multiply", _FORMULA, "The factor on the win so far."),
    Key("pay", _FORMULA, "The credits that are added after that."),
    Key("spins", _FORMULA, "The spins that it awards."),
    _MODE,
    Key("start", named(_FORMULA, limits.COUNTERS), "First values for that mode's counters."),
    _BONUS,
    _JACKPOT,
    Key(
        "set", named(_ASSIGNED, limits.COUNTERS + 1), "New values of counters or left.", {}, "sets"
    ),
)
_DROP = _record(
    Key("symbol", NAME, "The symbol that is dropped.", REQUIRED),
    Key("count", drawn(whole(0, limits.REELS * limits.ROWS)), "How many, or a draw.", REQUIRED),
    Key("reels", _REEL_NUMBERS, "The reels that it can land on, from 1. By default all."),
    Key("per", word("screen", "reel"), "Whether each reel has a count of its own.", "screen"),
    _SPARE,
)
_TOP_REEL = _record(
    Key("reel", _STRIP._replace(write=lambda _: None), "Its symbols.", REQUIRED),
    Key("weights", _STOP_WEIGHTS, "A whole number a stop."),
    Key("over", _REEL_NUMBERS, "The reels below it, from 1.", REQUIRED),
)
_CELL_MULTIPLIERS = _record(
    Key(
        "steps",
        then(list_of(_FACTOR, "factors", limits.CELL_STEPS), _without_repeated_end),
        "A position's factor after 0 wins, 1 win and so on. The last one repeats.",
        REQUIRED,
    ),
    Key("combine", _COMBINE, "How the factors under one win combine.", "sum"),
    Key("lasts", word("spin", "feature"), "How long the levels are kept.", "spin"),
    make=rules.CellMultipliers,
)
_BOOST = _record(
    Key("multiplier", drawn(_FACTOR), "The factor on each line through it, or a draw.", REQUIRED),
    make=lambda multiplier: multiplier,
)._replace(write=drawn(_FACTOR).write)
_COUNTS_AS = _record(
    Key("symbol", NAME, "The symbol that it is.", REQUIRED),
    Key("count", whole(1, limits.COUNTS_AS), "How many of it one cell counts as.", 1),
    make=rules.CountsAs,
)
_HOLD = _record(
    Key("symbols", symbols(), "The symbols that stay for the rest of the feature.", REQUIRED),
    Key("from_trigger", FLAG, "Whether those of the spin that started it stay too.", False),
    Key("move", whole(1 - limits.REELS, limits.REELS - 1), "Reels to the right a spin.", 0),
    make=rules.Hold,
)
_BONUS_PRIZE = _record(
    _PAY,
    _PAY_TIMES_BET,
    Key("weight", WEIGHT, "Its weight in a draw, or its copies among the picks.", 1),
    Key("stop", FLAG, "Whether picking it ends the bonus.", False),
    not_both=("pay", "pay_times_bet"),
)
_BONUS_GAME = _record(
    Key("prizes", list_of(_BONUS_PRIZE, "prizes", limits.BONUS_PRIZES), "Its prizes.", REQUIRED),
    Key("draws", whole(1, limits.BONUS_LENGTH), "The number of independent draws."),
    Key("picks", whole(1), "The number of picks, without replacement."),
    not_both=("draws", "picks"),
)
_META = _record(
    Key("game_id", _REMARK, "The studio's code for the game."),
    Key("version", _REMARK, "The version of the design."),
    Key("author", _REMARK, "Who made it."),
    Key("date", _REMARK, "The date of this version."),
    Key(
        "denominations",
        either(list, list_of(_REMARK, "denominations", limits.DENOMINATIONS), _REMARK),
        "What one credit may be worth.",
    ),
)

SPIN_KEYS = (
    Key("reels", _per_reel(_STRIP), "One entry a reel, left to right, or a file that holds them."),
    Key("weights", later(_per_reel(_STOP_WEIGHTS)), "For each reel, a whole number a stop."),
    Key(
        "rows",
        later(either(list, _per_reel(_HEIGHT), _HEIGHT)),
        "The height of all reels, or of each. Ways games may draw it from a table of weights.",
        1,
    ),
    Key("independent", FLAG, "Whether every cell stops by itself.", False),
    Key("top_reel", or_false(_TOP_REEL), "A strip that lies across the reels.", section="table"),
    Key("drops", list_of(_DROP, "drops", limits.DROPS, True), "Symbols put on random cells.", []),
    Key("reveals", named(_REVEAL, limits.REVEALS), "Mystery symbols.", {}, section="tables"),
    Key(
        "values",
        named(drawn(AMOUNT), limits.SYMBOLS),
        "For each symbol, the value that formulas read, or a draw of it.",
        {},
        section="table",
    ),
    Key("wins", word("lines", "ways", "anywhere", "clusters"), "How symbols win.", "lines"),
    Key(
        "lines",
        later(list_of(_per_reel(whole(0, limits.ROWS - 1)), "lines", limits.LINES)),
        "For each line, its row on each reel, 0 at the top; or a file that holds them.",
    ),
    Key(
        "direction",
        word("left", "right", "both", "adjacent", "either"),
        "Where a run on a line may start.",
        "left",
    ),
    Key("line_rule", word("best", "first", "plain"), "Which candidate a line pays.", "best"),
    Key(
        "pays",
        named(by_count(either(dict, _record(*_PRIZE), AMOUNT)), limits.SYMBOLS, ordered=True),
        "For each symbol, group or wild, a table of count to credits; or a file that holds them.",
        {},
        section="table",
    ),
    Key(
        "groups",
        named(symbols(), limits.SYMBOLS, ordered=True),
        "Names for several symbols.",
        {},
        section="table",
    ),
    Key(
        "patterns",
        list_of(_PATTERN, "patterns", limits.PATTERNS, empty=True),
        "Line wins that name a symbol or group for some of the reels.",
        [],
    ),
    Key("wilds", named(_WILD, limits.WILDS, ordered=True), "The wilds.", {}, section="tables"),
    Key("wild_multipliers", _COMBINE, "How the multipliers of a win's wilds combine.", "largest"),
    Key(
        "boosts",
        named(_BOOST, limits.BOOSTS),
        "Symbols that multiply a line, but stand for nothing.",
        {},
        section="table",
    ),
    Key(
        "counts_as",
        named(_COUNTS_AS, limits.SYMBOLS),
        "Symbols of which one cell counts as several of another.",
        {},
        section="table",
    ),
    Key(
        "cell_multipliers",
        or_false(_CELL_MULTIPLIERS),
        "Factors that stay on the grid, and rise with each win there.",
        section="table",
    ),
    Key(
        "scatters",
        named(_SCATTER, limits.SCATTERS, ordered=True),
        "Symbols that are counted anywhere on the screen.",
        {},
        section="tables",
    ),
    Key(
        "cascade",
        or_false(_CASCADE),
        "Winning cells are removed and the reels refill. false turns an inherited cascade off.",
        section="table",
    ),
    Key(
        "events",
        list_of(_EVENT, "events", limits.EVENTS, empty=True),
        "What happens after a screen or a spin, in this order.",
        [],
        section="tables",
    ),
    Key("multiplier", AMOUNT, "The factor on all of a spin's credits.", 1),
)
"""These are inherited by modes and variants."""

WHEN = Key("when", _FORMULA, "The condition on which this variant can be drawn.")
_WEIGHT = Key("weight", WEIGHT, "How often this variant is drawn.", REQUIRED)
_VARIANTS = Key(
    "variants",
    list_of(_table_of("variant"), "variants", limits.VARIANTS),
    "Sets of keys, of which each spin draws one.",
    section="games",
)
_COUNTERS = Key(
    "counters",
    named(drawn(NUMBER), limits.COUNTERS),
    "The first value of each counter, or a draw of it.",
    {},
)
MODE_KEYS = (
    Key("retrigger", FLAG, "Whether its spins can award more spins.", True),
    Key("max_spins", whole(1, limits.MAX_SPINS), "The most spins that one feature is awarded."),
    Key("hold", _HOLD, "The cells that stay from one spin to the next."),
    _COUNTERS,
)
_AWARD_KEYS = (
    Key("modes", named(_table_of("mode"), limits.MODES, True), "Free spins.", {}, section="games"),
    Key("bonuses", named(_BONUS_GAME, limits.BONUSES, True), "Bonuses.", {}, section="tables"),
    Key(
        "jackpots",
        named(
            _record(_PAY, _PAY_TIMES_BET, not_both=("pay", "pay_times_bet")), limits.JACKPOTS, True
        ),
        "Jackpots, each at its reset value.",
        {},
        section="tables",
    ),
)
HEADING_KEYS = (
    Key("$schema", Shape(_address, {"type": "string"}), "Where this schema is."),
    Key("format", Shape(_format, {"const": 1}), "The version of the file format."),
    Key("name", _LABEL, "The game's name in reports."),
    Key("meta", _META, "Document control for reports. It changes no rule.", section="table"),
)
ROUND_KEYS = (
    Key("bet", POSITIVE, "The credits that a round costs. By default the number of lines, or 1."),
    Key("max_win", POSITIVE, "The most that a round pays, as a multiple of the bet."),
)
_BETS = Key(
    "bets", named(_table_of("other_bet"), limits.BETS, True), "Other bets.", {}, section="games"
)
_BET_KEYS = (
    Key(
        "first_lines", whole(1, limits.LINES), "Play only so many lines, at the same stake a line."
    ),
    Key("cost", AMOUNT, "The credits that a round costs."),
    Key("cost_times_bet", AMOUNT, "The cost as a multiple of the stake."),
    Key(
        "buy",
        _record(Key("spins", _SPINS_OR_DRAW, "The spins, or options for them."), _MODE, _BONUS),
        "The feature that takes the place of the paid spin.",
    ),
)

_PLAY = (*SPIN_KEYS, _COUNTERS, _VARIANTS, *_AWARD_KEYS)
PARTS = {
    "game": (*HEADING_KEYS, *ROUND_KEYS, *_PLAY, _BETS),
    "mode": (*SPIN_KEYS, *MODE_KEYS, _VARIANTS),
    "variant": (_WEIGHT, WHEN, *SPIN_KEYS),
    "other_bet": (*_BET_KEYS, *_PLAY),
}
"""The keys that each part of a file may hold."""

TABLE = {key.name: key for part in PARTS.values() for key in part}
GAME, MODE, VARIANT, BET = (frozenset(key.name for key in part) for part in PARTS.values())
SPIN = frozenset(key.name for key in SPIN_KEYS)
BET_ONLY = BET - GAME
LINE_GAME = frozenset({"lines", "direction", "line_rule", "patterns", "boosts"})


def read(table: Spec, name: str, prefix: str = "") -> Any:
    """The checked value of a key of this table, or else its default."""
    return TABLE[name].read(table, prefix)

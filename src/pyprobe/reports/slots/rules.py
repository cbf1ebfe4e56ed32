"""A game's rules in words."""

from collections.abc import Iterator

from pyprobe.reports.document import Block, Facts
from pyprobe.reports.numbers import amount, counted, whole
from pyprobe.reports.slots.event_words import condition_text, draw_text, event_rules, state_rules
from pyprobe.reports.slots.screen_words import COMBINED, screen_rules
from pyprobe.reports.slots.wording import award_text, awards_text, listed, mode_title
from pyprobe.slots.figures.prizes import prize_spans, won_awards
from pyprobe.slots.game import Game
from pyprobe.slots.model.rules import BASE, Bonus, Mode, Prize, Rules, Scatter, Spin, Spread
from pyprobe.slots.round.awards import given_awards

Rule = tuple[str, str]
"""A topic, and the sentences about it."""

_DIRECTIONS = {
    "left": "from the leftmost reel",
    "right": "from the rightmost reel",
    "both": "from either end (a win that fills the line pays once)",
    "adjacent": "on neighbouring reels, starting anywhere",
    "either": "from either end (only the better of the two pays, and the left on a tie)",
}
_LINE_RULES = {
    "best": "Each line pays only its best win, and the lines add up.",
    "first": (
        "A line pays for its first symbol that is not wild, even if the wilds before it would pay "
        "more; they pay only if it does not. The lines add up."
    ),
    "plain": (
        "Each line pays only the win that is best before wild multipliers, and a symbol rather "
        "than wilds on a tie. The lines add up."
    ),
}
_LISTED_PRIZES = 24


def rule_blocks(game: Game) -> list[Block]:
    """The rules as labelled sentences. A mode or a variant states only what is different in it."""
    rules = game._rules
    blocks: list[Block] = [Facts("The round", list(_round_rules(game)))]
    for name, mode in rules.modes.items():
        blocks += _mode_blocks(rules, name, mode)
    if awards := list(_award_rules(rules)):
        blocks.append(Facts("Awards", awards))
    return blocks


def _mode_blocks(rules: Rules, name: str, mode: Mode) -> Iterator[Block]:
    def changes(model: Spin, spin: Spin, model_name: str) -> Iterator[Rule]:
        before, after = _spin_rules(model, rules, name), _spin_rules(spin, rules, name)
        yield from _own_tables(model, spin)
        yield from ((topic, text) for topic, text in after.items() if before.get(topic) != text)
        yield from ((topic, "None.") for topic in before if topic not in after)
        events = event_rules(spin, name)
        if events != event_rules(model, name):
            own = f"These replace the events of {model_name}." if model.events else ""
            notes = f"{own} {events.pop('Events', '')}".strip() if events else "None."
            yield from [*events.items(), *[("Events", notes)] * bool(notes)]
        yield "Otherwise", f"As in {model_name}."

    first, paid = mode.variants[0].spin, rules.modes[BASE].variants[0].spin
    if name == BASE:
        rows = [*_spin_rules(first, rules, name).items(), *state_rules(name, mode)]
        rows += event_rules(first, name).items()
    else:
        rows = [("Retriggers", _retriggers(name, mode)), *state_rules(name, mode)]
        rows += changes(paid, first, "the paid spin")
    if len(mode.variants) > 1 or first.when:
        among = ", among those whose condition holds" * _has_conditions(mode)
        drawn = f"Each spin draws one of {len(mode.variants)}{among}. This is variant 1"
        rows.insert(0, ("Variants", f"{drawn}, drawn {_drawn(mode, 0)}."))
    yield Facts(mode_title(name), rows)
    for index, (_, spin) in enumerate(mode.variants[1:], start=1):
        drawn = _drawn(mode, index)
        rows = [("Drawn", f"{drawn[0].upper()}{drawn[1:]}."), *changes(first, spin, "variant 1")]
        yield Facts(f"{mode_title(name)}, variant {index + 1}", rows)


def _has_conditions(mode: Mode) -> bool:
    return any(spin.when for _, spin in mode.variants)


def _drawn(mode: Mode, index: int) -> str:
    weight, spin = mode.variants[index]
    if not _has_conditions(mode):
        return f"{whole(weight)} in {whole(sum(variant.weight for variant in mode.variants))}"
    condition = f", and only if {condition_text(spin.when, spin)}" if spin.when else ""
    return f"with weight {whole(weight)}{condition}"


def _round_rules(game: Game) -> Iterator[Rule]:
    rules = game._rules
    follows = " A round is one paid spin and all that it starts." * bool(
        len(rules.modes) > 1 or rules.bonuses
    )
    yield "Bet", f"A round costs {counted(rules.bet, 'credit')}.{follows}"
    if rules.max_win is not None:
        credits = counted(rules.max_win * rules.bet, "credit")
        yield (
            "Most paid",
            f"A round pays at most {amount(rules.max_win)} times the bet ({credits}).",
        )
    if game.bets:
        costs = (f"{name} ({counted(other.bet, 'credit')})" for name, other in game.bets.items())
        yield "Other bets", f"{listed(costs)}."


def _retriggers(name: str, mode: Mode) -> str:
    awarded = {target for _, spin in mode.variants for target in _awarded_modes(spin)}
    sets_left = any("left" in dict(e.sets) for _, spin in mode.variants for e in spin.events)
    if not mode.retrigger or not awarded:
        sentences = ["Spins win no more spins."]
    elif name not in awarded:
        sentences = ["Spins win no more spins of this feature, but can start others."]
    elif mode.max_spins is None:
        sentences = ["Spins can win more spins, with no limit on their number."]
    else:
        sentences = ["Spins can win more spins."]
    if sets_left:
        sentences.append("An event can set the number of spins left.")
    if mode.max_spins is not None:
        sentences.append(
            f"One feature is awarded at most {counted(mode.max_spins, 'spin')} in all."
        )
    return " ".join(sentences)


def _awarded_modes(spin: Spin) -> set[str]:
    tables = (*spin.pays.values(), *(scatter.prizes for scatter in spin.scatters.values()))
    prizes = {*(prize for table in tables for prize in table), *(p.prize for p in spin.patterns)}
    awarded = {award.name for prize in prizes for award, _ in prize.awards if award.kind == "spins"}
    return awarded | {event.mode for event in spin.events if event.mode}


def _own_tables(model: Spin, spin: Spin) -> Iterator[Rule]:
    for topic, old, new in (
        ("Strips", _strips(model), _strips(spin)),
        ("Pays", _credits(model), _credits(spin)),
        ("Lines", model.lines, spin.lines or model.lines),
    ):
        if old != new:
            yield topic, f"It has its own {topic.lower()}." if new else "None."


def _strips(spin: Spin) -> list[object]:
    return [(reel.symbols, reel.weights) for reel in spin.strips]


def _credits(spin: Spin) -> dict[str, object]:
    return {name: [prize.credits for prize in table] for name, table in spin.pays.items()}


def _spin_rules(spin: Spin, rules: Rules, mode_name: str) -> dict[str, str]:
    mode = rules.modes[mode_name]
    found = {"Screen": _screen(spin), "Wins": _wins(spin)} | screen_rules(spin, bool(mode.hold))
    for name, members in spin.groups.items():
        found[f"Group {name}"] = f"Any mix of {listed(sorted(members))}."
    for pattern in spin.patterns:
        shown = " ".join(cell or "*" for cell in pattern.match)
        orders = len({other.match for other in spin.patterns if other.name == pattern.name})
        where = " in any order along a line" if orders > 1 else " on a line"
        found.setdefault(f"Pattern {pattern.name}", f"{shown}{where} wins {_prize(pattern.prize)}.")
    found |= _wilds(spin)
    for name, scatter in spin.scatters.items():
        found[f"Scatter {name}"] = _scatter(scatter, mode)
    awarding = [
        f"{_span(low, high)} {name} on a line start {awards_text(won_awards(prize.awards))}"
        for name, table in spin.pays.items()
        for low, high, prize in prize_spans(table)
        if prize.awards
    ]
    if awarding:
        found["Line awards"] = f"{listed(awarding)}. Such a win outranks any without an award."
    if spin.cascade is not None:
        found["Cascades"] = _cascade(spin)
    if spin.multiplier != 1:
        wins = "All wins" + " but jackpots" * bool(rules.jackpots)
        events = ", after the events" * bool(spin.events)
        found["Multiplier"] = f"{wins} are multiplied by {amount(spin.multiplier)}{events}."
    return found


def _screen(spin: Spin) -> str:
    reels = spin.reels
    heights = [_span(min(h for h, _ in reel.heights), reel.tallest) for reel in reels]
    rows = heights[0] if len(set(heights)) == 1 else listed(heights)
    text = f"{counted(len(reels), 'reel')} of {rows} row{'s' * (rows != '1')}."
    if any(len(reel.heights) > 1 for reel in reels):
        text += " Heights are drawn anew on each spin."
    weighted = any(len(set(reel.weights)) > 1 for reel in reels)
    who = (
        "Every cell stops by itself on its reel's strip"
        if spin.independent
        else "Reels stop independently"
    )
    return f"{text} {who}, " + (
        "by the weights of their stops." if weighted else "with all stops equally likely."
    )


def _wins(spin: Spin) -> str:
    match spin.wins:
        case "lines":
            return (
                f"{counted(len(spin.lines), 'line')}, read {_DIRECTIONS[spin.direction]}. "
                + _LINE_RULES[spin.line_rule]
            )
        case "ways":
            return (
                "A symbol pays for each way of taking one of it from each reel, from the leftmost "
                "reel on. Only its longest run pays, and symbols add up."
            )
        case "anywhere":
            return "A symbol pays once, by how many of it show anywhere on the screen."
    return "Each cluster of one symbol, joined by the sides of its cells, pays by its size."


def _wilds(spin: Spin) -> dict[str, str]:
    found = {}
    for name, wild in spin.wilds.items():
        barred = sorted(wild.barred - spin.wilds.keys())
        but = f" except {listed(barred)}" if barred else ""
        text = f"In a symbol win it stands for any symbol{but}."
        if others := [n for n, scatter in spin.scatters.items() if name not in scatter.symbols]:
            text += f" It does not count towards the scatter {listed(others, 'or')}."
        if wild.not_for:
            text += f" It does not stand for the wild {listed(sorted(wild.not_for), 'or')}."
        if wild.multiplier > 1:
            drawn = ", as each cell draws" * (len(wild.multipliers) > 1)
            factor = draw_text(wild.multipliers, whole)
            text += f" A win that it helps is multiplied by {factor}{drawn}."
        if wild.expands:
            text += " It covers its whole reel."
        if wild.spreads:
            text += f" {_spread(wild.spreads)}"
        if name in spin.pays:
            text += " Wilds alone pay only by their own pays, with no wild multiplier."
        elif not spin.pays.keys() & spin.wilds.keys():
            text += " Wilds alone count as the symbols that they stand for."
        found[f"Wild {name}"] = text
    if any(wild.multiplier > 1 for wild in spin.wilds.values()):
        found["Several wilds"] = f"In one win, {COMBINED[spin.wild_multipliers]}."
    return found


def _spread(spread: Spread) -> str:
    def step(cells: int, back: str, forth: str) -> list[str]:
        return [f"{abs(cells)} {forth if cells > 0 else back}"] if cells else []

    cells = (" ".join(step(x, "left", "right") + step(y, "up", "down")) for x, y in spread.cells)
    spared = listed([*sorted(spread.spare), "other wilds"])
    return (
        f"For symbol wins, copies of it cover these cells, counted from its own: "
        f"{', '.join(cells) or 'none'}. They leave {spared} alone, and do not spread."
    )


def _scatter(scatter: Scatter, mode: Mode) -> str:
    reels = [str(number) for number, counts in enumerate(scatter.on_reels, start=1) if counts]
    where = f"on reel{'s' * (len(reels) != 1)} {listed(reels)}" if reels else "on no reel"
    where = "anywhere" if all(scatter.on_reels) else where
    text = f"Counts {listed(sorted(scatter.symbols))} {where}."
    for low, high, prize in prize_spans(scatter.prizes):
        given = prize._replace(awards=given_awards(prize.awards, mode))
        if given.credits or given.awards:
            count = f"{low} or more" if low < high == len(scatter.prizes) - 1 else _span(low, high)
            text += f" With {count}, it gives {_prize(given)}."
    return text


def _cascade(spin: Spin) -> str:
    assert spin.cascade is not None
    refill = (
        "new cells each stop by themselves"
        if spin.independent
        else "the reel falls to refill from its strip"
    )
    text = f"Winning symbols are removed, and {refill}, until nothing wins."
    if set(spin.cascade.multipliers) != {1}:
        factors = ", ".join(f"×{amount(factor)}" for factor in spin.cascade.multipliers)
        text += f" The screens pay {factors} in turn; the last factor repeats."
    if spin.scatters and spin.cascade.count_scatters == "last":
        text += " Scatters count once, on the last screen."
    elif spin.scatters:
        text += " Scatters count on every screen, and are removed when they win."
    return text


def _award_rules(rules: Rules) -> Iterator[Rule]:
    for name, draw in rules.draws.items():
        total = sum(option.weight for option in draw.options)
        options = (
            f"{award_text('spins', draw.mode, spins)} at ×{amount(factor)} "
            f"({whole(weight)} in {whole(total)})"
            for weight, spins, factor in draw.options
        )
        yield (
            f"Draw {name}",
            f"Starts {listed(options, 'or')}. The multiplier holds for the whole feature.",
        )
    for name, bonus in rules.bonuses.items():
        yield f"Bonus {name}", _bonus(bonus)
    for name, credits in rules.jackpots.items():
        yield f"Jackpot {name}", f"Valued at its reset value of {counted(credits, 'credit')}."


def _bonus(bonus: Bonus) -> str:
    if bonus.replace:
        how = "One draw" if bonus.count == 1 else f"The sum of {bonus.count} draws"
    elif any(prize.stops for prize in bonus.prizes):
        how = f"Picks without replacement until a stop, {bonus.count} at most,"
    else:
        how = f"{counted(bonus.count, 'pick')} without replacement"
    if len(bonus.prizes) > _LISTED_PRIZES:
        amounts = [prize.credits for prize in bonus.prizes]
        span = f"{amount(min(amounts))} to {amount(max(amounts))}"
        return f"{how} from {counted(len(amounts), 'prize')} of {span} credits."
    prizes = (
        f"{amount(credits)}{' and stop' * stops} ({whole(weight)})"
        for weight, credits, stops in bonus.prizes
    )
    each = "weights" if bonus.replace else "copies"
    return f"{how} from these credits, with their {each}: {', '.join(prizes)}."


def _prize(prize: Prize) -> str:
    credits = [counted(prize.credits, "credit")] if prize.credits or not prize.awards else []
    return listed([*credits, *(award_text(*award) for award in won_awards(prize.awards))])


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"

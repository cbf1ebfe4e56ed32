"""In words, the keys that change a screen before it is read, or what its cells count for."""

from pyprobe.reports.numbers import amount, whole
from pyprobe.reports.slots.event_words import draw_text, reels_text
from pyprobe.reports.slots.wording import listed
from pyprobe.slots.model.rules import CellMultipliers, Drop, Spin, TopReel

COMBINED = {
    "largest": "only the largest multiplier counts",
    "product": "their multipliers are multiplied together",
    "sum": "their multipliers are added",
}
_SHARED = {
    "spin": "All on one spin turn into the same.",
    "reel": "All on one reel turn into the same, for the whole spin.",
    "cell": "Each cell draws for itself.",
}


def screen_rules(spin: Spin, holds: bool) -> dict[str, str]:
    """In the order in which a spin applies them."""
    found = {"Top reel": _top_reel(spin.top_reel, spin)} if spin.top_reel else {}
    for number, drop in enumerate(spin.drops, start=1):
        found[f"Drop {number}"] = _drop(
            drop, ["held cells"] * holds + ["earlier drops"] * (number > 1)
        )
    for name, reveal in spin.reveals.items():
        shared = f" {_SHARED[reveal.per]}" if len(reveal.into) > 1 else ""
        found[f"Reveal {name}"] = (
            f"As it lands, it turns into {draw_text(reveal.into, str)}.{shared}"
        )
    for name, chances in spin.values.items():
        verb = "draws" if len(chances) > 1 else "has"
        found[f"Value of {name}"] = (
            f"Each cell {verb} the value {draw_text(chances, amount)}, which only events read."
        )
    for name, stand_in in spin.counts_as.items():
        found[f"Symbol {name}"] = (
            f"It is {stand_in.symbol}, and one cell counts as {stand_in.count} of them. "
            "In a pattern it is one."
        )
    for name, chances in spin.boosts.items():
        found[f"Boost {name}"] = (
            "It stands for no symbol. Anywhere on a line, it multiplies that line's pay by "
            f"{draw_text(chances, whole)}, on top of any wild multiplier. With several boosts on a "
            f"line, {COMBINED[spin.wild_multipliers]}."
            + " A cascade removes it with that line's win."
            * bool(spin.cascade)
        )
    if spin.cell_multipliers:
        found["Cell multipliers"] = _cell_multipliers(spin.cell_multipliers)
    return found


def _top_reel(top: TopReel, spin: Spin) -> str:
    text = (
        f"A strip of {whole(len(top.reel.symbols))} stops lies across {reels_text(top.over)}, "
        "stops by itself, and adds one cell to each."
    )
    if len(set(top.reel.weights)) > 1:
        text += " Its stops are weighted."
    return text + " In a cascade it slides left, and refills from the right." * bool(spin.cascade)


def _drop(drop: Drop, taken: list[str]) -> str:
    apart = drop.per == "reel" and len(drop.reels) > 1
    spared = listed([*sorted(drop.spare), *taken])
    return (
        f"On the first screen, {drop.symbol} covers cells of {reels_text(drop.reels)}, all equally "
        f"likely. Their number{' on each reel' * apart} is {draw_text(drop.count, whole)}."
        + f" It leaves {spared} alone."
        * bool(spared)
    )


def _cell_multipliers(rule: CellMultipliers) -> str:
    steps = ", ".join(f"×{whole(step)}" for step in rule.steps)
    return (
        f"Each position goes through {steps}, one step for each screen on which it is in a symbol "
        f"win, and stays at the last. A win is multiplied by its positions above ×1; of several, "
        f"{COMBINED[rule.combine]}. All start afresh with each {rule.lasts}."
    )

"""The files of the format "json": the resolved game, its strips, test vectors and checksums."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from hashlib import file_digest
from itertools import zip_longest
from pathlib import Path
from typing import Any

from pyprobe.exact import exact_text
from pyprobe.progress import Progress
from pyprobe.slots.game import Game
from pyprobe.slots.handoff.exported import VectorSet
from pyprobe.slots.handoff.vector_search import Vector, VectorSearch
from pyprobe.slots.model.formulas import Formula
from pyprobe.slots.model.rules import NO_PRIZE, PrizeTable, Rules, Spin
from pyprobe.slots.reference import PlayedSpin, State, Step, Tile, outcomes_of
from pyprobe.slots.round.lowering import spins_of
from pyprobe.slots.run.simulator.plan import make_plan
from pyprobe.slots.spin.faces import landing_symbols

FORMAT = 1

Ids = Mapping[str, int]
_LARGEST_JSON_NUMBER = 2**53
_FLAT_LIST = re.compile(r"\[\n\s*([^\[\]{}]*?)\n\s*\]")


def write_bet(
    folder: Path, name: str, bets: Mapping[str, Game], progress: Progress | None
) -> VectorSet:
    """One bet's folder. A symbol has the same id in all bets."""
    game, rules = bets[name], bets[name]._rules
    make_plan(rules)  # It refuses a game that cannot be played.
    ids = {
        symbol: n
        for n, symbol in enumerate(
            sorted({s for bet in bets.values() for s in _symbols(bet._rules)})
        )
    }
    own = folder / name
    (own / "strips").mkdir(parents=True)
    head = {"format": FORMAT, "name": game.name, "hash": game.hash}

    resolved = _plain(rules)
    for number, (mode, played) in enumerate(rules.modes.items()):
        variants = resolved["modes"][mode]["variants"] = []
        for variant, (weight, spin) in enumerate(played.variants, 1):
            file = f"strips/{number}_{re.sub('[^A-Za-z0-9]+', '_', mode)[:40]}_{variant}.csv"
            _write_strips(own / file, spin, ids)
            variants.append(
                {
                    "variant": variant,
                    "weight": _plain(weight),
                    "strips_file": file,
                    **_spin(spin, ids),
                }
            )
    symbols = [{"id": number, "name": symbol} for symbol, number in ids.items()]
    _write_json(
        own / "game.json", {**head, "meta": dict(game.meta), "symbols": symbols, **resolved}
    )

    search = VectorSearch(rules)
    search.run(progress)
    vectors = [
        _vector(number, vector, rules, ids) for number, vector in enumerate(search.vectors, 1)
    ]
    _write_json(own / "vectors.json", {**head, "not_found": search.not_found, "vectors": vectors})
    covered = tuple(case for vector in search.vectors for case in vector.covers)
    return VectorSet(name, len(vectors), covered, tuple(search.not_found))


def write_checksums(folder: Path) -> None:
    lines = []
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
        lines.append(f"{digest}  {path.relative_to(folder).as_posix()}\n")
    (folder / "SHA256SUMS").write_bytes("".join(lines).encode())


def _write_json(path: Path, document: object) -> None:
    """A list of plain values takes one line. JSON text holds no line breaks of its own."""
    text = json.dumps(document, indent=1, ensure_ascii=False)
    text = _FLAT_LIST.sub(lambda found: "[" + re.sub(r"\n *", " ", found[1]) + "]", text)
    path.write_bytes(text.encode() + b"\n")


def _write_strips(path: Path, spin: Spin, ids: Ids) -> None:
    titles = [f"reel{n + 1}" for n in range(len(spin.reels))]
    titles += [key.removesuffix("_reel") for key in spin.other_strips]
    columns = {
        title: [ids[s] for s in reel.symbols]
        for title, reel in zip(titles, spin.strips, strict=True)
    }
    if any(set(reel.weights) != {1} for reel in spin.strips):
        columns |= {
            f"{t}_weight": list(reel.weights) for t, reel in zip(titles, spin.strips, strict=True)
        }
    with path.open("w", encoding="ascii", newline="") as file:
        rows = ((stop, *row) for stop, row in enumerate(zip_longest(*columns.values())))
        csv.writer(file, lineterminator="\n").writerows([("stop", *columns), *rows])


def _symbols(rules: Rules) -> Iterator[str]:
    for _, spin in spins_of(rules):
        yield from landing_symbols(spin)
        yield from (name for reveal in spin.reveals.values() for name, _ in reveal.into)
        yield from (*spin.wilds, *(name for name in spin.pays if name not in spin.groups))


def _plain(value: Any) -> Any:
    """A rule as JSON. A number that JSON would round is text, such as "1/3"."""
    if isinstance(value, Formula):
        return value.text
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        is_safe = value.denominator == 1 and abs(value.numerator) < _LARGEST_JSON_NUMBER
        return int(value) if is_safe else exact_text(value)
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, frozenset | tuple | list):
        return list(map(_plain, sorted(value) if isinstance(value, frozenset) else value))
    return value


def _spin(spin: Spin, ids: Ids) -> dict[str, Any]:
    def rows(table: PrizeTable) -> list[Any]:
        return [{"count": n, **_plain(prize)} for n, prize in enumerate(table) if prize != NO_PRIZE]

    plain: dict[str, Any] = _plain(spin)
    for reel in (*plain["reels"], *(plain[key]["reel"] for key in spin.other_strips)):
        reel["symbols"] = [ids[symbol] for symbol in reel["symbols"]]
    # Lists, since their order settles ties.
    plain["pays"] = [
        {"name": name, "id": ids.get(name), "prizes": rows(table)}
        for name, table in spin.pays.items()
    ]
    plain["wilds"] = [
        {"name": name, "id": ids[name], **wild} for name, wild in plain["wilds"].items()
    ]
    for name, scatter in spin.scatters.items():
        plain["scatters"][name]["prizes"] = rows(scatter.prizes)
    return plain


def _vector(number: int, vector: Vector, rules: Rules, ids: Ids) -> Any:
    win = sum(played.credits for played in vector.spins)
    if vector.kind == "round":
        win = rules.paid(win)
    spins = [_played(played, ids) for played in vector.spins]
    return _plain(
        {"id": number, "kind": vector.kind, "covers": vector.covers, "win": win, "spins": spins}
    )


def _played(played: PlayedSpin, ids: Ids) -> dict[str, Any]:
    draws = {
        k: v for k, v in outcomes_of([played]).items() if k not in ("variant", "stop", "height")
    }
    return {
        "mode": played.state.mode,
        "variant": played.variant + 1,
        **played.screens.stops._asdict(),
        "draws": draws,
        "state": _state(played.state, ids),
        "screens": [_screen(step, ids) for step in played.screens.steps],
        "events": [
            {
                "name": ran.event.name,
                "screen": ran.screen,
                "before": ran.win_before,
                "after": ran.win_after,
            }
            for ran in played.settled.events
        ],
        "multiplier": played.settled.multiplier,
        "awards": played.settled.awards,
        "prizes": played.prizes,
        "features": [_state(state, ids) for state in played.started],
        "state_after": _state(played.settled.after, ids),
        "win": played.credits,
    }


def _state(state: State, ids: Ids) -> dict[str, Any]:
    def held(tile: Tile | str) -> dict[str, Any]:
        if isinstance(tile, str):
            return {"id": ids[tile]}
        return {"id": ids[tile.symbol], "value": tile.value, "multiplier": tile.multiplier}

    cells = [{"cell": cell, **held(tile)} for cell, tile in state.held]
    return state._asdict() | {"counters": dict(state.counters), "held": cells}


def _screen(step: Step, ids: Ids) -> dict[str, Any]:
    wins = [
        {
            **win.source._asdict(),
            "count": win.length,
            "line": None if win.line is None else win.line + 1,
            "cells": win.cells,
            "pay": win.prize.credits,
            "ways": win.ways,
            "multiplier": win.wild_multiplier * win.boost * win.cell_multiplier * times,
            "win": win.credits * times,
        }
        for win, times in step.paid
    ]
    return {
        "symbols": [[ids[symbol] for symbol in reel] for reel in step.screen],
        "top": [ids[tile.symbol] for (_, row), tile in step.tiles.items() if row < 0],
        "wins": wins,
        "removed": step.removed,
    }

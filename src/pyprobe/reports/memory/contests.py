"""Games of several players, as blocks and JSON."""

from pyprobe.memory.table import TableGame
from pyprobe.memory.two_players import Duel, Endings
from pyprobe.reports.document import Block, Facts, Heading, Table
from pyprobe.reports.json_output import Json, distribution, figure
from pyprobe.reports.memory.lengths import histogram, position_json, setup_json
from pyprobe.reports.memory.wording import position_title, setup_title
from pyprobe.reports.numbers import decimal, fraction, percent

_MOVES = {
    "two_new": "turn a new card, and another if its partner is not known",
    "one_new": "turn a new card, and a known one if its partner is not known",
    "pass": "pass, by turning two known cards",
    "known_pair": "take the known pair",
}
_ENDINGS = {
    "win_probability": "The mover wins",
    "draw_probability": "A draw",
    "loss_probability": "The mover loses",
    "pass_probability": "The game ends by passing",
}


def duel_blocks(duel: Duel, endings: Endings | None) -> list[Block]:
    rows = [[move, fraction(value), _MOVES[move]] for move, value in duel.move_values.items()]
    blocks: list[Block] = [
        Heading(f"{position_title(duel.position)}: two players at their best"),
        Facts(
            "",
            [
                ("Expected lead of the mover, in pairs", fraction(duel.value)),
                ("Best move", " or ".join(duel.best_moves)),
            ],
        ),
        Table("", ["Move", "Lead", "Meaning"], rows, left=(0, 2)),
    ]
    if endings:
        chances = [(label, percent(getattr(endings, key))) for key, label in _ENDINGS.items()]
        note = "Of moves that are equally good, the players make the first in the table above."
        blocks += [Facts("", chances), histogram(endings.lead, "final lead")._replace(note=note)]
    return blocks


def duel_json(duel: Duel, endings: Endings | None) -> Json:
    return {
        "position": position_json(duel.position),
        "value": figure(duel.value),
        "best_moves": duel.best_moves,
        "move_values": {move: figure(value) for move, value in duel.move_values.items()},
        **{key: figure(getattr(endings, key)) if endings else None for key in _ENDINGS},
        "lead": distribution(endings.lead) if endings else None,
    }


def table_blocks(game: TableGame) -> list[Block]:
    seats = zip(game.win_probabilities, game.shared_win_probabilities, game.pairs_won, strict=True)
    rows = [
        [str(seat), percent(alone), percent(shared), decimal(pairs.mean)]
        for seat, (alone, shared, pairs) in enumerate(seats, 1)
    ]
    return [
        Heading(f"{setup_title(game)}, {game.players} players who never pass"),
        Table("", ["Seat", "Wins alone", "Shares the win", "Mean pairs"], rows, left=()),
        Facts("", [("A draw for first place", percent(game.draw_probability))]),
    ]


def table_json(game: TableGame) -> Json:
    return {
        **setup_json(game),
        "players": game.players,
        "win_probabilities": list(map(figure, game.win_probabilities)),
        "shared_win_probabilities": list(map(figure, game.shared_win_probabilities)),
        "draw_probability": figure(game.draw_probability),
        "pairs_won": list(map(distribution, game.pairs_won)),
        "lead": distribution(game.lead),
    }

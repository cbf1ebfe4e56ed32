"""Games small enough for any backend."""

LINE_GAME = {
    "name": "Quay",
    "rows": 2,
    "reels": ["A B W S B", "W B B S", "A W B S"],
    "lines": [[0, 0, 0], [0, 1, 0]],
    "pays": {"A": {2: 1, 3: 5}, "B": {3: 0.5}, "W": {2: 2, 3: 9}},
    "wilds": {"W": {"multiplier": 2}},
    "scatters": {"S": {"pays": {3: 4}, "spins": {3: 2}}},
    "modes": {
        "free": {"reels": ["A B S", "A B S", "A W S B"], "weights": [[1, 3, 1], [2, 2, 1], [1] * 4]}
    },
    "max_win": 40,
}
CASCADE_GAME = {
    "rows": 2,
    "wins": "anywhere",
    "reels": ["A B C D A E", "B A D C E", "C A E B D"],
    "pays": {"A": {"3-4": 2, "5+": 7}, "B": {"3+": 1}},
    "cascade": {"multipliers": [1, 2]},
}
SCRIPT = "<script>alert(1)</script>"
NAMES = [SCRIPT, "$x^$", "{{7*7}}", "龍", '"><img/src=x>']
HOSTILE_GAME = {
    "name": "</title></style>" + SCRIPT,
    "reels": [NAMES, NAMES],
    "pays": {name: {2: 3} for name in NAMES[:4]},
    "scatters": {NAMES[4]: {"spins": {2: 1}, "mode": SCRIPT}},
    "modes": {SCRIPT: {"reels": [NAMES[::-1], NAMES], "lines": [[0, 0]]}},
}

"""The benchmark's slot games, as plain dicts.

Whatever --against runs may import only what the other build has too, so not the tests' helpers.
"""

import json
import random
from pathlib import Path

import pytest

from pyprobe.backends.selector import why_missing

FOLDER = Path(__file__).with_name("games")


def needs(backend):
    return pytest.mark.skipif(bool(why_missing(backend)), reason=f"needs the backend {backend}")


def stored(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def resized(name, stops=None, lines=None, **keys):
    """A stored game with its strips cut or lengthened, fewer lines, or other keys."""
    spec = stored(name) | keys
    if stops:
        rng = random.Random(1)
        strips = [reel.split() for reel in spec["reels"]]
        spec["reels"] = [" ".join((s + rng.choices(s, k=stops))[:stops]) for s in strips]
    if lines:
        spec["lines"] = spec["lines"][:lines]
    return spec

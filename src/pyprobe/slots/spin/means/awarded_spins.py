"""The joint weights of the free spins that one spin awards, which a cap on spins depends on."""

from collections import Counter
from operator import add

from pyprobe.slots.model.rules import Award, Awards, Prize, Reel, Scatter, Spin
from pyprobe.slots.spin.means.anywhere_hits import convolve
from pyprobe.slots.spin.means.windows import weigh

Counts = tuple[int, ...]
"""The cells that each scatter counts."""


def feature_weights(spin: Spin) -> dict[Awards, int]:
    """The weight of each set of `spins` and `draw` awards, which only scatters give."""
    scatters = [s for s in spin.scatters.values() if any(map(_features, s.prizes))]
    if not scatters:
        return {(): spin.cycle}
    reels = (_scatter_weights(reel, at, scatters) for at, reel in enumerate(spin.reels))
    weights: Counter[Awards] = Counter()
    for counts, weight in convolve(reels, _add_counts).items():
        numbers: Counter[Award] = Counter()
        for scatter, count in zip(scatters, counts, strict=True):
            numbers.update(_features(scatter.prizes[count]))
        weights[tuple(sorted(numbers.items()))] += weight
    return dict(sorted(weights.items()))


def _features(prize: Prize) -> dict[Award, int]:
    return {award: number for award, number in prize.awards if award.starts_spins}


def _add_counts(first: Counts, second: Counts) -> Counts:
    return tuple(map(add, first, second))


def _scatter_weights(reel: Reel, at: int, scatters: list[Scatter]) -> Counter[Counts]:
    counted = [scatter.symbols if scatter.on_reels[at] else frozenset() for scatter in scatters]
    weights: Counter[Counts] = Counter()
    for height, height_weight in reel.heights:
        by_stop = zip(*(reel.window_counts(symbols, height) for symbols in counted), strict=True)
        for counts, weight in weigh(by_stop, reel.weights).items():
            weights[counts] += weight * height_weight
    return weights

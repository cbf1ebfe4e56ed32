"""The best candidate so far on a line whose runs may start on any reel.

Every open run would carry the weights of all earlier winners, and so the square of the symbols.
It carries the number of a shared pool of them instead, with the best candidate since.
"""

from collections.abc import Mapping

from pyprobe.slots.spin.means.line_reader import LineWin

Best = tuple[LineWin, ...]
"""One candidate, or none."""
Pooled = tuple[int, Best]

EMPTY: Pooled = (0, ())


class Pools:
    def __init__(self) -> None:
        self._pools: list[dict[Best, int]] = [{(): 1}]

    @staticmethod
    def remember(known: Pooled, ended: tuple[LineWin, ...], _reel: int) -> Pooled:
        return known[0], max(known[1], ended[:1])

    def gather(self, memories: Mapping[Pooled, int]) -> dict[Pooled, int]:
        self._pools.append(self.winners(memories))
        return {(len(self._pools) - 1, ()): 1}

    def winners(self, memories: Mapping[Pooled, int]) -> dict[Best, int]:
        """The weight with which each candidate is the best, of its pool and since."""
        by_pool: dict[int, dict[Best, int]] = {}
        for (number, best), weight in memories.items():
            by_pool.setdefault(number, {})[best] = weight
        totals: dict[Best, int] = {}
        for number, since in by_pool.items():
            pool = self._pools[number]
            pool_below = since_up_to = 0
            for best in sorted(pool | since):
                pooled, later = pool.get(best, 0), since.get(best, 0)
                since_up_to += later
                totals[best] = totals.get(best, 0) + pooled * since_up_to + later * pool_below
                pool_below += pooled
        return {best: weight for best, weight in totals.items() if weight}

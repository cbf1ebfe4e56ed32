"""The system x = b + Qx, where Q holds the mean number of each node's children.

Its strongly connected components are solved in order. Within one, a few nodes that cut every
circle are solved together, and the others follow from them by substitution.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyprobe.slots.round.arithmetic import Arithmetic, Number
from pyprobe.stats.components import Component

if TYPE_CHECKING:
    from pyprobe.slots.round.float_circles import FloatCircles

Row = dict[int, Number]


class EndlessError(Exception):
    """A node leads back to itself once or more on average, or too nearly so to tell."""

    def __init__(self, node: int, rate: Number | None = None, direct: bool = True) -> None:
        self.node, self.rate, self.direct = node, rate, direct


class LinearSystem:
    """Raises `EndlessError` unless every solution is finite."""

    def __init__(self, rows: list[Row], order: list[Component], arithmetic: Arithmetic) -> None:
        self._rows, self.order, self._arithmetic = rows, order, arithmetic
        self._repeats: Row = {}
        self._circles: dict[int, _ExactCircles | FloatCircles] = {}
        for component in order:
            for node in component.rest:
                if (rate := rows[node].get(node)) is not None:
                    if not rate < 1:
                        raise EndlessError(node, rate)
                    self._repeats[node] = 1 / (1 - rate)
            if component.cuts:
                self._circles[component.cuts[0]] = self._prepare(component)

    def solve(self, own: Sequence[Number]) -> list[Number]:
        found: list[Number] = [0] * len(own)
        for component in self.order:
            self.solve_component(component, own, found)
        return found

    def solve_component(
        self, component: Component, own: Sequence[Number], found: list[Number]
    ) -> None:
        """Fill in its nodes, which are 0 in `found`, from the nodes that it leads to."""
        if not component.cuts:
            self._substitute(component.rest, own, found)
            return
        if self._arithmetic.exact:
            self._substitute(component.rest, own, found)
        circles = self._circles[component.cuts[0]]
        known = [self._image(node, own, found) for node in circles.nodes]
        for node, value in zip(circles.nodes, circles.solve(known), strict=True):
            found[node] = value
        if self._arithmetic.exact:
            self._substitute(component.rest, own, found)

    def transposed(self) -> LinearSystem:
        columns: list[Row] = [{} for _ in self._rows]
        for node, row in enumerate(self._rows):
            for child, rate in row.items():
                columns[child][node] = rate
        order = [Component(cuts, rest[::-1]) for cuts, rest in reversed(self.order)]
        return LinearSystem(columns, order, self._arithmetic)

    def _image(self, node: int, own: Sequence[Number], found: list[Number]) -> Number:
        if not (row := self._rows[node]):
            return own[node]
        return self._arithmetic.dot(
            [(own[node],), *((n, found[child]) for child, n in row.items())]
        )

    def _substitute(self, nodes: list[int], own: Sequence[Number], found: list[Number]) -> None:
        for node in nodes:
            found[node] = 0
            total = self._image(node, own, found)
            found[node] = total * self._repeats[node] if node in self._repeats else total

    def _prepare(self, component: Component) -> _ExactCircles | FloatCircles:
        if not self._arithmetic.exact:
            from pyprobe.slots.round.float_circles import FloatCircles

            circles = FloatCircles(component.nodes, self._rows)
            if not circles.is_finite():
                raise EndlessError(component.cuts[0])
            return circles
        # How often each node leads to each cut, without passing another.
        leads: dict[int, Row] = {cut: {place: 1} for place, cut in enumerate(component.cuts)}

        def onward(node: int, factor: Number = 1) -> Row:
            sums: Row = {}
            for child, rate in self._rows[node].items():
                for place, times in leads.get(child, {}).items():
                    sums[place] = sums.get(place, 0) + rate * times
            return sums if factor == 1 else {place: n * factor for place, n in sums.items()}

        for node in component.rest:
            leads[node] = onward(node, self._repeats.get(node, 1))
        return _ExactCircles(component.cuts, [onward(cut) for cut in component.cuts])


class _ExactCircles:
    """The nodes that cut every circle of a component, which are solved together."""

    def __init__(self, cuts: list[int], rates: list[Row]) -> None:
        self.nodes = cuts
        if len(cuts) == 1:
            self._matrix = 1 - rates[0][0]
            if self._matrix <= 0:
                raise EndlessError(cuts[0], rates[0][0], direct=False)
            return
        from flint import fmpq_mat

        self._matrix = fmpq_mat(len(cuts), len(cuts))
        for place, row in enumerate(rates):
            self._matrix[place, place] = 1
            for other, rate in row.items():
                self._matrix[place, other] -= rate
        # The mean numbers of steps come out above 0 exactly when they are finite.
        try:
            steps = self.solve([1] * len(cuts))
        except ZeroDivisionError:
            raise EndlessError(cuts[0]) from None
        if min(steps) <= 0:
            raise EndlessError(cuts[steps.index(min(steps))])

    def solve(self, known: list[Number]) -> list[Number]:
        if len(known) == 1:
            return [known[0] / self._matrix]
        from flint import fmpq_mat

        return list(self._matrix.solve(fmpq_mat(len(known), 1, known)).entries())

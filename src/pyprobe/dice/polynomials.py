"""Three ways to hold a generating polynomial. Each adds with + and scales with *."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyprobe.stats.convolution import Terms, from_dense


class Packed:
    """One integer, with a field of whole bytes for each coefficient. Quickest to shift and add."""

    one = 1

    def __init__(self, largest_coefficient: int) -> None:
        self._width = (largest_coefficient.bit_length() + 7) // 8
        self.bits = 8 * self._width

    def shifted(self, polynomial: int, power: int) -> int:
        return polynomial << power * self.bits

    def terms(self, polynomial: int) -> Terms:
        width, read = self._width, int.from_bytes
        data = polynomial.to_bytes((polynomial.bit_length() + 7) // 8, "little")
        return from_dense([read(data[i : i + width], "little") for i in range(0, len(data), width)])


class Dense:
    """FLINT's list of coefficients. Quickest to multiply."""

    def __init__(self) -> None:
        from flint import fmpz_poly

        self._make = fmpz_poly

    def of(self, terms: Terms) -> Any:
        return self.shifted(self._make(terms.dense()), terms.outcomes[0])

    def shifted(self, polynomial: Any, power: int) -> Any:
        return polynomial.left_shift(power)

    def composed(self, coefficients: Sequence[int], inner: Any) -> Any:
        return self._make(list(coefficients))(inner)

    def terms(self, polynomial: Any) -> Terms:
        return from_dense([int(polynomial[power]) for power in range(len(polynomial))])


class Sparse:
    """FLINT's list of terms, for faces that lie far apart."""

    def __init__(self) -> None:
        from flint import fmpz_mpoly_ctx

        self._ring: Any = fmpz_mpoly_ctx.get(("x",), "lex")
        self.one = self._ring.constant(1)

    def of(self, terms: Terms) -> Any:
        return self._ring.from_dict({(power,): w for power, w in zip(*terms, strict=True)})

    def shifted(self, polynomial: Any, power: int) -> Any:
        return polynomial * self._ring.from_dict({(power,): 1})

    def composed(self, coefficients: Sequence[int], inner: Any) -> Any:
        value = self._ring.constant(0)
        for coefficient in reversed(coefficients):
            value = value * inner + coefficient
        return value

    def terms(self, polynomial: Any) -> Terms:
        powers = [int(power) for (power,) in reversed(polynomial.monoms())]
        return Terms(powers, [int(weight) for weight in reversed(polynomial.coeffs())])

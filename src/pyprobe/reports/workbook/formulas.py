"""Spreadsheet formulas that carry their values, so that a viewer has no need to calculate."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from pyprobe.exact import Exact, exact_text
from pyprobe.tables.addresses import address

_SUM, _PRODUCT, _ATOM = range(3)


class NotLive(Exception):  # noqa: N818
    """Formulas cannot give this game's RTP. The message ends a sentence that says why."""


class Term:
    """A formula or a part of one. Users' text is never in it: it refers to a cell instead."""

    __slots__ = ("_binding", "text", "value")

    def __init__(self, text: str, value: Any, binding: int = _ATOM) -> None:
        self.text = text
        self.value = value
        self._binding = binding

    def __add__(self, other: Operand) -> Term:
        return total((self, other))

    def __sub__(self, other: Operand) -> Term:
        right = term(other)
        return Term(f"{self.text}-{right._within(_PRODUCT)}", self.value - right.value, _SUM)

    def __mul__(self, other: Operand) -> Term:
        return product((self, other))

    def __truediv__(self, other: Operand) -> Term:
        right = term(other)
        value = Fraction(1, right.value) if isinstance(right.value, int) else 1 / right.value
        text = f"{self._within(_PRODUCT)}/{right._within(_ATOM)}"
        return Term(text, self.value * value, _PRODUCT)

    def _within(self, binding: int) -> str:
        return self.text if self._binding >= binding else f"({self.text})"


Operand = Term | Exact


class Ref(Term):
    """A cell."""

    __slots__ = ("column", "row", "sheet")

    def __init__(self, sheet: str, row: int, column: int, value: Any) -> None:
        super().__init__(f"'{sheet}'!{address(row, column)}", value)
        self.sheet, self.row, self.column = sheet, row, column


def term(operand: Operand) -> Term:
    if isinstance(operand, Term):
        return operand
    return Term(exact_text(operand), operand, _ATOM if operand.denominator == 1 else _PRODUCT)


def total(operands: Iterable[Operand]) -> Term:
    terms = [part for part in map(term, operands) if part.text != "0"] or [term(0)]
    if len(terms) == 1:
        return terms[0]
    return Term("+".join(part.text for part in terms), sum(part.value for part in terms), _SUM)


def product(operands: Iterable[Operand]) -> Term:
    terms = [part for part in map(term, operands) if part.text != "1"] or [term(1)]
    if len(terms) == 1 or any(part.text == "0" for part in terms):
        return terms[0] if len(terms) == 1 else term(0)
    text = "*".join(part._within(_PRODUCT) for part in terms)
    return Term(text, prod(part.value for part in terms), _PRODUCT)


def span(first: Ref, last: Ref) -> str:
    """The range from one cell to another."""
    return f"{first.text}:{address(last.row, last.column)}"


def sum_of(cells: Sequence[Ref]) -> Term:
    """The sum of cells that stand in one row or column."""
    if len(cells) < 2:
        return total(cells)
    return Term(f"SUM({span(cells[0], cells[-1])})", sum(cell.value for cell in cells))


def product_of(cells: Sequence[Ref]) -> Term:
    if len(cells) < 2:
        return product(cells)
    return Term(f"PRODUCT({span(cells[0], cells[-1])})", prod(cell.value for cell in cells))


def dot(*vectors: Sequence[Ref]) -> Term:
    """The sum of the products of rows or columns of cells, which are alike in length."""
    ranges = ",".join(span(vector[0], vector[-1]) for vector in vectors)
    values = ([cell.value for cell in vector] for vector in vectors)
    return Term(f"SUMPRODUCT({ranges})", sum(map(prod, zip(*values, strict=True))))


def ratio(top: Operand, bottom: Term, otherwise: str | int = 0) -> Term:
    """A quotient whose divisor may be 0."""
    quotient = term(top) / Term(bottom.text, bottom.value or 1, bottom._binding)
    shown = f'"{otherwise}"' if isinstance(otherwise, str) else otherwise
    value = quotient.value if bottom.value else otherwise
    return Term(f"IF({bottom.text}=0,{shown},{quotient.text})", value)

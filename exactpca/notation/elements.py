"""Terms and field elements as formulas, exact or rounded."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from flint import arb, fmpq

from exactpca.algebra.decide import approximate
from exactpca.algebra.expressions import to_sympy
from exactpca.algebra.fields import RATIONALS, Element, Field
from exactpca.algebra.functions import close, radical
from exactpca.algebra.places import Place, square_root
from exactpca.algebra.terms import ZERO, Term, number
from exactpca.notation.formula import Formula, formula, grid, join
from exactpca.notation.writer import Writer, Written, named
from exactpca.notation.writing import bracketed, write_complex

_GUARD_DIGITS = 12
_EDGE = 4
"""How many rows or columns stand before the dots of a shortened matrix."""


def written(term: Term) -> Written:
    return Writer()(to_sympy(term))


def has_symbols(term: Term) -> bool:
    return term.is_open and close(term).is_open


def rounded(term: Term, digits: int = 4) -> Formula:
    """A term without symbols, to significant digits.

    >>> rounded(radical(number(175)))
    13.23
    """
    value = approximate(term, 4 * (digits + _GUARD_DIGITS))
    return write_complex(_decimal(value.real, digits), _decimal(value.imag, digits), digits)


def _decimal(part: arb, digits: int) -> Decimal:
    if part.contains(0):
        return Decimal(0)
    mantissa, _, exponent = part.mid_rad_10exp(digits + _GUARD_DIGITS)
    return Decimal(f"{Decimal(f'{mantissa}e{exponent}'):.{digits + _GUARD_DIGITS - 2}e}")


def shortened(rows: int, columns: int, entry: Callable[[int, int], Formula], most: int) -> Formula:
    """A matrix, with dots for its middle if it has more than `most` rows or columns. Only what shows is worked out.

    >>> shortened(1, 9, lambda i, j: formula("{}", j), most=8)
    [0 1 2 3 ⋯ 8]
    """
    down, across = ([*range(size)] if size <= most else [*range(_EDGE), None, size - 1] for size in (rows, columns))

    def cell(i: int | None, j: int | None) -> Formula:
        if i is None or j is None:
            return formula("⋱" if i is j else "⋮" if i is None else "⋯")
        return entry(i, j)

    return grid([cell(i, j) for j in across] for i in down)


class Numbers:
    """A field, and how to write its elements.

    The elements of an extension by an eigenvalue get their values at a `place`. With a `variable` they are
    written as polynomials in it.
    """

    def __init__(self, field: Field, place: Place | None = None, variable: str | None = None) -> None:
        self.field, self.place, self.variable = field, place, variable

    def term(self, x: Element) -> Term:
        return self.place.value(x) if self.place else self.field.term(x)

    def written(self, x: Element) -> Written:
        if self.variable:
            return Numbers(x.field.base).polynomial(x.poly.coeffs(), self.variable)
        return written(self.term(x))

    def polynomial(self, coefficients: Sequence[Element], variable: str) -> Written:
        return Writer().polynomial([to_sympy(self.term(c)) for c in coefficients], named(variable))

    def write(self, x: Element) -> Formula:
        return Formula(self.written(x).atom)

    def matrix(self, matrix: Any, most: int = 10) -> Formula:
        return shortened(matrix.nrows(), matrix.ncols(), lambda i, j: self.write(matrix[i, j]), most)

    def tuple(self, vector: Sequence[Element]) -> Formula:
        """A column vector, on one line."""
        return formula("{}ᵀ", bracketed(join(", ", map(self.write, vector))))

    def root(self, x: Element) -> Term:
        """The square root of an element that is not negative, with its square factors taken out."""
        if not x:
            return ZERO
        if not self.place and not self.field.is_algebraic:
            return square_root(self.field, x)
        term = self.term(x)
        if term.op != "surd" or len(term.data) == 1:
            return radical(term)
        outside: fmpq = RATIONALS.split_square(RATIONALS.content(term.data.values()))[0]
        return number(outside) * radical(term / number(outside * outside))

"""Terms and field elements as formulas, exact or rounded."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb, fmpq

from exactpca.algebra.decide import approximate
from exactpca.algebra.expressions import rational, to_sympy
from exactpca.algebra.fields import RATIONALS, Element, Field, Matrix
from exactpca.algebra.functions import radical
from exactpca.algebra.places import Place
from exactpca.algebra.radicals import positive_root
from exactpca.algebra.terms import Term, number, surd
from exactpca.notation.formula import Formula, formula, grid, join
from exactpca.notation.typography import superscript
from exactpca.notation.writer import DECIMAL_PLACES, SUM, Writer, Written, named, quotient
from exactpca.notation.writing import bracketed, write_complex

DIGITS = 4
MOST_LINES = 10
"""The rows or columns past which a matrix in the middle of some working is shortened."""
_GUARD_DIGITS = 12
_MOST_EXPONENT = 10**8
"""Safely within what a `Decimal` holds on any platform."""
_EDGE = 4


def rounded(value: Any, digits: int = DIGITS) -> Formula:
    """A ball, or a term without symbols, to significant digits.

    >>> rounded(radical(number(175)))
    13.23
    """
    if isinstance(value, Term):
        value = approximate(value, 4 * (digits + _GUARD_DIGITS))
    mantissa, _, exponent = value.real.mid_rad_10exp(digits + _GUARD_DIGITS)
    if abs(exponent) > _MOST_EXPONENT and value.imag.is_zero():  # as is a density far from its mean
        lead, _, power = f"{Decimal(str(mantissa)):.{digits - 1}e}".partition("e")
        return formula("{}×10{}", lead.replace("-", "−"), superscript(exponent + int(power)))
    return write_complex(_decimal(value.real, digits), _decimal(value.imag, digits), digits)


def _decimal(part: arb, digits: int) -> Decimal:
    if part.contains(0):
        return Decimal(0)
    mantissa, _, exponent = part.mid_rad_10exp(digits + _GUARD_DIGITS)
    return Decimal(f"{Decimal(f'{mantissa}e{exponent}'):.{digits + _GUARD_DIGITS - 2}e}")


def kept_lines(size: int, most: int) -> list[int]:
    """The rows or columns that a shortened matrix shows."""
    return [*range(size)] if size <= most else [*range(_EDGE), size - 1]


def shortened(rows: int, columns: int, entry: Callable[[int, int], Formula], most: int = MOST_LINES) -> Formula:
    """A matrix, with dots for its middle if it has more than `most` rows or columns. Only what shows is worked out.

    >>> shortened(1, 9, lambda i, j: formula("{}", j), most=8)
    [0 1 2 3 ⋯ 8]
    """
    cells = [[entry(i, j) for j in kept_lines(columns, most)] for i in kept_lines(rows, most)]
    if rows > most:
        cells.insert(_EDGE, [formula("⋮")] * len(cells[0]))
    for i, row in enumerate(cells if columns > most else ()):
        row.insert(_EDGE, formula("⋱" if rows > most and i == _EDGE else "⋯"))
    return grid(cells)


def _rational(value: fmpq, decimals: bool) -> Written:
    """Most entries are whole numbers, which need no sympy."""
    if value.q != 1:
        return Writer(decimals=decimals)(rational(value))
    text = str(value.p)
    return Written("−" + text[1:], text, SUM) if text[0] == "-" else Written(text, text)


@lru_cache(maxsize=1024)
def _surd(parts: tuple[tuple[int, fmpq], ...], decimals: bool) -> Written:
    """The same few roots recur all through a solution."""
    return Writer(decimals=decimals)(to_sympy(surd(dict(parts))))


class Numbers(NamedTuple):
    """A field, and how to write its elements.

    The elements of an extension by an eigenvalue get their values at a `place`. With a `variable` they are
    written as polynomials in it.
    """

    field: Field
    decimals: bool = False
    place: Place | None = None
    variable: str | None = None

    @classmethod
    def of(cls, field: Field, matrix: Matrix) -> "Numbers":
        """A matrix that looks like measurements, with tenths or hundredths, is worked in decimals."""
        denominator = int(matrix.numer_denom()[1]) if field is RATIONALS else 1
        return cls(field, denominator % 10 == 0 and 10**DECIMAL_PLACES % denominator == 0)

    def at(self, place: Place, variable: str = "λ") -> "Numbers":
        """Those of an eigenvalue, which is called `variable` if it has no radical form."""
        if place.extension.degree == 1:
            return self
        return Numbers(place.extension, self.decimals, place, variable if place.is_named else None)

    def lifted(self, matrix: Matrix) -> Matrix:
        """A matrix over the field of the entries, over this one."""
        if not self.place:
            return matrix
        return self.field.matrix([list(map(self.place.extension.lift, row)) for row in matrix.tolist()])

    def term(self, x: Element) -> Term:
        return self.place.value(x) if self.place else self.field.term(x)

    def spell(self, term: Term) -> Written:
        if (value := term.rational) is not None:
            return _rational(value, self.decimals)
        if term.op == "surd":
            return _surd(tuple(term.data.items()), self.decimals)
        return Writer(decimals=self.decimals)(to_sympy(term))

    def written(self, x: Element) -> Written:
        if self.field is RATIONALS:
            return _rational(x, self.decimals)
        if self.variable:
            return Numbers(x.field.base, self.decimals).polynomial(x.poly.coeffs(), self.variable)
        if self.place and not self.field.is_algebraic and x.poly.degree() > 0:
            below = self.field.one / self._shown_content([x, self.field.one])
            return quotient(self.spell(self.term(x * below)), self.spell(self.term(below)))
        return self.spell(self.term(x))

    def polynomial(self, coefficients: Sequence[Element], variable: str) -> Written:
        writer = Writer(decimals=self.decimals)
        return writer.polynomial([to_sympy(self.term(c)) for c in coefficients], named(variable))

    def write(self, x: Element) -> Formula:
        return Formula(self.written(x).atom)

    def matrix(self, matrix: Matrix) -> Formula:
        return shortened(matrix.nrows(), matrix.ncols(), lambda i, j: self.write(matrix[i, j]))

    def inline(self, vector: Sequence[Element]) -> Formula:
        """A column vector, on one line."""
        return formula("{}ᵀ", bracketed(join(", ", map(self.write, vector))))

    def cleared(self, vector: Sequence[Element]) -> list[Element]:
        """The positive multiple of a non-zero vector that shows no denominator and no common factor."""
        divisor = self._shown_content(vector) if self.place else self.field.content(vector)
        return [x / divisor for x in vector]

    def _shown_content(self, xs: Iterable[Element]) -> Element:
        """In its field (1 + √5)/2 is whole, but a reader sees a denominator."""
        assert self.place is not None
        extension = self.place.extension
        return extension.lift(extension.base.content([c for x in xs for c in self.place.coefficients(x)]))

    def root(self, x: Element) -> Term:
        """The square root of an element that is not negative, with its square factors taken out."""
        if not self.field.is_algebraic and not (self.place and x.poly.degree() > 0):
            return positive_root(x.field.base, x.poly[0]) if self.place else positive_root(self.field, x)
        term = self.term(x)
        if term.op != "surd" or len(term.data) <= 1:
            return radical(term)
        outside = RATIONALS.split_square(RATIONALS.content(term.data.values()))[0]
        return number(outside) * radical(term / number(outside * outside))

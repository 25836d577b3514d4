"""Quotients of integer polynomials in symbols, and in values such as π or cos θ that act like symbols."""

from __future__ import annotations

import copyreg
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations
from math import comb, prod
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx, fmpz_mpoly, fmpz_mpoly_ctx

from exactpca.algebra.decide import sign
from exactpca.algebra.fields import RATIONALS, Field, Poly
from exactpca.algebra.functions import close
from exactpca.algebra.terms import Term, number, product, total
from exactpca.core import limits


def _ring(size: int) -> Any:
    return fmpz_mpoly_ctx.get(("x", size), "lex")


def _polynomial(size: int, terms: dict[tuple[int, ...], int]) -> fmpz_mpoly:
    return _ring(size).from_dict(terms)


copyreg.pickle(fmpz_mpoly, lambda p: (_polynomial, (p.context().nvars(), p.to_dict())))


def _times(a: fmpz_mpoly, b: fmpz_mpoly) -> fmpz_mpoly:
    if (terms := len(a) * len(b)) > limits.SYMBOLIC_TERMS.most:
        variables = a.context().nvars()
        terms = min(terms, comb(int(a.total_degree() + b.total_degree()) + variables, variables))
        limits.SYMBOLIC_TERMS.require(terms)
    return a * b


def _factored(polynomial: fmpz_mpoly, method: str = "factor") -> tuple[Any, list[tuple[fmpz_mpoly, int]]]:
    """A whole constant, and primitive factors with their powers."""
    try:
        return getattr(polynomial, method)()  # type: ignore[no-any-return]
    except OverflowError:  # python-flint sorts integer factors as machine words, but not rational ones
        size = polynomial.context().nvars()
        constant, factors = getattr(fmpq_mpoly_ctx.get(("x", size), "lex").from_dict(polynomial.to_dict()), method)()
        return constant.p, [(_polynomial(size, {k: c.p for k, c in f.terms()}), times) for f, times in factors]


class Ratio:
    """In lowest terms, with a positive leading coefficient below."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: fmpz_mpoly, bottom: fmpz_mpoly) -> None:
        if not bottom.is_one():
            common = top.gcd(bottom)
            if bottom.leading_coefficient() < 0:
                common = -common
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and self.top == other.top and self.bottom == other.bottom

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __add__(self, other: Ratio) -> Ratio:
        if not self or not other:
            return self or other
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        left, right = other.bottom / common, self.bottom / common
        return Ratio(_times(self.top, left) + _times(other.top, right), _times(self.bottom, left))

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio(_times(self.top, other.top), _times(self.bottom, other.bottom))

    def __truediv__(self, other: Ratio) -> Ratio:
        if not other:
            raise ZeroDivisionError
        return Ratio(_times(self.top, other.bottom), _times(self.bottom, other.top))


class FunctionField(Field):
    is_algebraic = False

    def __init__(self, variables: Sequence[Term], sample: dict[str, Term]) -> None:
        self.variables, self.sample, self.ground = variables, sample, self
        self.zero, self.one = self.rational(0), self.rational(1)

    @property
    def ring(self) -> Any:
        """Its first variable is spare, to stand for a polynomial's own variable in `factor`."""
        return _ring(len(self.variables) + 1)

    def _whole(self, polynomial: fmpz_mpoly) -> Ratio:
        return Ratio(polynomial, self.one.top)

    def variable(self, index: int) -> Ratio:
        return self._whole(self.ring.gen(index + 1))

    def rational(self, value: int | fmpq) -> Ratio:
        return Ratio(self.ring.constant(value.numerator), self.ring.constant(value.denominator))

    def _common_denominator(self, xs: Iterable[Ratio]) -> fmpz_mpoly:
        return reduce(lambda common, x: _times(common, x.bottom / common.gcd(x.bottom)), xs, self.one.top)

    def factor(self, polynomial: Poly) -> list[tuple[Poly, int]]:
        t, coefficients = self.ring.gen(0), polynomial.coeffs()
        common = self._common_denominator(coefficients)
        whole = sum((c.top * (common / c.bottom) * t**k for k, c in enumerate(coefficients)), self.zero.top)
        factors = []
        for factor, times in _factored(whole)[1]:
            parts = []
            while not factor.is_zero():
                factor, constant = divmod(factor, t)
                parts.append(self._whole(constant))
            if len(parts) > 1:
                factors.append((self.poly(parts) / parts[-1], times))
        return factors

    def _positive(self, x: Ratio) -> Ratio:
        plain = self._expanded(x.top) * self._expanded(x.bottom)
        return -x if sign(close(plain, self.sample)) < 0 else x

    def content(self, xs: Iterable[Ratio]) -> Ratio:
        xs = [x for x in xs if x]
        return self._positive(Ratio(reduce(lambda g, x: g.gcd(x.top), xs, self.zero.top), self._common_denominator(xs)))

    def split_square(self, x: Ratio) -> tuple[Ratio, Ratio]:
        constant, factors = _factored(_times(x.top, x.bottom), "factor_squarefree")
        outside = prod((factor ** (times // 2) for factor, times in factors), start=self.one.top)
        scale = self.rational(RATIONALS.split_square(fmpq(constant))[0])
        root = self._positive(Ratio(outside, x.bottom) * scale)
        return root, x / (root * root)

    def factors(self, x: Ratio) -> tuple[fmpq, list[tuple[Term, int]]]:
        """A constant, and the irreducible factors with their powers, negative for the denominator's."""
        (above, tops), (below, bottoms) = _factored(x.top), _factored(x.bottom)
        powers = [(f, int(k)) for f, k in tops] + [(f, -int(k)) for f, k in bottoms]
        return fmpq(above, below), [(self._with_squares(factor), power) for factor, power in powers]

    def term(self, x: Ratio) -> Term:
        if not x:
            return number(0)
        constant, factors = self.factors(x)
        return product([number(constant), *(factor**power for factor, power in factors)])

    def _expanded(self, polynomial: fmpz_mpoly) -> Term:
        return total(
            product([number(c), *(v ** int(k) for v, k in zip(self.variables, powers[1:], strict=True) if k)])
            for powers, c in polynomial.terms()
        )

    def _with_squares(self, polynomial: fmpz_mpoly) -> Term:
        """The polynomial with perfect squares gathered, as in (a − d)² + 4bc."""
        if len(polynomial) <= 8:
            for chosen in combinations(polynomial.terms(), 3):
                part = self.ring.from_dict(dict(chosen))
                constant, factors = _factored(part, "factor_squarefree")
                if len(factors) == 1 and factors[0][1] == 2:
                    square = number(constant) * self._expanded(factors[0][0]) ** 2
                    return square + self._with_squares(polynomial - part)
        return self._expanded(polynomial)

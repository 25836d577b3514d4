"""Certified balls around the roots of an integer polynomial, in one fixed order.

Real roots come first, increasing. Conjugate pairs follow by increasing real part, the lower root first.
"""

from collections.abc import Iterator
from functools import cmp_to_key, lru_cache

from flint import acb, ctx, fmpq_poly, fmpz_poly

Coefficients = tuple[int, ...]
"""Of a square-free integer polynomial, lowest power first."""

FIRST_PRECISION = 128


def precisions(most: int = 1 << 22) -> Iterator[int]:
    """The working precisions to try in turn. Everyone uses the same ones, so that cached balls are shared."""
    precision = FIRST_PRECISION
    while precision <= most:
        yield precision
        precision *= 2


def integer_coefficients(polynomial: fmpq_poly) -> Coefficients:
    """The primitive integer multiple of a polynomial, with a positive leading coefficient."""
    numerator = (polynomial / polynomial.leading_coefficient()).numer()
    return tuple(map(int, numerator.coeffs()))


def _compare_upper(x: acb, y: acb) -> int:
    a, b = (x.imag, y.imag) if x.real.overlaps(y.real) else (x.real, y.real)
    return -1 if a.mid() < b.mid() else 1


@lru_cache(maxsize=512)
def root_balls(coefficients: Coefficients, precision: int) -> tuple[acb, ...]:
    """Disjoint balls, one around each root. A real root's imaginary part is exactly zero."""
    with ctx.workprec(max(precision, FIRST_PRECISION)):
        found = [root for root, _ in fmpz_poly(list(coefficients)).complex_roots()]
        real = [root for root in found if root.imag.is_zero()]
        upper = [root for root in found[len(real) :] if root.imag > 0]
        if precision <= FIRST_PRECISION:
            upper.sort(key=cmp_to_key(_compare_upper))
        elif upper:
            # Ties in the real part are settled once, so that an index means one root at every precision.
            first = root_balls(coefficients, FIRST_PRECISION)[len(real) + 1 :: 2]
            upper = [min(upper, key=lambda root: abs(root - known).mid()) for known in first]
        return (*real, *(root for above in upper for root in (above.conjugate(exact=True), above)))


def real_count(coefficients: Coefficients) -> int:
    return sum(root.imag.is_zero() for root in root_balls(coefficients, FIRST_PRECISION))


def conjugate_index(coefficients: Coefficients, index: int) -> int:
    real = real_count(coefficients)
    return index if index < real else real + ((index - real) ^ 1)

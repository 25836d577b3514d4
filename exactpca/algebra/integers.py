"""Integer helpers that stay quick on numbers of thousands of digits."""

from collections.abc import Iterable
from functools import lru_cache
from math import gcd, isqrt

from flint import fmpz

_SMOOTH_BITS = 15
_FULL_FACTORING_BITS = 64


@lru_cache(maxsize=4096)
def split_square(n: int) -> tuple[int, int]:
    """Write a positive n as s²·r.

    Past 64 bits, r may keep the square of a large prime, since finding it is as hard as factoring.

    >>> split_square(175)
    (5, 7)
    """
    number = fmpz(n)
    if number.is_square():
        return isqrt(n), 1
    factors = number.factor() if n.bit_length() <= _FULL_FACTORING_BITS else number.factor_smooth(_SMOOTH_BITS, -1)
    outside = 1
    for prime, power in factors:
        if prime.is_square():
            prime, power = prime.isqrt(), 2 * power
        outside *= int(prime) ** (power // 2)
    return outside, n // outside**2


def independent_roots(radicands: Iterable[int]) -> int:
    """At most how many of these square roots it takes to make the rest by multiplying.

    >>> independent_roots([2, 3, 6, -1, -6])
    3
    """
    left, count = set(radicands) - {1}, 0
    while left:
        # Gaussian elimination modulo squares, on a factor that divides each radicand wholly or not at all.
        pivot, factor = min(left), max(left)
        for radicand in left:
            factor = common if (common := gcd(factor, radicand)) > 1 else factor
        having = {r for r in left if (r < 0 if pivot < 0 else r % factor == 0)}
        pivot = min(having)
        left = (left - having | {r * pivot // gcd(r, pivot) ** 2 for r in having}) - {1}
        count += 1
    return count

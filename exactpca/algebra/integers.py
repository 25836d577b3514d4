"""Integer helpers that stay quick on numbers of thousands of digits."""

from functools import lru_cache
from math import isqrt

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

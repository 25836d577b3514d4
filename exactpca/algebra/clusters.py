"""Roots that lie very close together.

The Weierstrass iteration gains only about a bit a step on a cluster. FLINT doubles its precision every hundred steps or
so, and so never separates roots that are 10⁻⁴⁰⁰ apart. Here the precision rises only once it is used up.
"""

from collections.abc import Sequence
from itertools import combinations
from math import prod

from flint import acb, acb_poly, arb, ctx


def first_guesses(monic: acb_poly) -> list[acb]:
    """On a circle around the roots. They are turned off the real axis, since the iteration keeps any symmetry."""
    degree, radius = monic.degree(), monic.root_bound().mid()
    return [(radius * acb(arb(4 * k + 1) / (2 * degree) + arb(1) / 97).exp_pi_i()).mid() for k in range(degree)]


def _spread(guesses: Sequence[acb], index: int) -> acb:
    return prod((guesses[index] - other for k, other in enumerate(guesses) if k != index), start=acb(1))


def improved(monic: acb_poly, guesses: Sequence[acb]) -> list[acb]:
    """As near to the roots as the working precision can tell."""
    found, noise = list(guesses), arb(2) ** (2 - ctx.prec)

    def moves(index: int) -> bool:
        step = monic(guess := found[index]) / _spread(found, index)
        if useful := step.rel_accuracy_bits() > 0 and abs(step) > abs(guess) * noise:
            found[index] = (guess - step.mid()).mid()
        return bool(useful)

    unsettled = list(range(len(found)))
    for _ in range(ctx.prec):
        if not (unsettled := list(filter(moves, unsettled))):
            break
    return found


def certified(monic: acb_poly, guesses: Sequence[acb]) -> list[acb] | None:
    """Disjoint balls, one around each root, if the guesses are good enough.

    Discs of the degree times the Weierstrass step cover the roots, and one that meets no other holds just one.
    """
    radii = [(len(guesses) * abs(monic(z) / _spread(guesses, k))).upper() for k, z in enumerate(guesses)]
    balls = [z + acb(arb(0, radius), arb(0, radius)) for z, radius in zip(guesses, radii, strict=True)]
    apart = all(x.is_finite() for x in balls) and not any(x.overlaps(y) for x, y in combinations(balls, 2))
    return balls if apart else None


def with_real_roots(roots: Sequence[acb]) -> list[acb]:
    """A root of a real polynomial is real when its mirror image meets no other root."""
    return [
        acb(x.real) if [x.conjugate(exact=True).overlaps(y) for y in roots] == [x is y for y in roots] else x
        for x in roots
    ]

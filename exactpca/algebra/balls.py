"""Certified enclosures of terms."""

from flint import acb, acb_poly, arb, ctx, fmpq_poly

from exactpca.algebra import clusters
from exactpca.algebra.isolate import root_balls
from exactpca.algebra.terms import Term

_FUNCTIONS = {"exp": acb.exp, "log": acb.log, "sin": acb.sin, "cos": acb.cos, "conjugate": acb.conjugate}
_MOST_SEPARATING_PRECISION = 1 << 12
"""Roots that are not apart by then may be equal, as they are at special values of symbols."""


def ball(term: Term, precision: int) -> acb:
    """A ball that holds the term's value, worked out with this many bits. A decimal counts as exact."""
    if term.precision < precision:
        with ctx.workprec(precision):
            return _cached(term, precision)
    return term.ball


def _cached(term: Term, precision: int) -> acb:
    if term.precision < precision:
        term.ball = apply(term, [_cached(arg, precision) for arg in term.args], precision)
        term.precision = precision
        if term.op == "root_of" and not term.ball.is_finite() and precision < _MOST_SEPARATING_PRECISION:
            ball(term, 2 * precision)  # only a root that is apart from the rest is known to be real or not
    return term.ball


def apply(term: Term, args: list[acb], precision: int) -> acb:
    """The term's outermost operation, on balls."""
    match term.op:
        case "surd":
            value = acb()
            for radicand, coefficient in term.data.items():
                value += coefficient if radicand == 1 else acb(radicand).sqrt() * coefficient
            return value
        case "decimal":
            return acb(term.data[0])
        case "sum":
            return sum(args[1:], args[0])
        case "product":
            value = args[0]
            for factor in args[1:]:
                value *= factor
            return value
        case "power":
            return args[0] ** term.data
        case "radical":
            return args[0].sqrt() if term.data == 2 else args[0].root(term.data)
        case "named":
            return root_balls(term.data[0], precision)[term.data[1]]
        case "polynomial":
            return acb_poly(fmpq_poly(list(term.data)))(args[0])
        case "root_of":
            return _root_of(args, term.data, precision)
        case "pi":
            return acb(arb.pi())
        case "abs":
            return acb(abs(args[0]))
        case "sign":
            return args[0].sgn()
    return _FUNCTIONS[term.op](args[0])


def _root_of(coefficients: list[acb], place: int, precision: int) -> acb:
    monic = acb_poly([*coefficients, 1])
    try:
        roots = monic.roots(tol=arb(2) ** -(precision // 2), maxprec=4 * precision)
    except ValueError:  # flint could not separate the roots
        patient = precision <= _MOST_SEPARATING_PRECISION
        roots = patient and clusters.certified(monic, clusters.improved(monic, clusters.first_guesses(monic)))
    if not roots:
        return acb(arb(0, "inf"), arb(0, "inf"))
    if all(coefficient.imag.is_zero() for coefficient in coefficients):
        roots = clusters.with_real_roots(roots)

    def precedes(x: acb, y: acb) -> bool:
        return bool(x.imag > y.imag if x.real.overlaps(y.real) else x.real > y.real)

    return sorted(roots, key=lambda y: sum(precedes(x, y) for x in roots))[place]

"""Cosines of rational angles as polynomials in one of them.

cos 37° and sin 37° each have degree 48, and lie in one field. To find that out by factoring takes a polynomial of
degree 48², but Chebyshev's polynomials give it at once.
"""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from math import lcm, prod

from flint import arb, fmpq, fmpq_poly, fmpz, fmpz_poly

from exactpca.algebra.decide import approximate
from exactpca.algebra.functions import MOST_ANGLE_DENOMINATOR, indexed_root
from exactpca.algebra.isolate import integer_coefficients
from exactpca.algebra.terms import Term, horner, number
from exactpca.core import limits


def _minimal(parts: int) -> fmpq_poly:
    """Of 2cos(2π/parts)."""
    return fmpq_poly(fmpz_poly.cos_minpoly(parts))


def _turns(root: Term) -> Fraction | None:
    """The t for which a named root is 2cos 2πt, if there is one."""
    value = approximate(root)
    if not (value.imag.is_zero() and abs(value) < 2):
        return None
    # A sine is the cosine of an angle a quarter turn away, which can have four times the denominator.
    turns = Fraction(float((value.real / 2).acos() / (2 * arb.pi()))).limit_denominator(4 * MOST_ANGLE_DENOMINATOR)
    return turns if integer_coefficients(_minimal(turns.denominator)) == root.data[0] else None


def in_one_cosine(terms: Iterable[Term]) -> dict[Hashable, Term]:
    """The cosines among the terms, each as a polynomial in one cosine, if adjoining them in turn could pass the limit.

    Below it they are left alone, since each then keeps its own name in the results.
    """
    angles = {term.key: turns for term in terms if term.op == "named" and (turns := _turns(term))}
    orders = [turns.denominator for turns in angles.values()]
    parts, most = lcm(*orders), limits.FIELD_DEGREE.most
    if prod(fmpz(q).euler_phi() // 2 for q in orders) <= most or fmpz(parts).euler_phi() // 2 > most:
        return {}
    minimal, half = _minimal(parts), fmpq_poly([0, fmpq(1, 2)])
    first = indexed_root(integer_coefficients(minimal), minimal.degree() - 1)
    found = {}
    for key, turns in angles.items():
        polynomial = 2 * fmpq_poly(fmpz_poly.chebyshev_t(int(turns * parts)))(half) % minimal
        found[key] = horner(map(number, polynomial.coeffs()), first)
    return found

"""Whether an exact value is zero, and its sign, for every real value of its symbols."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

import sympy
from flint import fmpq

from exactpca.algebra import decide
from exactpca.algebra.construct import field_of
from exactpca.algebra.expressions import to_sympy
from exactpca.algebra.functions import close, conjugate, is_real, rebuild
from exactpca.algebra.terms import Term, number

_POINTS = 24


def _samples(term: Term) -> Iterator[Term]:
    """The term's values at points of either sign, as far as its symbols' assumptions allow and its roots stay real."""
    symbols = sorted({node.data for node in term.walk() if node.op == "symbol"}, key=str)
    roots = [node for node in term.walk() if node.is_open and node.op in ("radical", "log")]
    random = Random(0)
    for _ in range(_POINTS):
        point: dict[str, Term] = {}
        for symbol in symbols:
            sign = 1 if symbol.is_nonnegative else -1 if symbol.is_nonpositive else random.choice((1, -1))
            below = 1 if symbol.is_integer else 10 ** random.randint(2, 4) + 1
            point[symbol.name] = number(fmpq(sign * random.randint(1, 9999), below))
        with suppress(ZeroDivisionError, OverflowError):
            if all(is_real(close(root, point)) for root in roots):
                yield close(term, point)


def mirrored(term: Term) -> Term:
    """The complex conjugate, where the roots and logarithms of symbols are real. Only there are they decided."""
    if not term.is_open:
        return conjugate(term)
    if term.op in ("symbol", "radical", "log", "root_of"):
        return term
    return rebuild(term, [mirrored(arg) for arg in term.args])


def is_zero(term: Term) -> bool:
    if not term.is_open:
        return decide.is_zero(term)
    # A field takes each root of symbols on one branch, where |a| is a. The samples try the other branches.
    embedding = field_of([term])
    return not embedding.element(term) and (not embedding.nonnegative or all(map(decide.is_zero, _samples(term))))


def is_nonnegative(term: Term) -> bool:
    """Raises `Undecided` if symbols leave it open, with neither a proof nor a counterexample at hand."""
    if not term.is_open:
        return is_real(term) and decide.sign(term) >= 0
    if not all(map(is_nonnegative, _samples(term))):
        return False
    expression = to_sympy(term)
    real = {symbol: sympy.Dummy(**{**symbol.assumptions0, "real": True}) for symbol in expression.free_symbols}
    roots = {x: sympy.Dummy(nonnegative=True) for x in expression.atoms(sympy.Pow) if x.exp is sympy.S.Half}
    for form in (expression.xreplace(real), expression.xreplace(real | roots)):
        if form.is_nonnegative or form.expand().is_nonnegative or form.factor().is_nonnegative:
            return True
    if is_zero(term):
        return True
    raise decide.Undecided(
        f"{expression} is not negative where it was tried, but that is no proof; give symbols values"
    )

"""Equality of terms that hold π, exp, log, sin or cos.

Each such value is replaced by a nearby rational with 200 unpredictable bits, keeping the relations exp(a)ᵏ = exp(ka)
and sin² + cos² = 1. An identity that rests on those relations alone survives, and is then proved like any other.
"""

from flint import arb, ctx, fmpq

from exactpca.algebra.decide import TRANSCENDENTAL, approximate, is_zero
from exactpca.algebra.functions import is_real, rebuild
from exactpca.algebra.terms import HALF, IMAGINARY_UNIT, ONE, TWO, Term, number

_BITS = 200
_MOST_MULTIPLE = 24
_MOST_VALUES = 12


def _nearby(value: arb) -> Term:
    with ctx.workprec(_BITS):
        mantissa, exponent = (+value).mid().man_exp()
    return number(mantissa * fmpq(2) ** int(exponent))


def _ratio(x: Term, y: Term) -> fmpq | None:
    """x/y, if that is a fraction with small terms."""
    estimate = float(approximate(x / y).real)
    for denominator in range(1, _MOST_MULTIPLE + 1):
        scaled = estimate * denominator
        if abs(scaled) <= _MOST_MULTIPLE and abs(scaled - round(scaled)) < 2**-40:
            ratio = fmpq(round(scaled), denominator)
            return ratio if is_zero(x - number(ratio) * y) else None
    return None


def _exponentials(arguments: list[Term], angles: bool) -> list[Term]:
    """Stand-ins for exp(x), or for exp(ix) if the arguments are angles."""
    values: dict[int, Term] = {}
    for first, argument in enumerate(arguments):
        if first in values:
            continue
        ratios = {k: _ratio(x, argument) for k, x in enumerate(arguments) if k not in values}
        related = {k: ratio for k, ratio in ratios.items() if ratio is not None}
        step = fmpq(1)
        for ratio in related.values():
            step = step.gcd(ratio)
        with ctx.workprec(2 * _BITS):
            unit = approximate(argument * number(step) * (HALF if angles else ONE), 2 * _BITS).real
            base = _nearby(unit.tan() if angles else unit.exp())
        if angles:
            base = (ONE - base**2 + TWO * IMAGINARY_UNIT * base) / (ONE + base**2)
        values |= {k: base ** int(ratio / step) for k, ratio in related.items()}
    return [values[k] for k in range(len(arguments))]


def with_algebraic_stand_ins(term: Term) -> Term | None:
    """The term with rationals for its transcendental values, or None if it holds some that this cannot treat."""
    nodes = list({node.key: node for node in term.walk() if node.op in TRANSCENDENTAL}.values())
    if len(nodes) > _MOST_VALUES or not all(is_real(x) and not is_zero(x) for node in nodes for x in node.args[:1]):
        return None
    if any(node.op == "root_of" or not is_real(node) or abs(approximate(node)) > 2**4096 for node in nodes):
        return None
    known = {node.key: _nearby(approximate(node, _BITS).real) for node in nodes if node.op in ("pi", "log")}
    for ops in (("exp",), ("sin", "cos")):
        group = [node for node in nodes if node.op in ops]
        for node, value in zip(group, _exponentials([node.args[0] for node in group], "sin" in ops), strict=True):
            known[node.key] = value if node.op == "exp" else number(value.data.get(1 if node.op == "cos" else -1, 0))
    for node in term.walk():
        if node.key not in known:
            known[node.key] = rebuild(node, [known[arg.key] for arg in node.args]) if node.args else node
    return known[term.key]

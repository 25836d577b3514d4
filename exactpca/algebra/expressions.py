"""Terms to and from sympy expressions."""

from decimal import Decimal
from typing import Any

import sympy
from flint import acb, arb, fmpq, fmpq_poly, fmpz

from exactpca.algebra import functions
from exactpca.algebra.arrays import Array
from exactpca.algebra.decide import spend
from exactpca.algebra.isolate import integer_coefficients, real_count
from exactpca.algebra.named import Root, RootPolynomial, SymbolicRoot
from exactpca.algebra.terms import IMAGINARY_UNIT, ONE, PI, Term, bits, number, product, total
from exactpca.core import limits
from exactpca.core.errors import ExactPCAError

BITS_PER_DIGIT = 3.3219
_MOST_EVALUATED_SIZE = 40
_SYMPY_FUNCTIONS = {
    "abs": sympy.Abs,
    "sign": sympy.sign,
    "conjugate": sympy.conjugate,
    "exp": sympy.exp,
    "log": sympy.log,
    "sin": sympy.sin,
    "cos": sympy.cos,
}
_OPS = {function: op for op, function in _SYMPY_FUNCTIONS.items()}


def rational(value: fmpq) -> sympy.Rational:
    return sympy.Rational.from_coprime_ints(int(value.p), int(value.q)) if value.q != 1 else sympy.Integer(int(value.p))


def _assemble(kind: Any, args: list[sympy.Expr]) -> sympy.Expr:
    """A sum or product of parts that cannot combine, in sympy's own order but without its search for such parts."""
    if len(args) <= 1:
        return args[0] if args else kind.identity
    lead = args[:1] if args[0].is_Rational else []
    rest = args[len(lead) :]
    if len(rest) > 1:
        rest.sort(key=_ORDER)
    return kind._from_args((*lead, *rest), True)


_ORDER = sympy.core.add._args_sortkey


def _surd(term: Term) -> sympy.Expr:
    addends = []
    for radicand, coefficient in sorted(term.data.items(), key=lambda item: item[0] != 1):
        factors = [] if coefficient == 1 else [rational(coefficient)]
        if abs(radicand) > 1:
            factors.append(sympy.Pow(sympy.Integer(abs(radicand)), sympy.S.Half, evaluate=False))
        if radicand < 0:
            factors.append(sympy.I)
        addends.append(_assemble(sympy.Mul, factors))
    return _assemble(sympy.Add, addends)


def _root_power(base: Term, exponent: sympy.Rational) -> sympy.Expr:
    """sympy would take long over a root of a sum or of a named root, only to leave it as it is."""
    return sympy.Pow(to_sympy(base), exponent, evaluate=base.is_open or base.op in ("product", "power") or None)


def to_sympy(term: Term) -> sympy.Expr:
    """
    >>> to_sympy(ONE / functions.radical(number(175)))
    sqrt(7)/35
    """
    if term.view is None:
        term.view = _converted(term)
    return term.view


def _holds_root(term: Term) -> bool:
    """Whether it is a polynomial in a named root, or a power of a root of one. Those combine with nothing else."""
    return term.op == "polynomial" or (term.op in ("power", "radical") and _holds_root(term.args[0]))


def _coefficients(data: Any) -> tuple[sympy.Rational, ...]:
    shared = getattr(data, "__dict__", {})
    if "view" not in shared:
        shared["view"] = tuple(map(rational, data))
    return shared["view"]  # type: ignore[no-any-return]


def _converted(term: Term) -> sympy.Expr:
    match term.op:
        case "surd":
            return _surd(term)
        case "decimal":
            return rational(term.data[0])
        case "symbol":
            return term.data
        case "pi":
            return sympy.pi
        case "named":
            return Root(*term.data)
        case "polynomial":
            return RootPolynomial(to_sympy(term.args[0]), *_coefficients(term.data))
        case "radical":
            return _root_power(term.args[0], sympy.Rational(1, term.data))
        case "power" if term.args[0].op == "radical":
            return _root_power(term.args[0].args[0], sympy.Rational(term.data, term.args[0].data))
    args = [to_sympy(arg) for arg in term.args]
    match term.op:
        case "sum":
            return sympy.Add(*args)
        case "product":
            rooted = term.args[term.args[0].rational is not None :]
            apart = all(map(_holds_root, rooted)) and len({arg.as_base_exp()[0] for arg in args}) == len(args)
            return _assemble(sympy.Mul, args) if apart else sympy.Mul(*args)
        case "power":
            return args[0] ** term.data
        case "root_of":
            return SymbolicRoot(term.data, *args)
    # sympy takes seconds to look for a simpler form of a long argument's sign or size, and finds none.
    return _SYMPY_FUNCTIONS[term.op](args[0], evaluate=term.size < _MOST_EVALUATED_SIZE)


def to_matrix(array: Array) -> sympy.ImmutableMatrix:
    return sympy.ImmutableMatrix(*array.shape, [to_sympy(entry) for entry in array.entries])


def decimal(text: str) -> Term:
    """A number in decimal notation. With digits after a point, or an exponent, it may be a rounding."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    limits.NUMBER_DIGITS.require(len(whole) + len(fraction) + (abs(float(exponent)) if exponent else 0))
    place = int(exponent or 0) - len(fraction)
    value = fmpz((whole + fraction).lstrip("+")) * fmpq(10) ** place
    return Term("decimal", (), (value, place)) if fraction or exponent else number(value)


def from_float(value: Any) -> Term:
    """A float of any width, or a `Decimal`, as its shortest repr."""
    text = str(value)
    if not Decimal(text).is_finite():
        raise ExactPCAError(f"{text} is not a number; remove or replace it")
    return decimal(text.removesuffix(".0"))


def power(base: Term, exponent: Term) -> Term:
    """Any power, refused before it is worked out if the result would be too long."""
    value = functions.close(exponent).rational
    if value is None:
        return functions.function("exp", exponent if _is_e(base) else exponent * functions.function("log", base))
    if _is_e(base):
        return functions.function("exp", exponent)
    limits.POWER.require(int(value.q))
    if base.rational not in (0, 1, -1):
        limits.NUMBER_DIGITS.require(float(min(abs(value), 10**16)) * max(bits(base) - 1, 0.5) / BITS_PER_DIGIT)
    root = functions.radical(base, int(value.q))
    times = (
        int(abs(value.p))
        if base.rational not in (0, 1, -1) or not value
        else int((abs(value.p) - 1) % (2 * value.q) + 1)
    )
    return (functions.divide(ONE, root) if value < 0 else root) ** times


def _is_e(term: Term) -> bool:
    return term.op == "exp" and term.args[0].rational == 1


def from_sympy(expression: sympy.Expr) -> Term:
    """The term for an expression. A float becomes a decimal."""
    if expression.is_Rational:
        return number(fmpq(expression.p, expression.q))
    if expression.is_Float:
        return from_float(
            float(expression) if expression._prec == 53 and 1e-300 < abs(expression) < 1e300 else expression
        )
    if expression.is_Symbol:
        if expression.is_real is False or not expression.is_commutative:
            raise ExactPCAError(f"symbols must be real, and {expression} is not; write it as x + I*y")
        return Term("symbol", (), expression)
    if isinstance(expression, Root | RootPolynomial | SymbolicRoot):
        return expression.term
    if isinstance(expression, sympy.CRootOf):
        return from_sympy_root([fmpq(c.p, c.q) for c in reversed(expression.poly.all_coeffs())], expression.index)
    if expression in (constants := _constants()):
        return constants[expression]
    if expression.is_Add or expression.is_Mul:
        return (total if expression.is_Add else product)(map(from_sympy, expression.args))
    if expression.is_Pow:
        return power(*map(from_sympy, expression.args))
    if expression.func in _OPS:
        return functions.rebuild(Term(_OPS[expression.func]), [from_sympy(expression.args[0])])
    if expression.func in (sympy.re, sympy.im):
        turned = ONE if expression.func is sympy.re else -IMAGINARY_UNIT
        return functions.real_part(turned * from_sympy(expression.args[0]))
    if expression.func is sympy.tan:
        angle = from_sympy(expression.args[0])
        return functions.divide(functions.function("sin", angle), functions.function("cos", angle))
    if expression.func is sympy.UnevaluatedExpr:
        return from_sympy(expression.args[0])
    if expression.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo):
        raise ExactPCAError(f"{expression} is not a number; remove or replace it")
    raise ExactPCAError(
        f"{expression} is not supported; entries are built from numbers, roots, symbols, exp, log, sin, cos"
    )


def _constants() -> dict[sympy.Expr, Term]:
    golden = (ONE + functions.radical(number(5))) / number(2)
    return {sympy.I: IMAGINARY_UNIT, sympy.pi: PI, sympy.E: Term("exp", (ONE,)), sympy.GoldenRatio: golden}


def from_sympy_root(coefficients: list[fmpq], index: int) -> Term:
    """sympy's `CRootOf`, whose complex roots are numbered by where its own isolating rectangles happen to lie."""
    polynomial = fmpq_poly(coefficients)
    whole = integer_coefficients(polynomial)
    if index < real_count(whole) and [times for _, times in polynomial.factor()[1]] == [1]:
        return functions.indexed_root(whole, index)
    spend(2e7 * polynomial.degree() ** 2)  # sympy takes about a second over one complex root
    root = sympy.CRootOf(sympy.Poly(whole[::-1], sympy.Dummy()), index)

    def enclosure(precision: int) -> acb:
        digits = precision // 16
        parts = (arb(str(part)) for part in root.evalf(digits + 2).as_real_imag())
        value = acb(*parts)
        return value + abs(value) * acb(arb(0, 1), arb(0, 1)) / arb(10) ** digits

    return functions.named_root(polynomial, enclosure)

"""A term as a polynomial in one of its symbols."""

from itertools import zip_longest

from exactpca.algebra.arrays import dot
from exactpca.algebra.decide import spend
from exactpca.algebra.terms import ONE, ZERO, Term, total
from exactpca.core import limits


def symbol_names(term: Term) -> set[str]:
    return {node.data.name for node in term.walk() if node.op == "symbol"} if term.is_open else set()


def _multiply(a: list[Term], b: list[Term]) -> list[Term]:
    limits.POWER.require(len(a) + len(b) - 2)
    spend(5_000 * len(a) * len(b))
    spans = (range(max(0, k + 1 - len(b)), min(k + 1, len(a))) for k in range(len(a) + len(b) - 1))
    result = [dot((a[i] for i in span), (b[k - i] for i in span)) for k, span in enumerate(spans)]
    limits.EXPRESSION_SIZE.require(max(coefficient.size for coefficient in result))
    return result


def coefficients(term: Term, name: str) -> list[Term] | None:
    """Lowest power first, or None if the term is not written as a polynomial. The last ones may be zero."""
    if name not in symbol_names(term):
        return [term]
    if term.op == "symbol":
        return [ZERO, ONE]
    if term.op not in ("sum", "product", "power") or (term.op == "power" and term.data < 0):
        return None
    parts = [part for arg in term.args if (part := coefficients(arg, name))]
    if len(parts) < len(term.args):
        return None
    if term.op == "sum":
        return [total(column) for column in zip_longest(*parts, fillvalue=ZERO)]
    result = [ONE]
    for part in parts * (term.data if term.op == "power" else 1):
        result = _multiply(result, part)
    return result

"""What a student gives beside a part's value: single items, another list, or P⁻¹. It must be right too."""

from contextlib import suppress
from dataclasses import replace

from exactpca.algebra.arrays import TERMS, Array, Vector
from exactpca.algebra.functions import close
from exactpca.checking.columns import all_zero
from exactpca.checking.fixed import Fixed
from exactpca.checking.givens import Given
from exactpca.checking.lists import Values
from exactpca.checking.roundings import COARSE, exact_reading, readings, within
from exactpca.checking.sheet import Result, Sheet
from exactpca.checking.targets import target_of
from exactpca.checking.vectors import Vectors
from exactpca.checking.verdicts import Note, Verdict
from exactpca.checking.worlds import UNWORKABLE, tame
from exactpca.exact.bases import inverse_of
from exactpca.inputs.exact import terms_of


def _is_input(vector: Vector, A: Array) -> bool:
    return len(vector) == A.shape[0] and any(
        all_zero([x - y for x, y in zip(vector, a, strict=True)]) for a in A.columns
    )


def loosely(name: str, sheet: Sheet, given: Given) -> Result:
    """In any order, at any length, and with any of it left out."""
    terms = given.terms or Array([])
    if name == "Q":  # the inputs may be restated, and a dependent one leaves zero
        A, vectors = sheet.question.source.terms, terms.columns
        vectors = tuple(v for v in vectors if not (_is_input(closed := tuple(map(close, v)), A) or all_zero(closed)))
        if not vectors:
            return Result(Verdict.CORRECT)
        terms = Array.of_columns(vectors)
    target = target_of(name, replace(sheet, givens=sheet.givens | {name: given}), sheet.world, partial=True)
    if isinstance(target, Vectors):
        target = replace(target, orthonormal=False, ordered=False, companion=None, counts=[len(target.frame.order)])
        values = sheet.givens.get("eigenvalues")
        each_is_numbered = (
            values and values.is_itemised and values.terms and values.terms.shape[1] == len(target.frame.order)
        )
        if name == "P" and each_is_numbered and not given.has_gap and "P" in sheet.orders:  # vᵢ goes with λᵢ
            target.slots = sheet.orders["P"].slots(target.frame.order)
    elif isinstance(target, Values):
        target = replace(target, ordered=False)
    found = list(readings(terms, sheet.rules.tolerance))
    if any(map(target.match, found)):
        return Result(Verdict.CORRECT)
    fault = target.explain(found[-1])
    return Result(Verdict.INCORRECT, fault.mistakes, fault.notes)


def as_inverse(P: Array, inverse: Array, is_exact: bool) -> Result:
    """The inverse of a rounded P may have been worked from more digits than are shown, so it need only be near."""
    with suppress(*UNWORKABLE):
        if P.shape == inverse.shape == P.shape[::-1]:
            found = list(readings(inverse))
            if is_exact and len(found) > 1:
                source = tame(P)
                right = Fixed([terms_of(source.field, inverse_of(source.field, source.matrix))])
                holds = any(map(right.match, found))
            else:
                product = exact_reading(P @ found[0].exact)
                holds = bool(
                    Fixed([TERMS.identity_like(P)]).match(product if is_exact else within(product, COARSE / 2))
                )
            if holds:
                return Result(Verdict.CORRECT)
    return Result(Verdict.INCORRECT, notes=[Note("What is given as its inverse is not.")])

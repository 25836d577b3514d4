"""A part that is not right as it stands may follow from the student's own roundings, or from their wrong parts."""

from collections.abc import Iterator
from contextlib import suppress

from exactpca.algebra.arrays import Array, inner
from exactpca.algebra.decide import approximate, is_zero
from exactpca.checking.attempt import Attempt
from exactpca.checking.columns import all_zero, is_diagonal
from exactpca.checking.derivations import Routes
from exactpca.checking.fixed import Fixed
from exactpca.checking.roundings import COARSE, Reading, within
from exactpca.checking.sheet import Result
from exactpca.checking.targets import target_of
from exactpca.checking.vectors import Vectors
from exactpca.checking.verdicts import Match, Note, Target, Verdict
from exactpca.checking.worlds import UNWORKABLE, World
from exactpca.core.mistakes import Mistake

_NO_ROUNDING = {Mistake.UNSORTED, Mistake.MISMATCHED_PAIRS, Mistake.UNPAIRED_SIGNS, Mistake.DEPENDENT_VECTORS}
"""Mistakes that no rounding can excuse."""
_FAR_OFF = Note("It follows from your rounded values, but is over 10% off. Keep more digits in the earlier parts.")


def _made_trivial(attempt: Attempt, culprit: str) -> bool:
    """Whether a wrong part left nothing to work out."""
    sheet, own = attempt.sheet, attempt.sheet.own[culprit]
    if (culprit, attempt.name) in (("singular_values", "Sigma"), ("P", "V")):
        return True  # it is only copied out
    if culprit in ("P", "U", "V") and all(sum(not is_zero(x) for x in column) <= 1 for column in own.columns):
        return True
    if culprit in ("mean", "centered") and attempt.name != "centered":
        own, culprit = World(sheet.question, {culprit: own}).covariance.terms, "covariance"
    if all_zero(own.entries[culprit == "charpoly" :]):
        return True
    if (
        culprit in ("eigenvalues", "singular_values", "Sigma", "mean", attempt.name)
        or 1 in own.shape
        or not is_diagonal(own)
    ):
        return False
    right = target_of(culprit, sheet, sheet.world)
    return not (isinstance(right, Fixed) and is_diagonal(right.values[0]))


def _matches(attempt: Attempt, from_wrong: bool) -> Iterator[tuple[tuple[str, ...], Target, Match, Reading]]:
    sheets = [attempt.sheet, *([attempt.sheet.with_rounded_values()] if attempt.sheet.rounded else [])]
    order = attempt.wrong_order or attempt.order
    routes = (
        (sheet.results, *route) for sheet in sheets for route in Routes(attempt.name, sheet, attempt.target, order)
    )
    for results, uses, build in routes:
        culprits = [name for name in uses if not results[name].is_right]
        differs = not all(results[name].is_exact for name in uses) or (not uses and len(attempt.readings) > 1)
        found = None
        with suppress(*UNWORKABLE):
            if differs and bool(culprits) == from_wrong and not any(_made_trivial(attempt, name) for name in culprits):
                found = attempt.first_match(target := build())
        if found:
            yield uses, target, *found


def _has_unit_columns(exact: Array) -> bool:
    return all(abs(approximate(inner(v, v)).real.sqrt() - 1) <= COARSE for v in exact.columns)


def from_roundings(attempt: Attempt) -> Result | None:
    """Such a value is imprecise if it then misses its definition by over a tenth."""
    if (found := next(_matches(attempt, False), None)) is None:
        return None
    _, route, match, reading = found
    exact, target = attempt.readings[0], attempt.target
    is_unit = isinstance(target, Vectors) and target.orthonormal and attempt.name != "scores"
    near = within(exact, COARSE / float(exact.largest) if is_unit else COARSE)
    close_enough = target.match(near)
    if _NO_ROUNDING.intersection(target.explain(attempt.readings[-1] if close_enough else near).mistakes):
        return None
    result = attempt.accepted(match, reading)
    if close_enough:
        attempt.pass_on_order(target, close_enough.slots)
        attempt.pass_on_vectors(target, close_enough, near)
    attempt.pass_on_order(route, match.slots)
    if is_unit and isinstance(target, Vectors) and not _has_unit_columns(target.oriented(exact).exact):
        close_enough = None
    return (
        result if close_enough or result.verdict is not Verdict.CORRECT else Result(Verdict.IMPRECISE, notes=[_FAR_OFF])
    )


def from_wrong_parts(attempt: Attempt) -> Result | None:
    if (order := attempt.wrong_order) and order.culprit:
        target = attempt.target_in(attempt.sheet.world, order)
        if in_that_order := attempt.first_match(target):
            attempt.pass_on_vectors(target, *in_that_order)
            return attempt.accepted(*in_that_order, (order.culprit,))
    if (found := next(_matches(attempt, True), None)) is None:
        return None
    uses, route, match, reading = found
    attempt.pass_on_order(route, match.slots)
    return attempt.accepted(match, reading, tuple(name for name in uses if not attempt.sheet.results[name].is_right))

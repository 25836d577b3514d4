"""Walks the parts of one answer in order, and gives each its verdict."""

from contextlib import suppress
from dataclasses import replace

from exactpca.algebra.decide import Undecided, work_limit
from exactpca.algebra.terms import ZERO
from exactpca.checking import following, working
from exactpca.checking.attempt import Attempt
from exactpca.checking.backward import match_by_residuals
from exactpca.checking.columns import Companion
from exactpca.checking.givens import Given
from exactpca.checking.recipes import by_recipe
from exactpca.checking.roundings import NOISE, exact_reading
from exactpca.checking.sheet import Result, Sheet
from exactpca.checking.statements import NOT_DIAGONALIZABLE, PARTLY_UNDEFINED
from exactpca.checking.vectors import Vectors
from exactpca.checking.verdicts import Note, Verdict, worst
from exactpca.checking.worlds import UNWORKABLE, World
from exactpca.core.mistakes import Mistake
from exactpca.tasks.keys import UNDEFINED

JUDGING_WORK, EXPLAINING_WORK = 4e9, 1e9
"""For one part: a few seconds, and about one."""

_DENIALS = {
    NOT_DIAGONALIZABLE: "The matrix is diagonalizable.",
    UNDEFINED: "It is defined.",
    PARTLY_UNDEFINED: "These are not the entries that are undefined.",
}
_NO_VALUE = Note("Check what this divides by.", "That is zero, so it is undefined.")


def _as_it_stands(attempt: Attempt) -> Result | None:
    if (found := attempt.first_match(target := attempt.target)) is None:
        return None
    match, reading = found
    attempt.pass_on_order(target, match.slots)
    attempt.pass_on_vectors(target, match, reading)
    order, sheet = attempt.wrong_order, attempt.sheet
    if order and order.culprit and not attempt.first_match(attempt.target_in(sheet.world, order)):
        sheet.results[order.culprit].mistakes.append(Mistake.MISMATCHED_PAIRS)
    return replace(attempt.accepted(match, reading), is_exact=reading is attempt.readings[0])


def _as_float_zero(attempt: Attempt) -> Result | None:
    """A part that should be all zero has no largest entry to measure rounding noise by, so the matrix's serves."""
    exact, *rounded = attempt.readings
    if not rounded or isinstance(attempt.target, Vectors):
        return None
    is_noise = exact.largest < NOISE * exact_reading(attempt.question.source.terms).largest
    zeros = exact_reading(exact.exact.map(lambda _: ZERO))
    return attempt.accepted(match, zeros) if is_noise and (match := attempt.target.match(zeros)) else None


def _as_float_output(attempt: Attempt) -> Result | None:
    target, readings = attempt.target, attempt.readings
    if not (isinstance(target, Vectors) and readings[1:] and (match := match_by_residuals(target, readings[1]))):
        return None
    attempt.pass_on_order(target, match.slots)
    attempt.pass_on_vectors(target, match, readings[1])
    return attempt.accepted(match, readings[1])


def _explained(attempt: Attempt) -> Result:
    if attempt.sheet.rules.exact and any(map(attempt.target.match, attempt.readings[1:])):
        return Result(Verdict.INCORRECT, notes=[Note("This is a rounding, and the exact value is asked for.")])
    target = attempt.target_in(attempt.sheet.world, attempt.wrong_order) if attempt.wrong_order else attempt.target
    fault = target.explain(attempt.readings[-1])
    attempt.pass_on_order(target, fault.slots, is_wrong=True)
    if set(fault.mistakes) <= {Mistake.ENTRY_SLIP, Mistake.WRONG_SHAPE} and (result := by_recipe(attempt)):
        return result if result.follows else replace(result, notes=fault.notes[:1])
    return Result(Verdict.INCORRECT, fault.mistakes, fault.notes)


def _mark_value(attempt: Attempt) -> Result:
    rules = attempt.sheet.rules
    lenient = [] if rules.exact or rules.tolerance else [_as_float_zero, _as_float_output, following.from_roundings]
    for way in (_as_it_stands, *lenient):
        with work_limit(JUDGING_WORK):
            if result := way(attempt):
                return result
    with suppress(*UNWORKABLE), work_limit(EXPLAINING_WORK):
        return following.from_wrong_parts(attempt) or _explained(attempt)
    return Result(Verdict.INCORRECT)  # that much is proved, whatever the search for a reason came to


def _true_statements(name: str, sheet: Sheet) -> tuple[str, ...]:
    """What may be said of a part that has no value, or no full one."""
    question = sheet.question
    if name == "P" and question.task == "eig" and not question.eigen.is_diagonalizable:
        return NOT_DIAGONALIZABLE, UNDEFINED
    if name == "correlation" and not all(question.moments.variances):
        return (UNDEFINED,)
    if name in ("inverse", "mahalanobis", "density") and question.gaussian.rank < question.source.shape[0]:
        return (UNDEFINED,)
    return ()


def _mark_part(name: str, sheet: Sheet, given: Given) -> Result:
    if given.problem:
        return Result(Verdict.UNDECIDED if isinstance(given.problem, Undecided) else Verdict.UNREADABLE)
    statements = _true_statements(name, sheet)
    if given.statement and given.statement not in statements:
        return Result(Verdict.INCORRECT, notes=[Note(_DENIALS[given.statement])])
    if given.terms is None:
        return Result(Verdict.CORRECT, is_exact=True) if given.statement else Result(Verdict.INCOMPLETE)
    if name == "correlation" and given.statement:  # the entries that are undefined were read as 0
        question = replace(sheet.question, conventions=replace(sheet.question.conventions, undefined=0))
        sheet = replace(sheet, world=World(question))
    elif statements == (UNDEFINED,) and (name != "correlation" or not sheet.question.has_correlation):
        return Result(Verdict.INCORRECT, notes=[_NO_VALUE])
    # A defective matrix's vectors may be numbered after their values, which skips a number.
    if given.has_gap and not (
        NOT_DIAGONALIZABLE in statements and given.terms.shape[1] == len(sheet.world.frame.order)
    ):
        result = working.loosely(name, sheet, given)
        result = (
            Result(Verdict.INCOMPLETE, notes=[Note("An item is missing.")])
            if result.is_right and sheet.needs(name)
            else result
        )
    else:
        result = _mark_value(attempt := Attempt(name, sheet, given, given.terms))
        attempt.pass_on_value()
    extras = [Result(Verdict.INCORRECT, notes=given.broken)] if given.broken else []
    if result.is_right:
        extras += [working.loosely(name, sheet, other) for other in given.working]
        extras += [working.as_inverse(sheet.own[name], given.inverse, result.is_exact)] if given.inverse else []
    for extra in extras:
        if not extra.is_right:
            verdict = worst([result.verdict, extra.verdict])
            result = Result(verdict, result.mistakes + extra.mistakes, extra.notes + result.notes)
    return result


def _record_part(name: str, sheet: Sheet) -> None:
    try:
        with work_limit(JUDGING_WORK):
            sheet.results[name] = _mark_part(name, sheet, sheet.givens[name])
    except Undecided as error:
        sheet.results[name] = Result(Verdict.UNDECIDED, notes=[Note(f"{str(error).capitalize()}.")])
    except (ZeroDivisionError, OverflowError):
        sheet.results[name] = Result(Verdict.INCORRECT, notes=[Note("It has no finite value.")])


def _tell_transposed_from_swapped(sheet: Sheet) -> None:
    """Both may describe V by itself. Whether U goes with its transpose shows which it is."""
    U, V, mistakes = sheet.givens["U"], sheet.givens["V"], sheet.results["V"].mistakes
    if U.terms and V.terms and {Mistake.V_TRANSPOSED, Mistake.MISMATCHED_PAIRS} <= set(mistakes):
        frame, flipped = sheet.world.frame, Attempt("V", sheet, V, V.terms).readings[-1].transposed()
        paired = replace(sheet, companions={"V": Companion(flipped, frame, frame.order[: flipped.shape[1]])})
        attempt = Attempt("U", paired, U, U.terms)
        mistakes.remove(Mistake.MISMATCHED_PAIRS if attempt.first_match(attempt.target) else Mistake.V_TRANSPOSED)
        sheet.results["V"].notes *= Mistake.MISMATCHED_PAIRS in mistakes


def mark(sheet: Sheet) -> dict[str, Result]:
    for name in sheet.question.parts:
        if name in sheet.givens:
            _record_part(name, sheet)
    U, V = sheet.results.get("U"), sheet.results.get("V")
    if U and V and V.verdict is Verdict.INCORRECT and U.is_right and not U.is_exact and "V" in sheet.own:
        with suppress(*UNWORKABLE), work_limit(JUDGING_WORK):  # through AAᵀ, V follows from the rounded U
            given = sheet.givens["V"]
            if given.terms and not (given.broken or given.working or sheet.rules.exact or sheet.rules.tolerance):
                sheet.results["V"] = following.from_roundings(Attempt("V", sheet, given, given.terms)) or V
    if U and V and V.verdict is Verdict.INCORRECT:
        with suppress(*UNWORKABLE), work_limit(EXPLAINING_WORK):
            _tell_transposed_from_swapped(sheet)
    return sheet.results

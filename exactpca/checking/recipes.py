"""Names a mistake by following each wrong recipe to the part in question."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from flint import fmpq

from exactpca.algebra.arrays import Array
from exactpca.algebra.terms import number
from exactpca.checking.attempt import Attempt
from exactpca.checking.columns import is_diagonal
from exactpca.checking.correction import with_signs_of
from exactpca.checking.fixed import Fixed
from exactpca.checking.lists import Values
from exactpca.checking.sheet import Result, Sheet
from exactpca.checking.targets import AnyOf, with_unit_diagonal
from exactpca.checking.vectors import Vectors
from exactpca.checking.verdicts import Verdict
from exactpca.checking.worlds import UNWORKABLE, World
from exactpca.core.mistakes import Mistake
from exactpca.inputs.entries import read_terms
from exactpca.tasks.question import Question
from exactpca.tasks.slips import Recipe, recipes

_DATA_PARTS = ("mean", "centered", "covariance", "correlation")
_FEW_SAMPLES = 12


def _recipes(attempt: Attempt) -> Iterator[Recipe]:
    question, name = attempt.question, attempt.name
    if name not in _DATA_PARTS and question.task != "pca":
        return
    is_correlation = name == "correlation" or (question.conventions.standardize and name not in _DATA_PARTS)
    # Taking many samples for features gives a large matrix, which is worth forming only if the student's is as large.
    may_be_swapped = question.moments.count <= max(*attempt.readings[0].shape, _FEW_SAMPLES)
    for recipe in recipes(question.conventions, correlation=is_correlation):
        made = set(recipe.mistakes)
        can_show = {"mean": made == {Mistake.ROWS_COLUMNS_SWAPPED}, "centered": Mistake.WRONG_DIVISOR not in made}
        if made and can_show.get(name, True) and (may_be_swapped or Mistake.ROWS_COLUMNS_SWAPPED not in made):
            yield recipe


def _variants(part: str, sheet: Sheet, world: World, recipe: Recipe) -> list[Array]:
    """A mistake that is made in one step only does not give what its recipe gives from start to finish."""
    true = sheet.world
    count = true.moments.count
    divisor = sheet.question.conventions.divisor(count)
    match part, recipe.mistakes:
        case "correlation", (Mistake.VARIANCE_FOR_DEVIATION,):  # everyone knows that the diagonal is 1
            return [with_unit_diagonal(world.correlation)]
        case "correlation", (Mistake.WRONG_DIVISOR,) if other := recipe.divisor(count):
            # The covariance has one divisor, and the deviations another.
            scaled = [true.correlation.scaled(number(fmpq(divisor, other)) ** power) for power in (1, -1)]
            return [*scaled, *map(with_unit_diagonal, scaled)]
        case "covariance", (Mistake.ROWS_COLUMNS_SWAPPED,):  # centred rightly, and multiplied in the other order
            return [(true.centered @ true.centered.adjoint()).scaled(number(fmpq(1, divisor)))]
        case "scores", (Mistake.NOT_CENTERED,) if "P" in sheet.own:
            own = sheet.own["P"]
            exact = [] if sheet.results["P"].is_exact else [with_signs_of(own, read_terms(sheet.question.key["P"]))]
            return [world.centered @ P for P in (own, *exact) if P]
    return []


def _with_squared_values(question: Question) -> Array:
    """Σ λᵢuᵢvᵢ*, where the best approximation is Σ σᵢuᵢvᵢ*."""
    sums = [question.svd.truncated_terms(k) for k in range((question.k or 0) + 1)]
    terms = zip(question.svd.value_terms, pairwise(sums), strict=False)
    return sum(((after - before).scaled(sigma) for sigma, (before, after) in terms), sums[0])


def by_recipe(attempt: Attempt) -> Result | None:
    """If a usual mistake gives this value. A part that carries on an earlier part's mistake follows through."""
    sheet, almost = attempt.sheet, None
    if attempt.name == "approximation" and any(
        map(Fixed([_with_squared_values(sheet.question)]).match, attempt.readings)
    ):
        return Result(Verdict.INCORRECT, [Mistake.SIGMA_NOT_ROOTED])
    made = {result.recipe: name for name, result in sheet.results.items() if result.recipe}
    for recipe in sorted(_recipes(attempt), key=lambda recipe: recipe not in made):
        if (
            attempt.name in ("scores", "explained")
            and recipe not in made
            and "eigenvalues" in sheet.results
            and recipe.mistakes != (Mistake.NOT_CENTERED,)
        ):
            continue  # the eigenvalues show that this mistake was not made
        with suppress(*UNWORKABLE):
            world = World(sheet.question, recipe=recipe)
            target = attempt.target_in(world, (attempt.wrong_order or attempt.order) if recipe in made else None)
            others = _variants(attempt.name, sheet, world, recipe)
            whole = [] if attempt.name == "scores" and recipe not in made else [target]
            either = AnyOf([*whole, *([Fixed(others)] if others else [])])
            if match := next(filter(None, map(either.match, attempt.readings)), None):
                attempt.pass_on_order(target, match.slots)
                is_trivial = is_diagonal(world.covariance.terms) and not is_diagonal(sheet.world.covariance.terms)
                if recipe in made and not is_trivial and (found := attempt.first_match(either)):
                    return replace(attempt.accepted(*found, (made[recipe],)), recipe=recipe)
                return Result(Verdict.INCORRECT, list(recipe.mistakes), recipe=recipe)
            if almost is None and isinstance(target, Values | Vectors) and attempt.name != "scores":
                also = target.explain(attempt.readings[-1]).mistakes
                if also and set(also) <= {Mistake.UNSORTED, Mistake.NOT_NORMALIZED}:
                    almost = Result(Verdict.INCORRECT, [*recipe.mistakes, *also], recipe=recipe)
    return almost

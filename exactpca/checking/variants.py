"""Where a mistake is made in one step only, the value is not what its recipe gives from start to finish."""

from flint import fmpq

from exactpca.algebra.arrays import Array
from exactpca.algebra.terms import ONE, number
from exactpca.checking.sheet import Sheet
from exactpca.checking.worlds import World
from exactpca.core.mistakes import Mistake


def with_unit_diagonal(R: Array) -> Array:
    return Array([ONE if i == j else x for j, x in enumerate(row)] for i, row in enumerate(R.rows))


def variants(part: str, sheet: Sheet, world: World) -> list[Array]:
    """Other values that the one mistake of this world's recipe leads to."""
    assert world.recipe is not None
    true, (mistake,) = sheet.world, world.recipe.mistakes
    count = true.moments.count
    divisor = sheet.question.conventions.divisor(count)
    match part, mistake:
        case "correlation", Mistake.VARIANCE_FOR_DEVIATION:  # everyone knows that the diagonal is 1
            return [with_unit_diagonal(world.correlation)]
        case "correlation", Mistake.WRONG_DIVISOR if other := world.recipe.divisor(count):
            # The covariance has one divisor, and the deviations another.
            scaled = [true.correlation.scaled(number(fmpq(divisor, other)) ** power) for power in (1, -1)]
            return [*scaled, *map(with_unit_diagonal, scaled)]
        case "covariance", Mistake.ROWS_COLUMNS_SWAPPED:  # centred rightly, and multiplied in the other order
            return [(true.centered @ true.centered.adjoint()).scaled(number(fmpq(1, divisor)))]
        case "scores", Mistake.NOT_CENTERED if "P" in sheet.own:
            return [world.centered @ sheet.own["P"]]
    return []

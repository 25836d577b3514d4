"""Walks the parts of one answer in order, and gives each its verdict."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from exactpca.algebra.arrays import TERMS, Array, Vector, inner
from exactpca.algebra.decide import Undecided, approximate, is_zero, work_limit
from exactpca.algebra.functions import close
from exactpca.algebra.terms import ZERO
from exactpca.checking.columns import Companion
from exactpca.checking.derivations import Routes
from exactpca.checking.fixed import Fixed
from exactpca.checking.givens import Given
from exactpca.checking.lists import Values
from exactpca.checking.roundings import COARSE, NOISE, Reading, exact_reading, readings, within
from exactpca.checking.sheet import Order, Result, Sheet
from exactpca.checking.statements import NOT_DIAGONALIZABLE
from exactpca.checking.targets import target_of
from exactpca.checking.variants import variants
from exactpca.checking.vectors import Vectors
from exactpca.checking.verdicts import Fault, Match, Note, Target, Verdict, worst
from exactpca.checking.worlds import World
from exactpca.core.errors import ExactPCAError
from exactpca.core.mistakes import Mistake
from exactpca.tasks.keys import UNDEFINED
from exactpca.tasks.slips import Recipe, recipes

JUDGING_WORK, EXPLAINING_WORK = 4e9, 1e9
"""For one part: a few seconds, and about one."""

_UNWORKABLE = (ExactPCAError, ZeroDivisionError, OverflowError)
"""What working from a student's own values, or by a wrong recipe, may run into."""
_DATA_PARTS = ("mean", "centered", "covariance", "correlation")
_DENIALS = {NOT_DIAGONALIZABLE: "The matrix is diagonalizable.", UNDEFINED: "It is defined."}
_TOO_COARSE = Note("It is rounded too coarsely to tell. Give more digits.")


def _is_diagonal(array: Array) -> bool:
    return all(is_zero(x) for i, row in enumerate(array.rows) for j, x in enumerate(row) if i != j)


def _is_zero(array: Array) -> bool:
    return all(map(is_zero, array.entries))


class _Part:
    """The marking of one part that has a value."""

    def __init__(self, name: str, sheet: Sheet, given: Given, terms: Array) -> None:
        self.name, self.sheet, self.given, self.question = name, sheet, given, sheet.question
        self.group = "V" if name in ("singular_values", "Sigma", "U", "V") else "P"
        order = sheet.orders.get(self.group) if name in ("P", "U", "V", "scores", "explained") else None
        self.wrong_order = order if order and order.culprit else None
        self.order = None if self.wrong_order else order
        self.target = self._target(sheet.world, self.order)
        if name == "scores" and not terms.is_flat:
            terms = self.question.moments.laid_out(terms)
        free_scale = isinstance(self.target, Vectors) and not self.target.orthonormal
        self.readings = list(readings(terms, sheet.rules.tolerance, free_scale=free_scale))

    def _target(self, world: World, order: Order | None) -> Target:
        partial = self.given.is_itemised or self.name in ("scores", "explained")
        return target_of(self.name, self.sheet, world, order, partial)

    def _first_match(self, target: Target) -> tuple[Match, Reading] | None:
        allowed = self.readings[:1] if self.sheet.rules.exact else self.readings
        return next(((match, reading) for reading in allowed if (match := target.match(reading))), None)

    def _accept(self, match: Match, reading: Reading, follows: tuple[str, ...] = ()) -> Result:
        result = Result(Verdict.CORRECT, follows=follows)
        if reading.is_coarse:
            result.verdict, result.notes = Verdict.IMPRECISE, [_TOO_COARSE]
        if not match.is_whole and self._must_be_whole():
            result.verdict = Verdict.INCOMPLETE
            repeats = " List a repeated value as often as it occurs." * (self.name == "eigenvalues")
            result.notes.append(Note(f"What is given is right, but some of it is missing.{repeats}"))
        return result

    def _must_be_whole(self) -> bool:
        """Not if it was not asked for. Distinct eigenvalues suffice beside a P with a column for each repeat."""
        parts, givens = self.sheet.rules.parts, self.sheet.givens
        if self.name not in parts:
            return self.name == "singular_values" and "Sigma" in parts and "Sigma" not in givens
        distinct = len(self.sheet.world.spectrum.roots) if self.name == "eigenvalues" else 0
        if not distinct or len(self.readings[0].exact.entries) < distinct:
            return True
        P = givens["P"].terms if "P" in givens else None
        return distinct > 1 and (P is None or P.shape[0] != P.shape[1])

    def _record(self, target: Target, slots: list[set[int]] | None, culprit: str | None = None) -> None:
        """Pass the part's order on to those that must keep it."""
        name, task = self.name, self.question.task
        if slots is None or not isinstance(target, Values | Vectors) or name in ("scores", "explained", "Q"):
            return
        if name == "eigenvalues" and (
            task in ("svd", "low-rank") or (task == "eig" and not self.question.eigen.is_diagonalizable)
        ):
            return
        if name == "eigenvalues" and len(slots) not in target.counts and not self.given.is_itemised:
            return  # distinct values say nothing of the columns' order
        if (
            name == "eigenvalues"
            and len(slots) not in target.counts
            and len(set().union(*slots)) == len(self.sheet.world.spectrum.roots)
        ):
            return
        if culprit and isinstance(target, Vectors) and self.order:
            return  # the order of the right values stands
        order = target.order if isinstance(target, Values) else target.frame.order
        known = Order.of(slots, order, culprit)
        earlier = self.sheet.orders.get(self.group) if isinstance(target, Vectors) else None
        self.sheet.orders[self.group] = Order(
            known.positions + (earlier.positions[len(slots) :] if earlier else []), culprit
        )

    def _keep_as_companion(self, target: Target, match: Match, reading: Reading) -> None:
        if isinstance(target, Vectors) and match.slots is not None:
            loosest = (
                reading
                if reading.is_coarse or self.sheet.rules.exact
                else next(x for x in reversed(self.readings) if not x.is_coarse)
            )
            loosest = loosest if reading in self.readings else reading
            self.sheet.companions[self.name] = Companion(
                target.oriented(loosest), target.frame, [min(s) for s in match.slots]
            )

    def judge(self) -> Result | None:
        """If it is right."""
        if found := self._first_match(self.target):
            match, reading = found
            self._record(self.target, match.slots)
            self._keep_as_companion(self.target, match, reading)
            wrong = self.wrong_order
            if (
                wrong
                and wrong.culprit
                and isinstance(self.target, Vectors)
                and not self._first_match(self._target(self.sheet.world, wrong))
            ):
                self.sheet.results[wrong.culprit].mistakes.append(Mistake.MISMATCHED_PAIRS)
            return replace(self._accept(match, reading), is_exact=reading is self.readings[0])
        if self._is_float_zero():
            return Result(Verdict.CORRECT)
        return None

    def _is_float_zero(self) -> bool:
        """A part that should be all zero has no largest entry to measure rounding noise by, so the matrix's serves."""
        if (
            len(self.readings) == 1
            or self.sheet.rules.exact
            or self.sheet.rules.tolerance
            or isinstance(self.target, Vectors)
        ):
            return False
        is_noise = self.readings[0].largest < NOISE * exact_reading(self.question.source.terms).largest
        return bool(is_noise and self.target.match(exact_reading(self.readings[0].exact.map(lambda _: ZERO))))

    def follow(self, from_wrong: bool) -> Result | None:
        """If it follows from the student's own roundings, or else from their wrong parts."""
        results, wrong = self.sheet.results, self.wrong_order
        if (
            from_wrong
            and wrong
            and wrong.culprit
            and (found := self._first_match(target := self._target(self.sheet.world, wrong)))
        ):
            self._keep_as_companion(target, *found)
            return self._accept(*found, (wrong.culprit,))
        routes = Routes(self.name, self.sheet, self.target, wrong or self.order)
        for uses, build in routes:
            culprits = tuple(name for name in uses if not results[name].is_right)
            rounded = any(not results[name].is_exact for name in uses) or (not uses and len(self.readings) > 1)
            if bool(culprits) != from_wrong or not rounded:
                continue
            with suppress(*_UNWORKABLE):
                if not any(self._is_trivial(name, routes) for name in culprits) and (
                    found := self._first_match(target := build())
                ):
                    if uses and uses[0] not in ("eigenvalues", "singular_values"):
                        self._record(target, found[0].slots)
                    return self._accept(*found, culprits) if from_wrong else self._by_definition(self._accept(*found))
        return None

    def _is_trivial(self, name: str, routes: Routes) -> bool:
        """Whether a wrong part left nothing to work out."""
        own, world = self.sheet.own[name], self.sheet.world
        if name in ("mean", "centered"):
            if self.name == "centered":
                return _is_zero(own)
            own, name = routes.world(name).covariance.terms, "covariance"
            if self.name == "covariance":
                return _is_zero(own)
        if _is_zero(Array([own.entries[1:]]) if name == "charpoly" else own):
            return True
        if name in ("eigenvalues", "singular_values", "Sigma") or 1 in own.shape or not _is_diagonal(own):
            return False
        right = target_of(name, self.sheet, world) if name in self.sheet.givens or name == "covariance" else None
        return not (isinstance(right, Fixed) and _is_diagonal(right.values[0]))

    def _by_definition(self, result: Result) -> Result:
        """A value that follows from roundings is imprecise if it then misses its definition by over a tenth."""
        exact, target = self.readings[0], self.target
        is_unit = isinstance(target, Vectors) and target.orthonormal and self.name != "scores"
        near = within(exact, COARSE / float(exact.largest) if is_unit else COARSE)
        match = target.match(near)
        if match:
            self._record(target, match.slots)
            self._keep_as_companion(target, match, near)
        if match and is_unit and isinstance(target, Vectors):
            lengths = (approximate(inner(v, v)).real.sqrt() for v in target.oriented(exact).exact.columns)
            match = match if all(abs(length - 1) <= COARSE for length in lengths) else None
        if not match and result.verdict is Verdict.CORRECT:
            note = Note(
                "It follows from your rounded values, but is over 10% off. Keep more digits in the earlier parts."
            )
            return Result(Verdict.IMPRECISE, notes=[note])
        return result

    def _recipes(self) -> Iterator[Recipe]:
        question = self.question
        if self.name not in _DATA_PARTS and question.task != "pca":
            return
        is_correlation = self.name == "correlation" or (
            question.conventions.standardize and self.name not in _DATA_PARTS
        )
        size = max(self.readings[0].shape)
        for recipe in recipes(question.conventions, correlation=is_correlation):
            swapped = Mistake.ROWS_COLUMNS_SWAPPED in recipe.mistakes
            possible = {
                "mean": swapped and len(recipe.mistakes) == 1,
                "centered": Mistake.WRONG_DIVISOR not in recipe.mistakes,
            }
            if (
                recipe.mistakes
                and possible.get(self.name, True)
                and (not swapped or question.moments.count <= max(size, 12))
            ):
                yield recipe

    def _is_variant(self, recipe: Recipe, world: World) -> Match | None:
        others = variants(self.name, self.sheet, world) if len(recipe.mistakes) == 1 else []
        return next(filter(None, map(Fixed(others).match, self.readings)), None) if others else None

    def by_recipe(self) -> Result | None:
        """If a usual mistake gives this value. A part that carries on an earlier part's mistake follows through."""
        made = {result.recipe: name for name, result in self.sheet.results.items() if result.recipe}
        almost = None
        for recipe in sorted(self._recipes(), key=lambda recipe: recipe not in made):
            with suppress(*_UNWORKABLE):
                world = World(self.question, recipe=recipe)
                target = self._target(world, self.wrong_order or self.order if recipe in made else None)
                if match := next(filter(None, map(target.match, self.readings)), None) or self._is_variant(
                    recipe, world
                ):
                    self._record(target, match.slots)
                    base = made.get(recipe)
                    if base and not (
                        _is_diagonal(world.covariance.terms) and not _is_diagonal(self.sheet.world.covariance.terms)
                    ):
                        return replace(self._accept(match, self.readings[0], (base,)), recipe=recipe)
                    return Result(Verdict.INCORRECT, list(recipe.mistakes), recipe=recipe)
                if almost is None and isinstance(target, Values | Vectors) and self.name != "scores":
                    also = target.explain(self.readings[-1]).mistakes
                    if also and set(also) <= {Mistake.UNSORTED, Mistake.NOT_NORMALIZED}:
                        almost = Result(Verdict.INCORRECT, [*recipe.mistakes, *also], recipe=recipe)
        return almost

    def explain(self) -> Result:
        if self.sheet.rules.exact and any(map(self.target.match, self.readings[1:])):
            return Result(Verdict.INCORRECT, notes=[Note("This is a rounding, and the exact value is asked for.")])
        target = self._target(self.sheet.world, self.wrong_order) if self.wrong_order else self.target
        fault: Fault = target.explain(self.readings[-1])
        self._record(target, fault.slots, self.name)
        vague = set(fault.mistakes) <= {Mistake.ENTRY_SLIP, Mistake.WRONG_SHAPE}
        if vague and (result := self.by_recipe()):
            return result if result.follows else replace(result, notes=fault.notes)
        return Result(Verdict.INCORRECT, fault.mistakes, fault.notes)

    def has_right_shape(self) -> bool:
        reading, target = self.readings[0], self.target
        if isinstance(target, Vectors):
            return target.has_shape(target.oriented(reading))
        if isinstance(target, Fixed):
            return any(
                x.shape == reading.shape or (x.is_flat and x.shape[::-1] == reading.shape) for x in target.values
            )
        return not isinstance(target, Values) or target.places(reading) is not None

    def mark(self) -> Result:
        with work_limit(JUDGING_WORK):
            result = self.judge()
        with work_limit(JUDGING_WORK):
            result = result or (None if self.sheet.rules.exact or self.sheet.rules.tolerance else self.follow(False))
        with work_limit(EXPLAINING_WORK):
            result = result or self.follow(True)
        if result is None:
            result = Result(Verdict.INCORRECT)  # that much is proved, whatever the search for a reason comes to
            with suppress(*_UNWORKABLE), work_limit(EXPLAINING_WORK):
                result = self.explain()
        if self.has_right_shape() and self.readings[0].exact.entries:
            reading = self.readings[0]
            self.sheet.own[self.name] = (
                self.target.oriented(reading) if isinstance(self.target, Vectors) else reading
            ).exact
        return result


def _lacks(name: str, sheet: Sheet) -> tuple[str, ...]:
    """What may be said of a part that has no value, or no full one."""
    question = sheet.question
    if name == "P" and question.task == "eig" and not question.eigen.is_diagonalizable:
        return NOT_DIAGONALIZABLE, UNDEFINED
    if name == "correlation" and not all(question.moments.variances):
        return (UNDEFINED,)
    if name in ("inverse", "mahalanobis", "density") and question.gaussian.rank < question.source.shape[0]:
        return (UNDEFINED,)
    return ()


def _are_equal(vector: Vector, others: Sequence[Vector]) -> bool:
    return any(len(x) == len(vector) and _is_zero(Array([vector]) - Array([x])) for x in others)


def _working_holds(name: str, sheet: Sheet, given: Given) -> Result:
    terms = given.terms or Array([])
    if name == "Q" and all(_are_equal(v, sheet.question.source.terms.columns) for v in terms.map(close).columns):
        return Result(Verdict.CORRECT)  # the inputs, restated
    target = target_of(name, replace(sheet, givens=sheet.givens | {name: given}), sheet.world, partial=True)
    if isinstance(target, Vectors):
        target = replace(target, orthonormal=False, ordered=False, companion=None, counts=[len(target.frame.order)])
    elif isinstance(target, Values):
        target = replace(target, ordered=False)
    found = list(readings(terms, sheet.rules.tolerance))
    if any(map(target.match, found)):
        return Result(Verdict.CORRECT)
    fault = target.explain(found[-1])
    return Result(Verdict.INCORRECT, fault.mistakes, fault.notes)


def _inverse_holds(P: Array, inverse: Array, is_exact: bool) -> Result:
    """The inverse of a rounded P may have been worked from more digits than are shown, so it need only be near."""
    with suppress(*_UNWORKABLE):
        if P.shape == inverse.shape == P.shape[::-1]:
            found = list(readings(inverse))
            product, identity = exact_reading(P @ found[0].exact), Fixed([TERMS.identity_like(P)])
            if identity.match(product if is_exact and len(found) == 1 else within(product, COARSE / 2)):
                return Result(Verdict.CORRECT)
    return Result(Verdict.INCORRECT, notes=[Note("What is given as its inverse is not.")])


def _mark(name: str, sheet: Sheet, given: Given) -> Result:
    if given.problem:
        verdict = Verdict.UNDECIDED if isinstance(given.problem, Undecided) else Verdict.UNREADABLE
        return Result(verdict)
    lacks = _lacks(name, sheet)
    if given.statement and given.statement not in lacks:
        return Result(Verdict.INCORRECT, notes=[Note(_DENIALS[given.statement])])
    if given.terms is None:
        return Result(Verdict.CORRECT, is_exact=True) if given.statement else Result(Verdict.INCOMPLETE)
    if name == "correlation" and given.statement:  # the entries that are undefined were read as 0
        question = replace(sheet.question, conventions=replace(sheet.question.conventions, undefined=0))
        sheet = replace(sheet, world=World(question))
    elif lacks == (UNDEFINED,) and (name != "correlation" or not sheet.question.has_correlation):
        return Result(
            Verdict.INCORRECT, notes=[Note("Check what this divides by.", "That is zero, so it is undefined.")]
        )
    if given.has_gap:
        loose = _working_holds(name, sheet, given)
        return Result(Verdict.INCOMPLETE, notes=[Note("An item is missing.")]) if loose.is_right else loose
    result = _Part(name, sheet, given, given.terms).mark()
    extras = [Result(Verdict.INCORRECT, notes=given.broken)] if given.broken else []
    if result.is_right:
        extras += [_working_holds(name, sheet, other) for other in given.working]
        extras += [_inverse_holds(sheet.own[name], given.inverse, result.is_exact)] if given.inverse else []
    for extra in extras:
        if not extra.is_right:
            verdict = worst([result.verdict, extra.verdict])
            result = Result(verdict, result.mistakes + extra.mistakes, extra.notes + result.notes)
    return result


def _judge(name: str, sheet: Sheet) -> None:
    try:
        with work_limit(JUDGING_WORK):
            sheet.results[name] = _mark(name, sheet, sheet.givens[name])
    except Undecided as error:
        sheet.results[name] = Result(Verdict.UNDECIDED, notes=[Note(f"{str(error).capitalize()}.")])
    except (ZeroDivisionError, OverflowError):
        sheet.results[name] = Result(Verdict.INCORRECT, notes=[Note("It has no finite value.")])


def mark(sheet: Sheet) -> dict[str, Result]:
    for name in sheet.question.parts:
        if name in sheet.givens:
            _judge(name, sheet)
    results = sheet.results
    if (
        "V" in results
        and "U" in results
        and results["U"].is_right
        and not results["U"].is_exact
        and not results["V"].is_right
    ):
        _judge("V", sheet)  # through AAᵀ, V follows from the rounded U
    return results

"""One part of an answer, with its readings and its target, and what it passes on to later parts."""

from dataclasses import replace

from exactpca.algebra.arrays import Array
from exactpca.algebra.functions import close
from exactpca.checking.columns import Companion
from exactpca.checking.fixed import Fixed
from exactpca.checking.givens import Given
from exactpca.checking.lists import Values
from exactpca.checking.roundings import Reading, readings
from exactpca.checking.sheet import Order, Result, Sheet
from exactpca.checking.targets import target_of
from exactpca.checking.vectors import Vectors
from exactpca.checking.verdicts import Match, Note, Target, Verdict
from exactpca.checking.worlds import World


class Attempt:
    def __init__(self, name: str, sheet: Sheet, given: Given, terms: Array) -> None:
        self.name, self.sheet, self.given, self.question = name, sheet, given, sheet.question
        self._group = "V" if name in ("singular_values", "Sigma", "U", "V") else "P"
        order = sheet.orders.get(self._group) if name in ("P", "U", "V", "scores", "explained") else None
        self.wrong_order = order if order and order.culprit else None
        """The order of values that are wrong, which the vectors may have followed."""
        self.order = None if self.wrong_order else order
        self.target = self.target_in(sheet.world, self.order)
        if name == "scores" and not terms.is_flat:
            terms = self.question.moments.laid_out(terms)
        free_scale = isinstance(self.target, Vectors) and not self.target.orthonormal
        self.readings = list(readings(terms, sheet.rules.tolerance, free_scale=free_scale))

    def target_in(self, world: World, order: Order | None) -> Target:
        partial = self.given.is_itemised or self.name in ("scores", "explained")
        return target_of(self.name, self.sheet, world, order, partial)

    def first_match(self, target: Target) -> tuple[Match, Reading] | None:
        allowed = self.readings[:1] if self.sheet.rules.exact else self.readings
        return next(((match, reading) for reading in allowed if (match := target.match(reading))), None)

    def accepted(self, match: Match, reading: Reading, follows: tuple[str, ...] = ()) -> Result:
        result = Result(Verdict.CORRECT, follows=follows)
        if reading.is_coarse:
            result = replace(
                result, verdict=Verdict.IMPRECISE, notes=[Note("It is rounded too coarsely to tell. Give more digits.")]
            )
        if not match.is_whole and self._must_be_whole(match):
            result.verdict = Verdict.INCOMPLETE
            repeats = " List a repeated value as often as it occurs." * (self.name == "eigenvalues")
            result.notes.append(Note(f"What is given is right, but some of it is missing.{repeats}"))
        return result

    def _must_be_whole(self, match: Match) -> bool:
        """Not if it was not asked for. Distinct eigenvalues suffice beside a P with a column for each repeat."""
        givens = self.sheet.givens
        if not self.sheet.needs(self.name):
            return False
        distinct = len(self.sheet.world.spectrum.roots) if self.name == "eigenvalues" else 0
        if not distinct or min(len(match.slots or ()), len(set().union(*match.slots or ()))) < distinct:
            return True
        P = givens["P"].terms if "P" in givens else None
        return distinct > 1 and (P is None or P.shape[0] != P.shape[1])

    def _positions(self, target: Values | Vectors, slots: list[set[int]]) -> list[set[int]] | None:
        if isinstance(target, Vectors):
            return Order.of(slots, target.frame.order).positions if self.name not in ("scores", "Q") else None
        task = self.question.task
        if self.name == "explained" or (self.name == "eigenvalues" and task in ("svd", "low-rank")):
            return None
        has_all_columns = task != "eig" or self.question.eigen.is_diagonalizable
        if self.name != "eigenvalues" or (len(slots) in target.counts and has_all_columns):
            return Order.of(slots, target.order).positions
        if not self.given.is_numbered:
            return None  # a bare list with fewer values than columns, or more, pairs nothing
        # Either vᵢ goes with λᵢ, or the vectors of each value come in turn.
        order = self.sheet.world.frame.order
        in_turn = [index for index in dict.fromkeys(map(min, slots)) for _ in range(order.count(index))]
        columns = [set(in_turn[j : j + 1]) | (slots[j] if j < len(slots) else set(order)) for j in range(len(order))]
        return Order.of(columns, order).positions

    def pass_on_order(self, target: Target, slots: list[set[int]] | None, *, is_wrong: bool = False) -> None:
        positions = self._positions(target, slots) if slots and isinstance(target, Values | Vectors) else None
        if slots is None or positions is None:
            return
        if is_wrong and self.order:
            return  # the order of the right values stands
        if isinstance(target, Vectors) and self._group in self.sheet.orders:
            positions += self.sheet.orders[self._group].positions[len(slots) :]
        self.sheet.orders[self._group] = Order(positions, self.name if is_wrong else None)

    def pass_on_vectors(self, target: Target, match: Match, reading: Reading) -> None:
        """Decimals that are right as they stand may still be roundings of the vectors that go with a later part."""
        if isinstance(target, Vectors) and match.slots is not None:
            if reading is self.readings[0] and not self.sheet.rules.exact:
                reading = self.readings[min(1, len(self.readings) - 1)]
            assigned = [min(slot) for slot in match.slots]
            self.sheet.companions[self.name] = Companion(target.oriented(reading), target.frame, assigned)

    def pass_on_value(self) -> None:
        """Right or wrong, later parts may be worked from it, if it has the right shape."""
        reading, target = self.readings[0], self.target
        if isinstance(target, Vectors):
            fits = target.has_shape(reading := target.oriented(reading))
        elif isinstance(target, Fixed):
            fits = any(reading.shape in (x.shape, x.shape[:: -1 if x.is_flat else 1]) for x in target.values)
        else:
            fits = not isinstance(target, Values) or target.places(reading) is not None
        if fits and reading.exact.entries:
            self.sheet.own[self.name] = reading.exact
            last, typed = self.given.last, self.given.terms
            if (
                last
                and typed
                and last.shape == typed.shape
                and [x.key for x in last.entries] != [x.key for x in typed.entries]
            ):
                by_rows = isinstance(target, Vectors) and target.is_by_rows(last)
                self.sheet.rounded[self.name] = (last.transpose() if by_rows else last).map(close)

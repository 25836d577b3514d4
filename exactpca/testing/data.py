"""A data set as the laws about covariance see it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from exactpca.core.conventions import Conventions, Samples
from exactpca.laws.definitions import Equation, change_of_basis, cross_products
from exactpca.laws.floats import THRESHOLD, Array, covariance_scale, summation_size
from exactpca.testing.arithmetic import numbers_for

__tracebackhide__ = True


class Data:
    def __init__(self, X: Any, *others: Any, ddof: int = 0, samples: Samples = "rows") -> None:
        """The other arguments of the law have a say in whether it is exact."""
        self.conventions, self._given = Conventions(ddof=ddof, samples=samples), (X, *others)
        self.ops = numbers_for(X, *others)
        self.rows = self._laid_out(self.ops.read(X))
        self.size = summation_size(*self.rows.shape)
        self.divisor = self.ops.whole(self.conventions.divisor(len(self.rows)))

    def _laid_out(self, matrix: Array) -> Array:
        return matrix if self.conventions.samples == "rows" else matrix.T

    @cached_property
    def covariance(self) -> Array:
        shifted = self.rows - self.rows[0]  # in floats, this keeps a large mean out of the sums
        S: Array = cross_products(self.ops, shifted - shifted.sum(axis=0) / self.ops.whole(len(shifted))) / self.divisor
        return S

    @cached_property
    def scale(self) -> float:
        S = self.ops.floats(self.covariance)
        return covariance_scale(S, self.ops.floats(self.rows).mean(axis=0), np.sqrt(S.diagonal().real))

    def require(self, equation: Equation, threshold: float = THRESHOLD) -> None:
        self.ops.require(equation, self.size, self.scale, threshold)

    def require_invariant(
        self, change: str, function: Callable[[Any], Any], changed: Array, turn: Array | None = None
    ) -> None:
        results = [function(self.ops.argument(self._laid_out(rows))) for rows in (self.rows, changed)]
        ops = numbers_for(*self._given, *results)
        before, after = map(ops.read, results)
        if turn is not None and len(before) > 1 and before.shape == turn.shape:
            before = change_of_basis(ops, before, ops.read(self.ops.argument(turn)))
        # The unit of the result is unknown, but rounding the data moves it by the same share as it does the spread.
        original, moved = (ops.floats(ops.read(self.ops.argument(rows))) for rows in (self.rows, changed))
        peaks = np.maximum(np.abs(original), np.abs(moved)).max(axis=0)
        spreads = np.abs(original - original[0]).max(axis=0)
        coarseness = (peaks[spreads > 0] / spreads[spreads > 0]).max(initial=0)
        scale = ops.norm(before) * (1 + coarseness) + (0 if spreads.any() else peaks.max() ** 2)
        ops.require(Equation("invariance", f"invariance under {change}", after, before), self.size, scale)

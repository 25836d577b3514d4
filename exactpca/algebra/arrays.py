"""Matrices of terms: what text is read into, and what answers are judged in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from exactpca.algebra.functions import conjugate
from exactpca.algebra.terms import ONE, ZERO, Term, total

Vector = tuple[Term, ...]


def dot(xs: Iterable[Term], ys: Iterable[Term]) -> Term:
    """Σ xᵢyᵢ. Nothing is conjugated."""
    return total(x * y for x, y in zip(xs, ys, strict=True) if not (x.is_plain_zero or y.is_plain_zero))


def inner(xs: Iterable[Term], ys: Iterable[Term]) -> Term:
    """The inner product x*y."""
    return dot(map(conjugate, xs), ys)


class Array:
    __slots__ = ("is_flat", "is_list", "rows", "shape")

    def __init__(self, rows: Iterable[Iterable[Term]], width: int = 0, *, flat: bool = False, listed: bool = False):
        """`width` counts only where there are no rows."""
        self.rows = tuple(map(tuple, rows))
        self.shape = len(self.rows), len(self.rows[0]) if self.rows else width
        self.is_flat = flat
        """Whether it was written as one sequence, such as (1, 2), which may mean a row or a column."""
        self.is_list = listed
        """Whether its rows were written as a list of vectors, such as (1, 2), (3, 4)."""

    @classmethod
    def of_columns(cls, columns: Sequence[Iterable[Term]], height: int = 0) -> Array:
        return cls(columns, height).transpose()

    @classmethod
    def diagonal(cls, entries: Sequence[Term], shape: tuple[int, int] | None = None) -> Array:
        m, n = shape or (len(entries), len(entries))
        return cls(([entries[i] if i == j < len(entries) else ZERO for j in range(n)] for i in range(m)), n)

    @property
    def columns(self) -> tuple[Vector, ...]:
        return tuple(zip(*self.rows, strict=True)) if self.rows else ((),) * self.shape[1]

    @property
    def entries(self) -> Vector:
        return tuple(entry for row in self.rows for entry in row)

    def __getitem__(self, place: tuple[int, int]) -> Term:
        return self.rows[place[0]][place[1]]

    def map(self, function: Callable[[Term], Term]) -> Array:
        rows = (map(function, row) for row in self.rows)
        return Array(rows, self.shape[1], flat=self.is_flat, listed=self.is_list)

    def transpose(self) -> Array:
        return Array(self.columns, self.shape[0])

    def adjoint(self) -> Array:
        return self.transpose().map(conjugate)

    def scaled(self, factor: Term) -> Array:
        return self.map(factor.__mul__)

    def __add__(self, other: Array) -> Array:
        rows = ([x + y for x, y in zip(a, b, strict=True)] for a, b in zip(self.rows, other.rows, strict=True))
        return Array(rows, self.shape[1], flat=self.is_flat and other.is_flat)

    def __sub__(self, other: Array) -> Array:
        return self + other.map(Term.__neg__)

    def __matmul__(self, other: Array) -> Array:
        columns = other.columns
        return Array(([dot(row, column) for column in columns] for row in self.rows), len(columns))


class _TermArithmetic:
    """An `Arithmetic` for exactpca.laws."""

    def product(self, left: Array, right: Array) -> Array:
        return left @ right

    def adjoint(self, matrix: Array) -> Array:
        return matrix.adjoint()

    def identity_like(self, square: Array) -> Array:
        return Array.diagonal([ONE] * square.shape[0])


TERMS = _TermArithmetic()

"""A vector whose entries are polynomials in an eigenvalue λ, modulo the minimal polynomial of λ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from exactpca.algebra.extension import Extension, Residue
from exactpca.algebra.fields import Element, Matrix
from exactpca.algebra.places import Place
from exactpca.exact.bases import Weights, covector


@dataclass(frozen=True, eq=False)
class Direction:
    extension: Extension
    coordinates: Matrix
    """Over the field of the entries. Column k holds the coefficients of λᵏ."""
    weights: Weights = None
    """Of the inner product that gives its length."""

    @classmethod
    def of(cls, extension: Extension, entries: Sequence[Residue], weights: Weights = None) -> "Direction":
        return cls(extension, extension.base.matrix(list(map(extension.coordinates, entries))), weights)

    @cached_property
    def entries(self) -> list[Residue]:
        return list(map(self.extension.from_coordinates, self.coordinates.tolist()))

    @cached_property
    def last(self) -> int:
        """The index of the last entry that is not zero, or −1."""
        W = self.coordinates
        return next((i for i in reversed(range(W.nrows())) if any(W[i, k] for k in range(W.ncols()))), -1)

    @cached_property
    def anchor(self) -> Residue:
        """The last entry that is not zero. The sign rule makes it positive."""
        return self.extension.from_coordinates(self.coordinates[self.last, k] for k in range(self.extension.degree))

    def inner(self, other: "Direction") -> Residue:
        """At a real λ."""
        field = self.extension
        if field.degree == 1:
            row = covector(field.base, self.coordinates.entries(), self.weights)
            return field.lift((field.base.matrix([row]) * other.coordinates)[0, 0])
        return field.dot(
            covector(field, self.entries, self.weights and list(map(field.lift, self.weights))), other.entries
        )

    @cached_property
    def squared_length(self) -> Residue:
        return self.inner(self)

    def primitive(self, place: Place | None = None) -> tuple["Direction", Element]:
        """With the denominators and common factors that would show at this place taken out, and the divisor."""
        radical = place is not None and self.extension.degree > 1 and not place.is_named
        shown = [c for x in self.entries for c in place.coefficients(x)] if place and radical else None
        content = self.extension.base.content(shown or self.coordinates.entries())
        return Direction(self.extension, self.coordinates / content, self.weights), content

    def times(self, factor: Residue) -> "Direction":
        return Direction.of(self.extension, [entry * factor for entry in self.entries], self.weights)

    def ending_in_one(self) -> "Direction":
        return self.times(self.extension.one / self.anchor)

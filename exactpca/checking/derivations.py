"""What a part should be, given the student's own earlier values.

The same routes serve a value that follows from the student's roundings, and one that follows from a wrong part.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from exactpca.algebra.arrays import Array, Vector, dot, inner
from exactpca.algebra.decide import approximate
from exactpca.algebra.functions import divide, radical, squared_size
from exactpca.algebra.terms import ONE, Term, number, product, total
from exactpca.checking.columns import all_zero
from exactpca.checking.fixed import Fixed
from exactpca.checking.frames import times
from exactpca.checking.lists import Values
from exactpca.checking.roundings import COARSE
from exactpca.checking.sheet import Order, Sheet
from exactpca.checking.stepwise import ByColumn, alone, from_rounded_values, images, stepwise
from exactpca.checking.targets import row, single, target_of
from exactpca.checking.vectors import Vectors
from exactpca.checking.verdicts import Target
from exactpca.checking.worlds import World
from exactpca.core.errors import ExactPCAError
from exactpca.core.names import SVD_TASKS

Route = tuple[tuple[str, ...], Callable[[], Target]]
"""The student's parts that it starts from, and how to work from them. That may raise `ExactPCAError`."""

_CHAIN = ("correlation", "covariance", "centered", "mean")


def _listed(array: Array) -> Vector:
    """A list, or the diagonal of a matrix."""
    if 1 in array.shape:
        return array.entries
    return tuple(array[k, k] for k in range(min(array.shape)))


def _completed(own: Sequence[Term], right: Sequence[Term]) -> Vector:
    """A student may give just the first values."""
    return (*own, *right[len(own) :])


def _values(entries: Sequence[Term], like: Target) -> Target:
    """These, in the order and the shapes that the part may have."""
    assert isinstance(like, Values)
    padded = list(_completed(entries, [like.values[index] for index in like.order]))
    padded.sort(key=lambda value: -approximate(value).real.mid())
    order = [next(k for k, other in enumerate(padded) if other.key == value.key) for value in padded]
    return replace(like, values=padded, order=order, may_be_distinct=False)


def _bases(part: str, task: str) -> Sequence[str]:
    """The parts from which this one can be worked out afresh, the nearest first."""
    if part in _CHAIN:
        return _CHAIN[_CHAIN.index(part) + 1 :]
    if task == "pca":
        return _CHAIN
    if task in SVD_TASKS:
        return ("gram", "AtA") if part in ("eigenvalues", "singular_values", "Sigma", "P", "V", "U") else ()
    return ("charpoly",) if part == "eigenvalues" else ()


class Routes:
    def __init__(self, part: str, sheet: Sheet, right: Target, order: Order | None) -> None:
        self.part, self.sheet, self.right, self.order, self.own = part, sheet, right, order, sheet.own
        self.question = sheet.question

    def world(self, base: str) -> World:
        return World(self.question, {base: self.own[base]})

    def __iter__(self) -> Iterator[Route]:
        for base in filter(self.own.__contains__, _bases(self.part, self.question.task)):
            if self.part not in ("U", "V", "P") or base in _CHAIN or self._is_outer(base) == (self.part == "U"):
                yield (base,), partial(self._afresh, base)
            if base == "centered" and self.question.conventions.standardize:
                yield (base,), self._from_standardized
            if self.sheet.results[base].is_exact:
                break
        direct: dict[str, Callable[[], Iterable[Route]]] = {
            "covariance": self._covariance,
            "singular_values": self._singular_values,
            "Sigma": self._sigma,
            "explained": self._explained,
            "P": self._p,
            "V": self._v,
            "U": self._u,
            "Q": self._q,
            "scores": self._scores,
            "approximation": self._approximation,
            "error": self._error,
            "determinant": self._determinant,
            "inverse": self._inverse,
            "mahalanobis": self._mahalanobis,
            "density": self._density,
        }
        for uses, build in direct.get(self.part, tuple)():
            if all(name in self.own for name in uses):
                yield uses, build

    def _is_outer(self, base: str) -> bool:
        """Whether the student's Gram matrix is meant as AA*, which gives U, and not as A*A, which gives V."""
        own, A = self.own[base], self.question.source.terms
        if (named := self.sheet.givens[base].letter) or A.shape[0] != A.shape[1]:
            return named == "AAt" if named else own.shape[0] == A.shape[0]
        gaps = [(own - product).entries for product in (A.adjoint() @ A, A @ A.adjoint())]
        to_inner, to_outer = (approximate(inner(gap, gap), 8).real for gap in gaps)
        return bool(to_outer < to_inner)

    def _afresh(self, base: str) -> Target:
        return target_of(self.part, self.sheet, self.world(base), self.order, self.sheet.givens[self.part].is_itemised)

    def _from_standardized(self) -> Target:
        """The centred data may be given standardized, and then its covariance is R."""
        question = replace(self.question, conventions=replace(self.question.conventions, standardize=False))
        world = World(question, {"centered": self.own["centered"]})
        S = world.covariance.terms
        if not all(abs(approximate(S[k, k]) - 1) < 2 * COARSE for k in range(S.shape[0])):
            raise ExactPCAError("the data is not standardized")
        if self.part == "scores" and "P" in self.own:
            return Fixed([world.centered @ self.own["P"]])
        return Fixed([S]) if self.part == "correlation" else target_of(self.part, self.sheet, world, self.order)

    def _covariance(self) -> Iterator[Route]:
        def by_shortcut() -> Target:
            moments, mean = self.question.moments, Array([self.own["mean"].entries])
            X = moments.laid_out(self.question.source.terms)
            scatter = X.adjoint() @ X - (mean.adjoint() @ mean).scaled(number(moments.count))
            return Fixed([scatter.scaled(ONE / moments.field.term(moments.divisor))])

        yield ("mean",), by_shortcut

    def _vectors(self) -> Vectors:
        assert isinstance(self.right, Vectors)
        return self.right

    def _sigmas(self) -> Iterator[tuple[tuple[str, ...], Callable[[], Vector]]]:
        """The student's own singular values, or else the right ones."""
        for name in ("Sigma", "singular_values"):
            yield (name,), partial(_listed, self.own.get(name, Array([])))
        yield (), lambda: tuple(self.question.svd.value_terms)

    def _singular_values(self) -> Iterator[Route]:
        yield ("eigenvalues",), lambda: _values(list(map(radical, _listed(self.own["eigenvalues"]))), self.right)

    def _sigma(self) -> Iterator[Route]:
        yield ("singular_values",), lambda: _values(_listed(self.own["singular_values"]), self.right)
        yield from self._singular_values()

    def _explained(self) -> Iterator[Route]:
        def build() -> Target:
            values = _listed(self.own["eigenvalues"])
            whole = total(values) if len(values) == self.sheet.world.spectrum.size else None
            whole = whole or self.question.source.field.term(self.question.pca.total_variance)
            shares = row(*(divide(value, whole) for value in values))
            return Fixed([shares, shares.scaled(number(100))])

        yield ("eigenvalues",), build

    def _p(self) -> Iterator[Route]:
        yield (), lambda: ByColumn(self._vectors(), lambda j, _: alone(self._vectors(), j))

        def build(base: str | None) -> Target:
            apply = (self.world(base) if base else self.sheet.world).frame.apply
            assert apply is not None
            size = self._vectors().frame.dimension
            G = Array.of_columns(list(map(apply, Array.diagonal([ONE] * size).rows)))
            return from_rounded_values(self._vectors(), G, _listed(self.own["eigenvalues"]))

        if "eigenvalues" in self.own and self.sheet.results["eigenvalues"].verdict.is_accepted:
            own = (x for x in _bases(self.part, self.question.task) if x in self.own)
            for base in (None, *(x for x in own if x in _CHAIN or not self._is_outer(x))):
                yield ("eigenvalues", *([base] if base else [])), partial(build, base)

    def _v(self) -> Iterator[Route]:
        yield ("P",), lambda: Fixed([self.own["P"]])
        yield from self._p()
        if "U" in self.own and self.sheet.results["U"].is_right:
            yield from self._partners("U", self.question.source.terms.adjoint())

    def _u(self) -> Iterator[Route]:
        yield from self._partners("V" if "V" in self.own or "P" not in self.own else "P", self.question.source.terms)
        yield (), lambda: images(self._vectors(), Array([]), (), Array([]), self.question.svd.rank)

    def _partners(self, name: str, A: Array) -> Iterator[Route]:
        def build(sigmas: Callable[[], Vector]) -> Target:
            return images(self._vectors(), A, sigmas(), self.own[name], self.question.svd.rank)

        for uses, sigmas in self._sigmas():
            yield (*uses, name), partial(build, sigmas)

    def _q(self) -> Iterator[Route]:
        yield (), lambda: stepwise(self._vectors(), self.question.source)

    def _scores(self) -> Iterator[Route]:
        def build(base: str | None) -> Target:
            Z = (self.world(base) if base else self.sheet.world).standardized
            scores = Z @ self.own["P"]
            return Fixed(
                [Array(r[:count] for r in scores.rows) for count in self._vectors().counts if count <= scores.shape[1]]
                or [scores]
            )

        for base in (None, "centered", "mean"):
            yield ("P", *([base] if base else [])), partial(build, base)

    def _approximation(self) -> Iterator[Route]:
        def build(sigmas: Callable[[], Vector]) -> Target:
            k = self.question.k or 0
            U, V = (Array(r[:k] for r in self.own[name].rows) for name in "UV")
            if not k or min(U.shape[1], V.shape[1], len(sigmas())) < k:
                raise ExactPCAError("there are too few vectors to work from")
            return Fixed([U @ Array.diagonal(sigmas()[:k]) @ V.adjoint()])

        def projected(name: str) -> Target:
            A, Q = self.question.source.terms, Array(r[: self.question.k] for r in self.own[name].rows)
            if Q.shape[1] != self.question.k:
                raise ExactPCAError("there are too few vectors to work from")
            return Fixed([A @ Q @ Q.adjoint() if name == "V" else Q @ (Q.adjoint() @ A)])

        for uses, sigmas in self._sigmas():
            yield (*uses, "U", "V"), partial(build, sigmas)
        for name in "VU":
            yield (name,), partial(projected, name)

    def _error(self) -> Iterator[Route]:
        def from_values(sigmas: Callable[[], Vector]) -> Target:
            rest = _completed(sigmas(), self.question.svd.value_terms)[self.question.k :]
            return single(radical(total(map(squared_size, rest))), *rest[:1])

        def from_matrix() -> Target:
            if all_zero(gap := (self.question.source.terms - self.own["approximation"]).entries):
                raise ExactPCAError("a copy of A leaves no error to work out")
            return single(radical(inner(gap, gap)))

        yield from ((uses, partial(from_values, sigmas)) for uses, sigmas in self._sigmas() if uses)
        yield ("approximation",), from_matrix

    def _determinant(self) -> Iterator[Route]:
        right = [place.term for place in self.sheet.world.spectrum.eigenvalues]
        yield ("eigenvalues",), lambda: single(product(_completed(_listed(self.own["eigenvalues"]), right)))

    def _inverse(self) -> Iterator[Route]:
        def build() -> Target:
            assert isinstance(self.right, Fixed)
            ratio = divide(self.question.gaussian.determinant_term, self.own["determinant"][0, 0])
            return Fixed([self.right.values[0].scaled(ratio)])

        yield ("determinant",), build

    def _mahalanobis(self) -> Iterator[Route]:
        def build() -> Target:
            assert self.question.point is not None and self.question.mean is not None
            gap = (self.question.point - self.question.mean).entries
            return single(radical(dot(gap, times(self.own["inverse"])(gap))))

        yield ("inverse",), build

    def _density(self) -> Iterator[Route]:
        def build(uses: tuple[str, ...]) -> Target:
            gaussian = self.question.gaussian
            squared = (
                self.own["mahalanobis"][0, 0] ** 2
                if "mahalanobis" in uses
                else gaussian.squared_distances(self.question.point)[0]
            )
            if not abs(approximate(squared, 8)) < 2**20:
                raise ExactPCAError("the distance is too large to work from")
            ratio = divide(gaussian.determinant_term, self.own["determinant"][0, 0]) if "determinant" in uses else ONE
            return single(gaussian.density_term(squared) * radical(ratio))

        for uses in (("mahalanobis",), ("determinant",), ("mahalanobis", "determinant")):
            yield uses, partial(build, uses)

"""A question worked from other values than the right ones: a student's own, or those of a wrong recipe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from flint import fmpq

from exactpca.algebra.arrays import Array
from exactpca.algebra.decide import approximate, sign, to_complex
from exactpca.algebra.functions import close
from exactpca.algebra.integers import independent_roots
from exactpca.algebra.radicals import positive_root
from exactpca.algebra.terms import IMAGINARY_UNIT, ONE, ZERO, Term, bits, number
from exactpca.checking.frames import Frame, eigen_frame, left_frame, right_frame, star
from exactpca.core.conventions import Conventions
from exactpca.core.errors import ExactPCAError
from exactpca.core.names import SVD_TASKS
from exactpca.exact.eigen import eig, eigh
from exactpca.exact.layout import plus_row
from exactpca.exact.moments import Moments, correlation_of, moments_of
from exactpca.exact.principal import PCA
from exactpca.exact.singular import SVD
from exactpca.exact.spectrum import Spectrum
from exactpca.inputs.exact import ExactMatrix, read_exact, terms_of
from exactpca.tasks.question import Question
from exactpca.tasks.slips import Recipe

UNWORKABLE = (ExactPCAError, ZeroDivisionError, OverflowError)
"""What working in a world may run into, as when a student's covariance is not symmetric."""
_MOST_ROOTS, _MOST_BITS, _MOST_SIZE = 2, 200, 30


def _nearest(term: Term) -> Term:
    value = to_complex(approximate(term))
    real, imaginary = (number(fmpq(*part.as_integer_ratio())) for part in (value.real, value.imag))
    return real + IMAGINARY_UNIT * imaginary


def tame(array: Array) -> ExactMatrix:
    """A student's matrix as a problem to work from. One that would be slow to work exactly is rounded to floats."""
    radicands = {radicand for x in array.entries if x.op == "surd" for radicand in x.data}
    if any(x.op != "surd" for x in array.entries) or len(radicands) > 8 or independent_roots(radicands) > _MOST_ROOTS:
        array = array.map(_nearest)
    if min(array.shape) > _MOST_SIZE or max(map(bits, array.entries)) > _MOST_BITS:
        raise ExactPCAError("the student's values are too large to work from")
    return read_exact(array)


@dataclass
class World:
    question: Question
    own: Mapping[str, Array] = field(default_factory=dict)
    recipe: Recipe | None = None

    @property
    def is_true(self) -> bool:
        return not self.own and self.recipe is None

    @cached_property
    def moments(self) -> Moments:
        question, conventions = self.question, self.question.conventions
        if self.recipe:
            changes = {"samples": self.recipe.samples, "center": self.recipe.center, "ddof": self.recipe.ddof or 0}
            return moments_of(question.source, replace(conventions, **changes))  # type: ignore[arg-type]
        if "centered" in self.own:
            centered = self.own["centered"]
        elif "mean" in self.own:
            rows = question.moments.laid_out(question.source.terms)
            centered = question.moments.laid_out(plus_row(rows, [-x for x in self.own["mean"].entries]))
        else:
            return question.moments
        return moments_of(tame(centered), replace(conventions, center=False))

    @cached_property
    def centered(self) -> Array:
        """One sample a row."""
        return terms_of(self.moments.field, self.moments.centered)

    @cached_property
    def covariance(self) -> ExactMatrix:
        if "covariance" in self.own:
            return tame(self.own["covariance"])
        moments = self.moments
        undivided = self.recipe is not None and self.recipe.ddof is None
        return ExactMatrix(moments.embedding, moments.covariance * moments.divisor if undivided else moments.covariance)

    @cached_property
    def squared_scales(self) -> list[object]:
        if self.is_true:
            return self.moments.squared_scales
        S = self.covariance
        variances = [S.matrix[j, j] for j in range(S.shape[0])]
        if any(sign(close(S.field.term(x))) < (self.question.conventions.undefined is None) for x in variances):
            raise ExactPCAError("a variance is not positive")
        return [variance or S.field.one for variance in variances]

    @cached_property
    def correlation(self) -> Array:
        if "correlation" in self.own:
            return self.own["correlation"]
        S, squares = self.covariance, self.squared_scales
        if self.recipe and not self.recipe.rooted:
            divisors = [S.field.term(x) for x in squares]
            return Array(
                [x / (a * b) for x, b in zip(row, divisors, strict=True)]
                for row, a in zip(S.terms.rows, divisors, strict=True)
            )
        return correlation_of(S.field, S.matrix, squares)

    @cached_property
    def standardized(self) -> Array:
        """What the components multiply to give the scores."""
        if not self.question.conventions.standardize:
            return self.centered
        scales = [ONE / positive_root(self.covariance.field, x) for x in self.squared_scales]
        return Array([x * scale for x, scale in zip(row, scales, strict=True)] for row in self.centered.rows)

    def _gram(self) -> ExactMatrix | None:
        """The student's own A*A or AA*."""
        return next((tame(self.own[name]) for name in ("gram", "AtA") if name in self.own), None)

    @cached_property
    def spectrum(self) -> Spectrum:
        question = self.question
        if question.task == "pca":
            if self.is_true:
                return question.pca.spectrum
            if "correlation" in self.own or (self.recipe and not self.recipe.rooted):
                return eigh(tame(self.correlation)).spectrum
            S, standardize = self.covariance, question.conventions.standardize
            if not standardize or not self.squared_scales:
                return eigh(S).spectrum
            eigh(S)  # refuses a matrix that is not symmetric
            conventions = Conventions(standardize=True, undefined=question.conventions.undefined)
            return PCA.of(Moments(S.embedding, conventions, 1, [S.field.zero] * S.shape[0], gram=S.matrix)).spectrum
        if question.task in SVD_TASKS:
            return eigh(gram).spectrum if (gram := self._gram()) else question.svd.spectrum
        if "charpoly" in self.own:
            lead, *rest = self.own["charpoly"].entries
            shifts = [[ONE if i == j else ZERO for j in range(len(rest))] for i in range(len(rest) - 1)]
            return eig(tame(Array([[-x / lead for x in rest], *shifts]))).spectrum
        return question.eigen.spectrum

    @cached_property
    def frame(self) -> Frame:
        """Of P, or of V."""
        question, source = self.question, self.question.source
        if question.task == "pca":
            if question.conventions.standardize:
                return eigen_frame(self.spectrum, question.letter("correlation"), self.correlation)
            return eigen_frame(self.spectrum, question.letter("covariance"), self.covariance.terms)
        if question.task in SVD_TASKS:
            gram = self._gram()
            return (
                eigen_frame(self.spectrum, f"A{star(source)}A", gram.terms)
                if gram
                else right_frame(source, self.spectrum)
            )
        return eigen_frame(question.eigen.spectrum, "Σ" if question.task == "gaussian" else "A", source.terms)

    @cached_property
    def left_frame(self) -> Frame:
        return left_frame(SVD(self.question.source, self.question.svd.spectrum, Conventions(form="compact")))

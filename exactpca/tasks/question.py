"""A task, its matrix and its options, checked once for the solver, the checker and the generator."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from exactpca.algebra.arrays import Array
from exactpca.algebra.functions import close
from exactpca.core.conventions import Conventions, require_choice, require_count
from exactpca.core.errors import ExactPCAError
from exactpca.core.names import TASKS
from exactpca.exact import sizes
from exactpca.exact.columns import Column
from exactpca.exact.eigen import Eigen, eig, eigh
from exactpca.exact.gaussian import Gaussian
from exactpca.exact.moments import Moments, moments_of
from exactpca.exact.orthonormal import complement_columns, span_columns
from exactpca.exact.principal import PCA
from exactpca.exact.singular import SVD, svd
from exactpca.inputs.entries import read_terms
from exactpca.inputs.exact import ExactMatrix, read_exact
from exactpca.tasks.parts import PARTS, Part

_SQUARE = ("charpoly", "eig", "eigh", "gaussian")
_CONVENTIONS = tuple(field.name for field in fields(Conventions))
OPTIONS = (*_CONVENTIONS, "k", "mean", "point", "complete", "letters")
_TASKS_OF = {
    "k": ("pca", "low-rank"),
    "mean": ("gaussian",),
    "point": ("gaussian",),
    "complete": ("gram-schmidt",),
    "standardize": ("pca",),
}
"""These change the question, and so are refused where they mean nothing. A course's conventions are not."""


@dataclass(frozen=True, eq=False)
class Question:
    task: str
    source: ExactMatrix
    conventions: Conventions
    names_form: bool
    """Whether `form=` was given. If not, an answer may have any of the three shapes."""
    k: int | None
    complete: bool
    mean: Array | None
    point: Array | None
    """The mean and the point of a Gaussian, as flat rows."""
    letters: Mapping[str, str]
    """The course's own, by part."""

    @property
    def parts(self) -> dict[str, Part]:
        parts = {part.name: part for part in PARTS[self.task]}
        if self.task == "pca" and not self.conventions.standardize:
            del parts["correlation"]
        return parts

    def letter(self, part: str) -> str:
        """What the course calls a part, or else the usual letter, or else its name."""
        if part in self.letters:
            return self.letters[part]
        usual = self.parts[part].letters if part in self.parts else ()
        return next((letter for letter in usual if letter not in self.letters.values()), part)

    @cached_property
    def eigen(self) -> Eigen:
        """Of the matrix, or for a worksheet of A*A."""
        if self.task == "worksheet":
            A = self.source.matrix
            return eigh(self.source.holding(self.source.field.adjoint(A) * A), rotation=self.conventions.rotation)
        if self.task in ("eigh", "gaussian"):
            return eigh(self.source, rotation=self.conventions.rotation)
        return eig(self.source)

    @cached_property
    def svd(self) -> SVD:
        form = "full" if self.task == "worksheet" else self.conventions.form
        return svd(self.source, form, rotation=self.conventions.rotation)

    @cached_property
    def moments(self) -> Moments:
        return moments_of(self.source, self.conventions)

    @cached_property
    def pca(self) -> PCA:
        return PCA.of(self.moments, self.k)

    @cached_property
    def gaussian(self) -> Gaussian:
        return Gaussian(self.mean, self.source)

    @cached_property
    def basis(self) -> list[Column]:
        """What Gram-Schmidt gives."""
        columns = span_columns(self.source)
        return columns + complement_columns(self.source, self.source.shape[0] - len(columns) if self.complete else 0)

    @property
    def has_correlation(self) -> bool:
        """If not, the answer to that part is "undefined"."""
        return self.conventions.undefined is not None or all(self.moments.variances)

    @cached_property
    def key(self) -> dict[str, Any]:
        """Each part's conventional answer, as sympy values."""
        from exactpca.tasks.keys import key_of  # it takes a Question

        return key_of(self)


def require_known(name: object, known: Any, kind: str) -> None:
    if name not in known:
        near = get_close_matches(str(name), known, 1)
        raise ExactPCAError(
            f"there is no {kind} {name!r}; "
            + (f"did you mean {near[0]!r}?" if near else f"use one of {', '.join(known)}")
        )


def _letters(task: str, letters: object) -> dict[str, str]:
    """Either way round: {"covariance": "Q"} or {"Q": "covariance"}. A course's letters may serve other tasks too."""
    if not isinstance(letters, Mapping) or not all(isinstance(x, str) for pair in letters.items() for x in pair):
        raise ExactPCAError('letters maps parts to letters, as in {"covariance": "Q"}')
    names = sorted({part.name for parts in PARTS.values() for part in parts})
    found = {}
    for part, letter in letters.items():
        if letter in names and (part not in names or len(part) < len(letter)):
            part, letter = letter, part
        require_known(part, names, "part")
        if not 0 < len(letter) <= 12 or not letter[0].isalpha() or any(c in letter for c in " =,;:{}$\\\n"):
            raise ExactPCAError(f"{letter!r} cannot be the letter of a part; use a short name such as Q or Φ")
        own = {one.name for one in PARTS[task]}
        if (
            part in own and letter not in own - {part} - letters.keys()
        ):  # V may be a course's eigenvalues, but not in an SVD
            found[part] = letter
    if len(set(found.values())) < len(found):
        raise ExactPCAError("two parts have the same letter")
    return found


def _vector(name: str, value: object, size: int) -> Array:
    entries = read_terms(value).map(close)
    if min(entries.shape) != 1 or len(entries.entries) != size:
        raise ExactPCAError(f"{name} must have {size} entries, one for each row of the covariance")
    return Array([entries.entries], flat=True)


def pose(task: str, A: object, **options: Any) -> Question:
    """
    >>> pose("pca", "1 2; 3 6; 5 10", ddof=1).key["eigenvalues"]
    (20, 0)
    """
    require_known(task, TASKS, "task")
    options = {name: value for name, value in options.items() if value is not None}
    for name, value in options.items():
        require_known(name, OPTIONS, "option")
        if value is not False and task not in (tasks := _TASKS_OF.get(name, TASKS)):
            raise ExactPCAError(f"{name} applies only to {' and '.join(tasks)}")
    if task != "pca" and options.get("center") is False:
        raise ExactPCAError("center applies only to pca")
    conventions = Conventions(**{name: options[name] for name in _CONVENTIONS if name in options})
    rule = (
        sizes.require_square
        if task in _SQUARE
        else None
        if task in ("covariance", "correlation")
        else sizes.require_gram
    )
    source = read_exact(A, rule)
    m, n = source.shape
    k, mean, point = options.get("k"), None, None
    if task == "low-rank":
        if k is None:
            raise ExactPCAError("low-rank needs the rank k")
        k = require_count("k", k, 0, min(m, n))
    elif k is not None:
        k = require_count("k", k, 1, n if conventions.samples == "rows" else m)
    if task == "gaussian":
        if "point" not in options:
            raise ExactPCAError("gaussian needs the point at which to evaluate it, and may take a mean")
        mean, point = _vector("mean", options.get("mean", [0] * n), n), _vector("point", options["point"], n)
    require_choice("complete", complete := options.get("complete", False), (False, True))
    letters = _letters(task, options.get("letters", {}))
    return Question(task, source, conventions, "form" in options, k, complete, mean, point, letters)

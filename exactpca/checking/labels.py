"""What the name before an equals sign refers to, in one task."""

import re
import unicodedata
from typing import NamedTuple

from exactpca.notation.source import GREEK, Source
from exactpca.tasks.question import Question

VECTOR_PARTS = ("P", "Q", "U", "V", "scores")
LIST_PARTS = ("eigenvalues", "singular_values", "Sigma", "explained")
NUMBER_PARTS = ("determinant", "mahalanobis", "density", "error")
IGNORED = ""
"""The part of a line that restates the problem, or says who wrote the answer."""

_WORDS = {
    "charpoly": "characteristicpolynomial characteristicequation polynomial",
    "eigenvalues": "eigenvalue values eigvals evals variances variance latent w",
    "P": "eigenvectors eigenvector vectors eigvecs evecs components component principalcomponents loadings coeff",
    "Q": "basis orthonormalbasis",
    "mean": "means meanvector xbar",
    "centered": "centred centereddata centreddata centeredmatrix centredmatrix",
    "covariance": "cov covariancematrix",
    "correlation": "corr cor correlationmatrix",
    "scores": "score",
    "explained": "explainedratio explainedvarianceratio varianceexplained shares",
    "gram": "grammatrix ata aat",
    "singular_values": "singularvalue sv",
    "approximation": "approx ak",
    "inverse": "inv precision",
    "mahalanobis": "distance mahalanobisdistance",
    "density": "pdf",
}
_ITEMS = {
    "eigenvalues": "λ eigenvalue l",
    "singular_values": "σ s",
    "P": "v p φ x e f u w q pc eigenvector component",
    "Q": "q u e v w",
    "V": "v",
    "U": "u",
    "mean": "μ m",
}
_IGNORED = {"name", "student", "studentid", "id", "date", "email", "n", "k"}
_TRANSPOSE = re.compile(r"\^?\(?[TH†*'⊤]\)?$|\.T$|\^?[th]$|transposed?$")
_NORM = re.compile(r"(?:‖|\\?\|\|?)A-\w~?\w?(?:‖|\\?\|\|?)[F2]?")
_INVERSE = re.compile(r"\^?\(?-1\)?$|inv$")
_DECORATION = re.compile(r"\([AX]\)$|(?<=[ΣSCRμ])(?:~|[AXxn]|XX)$|(?<=d)M$")
_INDEXED = re.compile(r"(.+?)([0-9]{1,3}(?:,[0-9]{1,3})*|±|\+|-)")
_OF_MATRIX = re.compile(r"(?<=[a-z])of(?:the)?(?:A|S|R|T|Σ|X|AtA|AAt|covariance|matrix)$")
_POLYNOMIAL = re.compile(r"(?:det\(|\|)(?:A-\w\*?I\w?|\w\*?I\w?-A)[)|]|[pPχfcq]A?\([^\W\d]\)")
_GAUSSIAN = {
    "determinant": re.compile(r"det\(?[ΣSCA]\)?|\|[ΣSCA]\|"),
    "inverse": re.compile(r"[ΣSCA](?:\^?\(?-1\)?|inv)|inv\([ΣSCA]\)"),
    "density": re.compile(r"(?:p|f|N|pdf)\(.*\)"),
}


class Label(NamedTuple):
    part: str
    indices: tuple[int, ...] = ()
    """Of single items, from 1."""
    is_transposed: bool = False
    is_squared: bool = False
    is_inverse: bool = False
    is_matrix: bool = False
    """Whether it names the diagonal matrix of the eigenvalues, whose order is a claim about P."""
    letter: str = ""
    """Of a vector; or where a part has several right values, which it names: AtA, AAt, λI-A, A-λI, or norm F or 2."""


def _squeezed(name: str) -> str:
    """Without spaces, braces and underscores, with Greek letters for their names, and AtA for AᵀA."""
    name = unicodedata.normalize("NFKC", re.sub("[⁻²³¹]+", r"^\g<0>", name)).replace("−", "-")
    name = re.sub(r"\\(?:tilde|bar|overline|hat)\s*\{?(\w)\}?", lambda m: m[1] + "~", name)
    name = re.sub("(?<![A-Za-z])[A-Za-z]+", lambda word: GREEK.get(word[0], word[0]), name)
    name = re.sub("[\u0302-\u0305]", "~", unicodedata.normalize("NFD", name))
    name = re.sub(r"[\s_{}$]|(?<=[a-z])-(?=[a-z]{2})", "", name)
    mark = r"(?:\^?[TtH'†]|\^?\*|\.T)"
    return re.sub(rf"A[*@]?A{mark}", "AAt", re.sub(rf"A{mark}[*@]?A", "AtA", name))


def _kind(name: str, part: str) -> str:
    if part == "charpoly" and name.startswith(("det", "|")):
        return "A-λI" if "A-" in name else "λI-A"
    return name if name in ("AtA", "AAt") or (part in VECTOR_PARTS and len(name) == 1 and name.islower()) else ""


class Labels:
    def __init__(self, question: Question) -> None:
        parts = question.parts
        self.task, self.parts = question.task, parts
        self.exact: dict[str, str] = {}
        self.loose: dict[str, str] = {}
        self.items: dict[str, str] = {}
        needed_first = sorted(parts.values(), key=lambda part: not part.needed)
        # Earlier claims on a letter win: the course's, then the parts' names, then each part's usual letter.
        claims = [(letter, part) for part, letter in question.letters.items()] + [(name, name) for name in parts]
        claims += [(part.letters[k], part.name) for k in range(9) for part in needed_first if k < len(part.letters)]
        for letter, part in claims:
            self.exact.setdefault(_squeezed(letter), part)
        for name in parts:
            for word in (name.replace("_", "").lower(), *_WORDS.get(name, "").split()):
                self.loose.setdefault(word, name)
        for letter, part in self.exact.items():
            self.loose.setdefault(letter.lower(), part)
        own = [(_squeezed(letter).lower(), part) for part, letter in question.letters.items() if part in _ITEMS]
        first = sorted((name for name in _ITEMS if name in parts), key=lambda name: name not in ("U", "V"))
        for letter, part in own + [(letter, name) for name in first for letter in _ITEMS[name].split()]:
            self.items.setdefault(letter, part)
        self.rank_letter = f"A{question.k}" if question.task == "low-rank" else None

    def _whole(self, name: str) -> str | None:
        if name in self.exact:
            return self.exact[name]
        if "charpoly" in self.parts and _POLYNOMIAL.fullmatch(name):
            return "charpoly"
        if self.task == "gaussian" and (
            part := next((p for p, form in _GAUSSIAN.items() if form.fullmatch(name)), None)
        ):
            return part
        if name in ("A", "X") or name.lower() in _IGNORED or (self.task == "gaussian" and name in ("Σ", "μ", "y")):
            return IGNORED
        return "approximation" if name == self.rank_letter else self.loose.get(_OF_MATRIX.sub("", name).lower())

    def find(self, text: str, *, plain: bool = False) -> Label | None:
        """`plain` says that the typography is already off.

        >>> from exactpca.tasks.question import pose
        >>> Labels(pose("svd", "1 2")).find("V^T")[:3], Labels(pose("svd", "1 2")).find("sigma_1")[:2]
        (('V', (), True), ('singular_values', (1,)))
        """
        if not 0 < len(text) <= 60:
            return None
        name = _squeezed(text if plain else Source(text).text)
        if (part := self._whole(name)) is not None:
            is_matrix = part == "eigenvalues" and len(name) == 1 and name.isupper()
            return Label(part, is_matrix=is_matrix, letter=_kind(name, part))
        if self.task == "low-rank" and _NORM.fullmatch(name):
            return Label("error", letter=name[-1] if name[-1] in "F2" and name[-2] in "|‖" else "")
        if "Sigma" in self.parts and (square := re.fullmatch(r"σ([1-9][0-9]?)\^2", name)):
            return Label("eigenvalues", (int(square[1]),))
        if self.task == "gaussian" and re.fullmatch(r"[dDΔ]M?\^?2|mahalanobissquared", name):
            return Label("mahalanobis", is_squared=True)
        if (bare := _INVERSE.sub("", name)) != name and self._whole(bare) == "P":
            return Label("P", is_inverse=True)
        if (bare := _DECORATION.sub("", name)) != name and (part := self._whole(bare)):
            return Label(part)
        bare = _TRANSPOSE.sub("", name)
        if bare != name and (part := self._whole(bare)) in VECTOR_PARTS:
            return Label(str(part), is_transposed=True)
        if (item := _INDEXED.fullmatch(bare)) and (part := self.items.get(item[1].lower().rstrip("~"))):
            indices = {"±": (1, 2), "+": (1,), "-": (2,)}.get(item[2]) or tuple(map(int, item[2].split(",")))
            return Label(part, indices, letter=item[1]) if all(indices) else None
        return None

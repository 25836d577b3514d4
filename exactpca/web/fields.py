"""The page's options. Each travels as text, in a request as in a link, under the name of its Python keyword."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from exactpca.core.conventions import require_choice
from exactpca.core.errors import ExactPCAError
from exactpca.core.names import DIFFICULTIES, TASKS

TASK_NAMES = {
    "svd": "Singular value decomposition",
    "pca": "Principal component analysis",
    "eig": "Eigenvalues and eigenvectors",
    "eigh": "Orthogonal diagonalization",
    "charpoly": "Characteristic polynomial",
    "covariance": "Covariance matrix",
    "correlation": "Correlation matrix",
    "gram-schmidt": "Gram-Schmidt",
    "low-rank": "Low-rank approximation",
    "gaussian": "Gaussian density",
    "worksheet": "Worksheet: from data to the SVD",
}
_DATA_EXAMPLE, _SQUARE_EXAMPLE = {"matrix": "1 2\n3 3\n5 7\n7 4"}, {"matrix": "4 1\n2 3"}
EXAMPLES = {
    "svd": {"matrix": "1 2\n3 6\n5 10"},
    "pca": {"matrix": "1 1\n2 3\n3 2\n6 6"},
    "eig": _SQUARE_EXAMPLE,
    "eigh": {"matrix": "5 2\n2 2"},
    "charpoly": _SQUARE_EXAMPLE,
    "covariance": _DATA_EXAMPLE,
    "correlation": _DATA_EXAMPLE,
    "gram-schmidt": {"matrix": "1 1 0\n1 0 1\n0 1 1"},
    "low-rank": {"matrix": "3 0\n4 5", "k": "1"},
    "gaussian": {"matrix": "5 2\n2 2", "mean": "1 0", "point": "3 1"},
    "worksheet": {"matrix": "1 2\n3 6\n5 10"},
}


def _whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ExactPCAError(f"a whole number is needed, not {text[:40]!r}") from None


def _letters(text: str) -> dict[str, str]:
    items = [item.partition("=") for item in text.split(",")]
    if not all(letter.strip() for _, _, letter in items):
        raise ExactPCAError("write them as in covariance=Q, eigenvalues=V")
    return {part.strip(): letter.strip() for part, _, letter in items}


def _text_of(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Field:
    """A menu if it has `choices`, a tick box if it has a `ticked` value, and otherwise a line of text."""

    name: str
    label: str
    tasks: Sequence[str] = TASKS
    choices: Mapping[Any, str] = field(default_factory=dict)
    """Each value with its words. The first is the default."""
    ticked: object = None
    convert: Callable[[str], Any] = str
    example: str = ""

    @property
    def menu(self) -> dict[str, str]:
        return {_text_of(value): words for value, words in self.choices.items()}

    @property
    def ticked_text(self) -> str:
        return _text_of(self.ticked)

    def read(self, text: str) -> Any:
        values = {_text_of(value): value for value in (*self.choices, self.ticked) if value is not None}
        if values:
            require_choice(self.name, text[:40], values)
            return values[text]
        try:
            return self.convert(text)
        except ExactPCAError as error:
            raise ExactPCAError(f"{self.label}: {error}") from None


_DATA = ("covariance", "correlation", "pca", "worksheet")
_GENERAL = ("eig", "charpoly")
_WITH_EIGENVALUES = tuple(task for task in TASKS if task not in ("gram-schmidt", "covariance", "correlation"))

_DDOF = Field("ddof", "Divide by", _DATA, {0: "n", 1: "n − 1"})
_SAMPLES = Field("samples", "Samples are", _DATA, {"rows": "rows", "columns": "columns"})
_STANDARDIZE = Field("standardize", "Standardize", ["pca"], ticked=True)
_CENTER = Field("center", "Do not centre", ["pca"], ticked=False)
_UNDEFINED = Field("undefined", "Take undefined correlations as 0", _DATA[1:], ticked=0)

QUESTION = (
    _DDOF,
    _SAMPLES,
    Field("k", "Rank k", ["low-rank", "pca"], convert=_whole),
    Field("mean", "Mean", ["gaussian"], example="zero"),
    Field("point", "Point", ["gaussian"]),
    _STANDARDIZE,
)
COURSE = (
    Field("form", "Shape of the SVD", ["svd"], {None: "any", "full": "full", "thin": "thin", "compact": "compact"}),
    Field("letters", "Your course's letters", convert=_letters, example="covariance=Q"),
    _CENTER,
    _UNDEFINED,
    Field("rotation", "Make the determinant +1", ["eigh", "pca", "svd", "worksheet"], ticked=True),
    Field("complete", "Extend to the whole space", ["gram-schmidt"], ticked=True),
)
MARKING = (
    Field("parts", "Parts asked for", example="the usual ones"),
    Field("exact", "Refuse rounded answers", ticked=True),
    Field("ordered", "Accept any order", ["svd", "pca"], ticked=False),
)
WORKING = (
    Field(
        "detail", "Detail", choices={"outline": "main steps", "full": "every row operation", "answer": "answer only"}
    ),
    Field("via", "Work from", ["svd", "low-rank"], {None: "the smaller product", "AtA": "AᵀA", "AAt": "AAᵀ"}),
)
PRACTICE = (
    Field("difficulty", "Difficulty", choices={"medium": "medium"} | {name: name for name in DIFFICULTIES}),
    Field("shape", "Size", example="such as 3x3"),
    Field("rank", "Rank", convert=_whole, example="full"),
    Field("repeated", "Repeated eigenvalue", _WITH_EIGENVALUES, ticked=True),
    Field("defective", "Not diagonalizable", _GENERAL, ticked=True),
    Field("complex", "Complex eigenvalues", _GENERAL, ticked=True),
)
ANALYSIS = (
    _DDOF,
    _SAMPLES,
    _STANDARDIZE,
    Field("drop_missing", "Drop incomplete rows", ticked=True),
)
READING = (
    Field("columns", "Columns", example="all, or 2-5"),
    Field("label", "Colour by column"),
    Field("k", "Components", convert=_whole, example="all"),
    Field("sheet", "Sheet", example="the first"),
    Field("header", "Header row", choices={None: "as it looks", True: "yes", False: "no"}),
    Field("decimal", "Decimal mark", choices={None: "as it looks", ".": "point", ",": "comma"}),
    _CENTER,
    _UNDEFINED,
)


def keywords(given: Mapping[str, str], known: Sequence[Field], skipped: Sequence[Field] = ()) -> dict[str, Any]:
    """The Python keywords for the `known` options that are not blank. One that is in neither list is refused.

    >>> keywords({"ddof": "1", "k": " ", "exact": "true"}, QUESTION, MARKING)
    {'ddof': 1}
    """
    if unknown := given.keys() - {option.name for option in (*known, *skipped)}:
        raise ExactPCAError(f"there is no option {min(unknown)[:40]!r} here")
    return {option.name: option.read(text) for option in known if (text := given.get(option.name, "").strip())}

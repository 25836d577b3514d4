"""What is asked of the generator, with the reason if no such problem exists."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from exactpca.core.conventions import Conventions, require_choice, require_count
from exactpca.core.errors import ExactPCAError
from exactpca.core.limits import GENERATED_SAMPLES, GENERATED_SIZE
from exactpca.core.names import DIFFICULTIES, SVD_TASKS, TASKS
from exactpca.problems.frames import Rows, transposed
from exactpca.tasks.question import OPTIONS, pose, require_known

SETTINGS = ("shape", "rank", "repeated", "difficulty", "defective", "complex")
"""The options that choose the matrix. The others are those of the question."""
GENERAL, SYMMETRIC = ("charpoly", "eig"), ("eigh", "gaussian")
SINGULAR, DATA = SVD_TASKS, ("covariance", "correlation", "pca")

_SHAPES = {"gram-schmidt": (3, 3), "eigh": (3, 3), "low-rank": (3, 3), "svd": (3, 2), "worksheet": (3, 2)}
_SHAPE = re.compile(r"\s*(\d{1,9})\s*(?:(?:[x×*, ]|by)\s*(\d{1,9})\s*)?", re.IGNORECASE)
_BY_ANSWER = {"rational": "easy", "surds": "medium", "quadratic": "hard"}


@dataclass(frozen=True)
class Request:
    task: str
    height: int
    width: int
    """Data is built with one sample a row, and turned afterwards."""
    rank: int
    multiplicity: int
    """Of one non-zero eigenvalue. All the others are simple."""
    difficulty: str
    defective: bool
    complex: bool
    conventions: Conventions
    options: Mapping[str, Any]

    @property
    def quadratic(self) -> bool:
        """Whether two of the eigenvalues are the roots of an irreducible quadratic."""
        return self.complex or (self.difficulty == "hard" and self.has_eigenvalues)

    @property
    def has_eigenvalues(self) -> bool:
        return self.task not in ("gram-schmidt", "covariance", "correlation")

    @property
    def is_turned(self) -> bool:
        return self.task in DATA and self.conventions.samples == "columns"

    def samples_of(self, A: Rows) -> Rows:
        """A worksheet is built as it is shown, since its AᵀA matters too."""
        return transposed(A) if self.task == "worksheet" and self.conventions.samples == "columns" else A


def _shape(shape: Any) -> tuple[int, int]:
    if isinstance(shape, str) and (match := _SHAPE.fullmatch(shape)):
        shape = int(match[1]), int(match[2] or match[1])
    sides = shape if isinstance(shape, tuple | list) else (shape, shape)
    if isinstance(shape, str) or len(sides) != 2:
        raise ExactPCAError(f"shape is the rows and the columns, as in 3x2, not {shape!r}")
    height, width = (require_count("each side of shape", side, 1, 10**9) for side in sides)
    return height, width


def _sides(task: str, shape: Any, conventions: Conventions, least: int) -> tuple[int, int]:
    """With one sample a row. The default shape grows to `least`, the size that the other settings need."""
    if shape is None:
        height, width = (5, 2) if task in DATA else _SHAPES.get(task, (2, 2))
        if task == "worksheet" and conventions.samples == "columns":
            height, width = width, height
        return max(height, least + (task in DATA)), max(width, least)
    height, width = _shape(shape)
    if task in DATA and conventions.samples == "columns":
        height, width = width, height
    if task in GENERAL + SYMMETRIC and height != width:
        raise ExactPCAError(f"{task} needs a square matrix, not {height}×{width}")
    if min(height, width) < 2:
        raise ExactPCAError("a single row or column makes a trivial problem; ask for 2×2 or more")
    if task in DATA and height < 3:
        raise ExactPCAError(
            f"two samples make a trivial problem; ask for 3 or more (they are the {conventions.samples})"
        )
    (GENERATED_SAMPLES if task in DATA else GENERATED_SIZE).require(height)
    GENERATED_SIZE.require(width)
    return height, width


def _obstacle(request: Request) -> str | None:
    task, rank, times, size = request.task, request.rank, request.multiplicity, request.width
    k = request.options.get("k", 0)
    if task not in GENERAL and (request.defective or request.complex):
        return "defective and complex apply only to eig and charpoly"
    if times > 1 and not request.has_eigenvalues:
        return f"{task} has no eigenvalues to repeat"
    if task == "gaussian" and rank < size:
        return "a Gaussian has a density only if its covariance has full rank"
    if times > rank:
        return f"rank {rank} leaves too few non-zero eigenvalues for one to occur {times} times"
    if times == size and not request.defective:
        matrix = "AᵀA" if task in SINGULAR else "the covariance" if task == "pca" else "the matrix"
        return f"with all {size} eigenvalues equal, {matrix} is a multiple of I, which is trivial; ask for a larger one"
    if request.quadratic and rank < (needed := 2 + times * (times > 1)):
        beside = " beside the repeated one" * (times > 1)
        return f"a pair of {'complex' if request.complex else 'quadratic'} eigenvalues{beside} needs rank {needed}"
    if task == "low-rank" and not 0 < k < rank:
        return f"the best approximation of rank {k} to a matrix of rank {rank} is trivial; k must be below the rank"
    if request.conventions.standardize and request.difficulty == "easy":
        return "the components of standardised data have roots, as (1, ±1)/√2 does, so none is easy; use medium"
    return None


def read_request(task: str, given: Mapping[str, Any]) -> Request:
    require_known(task, TASKS, "task")
    options = {name: value for name, value in given.items() if value is not None}
    for name in options:
        require_known(name, (*SETTINGS, *OPTIONS), "option")
    shape, rank, repeated, difficulty, defective, nonreal = (options.pop(name, None) for name in SETTINGS)
    difficulty = "medium" if difficulty is None else _BY_ANSWER.get(str(difficulty), difficulty)
    require_choice("difficulty", difficulty, DIFFICULTIES)
    require_choice("defective", defective or False, (False, True))
    require_choice("complex", nonreal or False, (False, True))
    if repeated is None or isinstance(repeated, bool):
        times = 2 if repeated or defective else 1
    else:
        times = max(require_count("repeated", repeated, 1, GENERATED_SIZE.most), 2 if defective else 1)
    if task == "low-rank":
        options.setdefault("k", 1)
    conventions = Conventions(**{f.name: options[f.name] for f in fields(Conventions) if f.name in options})
    rank = None if rank is None else require_count("rank", rank, 1, GENERATED_SIZE.most)
    beside = 2 if nonreal or difficulty == "hard" else 0 if defective else 1
    height, width = _sides(task, shape, conventions, max(rank or 0, times + beside if times > 1 else 0))
    centres = task in DATA and conventions.center
    if rank is not None and rank > (most := min(height - centres, width)):
        what = f"centred data with {height} samples of {width} features" if centres else f"a {height}×{width} matrix"
        raise ExactPCAError(f"{what} has rank at most {most}, not {rank}")
    rank = rank or min(height - centres, width)
    if rank < times <= min(height, width) - rank and not defective and task in (*GENERAL, "eigh", "pca", *SINGULAR):
        times = 1  # zero is the eigenvalue that repeats
    request = Request(
        task, height, width, rank, times, difficulty, bool(defective), bool(nonreal), conventions, options
    )
    sides = (width, height) if request.is_turned else (height, width)
    point = {"point": [0] * width} if task == "gaussian" else {}
    pose(task, [[0] * sides[1]] * sides[0], **point | options)  # refuses the options that the question would
    if reason := _obstacle(request):
        raise ExactPCAError(reason)
    return request

"""A generated problem, and the search for one."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import sympy

from exactpca.core.conventions import require_count
from exactpca.core.errors import ExactPCAError
from exactpca.core.limits import GENERATED_COUNT
from exactpca.core.progress import report
from exactpca.problems.builders import BUILDERS
from exactpca.problems.dice import Dice
from exactpca.problems.fitness import LARGEST_ENTRY, is_fit
from exactpca.problems.frames import transposed
from exactpca.problems.request import DATA, GENERAL, Request, read_request
from exactpca.problems.telling import tells
from exactpca.render import Displayable, Document
from exactpca.tasks.question import Question, pose

if TYPE_CHECKING:
    from exactpca.checking import Report
    from exactpca.solutions import Solution

_TRIES_PER_ROOM, _TRIES, _SOLVED = 20, 20_000, 500
"""The search is bounded by a count, never by the clock, so that a slow machine finds the same problem."""
_REPEATS = 200
"""So many problems in a row that were seen before mean that few or none are left."""
_FRESH_SEEDS = 1_000_000


@dataclass(frozen=True, repr=False)
class Problem(Displayable):
    task: str
    matrix: sympy.ImmutableMatrix
    options: Mapping[str, Any] = field(hash=False)
    """What `solve` and `check` take beside the matrix: the conventions, `k`, or a Gaussian's mean and point."""
    seed: int | str

    @cached_property
    def question(self) -> Question:
        return pose(self.task, self.matrix, **self.options)

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem, (self.task, self.matrix, self.options, self.seed)

    def solve(self, **options: Any) -> "Solution":
        """The worked solution. The options are those of `exactpca.solve`."""
        from exactpca.solutions import solve

        return solve(self.task, self.matrix, **{**self.options, **options})

    def check(self, answer: Any, **options: Any) -> "Report":
        """Judge an answer. The options are those of `exactpca.check`."""
        from exactpca.checking import check

        return check(self.task, self.matrix, answer, **{**self.options, **options})

    def to_dict(self) -> dict[str, Any]:
        rows = [list(map(int, row)) for row in self.matrix.tolist()]
        return {"task": self.task, "seed": self.seed, "matrix": rows, "options": dict(self.options)}

    def document(self) -> Document:
        """The question alone, with nothing of its answer."""
        from exactpca.solutions import statement

        return Document(f"Problem ({self.task}, seed {self.seed})", statement(self.question), self.to_dict())


def _options(request: Request, dice: Dice) -> dict[str, Any]:
    if request.task != "gaussian":
        return dict(request.options)
    mean = [dice.between(-3, 5) for _ in range(request.width)]
    return {"mean": mean, "point": [x + dice.nonzero(3) for x in mean], **request.options}


def _first_room(request: Request, dice: Dice) -> int:
    """A 2×2 matrix needs more if a class is to get different ones, and most where its vectors must be orthogonal."""
    if request.height == 2 == request.width:
        room = dice.between(7, 15) if request.task in GENERAL else dice.between(14, 19)
    else:
        room = dice.between(7, 11)
    return room + 3 * (request.task in DATA)  # for the mean


def _search(request: Request, seed: int | str) -> Problem:
    dice, build = Dice(f"{request.task} {seed}"), BUILDERS[request.task]
    first_room = _first_room(request, dice)
    solved = 0
    for tried in range(_TRIES):
        room = min(first_room + tried // _TRIES_PER_ROOM, LARGEST_ENTRY)
        if (A := build(request, dice, room)) and is_fit(A, request, room):
            rows, options = transposed(A) if request.is_turned else A, _options(request, dice)
            if tells(A, request, pose(request.task, rows, **options), room):
                return Problem(request.task, sympy.ImmutableMatrix(rows), options, seed)
            if (solved := solved + 1) == _SOLVED:
                break
    raise ExactPCAError(
        f"no such {request.task} problem was found with entries within ±{LARGEST_ENTRY} on which the usual mistakes "
        "show; ask for a smaller shape, another difficulty or no repeated eigenvalue"
    )


def _seed(seed: object) -> int | str:
    if seed is None:
        return secrets.randbelow(_FRESH_SEEDS)
    if isinstance(seed, str):
        return seed
    if isinstance(seed, bool) or not isinstance(seed, Integral) or int(seed).bit_length() > 256:
        raise ExactPCAError("seed must be text or a whole number of at most 256 bits")
    return int(seed)


def generate(task: str, shape: Any = None, seed: int | str | None = None, **options: Any) -> Problem:
    """A problem with integer entries within ±20, on which each usual mistake changes the answer.

    `shape` is that of the matrix. `rank` is that of the matrix, or of the centred data. `repeated` is True or the
    multiplicity of one non-zero eigenvalue. `difficulty` is "easy" (rational unit vectors), "medium" (rational
    eigenvalues) or "hard" (a quadratic pair). `defective` and `complex` are for `eig` and `charpoly`. Any other
    option is one of `solve`. Without a seed one is chosen, and kept in the problem.

    >>> problem = generate("svd", shape=(3, 2), seed=7)
    >>> problem.matrix.shape, all(value.is_Integer for value in (problem.matrix.T * problem.matrix).eigenvals())
    ((3, 2), True)
    """
    return _search(read_request(task, {"shape": shape, **options}), _seed(seed))


def generate_many(task: str, count: int, seed: int | None = None, **options: Any) -> Iterator[Problem]:
    """Different problems, from this seed and the ones after it.

    >>> [problem.seed for problem in generate_many("eigh", 3, seed=7)]
    [7, 8, 9]
    """
    count, request, first = (
        require_count("count", count, 1, GENERATED_COUNT.most),
        read_request(task, options),
        _seed(seed),
    )
    if isinstance(first, str):
        raise ExactPCAError("the seed of several problems must be a whole number")
    seen: set[str] = set()
    repeats = 0
    while len(seen) < count:
        report("Generating", len(seen), count)
        problem, first = _search(request, first), first + 1
        if (identity := repr((problem.matrix.flat(), problem.options))) not in seen:
            seen.add(identity)
            repeats = 0
            yield problem
        elif (repeats := repeats + 1) == _REPEATS:
            raise ExactPCAError(f"only {len(seen)} such problems were found; ask for fewer, or for a larger shape")

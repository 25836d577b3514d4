"""Answers with symbols are judged at generic values of the symbols, of both signs and in several orders."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from random import Random

import sympy
from flint import fmpq

from exactpca.algebra.arrays import Array
from exactpca.algebra.decide import sign
from exactpca.algebra.expressions import to_sympy
from exactpca.algebra.functions import close, is_real, substitute
from exactpca.algebra.terms import Term, number
from exactpca.checking.entries import Entry
from exactpca.core.errors import ExactPCAError
from exactpca.inputs.exact import read_exact
from exactpca.tasks.question import Question

Point = Mapping[str, Term]

_POINTS, _TRIES = 8, 300
_FREE_SCALE = number(fmpq(73_127, 10_000))


def _candidates(symbols: Mapping[str, Term], positive: bool) -> Iterator[Point]:
    random = Random(0)
    names = sorted(symbols)
    for attempt in range(_TRIES):
        point = {}
        for position, name in enumerate(names):
            symbol = symbols[name].data
            size = fmpq(random.randrange(10_001, 99_999, 2), 10_000) * fmpq(10) ** (
                random.randint(-1, 1) if attempt else 0
            )
            # The first few points take each pair of symbols through each pair of signs.
            flip = attempt >> position % 3 & 1 if attempt < _POINTS else random.random() < 0.5
            negative = symbol.is_nonpositive or (flip and not positive and not symbol.is_nonnegative)
            point[name] = number((size * 10_000).floor() if symbol.is_integer else size) * number(-1 if negative else 1)
        yield point


def _meets(assumptions: Sequence[sympy.Basic], symbols: Mapping[str, Term], point: Point) -> bool:
    values = {symbols[name].data: to_sympy(value) for name, value in point.items()}
    return all(relation.subs(values) is sympy.true for relation in assumptions)


def _question_at(question: Question, point: Point) -> Question:
    arrays = question.source.terms, question.mean, question.point
    source, mean, y = (array and array.map(lambda entry: close(entry, point)) for array in arrays)
    return replace(question, source=read_exact(source), mean=mean, point=y)


def instances(question: Question, symbols: Mapping[str, Term]) -> list[tuple[Point, Question]]:
    """The question at each point. The last is the point at which the key is put in order, where that will do."""
    is_gaussian, embedding = question.task == "gaussian", question.source.embedding
    # Which values are the k largest depends on the region, so those tasks stay in the key's.
    record = question.svd if question.task == "low-rank" else question.pca if question.k else None
    assumptions = record.assumptions if record else ()

    def at(points: Iterator[Point]) -> Iterator[tuple[Point, Question]]:
        for point in points:
            with suppress(ExactPCAError, ZeroDivisionError, OverflowError):
                bounds = [close(term, point) for term in embedding.nonnegative]
                if all(is_real(x) and sign(x) >= 0 for x in bounds) and _meets(assumptions, symbols, point):
                    instance = _question_at(question, point)
                    if not is_gaussian or instance.gaussian.rank == question.gaussian.rank:
                        yield point, instance

    found = list(islice(at(_candidates(symbols, is_gaussian)), _POINTS))
    sample = {**next(_candidates(symbols, True)), **embedding.field.sample}
    return found + list(at(iter([sample])))


def entry_at(entry: Entry, point: Point) -> Entry:
    """Decimals stay, since they may be roundings."""

    def value(leaf: Term) -> Term:
        return leaf if leaf.op == "decimal" else point.get(leaf.data.name, _FREE_SCALE)

    try:
        links: list[Array] = [link.map(lambda term: substitute(term, value)) for link in entry.links]
    except (ZeroDivisionError, OverflowError):
        return replace(entry, links=[], problem=ExactPCAError("this divides by zero, or has no finite value"))
    return replace(entry, links=links)

"""What a symbolic result takes for granted about its symbols."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

import sympy

from exactpca.algebra.construct import Embedding
from exactpca.algebra.expressions import to_sympy
from exactpca.algebra.fields import Field, Matrix
from exactpca.algebra.places import Place
from exactpca.algebra.radicals import factors_of, is_plainly_positive
from exactpca.algebra.terms import Term, product
from exactpca.exact.bases import reduced_rows
from exactpca.exact.columns import Column
from exactpca.exact.spectrum import Spectrum


def nonzero(terms: Iterable[Term]) -> Iterator[Any]:
    for term in terms:
        for base, _ in factors_of(term):
            if base.op in ("radical", "abs"):
                yield from nonzero(base.args)
            elif base.is_open and not (base.op == "sum" and base.args[0].op == "surd" and is_plainly_positive(base)):
                yield sympy.Ne(to_sympy(base), 0)


def nonnegative(terms: Iterable[Term]) -> Iterator[Any]:
    for term in terms:
        doubtful = product(base for base, power in factors_of(term) if power % 2 and not is_plainly_positive(base))
        if doubtful.is_open:
            yield sympy.Ge(to_sympy(doubtful).as_content_primitive()[1], 0)


def _difference(first: Place, second: Place) -> Term:
    field = first.extension.base
    if first.extension.degree == second.extension.degree == 1:
        return field.term(second.extension.modulus[0] - first.extension.modulus[0])
    return first.term - second.term


def _may_be_complex(term: Term) -> bool:
    return any(
        node.is_open and (node.op == "root_of" or (node.op == "radical" and not is_plainly_positive(node.args[0])))
        for node in term.walk()
    )


def _minor(field: Field, matrix: Matrix) -> Iterator[Term]:
    """One largest minor that is not zero. Wherever it is not, the rank is what it was found to be."""
    columns, rows = reduced_rows(matrix)[1], reduced_rows(matrix.transpose())[1]
    if rows:
        yield field.term(field.matrix([[matrix[i, j] for j in columns] for i in rows]).det())


def of_columns(columns: Iterable[Column]) -> Iterator[Any]:
    """A sign is taken from each anchor, and each vector is divided by its length."""
    for column in columns:
        yield from nonzero([column.place.value(column.anchor)])
        if column.anchor not in (column.direction.anchor, -column.direction.anchor):
            yield from nonzero([column.length()])


def of_spectrum(spectrum: Spectrum, columns: Sequence[Column]) -> Iterator[Any]:
    yield from of_columns(columns)
    for (first, family), (second, other) in pairwise(spectrum.roots):
        ranked = not (spectrum.is_orthogonal and other.is_zero and is_plainly_positive(first.term))
        if family is not other and first.is_real and second.is_real and ranked:
            difference = _difference(first, second)
            for relation in nonnegative([difference]):
                # Roots that are real at the sample need not be so elsewhere, and sympy refuses to compare those.
                if not spectrum.is_orthogonal and relation.is_Relational and _may_be_complex(difference):
                    yield sympy.Ge(sympy.re(relation.lhs, evaluate=False), 0, evaluate=False)
                else:
                    yield relation
    field = spectrum.field
    if spectrum.is_orthogonal:
        yield from nonnegative(field.term(place.radical_factor) for place, _ in spectrum.roots)
        return
    for family in spectrum.families:
        if len(family.directions) < family.multiplicity and family.extension.degree == 1:
            shift = field.identity_like(spectrum.core) * family.extension.modulus[0]
            yield from nonzero(_minor(field, spectrum.core + shift))
    # Where two eigenvalues meet, their eigenvectors may too, unless they end in different rows.
    for a, b in combinations(columns, 2):
        if a.place is not b.place and (a.direction.last == b.direction.last or len(columns) < spectrum.size):
            if a.direction is b.direction and a.place.extension.degree == 2:
                f = a.place.extension.modulus
                yield from nonzero([field.term(f[1] * f[1] - field.rational(4) * f[0])])
            elif any(x.is_open for x in (*a.values(), *b.values())) or len(columns) < spectrum.size:
                yield from nonzero([_difference(a.place, b.place)])


def gathered(embedding: Embedding, *groups: Iterable[Any]) -> tuple[Any, ...]:
    """Each assumption once, without those that always hold. The groups are not run unless there are symbols."""
    if not embedding.field.sample:
        return ()
    relations = [*nonnegative(embedding.nonnegative), *(relation for group in groups for relation in group)]
    return _merged([relation for relation in relations if relation is not sympy.true])


def _merged(relations: Sequence[Any]) -> tuple[Any, ...]:
    """With x ≥ 0 and x ≠ 0 as x > 0, and without −x ≠ 0 beside x ≠ 0."""
    merged: dict[Any, Any] = {}
    for relation in relations:
        if relation is sympy.false:
            return (relation,)
        side = relation.lhs
        if -side in merged and sympy.Ne in (type(relation), type(merged[-side])):
            known = merged.pop(-side)
        else:
            known = merged.get(side, relation)
        if type(known) is not type(relation):
            relation = sympy.Gt((known if isinstance(relation, sympy.Ne) else relation).lhs, 0, evaluate=False)
        merged[relation.lhs] = relation
    return tuple(merged.values())

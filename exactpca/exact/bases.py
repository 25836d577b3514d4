"""Bases over any field. `weights`, where given, define the inner product Σ wᵢ x̄ᵢ yᵢ."""

from collections.abc import Sequence

from exactpca.algebra.fields import Element, Field, Matrix
from exactpca.core import progress

Vector = list[Element]
Weights = Sequence[Element] | None


def covector(field: Field, vector: Vector, weights: Weights = None) -> Vector:
    """The row that takes the inner product with this vector."""
    row = vector if field.is_real else list(map(field.conjugate, vector))
    return [w * x for w, x in zip(weights, row, strict=True)] if weights else row


def column(field: Field, vector: Vector) -> Matrix:
    return field.matrix([vector]).transpose()


def reduced_rows(matrix: Matrix) -> tuple[list[Vector], list[int]]:
    """The non-zero rows of the reduced echelon form, and the column of each one's pivot."""
    reduced, rank = matrix.rref()
    rows = reduced.tolist()[:rank]
    return rows, [next(j for j, entry in enumerate(row) if entry) for row in rows]


def kernel(
    field: Field, matrix: Matrix, *, orthogonal: bool = False, weights: Weights = None, most: int | None = None
) -> list[Vector]:
    """The basis that setting each free variable to 1 gives, after Gram-Schmidt if it is to be `orthogonal`.

    Gram-Schmidt would take time cubic in the dimension. But with cⱼ the reduced column of free variable j, vector k
    is −Mcₖ/w at the pivots and −cⱼ*Mcₖ/wⱼ at each earlier j, where M⁻¹ = diag(1/w) + Σ cⱼcⱼ*/wⱼ over those j. So it is
    enough to keep M, which is only as large as the rank, by Sherman and Morrison's formula.
    """
    size = matrix.ncols()
    rows, pivots = reduced_rows(matrix)
    free = sorted(set(range(size)) - set(pivots))[:most]
    reduced = [[row[j] for row in rows] for j in free]
    w = weights or [field.one] * size
    if corrects := orthogonal and rows and len(free) > 1:
        M = field.diagonal([w[i] for i in pivots])
        backward = field.matrix([[-x / w[j] for x in covector(field, c)] for j, c in zip(free, reduced, strict=True)])
    basis = []
    for k, (j, c) in enumerate(zip(free, reduced, strict=True)):
        vector = [field.zero] * size
        vector[j] = field.one
        if corrects:
            progress.report("Completing a basis", k, len(free))
            g = M * column(field, c)
            for earlier, entry in zip(free[:k], (backward * g).entries(), strict=False):
                vector[earlier] = entry
            M = M - g * (field.adjoint(g) / (w[j] + field.dot(covector(field, c), g.entries())))
            c = [entry / w[i] for entry, i in zip(g.entries(), pivots, strict=True)]
        for i, entry in zip(pivots, c, strict=True):
            vector[i] = -entry
        basis.append(vector)
    return basis


def echelon_basis(field: Field, vectors: Sequence[Vector]) -> list[Vector]:
    """The basis of their span that `kernel` would give: it is the reduced echelon form, read from the end."""
    rows, _ = reduced_rows(field.matrix([vector[::-1] for vector in vectors]))
    return [row[::-1] for row in reversed(rows)]


def orthogonalize(field: Field, vectors: Sequence[Vector], weights: Weights = None) -> list[Vector]:
    """Gram-Schmidt without the normalising. A vector that depends on those before it is left out."""
    kept: list[Vector] = []
    whole: list[Vector] = []
    """Those kept, with their denominators cleared, which makes the products far cheaper."""
    rows: list[Vector] = []
    for index, vector in enumerate(vectors):
        progress.report("Gram-Schmidt", index, len(vectors))
        if len(kept) == len(vector):
            break
        if kept:
            shares = (field.matrix(rows) * column(field, vector)).transpose()
            vector = (field.matrix([vector]) - shares * field.matrix(whole)).entries()
        if any(vector):
            kept.append(vector)
            whole.append((field.matrix([vector]) / field.content(vector)).entries())
            row = covector(field, whole[-1], weights)
            rows.append((field.matrix([row]) / field.dot(row, whole[-1])).entries())
    return kept

"""Any matrix argument as rows of exact entries."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Complex, Integral, Rational, Real
from os import PathLike
from typing import Any

import sympy
from flint import fmpq, fmpz

from exactpca.algebra.arrays import Array
from exactpca.algebra.expressions import from_float, from_sympy
from exactpca.algebra.functions import close
from exactpca.algebra.terms import IMAGINARY_UNIT, Term, number
from exactpca.core.errors import NO_FINITE_VALUE, ExactPCAError, NotationError
from exactpca.notation.reading import read_matrix, read_number
from exactpca.notation.values import ragged
from exactpca.notation.vocabulary import Vocabulary

Entry = Any
"""A `Term`, or an `fmpq`. A rational stays bare, since nearly all entries are rational and a large matrix has many."""


def _is_sequence(value: object) -> bool:
    if isinstance(value, str | bytes | Mapping | set | sympy.Expr) and not isinstance(value, sympy.MatrixBase):
        return False
    return getattr(value, "ndim", 1) > 0 and isinstance(value, Iterable | sympy.MatrixBase)


def _listed(value: Any) -> list[Any]:
    kind = getattr(getattr(value, "dtype", None), "name", "")
    if kind in ("float16", "float32", "complex64", "float128") and not hasattr(value, "mask"):
        return list(value.getA() if hasattr(value, "getA") else value)  # widening would change the shortest repr
    return value.tolist() if kind else list(value)


def _cells(A: Any) -> tuple[list[list[Any]], bool]:
    """The rows as they were given, and whether they were one flat sequence."""
    if isinstance(A, sympy.MatrixBase):
        return A.tolist(), False
    if isinstance(A, PathLike):
        raise ExactPCAError("a path is not a matrix; read the file with exactpca.tables.read_matrix_file")
    if hasattr(A, "columns") and hasattr(A, "to_numpy"):  # a data frame, whose columns each keep their own type
        columns = [A.iloc[:, k] for k in range(A.shape[1])] if hasattr(A, "iloc") else [A[name] for name in A.columns]
        return [list(row) for row in zip(*(_listed(column.to_numpy()) for column in columns), strict=True)], False
    if hasattr(A, "toarray"):
        A = A.toarray()
    if not _is_sequence(A):
        if not isinstance(A, Complex | Decimal | sympy.Expr | Term | fmpq) and getattr(A, "ndim", None) != 0:
            raise ExactPCAError(f"a matrix is nested lists, an array, a data frame or text, not {type(A).__name__}")
        return [[A]], True
    rows = _listed(A)
    nested = list(map(_is_sequence, rows))
    if any(nested) and not all(nested):
        raise ExactPCAError(f"row {nested.index(False) + 1} is a single entry, but other rows are sequences")
    return (list(map(_listed, rows)), False) if any(nested) else ([rows], True)


def _entry(value: Any, vocabulary: Vocabulary | None) -> Entry:
    if isinstance(value, fmpq | Term):
        return value
    if isinstance(value, int | fmpz):
        return fmpq(+value)
    if isinstance(value, str):
        return read_number(value, vocabulary)
    if isinstance(value, sympy.Expr):
        return from_sympy(value)
    if isinstance(value, Integral | Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, Real | Decimal):
        return from_float(value)
    if isinstance(value, Complex):
        return from_float(value.real) + IMAGINARY_UNIT * from_float(value.imag)
    if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):
        return _entry(value.item(), vocabulary)
    if _is_sequence(value):
        raise ExactPCAError("this is a sequence, but a matrix has only rows and columns")
    raise ExactPCAError("it is missing" if value is None else f"{str(value)[:40]} is not a number")


def _read(A: object, vocabulary: Vocabulary | None, exact: bool) -> tuple[list[list[Entry]], bool]:
    if isinstance(A, str):
        A = read_matrix(A, vocabulary)
    cells, flat = ([list(row) for row in A.rows], A.is_flat) if isinstance(A, Array) else _cells(A)
    texts = [cell for row in cells for cell in row if isinstance(cell, str) and not cell[-1:].isdigit()]
    vocabulary = vocabulary or (Vocabulary.of_problem(" , ".join(texts)) if texts else None)
    for i, row in enumerate(cells):
        if len(row) != len(cells[0]):
            raise ExactPCAError(ragged(i, len(row), len(cells[0])))
        for j, cell in enumerate(row):
            try:
                row[j] = entry = _entry(cell, vocabulary)
                if exact and isinstance(entry, Term):
                    entry = close(entry)
                    row[j] = entry if (value := entry.rational) is None else value
            except (ExactPCAError, ZeroDivisionError, OverflowError) as error:
                place = f"row {i + 1}, column {j + 1}"
                if isinstance(error, NotationError):
                    raise NotationError(f"{place}: {error.reason}", error.text, error.position) from None
                if isinstance(error, ExactPCAError):
                    raise type(error)(f"{place}: {error}") from None
                raise ExactPCAError(f"{place}: {NO_FINITE_VALUE}") from None
    return cells, flat


def read_entries(A: object, vocabulary: Vocabulary | None = None) -> list[list[Entry]]:
    """A problem's matrix, with decimals exact as typed. A flat sequence is one row.

    >>> read_entries([[0.1, "1/3"]])
    [[1/10, 1/3]]
    """
    rows, _ = _read(A, vocabulary, exact=True)
    if not rows or not rows[0]:
        raise ExactPCAError("the matrix is empty")
    return rows


def as_term(entry: Entry) -> Term:
    return entry if isinstance(entry, Term) else number(entry)


def read_terms(A: object, vocabulary: Vocabulary | None = None) -> Array:
    """An answer's matrix, which may be empty, with decimals kept as the roundings that they may be."""
    rows, flat = _read(A, vocabulary, exact=False)
    return Array((map(as_term, row) for row in rows), getattr(A, "cols", 0), flat=flat)

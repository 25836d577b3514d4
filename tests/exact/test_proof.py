"""`verify` must be seen to reject each thing that it claims."""

from dataclasses import replace

import pytest

import exactpca as ep
from exactpca.core.errors import VerificationError
from exactpca.exact.direction import Direction
from exactpca.inputs.exact import read_exact

CUBIC, TIED = "1 2 3; 4 5 7; 1 0 2; 1 1 1", "2 1 1; 1 2 1; 1 1 2"


def nudged(column):
    W = column.direction.coordinates * 1
    W[0, 0] += 1
    return replace(column, direction=Direction(column.direction.extension, W))


def change(name, index, how):
    def corrupt(record):
        columns = getattr(record, name)
        columns[index] = how(columns[index], columns)

    return corrupt


def swap_order(record):
    record.spectrum.roots.reverse()


def drop_vector(record):
    record.columns.pop()


CORRUPTIONS = [
    (ep.svd, CUBIC, change("right_columns", 0, lambda c, _: nudged(c))),
    (ep.svd, CUBIC, change("left_columns", 1, lambda c, _: nudged(c))),
    (ep.svd, CUBIC, change("left_columns", 1, lambda c, _: c.flipped())),
    (ep.svd, CUBIC, change("left_columns", 3, lambda c, _: nudged(c))),
    (ep.svd, "1; 2; 2", change("left_columns", 2, lambda _, all: all[1])),
    (ep.svd, CUBIC, swap_order),
    (ep.svd, CUBIC, lambda record: vars(record).update(U=-record.U)),
    (ep.svd, CUBIC, lambda record: vars(record).update(singular_values=(3, 2, 1))),
    (ep.eigh, TIED, change("columns", 2, lambda _, all: all[1])),
    (ep.eigh, TIED, change("columns", 2, lambda c, _: replace(c, direction=ep.eig(TIED).columns[2].direction))),
    (ep.eigh, TIED, drop_vector),
    (ep.eig, TIED, drop_vector),
    (
        ep.eig,
        "2 3; 0 2",
        change("columns", 0, lambda c, _: replace(c, direction=ep.eig("1 0; 1 2").columns[0].direction)),
    ),
    (ep.pca, CUBIC, change("columns", 0, lambda c, _: nudged(c))),
    (ep.pca, CUBIC, lambda record: record.moments.mean.reverse()),
    (ep.pca, CUBIC, lambda record: vars(record).update(covariance=2 * record.covariance)),
]


@pytest.mark.parametrize(("routine", "matrix", "corrupt"), CORRUPTIONS)
def test_a_corrupted_result_is_rejected(routine, matrix, corrupt):
    record = routine(matrix)
    assert record.verify()
    corrupt(record)
    with pytest.raises(VerificationError):
        record.verify()


@pytest.mark.parametrize("routine", [ep.eig, ep.eigh, ep.svd])
def test_the_result_of_another_matrix_is_rejected(routine):
    with pytest.raises(VerificationError):
        replace(routine(TIED), source=read_exact("2 1 1; 1 2 1; 1 1 3")).verify()

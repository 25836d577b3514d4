"""Rows that sum up the samples, told by their labels."""

import re
from collections.abc import Sequence

from exactpca.tables.header import cell_at
from exactpca.tables.source import Row

_TOTAL = re.compile(r"(grand |sub-? ?)?totals?:?|summe:?|gesamt:?|合计|合計|итого:?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(sum|mean|average|avg|median|variance|count|minimum|maximum|st(d|andard)?\.? ?dev(iation)?):?", re.IGNORECASE
)
_DOUBTFUL = {"sd", "std", "min", "max"}
"""Alone, SD is South Dakota and Max is a student."""


def _is_sure(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(cell) or _STATISTIC.fullmatch(cell))


def _doubtful(cells: Sequence[str]) -> set[str]:
    return _DOUBTFUL & {cell.lower() for cell in cells}


def is_summary(row: Row, above: Row, below: Row | None, first_rows: Sequence[Row]) -> bool:
    """Whether a row at the end of a table holds totals, means or the like. `below` is a row that was skipped."""
    own = _doubtful(row.cells)
    starts_range = "min" in own and below is not None and "max" in _doubtful(below.cells)
    is_in_run = starts_range or any(map(_is_sure, above.cells)) or bool(_doubtful(above.cells) - own)
    labels = [(j, cell) for j, cell in enumerate(row.cells) if _is_sure(cell) or (is_in_run and cell.lower() in own)]
    if not labels:
        return False
    j, label = labels[0]  # unless the word is one of the column's ordinary labels
    return not any(cell_at(other.cells, j) == label for other in first_rows if other.number < row.number)


def totals_among_samples(rows: Sequence[Row], label_columns: Sequence[int]) -> list[int]:
    """The numbers of the rows that are labelled as totals, but have ordinary labels below them."""
    found: list[int] = []
    waiting: list[int] = []
    for row in rows:
        labels = [cell_at(row.cells, j) for j in label_columns]
        if any(map(_TOTAL.fullmatch, labels)):
            waiting.append(row.number)
        elif sum(map(bool, row.cells)) > 1 and not any(map(_is_sure, labels)) and not _doubtful(labels):
            found, waiting = found + waiting, []
    return found

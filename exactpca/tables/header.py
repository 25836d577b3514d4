"""Where a table's data starts, and which row above it names the columns."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from exactpca.core.errors import ExactPCAError
from exactpca.tables.cells import PLAIN, is_missing, is_number, unit_of
from exactpca.tables.source import Row

COMMENT = re.compile(r"[#%]+(?:\s+|$)|#(?=[a-z_]\w*$)|//|```|~~~|\d+×\d+$")
_ROW_NAMES = re.compile(
    r"names?|id|labels?|class|group|type|samples?|subject|species|gene|country|state|city|region|date|time|item|student",
    re.IGNORECASE,
)
_YEARS = range(1800, 2200)
_MANY_ROWS, _TELLING_COLUMNS = 8, 300


class Top(NamedTuple):
    header: list[str] | None
    skipped: list[Row]
    """Titles, comments and units."""
    body: list[Row]


def cell_at(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def is_quantity(cell: str) -> bool:
    """Whether the cell is a number, with or without a unit."""
    if is_number(cell):
        return True
    bare, unit = unit_of(cell)
    return bool(unit) and is_number(bare) and not (unit.isalnum() and bare.isdigit())  # 1st and 3B are names


def _is_near_number(cell: str) -> bool:
    return bool(PLAIN.fullmatch(cell)) or is_quantity(cell.strip("()<>~≈-*?"))


def looks_numeric(cells: Sequence[str]) -> bool:
    """Whether a column is meant to hold numbers. Gaps and slips do not make it text: many different words do."""
    others = [cell for cell in cells if not _is_near_number(cell)]
    numbers = len(cells) - len(others)
    return numbers > 0 and 3 * numbers >= len({cell for cell in others if not is_missing(cell)})


def find_top(rows: list[Row], width: int, has_header: bool | None) -> Top:
    """Split the first rows of a file, none of them empty, whose table is this wide."""
    table = [row for row in rows if 2 * len(row.cells) > width and not COMMENT.match(row.cells[0])] or rows
    numeric = [
        j for j in range(min(width, _TELLING_COLUMNS)) if looks_numeric([cell_at(row.cells, j) for row in table])
    ]

    def numbers(row: Row) -> int:
        return sum(is_quantity(cell_at(row.cells, j)) for j in numeric)

    def words(row: Row) -> int:
        names = _names(row, width)
        cells = [cell_at(names, j) for j in numeric]
        return len({cell for cell in cells if not is_missing(cell) and not _is_near_number(cell)})

    def is_title(row: Row) -> bool:
        first = row.cells[0]
        lone = width > 1 and not any(row.cells[1:]) and not is_quantity(first)
        is_labelled = 0 not in numeric and len(row.cells) == width and numbers(row) > 0
        return bool(COMMENT.match(first) and not is_labelled) or (lone and (0 not in numeric or not is_missing(first)))

    full = next((at for at, row in enumerate(rows) if 2 * numbers(row) > len(numeric) and not is_title(row)), None)
    if full is None:
        return Top(rows[0].cells, [], rows[1:]) if has_header is not False else Top(None, [], rows)
    named = [
        place
        for place, row in enumerate(rows[:full])
        if 2 * words(row) >= len(numeric) and not any(_names(row, width)[width:])
        if (words(row) > numbers(row) or _has_years(row)) and not (is_title(row) and len(_names(row, width)) < width)
        if any(row.cells[1:]) or width == 1
    ]
    if named and has_header is not False:
        # Of rows that name equally many columns, the first has the names and the next the units.
        place = max(named, key=lambda at: (not is_title(rows[at]), words(rows[at]), len(rows[at].cells)))
        if width == 1:
            place = next((at for at in named if " " not in rows[at].cells[0]), named[-1])
    else:
        place = next(at for at, row in enumerate(rows) if not is_title(row) and not _is_detail(row, width, numeric))
        if not (_is_header_of_numbers(rows[place:], width, numeric) if has_header is None else has_header):
            return Top(None, rows[:place], rows[place:])
    start = place + 1
    while start < full and _is_units(rows[start], numeric, rows[full:]):
        start += 1
    return Top(_names(rows[place], width), rows[:place] + rows[place + 1 : start], rows[start:])


def _names(row: Row, width: int) -> list[str]:
    """The cells without a comment sign, which `numpy.savetxt` puts before a header."""
    first, *rest = row.cells
    if len(row.cells) <= width and first == "#":
        return row.cells
    sign = COMMENT.match(first)
    return row.cells if not sign else rest if sign.end() == len(first) else [first[sign.end() :], *rest]


def _is_detail(row: Row, width: int, numeric: list[int]) -> bool:
    """Whether the row is like `Exported on, 2019`, or a title cut into words."""
    first = row.cells[0]
    is_word = not is_quantity(first) and not is_missing(first) and first[0].isalpha()
    return is_word and (first.endswith(":") or (0 in numeric and len([*filter(None, row.cells)]) != width))


def _is_units(row: Row, numeric: list[int], below: list[Row]) -> bool:
    labels = [(j, cell) for j, cell in enumerate(row.cells[:_TELLING_COLUMNS]) if cell and j not in numeric]
    if any(cell_at(other.cells, j) == label for j, label in labels for other in below):
        return False
    cells = [cell_at(row.cells, j) for j in numeric]
    if all(re.fullmatch(r"[(\[].*[)\]]", cell) and not is_number(cell[1:-1]) for cell in cells):
        return True
    if any(cell[:1].isdigit() and cell != "1/s" for cell in cells) or len(cells) < 2:
        return False
    if all(map(is_missing, cells)):
        return set(row.cells) <= {"", "-", "–", "—"}
    return not any(is_missing(cell) and cell not in ("", "-", "–", "—") for cell in cells)


def _has_years(row: Row) -> bool:
    return all(int(cell) in _YEARS for cell in row.cells if cell.isdecimal() and len(cell) < 9) and any(
        len(cell) == 4 and cell.isdecimal() for cell in row.cells
    )


def _is_header_of_numbers(rows: list[Row], width: int, numeric: list[int]) -> bool:
    """Whether the first row names its columns with numbers: years, wavelengths, or the 0, 1, 2 of pandas."""
    first, rest = rows[0], rows[1:]
    if not rest:
        return False
    steps = _steps(first, [j for j in numeric if cell_at(first.cells, j)])
    if steps is None or not all(step > 0 for step in steps):
        return False
    corner = first.cells[0]
    if not corner and all(row.cells[0] for row in rest):
        is_index = [row.cells[0] for row in rest] == [str(number) for number in range(len(rest))]
        return is_index or 0 not in numeric or (_has_years(first) and not _has_years(rest[0]))
    labels = [cell_at(first.cells, j) for j in range(min(width, _TELLING_COLUMNS)) if j not in numeric]
    if any(_ROW_NAMES.fullmatch(label) for label in labels) or (0 in numeric and _ROW_NAMES.fullmatch(corner)):
        return True
    if len(set(steps)) != 1 or any(_steps(row, numeric) == steps for row in rest[:_MANY_ROWS]):
        return False
    if _has_years(first) and not any(map(_has_years, rest)):
        return True
    counts = [cell_at(first.cells, j) for j in numeric] == [str(number) for number in range(len(numeric))]
    if len(rest) < _MANY_ROWS or len(rows) == width or not (counts or len(steps) > 4):
        return False
    if counts and all("." in cell_at(row.cells, j) for row in rest[:_MANY_ROWS] for j in numeric):
        return True
    if len(steps) > 1:
        raise ExactPCAError(
            f"row {first.number} counts up evenly, so it may be a header or data; give the columns names in words, "
            "or choose with analyze's --header or --no-header"
        )
    return False


def _steps(row: Row, columns: list[int]) -> list[float] | None:
    cells = [cell_at(row.cells, j) for j in columns if not _ROW_NAMES.fullmatch(cell_at(row.cells, j))]
    if not all(map(PLAIN.fullmatch, cells)):
        return None
    return [float(f"{b - a:.6g}") for a, b in pairwise(map(float, cells))]

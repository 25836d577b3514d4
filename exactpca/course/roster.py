"""The class list, and the columns of any table that say who a row is about."""

import re
from collections.abc import Callable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from exactpca.core.errors import ExactPCAError
from exactpca.course.people import Student, folded, printable
from exactpca.tables import read_rows
from exactpca.tables.cells import FAILED_FORMULA
from exactpca.tables.source import Row, Source
from exactpca.tables.sources import open_source

_HEADER_ROWS = 20
"""How far down a header is looked for, below any titles."""
_LEAD = r"(?:\d+ )?(?:what is |enter )?(?:your )?"
_ROLES = (
    ("id", r"(?:student|sis user|university|matriculation|registration|candidate) ?(?:id|number|no|nr)(?: number)?"),
    ("id", r"sid|id number|matrikelnummer|org ?defined ?id"),
    ("id", r"id|uid|user ?id|net ?id|identifier"),
    ("id", r"user ?name|login(?: id)?|sis login id"),
    ("email", r"(?:student |school |university )?e ?mail(?: address)?"),
    ("name", r"(?:student |full |display )?name|student"),
    ("first", r"(?:first|given) ?names?|forename|first"),
    ("last", r"(?:last|family) ?name|surname|last"),
)
"""Of two columns with one role, the one that fits an earlier line is the better."""
_NO_STUDENT = re.compile(r"points possible|student, test|(?:grand )?totals?:?")
_MANGLED = re.compile(r"\d[.,]\d+e\+?\d+")
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")
_BARE_ID, _WORD = re.compile(r"[\w.-]*\d[\w.-]*"), re.compile(r"\w")

Columns = dict[str, list[int]]


def identity_columns(header: Sequence[str]) -> Columns:
    """The places of the columns of each role, best first.

    >>> identity_columns(["Timestamp", "ID", "Student ID", "E-mail"])
    {'id': [2, 1], 'email': [3]}
    """
    names = [" ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", folded(cell)))) for cell in header]
    if "completion time" in names:  # Microsoft Forms, whose ID counts the responses
        names = ["" if name == "id" else name for name in names]
    columns: Columns = {}
    for role, pattern in _ROLES:
        if places := [place for place, name in enumerate(names) if re.fullmatch(f"{_LEAD}(?:{pattern})", name)]:
            columns.setdefault(role, []).extend(places)
    return columns


def student_in(row: Sequence[str], columns: Columns) -> Student:
    """The id falls back on the address, and then on the name. It is empty if the row has none of them."""
    filled = ["" if FAILED_FORMULA.fullmatch(cell) else cell for cell in row]
    cells = {role: printable(next((filled[j] for j in places if filled[j]), "")) for role, places in columns.items()}
    name = cells.get("name") or f"{cells.get('first', '')} {cells.get('last', '')}".strip()
    email = cells.get("email", "") if _ADDRESS.fullmatch(cells.get("email", "")) else ""
    return Student(cells.get("id", "").lstrip("'#") or email or name, name, email)


class Table(NamedTuple):
    header: list[str]
    rows: list[Row]
    """Those below the header, none shorter than it."""
    unit: str
    """What their numbers count. In a text file, a row may take several lines."""


def _below_header(source: Source, merit: Callable[[list[str]], int]) -> Table | None:
    rows = (Row(number, list(map(str, cells))) for number, cells in source.rows() if _WORD.search("".join(cells)))
    top = list(islice(rows, _HEADER_ROWS))
    best = max(top, key=lambda row: merit(row.cells), default=None)
    if best is None or not merit(best.cells):
        return None
    header = best.cells[: max(place for place, cell in enumerate(best.cells) if cell) + 1]
    below = (row for row in chain(top[top.index(best) + 1 :], rows) if row.cells != best.cells)  # pages repeat it
    padded = [Row(number, cells + [""] * (len(header) - len(cells))) for number, cells in below]
    return Table(header, padded, "line" if source.delimiter else "row")


def find_table(path: Path, merit: Callable[[list[str]], int]) -> Table | None:
    """The table under the row that makes the best header. None if no row has any merit."""
    with open_source(path, numeric=False) as source:
        # Matrices and names are full of commas and semicolons, so only the header tells the separator for sure.
        for delimiter in [source.delimiter, *",;\t" * bool(source.delimiter)]:
            source.delimiter = delimiter
            if table := _below_header(source, merit):
                return table
    return None


def _headless(path: Path) -> tuple[Columns, list[Row]]:
    """A bare list of addresses or of ids needs no header."""
    rows = read_rows(path)
    for role, pattern in (("email", _ADDRESS), ("id", _BARE_ID)):
        if all(len(row) == 1 and pattern.fullmatch(row[0]) for row in rows):
            return {role: [0]}, [Row(number, row) for number, row in enumerate(rows, 1)]
    raise ExactPCAError(f"{path.name} needs a first row that names its columns, with one of id, name and email")


def _without_comments(rows: list[Row]) -> list[Row]:
    """Brightspace puts # before every id, so where all the rows start with one they are no comments."""
    firsts = (next(filter(None, row.cells)) for row in rows)
    kept = [row for row, first in zip(rows, firsts, strict=True) if first[0] != "#" or FAILED_FORMULA.fullmatch(first)]
    return kept or [row for row in rows if not row.cells[0].startswith("# ")]


def read_roster(path: Path) -> list[Student]:
    table = find_table(path, lambda cells: len(identity_columns(cells)))
    columns, rows = (identity_columns(table.header), table.rows) if table else _headless(path)
    students: dict[str, Student] = {}
    for number, row in _without_comments(rows):
        student, place = student_in(row, columns), f"{path.name}, row {number}"
        if any(_NO_STUDENT.fullmatch(folded(cell)) for cell in (student.name, next(filter(None, row)))):
            continue
        if not student.id or ("id" in columns and len(columns) > 1 and " " in student.id and sum(map(bool, row)) == 1):
            raise ExactPCAError(f"{place}: {next(filter(None, row))!r:.60} has no id; give it one, or delete the row")
        if table and any(row[len(table.header) :]):
            raise ExactPCAError(f"{place} has more cells than the header; put quotes around a name with a comma")
        if _MANGLED.fullmatch(key := folded(student.id)):
            raise ExactPCAError(f"{place}: a spreadsheet has rounded the id to {student.id}; save the ids as text")
        if students.setdefault(key, student) != student:
            raise ExactPCAError(f"{place}: {students[key]} and {student} have the same id; give each their own")
    if not students:
        raise ExactPCAError(f"{path.name} lists no student")
    return list(students.values())

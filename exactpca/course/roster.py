"""The class list, and the columns of any table that say who a row is about."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from exactpca.core.errors import ExactPCAError
from exactpca.course.people import Student, folded
from exactpca.tables import read_rows

HEADER_ROWS = 20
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
_NO_STUDENT = re.compile(r"points possible|student, test|(?:grand )?totals?:?|#.*")
_MANGLED = re.compile(r"\d[.,]\d+e\+?\d+")
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")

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
    cells = {role: next((row[j] for j in places if row[j]), "") for role, places in columns.items()}
    cells = {role: " ".join(cell.split()) for role, cell in cells.items()}
    name = cells.get("name") or f"{cells.get('first', '')} {cells.get('last', '')}".strip()
    email = cells.get("email", "") if _ADDRESS.fullmatch(cells.get("email", "")) else ""
    return Student(cells.get("id", "").removeprefix("'") or email or name, name, email)


def rows_below(rows: list[list[str]], header: int) -> Iterator[list[str]]:
    """Without rules, and without the header where pasted pages repeat it."""
    return (row for row in rows[header + 1 :] if row != rows[header] and any(re.search(r"\w", cell) for cell in row))


def _header(rows: list[list[str]], name: str) -> tuple[int, Columns]:
    found = [identity_columns(row) for row in rows[:HEADER_ROWS]]
    if any(found):
        return max(enumerate(found), key=lambda pair: len(pair[1]))
    if rows and len(rows[0]) == 1 and all(_ADDRESS.fullmatch(row[0]) for row in rows):
        return -1, {"email": [0]}
    if rows and len(rows[0]) == 1 and all(re.fullmatch(r"[\w.-]*\d[\w.-]*", row[0]) for row in rows):
        return -1, {"id": [0]}
    raise ExactPCAError(f"{name} needs a first row that names its columns, with one of id, name and email")


def read_roster(path: Path) -> list[Student]:
    rows = read_rows(path)
    header, columns = _header(rows, path.name)
    students: dict[str, Student] = {}
    for row in rows_below(rows, header) if header >= 0 else rows:
        student = student_in(row, columns)
        if any(_NO_STUDENT.fullmatch(folded(cell)) for cell in (student.name, next(filter(None, row)))):
            continue
        if not student.id or (len(columns) > 1 and " " in student.id and sum(map(bool, row)) == 1):
            shown = ", ".join(filter(None, row))
            raise ExactPCAError(f"{path.name}: the row {shown!r:.80} has no id; give it one, or delete the row")
        if _MANGLED.fullmatch(key := folded(student.id)):
            raise ExactPCAError(f"{path.name}: a spreadsheet has rounded the id {student.id}; save the ids as text")
        if students.setdefault(key, student) != student:
            raise ExactPCAError(f"{path.name}: {students[key]} and {student} have the same id; give each their own")
    if not students:
        raise ExactPCAError(f"{path.name} lists no student")
    return list(students.values())

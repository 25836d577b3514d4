"""Submissions that are the rows of a form's export."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from exactpca.checking.labels import Labels
from exactpca.core.errors import ExactPCAError
from exactpca.course.answers import Answers, is_named, split_answers, substance
from exactpca.course.folders import Submission
from exactpca.course.form_columns import Header, read_header
from exactpca.course.people import Directory, agreed
from exactpca.course.roster import find_table, student_in

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_SPOILT = re.compile(
    r"#[A-Z/0]+[?!]|#N/A|#{3,}|Err:\d+|\d{4}-\d\d-\d\d(?:[ T].*)?|\d\d?([/.])\d\d?\1\d{2,4}"
    rf"|\d\d?[- ]{_MONTH}(?:-\d+)?|{_MONTH}-\d+"
)
"""What a spreadsheet makes of -λ or 3/4."""
_ERROR_CELL = re.compile(rb'<c r="[A-Z]+(\d+)"(?:[^>]* t="e"|[^>]*><f\b)')


def _rows_with_errors(path: Path) -> set[int]:
    """In an xlsx file. The workbook reader gives a failed formula as an empty cell, which would pass for no answer."""
    if not is_zipfile(path):
        return set()
    with ZipFile(path) as book:
        sheets = (book.read(name) for name in book.namelist() if name.startswith("xl/worksheets/sheet"))
        return {int(number) for sheet in sheets for number in _ERROR_CELL.findall(sheet)}


def _answers(row: Sequence[str], header: Header, questions: Sequence[str], *, has_errors: bool) -> Answers:
    if header.whole:
        return split_answers("\n".join(row[place] for place in header.whole), questions)
    texts, faults = {}, {}
    for name in questions:
        own = [column for column in header.answers if column.question == name]
        entries = []
        for place, _, part in own:
            cell = row[place].removeprefix("'")
            if _SPOILT.fullmatch(cell) or (has_errors and not cell):
                faults[name] = f"a spreadsheet seems to have turned an answer into {cell or 'a formula':.30}"
            elif cell and len(own) > 1 and not part and "=" not in cell:
                faults[name] = f"neither column {place + 1} nor its heading says which part it holds"
            is_bare = part and (core := substance(cell)) and not is_named(core)
            entries.append(f"{part} = {cell}" if is_bare else cell)
        texts[name] = "\n".join(entries)
        if not own:
            faults[name] = "the form has no column for it"
    return Answers(texts, faults)


def read_form(path: Path, questions: Mapping[str, Labels], directory: Directory) -> tuple[list[Submission], list[str]]:
    """The rows in their order, and warnings for the teacher."""
    table = find_table(path, lambda cells: read_header(cells, questions).is_complete)
    if table is None:
        raise ExactPCAError(
            f"{path.name} is not a form's export: no row names both a column for the student (id, email or name) and "
            'one for an answer (such as "Question 1"). For answer files, give their folder'
        )
    header, errors = read_header(table.header, questions), _rows_with_errors(path)
    places = [place for role in ("id", "email") for place in header.identity.get(role, ())]
    found = []
    for number, row in table.rows:
        author = student_in(row, header.identity)
        if any(row[len(table.header) :]):
            answers = Answers(unread="it has more cells than the header; an answer with a comma needs quotes")
        else:
            answers = _answers(row, header, list(questions), has_errors=number in errors)
        owners = agreed(map(directory.find, [author.name, *(row[place] for place in places)]))
        found.append(Submission(f"{path}, {table.unit} {number}", owners, author, answers))
    unused = [repr(table.header[place][:40]) for place in header.unused if any(r.cells[place] for r in table.rows)]
    return found, [f"These columns of {path.name} are not read: {', '.join(unused)}."] if unused else []

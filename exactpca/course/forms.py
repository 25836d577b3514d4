"""Submissions that are the rows of a form's export."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from exactpca.core.errors import ExactPCAError
from exactpca.course.answers import Answers, is_named, split_answers
from exactpca.course.assignment import Item
from exactpca.course.folders import Submission
from exactpca.course.people import Directory, agreed
from exactpca.course.roster import HEADER_ROWS, identity_columns, rows_below, student_in
from exactpca.tables.source import Row
from exactpca.tables.sources import open_source
from exactpca.tasks.parts import PARTS

_COLUMN = re.compile(
    r"(?:\d+: )?\W*(?P<word>(?:question|problem|exercise|answer|response|q)[\s_.#-]*)?(?P<rest>.*)", re.I | re.S
)
_NO_ANSWER = re.compile(r"(?:score|points|grade|marks?|feedback|comments?)", re.IGNORECASE)
_WHOLE = re.compile(r"(?:your )?(?:answers?|submission|response|solutions?|online text)", re.IGNORECASE)
_TIME = re.compile(r".*(?:time|date|submitted).*|id", re.IGNORECASE)
_ITEM = re.compile(r"V(?:\^?[Tt]|ᵀ|')|(?:[uvq]|σ|λ|sigma|lambda)_?\d")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_SPOILT = re.compile(
    rf"#[A-Z/0]+[?!]|#N/A|#{{3,}}|Err:\d+|\d{{4}}-\d\d-\d\d(?:[ T].*)?|\d\d?([/.])\d\d?\1\d{{2,4}}"
    rf"|\d\d?[- ]{_MONTH}(?:-\d+)?|{_MONTH}-\d+"
)
"""What a spreadsheet makes of -λ or 3/4."""


class Column(NamedTuple):
    place: int
    question: str
    part: str
    """Empty if its cells must name their own parts."""


def _part(label: str, item: Item) -> str:
    for part in PARTS[item.task]:
        if label == part.name or (len(label) > 1 and label.casefold() in (part.name.casefold(), part.title.casefold())):
            return label if len(label) == 1 else part.name
    letters = [letter for part in PARTS[item.task] for letter in part.letters]
    own = [text for pair in item.definition.get("letters", {}).items() for text in pair]
    return label if label in letters + own or _ITEM.fullmatch(label) else ""


def _columns(header: Sequence[str], items: Sequence[Item]) -> tuple[list[Column], set[int]]:
    """The columns of answers, and the places of those that are known to hold none."""
    identities = {place for places in identity_columns(header).values() for place in places}
    other = identities | {place for place, cell in enumerate(header) if _TIME.fullmatch(cell)}
    found: dict[bool, list[Column]] = {True: [], False: []}
    for place, cell in enumerate(header):
        match = _COLUMN.fullmatch(cell)
        assert match  # every part of the pattern is optional
        for item in sorted(items, key=lambda item: -len(item.name)) if place not in identities else ():
            starts = (re.match(rf"{re.escape(item.name)}(?![^\W_]|\.\d)", text, re.I) for text in (match["rest"], cell))
            if named := next(filter(None, starts), None):
                label = named.string[named.end() :].strip(" \n\t_:.-–—()[]=*")
                if _NO_ANSWER.fullmatch(label):
                    other.add(place)
                else:
                    found[bool(match["word"])].append(Column(place, item.name, _part(label, item)))
                break
    if not any(found.values()) and len(items) == 1:  # one question needs no number
        parts = ((place, _part(cell, items[0])) for place, cell in enumerate(header))
        found[True] = [Column(place, items[0].name, part) for place, part in parts if part]
    return found[True] or found[False], other


def _answers(row: Sequence[str], columns: Sequence[Column], items: Sequence[Item]) -> Answers:
    texts, faults = {}, {}
    for item in items:
        own = [column for column in columns if column.question == item.name]
        entries = []
        for column in own:
            cell = row[column.place].removeprefix("'")
            if _SPOILT.fullmatch(cell):
                faults[item.name] = f"a spreadsheet seems to have turned an answer into {cell:.30}"
            elif cell and len(own) > 1 and not column.part and "=" not in cell:
                faults[item.name] = f"neither column {column.place + 1} nor its heading says which part it holds"
            entries.append(f"{column.part} = {cell}" if cell and column.part and not is_named(cell) else cell)
        texts[item.name] = "\n".join(entries)
        if not own:
            faults[item.name] = "the form has no column for it"
    return Answers(texts, faults)


def _table(path: Path) -> list[Row]:
    with open_source(path, numeric=False) as source:
        rows = [row for row in source.rows() if any(row.cells)]
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(row.number, [*map(str, row.cells), *[""] * (width - len(row.cells))]) for row in rows]


def _whole_columns(header: Sequence[str]) -> list[int]:
    return [place for place, cell in enumerate(header) if _WHOLE.fullmatch(cell)]


def read_form(path: Path, items: Sequence[Item], directory: Directory) -> tuple[list[Submission], list[str]]:
    """The rows in their order, and warnings for the teacher. `items` are the typed questions."""
    table = _table(path)
    rows = [row.cells for row in table]
    headers = (
        place
        for place, row in enumerate(rows[:HEADER_ROWS])
        if identity_columns(row) and (_columns(row, items)[0] or _whole_columns(row))
    )
    if (top := next(headers, None)) is None:
        raise ExactPCAError(
            f"{path.name} is not a form's export: no row names both a column for the student (id, email or name) and "
            'one for an answer (such as "Question 1"). For answer files, give their folder'
        )
    header, identity = rows[top], identity_columns(rows[top])
    columns, other = _columns(header, items)
    whole = [] if columns else _whole_columns(header)
    numbers: Mapping[int, int] = {id(row.cells): row.number for row in table}
    width = max(place for place, cell in enumerate(header) if cell) + 1
    found = []
    for row in rows_below(rows, top):
        author = student_in(row, identity)
        claims = [author.name, *(row[place] for role in ("id", "email") for place in identity.get(role, ()))]
        if whole:
            answers = split_answers("\n".join(row[place] for place in whole), [item.name for item in items])
        else:
            answers = _answers(row, columns, items)
        if any(row[width:]):
            answers = Answers(unread="it has more cells than the header; an answer with a comma needs quotes")
        owners = agreed(map(directory.find, claims))
        found.append(Submission(f"{path.name}, row {numbers[id(row)]}", owners, author, answers))
    used = other | {column.place for column in columns} | set(whole)
    unused = [
        repr(cell[:40])
        for j, cell in enumerate(header)
        if cell and j not in used and any(r[j] for r in rows[top + 1 :])
    ]
    return found, [f"These columns of {path.name} are not read: {', '.join(unused)}."] if unused else []

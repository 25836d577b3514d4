"""Which columns of a table are numbers, and the numbers of each row."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, cast

from exactpca.core.errors import ExactPCAError
from exactpca.tables.cells import Mark, Style, clean, is_missing, is_number, number_in
from exactpca.tables.delimited import FOOTER_ROWS
from exactpca.tables.header import COMMENT, Top, cell_at, find_top, is_quantity, looks_numeric
from exactpca.tables.source import Row, Source
from exactpca.tables.styles import find_styles

_SAMPLED_CELLS, _FEWEST_ROWS, _MOST_ROWS = 4000, 12, 1000
_RULE = re.compile(r":?[-=─]{2,}:?|:-:?|-:|")
_UNNAMED = re.compile(r"Unnamed: \d+(\.\d+)?|__index_level_\d+__|\.\.\.1|rownames|row\.names")
_COUNTER = re.compile(r"id|index|idx|row|obs|no\.|nr\.?|#", re.IGNORECASE)
_TOTAL = re.compile(
    r"(grand )?(totals?|sum|summe|gesamt|mean|average|median|st(d|andard)?\.? ?dev(iation)?|合计|合計|итого):?",
    re.IGNORECASE,
)
_DATE = re.compile(r"(.*[ _.])?(date|datum|datetime|timestamp)([ _.].*)?", re.IGNORECASE)
_SERIAL = re.compile(r"\d{5,}(\.\d+)?")
"""A date as a count of days or seconds, or as 20190131."""
_RANGE = re.compile(r"(\d{1,9})(?:[-:](\d{1,9}))?")

TEXT, INDEX, EMPTY, LABEL, NOT_CHOSEN = "text", "row index", "empty", "label", "not chosen"


class Record(NamedTuple):
    row: Row
    numbers: list[str]
    """Of the columns in use, as `cells.number_in` writes them."""


@dataclass
class Tally:
    """What a pass over the rows left out."""

    dropped: int = 0
    footer: list[int] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return [f"Skipped as totals or notes: row {', '.join(map(str, self.footer))}."] * bool(self.footer)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """Of every column."""
    used: list[int]
    styles: list[Style]
    left_out: dict[int, str]
    """Why each other column is not a feature."""
    top: Top
    notes: tuple[str, ...]
    drop_missing: bool
    has_gaps: bool
    """Whether rows may be spacing, totals or notes, as in text and workbooks. In a typed table each is a sample."""
    is_spaced: bool
    noun: str = "row"

    @property
    def start(self) -> int:
        """The number of the first row of data."""
        return self.top.body[0].number

    @property
    def empty(self) -> list[int]:
        """The columns with nothing in their first rows."""
        return [j for j, reason in self.left_out.items() if reason == EMPTY]

    @cached_property
    def labels(self) -> list[int]:
        """The columns that are left out but may tell the samples apart."""
        return [j for j, reason in self.left_out.items() if reason != EMPTY]

    def labels_of(self, cells: list[str]) -> list[str]:
        cells = self._rejoined(cells)
        return [clean(cell_at(cells, j)) for j in self.labels]

    def _rejoined(self, cells: list[str]) -> list[str]:
        """Where spaces part the cells, a name such as New York makes its row too long."""
        extra = len(cells) - len(self.names)
        if not self.is_spaced or extra <= 0:
            return cells
        j = next((j for j, reason in self.left_out.items() if reason in (TEXT, LABEL)), 0)
        words = cells[j : j + extra + 1]
        if j in self.used or any(is_number(word) or is_missing(word) for word in words):
            return cells
        return [*cells[:j], " ".join(words), *cells[j + extra + 1 :]]

    @property
    def shown_left_out(self) -> dict[str, str]:
        """By name, but for the blank columns that a spreadsheet or a last separator leaves."""
        header = self.top.header or []
        return {self.names[j]: why for j, why in self.left_out.items() if why != EMPTY or cell_at(header, j)}

    def records(self, rows: Iterable[Row], tally: Tally, *, to_end: bool = True) -> Iterator[Record]:
        """The samples among these rows. `to_end` says that they end where the file does."""
        for row, numbers in self.parsed(rows, tally, to_end=to_end):
            if None not in numbers:
                yield Record(row, cast("list[str]", numbers))
            elif self.drop_missing:
                tally.dropped += 1
            else:
                raise self._bad_cell(row, self.used[numbers.index(None)])

    def parsed(
        self, rows: Iterable[Row], tally: Tally, *, to_end: bool = True
    ) -> Iterator[tuple[Row, list[str | None]]]:
        """The rows of data, each with its numbers, and None for a cell that holds none."""
        start, empty = self.start, self.empty
        filled = (row for row in rows if row.number >= start and not (self.has_gaps and is_blank(row)))
        for row in self._without_footer(filled, tally) if to_end and self.has_gaps else filled:
            if len(row.cells) > len(self.names):
                row = row._replace(cells=self._rejoined(row.cells))
            cells = row.cells + [""] * (len(self.names) - len(row.cells))
            numbers = [number_in(cells[j], style) for j, style in zip(self.used, self.styles, strict=True)]
            if self.has_gaps and None in numbers and self._is_remark(row, numbers):
                continue
            if any(cells[len(self.names) :]):
                raise ExactPCAError(
                    f"row {row.number} has {_filled(cells)} cells, but the table has {len(self.names)} columns; "
                    "look for a stray separator or a decimal comma, and put text that holds a separator in quotes"
                )
            for j in empty:
                if cells[j] and is_quantity(cells[j]):
                    raise self._late_number(row, j)
            yield row, numbers

    def place(self, number: int, column: int) -> str:
        name = cell_at(self.top.header or [], column)
        return f"{self.noun} {number}, column {column + 1}" + (f" ({clean(name)[:60]})" if name else "")

    def _bad_cell(self, row: Row, column: int) -> ExactPCAError:
        cell = cell_at(row.cells, column)
        fault = "is empty" if not cell else f"holds {cell[:40]!r}, which is not a finite number"
        if is_number(cell):
            fault = f"holds {cell!r}, whose decimal mark is in doubt (--decimal sets it)"
        remedy = "mend it, or give analyze --drop-missing to drop such rows or --columns to choose others"
        if row.number == self.start and self.top.header is None and not is_missing(cell):
            remedy += "; if this row names the columns, give --header"
        return ExactPCAError(f"{self.place(row.number, column)} {fault}; {remedy}")

    def _late_number(self, row: Row, column: int) -> ExactPCAError:
        return ExactPCAError(
            f"{self.place(self.start, column)} is empty, but row {row.number} has a number there; mend that, or give "
            "analyze --columns to choose the columns, with --drop-missing if this is one"
        )

    def _without_footer(self, rows: Iterable[Row], tally: Tally) -> Iterator[Row]:
        held: deque[Row] = deque()
        for row in rows:
            held.append(row)
            if len(held) > FOOTER_ROWS:
                yield held.popleft()
        while len(held) > 1 and self._is_footer(held[-1], held[-2]):
            tally.footer.insert(0, held.pop().number)
        yield from held

    def _is_remark(self, row: Row, numbers: list[str | None]) -> bool:
        """Whether the row is a comment, or the header again. A label may start with # too."""
        is_comment = bool(COMMENT.match(row.cells[0])) and (0 in self.used or not any(numbers))
        return is_comment or row.cells == self.top.header

    def _is_footer(self, row: Row, above: Row) -> bool:
        """Whether the row is a total or a note."""
        if {"sd", "std"} & {cell.lower() for cell in row.cells}:  # alone, SD is South Dakota
            return any(map(_TOTAL.fullmatch, above.cells))
        first = next(cell for cell in row.cells if cell)
        column = row.cells.index(first)
        labels = [(j, cell) for j, cell in enumerate(row.cells) if _TOTAL.fullmatch(cell)]
        if labels:  # unless the word is one of the column's ordinary labels
            j, label = labels[0]
            return not any(cell_at(other.cells, j) == label for other in self.top.body if other.number < row.number)
        if first.endswith(":") and not all(is_quantity(cell_at(row.cells, j)) for j in self.used):
            return True
        is_alone = sum(map(bool, row.cells)) == 1 and len(self.names) > 1 and first[0] not in "+-.0123456789"
        return is_alone and (":" in first or first.count(" ") > (0 if column in self.used else 3))


def is_blank(row: Row) -> bool:
    """Whether the row is empty, or a rule drawn across the table."""
    return all(map(_RULE.fullmatch, row.cells))


def first_rows(source: Source) -> list[Row]:
    """Enough rows, none of them blank, to tell the table's layout by."""
    rows, cells = [], 0
    for row in source.rows():
        if source.has_header is not None or not is_blank(row):
            rows.append(row)
            cells += len(row.cells)
        if len(rows) >= _MOST_ROWS or (cells > _SAMPLED_CELLS and len(rows) >= _FEWEST_ROWS):
            break
    if not rows:
        raise ExactPCAError("the file is empty")
    return rows


def find_layout(
    source: Source,
    *,
    columns: Sequence[str | int] | None = None,
    label: str | int | None = None,
    header: bool | None = None,
    decimal: Mark | None = None,
    drop_missing: bool = False,
) -> Layout:
    rows = first_rows(source)
    if source.has_header is None:
        top = find_top(rows, _width(rows), header)
    else:
        top = Top(rows[0].cells, [], rows[1:]) if source.has_header else Top(None, [], rows)
    if not top.body:
        raise ExactPCAError("the table has a header but no rows of numbers")
    body = [row for row in top.body if not COMMENT.match(row.cells[0])] or top.body
    width = _width(body)
    if top.header and source.delimiter:
        top = _with_corner(top, width, source.delimiter)
    if source.delimiter == "," and not top.header and top.skipped:
        _require_two_columns(top.skipped[-1], body)
    width = max(width, _filled(top.header or []))
    names = _names(top.header or [], width)
    sample = [[cell_at(row.cells, j) for row in body] for j in range(width)]
    left_out = _left_out(top.header, sample)
    used = [j for j in range(width) if j not in left_out]
    if columns is not None:
        used = choose(columns, names)
        left_out = {
            j: left_out.get(j, NOT_CHOSEN).replace(EMPTY, NOT_CHOSEN) for j in sorted({*range(width)} - {*used})
        }
    if label is not None:
        labelled = choose([label], names)[0]
        left_out, used = dict(sorted((left_out | {labelled: LABEL}).items())), [j for j in used if j != labelled]
    if not used:
        raise ExactPCAError(f"no column holds numbers; row {body[0].number} reads {' | '.join(body[0].cells)[:80]!r}")
    styles = find_styles([sample[j] for j in used], source.delimiter, decimal)
    notes = [*source.notes]
    if top.skipped:
        notes.append(f"Skipped above the data: row {', '.join(str(row.number) for row in top.skipped)}.")
    if styles[0].mark == ",":
        notes.append("The decimal mark is a comma.")
    return Layout(
        names,
        used,
        styles,
        left_out,
        top,
        tuple(notes),
        drop_missing,
        source.has_header is None,
        source.delimiter == " ",
    )


def choose(wanted: Sequence[str | int], names: list[str]) -> list[int]:
    """The places of columns given by name, by number from 1, as a range of numbers, or as a list with commas.

    >>> choose(["Petal width", "1-2"], ["a", "b", "petal_width"])
    [2, 0, 1]
    """

    def loose(name: str) -> str:
        return re.sub(r"[\s_.]+", " ", clean(name).casefold())

    exact, similar = ({key(name): j for j, name in reversed([*enumerate(names)])} for key in (str, loose))
    places: list[int] = []
    for item in wanted:
        numbers = _RANGE.fullmatch(str(item).strip())
        if isinstance(item, str) and (item in exact or loose(item) in similar):
            places.append(exact.get(item, similar[loose(item)]))
        elif isinstance(item, str) and "," in item:
            places += choose([part.strip() for part in item.split(",") if part.strip()], names)
        elif numbers and 1 <= int(numbers[1]) <= int(numbers[2] or numbers[1]) <= len(names):
            places += range(int(numbers[1]) - 1, int(numbers[2] or numbers[1]))
        else:
            listed = ", ".join(names[:30]) + ", …" * (len(names) > 30)
            raise ExactPCAError(
                f"there is no column {item!r}; give a number from 1 to {len(names)} or one of: {listed}"
            )
    return list(dict.fromkeys(places))


def _filled(cells: Sequence[str]) -> int:
    """The length without empty cells at the end."""
    return next((j + 1 for j in reversed(range(len(cells))) if cells[j]), 0)


def _width(rows: list[Row]) -> int:
    """The commonest length among the rows that hold a number. Of two as common, the greater."""
    lengths = Counter(len(row.cells) for row in rows if any(map(is_quantity, row.cells)))
    return max(lengths, key=lambda length: (lengths[length], length), default=max(len(row.cells) for row in rows))


def _with_corner(top: Top, width: int, delimiter: str) -> Top:
    """R's `write.table` gives the column of row names no cell in the header."""
    header, used = top.header or [], max(_filled(row.cells) for row in top.body)
    if len(header) >= min(width, used):
        return top
    firsts = [row.cells[0] for row in top.body]
    are_names = len(set(firsts)) == len(firsts) and (
        _counts_up(firsts) or not looks_numeric(firsts) or delimiter == " "
    )
    if len(header) == width - 1 and are_names:
        return top._replace(header=["", *header])
    raise ExactPCAError(
        f"the header names {len(header)} columns, but row {top.body[0].number} has {width} cells; name every column, "
        "and if the numbers have decimal commas, part the cells with semicolons"
    )


def _require_two_columns(title: Row, body: list[Row]) -> None:
    is_pairs = all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(row.cells)) for row in body)
    if is_pairs and len(title.cells) == 1 and title.number + 1 == body[0].number and not COMMENT.match(title.cells[0]):
        raise ExactPCAError(
            f"row {title.number} may be the title of two columns, or the name of one with decimal commas; name both "
            "columns, or write the decimals with points"
        )


def _names(header: Sequence[str], width: int) -> list[str]:
    names = [clean(cell_at(header, j)) or f"column {j + 1}" for j in range(width)]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} (column {j + 1})" for j, name in enumerate(names)]


def _counts_up(cells: Sequence[str]) -> bool:
    are_whole = all(cell.isdecimal() and len(cell) < 19 for cell in cells)
    return are_whole and all(b - a == 1 for a, b in pairwise(map(int, cells)))


def _left_out(header: list[str] | None, sample: list[list[str]]) -> dict[int, str]:
    reasons = {}
    first = next((j for j, cells in enumerate(sample) if any(cells)), 0)
    for j, cells in enumerate(sample):
        name = cell_at(header or [], j)
        if not looks_numeric(cells):
            reasons[j] = EMPTY if all(map(is_missing, cells)) else TEXT
        elif header is not None and (
            (j == first and not name)
            or _UNNAMED.fullmatch(name)
            or (_COUNTER.fullmatch(name) and _counts_up([cell for cell in cells if is_quantity(cell)]))
        ):
            reasons[j] = INDEX
        elif _DATE.fullmatch(name) and all(_SERIAL.fullmatch(cell) for cell in cells if is_quantity(cell)):
            reasons[j] = "date"
    return reasons

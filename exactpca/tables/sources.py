"""Any table file as rows of text cells. The kind of file is told by its first bytes, whatever its name."""

from collections.abc import Iterator
from contextlib import contextmanager

from exactpca.core.errors import ExactPCAError
from exactpca.tables.delimited import DelimitedText
from exactpca.tables.source import Source
from exactpca.tables.text import FilePath, name_of, opened

_WORKBOOKS, _GZIP = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), b"\x1f\x8b"
_OTHER_FILES = (
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"\x89HDF",
    b"MATLAB 5.0 MAT",
    b"MATLAB 7.3 MAT",
    b"ARROW1",
    b"\x80\x04",
    b"\x80\x05",
    b"{\\rtf",
)
NOT_TEXT = (*_WORKBOOKS, _GZIP, *_OTHER_FILES)
"""The first bytes of files that are not plain text. A Word file starts as a workbook does."""


@contextmanager
def open_source(path: FilePath, *, sheet: str | None = None, numeric: bool = True) -> Iterator[Source]:
    """`numeric` says that the table is one of numbers, which helps to find its separator or its sheet."""
    with opened(path) as stream:
        start = stream.read(8)
        stream.seek(0)
        if start.startswith(_WORKBOOKS):
            from exactpca.tables.workbooks import Sheet

            yield Sheet(stream, sheet, numeric)
        elif sheet is not None:
            raise ExactPCAError(f"{name_of(path)} is not a workbook, so it has no sheet {sheet!r}")
        elif start.startswith((b"PAR1\x15", b"\x93NUMPY")):
            from exactpca.tables.columnar import open_columns

            yield open_columns(stream, is_parquet=start.startswith(b"PAR1"))
        elif start.startswith(_GZIP):
            raise ExactPCAError(f"{name_of(path)} is compressed; unpack it, or pipe it in from zcat")
        elif start.startswith(_OTHER_FILES):
            raise ExactPCAError(f"{name_of(path)} is not a table; save it as CSV, xlsx, Parquet or .npy")
        else:
            yield DelimitedText(stream, numeric)


def read_rows(path: FilePath, *, sheet: str | None = None) -> list[list[str]]:
    """The rows of any table that are not empty, header included, all of one length. Cells are text, trimmed."""
    with open_source(path, sheet=sheet, numeric=False) as source:
        rows = [[str(cell) for cell in row.cells] for row in source.rows() if any(row.cells)]
    width = max((place + 1 for row in rows for place, cell in enumerate(row) if cell), default=0)
    return [row[:width] + [""] * (width - len(row)) for row in rows]

"""A piece of a large table as a batch.

polars reads the rows in which every cell is a plain number. Any other row goes to `Layout.records`, so a large file
is read by the same rules as a small one.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import polars as pl

from exactpca.tables.batch import Batch, batch_of
from exactpca.tables.columnar import text_rows
from exactpca.tables.decimals import Array, from_floats, from_text
from exactpca.tables.delimited import Chunk, DelimitedText, split
from exactpca.tables.layout import Layout, Tally
from exactpca.tables.source import Row

_SWAP_MARKS = bytes.maketrans(b",.", b".,")
_SPARE_COLUMNS = 2
"""Read past the last column, where a row with too many cells shows."""
_SCANNED = 2**16
"""Bytes at a time, which stay in the cache."""
_SPACE, _NEWLINE = b" \n"


def read_chunk(chunk: Chunk, source: DelimitedText, layout: Layout, tally: Tally, exact: bool) -> Batch:
    data = chunk.data if chunk.data.isascii() else source.text(chunk.data).encode()

    def rows(places: Iterable[int]) -> list[Row]:
        lines = data.split(b"\n")
        return [next(split(source.text(lines[at]), source.delimiter, chunk.line + at)) for at in map(int, places)]

    frame = None if chunk.is_last else _parsed(data, source.delimiter, layout, exact)
    if frame is None or len(frame) != chunk.lines:  # some cell holds a line break
        records = layout.records(split(source.text(data), source.delimiter, chunk.line), tally, to_end=chunk.is_last)
        return batch_of(list(records), layout, exact)
    return _read(frame, rows, layout, tally, exact)


def read_frame(frame: pl.DataFrame, first: int, layout: Layout, tally: Tally, exact: bool) -> Batch:
    """Consecutive rows of a typed table, from the row with the number `first`."""

    def rows(places: Any) -> list[Row]:
        return [Row(first + int(at), cells) for at, cells in zip(places, text_rows(frame[places]), strict=True)]

    types = [frame.dtypes[j] for j in layout.used]
    are_text = [dtype == pl.String for dtype in types]
    if not all(dtype.is_numeric() or dtype == pl.String for dtype in types) or (
        any(are_text) and layout.styles[0].mark == ","
    ):
        return batch_of(list(layout.records(rows(np.arange(len(frame))), tally, to_end=False)), layout, exact)
    numbers = pl.nth(layout.used)
    # Only a double is its own shortest decimal when it is widened, and only a small integer is a double.
    are_doubles = all(dtype == pl.Float64 for dtype in types) or (
        all(dtype == pl.Float64 or dtype.is_integer() for dtype in types)
        and frame.select(pl.all_horizontal(numbers.cast(pl.Float64).abs() < 2**53).all()).item()
    )
    as_type = pl.Float64 if are_doubles or not (exact or any(are_text)) else pl.String
    return _read(frame.with_columns(numbers.cast(as_type)), rows, layout, tally, exact)


def _read(frame: pl.DataFrame, rows: Callable[[Any], list[Row]], layout: Layout, tally: Tally, exact: bool) -> Batch:
    """The columns in use are doubles that stand for their shortest decimals, or text."""
    columns, width = frame.get_columns(), len(layout.used)
    cells = pl.concat([columns[j] for j in layout.used], rechunk=True)
    floats = cells.cast(pl.Float64, strict=False).to_numpy().reshape(width, -1).T
    plain = np.isfinite(floats).all(axis=1)
    for j in (*layout.empty, *range(len(layout.names), len(columns))):
        if columns[j].null_count() < len(frame):
            stray = columns[j].cast(pl.String).str.contains(r"\d" if j < len(layout.names) else r"\S")
            plain &= ~stray.fill_null(False).to_numpy()
    decimals = []
    if exact and plain.any():
        if cells.dtype == pl.String:
            found, too_long = from_text(cells if plain.all() else cells.filter(np.tile(plain, width)), width)
            plain[plain] = ~too_long
        else:
            found = from_floats(floats if plain.all() else floats[plain])
        decimals = [found] * bool(plain.any())
    kept, others = np.flatnonzero(plain), Batch(floats, lambda places: [])
    if not plain.all():
        odd = rows(np.flatnonzero(~plain))
        places = {row.number: place for row, place in zip(odd, np.flatnonzero(~plain), strict=True)}
        records = list(layout.records(odd, tally, to_end=False))
        others, mended = batch_of(records, layout, exact), [places[record.row.number] for record in records]
        floats = floats.copy()
        floats[mended], plain[mended] = others.floats, True
        kept, floats = np.flatnonzero(plain), floats[plain]

    def labels(places: Array) -> list[list[str]]:
        return [layout.labels_of(row.cells) for row in rows(kept[places])]

    return Batch(floats, labels, decimals + others.decimals, others.fractions, others.is_rational)


def _parsed(data: bytes, delimiter: str, layout: Layout, exact: bool) -> pl.DataFrame | None:
    if not delimiter.isascii():
        return None
    if delimiter == " ":
        data = _single_spaced(data)
    elif data.find(b" ", 0, 2**12) >= 0:
        data = data.replace(f"{delimiter} ".encode(), delimiter.encode())
    if layout.styles[0].mark == ",":
        data, delimiter = data.translate(_SWAP_MARKS), delimiter.encode().translate(_SWAP_MARKS).decode()
    types: list[Any] = [pl.String] * (len(layout.names) + _SPARE_COLUMNS)
    number = pl.Float64 if not exact or _are_short(data) else pl.String
    for j in layout.used:
        types[j] = number
    try:
        return pl.read_csv(
            (delimiter * (len(types) - 1) + "\n").encode() + data,  # polars takes the width from the first row
            has_header=False,
            separator=delimiter,
            schema={str(j): dtype for j, dtype in enumerate(types)},
            quote_char='"' if b'"' in data else None,
            ignore_errors=True,
            truncate_ragged_lines=True,
        )[1:]
    except pl.exceptions.PolarsError:
        return None


def _single_spaced(data: bytes) -> bytes:
    """With one space between cells, and none at the start of a line."""
    codes = np.frombuffer(data.replace(b"\t", b" "), np.uint8)
    spaces = codes == _SPACE
    spaces[1:] &= spaces[:-1] | (codes[:-1] == _NEWLINE)
    return (codes[~spaces] if spaces.any() else codes).tobytes()


def _are_short(data: bytes) -> bool:
    """Whether each number is the shortest decimal of its double: it has at most 15 digits and cannot underflow."""
    has_exponents, whole = b"e" in data or b"E" in data, np.frombuffer(data, np.uint8)
    for start in range(0, len(data), _SCANNED):
        codes = whole[start : start + _SCANNED + 16]
        runs = digits = codes - np.uint8(ord(".")) <= ord("9") - ord(".")
        for length in (1, 2, 4, 8):
            runs = runs[length:] & runs[:-length]
        if runs.any():  # of 16
            return False
        if has_exponents:
            negative = (codes[:-4] | ord(" ") == ord("e")) & (codes[1:-3] == ord("-"))
            if (negative & digits[2:-2] & digits[3:-1] & digits[4:]).any():
                return False
    return True

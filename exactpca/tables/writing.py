"""Files out: whole or not at all, never over an input, and safe to open in a spreadsheet."""

import csv
import io
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from exactpca.core.errors import ExactPCAError
from exactpca.tables.text import FilePath

Contents = bytes | str | Iterable[bytes]

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+]\d+(\.\d+)?([eE][-+]?\d+)?")


def write_files(files: Mapping[Path, Contents], *, inputs: Sequence[FilePath] = ()) -> None:
    """Write all the files, or leave all of them as they were. None may be among the `inputs`. Text is UTF-8."""
    require_not_inputs(files, inputs)
    with ExitStack() as stack:
        for path, contents in files.items():
            stream = stack.enter_context(_replacing(Path(path)))
            data = contents.encode() if isinstance(contents, str) else contents
            stream.writelines([data] if isinstance(data, bytes) else data)
            stream.flush()


def write_atomically(path: FilePath, contents: Contents, *, inputs: Sequence[FilePath] = ()) -> None:
    """Write one file as `write_files` does."""
    write_files({Path(path): contents}, inputs=inputs)


def require_not_inputs(outputs: Iterable[FilePath], inputs: Sequence[FilePath]) -> None:
    """Refuse an output that is an input under any name. An input that names no file is passed over."""
    sources = [source for source in inputs if os.path.isfile(source)]
    for path in outputs:
        if os.path.isfile(path) and any(os.path.samefile(path, source) for source in sources):
            raise ExactPCAError(f"{path} is an input, and writing it would lose its contents; choose another name")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it.

    >>> csv_text([["=1+1", -1.5, "a,b", None]])
    '\\'=1+1,-1.5,"a,b",\\r\\n'
    """
    buffer = io.StringIO()
    csv.writer(buffer).writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return buffer.getvalue()


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """`csv_text` for a file.

    >>> csv_bytes([["é"]])
    b'\\xef\\xbb\\xbf\\xc3\\xa9\\r\\n'
    """
    return with_mark(csv_text(rows))


def with_mark(text: str) -> bytes:
    """The start of a CSV file. Excel needs a byte-order mark to read anything but ASCII as UTF-8."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def inert(text: str) -> str:
    """The text as a cell that no spreadsheet runs."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose contents take the file's place if all goes well."""
    if path.is_dir():
        raise ExactPCAError(f"{path} is a folder; give the name of a file")
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
    except OSError as error:
        raise ExactPCAError(f"{path} cannot be written: {error.strerror}") from None
    try:
        with draft.open("wb") as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

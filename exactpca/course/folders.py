"""Submissions that are files in a folder."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from exactpca.core.errors import ExactPCAError
from exactpca.core.limits import SUBMISSION_BYTES
from exactpca.course.answers import Answers, split_answers
from exactpca.course.people import Directory, Student, agreed, printable
from exactpca.tables import decode
from exactpca.tables.sources import NOT_TEXT

_LITTER = re.compile(r"\..*|~\$.*|.*~|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini", re.IGNORECASE)
_NOT_ANSWERS = re.compile(r"\.(?:html?|ipynb|heic|webp|tiff?|bmp|pyc|7z|rar)", re.IGNORECASE)
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")


class Submission(NamedTuple):
    source: str
    """Where the teacher finds it."""
    owners: tuple[str, ...]
    """The ids on the roster that it may belong to. It is marked only if there is just one."""
    author: Student
    """Who it says that it is from, which is all there is to go by without a roster."""
    content: Path | Answers
    """A file is read again when it is marked, so that a class's files are never all in memory."""
    stranger: str = ""
    """The author that it gives, if only its path or a name beside that is on the roster."""

    def answers(self, questions: Sequence[str]) -> Answers:
        return read_answers(self.content, questions) if isinstance(self.content, Path) else self.content


def read_answers(path: Path, questions: Sequence[str]) -> Answers:
    try:
        if path.is_symlink() or not path.is_file():  # a link might lead to the solutions, and a pipe never ends
            return Answers(unread="it is a link or a device, not a file")
        with path.open("rb") as stream:
            data = stream.read(SUBMISSION_BYTES.most + 1)
        if not (is_other := data.startswith(NOT_TEXT) or _NOT_ANSWERS.fullmatch(path.suffix)):
            SUBMISSION_BYTES.require(path.stat().st_size)
        if is_other or _CONTROL.search(text := decode(data)):
            return Answers(unread="it is not a plain text file")
    except (ExactPCAError, OSError) as error:
        return Answers(unread=str(getattr(error, "strerror", error)))
    return split_answers(text, questions)


def files_in(folder: Path, skipped: Sequence[Path] = ()) -> Iterator[Path]:
    """All the files below, but for what operating systems leave about and the `skipped` files and folders."""
    avoided = {os.path.realpath(path) for path in skipped}

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        real = os.path.realpath(parent)
        wanted = {name for name in folders + files if not _LITTER.fullmatch(name)}
        wanted = {name for name in wanted if os.path.join(real, name) not in avoided}
        folders[:] = sorted(wanted.intersection(folders))
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        yield from (Path(parent, name) for name in sorted([*wanted.intersection(files), *links]))


def read_folder(
    folder: Path, questions: Sequence[str], directory: Directory, skipped: Sequence[Path], *, code: bool
) -> list[Submission]:
    """In the order in which the files were last changed. With `code`, a .py file is a program, not an answer file."""
    paths = sorted(files_in(folder, skipped), key=lambda path: path.lstat().st_mtime_ns)
    places = [(*path.relative_to(folder).parts[:-1], path.stem) for path in paths]
    shared = (
        len(Path(os.path.commonpath([path.parent for path in paths])).relative_to(folder).parts) if paths[1:] else 0
    )
    found = []
    for path, place in zip(paths, places, strict=True):
        content: Path | Answers = Answers() if code and path.suffix == ".py" else path
        claims = read_answers(path, questions).claims if content is path else ()
        owners = agreed(named for text in (*place, *claims) for named in directory.find_in(text))
        author = Student(printable(claims[0] if claims else place[shared]))
        name = path.relative_to(folder).as_posix()
        stranger = author.id if claims and not any(map(directory.find_in, claims)) else ""
        found.append(Submission(name if name.isprintable() else ascii(name), owners, author, content, stranger))
    return found

"""Matrices as other programs print them, rewritten on one line."""

import re

from exactpca.notation.tokens import NUMBER

_CELL = re.compile(rf"[-+]?{NUMBER}(?:[-+]{NUMBER}[ij])?")
_MATLAB_SCALE = re.compile(r"\s*1\.0*e([-+][0-9]{1,3})\s*\*[ \t]*\n")
_SCALE = re.compile(r"\s*[^\s,;]{1,60}[ \t]?\*[ \t]*\n")
_MATLAB_COLUMNS = re.compile(r"^[ \t]*Columns? [0-9]+(?: (?:through|and) [0-9]+)?:?[ \t]*$", re.MULTILINE)
_OCTAVE_NOTE = re.compile(r"^[ \t]*Diagonal Matrix[ \t]*$", re.MULTILINE)
_R_VECTOR = re.compile(rf"^[ \t]*\[[0-9]+\](?=[ \t]+[-+]?{NUMBER})", re.MULTILINE)
_LABEL = re.compile(r"\[,[0-9]+\]|\[[0-9]+,\]|[^\W\d][\w.]*")


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _side_by_side(blocks: list[list[str]]) -> str | None:
    if len({len(block) for block in blocks}) != 1:
        return None
    return "\n".join("  ".join(parts) for parts in zip(*blocks, strict=True))


def _labelled(text: str) -> str | None:
    """R and pandas put a line of column names above rows that each start with a name or a count."""
    blocks: list[list[str]] = []
    width = 0
    for index, words in enumerate(map(str.split, _lines(text))):
        counts = not index and words == [str(k) for k in range(len(words))]
        if counts or all(map(_LABEL.fullmatch, words)):
            blocks.append([])
            width = len(words)
        elif blocks and len(words) == width + 1 and all(map(_CELL.fullmatch, words[1:])):
            if not _LABEL.fullmatch(words[0]) and words[0] not in (str(len(blocks[-1])), str(len(blocks[-1]) + 1)):
                return None
            blocks[-1].append(" ".join(words[1:]))
        else:
            return None
    return _side_by_side(blocks) if blocks and (len(blocks[0]) > 1 or "[1,]" in text) else None


def printed_matrix(text: str) -> str | None:
    """The output of MATLAB, Octave, R or pandas without its labels, or None if it is none of those.

    >>> printed_matrix("     [,1] [,2]\\n[1,]    1   -2\\n[2,]    2    1")
    '1 -2\\n2 1'
    """
    if scale := _MATLAB_SCALE.match(text):
        rest = text[scale.end() :]
        return f"10^({int(scale[1])})*[{printed_matrix(rest) or rest}]"
    if (scale := _SCALE.match(text)) and not re.search(r"[\[{]", text[scale.end() :]):
        return f"{scale[0]}[{text[scale.end() :]}]"
    if _MATLAB_COLUMNS.search(text):
        return _side_by_side([_lines(block) for block in _MATLAB_COLUMNS.split(text) if block.strip()])
    if _OCTAVE_NOTE.search(text):
        return _OCTAVE_NOTE.sub("", text)
    if _R_VECTOR.match(text.lstrip("\n")) and text.lstrip().startswith("[1]"):
        return _R_VECTOR.sub("", text).replace("\n", " ")
    return _labelled(text) if "\n" in text else None

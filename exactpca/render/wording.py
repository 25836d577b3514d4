"""Small pieces of English and layout for documents that explain something."""

from collections.abc import Iterable, Sequence

from exactpca.notation.formula import Formula, join
from exactpca.render.nodes import Equation, Paragraph, Span, Text, prose, spans

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def say(template: str, *values: Text | int) -> Paragraph:
    return Paragraph(prose(template, *values))


def show(*formulas: Formula) -> Equation:
    """Side by side, as far as they fit."""
    return Equation(join(",  ", formulas))


def listed(items: Iterable[Text | int]) -> Sequence[Span]:
    """
    >>> "".join(listed([1, 2, 3]))
    '1, 2 and 3'
    """
    *others, last = items
    return prose(", ".join(["{}"] * len(others)) + " and {}" if others else "{}", *others, last)


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1000, "row")
    ('one row', '1,000 rows')
    """
    return f"{numeral(count)} {noun}{'s' * (count != 1)}"


def numeral(count: int) -> str:
    return _SMALL[count] if count < len(_SMALL) else f"{count:,}"


def sentences(*parts: Text | None) -> Paragraph:
    return Paragraph([span for part in parts if part for span in (*spans(part), " ")][:-1])

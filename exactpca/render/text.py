"""Documents for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from exactpca.notation.formula import Formula
from exactpca.render.layout import lay_out, pad, width_of
from exactpca.render.nodes import (
    Block,
    Bullets,
    Document,
    Equation,
    Mark,
    Paragraph,
    Section,
    Span,
    Table,
    Text,
    Verbatim,
    spans,
)

_INDENT = "    "
_PROSE_WIDTH = 100
_MARK_COLOURS = {True: "32", False: "31", None: "33"}


def plain(text: Text) -> str:
    """On one line, with no control character that a terminal would obey."""
    return _printable("".join(map(_span, spans(text))))


def _printable(line: str) -> str:
    return line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line)


def _span(span: Span) -> str:
    return span if isinstance(span, str) else span.label if isinstance(span, Mark) else span.text


class TextRenderer:
    def __init__(self, width: int = 120, color: bool = False) -> None:
        self.width, self.color = max(width, 40), color

    def document(self, document: Document) -> str:
        return "\n".join(self.section(document.title, document.blocks, 0))

    def section(self, title: Text, blocks: Sequence[Block], depth: int) -> list[str]:
        lines = self.wrap(title)
        if lines:
            rule = ["═─"[depth] * max(map(width_of, lines))] if depth < 2 else []
            lines = [self.styled(line, "1") for line in lines] + rule
        for place, block in enumerate(blocks):
            if body := self.block(block, depth):
                lines += [""] * bool(lines and (place or not depth or isinstance(block, Section))) + body
        return lines

    def block(self, block: Block, depth: int) -> list[str]:
        match block:
            case Section(title, blocks):
                return self.section(title, blocks, depth + 1)
            case Paragraph(text):
                return self.wrap(text)
            case Equation(formula):
                return [(_INDENT + _printable(line)).rstrip() for line in lay_out(formula, self.width - len(_INDENT))]
            case Bullets():
                return [line for mark, item in block.marked for line in self.wrap(item, f"  {mark or '•'} ")]
            case Verbatim(text):
                return [_INDENT + _printable(line) for line in text.expandtabs().splitlines()]
            case Table():
                return list(self.table(block))
        return []

    def styled(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.color else text

    def marked(self, line: str, text: Text) -> str:
        for mark in {span for span in spans(text) if isinstance(span, Mark)}:
            line = line.replace(mark.label, self.styled(mark.label, _MARK_COLOURS[mark.passed]))
        return line

    def wrap(self, text: Text, bullet: str = "") -> list[str]:
        """A short formula is kept on one line, by standing no-break spaces in for its spaces."""
        joined = "".join(
            plain(span).replace(" ", "\xa0")
            if isinstance(span, Formula) and len(span.text) < min(60, self.width - 8)
            else plain(span)
            for span in spans(text)
        )
        width = min(self.width, _PROSE_WIDTH)
        lines = textwrap.wrap(
            joined, width, initial_indent=bullet, subsequent_indent=" " * len(bullet), break_on_hyphens=False
        )
        return [self.marked(line.replace("\xa0", " "), text) for line in lines]

    def table(self, table: Table) -> Iterator[str]:
        """A table that is too wide continues below, with its first column repeated."""
        rows = [table.header, *table.rows]
        cells = [[plain(cell) for cell in row] for row in rows]
        widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]
        groups = [[0]]
        for column in range(1, len(widths)):
            if len(groups[-1]) > 1 and sum(widths[j] + 2 for j in (*groups[-1], column)) > self.width:
                groups.append([0])
            groups[-1].append(column)
        for place, group in enumerate(groups):
            lines = [
                "".join(
                    "  " + self.marked(pad(texts[j], widths[j], table.alignment[j]), row[j]) for j in group
                ).rstrip()
                for row, texts in zip(rows, cells, strict=True)
            ]
            yield from [""] * bool(place)
            yield from [self.styled(lines[0], "1"), "".join("  " + "─" * widths[j] for j in group), *lines[1:]]

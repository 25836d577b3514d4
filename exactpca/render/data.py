"""Documents as JSON."""

import json
from typing import Any

from exactpca.notation.formula import Formula
from exactpca.render.nodes import Block, Bullets, Document, Equation, Figure, Paragraph, Section, Table, Verbatim
from exactpca.render.text import plain

VERSION = 1


def to_json(document: Document) -> str:
    """Among a document's own `data`, a `Formula` becomes its text and LaTeX."""
    fields = document.data or {"title": plain(document.title), "blocks": list(map(block_data, document.blocks))}
    return json.dumps({"version": VERSION, **fields}, ensure_ascii=False, indent=2, default=_formula_data) + "\n"


def _formula_data(formula: Formula) -> dict[str, str]:
    return {"text": formula.text, "latex": formula.latex}


def block_data(block: Block) -> dict[str, Any]:
    kind = {"type": type(block).__name__.lower()}
    match block:
        case Section(title, blocks):
            return {**kind, "title": plain(title), "blocks": list(map(block_data, blocks))}
        case Paragraph(text) | Figure(text):
            return {**kind, "text": plain(text)}
        case Verbatim(text):
            return {**kind, "text": text}
        case Equation(formula):
            return kind | _formula_data(formula)
        case Bullets(items):
            return {**kind, "items": list(map(plain, items))}
        case Table(header, rows):
            return {**kind, "header": list(map(plain, header)), "rows": [list(map(plain, row)) for row in rows]}

"""Neutral document nodes, and their rendering as text, Markdown, LaTeX, HTML and JSON. Knows no mathematics.

Formulas come from `exactpca.notation.formula` (typed Unicode, floats) and `exactpca.notation.writing` (exact values).
"""

from exactpca.render.formats import FORMATS, Displayable, render, render_files
from exactpca.render.nodes import (
    Block,
    Bullets,
    Code,
    Document,
    Equation,
    Figure,
    Mark,
    Paragraph,
    Section,
    Strong,
    Table,
    Text,
    Verbatim,
    prose,
)

__all__ = [
    "FORMATS", "Block", "Bullets", "Code", "Displayable", "Document", "Equation", "Figure", "Mark", "Paragraph",
    "Section", "Strong", "Table", "Text", "Verbatim", "prose", "render", "render_files",
]  # fmt: skip

"""Chooses a renderer, and loads it only then."""

import re
from pathlib import PurePath
from typing import Any

from exactpca.core.conventions import require_choice
from exactpca.render.nodes import Document, Figure
from exactpca.render.text import TextRenderer

FORMATS = ("text", "markdown", "latex", "html", "json")
_FORMAT_OF = {".md": "markdown", ".tex": "latex", ".html": "html", ".htm": "html", ".json": "json", ".pdf": "pdf"}


def render(
    document: Document, format: str = "text", *, fragment: bool = False, width: int = 120, color: bool = False
) -> str:
    """`fragment` leaves out the LaTeX preamble or the HTML head. `width` and `color` are for text.

    Figures that need a file of their own are left out; `render_files` gives those.

    >>> from exactpca.render import Paragraph, prose
    >>> print(render(Document("", [Paragraph(prose("So $σ₁ = {}$.", 2))]), "markdown").strip())
    So $\\sigma_{1} = 2$.
    """
    require_choice("format", format, FORMATS)
    if format == "text":
        return TextRenderer(width, color).document(document)
    if format == "markdown":
        from exactpca.render.markdown import MarkdownRenderer

        return MarkdownRenderer().document(document)
    if format == "latex":
        from exactpca.render.latex import LatexRenderer

        return LatexRenderer().document(document, fragment)
    if format == "html":
        from exactpca.render.html import page

        return page(document, fragment)
    from exactpca.render.data import to_json

    return to_json(document)


def render_files(
    document: Document, name: str, format: str | None = None, *, fragment: bool = False
) -> dict[str, bytes]:
    """The contents of the file `name`, and of any figures that go beside it, by file name.

    The format, which may also be "pdf", follows from the suffix unless it is given.

    >>> render_files(Document("Title", []), "notes.md")
    {'notes.md': b'# Title\\n'}
    """
    from exactpca.render.images import image
    from exactpca.render.latex import LatexRenderer
    from exactpca.render.markdown import MarkdownRenderer
    from exactpca.render.pdf import compile_pdf

    format = format or _FORMAT_OF.get(PurePath(name).suffix.lower(), "text")
    if format == "pdf":
        return {name: compile_pdf(render_files(document, "document.tex"), "document.tex")}
    files: dict[str, bytes] = {}

    def link(figure: Figure) -> str:
        suffix, contents = image(figure, for_latex=format == "latex")
        stem = re.sub(r"[^A-Za-z0-9_-]", "-", PurePath(name).stem)
        files[beside := f"{stem}-{len(files) + 1}.{suffix}"] = contents
        return beside

    if format == "markdown":
        text = MarkdownRenderer(link).document(document)
    elif format == "latex":
        text = LatexRenderer(link).document(document, fragment)
    else:
        text = render(document, format, fragment=fragment).rstrip("\n") + "\n"
    return files | {name: text.encode()}


class Displayable:
    """Gives a class that has a `document` every format, and its display in a terminal and in Jupyter.

    A dataclass must pass `repr=False` to keep this `__repr__`.
    """

    __slots__ = ()

    def document(self) -> Document:
        raise NotImplementedError

    def render(self, format: str = "text", **options: Any) -> str:
        """As "text", "markdown", "latex", "html" or "json". The options are `fragment`, `width` and `color`."""
        return render(self.document(), format, **options)

    def __repr__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        from exactpca.render.images import data_address
        from exactpca.render.markdown import MarkdownRenderer

        return MarkdownRenderer(data_address).document(self.document())

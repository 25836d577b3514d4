"""A figure as the bytes of an image file."""

from base64 import b64encode
from io import BytesIO

from exactpca.render.nodes import Figure
from exactpca.render.sketch import Sketch

_DENSE = 400_000
"""The bytes of SVG past which a picture is lighter as pixels."""


def image(figure: Figure, *, for_latex: bool = False) -> tuple[str, bytes]:
    """The file's suffix and contents, the same on every run."""
    drawing = figure.draw()
    if isinstance(drawing, Sketch):
        return "svg", drawing.svg().encode()

    import matplotlib

    def saved(kind: str, metadata: dict[str, None]) -> tuple[str, bytes]:
        buffer = BytesIO()
        with matplotlib.rc_context({"svg.hashsalt": "exactpca"}):
            drawing.savefig(buffer, format=kind, dpi=150, metadata=metadata)
        return kind, buffer.getvalue()

    if for_latex:
        return saved("pdf", {"CreationDate": None})
    vector = saved("svg", {"Date": None, "Creator": None})
    return vector if len(vector[1]) < _DENSE else saved("png", {"Software": None})


def data_address(figure: Figure) -> str:
    suffix, contents = image(figure)
    return f"data:image/{'svg+xml' if suffix == 'svg' else suffix};base64,{b64encode(contents).decode()}"

"""Unicode text and formulas spelled for pdflatex, MathJax and KaTeX alike.

Formulas avoid a backslash before punctuation, and the bare star, both of which Markdown would take for its own.
"""

import re
import unicodedata
from functools import lru_cache

_RAISED, _RAISED_PLAIN = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀⁿᵖᵏ", "0123456789+-Tnpk"
_LOWERED, _LOWERED_PLAIN = "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙₚᵣₘ", "0123456789+-ijknprm"
_RAISE, _LOWER = str.maketrans(_RAISED_PLAIN, _RAISED), str.maketrans(_LOWERED_PLAIN, _LOWERED)
_LEVEL = str.maketrans(_RAISED + _LOWERED, _RAISED_PLAIN + _LOWERED_PLAIN)

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi "  # noqa: SIM905
        "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)
_COMMANDS = GREEK | {
    "×": "times", "·": "cdot", "±": "pm", "∓": "mp", "≈": "approx", "≠": "neq", "≤": "leq", "≥": "geq",
    "→": "to", "←": "leftarrow", "↔": "leftrightarrow", "⇒": "Rightarrow", "…": "ldots", "⋯": "cdots",
    "⋮": "vdots", "⋱": "ddots", "∑": "sum", "√": "surd", "‖": "Vert", "|": "vert", "∞": "infty", "⟨": "langle",
    "⟩": "rangle", "⊥": "perp", "∈": "in", "✓": "checkmark", "✗": "times", "{": "lbrace", "}": "rbrace",
}  # fmt: skip
_MATH = {character: f"\\{command} " for character, command in _COMMANDS.items()} | {
    "−": "-", "′": "'", "*": r"^{\ast}", "°": r"^{\circ}", "%": r"\%", "½": r"\frac{1}{2}", "<": " < ", ">": " > ",
}  # fmt: skip
_ACCENTS = {"\u0303": "tilde", "\u0304": "bar", "\u0302": "hat"}
_SCRIPTS = f"[{_RAISED}]+|[{_LOWERED}]+"
_TOKEN = re.compile(
    rf"{_SCRIPTS}|(?:det|diag|rank|sign|tr|exp|max|min)(?![a-z])|.[{''.join(_ACCENTS)}]|  +|.", re.DOTALL
)
_PROSE = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "€": r"\texteuro{}",
    "£": r"\pounds{}", "µ": r"$\mu$", "\xa0": "~",
}  # fmt: skip
_NOT_IN_T1 = "ĦħĸĿŀŉŦŧſ"


def superscript(value: object) -> str:
    """
    >>> "A" + superscript(-1)
    'A⁻¹'
    """
    return str(value).translate(_RAISE)


def subscript(value: object) -> str:
    """
    >>> "λ" + subscript(12)
    'λ₁₂'
    """
    return str(value).translate(_LOWER)


@lru_cache(maxsize=2048)
def math_to_latex(text: str) -> str:
    r"""A formula typed in Unicode. Two spaces make a wide gap. No input can become a command.

    >>> print(math_to_latex("det(AᵀA − λ₁I)"))
    \det (A^{T}A - \lambda_{1}I)
    """
    latex = _TOKEN.sub(lambda token: _math_token(token[0]), unicodedata.normalize("NFD", text).replace("=\u0338", "≠"))
    return re.sub(r" +([_^ ])", r"\1", latex)


def _math_token(token: str) -> str:
    if token[0] in _RAISED + _LOWERED:
        return f"{'^' if token[0] in _RAISED else '_'}{{{token.translate(_LEVEL)}}}"
    if token[-1] in _ACCENTS and len(token) == 2:
        return f"\\{_ACCENTS[token[-1]]}{{{_math_token(token[0]).strip()}}}"
    if token.startswith("  "):
        return r"\qquad "
    if len(token) > 1:
        return f"\\{token} " if token in ("det", "exp", "max", "min") else f"\\mathrm{{{token}}}"
    return _MATH.get(token, token if token.isascii() and (token.isalnum() or token in " +-=()[],./:;!'") else "?")


def prose_to_latex(text: str) -> str:
    r"""Any text, as text. A character that pdflatex has no glyph for shows its code point.

    >>> print(prose_to_latex(r"50% of σ₁ \input"))
    50\% of $\sigma$$_{1}$ \textbackslash{}input
    """
    return re.sub(rf"{_SCRIPTS}|[^A-Za-z0-9 .,]", lambda token: _prose_token(token[0]), text)


def _prose_token(token: str) -> str:
    if token in _PROSE:
        return _PROSE[token]
    if token in _MATH or token[0] in _RAISED + _LOWERED:
        return f"${_math_token(token).strip()}$"
    if not token.isprintable():
        return " "
    has_glyph = token.isascii() or (token.isalpha() and "À" <= token <= "ž" and token not in _NOT_IN_T1)
    return token if has_glyph else f"{{[}}U+{ord(token):04X}{{]}}"

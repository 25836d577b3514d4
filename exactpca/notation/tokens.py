"""Text to a tree of tokens, in which each pair of brackets is one item."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from exactpca.algebra.expressions import decimal
from exactpca.algebra.terms import IMAGINARY_UNIT, Term, number
from exactpca.core import limits
from exactpca.core.errors import ExactPCAError
from exactpca.notation.calls import CONSTRUCTORS, SCALAR_FUNCTIONS, SEQUENCE, Keyword, identity
from exactpca.notation.source import Fault
from exactpca.notation.vocabulary import LETTER, SUBSCRIPT, Vocabulary

EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
NUMBER = rf"(?:[0-9]+(?:\.(?![.*/^])[0-9]*)?|\.[0-9]+){EXPONENT}"
_FLOAT = rf"[0-9]+\.[0-9]*{EXPONENT}"
_VULGAR = "¼-¾⅐-⅞"
_MATRIX = r"\{(?:[bpBv]?(?:small)?matrix\*?|array)\}"
_TIMES = {"twice": 2, "double": 2, "repeated": 2, "thrice": 3, "triple": 3}
_TOKEN = re.compile(
    rf"""(?P<space>(?:[^\S\n]|\.\.\.[ \t]*\n|~(?=[\\&]))+|\#.*|(?<![0-9])(?<![0-9][ ])%[^\n]*|\.(?=\s|$))
    |(?P<NEWLINE>\n)
    |(?P<recurring>[0-9]+\.[0-9]*\([0-9]+\))
    |(?P<padded>(?P<real>{_FLOAT})[ ]+(?P<imaginary>[-+]{_FLOAT})j)
    |(?P<vulgar>(?P<whole>[0-9]{{0,9}})[{_VULGAR}])
    |(?P<number>{NUMBER})(?P<suffix>(?:j|J|im)(?![{LETTER}0-9_]))?
    |(?P<keyword>(?P<key>nrow|ncol|byrow|dtype|domain)\s*=\s*(?P<setting>[\w.'"]{{1,30}}))
    |(?P<REPEAT>(?:,\s*)?(?P<paren>\()?
        (?:(?:with\ )?(?:algebraic\ )?mult(?:iplicity|\.)?\s*(?:of|=|:)?\s*(?P<count>[0-9]{{1,3}})
        |(?P<times>{"|".join(_TIMES)})(?:\ root)?)(?(paren)\))
        |\(×\s*(?P<by>[0-9]{{1,3}})\) | :\s*(?P<of>[0-9]{{1,3}})(?=\s*[,}}]))
    |(?P<COMMA>&|,?\s*\b(?:and|or)\b|,)
    |(?P<ROW>;|\\\\)
    |(?P<begin>\\begin{_MATRIX}(?:(?<=array\}})\s*\{{[lcr|\s]*\}}|(?<=\*\}})\[[lcr]\])?)
    |(?P<end>\\end{_MATRIX})
    |(?P<open>[([{{]) | (?P<close>[])}}]) | (?P<bar>\|)
    |(?P<transpose>\^\s*(?:\{{\s*[TtH*†']\s*\}}|[T†']|[tH](?![{LETTER}])|\*)|\.T\b|\.?'|[ᵀᵗᴴ†])
    |(?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]+) | (?P<unit>\^?°|\^\{{°\}}|%)
    |(?P<POWER>\*\*|\.?\^) | (?P<ADD>\+/-|[-+±∓]) | (?P<MULTIPLY>%\*%|\.?[*/]|[×@])
    |(?P<root>\\sqrt\s*\[(?P<index>[0-9]{{1,9}})\]|\\sqrt|[√∛∜]) | (?P<FRACTION>\\frac)
    |(?P<cast>(?:np|numpy)\.(?:float|int|complex)[0-9]+|(?:sympy\.|sp\.)?S(?=\(-?[0-9]+\)/))
    |(?:(?:np|numpy|sympy|sp|sym|math|torch)\.)?(?P<word>[{LETTER}]+)(?P<subscript>{SUBSCRIPT})?""",
    re.VERBOSE,
)
_CLOSER = {"(": ")", "[": "]", "{": "}", "|": "|", "begin": "end"}


@dataclass(slots=True)
class Item:
    kind: str
    value: Any
    start: int
    gap: bool = False
    """Whether space stands before it."""
    items: list["Item"] = field(default_factory=list)
    """What a GROUP holds. Its value is its opening bracket."""
    is_numeral: bool = False


def _word(match: re.Match[str], vocabulary: Vocabulary) -> Iterator[tuple[str, Any]]:
    word, subscript = match["word"], match["subscript"] or ""
    if word == "I" and subscript.strip("_{}").isdigit() and not vocabulary.knows(word + subscript):
        yield "VALUE", identity(decimal(unicodedata.normalize("NFKC", subscript.strip("_{}"))))
        return
    if word + subscript == SEQUENCE and re.compile(r"\([^()]*(?:\([^()]*\)[^()]*)*,").match(match.string, match.end()):
        yield "FUNCTION", SEQUENCE
        return
    pieces = vocabulary.pieces(word, subscript, match.string.startswith("(", match.end()))
    for index, piece in enumerate(pieces, start=1):
        name = piece + subscript if index == len(pieces) else piece
        if not vocabulary.knows(name) and (piece in SCALAR_FUNCTIONS or piece in CONSTRUCTORS):
            if name != piece and (piece not in ("sqrt", "cbrt") or not subscript.isascii() or not subscript.isdigit()):
                raise ExactPCAError(f"put brackets around what {piece} applies to")
            yield "FUNCTION", piece
        else:
            yield "VALUE", vocabulary.value(name)


def _meaning(match: re.Match[str], kind: str) -> tuple[str, Any]:
    text = match[0]
    match kind:
        case "recurring":
            raise ExactPCAError("this could be a recurring decimal or a product; write a fraction, or *")
        case "number":
            return "VALUE", decimal(text)
        case "suffix":
            return "VALUE", decimal(match["number"]) * IMAGINARY_UNIT
        case "padded":  # numpy lines up the parts of complex numbers with spaces
            return "VALUE", decimal(match["imaginary"]) * IMAGINARY_UNIT
        case "vulgar":
            top, bottom = unicodedata.normalize("NFKC", text[-1]).split("⁄")
            return "VALUE", number(int(match["whole"] or 0) + fmpq(int(top), int(bottom)))
        case "keyword":
            return "VALUE", Keyword(match["key"], match["setting"])
        case "REPEAT":
            return kind, _TIMES.get(match["times"]) or int(match["count"] or match["by"] or match["of"])
        case "transpose":
            return "POSTFIX", "transpose" if text == ".'" or set(text) & set("Ttᵀᵗ") else "adjoint"
        case "raised":
            return "POSTFIX", decimal(unicodedata.normalize("NFKC", text).replace("−", "-"))
        case "unit":
            return "POSTFIX", "percent" if text == "%" else "degrees"
        case "root":
            return "FUNCTION", int(match["index"] or {"∛": 3, "∜": 4}.get(text, 2))
        case "cast":
            return "FUNCTION", "float"
        case "ADD":
            return kind, "±" if text == "+/-" else text
        case "MULTIPLY":
            return kind, "/" if text.endswith("/") else "*"
    return kind, text


def _unknown(text: str, position: int) -> Fault:
    found = re.compile(r"\\begin\{\w{0,20}\}|\\[A-Za-z]{1,20}|\.\.\.|.", re.DOTALL).match(text, position)
    shown = found[0] if found else ""
    if shown == "∞":
        return Fault("∞ is not a number; remove or replace it", position)
    if shown == "...":
        return Fault("entries are left out here; write all of them", position)
    return Fault(f"{shown if shown.isprintable() else ascii(shown)} has no meaning here", position)


def tokenize(text: str, start: int, end: int, vocabulary: Vocabulary) -> list[Item]:
    stack = [Item("GROUP", "", start)]
    position, gap = start, False
    while position < end:
        match = _TOKEN.match(text, position, end)
        if match is None:
            raise _unknown(text, position)
        try:
            position = _take(match, stack, gap, vocabulary)
        except ExactPCAError as error:
            raise Fault(str(error), position) from None
        gap = match.lastgroup in ("space", "NEWLINE")
    if len(stack) > 1:
        raise Fault("this bracket is not closed", stack[-1].start)
    return stack[0].items


def _take(match: re.Match[str], stack: list[Item], gap: bool, vocabulary: Vocabulary) -> int:
    """Add a match to the open group, and say where the next one starts."""
    kind, start, group = match.lastgroup or "", match.start(), stack[-1]
    items = group.items
    if kind == "bar":
        divides = gap and match.string[match.end() : match.end() + 1].isspace()
        kind = "close" if group.value == "|" else "COMMA" if divides else "open"
    if kind in ("open", "begin"):
        limits.NESTING.require(len(stack))
        if match[0] == "|" or "vmatrix" in match[0]:
            items.append(Item("FUNCTION", "abs" if kind == "open" else "det", start, gap))
        stack.append(Item("GROUP", match[0] if kind == "open" else kind, start, gap))
        items.append(stack[-1])
    elif kind in ("close", "end"):
        if _CLOSER.get(group.value) != (match[0] if kind == "close" else kind):
            raise ExactPCAError(
                "this closes a different kind of bracket" if group.value else "this bracket was not opened"
            )
        stack.pop()
    elif kind in ("word", "subscript"):
        found = list(_word(match, vocabulary))
        items += [Item(*meaning, start, gap and not index) for index, meaning in enumerate(found)]
        if found[-1][0] == "FUNCTION":
            return match.end("word")  # the digits of sqrt5 are its argument
    elif kind == "transpose" and match[0][0] == "^" and items and isinstance(items[-1].value, Term):
        items.append(Item("POWER", "^", start, gap))  # as in e^t
        return start + 1
    elif kind != "space":
        if kind == "padded":
            items += [Item("VALUE", decimal(match["real"]), start, gap), Item("ADD", "+", start)]
        numeral = kind in ("number", "suffix", "vulgar")
        items.append(Item(*_meaning(match, kind), start, gap and kind != "padded", is_numeral=numeral))
    return match.end()

"""What letters and words stand for."""

import re
from collections.abc import Iterable, Mapping

import sympy

from exactpca.algebra.arrays import Array
from exactpca.algebra.terms import IMAGINARY_UNIT, ONE, PI, Term
from exactpca.core import limits
from exactpca.core.errors import ExactPCAError
from exactpca.notation.calls import CONSTRUCTORS, SCALAR_FUNCTIONS
from exactpca.notation.source import GREEK

LETTER = "A-Za-zÀ-ÖØ-öø-ɏΑ-ωḀ-ỿ"
SUBSCRIPT = r"(?:_\{[A-Za-z0-9,]+\}|_[0-9]+|_[A-Za-z]+|[0-9]+|[₀-₉]+)"

_PLAIN_SUBSCRIPT = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", "{},")
_NOT_NUMBERS = {"nan", "inf", "infinity", "infty", "oo", "zoo", "na", "null", "none", "nat"}
_PIECE = re.compile("|".join(sorted([*SCALAR_FUNCTIONS, *GREEK], key=len, reverse=True)) + "|.")
_INVERSE = re.compile("a(?:rc)?(?:sin|cos|tan)h?")
_LONE_LETTER = re.compile(rf"(?<![{LETTER}\\_])(?<![0-9.](?=[eE][-+]?[0-9]))[{LETTER}](?![{LETTER}])(\s*[\^*⁰-⁹²³¹⁻]*)")
_EULER = Term("exp", (ONE,))


def canonical(name: str) -> str:
    """One spelling for each name.

    >>> canonical("lambda_{1}"), canonical("λ₁")
    ('λ1', 'λ1')
    """
    name = re.sub("^[A-Za-z]+", lambda word: GREEK.get(word[0], word[0]), name)
    return name.translate(_PLAIN_SUBSCRIPT).replace("_", "")


class Vocabulary:
    """The names of one problem, or of one answer. A name that it has not met becomes a real symbol."""

    def __init__(self, names: Mapping[str, Term | Array] | None = None, letters: Iterable[str] = ()) -> None:
        self.names = {canonical(name): value for name, value in (names or {}).items()}
        self.constants = {"i": IMAGINARY_UNIT, "I": IMAGINARY_UNIT, "π": PI, "e": _EULER, "E": _EULER}
        self.letters = {*letters, "i"}
        """Those that may be run together, as in 2ab. Any other unknown word is more likely a slip than a product."""
        self.introduced: dict[str, Term] = {}

    @classmethod
    def of_problem(cls, text: str) -> "Vocabulary":
        """In a problem, e is a symbol unless it always has a power, and i is one if it follows g and h."""
        found = [(match[0][0], match[1].strip()) for match in _LONE_LETTER.finditer(text)]
        vocabulary = cls(letters=(letter for letter, _ in found))
        del vocabulary.constants["E"]
        if any(letter == "e" and after in ("", "*") for letter, after in found):
            del vocabulary.constants["e"]
        if {"g", "h"} <= vocabulary.letters:
            del vocabulary.constants["i"]
        return vocabulary

    def knows(self, name: str) -> bool:
        key = canonical(name)
        return key in self.names or key in self.constants

    def value(self, name: str) -> Term | Array:
        key = canonical(name)
        if key in self.names:
            return self.names[key]
        if key in self.constants:
            return self.constants[key]
        if key not in self.introduced:
            limits.SYMBOLS.require(len(self.introduced) + 1)
            self.introduced[key] = Term("symbol", (), sympy.Symbol(name.translate(_PLAIN_SUBSCRIPT), real=True))
        return self.introduced[key]

    def pieces(self, word: str, subscript: str, is_called: bool) -> list[str]:
        """The names and functions that a word is made of. The subscript belongs to the last."""
        if canonical(word + subscript) in self.names or word in SCALAR_FUNCTIONS or word in CONSTRUCTORS:
            return [word]
        if word.lower() in _NOT_NUMBERS:
            raise ExactPCAError(f"{word} is not a number; remove or replace it")
        if word.lower() in SCALAR_FUNCTIONS:
            return [word.lower()]
        pieces = _PIECE.findall(word)
        # sinc(x) and acos(x) are functions that are not supported, and no products.
        has_function = SCALAR_FUNCTIONS.keys() & pieces
        if _INVERSE.fullmatch(word) or (is_called and has_function and pieces[-1] not in SCALAR_FUNCTIONS):
            raise ExactPCAError(f"the function {word[:40]} is not supported; for a product, write * or a space")
        if len(pieces) > 1:
            for piece, name in zip(pieces, [*pieces[:-1], pieces[-1] + subscript], strict=True):
                plain = len(piece) == 1 and piece.isascii()
                if (
                    plain
                    and not (piece in self.letters or self.knows(name))
                    and not SCALAR_FUNCTIONS.keys() & pieces[:1]
                ):
                    raise ExactPCAError(f"{word[:40]!r} is not known; a symbol is one letter, and a product is a*b")
        return pieces

"""Reads an answer into named entries. Nothing that a student writes raises an error."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import sympy

from exactpca.algebra.arrays import Array
from exactpca.algebra.decide import is_zero
from exactpca.algebra.expressions import from_sympy
from exactpca.algebra.functions import close, radical
from exactpca.algebra.polynomials import coefficients, symbol_names
from exactpca.algebra.terms import Term, number
from exactpca.checking.labels import IGNORED, LIST_PARTS, NUMBER_PARTS, VECTOR_PARTS, Label, Labels
from exactpca.checking.splitting import STATEMENTS, split, trimmed, without_remarks
from exactpca.core import limits
from exactpca.core.errors import ExactPCAError
from exactpca.inputs.entries import read_terms
from exactpca.notation.calls import identity
from exactpca.notation.reading import Link, read_chain, source_of
from exactpca.notation.source import Source
from exactpca.notation.spacing import Expecting
from exactpca.notation.values import as_array, bounded
from exactpca.notation.vocabulary import Vocabulary
from exactpca.tasks.question import Question

_MOST_ENTRIES = 1000
_DIAGONAL = re.compile(r"\s*(?:np\.|numpy\.)?diag\b")


@dataclass
class Entry:
    label: Label
    links: list[Array] = field(default_factory=list)
    """The values of its chain."""
    statement: str | None = None
    problem: ExactPCAError | None = None


def symbols_of(question: Question) -> dict[str, Term]:
    if not question.source.field.sample and question.task != "gaussian":
        return {}
    arrays = [question.source.terms, *(x for x in (question.mean, question.point) if x)]
    terms = [entry for array in arrays for entry in array.entries if entry.is_open]
    return {node.data.name: node for term in terms for node in term.walk() if node.op == "symbol"}


def _as_rounding(entry: Term) -> Term:
    """After ≈, a whole number is a rounding too."""
    return Term("decimal", (), (entry.rational, 0)) if entry.rational and entry.rational.q == 1 else entry


def _both_signs(link: Link, part: str, count: int) -> Array:
    """What ± stands for: two values in a list, or two vectors. Before a whole vector it is a free choice."""
    upper = as_array(link.value)
    if link.lower is None:
        return upper
    lower = as_array(link.lower)
    pairs = list(zip(upper.entries, lower.entries, strict=True))
    if part in LIST_PARTS and 1 in upper.shape:
        return Array([[x for a, b in pairs for x in ((a,) if a.key == b.key else (a, b))]], flat=True)
    if part in VECTOR_PARTS and count < 2 and all((-a).key == b.key for a, b in pairs):
        return upper
    if part in VECTOR_PARTS and 1 in upper.shape:
        return Array.of_columns([upper.entries, lower.entries])
    raise ExactPCAError("± stands for two values here, and one is needed; choose the sign")


class Reader:
    def __init__(self, question: Question, needed: tuple[str, ...], labels: Labels, symbols: dict[str, Term]) -> None:
        self.question, self.needed, self.labels, self.symbols = question, needed, labels, symbols
        self.names: dict[str, Term | Array] = {}
        """The student's earlier values, which later ones may refer to."""
        self.entries: list[Entry] = []
        self.problems: list[ExactPCAError] = []
        """Those that belong to no part."""

    def read(self, answer: object) -> None:
        if isinstance(answer, Mapping):
            length = sum(len(value) for value in answer.values() if isinstance(value, str))
        else:
            length = len(answer) if isinstance(answer, str) else 0
        try:
            limits.ANSWER_LENGTH.require(length)
            if isinstance(answer, Mapping):
                for name, value in answer.items():
                    self._read_named(str(name), value)
            elif isinstance(answer, str):
                self._read_text(answer)
            elif answer is not None:
                self._read_named(self._only_part(), answer)
        except ExactPCAError as error:
            self.problems.append(error)

    def _only_part(self) -> str:
        if len(self.needed) > 1:
            raise ExactPCAError(f"give each part its name, as in {self.needed[0]} = …")
        return self.needed[0]

    def _unknown(self, name: str) -> str:
        return f"{name[:40]!r} is not a part of this task; the parts are {', '.join(self.question.parts)}"

    def _read_named(self, name: str, value: object) -> None:
        if (label := self.labels.find(name)) is None:
            self.problems.append(ExactPCAError(self._unknown(name)))
        elif isinstance(value, str):
            source = self._source(value)
            spans = split(source, self.labels)
            kin = {label.part, *(("Sigma", "singular_values") if label.part in ("Sigma", "singular_values") else ())}
            if not spans or not all(span.label and span.label.part in kin for span in spans):
                self._add(label, name, source, 0, len(source.text))
            elif len(spans) == 1 and spans[0].label in [Label(part) for part in kin]:  # "Sigma": "Σ = diag(3, 1)"
                self._add(label, name, source, spans[0].start, spans[0].end, spans[0].is_approximate)
            else:  # "eigenvalues": "λ1 = 3, λ2 = 1"
                self._read_text(value)
        elif value is not None and label.part != IGNORED:
            self._attempt(label, name, lambda: [self._converted(value)])

    def _source(self, text: str) -> Source:
        source = source_of(text)
        source.text = without_remarks(source.text)
        return source

    def _read_text(self, text: str) -> None:
        source = self._source(text)
        for found in list(STATEMENTS["not diagonalizable"].finditer(source.text)) if "P" in self.question.parts else ():
            if not source.text[: found.start()].rstrip(" \t").endswith(("=", ":")):
                self.entries.append(Entry(Label("P"), statement="not diagonalizable"))
                source.text = source.text[: found.start()] + " " * len(found[0]) + source.text[found.end() :]
        spans = split(source, self.labels)
        if len(spans) > _MOST_ENTRIES:
            raise ExactPCAError(f"an answer may have {_MOST_ENTRIES:,} entries; give whole matrices")
        if self.needed == ("charpoly",) and spans and not any(span.label for span in spans):
            spans = [spans[0]._replace(name="", start=0, end=len(source.text))]
        for span in spans:
            if span.label or (not span.name and len(self.needed) == 1):
                label = span.label or Label(self.needed[0])
                self._add(label, span.name, source, span.start, span.end, span.is_approximate)
            elif span.name:
                self.problems.append(source.error(self._unknown(span.name), span.name_start))
            elif source.text[span.start : span.end].strip(" \t\n.,;"):
                start = span.end - len(source.text[span.start : span.end].lstrip())
                self.problems.append(source.error(f"this has no name; write it as in {self.needed[0]} = …", start))

    def _add(self, label: Label, name: str, source: Source, start: int, end: int, approximate: bool = False) -> None:
        start, end = trimmed(source.text, start, end)
        text = source.text[start:end].strip().rstrip(".")
        if label.part == IGNORED or not text:
            return
        if statement := next((words for words, form in STATEMENTS.items() if form.fullmatch(text)), None):
            self.entries.append(Entry(label, statement=statement))
        else:
            self._attempt(label, name, lambda: self._chain(label, source, (start, end), approximate))

    def _attempt(self, label: Label, name: str, read: Any) -> None:
        entry = Entry(label)
        self.entries.append(entry)
        try:
            links = read()
            self._require_known_symbols(label, links)
            entry.links = _polynomials(links, self.symbols) if label.part == "charpoly" else links
        except ExactPCAError as error:
            entry.problem = error
            return
        except (ZeroDivisionError, OverflowError, RecursionError):
            entry.problem = ExactPCAError("this divides by zero, or has no finite value")
            return
        if name and label.part != "charpoly" and len(label.indices) < 2 and (label.indices or name[:1].isupper()):
            value = links[0]
            is_vector = label.part in VECTOR_PARTS and 1 in value.shape
            self.names[name] = Array.of_columns([value.entries]) if is_vector else value
        if label.is_transposed:
            entry.links = [Array(link.rows, link.shape[1]).adjoint() for link in entry.links]
        if label.is_squared:
            entry.links = [link.map(radical) for link in entry.links]

    def _converted(self, value: object) -> Array:
        if isinstance(value, sympy.Poly):
            value = value.as_expr()
        if isinstance(value, sympy.Eq):
            raise ExactPCAError("give the polynomial, or the equation as text")
        if isinstance(value, set | frozenset):
            value = list(value)
        limits.EXACT_ENTRIES.require(getattr(value, "size", 0) if isinstance(getattr(value, "size", 0), int) else 0)
        if isinstance(value, list | tuple) and value and all(getattr(x, "cols", None) == 1 for x in value):
            value = sympy.Matrix.hstack(*value)
        if isinstance(value, sympy.Expr) and not isinstance(value, sympy.MatrixBase):
            return as_array(from_sympy(value))
        return read_terms(value, Vocabulary(self.symbols))

    def _require_known_symbols(self, label: Label, links: list[Array]) -> None:
        unknown = {
            name for link in links for entry in link.entries for name in symbol_names(entry)
        } - self.symbols.keys()
        # A polynomial has its variable, and an eigenvector may have a free scale, as t(1, 2) has.
        scales = label.part == "P" and self.question.task == "eig" and unknown <= set("tscrkxyzαβ")
        if len(unknown) > (label.part == "charpoly") and not scales:
            raise ExactPCAError(
                f"{max(unknown)} has no value here" + ("; use one variable" * (label.part == "charpoly"))
            )

    def _chain(self, label: Label, source: Source, span: tuple[int, int], approximate: bool) -> list[Array]:
        part, text = label.part, source.text[span[0] : span[1]]
        is_number = part in NUMBER_PARTS or (len(label.indices) == 1 and part not in VECTOR_PARTS)
        expecting: Expecting = "polynomial" if part == "charpoly" else "number" if is_number else "matrix"
        names: dict[str, Term | Array] = {} if part == "charpoly" else dict(self.names)
        if "A" in text and "A" not in self.symbols:
            if re.search(r"(?<![A-Za-z\\])A(?![a-z]{2})", re.split("[=≈]", text)[-1]):
                raise source.error("this is a formula; work it out, and end with the numbers", span[1] - 1)
            names["A"] = self.question.source.terms
        names |= self.symbols
        links = read_chain(source, Vocabulary(names, "xtsz"), expecting, span)
        is_single = all(isinstance(link.value, Term) for link in links)
        size = self._order(part)
        if (
            is_single
            and expecting == "matrix"
            and size > 1
            and re.search(r"(?<![A-Za-z])I(?![A-Za-z])", text)
            and part not in LIST_PARTS[:1]
        ):
            links = read_chain(source, Vocabulary(names | {"I": identity(number(size))}), expecting, span)
        elif is_single and (part in VECTOR_PARTS or part == "mean") and size > 1:
            links = read_chain(source, Vocabulary(names), "vector", span)
        arrays = []
        for link in links:
            array = _both_signs(link, part, len(label.indices))
            if (
                part in LIST_PARTS
                and len(links) == 1
                and _DIAGONAL.match(source.text, link.start)
                and len(set(array.shape)) == 1
            ):
                array = Array([[array[k, k] for k in range(array.shape[0])]], flat=True)  # it fits a Σ of any shape
            rounded = (link.is_approximate or (approximate and link is links[0])) and not any(
                x.is_open for x in array.entries
            )
            arrays.append(array.map(_as_rounding) if rounded and part != "charpoly" else array)
        return arrays

    def _order(self, part: str) -> int:
        """The height of a square part."""
        m, n = self.question.source.shape
        if part in ("U", "AAt", "Q"):
            return m
        is_data = part in ("mean", "covariance", "correlation") or self.question.task == "pca"
        return m if is_data and self.question.conventions.samples == "columns" else n


def _polynomials(links: list[Array], symbols: Mapping[str, Term]) -> list[Array]:
    """Coefficients, highest power first. An equation may be any multiple, so it is made monic."""
    if any(link.shape != (1, 1) for link in links):
        if len(links) == 1 and 1 in links[0].shape:
            return [Array([links[0].entries], flat=True)]  # as numpy.poly gives them
        raise ExactPCAError("a polynomial is needed here")
    terms = [link[0, 0] for link in links]
    variable = next((name for term in terms for name in symbol_names(term) if name not in symbols), "")
    rows = [_trimmed(coefficients(term, variable)) for term in terms]
    if len(rows) == 2 and rows[1] and len(rows[1]) < len(rows[0]):  # λ² = 5λ − 4
        rows = [_trimmed(coefficients(terms[0] - terms[1], variable)), []]
    if len(rows) > 1 and not all(rows):
        rows = [[bounded(x / row[0]) for x in row] for row in rows if row] or [[]]
    return [Array([row or [number(0)]], flat=True) for row in rows]


def _trimmed(found: list[Term] | None) -> list[Term]:
    if found is None:
        raise ExactPCAError("this is not a polynomial")
    while found and not (lead := close(found[-1])).is_open and is_zero(lead):
        found.pop()
    return found[::-1]

"""An answer file: who it is from, and its text for each question."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

_LABEL = r"[^\W_]+(?:[._-][^\W_]+)*"
_HEADING = re.compile(
    r"[\s\[*=_#>-]{0,200}(?:(?i:question|problem|exercise)(?:[ \t]*#)?|(?P<short>Q)\.?)"
    rf"\s*(?P<label>{_LABEL})(?P<rest>.*)"
)
_CLAIM = re.compile(r"[\s#*]*(?:student(?: ?(?:id|number|name))?|name|id|e-?mail)\**\s*[:=][\s*]*(.*)", re.IGNORECASE)
_ENTRY = re.compile(r"[^\W\d][\w^ᵀ'{}]{0,20}(?:\(\w\))?\s*=")
_UNFILLED = re.compile(r"[^\W\d]\w{0,20}\s*=|(?:```|~~~)\w*|[-=_*]{3,}")
_RULE = re.compile(r"\s*(?:(?:```|~~~)\w*|[-=_*]{4,})\s*")
_MOST_CLAIMS = 20


class Answers(NamedTuple):
    texts: Mapping[str, str] = MappingProxyType({})
    """By question. One whose heading is absent has no entry."""
    faults: Mapping[str, str] = MappingProxyType({})
    """Why a question's text cannot be trusted."""
    unread: str = ""
    """What else there is that could not be read or placed, and so may hold any answer."""
    claims: tuple[str, ...] = ()
    """What it says of its author."""


def substance(text: str) -> str:
    """The text without its comments and spacing. Empty if nothing is filled in.

    >>> substance("# Give U\\nU =\\n"), substance("U =  [1 0]\\n\\nV =")
    ('', 'U = [1 0]\\nV =')
    """
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip()[:1] not in ("", "#")]
    return "" if all(map(_UNFILLED.fullmatch, lines)) else "\n".join(lines)


def is_named(text: str) -> bool:
    """Whether it starts as a `name = value` entry does."""
    return bool(_ENTRY.match(text.lstrip()))


def _heading(line: str, names: Mapping[str, str]) -> tuple[str, str] | None:
    """The question's label, and any answer on the same line."""
    if not (match := _HEADING.fullmatch(line)):
        return None
    label, rest = match["label"].lower(), match["rest"].strip()
    if label not in names and not label[0].isdigit():
        return None
    after = rest.lstrip(" \t:.)]*-–—")
    # Q1 is also the first vector of a basis, as in "Q1 = (1, 0)".
    if match["short"] and re.search(r"\d|\w=|^=\s*[^=\s]", rest) and not is_named(after):
        return None
    return label, after if is_named(after) else ""


def split_answers(text: str, questions: Sequence[str]) -> Answers:
    """Each question's text keeps its line numbers, so that a report points at the right line of the file.

    >>> split_answers("Student: s1\\nQuestion 2: U = 1", ["1", "2"]).texts
    {'2': '\\nU = 1'}
    """
    names, lines = {name.lower(): name for name in questions}, text.split("\n")
    headings = {place: found for place, line in enumerate(lines) if (found := _heading(line, names))}
    # A Markdown heading looks like a comment. It counts only for a question that has no plain one.
    plain = {label for place, (label, _) in headings.items() if not lines[place].lstrip().startswith("#")}
    sections: dict[str, dict[int, str]] = {"": {}}
    claims: list[str] = []
    label = ""
    for place, line in enumerate(lines):
        if place in headings and not (line.lstrip().startswith("#") and headings[place][0] in plain):
            label, line = headings[place]
        elif claim := _CLAIM.fullmatch(line):
            claims += [claim[1].strip()[:200]] if claim[1].strip(" _.") and len(claims) < _MOST_CLAIMS else []
            continue
        sections.setdefault(label, {})[place] = "" if _RULE.fullmatch(line) else line
    joined = {
        label: "\n".join(section.get(place, "") for place in range(max(section, default=0) + 1))
        for label, section in sections.items()
        if label in names or not label
    }
    before = joined.pop("")
    if len(names) == 1 and len(sections) == 1:
        return Answers({questions[0]: before}, claims=tuple(claims))
    unknown = [label for label, found in sections.items() if label and label not in names and any(found.values())]
    if unknown:
        unread = f"it has a heading for question {unknown[0]:.20}, which is not a typed question of this assignment"
    elif not joined:
        unread = f'it has no heading such as "Question {questions[0]}"' if questions and substance(before) else ""
    else:
        unread = "it has answers before the first heading" if "=" in substance(before) else ""
    return Answers({names[label]: found for label, found in joined.items()}, unread=unread, claims=tuple(claims))

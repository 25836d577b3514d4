"""Gathers a student's entries into one value for each part."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from exactpca.algebra.arrays import Array
from exactpca.algebra.polynomials import symbol_names
from exactpca.checking.entries import Entry
from exactpca.checking.labels import LIST_PARTS, VECTOR_PARTS
from exactpca.checking.roundings import readings
from exactpca.checking.shown import shown_array
from exactpca.checking.verdicts import Note
from exactpca.core.errors import ExactPCAError
from exactpca.render import prose


@dataclass
class Given:
    terms: Array | None = None
    """With its decimals, which may be roundings."""
    statement: str | None = None
    problem: ExactPCAError | None = None
    is_itemised: bool = False
    """Whether it came one item at a time, so that some may simply be missing."""
    has_gap: bool = False
    """Whether an item was left out before one that is given."""
    broken: list[Note] = field(default_factory=list)
    """The links of its chains that do not hold."""
    working: list[Array] = field(default_factory=list)
    """Items or a list given beside the whole. They must be right, but need not have its order or its scale."""


def _has_decimals(array: Array) -> bool:
    return any(entry.is_open for entry in array.entries)


def _covers(link: Array, value: Array, is_list: bool) -> bool:
    """Whether the link is the value, or a rounding of it."""
    *_, reading = readings(link)
    value = next(readings(value)).exact
    if 1 in link.shape and 1 in value.shape and len(link.entries) == len(value.entries):
        orders = (value.entries, value.entries[::-1]) if is_list else (value.entries,)
        options = [Array([order]) if link.shape[0] == 1 else Array.of_columns([order]) for order in orders]
    else:
        options = [value] * (value.shape == link.shape)
    return any(next(reading.misses(option), None) is None for option in options)


def _resolved(links: Sequence[Array], given: Given, is_list: bool) -> Array:
    """The link to judge. Each other link must be that one, or follow from its neighbour by rounding."""
    chosen = next((link for link in links if not _has_decimals(link)), links[0])
    if len(links) == 1 or any(symbol_names(entry) for link in links for entry in link.entries):
        return chosen
    for before, link in pairwise(links):
        if link is chosen or (_has_decimals(chosen) and not _covers(link, before, is_list)):
            holds, chosen = _covers(before, link, is_list), link
        else:
            holds = _covers(link, chosen, is_list) or (_has_decimals(link) and _covers(link, before, is_list))
        if not holds:
            given.broken.append(Note(prose("{} is not {}.", shown_array(before), shown_array(link))))
    return chosen


def _items(entries: Iterable[tuple[Entry, Array]], part: str, given: Given) -> Array | None:
    found: dict[int, list[Array]] = {}
    for entry, value in entries:
        if part in VECTOR_PARTS:
            columns = [value.entries] if 1 in value.shape else value.rows if value.is_list else value.columns
            items = [Array([column], flat=True) for column in columns]
        else:
            items = [Array([[x]], flat=True) for x in value.entries]
        indices = entry.label.indices or range(len(found) + 1, len(found) + 1 + len(items))
        if len(items) not in (1, len(indices)):
            given.problem = ExactPCAError(
                f"item {indices[0]} of {part} holds {len(items)} values; give each its own name"
            )
            return None
        for index, item in zip(indices, items * (len(indices) // len(items)), strict=True):
            found.setdefault(index, []).append(item)
    values = [_resolved(found[index], given, False).entries for index in sorted(found)]
    given.has_gap = max(found) > len(found)
    if len(set(map(len, values))) > 1:
        given.problem = ExactPCAError(f"the vectors of {part} differ in length")
        return None
    return Array.of_columns(values) if part in VECTOR_PARTS else Array([[x for (x,) in values]], flat=True)


def _gather(part: str, entries: list[Entry]) -> Given:
    given = Given(
        statement=next((entry.statement for entry in entries if entry.statement), None),
        problem=next((entry.problem for entry in entries if entry.problem), None),
    )
    is_list = part in LIST_PARTS
    values = [(entry, _resolved(entry.links, given, is_list)) for entry in entries if entry.links]
    small = [x for x in values if not x[0].label.indices and (x[1].shape == (1, 1) if is_list else 1 in x[1].shape)]
    repeats = small if len(small) > 1 and (is_list or part in VECTOR_PARTS) else []  # λ = 3, then λ = 1
    items = [x for x in values if x[0].label.indices or x in repeats]
    wholes = [x for x in values if x not in items]
    itemised = _items(items, part, given) if items else None
    if wholes:
        matrices = [value for entry, value in wholes if not is_list or entry.label.is_matrix or 1 not in value.shape]
        lists = [value for _, value in wholes if value not in matrices]
        given.terms = _resolved(matrices or lists[:1], given, is_list)
        given.working = [*lists[not matrices :], *([itemised] if itemised else [])]
        given.has_gap = False
    else:
        given.terms, given.is_itemised = itemised, not repeats
    return given


def gather(entries: Sequence[Entry]) -> dict[str, Given]:
    by_part: dict[str, list[Entry]] = {}
    for entry in entries:
        by_part.setdefault(entry.label.part, []).append(entry)
    return {part: _gather(part, its) for part, its in by_part.items()}

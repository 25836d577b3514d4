"""Gathers a student's entries into one value for each part."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, pairwise

from exactpca.algebra.arrays import Array, Vector
from exactpca.algebra.decide import Undecided, work_limit
from exactpca.algebra.polynomials import symbol_names
from exactpca.checking.entries import Entry
from exactpca.checking.labels import LIST_PARTS, NUMBER_PARTS, VECTOR_PARTS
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
    is_numbered: bool = False
    """Whether each value has a place of its own, as in λ₁ = 3 or on a diagonal, and not just in a list."""
    has_gap: bool = False
    """Whether an item was left out before one that is given."""
    broken: list[Note] = field(default_factory=list)
    """The links of its chains that do not hold."""
    working: list["Given"] = field(default_factory=list)
    """Items or a list given beside the whole. They must be right, but need not have its order or its scale."""
    last: Array | None = None
    """The last link of each chain, if that is a rounding of the value. Later parts may be worked from it."""
    letter: str = ""
    inverse: Array | None = None
    """P⁻¹, as given beside P."""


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


def _disagree(values: Sequence[Array], is_list: bool) -> bool:
    _resolved(values, trial := Given(), is_list)
    return bool(trial.broken)


def _groups(entries: Iterable[tuple[Entry, Array]], part: str, in_turn: bool) -> list[dict[int, Vector]]:
    """The items of each letter, by index. The last group is the answer, as u₁, u₂ are after v₁, v₂.

    An item that is given again, as when it is normalised, moves its first value to a group of its own.
    """
    groups: dict[str, dict[int, Vector]] = {}
    replaced: list[dict[int, Vector]] = []
    for entry, value in entries:
        if part in VECTOR_PARTS:
            items = [value.entries] if 1 in value.shape else list(value.rows if value.is_list else value.columns)
        else:
            items = [(x,) for x in value.entries]
        group = groups.setdefault(entry.label.letter if part in VECTOR_PARTS else "", {})
        following = range(len(group) + 1, len(group) + 1 + len(items))
        indices = following if in_turn else entry.label.indices or following
        if len(items) not in (1, len(indices)):
            raise ExactPCAError(f"item {indices[0]} of {part} holds {len(items)} values; give each its own name")
        for index, item in zip(indices, items * (len(indices) // len(items)), strict=True):
            replaced += [{index: group[index]}] if index in group else []
            group[index] = item
    return [*replaced, *groups.values()]


def _is_item(value: Array, part: str) -> bool:
    return value.shape == (1, 1) if part in LIST_PARTS else part in VECTOR_PARTS and (1 in value.shape or value.is_list)


def _joined(group: dict[int, Vector], part: str) -> Array:
    items = [group[index] for index in sorted(group)]
    if len(set(map(len, items))) > 1:
        raise ExactPCAError(f"the vectors of {part} differ in length")
    return Array.of_columns(items) if part in VECTOR_PARTS else Array([[x for (x,) in items]], flat=True)


def _gather(part: str, entries: list[Entry]) -> Given:
    given = Given(
        statement=next((entry.statement for entry in entries if entry.statement), None),
        problem=next((entry.problem for entry in entries if entry.problem), None),
    )
    is_list = part in LIST_PARTS
    values = [(entry, _resolved(entry.links, given, is_list)) for entry in entries if entry.links]
    if inverses := [value for entry, value in values if entry.label.is_inverse]:
        given.inverse = _resolved(inverses, given, False)
    values = [x for x in values if not x[0].label.is_inverse]
    small = [x for x in values if not x[0].label.indices and _is_item(x[1], part)]
    # λ = 3 with v = (1, 1), then λ = 1 with v = (1, −1): these are numbered in turn.
    in_turn = len(small) > 1 or (any(x[0].label.letter for x in small) and len(values) > 1 and part in VECTOR_PARTS)
    repeats = small if in_turn else []
    is_item = [bool(entry.label.indices or (entry, value) in repeats) for entry, value in values]
    wholes = [x for x, item in zip(values, is_item, strict=True) if not item]
    try:
        groups = _groups(compress(values, is_item), part, in_turn and part in VECTOR_PARTS)
        main = groups[-1] if groups and not wholes else None
        given.is_numbered = bool(main) or any(x[0].label.is_matrix for x in wholes)
        given.working = [
            Given(_joined(group, part), is_itemised=True, is_numbered=True, has_gap=max(group) > len(group))
            for group in groups
            if group is not main
        ]
        if main:
            given.terms, given.is_itemised, given.has_gap = _joined(main, part), not repeats, max(main) > len(main)
    except ExactPCAError as error:
        given.problem = given.problem or error
    if wholes:
        same = [x for x in wholes if not is_list or x[0].label.is_matrix or 1 not in x[1].shape] or wholes[:1]
        if part not in VECTOR_PARTS and (
            _disagree([value for _, value in same], is_list) or len({x[0].label.letter for x in same}) > 1
        ):
            same = same[-1:]  # a part may have several right values, as AᵀA and AAᵀ are
        given.letter = same[0][0].label.letter
        given.terms = _resolved([value for _, value in same], given, is_list)
        given.working += [Given(x[1], letter=x[0].label.letter) for x in wholes if not any(x is y for y in same)]
    return given


def gather(entries: Sequence[Entry], parts: Iterable[str], work: float) -> dict[str, Given]:
    givens = {}
    for part in parts:
        if its := [entry for entry in entries if entry.label.part == part]:
            try:
                with work_limit(work):
                    givens[part] = _gather(part, its)
                    if len(its) > 1 or len(its[0].links) > 1:
                        ends = [
                            replace(entry, links=entry.links[-1:]) for entry in its[-1 if part in NUMBER_PARTS else 0 :]
                        ]
                        givens[part].last = _gather(part, ends).terms
            except Undecided as error:
                givens[part] = Given(problem=error)
    values, P = givens.get("eigenvalues"), givens.get("P")
    items = next((x for x in values.working if x.is_itemised), None) if values and P and P.is_itemised else None
    if values and items and values.terms and items.terms and len(items.terms.entries) == max(values.terms.shape):
        # v₁ goes with λ₁, whatever the order of a D beside them.
        others = [Given(values.terms), *(x for x in values.working if x is not items)]
        givens["eigenvalues"] = replace(values, terms=items.terms, is_itemised=True, is_numbered=True, working=others)
    return givens

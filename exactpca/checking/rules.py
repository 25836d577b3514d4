"""How a teacher wants answers marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from math import isfinite
from numbers import Real
from typing import Any

from exactpca.algebra.decide import sign
from exactpca.algebra.functions import close, is_real
from exactpca.algebra.terms import Term
from exactpca.checking.labels import Labels
from exactpca.core.conventions import require_choice
from exactpca.core.errors import ExactPCAError
from exactpca.inputs.entries import read_terms
from exactpca.tasks.question import Question, require_known


@dataclass(frozen=True)
class Rules:
    parts: tuple[str, ...]
    """Those that are needed."""
    weights: Mapping[str, float] = field(default_factory=dict)
    ordered: bool = True
    exact: bool = False
    tolerance: Term | None = None
    follow_through: float = 1.0
    imprecise_credit: float = 0.5
    feedback: str = "hint"


RULE_NAMES = tuple(rule.name for rule in fields(Rules))


def _amount(name: str, value: object, most: float) -> float:
    if not isinstance(value, Real) or not isfinite(value) or not 0 <= float(value) <= most:
        raise ExactPCAError(f"{name} must be a number from 0 {'to 1' if most == 1 else 'up'}, not {value!r}")
    return float(value)


def _part(question: Question, name: object) -> str:
    label = Labels(question).find(str(name))
    require_known(label.part if label else name, list(question.parts), f"{question.task} part")
    return label.part if label else str(name)


def rules_of(question: Question, options: Mapping[str, Any]) -> Rules:
    chosen = dict(options)
    parts = chosen.get("parts", [name for name, part in question.parts.items() if part.needed])
    parts = [name.strip() for name in parts.split(",")] if isinstance(parts, str) else parts
    if not isinstance(parts, Sequence | set) or not parts:
        raise ExactPCAError('parts lists the parts that are asked for, as in ["U", "V"]')
    asked = {_part(question, name) for name in parts}
    chosen["parts"] = tuple(name for name in question.parts if name in asked)
    if not isinstance(weights := chosen.get("weights", {}), Mapping):
        raise ExactPCAError('weights maps parts to numbers, as in {"U": 2}')
    chosen["weights"] = {_part(question, name): _amount("a weight", x, float("inf")) for name, x in weights.items()}
    if not any(chosen["weights"].get(name, 1) for name in asked):
        raise ExactPCAError("some needed part must have a weight above 0")
    for name in ("follow_through", "imprecise_credit"):
        if name in chosen:
            chosen[name] = _amount(name, chosen[name], 1)
    for name in ("ordered", "exact"):
        require_choice(name, chosen.get(name, False), (False, True))
    require_choice("feedback", chosen.get("feedback", "hint"), ("hint", "full"))
    if "tolerance" in chosen:
        entries = read_terms(chosen["tolerance"]).map(close).entries
        if len(entries) != 1 or entries[0].is_open or not is_real(entries[0]) or sign(entries[0]) < 0:
            raise ExactPCAError(f"tolerance must be a number from 0 up, not {chosen['tolerance']!r}")
        if chosen.get("exact") and sign(entries[0]):
            raise ExactPCAError("exact=True allows no tolerance; give one of the two")
        chosen |= {"tolerance": entries[0]} if sign(entries[0]) else {"tolerance": None, "exact": True}
    return Rules(**chosen)

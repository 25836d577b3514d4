"""Matrices drawn over several lines, as sympy's `pprint` and our own text output do, rewritten on one line."""

import re

_BAR = re.compile("─+")


def _flatten(lines: list[str]) -> str:
    """One entry: stacked fractions, tall roots and raised powers become brackets."""
    lines = [line for line in lines if line.strip()]
    if len(lines) <= 1:
        return lines[0].strip() if lines else ""
    bars = [(len(bar[0]), row, bar.start(), bar.end()) for row, line in enumerate(lines) for bar in _BAR.finditer(line)]
    roots = [(row, line.index("╲╱")) for row, line in enumerate(lines) if "╲╱" in line]
    if roots:
        foot, left = min(roots, key=lambda root: root[1])
        tops = ((row, re.compile("_+").match(lines[row], left + 1 + foot - row)) for row in range(foot - 1, -1, -1))
        top, roof = next(((row, roof) for row, roof in tops if roof), (0, None))
        if roof and not any(start <= left and end >= roof.end() for _, _, start, end in bars):
            inside = [line[roof.start() : roof.end()] for line in lines[top + 1 : foot + 1]]
            return _replace(lines, (top + foot + 1) // 2, left, roof.end(), f"√({_flatten(inside)})")
    if bars:
        _, row, start, end = max(bars)
        above, below = (_flatten([line[start:end] for line in part]) for part in (lines[:row], lines[row + 1 :]))
        return _replace(lines, row, start, end, f"(({above})/({below}))")
    if len(lines) > 2:
        return "\N{REPLACEMENT CHARACTER}"
    powers, base = lines
    for power in reversed(list(re.finditer(r"\S+", powers))):
        base = f"{base[: power.start()]}^({power[0]}){base[power.end() :]}"
    return base.strip()


def _replace(lines: list[str], row: int, start: int, end: int, flat: str) -> str:
    middles = [flat if index == row else " " * len(flat) for index in range(len(lines))]
    return _flatten(
        [line[:start].ljust(start) + middle + line[end:] for line, middle in zip(lines, middles, strict=True)]
    )


def _matrix(lines: list[str]) -> str:
    """From the lines between the brackets. Columns are two spaces apart, and tall rows an empty line apart."""
    used = "".join(" " if all(line[k] == " " for line in lines) else "x" for k in range(len(lines[0])))
    columns = [column.span() for column in re.finditer("x+(?: x+)*", used)]
    rows: list[list[str]] = [[line] for line in lines]
    if any(not line.strip() or "─" in line or "__" in line for line in lines):
        rows = [block.split("\n") for block in re.split(r"\n *\n", "\n".join(lines))]
    cells = [[_flatten([line[start:end] for line in row]) for start, end in columns] for row in rows]
    separator = "  " if any(not cell for row in cells for cell in row) or len(columns) == 1 else ", "
    return "[" + "; ".join(separator.join(row) for row in cells) + "]"


def undraw(text: str) -> str:
    """
    >>> undraw("    ⎡1  -2⎤\\nV = ⎣2   1⎦").strip()
    'V = [1, -2; 2, 1]'
    """
    lines = text.split("\n")
    top = 0
    while top < len(lines):
        left, right = lines[top].find("⎡"), lines[top].find("⎤")
        bottom = top + 1
        while 0 <= left < right and bottom < len(lines) and lines[bottom][left : left + 1] == "⎢":
            bottom += 1
        if not 0 <= left < right or bottom == len(lines) or lines[bottom][left : left + 1] != "⎣":
            top += 1
            continue
        block = [line.ljust(right + 1) for line in lines[top : bottom + 1]]
        flat = _matrix([line[left + 1 : right] for line in block])
        # It joins the line that holds what stands beside it.
        beside = [bool(re.sub("[⎡⎢⎣].*?[⎤⎥⎦]", "", line).strip()) for line in block]
        home = beside.index(True) if any(beside) else len(block) // 2
        for index, line in enumerate(block):
            lines[top + index] = line[:left] + (flat if index == home else " " * len(flat)) + line[right + 1 :]
    return "\n".join(lines)

"""How a table writes its numbers: the decimal mark, and each column's unit."""

from collections import Counter

from exactpca.core.errors import ExactPCAError
from exactpca.tables.cells import Mark, Stored, Style, is_missing, number_in, unit_of


def find_styles(columns: list[list[str]], delimiter: str, mark: Mark | None) -> list[Style]:
    """The style of each numeric column, from its first cells.

    >>> find_styles([["1.234,5 €", "2 €"], ["3", "4"]], ";", None)
    [Style(mark=',', unit='€'), Style(mark=',', unit='')]
    """
    typed = [[unit_of(cell) for cell in column if not isinstance(cell, Stored)] for column in columns]
    mark = mark or _mark([[bare for bare, _ in column] for column in typed], delimiter)
    styles = []
    for column in typed:
        units = Counter(unit.strip() for bare, unit in column if not is_missing(bare)).most_common(1)
        is_shared = units and units[0][1] > 1 and units[0][0] not in ("i", "j")
        styles.append(Style(mark, units[0][0] if is_shared else ""))
    return styles


def _mark(columns: list[list[str]], delimiter: str) -> Mark:
    votes = 0
    doubtful: list[tuple[str, list[str]]] = []
    for column in columns:
        for cell in column:
            if "," in cell or "." in cell:
                point, comma = number_in(cell, Style(".")), number_in(cell, Style(","))
                votes += (point is not None) - (comma is not None)
                if point and comma and point != comma:
                    doubtful.append((cell, column))
                if abs(votes) > 50:
                    return "." if votes > 0 else ","
    if votes or not doubtful:
        return "," if votes < 0 else "."
    # Only cells such as 1,234 or 1.234 are left. Marks that group thousands come beside smaller whole numbers.
    cell, column = next((pair for pair in doubtful if "," in pair[0]), doubtful[0])
    may_group = any(other.lstrip("-").isdigit() and len(other.lstrip("-")) < 4 for other in column)
    if "," not in cell and not (delimiter == ";" and may_group):
        return "."
    if "," in cell and delimiter == ";" and not may_group:
        return ","
    raise ExactPCAError(
        f"the cell {cell!r} may be a decimal or a number of thousands, and no other cell tells which; save the file "
        "without thousands separators and with commas between cells, or give analyze --decimal point or --decimal comma"
    )

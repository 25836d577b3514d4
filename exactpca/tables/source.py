"""What every kind of table file offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple


class Row(NamedTuple):
    number: int
    """As an editor or a spreadsheet shows it."""
    cells: list[str]


class Source(ABC):
    delimiter = ""
    """What parts the cells of a text file. A space stands for any run of blanks."""
    has_header: bool | None = None
    """None if only the cells can tell."""
    notes: tuple[str, ...] = ()

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """From the top, each time that it is called."""

    def row_count(self) -> int:
        """About how many rows a large table has, where that is quick to tell. Otherwise 0."""
        return 0

    def array(self) -> Any:
        """The whole table as a numpy array of numbers, if that is what the file holds."""
        return None


class Listed(Source):
    """Rows in memory. They count from 1, and the names, if there are any, are row 0."""

    def __init__(
        self,
        cells: Sequence[Sequence[str]],
        names: list[str] | None = None,
        notes: tuple[str, ...] = (),
        has_header: bool | None = False,
    ) -> None:
        self.cells, self.names, self.notes = cells, names, notes
        self.has_header = names is not None or has_header

    def rows(self) -> Iterator[Row]:
        if self.names is not None:
            yield Row(0, self.names)
        yield from (Row(number, list(cells)) for number, cells in enumerate(self.cells, 1))

"""What every kind of table file offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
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

    def array(self) -> Any:
        """The whole table as a numpy array of numbers, if that is what the file holds."""
        return None

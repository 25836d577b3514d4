"""Every refusal. A message says what is wrong, where, and what to do next."""

NO_FINITE_VALUE = "this divides by zero, or has no finite value"
_CONTEXT = 40


class ExactPCAError(ValueError):
    """The input cannot be worked on."""


class LimitError(ExactPCAError):
    """The input is past a limit of `exactpca.core.limits`."""


class VerificationError(ExactPCAError):
    """A result does not satisfy its defining identities."""


class NotationError(ExactPCAError):
    """Text that has no value. Its message shows the line, with a caret under the place.

    >>> print(NotationError("a bracket is not closed", "1 + (2", 4))
    a bracket is not closed (line 1, column 5)
        1 + (2
            ^
    """

    def __init__(self, reason: str, text: str, position: int) -> None:
        super().__init__(reason, text, position)
        self.reason, self.text, self.position = reason, text, position
        self.line = text.count("\n", 0, position) + 1
        self.column = position - text.rfind("\n", 0, position)

    def __str__(self) -> str:
        start = self.position - min(self.column - 1, _CONTEXT)
        excerpt = self.text[start : self.position + _CONTEXT].partition("\n")[0]
        shown = "".join(character if character.isprintable() else " " for character in excerpt)
        caret = " " * (self.position - start) + "^"
        return f"{self.reason} (line {self.line}, column {self.column})\n    {shown}\n    {caret}"

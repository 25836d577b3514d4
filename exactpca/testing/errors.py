"""What a broken law raises."""

from exactpca.core.errors import VerificationError


class LawError(VerificationError, AssertionError):
    """A law does not hold. Test runners count it as a failed assertion."""

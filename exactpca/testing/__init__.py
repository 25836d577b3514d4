"""Property tests for anyone's SVD, eigenvalue, covariance and PCA code.

Names load on first use: an audit needs neither sympy nor hypothesis, and starts faster without them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exactpca.testing import laws as laws
    from exactpca.testing import strategies as strategies
    from exactpca.testing.auditing.entry import audit as audit
    from exactpca.testing.auditing.entry import replay as replay
    from exactpca.testing.auditing.report import AuditReport as AuditReport
    from exactpca.testing.auditing.report import Finding as Finding
    from exactpca.testing.auditing.report import Verdict as Verdict
    from exactpca.testing.errors import LawError as LawError
    from exactpca.testing.suite import audit_tests as audit_tests

_HOME_OF = {
    "audit": "auditing.entry",
    "replay": "auditing.entry",
    "AuditReport": "auditing.report",
    "Finding": "auditing.report",
    "Verdict": "auditing.report",
    "LawError": "errors",
    "audit_tests": "suite",
}
_MODULES = ("laws", "strategies")

__all__ = [*_HOME_OF, *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_HOME_OF.get(name, name)}")
    return module if name in _MODULES else getattr(module, name)

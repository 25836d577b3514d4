"""How an exact result is shown: exactly where that is readable, with decimals beside or instead where it is not."""

from exactpca.exact.display.summary import Summary, data_conventions
from exactpca.exact.eigen import Eigen
from exactpca.exact.gaussian import Gaussian
from exactpca.exact.principal import PCA
from exactpca.exact.record import Record
from exactpca.exact.singular import SVD
from exactpca.notation.elements import Numbers
from exactpca.render import Document, prose


def document(record: Record) -> Document:
    """
    >>> from exactpca import eigh
    >>> eigh("3/2 1/2; 1/2 3/2")
    Eigenvalues and orthonormal eigenvectors
    ════════════════════════════════════════
    <BLANKLINE>
        λ₁ = 2,  λ₂ = 1
    <BLANKLINE>
        P = (1/√2)⎡ 1  −1 ⎤
                  ⎣ 1   1 ⎦
    """
    if isinstance(record, PCA):
        moments = record.moments
        summary = Summary(Numbers(moments.field) if moments.rows is None else Numbers.of(moments.field, moments.rows))
        summary.say("{}", data_conventions(moments))
        summary.mean("μ", list(map(moments.field.term, moments.mean)))
        summary.pca(record, "P")
        return Document("Principal components", summary.finished(record.assumptions))
    assert isinstance(record, Eigen | SVD | Gaussian)
    summary = Summary(Numbers.of(record.source.field, record.source.matrix))
    if isinstance(record, Eigen):
        summary.eigen(record, "P")
        title = prose(f"Eigenvalues and {'orthonormal ' * record.is_orthonormal}eigenvectors")
    elif isinstance(record, SVD):
        summary.svd(record)
        title = prose("{} singular value decomposition", record.conventions.form.capitalize())
    else:
        summary.mean("μ", record.mean_terms)
        summary.array("Σ", record.source.terms)
        title = prose("Gaussian")
    return Document(title, summary.finished(record.assumptions))

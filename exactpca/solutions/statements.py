"""A question in words, with the conventions that it is to be answered under."""

from exactpca.exact.display import legible
from exactpca.exact.display.summary import data_conventions, vector_equation
from exactpca.render import Block, Bullets, Text, prose
from exactpca.render.wording import say, sentences, show
from exactpca.solutions.gaussian import covariance_letter, point_of
from exactpca.solutions.low_rank import approximation_name
from exactpca.solutions.singular import factorization
from exactpca.solutions.steps import Working
from exactpca.tasks.question import Question

TITLES = {
    "charpoly": "The characteristic polynomial",
    "eig": "Eigenvalues and eigenvectors",
    "eigh": "Orthogonal diagonalization",
    "gram-schmidt": "Gram-Schmidt",
    "covariance": "The covariance matrix",
    "correlation": "The correlation matrix",
    "pca": "Principal component analysis",
    "svd": "The singular value decomposition",
    "low-rank": "The best low-rank approximation",
    "gaussian": "The Gaussian density",
    "worksheet": "From data to the SVD",
}
_MOST_STATED = 30


def _request(work: Working) -> Text:
    question, letter = work.question, work.letter
    match question.task:
        case "charpoly":
            return "Find the characteristic polynomial of"
        case "eig":
            return "Find the eigenvalues, and a basis of each eigenspace, of"
        case "eigh":
            kind = "an orthogonal" if work.numbers.field.is_real else "a unitary"
            P, D = letter("P"), letter("eigenvalues")
            return prose("Find {} ${}$ and a diagonal ${}$ with $A = {}{}{}{}$, where", kind, P, D, P, D, P, work.star)
        case "gram-schmidt":
            extended = ", and extend it to the whole space" * question.complete
            return prose(
                "Use Gram-Schmidt to find an orthonormal basis ${}$ of the columns of $A${}, where",
                letter("Q"),
                extended,
            )
        case "covariance" | "correlation":
            return prose("Find the {} matrix ${}$ of the data", question.task, letter(question.task))
        case "pca":
            k, conventions = question.k, question.conventions
            which = (
                "first principal component"
                if k == 1
                else f"first {k} principal components"
                if k
                else "principal components"
            )
            kind = "standardized " * conventions.standardize + "uncentred " * (not conventions.center)
            return prose(
                "Find the {} ${}$, and the variance along {}, of the {}data",
                which,
                letter("P"),
                "it" if k == 1 else "each",
                kind,
            )
        case "svd":
            return prose(
                "Find the {} singular value decomposition ${}$ of", question.conventions.form, factorization(work)
            )
        case "low-rank":
            return prose(
                "Find a best approximation ${}$ of rank at most {} to", approximation_name(work), question.k or 0
            )
        case "gaussian":
            template = (
                "Find the Mahalanobis distance ${}$ and the density ${}(y)$ at the point $y$, for the Gaussian with"
            )
            return prose(template, letter("mahalanobis"), letter("density"))
    return "Work through the parts below for the data"


def _parts(work: Working) -> Block:
    letter, star = work.letter, work.star
    T, P = letter("AtA"), letter("P")
    return Bullets(
        [
            prose("the mean ${}$ and the centred matrix ${}$", letter("mean"), letter("centered")),
            prose("the covariance matrix ${}$", letter("covariance")),
            prose("the correlation matrix ${}$", letter("correlation")),
            prose("$AA{}$ and ${} = A{}A$, and what they share", star, T, star),
            prose("${} = {}{}{}{}$, with orthonormal columns in ${}$", T, P, letter("eigenvalues"), P, star, P),
            prose("the singular values, and the columns of ${}$ that they give", letter("U")),
            prose("the rest of ${}$, so that ${}$", letter("U"), factorization(work)),
        ],
        lettered=True,
    )


def _conventions(work: Working) -> list[Text | None]:
    question, conventions = work.question, work.question.conventions
    (m, n), data = question.source.shape, question.task in ("covariance", "correlation", "pca", "worksheet")
    size = min(m, n)
    shapes = {
        "full": prose("${}$ is {}×{} and ${}$ is {}×{}.", work.letter("U"), m, m, work.letter("V"), n, n),
        "thin": prose("${}$ is {}×{} and ${}$ is {}×{}.", work.letter("U"), m, size, work.letter("V"), n, size),
        "compact": prose("Keep only the singular values that are not zero."),
    }
    rotates = conventions.rotation and question.task in ("eigh", "pca", "svd", "worksheet")
    return [
        data_conventions(question.moments) if data else None,
        prose("{} Put the largest singular value first.", shapes[conventions.form]) if question.task == "svd" else None,
        "Put the largest variance first." if question.task == "pca" and question.k != 1 else None,
        "Choose signs so that the determinant is +1." if rotates else None,
        "Take an undefined correlation as 0." if data and conventions.undefined is not None else None,
        "The symbols are real." if work.numbers.field.sample else None,
        "A star marks the conjugate transpose."
        if work.star == "*" and question.task not in ("charpoly", "eig")
        else None,
    ]


def statement(question: Question) -> list[Block]:
    """The question, without its answer.

    >>> from exactpca.render import Document, render
    >>> from exactpca.tasks.question import pose
    >>> print(render(Document("", statement(pose("charpoly", "1 2; 3 4")))))
    Find the characteristic polynomial of
    <BLANKLINE>
        A = ⎡ 1  2 ⎤
            ⎣ 3  4 ⎦
    """
    work = Working(question)
    numbers, is_gaussian = work.numbers, question.task == "gaussian"
    most = _MOST_STATED if max(question.source.shape) <= _MOST_STATED else 10
    written = legible.of_matrix(numbers, question.source.matrix, most, longest=legible.LINE)
    given = [
        written._replace(decimal=None if written.exact else written.decimal).after(
            covariance_letter(work) if is_gaussian else "A"
        )
    ]
    if is_gaussian:
        assert question.mean is not None
        given += [
            vector_equation(numbers, name, row.entries) for name, row in (("μ", question.mean), ("y", point_of(work)))
        ]
    blocks: list[Block] = [say("{}", _request(work)), show(*given)]
    if any(conventions := _conventions(work)):
        blocks.append(sentences(*conventions))
    return [*blocks, _parts(work)] if question.task == "worksheet" else blocks

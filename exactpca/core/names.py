"""The names of the tasks, kept where the command line can list them without loading any algebra."""

TASKS = (
    "charpoly",
    "eig",
    "eigh",
    "gram-schmidt",
    "covariance",
    "correlation",
    "pca",
    "svd",
    "low-rank",
    "gaussian",
    "worksheet",
)
DIFFICULTIES = ("easy", "medium", "hard")
SHEET_SUFFIXES = {"html": ".html", "latex": ".tex", "markdown": ".md", "pdf": ".pdf"}
"""The formats of what a course gives its students."""
SVD_TASKS = ("svd", "low-rank", "worksheet")

"""exactpca audit"""

from pathlib import Path
from typing import Any

import click

from exactpca.cli.common import data_options, emit, given, output_options
from exactpca.testing.auditing.options import CHOICES, DTYPES, OPTIONS_OF


def _choice(name: str) -> "click.Choice[str]":
    return click.Choice([choice for choice in CHOICES[name] if choice])


@click.command()
@click.argument("task", type=click.Choice(tuple(OPTIONS_OF)), metavar="TASK")
@click.argument("function", metavar="MODULE:FUNCTION")
@click.option("--seed", type=int, help="Chooses the inputs.  [default: 0]")
@click.option("--v", type=_choice("v"), help="The third result of an SVD.  [default: Vt]")
@click.option("--vectors", type=_choice("vectors"), help="Where the eigenvectors are.  [default: columns]")
@click.option("--values", type=_choice("values"), help="Whether values come as a diagonal matrix.  [default: vector]")
@click.option("--form", type=_choice("form"), help="The shape of an SVD.  [default: full or thin]")
@data_options
@click.option("--standardize", is_flag=True, default=None, help="PCA of the correlation matrix.")
@click.option("--center/--no-center", default=None, help="Whether PCA subtracts the mean.  [default: center]")
@click.option("-k", "--k", type=int, help="The number of components that PCA returns.")
@click.option("--dtype", type=click.Choice(DTYPES), help="The type of the argument.  [default: float64]")
@click.option("--timeout", type=float, help="Seconds for one call.  [default: 10]")
@click.option("--time-limit", type=float, help="Seconds for all calls together.  [default: 300]")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@output_options
def command(task: str, function: str, as_json: bool, format: str | None, output: Path | None, **options: Any) -> None:
    """Test a function against the laws and the exact answers, in a process of its own.

    \b
    TASK is one of: svd, eigh, covariance, correlation, pca.
    MODULE is an importable name or a .py file. FUNCTION may also be a scikit-learn style estimator or its class.
    Try:  exactpca audit svd numpy.linalg:svd
    The exit status is 0 for pass, and 1 for unstable or fail.
    """
    from exactpca.testing import audit

    report = audit(task, function, **given(options))
    emit(report.document(), "json" if as_json else format, output, inputs=[function.rpartition(":")[0]])
    if not report:
        raise click.exceptions.Exit(1)

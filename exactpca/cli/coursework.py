"""What the commands of a course share."""

import os
from pathlib import Path

import click

from exactpca.core.names import SHEET_SUFFIXES

_MOST_PROCESSES = 8
"""Each holds its own copy of the algebra libraries."""

assignment_argument = click.argument("assignment", type=click.Path(dir_okay=False, path_type=Path))
format_option = click.option(
    "--format",
    type=click.Choice(tuple(SHEET_SUFFIXES)),
    default="html",
    help="Of the students' files.  [default: html]",
)
processes_option = click.option(
    "--processes",
    type=click.IntRange(1, 61),
    default=lambda: min(os.cpu_count() or 1, _MOST_PROCESSES),
    help="How many to use for a large class.  [default: one a core]",
)

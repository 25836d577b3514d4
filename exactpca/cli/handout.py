"""exactpca handout"""

from pathlib import Path
from typing import Any

import click

from exactpca.cli import coursework
from exactpca.cli.common import emit
from exactpca.cli.progress import showing_progress


@click.command()
@coursework.assignment_argument
@click.option("--roster", type=click.Path(dir_okay=False), help="A CSV file or workbook with id, name and email.")
@coursework.format_option
@click.option("--replace", is_flag=True, help="Allow a question that was handed out to change.")
@coursework.processes_option
def command(assignment: Path, **options: Any) -> None:
    """Write each student's sheet, answer file and worked solutions, beside the assignment.

    Run again, it keeps everyone's problems and adds any new students.

    \b
    exactpca handout hw1.toml --roster roster.csv --format pdf
    """
    from exactpca.course import hand_out

    with showing_progress():
        published = hand_out(assignment, **options)
    emit(published.document())

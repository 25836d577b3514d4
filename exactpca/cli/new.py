"""exactpca new"""

from pathlib import Path

import click

from exactpca.cli.coursework import assignment_argument


@click.command()
@assignment_argument
def command(assignment: Path) -> None:
    """Write an assignment file to start from.

    \b
    exactpca new hw1.toml
    """
    from exactpca.course.assignment import write_starter

    path = write_starter(assignment)
    click.echo(f"Wrote {path}. Edit it, then run: exactpca handout {path}")

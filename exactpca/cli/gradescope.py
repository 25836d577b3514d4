"""exactpca gradescope"""

from pathlib import Path

import click

from exactpca.cli.coursework import assignment_argument


@click.command()
@assignment_argument
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="[default: ASSIGNMENT-gradescope.zip]")
def command(assignment: Path, output: str | None) -> None:
    """Write the autograder zip for a Gradescope programming assignment.

    \b
    exactpca gradescope hw1.toml
    """
    from exactpca.course import export_gradescope

    click.echo(f"Wrote {export_gradescope(assignment, output)}. Upload it under Configure Autograder.")

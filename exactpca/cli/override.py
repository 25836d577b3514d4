"""exactpca override"""

from pathlib import Path

import click

from exactpca.cli.coursework import assignment_argument


@click.command()
@assignment_argument
@click.argument("student")
@click.argument("question")
@click.argument("points", type=float, required=False)
@click.option("-m", "--comment", default="", help="Shown in the student's feedback.")
@click.option("--remove", is_flag=True, help="Take the override back.")
def command(assignment: Path, student: str, question: str, points: float | None, comment: str, remove: bool) -> None:
    """Set a mark by hand. It holds through every regrade.

    STUDENT is an id, a name or an address. QUESTION is its number, or total.

    \b
    exactpca override hw1.toml s003 2 4.5 --comment "Right method; one bracket is missing."
    """
    from exactpca.course import override

    if remove == (points is not None):
        raise click.UsageError("give either POINTS or --remove")
    identity = override(assignment, student, question, points, comment)
    click.echo(f"{'Removed' if remove else 'Saved'} for {identity}. Run exactpca grade again to update the gradebook.")

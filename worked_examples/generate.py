"""Writes the Markdown beside each example, and the index.

    python worked_examples/generate.py [NAME ...]

An example is a plain script in this folder. Its docstring gives the title, then an introduction whose first sentence
goes into the index. What it prints follows on the page: a solution, report or record as mathematics, a line of text
as a paragraph, and anything else verbatim. A list of `exactpca.render.Figure` named `figures` comes last.
"""

import ast
import runpy
import sys
from pathlib import Path

from exactpca.render import Displayable, Document, Paragraph, Section, Verbatim, render_files

FOLDER = Path(__file__).resolve().parent


def scripts():
    return sorted(path for path in FOLDER.glob("*.py") if path.name != "generate.py")


def parts(script):
    """The title, the introduction and the code."""
    source = script.read_text(encoding="utf-8")
    module = ast.parse(source)
    title, _, introduction = ast.get_docstring(module).partition("\n")
    return title.rstrip("."), introduction.strip(), "\n".join(source.splitlines()[module.body[0].end_lineno :]).strip()


def run(script):
    """What the script prints, as blocks."""
    blocks = []

    def collect(*values):
        if len(values) == 1 and isinstance(values[0], Displayable):
            blocks.append(Section(*values[0].document()[:2]))
        elif text := " ".join(map(str, values)).rstrip():
            blocks.append(Paragraph(text) if isinstance(values[0], str) and "\n" not in text else Verbatim(text))

    names = runpy.run_path(str(script), {"print": collect}, "__main__")
    return [*blocks, *names.get("figures", ())]


def page(script):
    """The contents of the Markdown file and its figures, by file name."""
    title, introduction, code = parts(script)
    name = script.stem + ".md"
    files = render_files(Document("", run(script)), name)
    files[name] = f"# {title}\n\n{introduction}\n\n```python\n{code}\n```\n\n".encode() + files[name]
    return files


def index():
    rows = []
    for script in scripts():
        title, introduction, _ = parts(script)
        summary = " ".join(introduction.split()).partition(". ")[0].rstrip(".")
        rows.append(f"| [{title}]({script.stem}.md) | {summary} | [{script.name}]({script.name}) |\n")
    return (
        "# Worked examples\n\nEach page is the output of the script beside it. "
        "`python worked_examples/generate.py` writes them all again.\n\n"
        "| Example | What it shows | Script |\n|---|---|---|\n" + "".join(rows)
    )


def main(names):
    for script in [FOLDER / f"{Path(name).stem}.py" for name in names] or scripts():
        for name, contents in page(script).items():
            (FOLDER / name).write_bytes(contents)
    (FOLDER / "README.md").write_bytes(index().encode())


if __name__ == "__main__":
    main(sys.argv[1:])

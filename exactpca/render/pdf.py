"""LaTeX to PDF, through the TeX that is installed."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from exactpca.core.errors import ExactPCAError

_INSTALL = (
    "install TeX Live, MacTeX or MiKTeX (on Debian or Ubuntu: apt install texlive-latex-recommended "
    "texlive-pictures lmodern), or save as .html and print that"
)
_SECONDS = 120


def compile_pdf(files: Mapping[str, bytes], main: str) -> bytes:
    if not (program := shutil.which("pdflatex")):
        raise ExactPCAError(f"a PDF needs pdflatex, which was not found; {_INSTALL}")
    with TemporaryDirectory() as folder:
        for name, contents in files.items():
            Path(folder, name).write_bytes(contents)
        command = [program, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", main]
        try:
            run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            raise ExactPCAError(f"pdflatex did not finish in {_SECONDS} seconds; save as .html instead") from None
        if run.returncode:
            log = run.stdout.decode(errors="replace").splitlines()
            cause = next((line[2:] for line in log if line.startswith("! ")), "no reason given")
            raise ExactPCAError(f"pdflatex failed ({cause}); if a package is missing, {_INSTALL}")
        return Path(folder, main).with_suffix(".pdf").read_bytes()

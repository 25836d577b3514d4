"""Run exactpca from a checkout, setting up ``.venv`` on first use.

python3 run.py solve svd "1 2; 3 6; 5 10"     any exactpca command
python3 run.py test [PYTEST_ARGUMENTS]        the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Install the checkout into the environment, unless this pyproject.toml is installed already."""
    stamp = ENVIRONMENT / f"installed{extra}"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Setting up .venv; this happens once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extra}"]
    if subprocess.call(pip, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("pip could not install exactpca; its message is above.")
    stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "exactpca", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

"""Keep `.venv` installed and current, using nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str = "", *more: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs on whatever Python is at hand)
        sys.exit("Topout needs Python 3.11 or newer.")
    if VENV.is_symlink():  # another checkout's, which installing would point at this one
        return
    extras = [extra, *more]
    stamps = [VENV / f"installed-{name or 'base'}" for name in extras]
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and all(one.exists() and one.read_text() == wanted for one in stamps):
        return
    print("Installing into .venv; this takes a minute, once.", file=sys.stderr, flush=True)
    if not PYTHON.exists() or subprocess.call([PYTHON, "-c", "import pip"]):
        _step([sys.executable, "-m", "venv", "--clear", str(VENV)])
    project = f"{ROOT}[{','.join(extras)}]" if extra else str(ROOT)
    _step([str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", project])
    for stamp in stamps:
        stamp.write_text(wanted)


def run(*arguments: str) -> None:
    """Become the environment's Python, so that signals reach it directly."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(1)


def _step(command: "list[str]") -> None:
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit("Setting up .venv failed; the reason is above.")

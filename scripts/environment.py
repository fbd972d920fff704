"""The checkout's own virtual environment, made on first use. Needs only Python itself."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extra: str = "") -> Path:
    """Install the project and this extra, unless done since pyproject.toml last changed."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can check)
        sys.exit(f"Vaelora Tracker needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).digest()
    stamp = FOLDER / f"installed-{extra or 'app'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return PYTHON
    print(f"Setting up {FOLDER} (once)...", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    is_usable = PYTHON.exists() and not subprocess.run([*pip, "-V"], capture_output=True).returncode
    if not is_usable and subprocess.call([sys.executable, "-m", "venv", "--clear", str(FOLDER)]):
        sys.exit("Could not make a virtual environment. On Debian, install python3-venv.")
    target = f".[{extra}]" if extra else "."
    if subprocess.call([*pip, "install", "--editable", target], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Could not install the dependencies; pip's message is above.")
    stamp.write_bytes(wanted)
    return PYTHON


def become(command: list[str]) -> None:
    if os.name == "nt":
        # There, exec returns to the shell at once and leaves two programs reading the keyboard.
        # ctrl+c reaches both, and `call` would kill the app for it. SIG_IGN might be inherited.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)

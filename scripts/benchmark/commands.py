"""Timing commands of the shell."""

import subprocess
import sys
import time
from pathlib import Path

PROGRAM = (sys.executable, "-m", "vaelora_tracker")


def timed(*command: str | Path) -> float:
    since = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - since

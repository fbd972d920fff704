"""The CPU time of `simulate` and `tune`, in this checkout or in another commit."""

import compileall
import json
import os
import resource
import shutil
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

ROOT = Path(__file__).parents[2]
_BRAWL = (
    "add 4 Hero pc hp=24 ac=16 hit=5 damage=1d8+3",
    "add 6 Guard hp=16 ac=13 hit=4 damage=1d8+2",
)


def unpack(commit: str, folder: Path) -> Path:
    """Put the program as it was at a commit into a folder."""
    command = ("git", "archive", commit, "vaelora_tracker", "content", "saves")
    archive = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    compileall.compile_dir(folder / "vaelora_tracker", quiet=1)
    return folder


def _use_one_core() -> None:
    """Keep to one worker, since each does the policy's trials anew."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


class Program:
    """One version of the tracker, run through its command line alone, with saves of its own."""

    def __init__(self, source: Path, home: Path) -> None:
        home.mkdir()
        self._environment = os.environ | {"PYTHONPATH": str(source), "VAELORA_HOME": str(home)}
        self.brawl, self.boss = home / "brawl.toml", home / "boss.toml"
        self._run("run", "--save", self.brawl, "--ruleset", "vala", script="\n".join(_BRAWL))
        shutil.copy(source / "saves" / "vaelora-boss.toml", self.boss)
        self._run("run", "--save", self.boss, script="rule defend=best")

    def _run(self, *arguments: object, script: str = "") -> tuple[float, str]:
        """Return the CPU seconds of a command and its workers, and what it printed."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(
            (sys.executable, "-P", "-m", "vaelora_tracker", *map(str, arguments)),
            input=script,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
            env=self._environment,
            preexec_fn=_use_one_core,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return sum(after[:2]) - sum(before[:2]), done.stdout

    def _simulate(self, save: Path, fights: int, seed: int) -> tuple[float, int]:
        seconds, output = self._run("simulate", save, "--fights", fights, "--seed", seed, "--json")
        return seconds, json.loads(output)["fights_played"]

    def fight(self, save: Path, fights: int, seed: int) -> float:
        """Return the seconds for each fight, less the start of the program."""
        (start, few), (whole, many) = (self._simulate(save, n, seed) for n in (1, fights))
        return (whole - start) / (many - few)

    def tune(self, seed: int) -> float:
        return self._run("tune", self.boss, "hard", "--seed", seed)[0]
